/* The pass runner: it runs the passes of kernels/common/pass.h on a context's backend. On the CPU a pass is
 * finished when the call returns, and streams mean nothing. All of it runs inside mip_enter(). */
#ifndef MIP_CORE_PASS_H
#define MIP_CORE_PASS_H

#include "core/context.h"
#include "cuda/dispatch.h"
#include "kernels/common/pass.h"

/* Runs the items of one row of a pass on the CPU. */
typedef void (*MipPassRow)(const void *args, int columns, int y, int z);

/* Over a list of passes, the first defines their rows and the second enters them in `dsp.passes`. The file of
 * each instruction set does both, so that the compiler vectorises the passes for that set. It can tell
 * that no store changes a copy of the arguments. */
#define MIP_DEFINE_PASS_ROW(name, function, Args, lanes)                                         \
    __attribute__((flatten)) static void name##_row(const void *args, int columns, int y, int z) \
    {                                                                                            \
        const Args copy = *(const Args *)args;                                                   \
        for (int x = 0; x < columns; x++)                                                        \
            function(&copy, (MipItem){x, y, z, 0, 1, 1});                                        \
    }
#define MIP_ENTER_PASS_ROW(name, function, Args, lanes) dsp.passes[MIP_PASS_##name] = name##_row;

typedef struct MipPassKind {
    const char *kernel;
    int lanes;
    size_t args_size;
} MipPassKind;
#define MIP_PASS_KIND(name, function, Args, lanes) {"pass_" #name, lanes, sizeof(Args)},

/* A pass, ready to run. */
typedef struct MipPass {
    MotioninterpContext *context;
    const MipPassKind *kind;
    MipPassRow row;
    CUfunction kernel;
} MipPass;

/* `kinds`, `rows` and `passes` have `count` entries, and `image` holds their kernels. */
void mip_passes_bind(MotioninterpContext *context, const MipImage *image, const MipPassKind *kinds,
                     const MipPassRow *rows, MipPass *passes, int count);

/* `args` is copied or done with on return. */
void mip_pass_run(const MipPass *pass, MipStream stream, const void *args, MipExtent extent);

#endif

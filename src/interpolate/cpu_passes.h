/* Defines `pass_rows`, the shared passes as loops for the CPU. Each instruction set's file includes it,
 * so that the compiler vectorises the passes for that set. */
#ifndef MIP_INTERPOLATE_CPU_PASSES_H
#define MIP_INTERPOLATE_CPU_PASSES_H

#include "interpolate/cpu_routines.h"
#include "kernels/interpolate/passes.h"

#define MIP_DEFINE_PASS_ROW(name, function, Args, lanes)                                         \
    __attribute__((flatten)) static void name##_row(const void *args, int columns, int y, int z) \
    {                                                                                            \
        for (int x = 0; x < columns; x++)                                                        \
            function((const Args *)args, (MipItem){x, y, z, 0, 1, 1});                           \
    }
MIP_PASSES(MIP_DEFINE_PASS_ROW)

#define MIP_LIST_PASS_ROW(name, function, Args, lanes) name##_row,
static const MipPassRow pass_rows[MIP_PASS_COUNT] = {MIP_PASSES(MIP_LIST_PASS_ROW)};

#endif

/* A context's hold on one GPU: the driver, the CUDA context, the streams and the latched failure. */
#ifndef MIP_CUDA_GPU_H
#define MIP_CUDA_GPU_H

#include "cuda/copy.h"
#include "cuda/driver.h"

enum { MIP_MAX_MODULES = 16 };

struct MipCuda {
    MotioninterpContext *owner;
    MipDriver driver;
    CUdevice device;
    CUcontext handle;
    bool retains_primary;
    int multiprocessors;

    CUstream streams[MIP_STREAM_COUNT];
    bool owns_stream[MIP_STREAM_COUNT];
    bool capturing;
    struct {
        const MipImage *image;
        CUmodule module;
    } modules[MIP_MAX_MODULES];
    MipCopier copier;
    uint64_t device_bytes;

    int depth;    /* of nested mip_enter() */
    bool current; /* our context is on top of the thread's stack */
    MotioninterpStatus failure;
    MotioninterpMessage failure_message;
};

/* Sets context->cuda and context->name, or records why not. */
MotioninterpStatus mip_cuda_open(MotioninterpContext *context, const MotioninterpContextOptions *options);
void mip_cuda_close(MotioninterpContext *context);

MotioninterpStatus mip_cuda_enter(MipCuda *cuda);
MotioninterpStatus mip_cuda_leave(MipCuda *cuda, MotioninterpStatus status);

/* Latches `result` if it is the first failure. True on success. */
bool mip_cuda_check(MipCuda *cuda, const char *call, CUresult result);

/* Calls the driver unless a failure is latched. True on success. */
#define MIP_CUDA_TRY(cuda, function, ...) \
    (!(cuda)->failure && mip_cuda_check(cuda, #function, (cuda)->driver.function(__VA_ARGS__)))

#endif

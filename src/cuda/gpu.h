/* A hold on one GPU: the driver, the CUDA context, the streams and the latched failure. */
#ifndef MIP_CUDA_GPU_H
#define MIP_CUDA_GPU_H

#include "cuda/copy.h"
#include "cuda/driver.h"
#include "cuda/graph.h"

enum { MIP_MAX_MODULES = 32 };

/* What the application's graph capture means for the compute stream. */
typedef enum MipCapture {
    MIP_CAPTURE_NONE,
    MIP_CAPTURE_ACTIVE,      /* launches are recorded; a wait would fail, and spoil the capture */
    MIP_CAPTURE_BARS_STREAM, /* launches would fail too */
} MipCapture;

struct MipCuda {
    MipDriver driver;
    CUdevice device;
    CUcontext handle;
    bool retains_primary;
    MotioninterpDeviceInfo info;

    CUstream streams[MIP_STREAM_COUNT];
    bool owns_stream[MIP_STREAM_COUNT];
    MipGraphBuilder builder;
    struct {
        const MipImage *image;
        CUmodule module;
    } modules[MIP_MAX_MODULES];
    MipCopier copier;
    uint64_t device_bytes;

    /* From entering to leaving. */
    bool current; /* our context is on top of the thread's stack */
    bool relaxed; /* and `callers_mode` is the capture mode that the thread had */
    CUstreamCaptureMode callers_mode;
    MipCapture capture;

    MotioninterpStatus failure;
    MotioninterpMessage failure_message;
};

/* `*cuda` is set only on success. */
MotioninterpStatus mip_cuda_open(const MotioninterpContextOptions *options, MipCuda **cuda,
                                 MotioninterpMessage *error);
/* Accepts NULL. */
void mip_cuda_close(MipCuda *cuda);

/* Between these two the CUDA context is current. Both return the latched failure. */
MotioninterpStatus mip_cuda_enter(MipCuda *cuda);
MotioninterpStatus mip_cuda_leave(MipCuda *cuda);

/* Latches `result` if it is the first failure. True on success. */
bool mip_cuda_check(MipCuda *cuda, const char *call, CUresult result);

/* Calls the driver unless a failure is latched. True on success. */
#define MIP_CUDA_TRY(cuda, function, ...) \
    (!(cuda)->failure && mip_cuda_check(cuda, #function, (cuda)->driver.function(__VA_ARGS__)))

#endif

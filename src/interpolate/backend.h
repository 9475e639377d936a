/* What the interpolator asks of a backend: running passes on buffers. On the CPU a pass is finished when
 * the call returns, and streams mean nothing. */
#ifndef MIP_INTERPOLATE_BACKEND_H
#define MIP_INTERPOLATE_BACKEND_H

#include "cuda/dispatch.h"
#include "kernels/interpolate/passes.h"

typedef struct MipBackend MipBackend;

struct MipBackend {
    void (*run)(MipBackend *backend, MipStream stream, MipPass pass, const void *args, MipExtent extent);
    void (*draw)(MipBackend *backend, const MipDrawArgs *args);
    void (*clear)(MipBackend *backend, MipStream stream, void *memory, size_t size);
    MotioninterpContext *context;
};

/* Each is one allocation, for mip_free(); NULL if memory ran out. */
MipBackend *mip_cpu_backend_create(MotioninterpContext *context);
MipBackend *mip_cuda_backend_create(MotioninterpContext *context, MipSampling sampling);

#endif

/* What the interpolator asks of a backend beyond running passes: compensation. All of it runs inside
 * mip_enter(). */
#ifndef MIP_INTERPOLATE_BACKEND_H
#define MIP_INTERPOLATE_BACKEND_H

#include "core/memory.h"
#include "cuda/dispatch.h"
#include "kernels/interpolate/draw.h"

typedef struct MipInterpolateBackend {
    /* `*state` is one block for mip_free(), or stays NULL. */
    MotioninterpStatus (*create)(MotioninterpContext *context, MipSampling sampling, void **state);
    /* On the compute stream. */
    void (*compensate)(void *state, const MipDrawArgs *args);
} MipInterpolateBackend;

/* Of the kernels FAMILY_420_bytes to FAMILY_any_words, which are made of canvas.cuh, the one for a sampling.
 */
CUfunction mip_canvas_kernel(MipCuda *cuda, const MipImage *image, const char *family, MipSampling sampling);

extern const MipInterpolateBackend mip_interpolate_cpu, mip_interpolate_cuda;

#endif

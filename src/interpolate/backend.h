/* What the interpolator asks of a backend beyond running passes: compensation. All of it runs inside
 * mip_enter(). */
#ifndef MIP_INTERPOLATE_BACKEND_H
#define MIP_INTERPOLATE_BACKEND_H

#include "core/memory.h"
#include "kernels/interpolate/draw.h"

typedef struct MipInterpolateBackend {
    /* `*state` is one block for mip_free(), or stays NULL. */
    MotioninterpStatus (*create)(MotioninterpContext *context, MipSampling sampling, void **state);
    /* On the compute stream. */
    void (*compensate)(void *state, const MipDrawArgs *args);
} MipInterpolateBackend;

extern const MipInterpolateBackend mip_interpolate_cpu, mip_interpolate_cuda;

#endif

/* Compensation on CUDA: one launch, whose warps take tiles until none is left. */
#include <stdio.h>

#include "interpolate/backend.h"

extern const MipImage mip_image_compensate;

/* As many as fit of the leanest kernel. */
enum { DRAW_BLOCKS_PER_MULTIPROCESSOR = 4 };

typedef struct Gpu {
    MipCuda *cuda;
    CUfunction kernel;
} Gpu;

static void compensate(void *state, const MipDrawArgs *args)
{
    const Gpu *gpu = state;
    const MipVector units = mip_draw_units(args->frames[1].planes[0]);
    const int resident = DRAW_BLOCKS_PER_MULTIPROCESSOR * mip_cuda_multiprocessors(gpu->cuda);
    const MipLaunch launch = {
        .kernel = gpu->kernel,
        .grid = {.x = mip_min(mip_ceil_div(units.x * units.y, MIP_DRAW_THREADS / 32), resident)},
        .block = {.x = MIP_DRAW_THREADS},
    };
    mip_cuda_launch(gpu->cuda, launch, args);
}

CUfunction mip_canvas_kernel(MipCuda *cuda, const MipImage *image, const char *family, MipSampling sampling)
{
    const bool is_420 = sampling.components == 1 ||
                        (sampling.components == 3 && sampling.shift_x == 1 && sampling.shift_y == 1);
    char name[32];
    snprintf(name, sizeof name, "%s_%s_%s", family, is_420 ? "420" : "any",
             sampling.depth > 8 ? "words" : "bytes");
    return mip_cuda_kernel(cuda, image, name);
}

static MotioninterpStatus create(MotioninterpContext *context, MipSampling sampling, void **state)
{
    Gpu *gpu = *state = mip_alloc(context, sizeof *gpu);
    if (!gpu)
        return MOTIONINTERP_ERR_MEMORY;
    *gpu =
        (Gpu){context->cuda, mip_canvas_kernel(context->cuda, &mip_image_compensate, "compensate", sampling)};
    return MOTIONINTERP_OK;
}

const MipInterpolateBackend mip_interpolate_cuda = {create, compensate};

/* Compensation on CUDA: one launch, whose warps take tiles until none is left. */
#include "cuda/dispatch.h"
#include "interpolate/backend.h"

extern const MipImage mip_image_compensate;

/* Four would fit, but would keep the small kernels of the next analysis waiting for room. */
enum { DRAW_BLOCKS_PER_MULTIPROCESSOR = 3 };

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

static const char *kernel_name(MipSampling sampling)
{
    if (sampling.components == 1 ||
        (sampling.components == 3 && sampling.shift_x == 1 && sampling.shift_y == 1))
        return sampling.depth > 8 ? "compensate_420_words" : "compensate_420_bytes";
    return sampling.depth > 8 ? "compensate_any_words" : "compensate_any_bytes";
}

static MotioninterpStatus create(MotioninterpContext *context, MipSampling sampling, void **state)
{
    Gpu *gpu = *state = mip_alloc(context, sizeof *gpu);
    if (!gpu)
        return MOTIONINTERP_ERR_MEMORY;
    *gpu = (Gpu){context->cuda, mip_cuda_kernel(context->cuda, &mip_image_compensate, kernel_name(sampling))};
    return MOTIONINTERP_OK;
}

const MipInterpolateBackend mip_interpolate_cuda = {create, compensate};

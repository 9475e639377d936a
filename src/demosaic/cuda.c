/* The CUDA backend: one launch a frame. */
#include "cuda/dispatch.h"
#include "demosaic/backend.h"

extern const MipImage mip_image_demosaic_hq, mip_image_demosaic_linear;

typedef struct Kernel {
    const MipImage *image;
    const char *names[2]; /* without the extras, and with them */
    int tile_width, tile_height, threads;
    unsigned shared_bytes;
} Kernel;

static const Kernel kernels[] = {
    [MOTIONINTERP_DEMOSAIC_HQ] = {&mip_image_demosaic_hq,
                                  {"demosaic_hq", "demosaic_hq_extras"},
                                  MIP_HQ_TILE_WIDTH,
                                  MIP_HQ_TILE_HEIGHT,
                                  MIP_HQ_THREADS,
                                  MIP_HQ_SHARED_BYTES},
    [MOTIONINTERP_DEMOSAIC_BILINEAR] = {&mip_image_demosaic_linear,
                                        {"demosaic_bilinear", "demosaic_bilinear_extras"},
                                        MIP_LINEAR_TILE_WIDTH,
                                        MIP_LINEAR_TILE_HEIGHT,
                                        MIP_LINEAR_THREADS},
    [MOTIONINTERP_DEMOSAIC_MHC] = {&mip_image_demosaic_linear,
                                   {"demosaic_mhc", "demosaic_mhc_extras"},
                                   MIP_LINEAR_TILE_WIDTH,
                                   MIP_LINEAR_TILE_HEIGHT,
                                   MIP_LINEAR_THREADS},
};

typedef struct Gpu {
    MipCuda *cuda;
    const Kernel *kernel;
    CUfunction functions[2];
} Gpu;

static MotioninterpStatus create(MotioninterpContext *context, const MipDemosaicPlan *plan, void **state)
{
    const Kernel *kernel = &kernels[plan->method];
    Gpu *gpu = *state = mip_alloc(context, sizeof *gpu);
    if (!gpu)
        return MOTIONINTERP_ERR_MEMORY;
    *gpu = (Gpu){context->cuda, kernel};
    for (size_t i = 0; i < MIP_COUNT(gpu->functions); i++) {
        gpu->functions[i] = mip_cuda_kernel(gpu->cuda, kernel->image, kernel->names[i]);
        if (kernel->shared_bytes)
            mip_cuda_allow_shared(gpu->cuda, gpu->functions[i], kernel->shared_bytes);
    }
    return MOTIONINTERP_OK;
}

static void run(void *state, const MipDemosaicArgs *args)
{
    const Gpu *gpu = state;
    const Kernel *kernel = gpu->kernel;
    const bool has_extras = args->mipi || args->unused_bits || args->matrix.active || args->curve;
    const MipLaunch launch = {.kernel = gpu->functions[has_extras],
                              .grid = {mip_ceil_div(args->width, kernel->tile_width),
                                       mip_ceil_div(args->height - args->first_row, kernel->tile_height)},
                              .block = {kernel->threads},
                              .shared_bytes = kernel->shared_bytes,
                              .stream = MIP_STREAM_COMPUTE};
    mip_cuda_launch(gpu->cuda, launch, args);
}

const MipDemosaicBackend mip_demosaic_cuda = {create, run};

/* The CUDA backend: one launch a frame. */
#include "cuda/dispatch.h"
#include "demosaic/backend.h"

extern const MipImage mip_image_demosaic_hq, mip_image_demosaic_linear;

typedef struct Kernel {
    const MipImage *image;
    const char *name;
    int tile_width, tile_height, threads;
    unsigned shared_bytes;
} Kernel;

static const Kernel kernels[] = {
    [MOTIONINTERP_DEMOSAIC_HQ] = {&mip_image_demosaic_hq, "demosaic_hq", MIP_HQ_TILE_WIDTH,
                                  MIP_HQ_TILE_HEIGHT, MIP_HQ_THREADS, MIP_HQ_SHARED_BYTES},
    [MOTIONINTERP_DEMOSAIC_BILINEAR] = {&mip_image_demosaic_linear, "demosaic_bilinear",
                                        MIP_LINEAR_TILE_WIDTH, MIP_LINEAR_TILE_HEIGHT, MIP_LINEAR_THREADS},
    [MOTIONINTERP_DEMOSAIC_MHC] = {&mip_image_demosaic_linear, "demosaic_mhc", MIP_LINEAR_TILE_WIDTH,
                                   MIP_LINEAR_TILE_HEIGHT, MIP_LINEAR_THREADS},
};

typedef struct Gpu {
    MipCuda *cuda;
    const Kernel *kernel;
    CUfunction function;
} Gpu;

static MotioninterpStatus create(MotioninterpContext *context, const MipDemosaicPlan *plan, void **state)
{
    const Kernel *kernel = &kernels[plan->method];
    Gpu *gpu = *state = mip_alloc(context, sizeof *gpu);
    if (!gpu)
        return MOTIONINTERP_ERR_MEMORY;
    *gpu = (Gpu){context->cuda, kernel, mip_cuda_kernel(context->cuda, kernel->image, kernel->name)};
    if (kernel->shared_bytes)
        mip_cuda_allow_shared(gpu->cuda, gpu->function, kernel->shared_bytes);
    return MOTIONINTERP_OK;
}

static void run(void *state, const MipDemosaicArgs *args)
{
    const Gpu *gpu = state;
    const Kernel *kernel = gpu->kernel;
    const MipLaunch launch = {.kernel = gpu->function,
                              .grid = {mip_ceil_div(args->width, kernel->tile_width),
                                       mip_ceil_div(args->height - args->first_row, kernel->tile_height)},
                              .block = {kernel->threads},
                              .shared_bytes = kernel->shared_bytes,
                              .stream = MIP_STREAM_COMPUTE};
    mip_cuda_launch(gpu->cuda, launch, args);
}

const MipDemosaicBackend mip_demosaic_cuda = {create, run};

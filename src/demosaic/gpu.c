/* The CUDA backend: one launch a frame. */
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

static MotioninterpStatus init_gpu(MotioninterpDemosaic *demosaic)
{
    MipCuda *cuda = demosaic->context->cuda;
    const Kernel *kernel = &kernels[demosaic->method];
    demosaic->kernel = mip_cuda_kernel(cuda, kernel->image, kernel->name);
    if (kernel->shared_bytes)
        mip_cuda_allow_shared(cuda, demosaic->kernel, kernel->shared_bytes);
    return mip_cuda_status(cuda);
}

static void run_gpu(const MotioninterpDemosaic *demosaic, const MipDemosaicArgs *args)
{
    const Kernel *kernel = &kernels[demosaic->method];
    const MipLaunch launch = {.kernel = demosaic->kernel,
                              .grid = {mip_ceil_div(args->width, kernel->tile_width),
                                       mip_ceil_div(args->height - args->first_row, kernel->tile_height)},
                              .block = {kernel->threads},
                              .shared_bytes = kernel->shared_bytes,
                              .stream = MIP_STREAM_COMPUTE};
    mip_cuda_launch(demosaic->context->cuda, launch, args);
}

const MipDemosaicBackend mip_demosaic_gpu = {init_gpu, run_gpu};


#include <string.h>

#include "interpolate/backend.h"

extern const MipImage mip_image_interpolate, mip_image_compensate;

/* Four would fit, but would keep the small kernels of the next analysis waiting for room. */
enum { DRAW_BLOCKS_PER_MULTIPROCESSOR = 3 };

typedef struct CudaBackend {
    MipBackend base;
    CUfunction passes[MIP_PASS_COUNT];
    CUfunction compensate;
} CudaBackend;

#define DESCRIBE_PASS(name, function, Args, lanes) {"pass_" #name, lanes, sizeof(Args)},
static const struct {
    const char *kernel;
    int lanes;
    size_t args_size;
} passes[MIP_PASS_COUNT] = {MIP_PASSES(DESCRIBE_PASS)};

#define LIST_ARGS(name, function, Args, lanes) Args name##_args;
typedef struct AnyPassLaunch {
    MipPassHeader header;
    union {
        MIP_PASSES(LIST_ARGS)
    } args;
} AnyPassLaunch;

static void run(MipBackend *backend, MipStream stream, MipPass pass, const void *args, MipExtent extent)
{
    AnyPassLaunch parameter = {.header = {extent.x, extent.y}};
    memcpy(&parameter.args, args, passes[pass].args_size);
    const MipLaunch launch = {
        .kernel = ((CudaBackend *)backend)->passes[pass],
        .grid = {.x = mip_ceil_div(extent.x * extent.y, MIP_PASS_THREADS / passes[pass].lanes),
                 .y = extent.z},
        .block = {.x = MIP_PASS_THREADS},
        .stream = stream,
    };
    mip_cuda_launch(backend->context->cuda, launch, &parameter);
}

static void draw(MipBackend *backend, const MipDrawArgs *args)
{
    const MipVector units = mip_draw_units(args->frames[1].planes[0]);

    const int resident = DRAW_BLOCKS_PER_MULTIPROCESSOR * mip_cuda_multiprocessors(backend->context->cuda);
    const MipLaunch launch = {
        .kernel = ((CudaBackend *)backend)->compensate,
        .grid = {.x = mip_min(mip_ceil_div(units.x * units.y, MIP_DRAW_THREADS / 32), resident)},
        .block = {.x = MIP_DRAW_THREADS},
    };
    mip_cuda_launch(backend->context->cuda, launch, args);
}

static void clear(MipBackend *backend, MipStream stream, void *memory, size_t size)
{
    mip_cuda_fill(backend->context->cuda, stream, memory, 0, size);
}

static const char *compensation_kernel(MipSampling sampling)
{
    if (sampling.components == 1 || (sampling.shift_x == 1 && sampling.shift_y == 1))
        return sampling.depth > 8 ? "compensate_420_words" : "compensate_420_bytes";
    return sampling.depth > 8 ? "compensate_any_words" : "compensate_any_bytes";
}

MipBackend *mip_cuda_backend_create(MotioninterpContext *context, MipSampling sampling)
{
    CudaBackend *backend = mip_alloc(context, sizeof *backend);
    if (!backend)
        return NULL;
    backend->base = (MipBackend){run, draw, clear, context};
    for (int i = 0; i < MIP_PASS_COUNT; i++)
        backend->passes[i] = mip_cuda_kernel(context->cuda, &mip_image_interpolate, passes[i].kernel);
    backend->compensate =
        mip_cuda_kernel(context->cuda, &mip_image_compensate, compensation_kernel(sampling));
    return &backend->base;
}

#include "network/network.h"

extern const MipImage mip_image_convolve;

MipConvolver mip_convolver(MotioninterpContext *context)
{
    MipConvolver convolver = {context, mip_network_dsp(context->cpu_level)};
    if (context->cuda) {
        convolver.single = mip_cuda_kernel(context->cuda, &mip_image_convolve, "convolve_1");
        convolver.square = mip_cuda_kernel(context->cuda, &mip_image_convolve, "convolve_3");
        convolver.strided = mip_cuda_kernel(context->cuda, &mip_image_convolve, "convolve_3_strided");
    }
    return convolver;
}

typedef struct Sweep {
    MipNetworkDsp dsp;
    const MipConvolveArgs *args;
} Sweep;

static void convolve_row(const void *opaque, int y, int worker)
{
    (void)worker;
    const Sweep *sweep = opaque;
    const MipConvolveArgs *args = sweep->args;
    const MipLayerShape shape = args->layer.shape;
    const int columns = mip_convolved_size(args).x;
    MipStripe stripe = {.shape = shape, .in = args->in, .ceiling = MIP_MOST_ACTIVE};
    for (int index = 0; index < mip_filter_count(shape); index++) {
        stripe.filter = mip_filter(args->layer, index);
        stripe.biases = stripe.filter->biases;
        for (int x = 0; x < columns; x += MIP_STRIPE) {
            stripe.first = mip_times(mip_vector(x, y), shape.stride);
            stripe.out = mip_convolved_at(args, index, x, y);
            stripe.count = mip_min(columns - x, MIP_STRIPE);
            sweep->dsp.convolve(&stripe);
        }
    }
}

MipLaunch mip_slab_launch(CUfunction kernel, MipVector cells, int depth)
{
    const MipVector slabs = mip_slab_count(cells);
    return (MipLaunch){.kernel = kernel,
                       .grid = {.x = mip_ceil_div(slabs.x * slabs.y, MIP_NETWORK_WARPS), .y = depth},
                       .block = {.x = MIP_NETWORK_THREADS}};
}

void mip_convolve(const MipConvolver *convolver, const MipConvolveArgs *args)
{
    MotioninterpContext *context = convolver->context;
    const MipLayerShape shape = args->layer.shape;
    const MipVector size = mip_convolved_size(args);
    if (context->cuda) {
        CUfunction kernel = shape.side == 1     ? convolver->single
                            : shape.stride == 1 ? convolver->square
                                                : convolver->strided;
        mip_cuda_launch(context->cuda, mip_slab_launch(kernel, size, mip_filter_count(shape)), args);
    } else if (!*args->needless) {
        mip_pool_run(context->pool, convolve_row, &(Sweep){convolver->dsp, args}, size.y);
    }
}

MipTensor mip_carve_tensor(MipCarver *carver, MipVector cells, int groups)
{
    /* Rows begin on cache lines, so the border before them is as wide as one. */
    const size_t stride = MIP_ALIGNMENT + mip_align((size_t)cells.x, 2 * MIP_STRIPE) * MIP_GROUP,
                 rows = mip_align((size_t)cells.y, 2 * MIP_STRIPE_ROWS) + 2;
    uint8_t *memory = mip_carve(carver, (size_t)groups * rows * stride + MIP_ALIGNMENT);
    return (MipTensor){memory ? memory + stride + MIP_ALIGNMENT : NULL, (int64_t)(rows * stride), (int)stride,
                       cells.x, cells.y};
}

MipNetworkLayer mip_carve_layer(MipCarver *weights, MipLayerShape shape)
{
    return (MipNetworkLayer){
        shape, mip_carve(weights, (size_t)mip_filter_count(shape) * (size_t)mip_filter_bytes(shape))};
}

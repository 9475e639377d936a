/* Small convolutional networks in integers. Activations have seven bits and weights eight, and channels come
 * in groups of sixteen. tools/training/ makes the weights. */
#ifndef MIP_KERNELS_NETWORK_LAYER_H
#define MIP_KERNELS_NETWORK_LAYER_H

#include "kernels/common/geometry.h"

enum {
    MIP_GROUP = 16,
    MIP_MOST_ACTIVE = 127,
    /* Both backends work on stripes of cells, and a GPU on several rows of them. */
    MIP_STRIPE = 8,
    MIP_STRIPE_ROWS = 4,
    /* See MipWeights. */
    MIP_WEIGHT_SUM_LIMIT = INT16_MAX / MIP_MOST_ACTIVE,
};

/* A grid of cells for each group. Cells beyond the grid are zero and stay so: there is one before each edge,
 * and room after them for whole stripes of a layer with a stride of 2. */
typedef struct MipTensor {
    uint8_t *data; /* the first group of the top left cell */
    int64_t group_stride;
    int stride;
    int columns, rows;
} MipTensor;

MIP_SHARED uint8_t *mip_tensor_at(MipTensor tensor, int group, int x, int y)
{
    return tensor.data + group * tensor.group_stride + (y * tensor.stride + x * MIP_GROUP);
}

/* From one group to another: at[i / 4][output][i % 4] is the weight of input i. Of an output's weights with
 * i % 4 below 2, the positive ones sum to at most MIP_WEIGHT_SUM_LIMIT, and so do the negative ones; likewise
 * for the others. So a CPU can sum each half in 16 bits. */
typedef struct __attribute__((aligned(64))) MipWeights {
    int8_t at[MIP_GROUP / 4][MIP_GROUP][4];
} MipWeights;

/* What makes one group of outputs. It is followed by MipWeights for each row and column of its taps, and in
 * that for each group of inputs. */
typedef struct __attribute__((aligned(64))) MipFilter {
    int32_t biases[MIP_GROUP];
    int32_t shifts[MIP_GROUP];
} MipFilter;

typedef struct MipLayerShape {
    int inputs, outputs; /* groups */
    int side;            /* of its taps: 1 or 3 */
    int stride;          /* 1 or 2 */
    bool spreads;        /* it has four filters for each group of outputs, and they fill 2x2 cells */
    bool adds;           /* to what the output holds */
} MipLayerShape;

typedef struct MipNetworkLayer {
    MipLayerShape shape;
    const uint8_t *filters;
} MipNetworkLayer;

MIP_SHARED int mip_filter_count(MipLayerShape shape)
{
    return shape.outputs * (shape.spreads ? 4 : 1);
}

MIP_SHARED int mip_filter_bytes(MipLayerShape shape)
{
    return (int)sizeof(MipFilter) + shape.side * shape.side * shape.inputs * (int)sizeof(MipWeights);
}

MIP_SHARED const MipFilter *mip_filter(MipNetworkLayer layer, int index)
{
    return (const MipFilter *)(layer.filters + index * mip_filter_bytes(layer.shape));
}

MIP_SHARED const MipWeights *mip_filter_weights(const MipFilter *filter)
{
    return (const MipWeights *)(filter + 1);
}

/* `sum` includes the bias. */
MIP_SHARED int mip_activation(int sum, int shift, int added, int ceiling)
{
    return mip_clamp((sum >> shift) + added, 0, ceiling);
}

/* A whole layer. */
typedef struct MipConvolveArgs {
    MipNetworkLayer layer;
    MipTensor in, out;
    const bool *needless; /* if it is true by then, nothing is done */
} MipConvolveArgs;

/* The cells at which the filters are applied. */
MIP_SHARED MipVector mip_convolved_size(const MipConvolveArgs *args)
{
    return args->layer.shape.spreads ? mip_vector(args->in.columns, args->in.rows)
                                     : mip_vector(args->out.columns, args->out.rows);
}

/* Where filter `index` puts what it makes of a cell. */
MIP_SHARED uint8_t *mip_convolved_at(const MipConvolveArgs *args, int index, int x, int y)
{
    if (!args->layer.shape.spreads)
        return mip_tensor_at(args->out, index, x, y);
    return mip_tensor_at(args->out, index / 4, 2 * x + index % 2, 2 * y + index / 2 % 2);
}

enum { MIP_NETWORK_THREADS = 128, MIP_NETWORK_WARPS = MIP_NETWORK_THREADS / 32 };

/* What a warp takes at a time is a slab: MIP_STRIPE_ROWS stripes. */
MIP_SHARED MipVector mip_slab_count(MipVector cells)
{
    return mip_vector(mip_ceil_div(cells.x, MIP_STRIPE), mip_ceil_div(cells.y, MIP_STRIPE_ROWS));
}

#endif

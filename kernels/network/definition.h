/* A layer, one channel of one cell at a time. It is too slow to use: the tests hold both backends to it. */
#ifndef MIP_KERNELS_NETWORK_DEFINITION_H
#define MIP_KERNELS_NETWORK_DEFINITION_H

#include "kernels/network/layer.h"

/* What filter `index` makes of cell (x, y), before the output is written. */
MIP_SHARED int mip_convolved_channel(const MipConvolveArgs *args, int index, int x, int y, int channel)
{
    const MipLayerShape shape = args->layer.shape;
    const MipFilter *filter = mip_filter(args->layer, index);
    const MipWeights *weights = mip_filter_weights(filter);
    int sum = filter->biases[channel];
    for (int tap = 0; tap < shape.side * shape.side; tap++) {
        const int from_x = x * shape.stride + tap % shape.side - shape.side / 2,
                  from_y = y * shape.stride + tap / shape.side - shape.side / 2;
        const bool inside = from_x >= 0 && from_x < args->in.columns && from_y >= 0 && from_y < args->in.rows;
        for (int group = 0; group < shape.inputs; group++, weights++) {
            for (int i = 0; i < MIP_GROUP && inside; i++)
                sum += weights->at[i / 4][channel][i % 4] * mip_tensor_at(args->in, group, from_x, from_y)[i];
        }
    }
    return mip_activation(sum, filter->shifts[channel],
                          shape.adds ? mip_convolved_at(args, index, x, y)[channel] : 0, MIP_MOST_ACTIVE);
}

#endif

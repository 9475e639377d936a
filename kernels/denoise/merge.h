/* Takes the noise that the layers found out of one component. A block counts for more the less noise it
 * leaves, and towards its middle. An item is a stretch of a row. */
#ifndef MIP_KERNELS_DENOISE_MERGE_H
#define MIP_KERNELS_DENOISE_MERGE_H

#include "kernels/denoise/shrink.h"

typedef struct MipMergeArgs {
    MipLayers layers;
    MipSurface source;
    int source_depth;
    MipPictureView picture;
    int component;
    int depth; /* of the picture */
} MipMergeArgs;

/* 6, 11, 14, 16 and back. */
MIP_SHARED_INLINE int mip_block_window(int place)
{
    const int inward = mip_min(place, MIP_DCT_SIDE - 1 - place);
    return 6 + (inward * (21 - 3 * inward) + 5) / 4;
}

/* The weights of all layers stay below 2^16, and their products with the noise below 2^30. */
MIP_SHARED_INLINE int mip_merged_noise(MipLayers layers, int count, int x, int y)
{
    int sum = 0, total = 0;
    MIP_FLATTEN
    for (int layer = 0; layer < count; layer++) {
        const MipVector at = mip_add(mip_vector(x, y), mip_layer_overhang(layers, layer));
        const int weight = mip_layer_weights(layers, layer, at.y >> 3)[at.x >> 3] *
                               mip_block_window(at.x & 7) * mip_block_window(at.y & 7) >>
                           4;
        sum += weight * *mip_stack_at(layers.noise, layer, mip_vector(x, y));
        total += weight;
    }
    return (sum + (sum < 0 ? -total : total) / 2) / total;
}

MIP_SHARED void mip_pass_merge_layers(const MipMergeArgs *args, MipItem item)
{
    enum { DEEPEST = 16 };
    MIP_SHARE_STRETCH (x, item, args->source.width) {
        const int noise = args->layers.count == 4 ? mip_merged_noise(args->layers, 4, x, item.y)
                                                  : mip_merged_noise(args->layers, 8, x, item.y);
        const int noisy = mip_stored_sample(args->source, args->source_depth, x, item.y)
                          << (DEEPEST - args->source_depth);
        const int clean =
            mip_round_shift(noisy - noise * (1 << (DEEPEST - MIP_WORK_DEPTH)), DEEPEST - args->depth);
        mip_put_sample(&args->picture, args->depth, args->component, x, item.y,
                       mip_clamp(clean, 0, (1 << args->depth) - 1));
    }
}

#endif

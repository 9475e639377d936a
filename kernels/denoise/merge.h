/* Takes the weighted mean of the noise that the layers found out of one component. An item is a stretch of a
 * row. */
#ifndef MIP_KERNELS_DENOISE_MERGE_H
#define MIP_KERNELS_DENOISE_MERGE_H

#include "kernels/denoise/shrink.h"

enum { MIP_MERGED = 4 * MIP_HELD_COLUMNS }; /* samples at a time; a stack has room for whole runs */

typedef struct MipMergeArgs {
    MipLayers layers;
    MipSurface source;
    int source_depth;
    MipPictureView picture;
    int component;
    int depth; /* of the picture */
} MipMergeArgs;

MIP_SHARED_INLINE int mip_without_noise(const MipMergeArgs *args, int noisy, int noise)
{
    enum { DEEPEST = 16 };
    const int clean = (noisy << (DEEPEST - args->source_depth)) - noise * (1 << (DEEPEST - MIP_WORK_DEPTH));
    return mip_clamp(mip_round_shift(clean, DEEPEST - args->depth), 0, (1 << args->depth) - 1);
}

/* The weights of all layers stay below 2^16, and their products with the noise below 2^30. */
MIP_SHARED_INLINE void mip_merge_run(const MipMergeArgs *args, MipVector first)
{
    int sums[MIP_MERGED] = {0}, totals[MIP_MERGED] = {0};
    for (int layer = 0; layer < args->layers.count; layer++) {
        const int y = first.y + mip_layer_overhang(args->layers, layer).y, window = mip_block_window(y & 7);
        const int16_t *noise = mip_stack_at(args->layers.noise, layer, first);
        const int16_t *weights = mip_stack_at(args->layers.weights, layer, mip_vector(first.x, y >> 3));
        MIP_KEEP_LOOP
        for (int i = 0; i < MIP_MERGED; i++) {
            const int weight = weights[i] * window >> 4;
            sums[i] += weight * noise[i];
            totals[i] += weight;
        }
    }
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_MERGED; i++) {
        /* Beyond the picture there may be no weights, and a stored plane has room to be read. */
        const int size = mip_wide_quotient(mip_abs(sums[i]) + totals[i] / 2, mip_max(totals[i], 1));
        sums[i] =
            mip_without_noise(args, mip_stored_sample(args->source, args->source_depth, first.x + i, first.y),
                              sums[i] < 0 ? -size : size);
    }
    /* Copies, which the stores cannot be taken to change. */
    const MipPictureView picture = {
        {args->picture.planes[args->component]}, {args->picture.steps[args->component]}, args->picture.shift};
    const int count = args->source.width - first.x, depth = args->depth;
    MIP_UNROLL
    for (int i = 0; i < MIP_MERGED; i++) {
        if (i < count)
            mip_put_sample(&picture, depth, 0, first.x + i, first.y, sums[i]);
    }
}

MIP_SHARED void mip_pass_merge_layers(const MipMergeArgs *args, MipItem item)
{
    const int end = mip_min((item.x + 1) * MIP_STRETCH, args->source.width);
    MIP_SHARE (run, item, item.x * MIP_STRETCH / MIP_MERGED, mip_ceil_div(end, MIP_MERGED))
        mip_merge_run(args, mip_vector(run * MIP_MERGED, item.y));
}

#endif

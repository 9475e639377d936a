/* Compensation, one sample at a time. It is far too slow to use: the tests hold the CPU's tiles to it, and
 * the GPU's patches to those. */
#ifndef MIP_KERNELS_INTERPOLATE_DEFINITION_H
#define MIP_KERNELS_INTERPOLATE_DEFINITION_H

#include "kernels/interpolate/draw.h"

/* One layer of a set. */
typedef struct MipLayer {
    const MipDrawArgs *args;
    const MipLayerSet *set;
    MipVector phase;
} MipLayer;

MIP_SHARED MipOverlapPlace mip_place_in_layer(MipLayer layer, int phase, int position)
{
    return mip_overlap_place(mip_picture_shift(layer.set->grid), layer.set->overlap, phase, position);
}

/* Of the block whose window covers the pixel. */
MIP_SHARED MipPrediction mip_layer_prediction(MipLayer layer, MipVector pixel)
{
    return layer.set->predictions[mip_block_index(layer.set->grid, 0,
                                                  mip_place_in_layer(layer, layer.phase.x, pixel.x).block,
                                                  mip_place_in_layer(layer, layer.phase.y, pixel.y).block)];
}

MIP_SHARED MipVector mip_layer_offset(MipLayer layer, MipVector pixel, int frame)
{
    const MipPrediction prediction = mip_layer_prediction(layer, pixel);
    return frame ? mip_vector(prediction.later_x, prediction.later_y)
                 : mip_vector(prediction.earlier_x, prediction.earlier_y);
}

/* The sample of the earlier (0) or later frame for a pixel, or for the subsampled sample that it begins. */
MIP_SHARED int mip_layer_sample(MipLayer layer, MipVector pixel, int component, int frame)
{
    const MipDrawArgs *args = layer.args;
    const MipSources sources = mip_sources(args, layer.set->outer);
    const MipSurface plane = args->frames[frame ? sources.later : sources.earlier].planes[component];
    const MipVector shift = mip_subsampling(args->sampling, component);
    const MipVector at = mip_vector(pixel.x >> shift.x, pixel.y >> shift.y);
    const MipVector offset = mip_subsample_offset(mip_layer_offset(layer, pixel, frame), shift);
    const MipRect area = mip_is_chroma(component) ? mip_subsampled_area(args) : args->facts->active;
    return mip_filtered_sample(plane, args->sampling.depth, area, mip_add(mip_times(at, MIP_PIXEL), offset));
}

MIP_SHARED MipRemedy mip_layer_remedy(MipLayer layer, MipVector pixel)
{
    MipSurface claims = layer.args->claims;
    if (!mip_layer_prediction(layer, pixel).claimed)
        claims.data = NULL;
    int flaws[2];
    for (int frame = 0; frame < 2; frame++) {
        const MipVector at = mip_add(pixel, mip_whole_pixels(mip_layer_offset(layer, pixel, frame)));
        flaws[frame] = mip_flaw(layer.args->facts->active, claims, frame, at.x, at.y);
    }
    return mip_remedy(flaws[0], flaws[1], layer.set->outer);
}

/* In 8-bit levels. */
MIP_SHARED int mip_layer_difference(MipLayer layer, MipVector pixel)
{
    const MipRemedy remedy = mip_layer_remedy(layer, pixel);
    if (remedy.difference)
        return remedy.difference;
    int greatest = 0;
    for (int c = 0; c < mip_compared_components(layer.args); c++)
        greatest = mip_max(
            greatest, mip_abs(mip_layer_sample(layer, pixel, c, 0) - mip_layer_sample(layer, pixel, c, 1)));
    return greatest >> (layer.args->sampling.depth - 8);
}

MIP_SHARED int mip_layer_weight(MipLayer layer, MipVector pixel)
{
    const MipVector tile = mip_vector(pixel.x / MIP_TILE * MIP_TILE, pixel.y / MIP_TILE * MIP_TILE);
    const MipPrediction prediction = mip_layer_prediction(layer, pixel);
    int doubt = prediction.bias;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++)
            doubt += mip_layer_difference(layer,
                                          mip_vector(mip_clamp(pixel.x + dx, tile.x, tile.x + MIP_TILE - 1),
                                                     mip_clamp(pixel.y + dy, tile.y, tile.y + MIP_TILE - 1)));
    }
    const int side = layer.set->overlap << mip_picture_shift(layer.set->grid),
              scale = layer.set->window_scale;
    const int across =
        mip_overlap_weight(mip_place_in_layer(layer, layer.phase.x, pixel.x).offset, side, scale);
    const int down =
        mip_overlap_weight(mip_place_in_layer(layer, layer.phase.y, pixel.y).offset, side, scale);
    return mip_weight(across * prediction.gain >> MIP_GAIN_BITS, down, mip_trust(doubt >> MIP_DOUBT_SHIFT),
                      !layer.set->sparse);
}

/* With mip_fraction_bits() more than the depth. */
MIP_SHARED int mip_layer_value(MipLayer layer, MipVector pixel, int component)
{
    const MipRemedy remedy = mip_layer_remedy(layer, pixel);
    return mip_mix(mip_layer_sample(layer, pixel, component, remedy.alone[1] ? 1 : 0),
                   mip_layer_sample(layer, pixel, component, remedy.alone[0] ? 0 : 1),
                   mip_sources(layer.args, layer.set->outer).mix, layer.args->sampling.depth);
}

/* Sample (x, y) of a component. A subsampled one is weighed as the first pixel that it covers. */
MIP_SHARED int mip_compensated_sample(const MipDrawArgs *args, int component, int x, int y)
{
    const MipVector shift = mip_subsampling(args->sampling, component),
                    pixel = mip_vector(x << shift.x, y << shift.y);
    uint64_t sum = 0, total = 0;
    for (const MipLayerSet *set = args->sets; set < args->sets + args->set_count; set++) {
        for (int i = 0; i < set->overlap * set->overlap && mip_sources(args, set->outer).usable; i++) {
            const MipLayer layer = {args, set, {i % set->overlap, i / set->overlap}};
            const uint64_t weight = (uint64_t)mip_layer_weight(layer, pixel);
            sum += weight * (uint64_t)mip_layer_value(layer, pixel, component);
            total += weight;
        }
    }
    total <<= mip_fraction_bits(args->sampling.depth);
    return total ? (int)((sum + total / 2) / total) : 0;
}

#endif

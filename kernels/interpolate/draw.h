/* The arithmetic of compensation, which the CPU's tiles and the GPU's patches share.
 *
 * Each block predicts its window (warp/overlap.h) from two frames. A pixel is the weighted mean of its
 * layers, by its place in each window and by how well the layer's two frames agree around it. definition.h
 * says that exactly. */
#ifndef MIP_KERNELS_INTERPOLATE_DRAW_H
#define MIP_KERNELS_INTERPOLATE_DRAW_H

#include "kernels/interpolate/packed_flaws.h"
#include "kernels/motion/field.h"
#include "kernels/warp/overlap.h"
#include "kernels/warp/sampler.h"

enum {
    MIP_TILE = 16, /* the 3x3 box of differences repeats the edge pixels of tiles of this side */
    MIP_MAX_BLOCK = 32,
    MIP_MAX_SETS = 3,
    MIP_MAX_LAYERS = MIP_MAX_SETS * MIP_MAX_OVERLAP * MIP_MAX_OVERLAP,
    MIP_DOUBT_SHIFT = 3,
    MIP_MAX_BIAS = 1800, /* so that bias + 9 * 255 stays below 4096 */
    MIP_DOUBTS = 4096 >> MIP_DOUBT_SHIFT,
    MIP_GAIN_BITS = 8,
};

/* On the GPU, a warp draws a unit of two tiles at a time. */
enum { MIP_DRAW_THREADS = 128, MIP_DRAW_UNIT_WIDTH = 2 * MIP_TILE };

MIP_SHARED MipVector mip_draw_units(MipSurface plane)
{
    return mip_vector(mip_ceil_div(plane.width, MIP_DRAW_UNIT_WIDTH), mip_ceil_div(plane.height, MIP_TILE));
}

/* Where a block's window is sampled, relative to the pixel being drawn, in 1/16 pixel. */
typedef struct __attribute__((aligned(16))) MipPrediction {
    int16_t earlier_x, earlier_y, later_x, later_y;
    int32_t bias;    /* added to the sum of the 3x3 differences */
    int16_t claimed; /* 1 if the window may touch claimed pixels */
    int16_t gain;    /* of its window across, in 1/256; 0 only in sparse sets */
} MipPrediction;

typedef struct MipLayerSet {
    const MipPrediction *predictions;
    MipGrid grid;
    int overlap;      /* 2 or 3; windows begin and end on multiples of MIP_PATCH */
    int window_scale; /* mip_overlap_scale() of their side */
    bool outer;       /* drawn from the frames before and after the pair */
    bool sparse;      /* many of its blocks have no gain, and cost nothing */
} MipLayerSet;

/* Of the block at a place. */
MIP_SHARED MipPrediction mip_prediction_at(const MipLayerSet *set, MipVector place)
{
    const int shift = mip_picture_shift(set->grid);
    return set->predictions[mip_block_index(set->grid, 0, place.x >> shift, place.y >> shift)];
}

/* The frames around a pair, as far as they can be used. The passes that prepare a draw decide it. */
typedef struct MipOuterFrames {
    bool before, after;
    int mix;
} MipOuterFrames;

typedef struct MipDrawArgs {
    MipPictureView picture;
    MipSampling sampling;
    MipFrame frames[4]; /* before, earlier, later, after */
    MipSurface claims;
    const MipPairFacts *facts;
    const MipOuterFrames *outer;
    uint32_t *units_taken; /* zero beforehand; the GPU's warps count it up as they take work */
    MipLayerSet sets[MIP_MAX_SETS];
    int set_count;
    int mix;
    bool adaptive; /* else differences do not count */
} MipDrawArgs;

MIP_SHARED MipRect mip_subsampled_area(const MipDrawArgs *args)
{
    return mip_area_in_component(args->facts->active, &args->frames[1], args->sampling, 1);
}

/* A pixel's difference is the greatest among this many components: luma, or all three colours. */
MIP_SHARED int mip_compared_components(const MipDrawArgs *args)
{
    return !args->adaptive ? 0 : args->sampling.rgb ? 3 : 1;
}

/* Whether all windows over the pixels from `first` to `last` have no gain. */
MIP_SHARED bool mip_is_idle(const MipLayerSet *set, MipVector first, MipVector last)
{
    const int shift = mip_picture_shift(set->grid), overhang = (set->overlap - 1) << shift >> 1;
    int gains = 0;
    for (int row = (first.y - overhang) >> shift; row <= (last.y + overhang) >> shift; row++) {
        for (int column = (first.x - overhang) >> shift; column <= (last.x + overhang) >> shift; column++)
            gains |= set->predictions[mip_block_index(set->grid, 0, column, row)].gain;
    }
    return !gains;
}

/* For doubt = (bias + the sum of 3x3 differences) >> MIP_DOUBT_SHIFT; at most 32767. A
 * square would give 0.03 dB more, and softer outlines. */
#define MIP_TRUST_SCALE (32767 * MIP_LEAST_DOUBT * MIP_LEAST_DOUBT * MIP_LEAST_DOUBT)
MIP_SHARED int mip_trust(int doubt)
{
    return MIP_TRUST_SCALE / (doubt * doubt * doubt);
}

/* Layers that are not sparse have a least weight of one, so that every pixel has a mean. All weights sum to
 * less than 2^20.
 */
MIP_SHARED int mip_weight(int across, int down, int trust, int least)
{
    return (int)((uint32_t)(across * trust * down + (least << 16)) >> 16);
}

/* Which of MipDrawArgs.frames a set is drawn from, and how they mix. */
typedef struct MipSources {
    int earlier, later, mix;
    bool usable;
} MipSources;

MIP_SHARED MipSources mip_sources(const MipDrawArgs *args, bool outer)
{
    MipSources sources = {1, 2, args->mix, true};
    if (outer) {
        const MipOuterFrames frames = *args->outer;
        sources.earlier -= frames.before;
        sources.later += frames.after;
        sources.mix = frames.mix;
        sources.usable = frames.before || frames.after;
    }
    return sources;
}

#endif

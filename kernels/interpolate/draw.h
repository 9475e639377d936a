/* The arithmetic of compensation, which the CPU's tiles and the GPU's patches share.
 *
 * Each block predicts a window of `overlap` blocks a side from two frames. Taking every overlap-th block
 * each way gives windows that tile the picture: a layer. A pixel is the weighted mean of its layers, by
 * its place in each window and by how well the layer's two frames agree around it. */
#ifndef MIP_KERNELS_INTERPOLATE_DRAW_H
#define MIP_KERNELS_INTERPOLATE_DRAW_H

#include "kernels/interpolate/foreground.h"

enum {
    MIP_TILE = 16, /* the 3x3 box of differences repeats the edge pixels of tiles of this side */
    MIP_PATCH = 4, /* windows begin and end on multiples of this */
    MIP_MAX_OVERLAP = 4,
    MIP_MAX_SETS = 8,
    MIP_MAX_LAYERS = 64,
    MIP_MIX_ONE = 64, /* the later frame's share of a prediction is in 1/64 */
    MIP_TAP_BITS = 6,
    MIP_DOUBT_SHIFT = 3,
    MIP_MAX_BIAS = 1800, /* so that bias + 9 * 255 stays below 4096 */
    MIP_DOUBTS = 4096 >> MIP_DOUBT_SHIFT,
    MIP_LEAST_DOUBT = 8,
};

/* A thread block of the GPU, and the pixels that it draws. */
enum { MIP_DRAW_THREADS = 128, MIP_DRAW_WIDTH = 64, MIP_DRAW_HEIGHT = 32 };

/* Where a block's window is sampled, relative to the pixel being drawn, in 1/16 pixel. */
typedef struct __attribute__((aligned(16))) MipPrediction {
    int16_t earlier_x, earlier_y, later_x, later_y;
    int32_t bias;    /* added to the sum of the 3x3 differences */
    int32_t claimed; /* non-zero if the window may touch claimed pixels */
} MipPrediction;

typedef struct MipLayerSet {
    const MipPrediction *predictions;
    MipGrid grid;
    int overlap;
    int window_scale; /* see mip_window_weight() */
    bool outer;       /* drawn from the frames before and after the pair */
} MipLayerSet;

/* The frames around a pair, as far as they can be used. The passes that prepare a draw decide it. */
typedef struct MipOuterFrames {
    bool before, after;
    int mix;
} MipOuterFrames;

typedef struct MipDrawArgs {
    MipPicture picture;
    MipSampling sampling;
    MipFrame frames[4]; /* before, earlier, later, after */
    MipSurface claims;
    const MipPairFacts *facts;
    const MipOuterFrames *outer;
    MipLayerSet sets[MIP_MAX_SETS];
    int set_count;
    int mix;
    bool adaptive; /* else differences do not count */
} MipDrawArgs;

/* Four signed taps, lowest byte first, for the samples from one before the position to two after it. */
#define MIP_TAPS(a, b, c, d) \
    ((uint32_t)((a)&255) | (uint32_t)((b)&255) << 8 | (uint32_t)((c)&255) << 16 | (uint32_t)((d)&255) << 24)

#ifdef MIP_LAB
extern uint32_t mip_taps[16];
#else
MIP_TABLE uint32_t mip_taps[MIP_PIXEL] = {
    MIP_TAPS(0, 64, 0, 0),    MIP_TAPS(-2, 63, 4, -1),  MIP_TAPS(-3, 60, 9, -2),  MIP_TAPS(-4, 57, 14, -3),
    MIP_TAPS(-5, 54, 19, -4), MIP_TAPS(-6, 51, 24, -5), MIP_TAPS(-6, 47, 28, -5), MIP_TAPS(-6, 42, 34, -6),
    MIP_TAPS(-6, 38, 38, -6), MIP_TAPS(-6, 34, 42, -6), MIP_TAPS(-5, 28, 47, -6), MIP_TAPS(-5, 24, 51, -6),
    MIP_TAPS(-4, 19, 54, -5), MIP_TAPS(-3, 14, 57, -4), MIP_TAPS(-2, 9, 60, -3),  MIP_TAPS(-1, 4, 63, -2),
};
#endif

MIP_SHARED int mip_tap(uint32_t taps, int i)
{
    return (int8_t)(taps >> 8 * i);
}

/* Separable, rounded once. The position is in 1/16 sample; coordinates clamp to `area`. */
MIP_SHARED int mip_filtered_sample(MipSurface plane, int depth, MipRect area, MipVector position)
{
    int sum = 0;
    for (int j = 0; j < 4; j++) {
        const int y = mip_clamp((position.y >> 4) + j - 1, area.top, area.bottom - 1);
        int across = 0;
        for (int i = 0; i < 4; i++) {
            const int x = mip_clamp((position.x >> 4) + i - 1, area.left, area.right - 1);
            across += mip_tap(mip_taps[position.x & 15], i) * mip_stored_sample(plane, depth, x, y);
        }
        sum += mip_tap(mip_taps[position.y & 15], j) * across;
    }
    return mip_clamp(mip_round_shift(sum, 2 * MIP_TAP_BITS), 0, (1 << depth) - 1);
}

/* An offset in a subsampled plane. */
MIP_SHARED MipVector mip_subsample_offset(MipVector offset, MipSampling sampling)
{
    return mip_vector(mip_round_shift(offset.x, sampling.shift_x),
                      mip_round_shift(offset.y, sampling.shift_y));
}

/* The first component, and the others where the pixel is the first that their sample covers. */
MIP_SHARED int mip_components_at(MipSampling sampling, int x, int y)
{
    return (x & ((1 << sampling.shift_x) - 1)) || (y & ((1 << sampling.shift_y) - 1)) ? 1
                                                                                      : sampling.components;
}

MIP_SHARED MipRect mip_subsampled_area(const MipDrawArgs *args)
{
    const MipSurface plane = args->frames[1].planes[0];
    return mip_shrink_rect(args->facts->active, mip_vector(plane.width, plane.height), args->sampling.shift_x,
                           args->sampling.shift_y);
}

/* A pixel's difference is the greatest among this many components: luma, or all three colours. */
MIP_SHARED int mip_compared_components(const MipDrawArgs *args)
{
    return !args->adaptive ? 0 : args->sampling.rgb ? 3 : 1;
}

/* Along one axis: the block of layer `phase` whose window covers a pixel, and the pixel's place in it. */
typedef struct MipWindowPlace {
    int block, offset;
} MipWindowPlace;

MIP_SHARED MipWindowPlace mip_window_place(int block_shift, int overlap, int phase, int position)
{
    const int shifted = position + ((overlap - 1) << block_shift >> 1), last = shifted >> block_shift;
    const int back = overlap == 3 ? (last + 3 - phase) % 3 : (last - phase) & (overlap - 1);
    const MipWindowPlace place = {last - back, shifted - (last - back) * (1 << block_shift)};
    return place;
}

/* A parabola over a window of `side` pixels, at most 255. */
MIP_SHARED int mip_window_weight(int offset, int side, int scale)
{
    return (2 * offset + 1) * (2 * (side - offset) - 1) * scale >> 16;
}

/* For doubt = (bias + the sum of 3x3 differences) >> MIP_DOUBT_SHIFT; at most 32767. */
#define MIP_TRUST_SCALE (32767 * MIP_LEAST_DOUBT * MIP_LEAST_DOUBT)
MIP_SHARED int mip_trust(int doubt)
{
    return MIP_TRUST_SCALE / (doubt * doubt);
}

/* Never zero, so that every pixel has a mean. Over all layers the weights stay below 2^19. */
MIP_SHARED int mip_weight(int across, int down, int trust)
{
    return (across * down * trust >> 16) + 1;
}

/* Predictions keep fraction bits up to 12 bits in all, so that their weighted sum fits 32 bits. */
MIP_SHARED int mip_fraction_bits(int depth)
{
    return mip_max(12 - depth, 0);
}

MIP_SHARED int mip_mix(int earlier, int later, int mix, int depth)
{
    return mip_round_shift((MIP_MIX_ONE - mix) * earlier + mix * later, 6 - mip_fraction_bits(depth));
}

/* How badly a frame's pixel would serve as a sample: 0 is fine, and beyond the active area
 * is the worst. `claims` has no data where nothing is claimed. */
MIP_SHARED int mip_sample_flaw(MipRect active, MipSurface claims, int frame, int x, int y)
{
    if (!mip_contains(active, x, y))
        return MIP_CLAIM_FULL + 1;
    return claims.data ? mip_surface_row(claims, y)[x] >> frame * MIP_CLAIM_BITS & MIP_CLAIM_MASK : 0;
}

/* What flaws do to a pixel of a layer. The better sample is used alone, and since it cannot be checked
 * against the other, it gets a fixed difference. */
typedef struct MipRemedy {
    int alone;      /* the frame to use, 0 or 1; negative: both */
    int difference; /* negative: as measured */
} MipRemedy;

MIP_SHARED MipRemedy mip_remedy(int earlier_flaw, int later_flaw, bool outer)
{
    MipRemedy remedy = {-1, -1};
    if (earlier_flaw != later_flaw) {
        remedy.alone = earlier_flaw > later_flaw;
        remedy.difference = TUNE(27, 16);
    }
    if (outer ? earlier_flaw + later_flaw > 0 : mip_min(earlier_flaw, later_flaw) > MIP_CLAIM_FRINGE)
        remedy.difference = outer ? 255 : TUNE(28, 64);
    return remedy;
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

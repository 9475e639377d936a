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
    MIP_MAX_BLOCK = 32,
    MIP_MAX_OVERLAP = 3,
    MIP_MAX_SETS = 4,
    MIP_MAX_LAYERS = MIP_MAX_SETS * MIP_MAX_OVERLAP * MIP_MAX_OVERLAP,
    MIP_MIX_ONE = 64, /* the later frame's share of a prediction is in 1/64 */
    MIP_TAP_BITS = 6,
    MIP_DOUBT_SHIFT = 3,
    MIP_MAX_BIAS = 1800, /* so that bias + 9 * 255 stays below 4096 */
    MIP_DOUBTS = 4096 >> MIP_DOUBT_SHIFT,
    MIP_LEAST_DOUBT = 8,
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
    int overlap;      /* 2 or 3 */
    int window_scale; /* see mip_window_weight() */
    bool outer;       /* drawn from the frames before and after the pair */
    bool sparse;      /* many of its blocks have no gain, and cost nothing */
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
    uint32_t *units_taken; /* zero beforehand; the GPU's warps count it up as they take work */
    MipLayerSet sets[MIP_MAX_SETS];
    int set_count;
    int mix;
    bool adaptive; /* else differences do not count */
} MipDrawArgs;

/* Four signed taps, lowest byte first, for the samples from one before the position to two after it. */
#define MIP_TAPS(a, b, c, d) \
    ((uint32_t)((a)&255) | (uint32_t)((b)&255) << 8 | (uint32_t)((c)&255) << 16 | (uint32_t)((d)&255) << 24)

/* Near a cubic of sharpness 0.7, rounded so that each phase gives a ramp exactly. */
MIP_TABLE uint32_t mip_taps[MIP_PIXEL] = {
    MIP_TAPS(0, 64, 0, 0),    MIP_TAPS(-2, 63, 4, -1),  MIP_TAPS(-3, 60, 9, -2),  MIP_TAPS(-4, 57, 14, -3),
    MIP_TAPS(-5, 55, 17, -3), MIP_TAPS(-5, 50, 23, -4), MIP_TAPS(-6, 47, 28, -5), MIP_TAPS(-6, 43, 32, -5),
    MIP_TAPS(-6, 38, 38, -6), MIP_TAPS(-5, 32, 43, -6), MIP_TAPS(-5, 28, 47, -6), MIP_TAPS(-4, 23, 50, -5),
    MIP_TAPS(-3, 17, 55, -5), MIP_TAPS(-3, 14, 57, -4), MIP_TAPS(-2, 9, 60, -3),  MIP_TAPS(-1, 4, 63, -2),
};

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
    const int back = overlap == 3 ? (last + 3 - phase) % 3 : (last - phase) & 1;
    const MipWindowPlace place = {last - back, shifted - (last - back) * (1 << block_shift)};
    return place;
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

/* Layers that are not sparse have a least weight of one, so that every pixel has a mean. All weights sum to
 * less than 2^20.
 */
MIP_SHARED int mip_weight(int across, int down, int trust, int least)
{
    return (int)((uint32_t)(across * trust * down + (least << 16)) >> 16);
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

/* Flaws and their remedies go four pixels of a row at a time, as the bytes of a word. */
#define MIP_BYTES(value) (0x01010101u * (value))

/* The bytes from `count` on. */
MIP_SHARED uint32_t mip_bytes_from(int count)
{
    return (uint32_t)(UINT64_MAX << 8 * mip_clamp(count, 0, 4));
}

/* How badly a frame's pixels would serve as samples: 0 is fine, then come the claims, and 3 is beyond the
 * active area. `claims` has no data where nothing is claimed. */
MIP_SHARED uint32_t mip_flaws(MipRect active, MipSurface claims, int frame, int x, int y)
{
    uint32_t inside = y >= active.top && y < active.bottom ? UINT32_MAX : 0;
    if (x < active.left || x + 4 > active.right)
        inside &= mip_bytes_from(active.left - x) & ~mip_bytes_from(active.right - x);
    uint32_t flaws = ~inside;
    if (claims.data && inside) {
        const uint32_t *words = (const uint32_t *)mip_surface_row(claims, y);
        const uint64_t eight = (uint64_t)words[(x >> 2) + 1] << 32 | words[mip_max(x >> 2, 0)];
        flaws |= (uint32_t)(eight >> (8 * (x & 3) + frame * MIP_CLAIM_BITS));
    }
    return flaws & MIP_BYTES(MIP_CLAIM_MASK);
}

/* The better sample is used alone, and since it cannot be checked against the other, it gets a fixed
 * difference. Two bad samples get a greater one, and in an outer layer any flaw gets the greatest. */
enum { MIP_LONE_DIFFERENCE = 48, MIP_FLAWED_DIFFERENCE = 64 };

typedef struct MipRemedy {
    uint32_t alone[2];    /* 1 where that frame is used alone */
    uint32_t differences; /* 0 where they stay as measured */
} MipRemedy;

MIP_SHARED MipRemedy mip_remedy(uint32_t earlier_flaws, uint32_t later_flaws, bool outer)
{
    const uint32_t ones = MIP_BYTES(1), worse = MIP_BYTES(MIP_CLAIM_MASK);
    MipRemedy remedy = {{(later_flaws + worse - earlier_flaws) >> 2 & ones,
                         (earlier_flaws + worse - later_flaws) >> 2 & ones},
                        0};
    const uint32_t both_bad = (earlier_flaws & later_flaws) >> 1 & ones,
                   any = ((earlier_flaws | later_flaws) + worse) >> 2 & ones;
    const uint32_t lone = (remedy.alone[0] | remedy.alone[1]) & ~both_bad;
    remedy.differences = outer ? any * 255 : lone * MIP_LONE_DIFFERENCE + both_bad * MIP_FLAWED_DIFFERENCE;
    return remedy;
}

/* Replaces the measured differences where the remedy has some.  */
MIP_SHARED uint32_t mip_remedied_differences(uint32_t measured, uint32_t remedies)
{
    const uint32_t replaced =
        ((((remedies & MIP_BYTES(127)) + MIP_BYTES(127)) | remedies) >> 7 & MIP_BYTES(1)) * 255;
    return (measured & ~replaced) | remedies;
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

/* What the interpolator's passes have in common: vectors, fields, stored frames and facts about a pair. */
#ifndef MIP_KERNELS_INTERPOLATE_MOTION_H
#define MIP_KERNELS_INTERPOLATE_MOTION_H

#include "kernels/interpolate/team.h"

enum {
    MIP_PIXEL = 16,         /* vector units in a pixel */
    MIP_COST_ONE = 64,      /* cost units in an 8-bit level of mean absolute difference */
    MIP_T_BITS = 10,        /* t runs from 0 to 1 << MIP_T_BITS */
    MIP_MAX_LEVELS = 10,    /* of the pyramid */
    MIP_MAX_VECTOR = 16000, /* at full size: a thousand pixels, and two of them add up within 16 bits */
    MIP_STRETCH = 256,      /* samples in one item of a pass over pixels */
    MIP_PLANE_SLACK = 64,   /* readable bytes after a stored plane's rows, beyond one readable row more */
};

typedef struct MipVector {
    int x, y;
} MipVector;

/* Right and bottom are one past the end. */
typedef struct MipRect {
    int left, top, right, bottom;
} MipRect;

/* A block's vector into the other frame, in 1/16 pixel of its level, and what the match costs. */
typedef struct __attribute__((aligned(8))) MipMotion {
    int16_t x, y;
    int32_t cost;
} MipMotion;

typedef struct MipGrid {
    int level;       /* of the pyramid */
    int block_shift; /* log2 of a block's side in pixels of that level */
    int window;      /* side of the square that is matched, centred on the block: 8, 12 or 16 */
    int columns, rows;
} MipGrid;

/* Direction 0 holds the blocks of the earlier frame, direction 1 those of the later one. A bilateral field
 * has direction 0 only, with the blocks of the picture halfway between. */
typedef struct MipField {
    MipMotion *blocks;
    MipGrid grid;
    bool bilateral;
} MipField;

/* A stored plane. Its address and stride are multiples of 64. */
typedef struct MipSurface {
    uint8_t *data;
    int stride;
    int width, height;
} MipSurface;

/* A stored frame: one plane a component, values in the low bits. Luma, or green, comes first. */
typedef struct MipFrame {
    MipSurface planes[4];
} MipFrame;

/* Where the components lie in the caller's picture, in the order of MipFrame. */
typedef struct MipPicture {
    MipPlane planes[4]; /* each points at its component's first sample */
    int steps[4];       /* samples from one pixel to the next */
    int shift;          /* how far stored samples are shifted up */
} MipPicture;

typedef struct MipSampling {
    int components;
    int depth;
    int shift_x, shift_y; /* log2 of the subsampling of all components but the first */
    bool rgb;
} MipSampling;

typedef struct MipFrameFacts {
    uint32_t live_reach[4]; /* left, top, right, bottom: how far the picture reaches from the opposite edge */
    uint64_t sum, sum_of_squares; /* of the coarsest level */
} MipFrameFacts;

typedef struct MipPairFacts {
    MipRect active; /* the picture without black bars */
    int gain,
        offset;      /* in 1/256: what would give the later frame the earlier one's brightness and contrast */
    int mean_change; /* in 1/256 level, without sign */
    bool may_fade;   /* gain and offset make a difference */
    bool blank;      /* one frame is flat, so there is nothing to follow */
    bool cut;
    uint64_t probe_costs[2];    /* of a coarse search without and with gain and offset */
    uint64_t detail, explained; /* the detail that was judged, and the part of it that motion explains */
    uint64_t difference;        /* sum of absolute differences, for scd=fdiff */
} MipPairFacts;

/* The eight neighbours, edges first. */
MIP_SHARED MipVector mip_neighbour(int i)
{
    const MipVector offset = {(0x0a52 >> 2 * i & 3) - 1, (0x2225 >> 2 * i & 3) - 1};
    return offset;
}

MIP_SHARED MipVector mip_vector(int x, int y)
{
    const MipVector vector = {x, y};
    return vector;
}

MIP_SHARED MipVector mip_add(MipVector a, MipVector b)
{
    return mip_vector(a.x + b.x, a.y + b.y);
}

MIP_SHARED MipVector mip_subtract(MipVector a, MipVector b)
{
    return mip_vector(a.x - b.x, a.y - b.y);
}

MIP_SHARED MipVector mip_times(MipVector v, int factor)
{
    return mip_vector(v.x * factor, v.y * factor);
}

/* value / 2^bits, halves rounded up. */
MIP_SHARED int mip_round_shift(int value, int bits)
{
    return (value + (1 << bits >> 1)) >> bits;
}

MIP_SHARED MipVector mip_scale(MipVector v, int factor, int bits)
{
    return mip_vector(mip_round_shift(v.x * factor, bits), mip_round_shift(v.y * factor, bits));
}

MIP_SHARED MipVector mip_whole_pixels(MipVector v)
{
    return mip_scale(v, 1, 4);
}

MIP_SHARED MipVector mip_limit(MipVector v, int limit)
{
    return mip_vector(mip_clamp(v.x, -limit, limit), mip_clamp(v.y, -limit, limit));
}

MIP_SHARED int mip_length(MipVector v)
{
    return mip_abs(v.x) + mip_abs(v.y);
}

MIP_SHARED int mip_distance(MipVector a, MipVector b)
{
    return mip_length(mip_subtract(a, b));
}

MIP_SHARED int mip_lowest_bit(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __ffs(bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

MIP_SHARED int mip_median(int a, int b, int c)
{
    return mip_max(mip_min(a, b), mip_min(mip_max(a, b), c));
}

MIP_SHARED MipVector mip_median_vector(MipVector a, MipVector b, MipVector c)
{
    return mip_vector(mip_median(a.x, b.x, c.x), mip_median(a.y, b.y, c.y));
}

/* Of each three, then of those: near enough to the true median, and much cheaper. */
MIP_SHARED MipVector mip_median_of_nine(const MipVector nine[9])
{
    return mip_median_vector(mip_median_vector(nine[0], nine[1], nine[2]),
                             mip_median_vector(nine[3], nine[4], nine[5]),
                             mip_median_vector(nine[6], nine[7], nine[8]));
}

/* numerator / denominator for a positive denominator, halves rounded away from zero. */
MIP_SHARED int64_t mip_round_divide(int64_t numerator, int64_t denominator)
{
    return (numerator + (numerator < 0 ? -denominator : denominator) / 2) / denominator;
}

MIP_SHARED MipVector mip_vector_of(MipMotion motion)
{
    return mip_vector(motion.x, motion.y);
}

MIP_SHARED MipMotion mip_motion(MipVector v, int cost)
{
    const MipMotion motion = {(int16_t)v.x, (int16_t)v.y, cost};
    return motion;
}

MIP_SHARED bool mip_contains(MipRect rect, int x, int y)
{
    return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

/* The samples of a subsampled plane that lie wholly within `rect`; the picture's own edges stay edges. */
MIP_SHARED MipRect mip_shrink_rect(MipRect rect, MipVector size, int shift_x, int shift_y)
{
    const int round_x = (1 << shift_x) - 1, round_y = (1 << shift_y) - 1;
    MipRect shrunk = {(rect.left + round_x) >> shift_x, (rect.top + round_y) >> shift_y,
                      (rect.right + (rect.right == size.x ? round_x : 0)) >> shift_x,
                      (rect.bottom + (rect.bottom == size.y ? round_y : 0)) >> shift_y};
    shrunk.right = mip_max(shrunk.right, 1);
    shrunk.bottom = mip_max(shrunk.bottom, 1);
    shrunk.left = mip_min(shrunk.left, shrunk.right - 1);
    shrunk.top = mip_min(shrunk.top, shrunk.bottom - 1);
    return shrunk;
}

MIP_SHARED uint8_t *mip_surface_row(MipSurface surface, int y)
{
    return surface.data + (int64_t)surface.stride * y;
}

/* Coordinates clamp at the edges. */
MIP_SHARED int mip_pixel(MipSurface surface, int x, int y)
{
    return mip_surface_row(surface, mip_clamp(y, 0, surface.height - 1))[mip_clamp(x, 0, surface.width - 1)];
}

MIP_SHARED int mip_stored_sample(MipSurface surface, int depth, int x, int y)
{
    const uint8_t *row = mip_surface_row(surface, y);
    return depth > 8 ? ((const uint16_t *)row)[x] : row[x];
}

/* The caller's deep samples need no alignment on the CPU; on CUDA their views have it. */
#ifdef MIP_KERNELS_DEVICE_CUH
typedef uint16_t MipCallerWord;
typedef uint64_t MipCallerEight;
#else
typedef uint16_t __attribute__((aligned(1), may_alias)) MipCallerWord;
typedef uint64_t __attribute__((aligned(1), may_alias)) MipCallerEight;
#endif

MIP_SHARED void mip_put_sample(const MipPicture *picture, int depth, int component, int x, int y, int value)
{
    uint8_t *row = mip_row(picture->planes[component], y);
    if (depth > 8)
        ((MipCallerWord *)row)[x * picture->steps[component]] = (uint16_t)(value << picture->shift);
    else
        row[x * picture->steps[component]] = (uint8_t)value;
}

/* log2 of a block's side at full size. */
MIP_SHARED int mip_picture_shift(MipGrid grid)
{
    return grid.block_shift + grid.level;
}

/* Block coordinates clamp at the edges. */
MIP_SHARED int mip_block_index(MipGrid grid, int layer, int column, int row)
{
    return (layer * grid.rows + mip_clamp(row, 0, grid.rows - 1)) * grid.columns +
           mip_clamp(column, 0, grid.columns - 1);
}

MIP_SHARED MipMotion mip_block(MipField field, int direction, int column, int row)
{
    return field.blocks[mip_block_index(field.grid, direction, column, row)];
}

/* In pixels at full size. */
MIP_SHARED MipVector mip_block_centre(MipGrid grid, int column, int row)
{
    const int shift = mip_picture_shift(grid);
    return mip_vector((2 * column + 1) * (1 << (shift - 1)), (2 * row + 1) * (1 << (shift - 1)));
}

/* The motion at a place in the earlier (0) or later (1) frame: at full size, from the earlier to the later.
 */
MIP_SHARED MipMotion mip_motion_at(MipField field, int direction, MipVector place)
{
    const int shift = mip_picture_shift(field.grid);
    const bool backward = direction && !field.bilateral;
    const MipMotion motion = mip_block(field, backward, place.x >> shift, place.y >> shift);
    return mip_motion(mip_times(mip_vector_of(motion), (backward ? -1 : 1) * (1 << field.grid.level)),
                      motion.cost);
}

/* A fade is a change of brightness and contrast that makes the frames match better by an eighth. */
MIP_SHARED bool mip_is_fade(const MipPairFacts *facts)
{
    return facts->may_fade && facts->probe_costs[1] * 8 < facts->probe_costs[0] * 7;
}

/* One level of a pair's luma. */
typedef struct MipLevelPair {
    MipSurface earlier, later;
    uint8_t *relit; /* the later frame with gain and offset applied, laid out like it */
    MipPairFacts *facts;
    MipVector full_size;
} MipLevelPair;

#endif

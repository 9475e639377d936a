/* The sums over a patch that the flow spends its time in, and their definition. A header that has faster ways
 * defines MIP_PATCH_DIFFERENCES, MIP_PATCH_COST and MIP_PATCH_MOMENTS and comes before patch.h. */
#ifndef MIP_KERNELS_FLOW_SUMS_H
#define MIP_KERNELS_FLOW_SUMS_H

#include "kernels/motion/field.h"
#include "kernels/warp/sampler.h"

enum {
    MIP_FLOW_PATCH = 8,
    MIP_DIFFERENCE_ONE = 8,                 /* units of a difference in a level */
    MIP_CUBIC_SHIFT = 2 * MIP_TAP_BITS - 3, /* from a filtered sample to those units */
    MIP_PATCH_WEIGHT_BITS = 10,             /* log2 of the sum of a patch's weights */
};

/* A patch of one picture, and where a vector puts it in the other. */
typedef struct MipPatchPair {
    const uint8_t *a, *b;
    int stride;
    int fraction_x, fraction_y; /* 0..15, by which `b` is displaced further */
    int nudge;                  /* pixels by which both were moved to fit; with INT32_MAX, they do not */
} MipPatchPair;

typedef struct MipPatchDifferences {
    int16_t at[MIP_FLOW_PATCH][MIP_FLOW_PATCH];
} MipPatchDifferences;

/* b - a, with b interpolated bilinearly. */
MIP_SHARED_INLINE void mip_patch_differences(MipPatchPair pair, MipPatchDifferences *differences)
{
    const int right = pair.fraction_x, left = MIP_PIXEL - right, lower = pair.fraction_y;
    MIP_UNROLL
    for (int y = 0; y < MIP_FLOW_PATCH; y++) {
        const uint8_t *a = pair.a + y * pair.stride, *b = pair.b + y * pair.stride, *below = b + pair.stride;
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FLOW_PATCH; x++) {
            const uint16_t sample = (uint16_t)((left * b[x] + right * b[x + 1]) * (MIP_PIXEL - lower) +
                                               (left * below[x] + right * below[x + 1]) * lower);
            differences->at[y][x] = (int16_t)((sample >> 5) - MIP_DIFFERENCE_ONE * a[x]);
        }
    }
}

/* 1 3 5 7 7 5 3 1, so that a cell near an outline keeps to its own side. */
MIP_SHARED int mip_patch_weight(int x, int y)
{
    return (MIP_FLOW_PATCH - mip_abs(2 * x - 7)) * (MIP_FLOW_PATCH - mip_abs(2 * y - 7));
}

MIP_SHARED int mip_weighted_cost(int weighted_differences)
{
    return weighted_differences * (MIP_COST_ONE / MIP_DIFFERENCE_ONE) >> MIP_PATCH_WEIGHT_BITS;
}

MIP_SHARED_INLINE int mip_mean_difference(const MipPatchDifferences *differences)
{
    int sum = 0;
    MIP_UNROLL
    for (int y = 0; y < MIP_FLOW_PATCH; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FLOW_PATCH; x++)
            sum += mip_patch_weight(x, y) * differences->at[y][x];
    }
    return mip_round_shift(sum, MIP_PATCH_WEIGHT_BITS);
}

/* How far the differences lie from their mean, so that a change of light costs nothing. In cost units. */
MIP_SHARED_INLINE int mip_patch_cost(MipPatchPair pair)
{
    MipPatchDifferences differences;
    mip_patch_differences(pair, &differences);
    const int mean = mip_mean_difference(&differences);
    int sum = 0;
    MIP_UNROLL
    for (int y = 0; y < MIP_FLOW_PATCH; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FLOW_PATCH; x++)
            sum += mip_patch_weight(x, y) * mip_abs(differences.at[y][x] - mean);
    }
    return mip_weighted_cost(sum);
}

/* With (x, y) the central differences of a, undivided, and d = b - a: their sums, and those of their
 * products. With |d| below 3000, all stay below 2^30. */
typedef struct MipPatchMoments {
    int x, y, d;
    int xx, xy, yy, xd, yd, dd;
} MipPatchMoments;

/* It needs a margin of 1. The sampler's cubic interpolates b, since bilinear is off by some hundredths of a
 * pixel. */
MIP_SHARED_INLINE MipPatchMoments mip_patch_moments(MipPatchPair pair)
{
    const uint32_t across = mip_taps[pair.fraction_x], down = mip_taps[pair.fraction_y];
    const int stride = pair.stride;
    MipPatchMoments sums = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    MIP_UNROLL
    for (int y = 0; y < MIP_FLOW_PATCH; y++) {
        const uint8_t *a = pair.a + y * stride, *b = pair.b + y * stride - 1;
        int columns[MIP_FLOW_PATCH + 3];
        MIP_UNROLL
        for (int x = 0; x < MIP_FLOW_PATCH + 3; x++)
            columns[x] = mip_tap(down, 0) * b[x - stride] + mip_tap(down, 1) * b[x] +
                         mip_tap(down, 2) * b[x + stride] + mip_tap(down, 3) * b[x + 2 * stride];
        MIP_UNROLL
        for (int x = 0; x < MIP_FLOW_PATCH; x++) {
            const int sample = mip_tap(across, 0) * columns[x] + mip_tap(across, 1) * columns[x + 1] +
                               mip_tap(across, 2) * columns[x + 2] + mip_tap(across, 3) * columns[x + 3];
            const int d = mip_round_shift(sample, MIP_CUBIC_SHIFT) - MIP_DIFFERENCE_ONE * a[x];
            const int gx = a[x + 1] - a[x - 1], gy = a[x + stride] - a[x - stride];
            sums.x += gx;
            sums.y += gy;
            sums.d += d;
            sums.xx += gx * gx;
            sums.xy += gx * gy;
            sums.yy += gy * gy;
            sums.xd += gx * d;
            sums.yd += gy * d;
            sums.dd += d * d;
        }
    }
    return sums;
}

#endif

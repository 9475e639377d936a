/* Sampling a stored frame between its pixels. */
#ifndef MIP_KERNELS_WARP_SAMPLER_H
#define MIP_KERNELS_WARP_SAMPLER_H

#include "kernels/frame/frame.h"

enum {
    MIP_TAP_BITS = 6, /* the taps of a phase sum to 1 << MIP_TAP_BITS */
    MIP_MIX_ONE = 64, /* the later frame's share of two samples is in 1/64 */
    MIP_PATCH = 4,    /* the side of the square that a GPU thread samples */
};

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

/* An offset in a plane of that subsampling. */
MIP_SHARED MipVector mip_subsample_offset(MipVector offset, MipVector shift)
{
    return mip_vector(mip_round_shift(offset.x, shift.x), mip_round_shift(offset.y, shift.y));
}

/* Mixed samples keep fraction bits up to 12 bits in all, so that their weighted sum fits 32 bits. */
MIP_SHARED int mip_fraction_bits(int depth)
{
    return mip_max(12 - depth, 0);
}

MIP_SHARED int mip_mix(int earlier, int later, int mix, int depth)
{
    return mip_round_shift((MIP_MIX_ONE - mix) * earlier + mix * later, 6 - mip_fraction_bits(depth));
}

#endif

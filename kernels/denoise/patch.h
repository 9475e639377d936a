/* mip_filtered_sample() for a patch, at the working depth. A header that has a faster way defines
 * MIP_SAMPLE_PATCH and comes before align.h. */
#ifndef MIP_KERNELS_DENOISE_PATCH_H
#define MIP_KERNELS_DENOISE_PATCH_H

#include "kernels/warp/sampler.h"

enum {
    MIP_WORK_DEPTH = 14, /* samples of any depth are filtered at this one; coefficients stay below 2^21 */
    MIP_WORK_LEVEL = 1 << (MIP_WORK_DEPTH - 8),
    MIP_FOOTPRINT = MIP_PATCH + 3,
};

MIP_SHARED_INLINE int mip_apply_taps(uint32_t taps, int a, int b, int c, int d)
{
    return mip_tap(taps, 0) * a + mip_tap(taps, 1) * b + mip_tap(taps, 2) * c + mip_tap(taps, 3) * d;
}

/* For taps that were applied both ways. Rounding to the source's depth would add noise. */
MIP_SHARED_INLINE int mip_filtered_to_work_depth(int sum, int depth)
{
    return mip_clamp(mip_round_shift(sum, 2 * MIP_TAP_BITS + depth - MIP_WORK_DEPTH), 0,
                     (1 << MIP_WORK_DEPTH) - 1);
}

MIP_SHARED_INLINE MipVector mip_footprint_corner(MipVector position)
{
    return mip_vector((position.x >> 4) - 1, (position.y >> 4) - 1);
}

MIP_SHARED_INLINE bool mip_footprint_is_inside(MipSurface plane, MipVector position)
{
    const MipRect whole = {0, 0, plane.width, plane.height};
    return mip_holds_square(whole, mip_footprint_corner(position), MIP_FOOTPRINT);
}

MIP_SHARED_INLINE void mip_filter_patch(int16_t *out, int stride, MipSurface plane, int depth,
                                        MipVector position, bool clamps)
{
    const MipVector first = mip_footprint_corner(position);
    const uint32_t taps_x = mip_taps[position.x & 15], taps_y = mip_taps[position.y & 15];
    int across[MIP_FOOTPRINT][MIP_PATCH];
    MIP_UNROLL
    for (int y = 0; y < MIP_FOOTPRINT; y++) {
        int row[MIP_FOOTPRINT];
        MIP_FLATTEN
        for (int x = 0; x < MIP_FOOTPRINT; x++)
            row[x] = mip_stored_sample(plane, depth,
                                       clamps ? mip_clamp(first.x + x, 0, plane.width - 1) : first.x + x,
                                       clamps ? mip_clamp(first.y + y, 0, plane.height - 1) : first.y + y);
        MIP_FLATTEN
        for (int x = 0; x < MIP_PATCH; x++)
            across[y][x] = mip_apply_taps(taps_x, row[x], row[x + 1], row[x + 2], row[x + 3]);
    }
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_PATCH; x++)
            out[y * stride + x] = (int16_t)mip_filtered_to_work_depth(
                mip_apply_taps(taps_y, across[y][x], across[y + 1][x], across[y + 2][x], across[y + 3][x]),
                depth);
    }
}

/* The position is in 1/16 sample, and `stride` counts samples. */
MIP_SHARED_INLINE void mip_sample_patch(int16_t *out, int stride, MipSurface plane, int depth,
                                        MipVector position)
{
    if (mip_footprint_is_inside(plane, position))
        mip_filter_patch(out, stride, plane, depth, position, false);
    else
        mip_filter_patch(out, stride, plane, depth, position, true);
}

#endif

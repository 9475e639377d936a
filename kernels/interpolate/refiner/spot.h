/* A spot is a square of a marked frame. Each pixel counts by its misfit, so a limb or a ball is matched
 * without the background around it. A header that has a faster way defines MIP_SPOT_COST and comes before
 * strays.h. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_SPOT_H
#define MIP_KERNELS_INTERPOLATE_REFINER_SPOT_H

#include "kernels/interpolate/refiner/misfits.h"

typedef struct MipSpot {
    uint32_t pixels[MIP_SPOT][MIP_SPOT];
    int row_weights[MIP_SPOT], weight; /* sums of misfits */
    const uint32_t *other;             /* the same place in the other frame */
    int stride;                        /* in pixels */
} MipSpot;

MIP_SHARED uint32_t mip_word_distance(uint32_t a, uint32_t b)
{
#ifdef MIP_IN_KERNEL
    return mip_sad4(a, b, 0);
#else
    uint32_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (uint32_t)mip_abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
    return sum;
#endif
}

/* The weighted differences at `v`, in pixels: below 2^20. Once beyond `limit`, any such value will do. */
MIP_SHARED_INLINE int mip_spot_cost(const MipSpot *spot, MipVector v, int limit)
{
    const uint32_t *other = spot->other + v.y * spot->stride + v.x;
    uint32_t sum = 0;
    MIP_UNROLL
    for (int y = 0; y < MIP_SPOT; y++, other += spot->stride) {
        if (!spot->row_weights[y] || (int)sum > limit)
            continue;
        MIP_UNROLL
        for (int x = 0; x < MIP_SPOT; x++)
            sum += (spot->pixels[y][x] >> MIP_MISFIT_SHIFT) * mip_word_distance(spot->pixels[y][x], other[x]);
    }
    return (int)sum;
}

#endif

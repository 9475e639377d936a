/* A pan too fast for the blocks' own search. One vector for the whole picture costs far less to find than one
 * for each block, and matches by chance far less often. */
#ifndef MIP_KERNELS_MOTION_PAN_H
#define MIP_KERNELS_MOTION_PAN_H

#include "kernels/motion/match.h"

/* A pan's bid is its fit, then x and y in whole pixels of the coarsest level, a byte each. */
enum { MIP_PAN_ZERO = 128, MIP_PAN_TILE_WIDTH = 16, MIP_PAN_TILE_HEIGHT = 12 };

/* Matches every other row of `area` of the coarsest level at one vector, and bids with it among the slow pans
 * or the fast ones.
 */
MIP_SHARED void mip_try_pan(const MipLevelPair *pair, MipRect area, MipVector v, bool fast, MipItem item)
{
    const int left = area.left + mip_max(-v.x, 0), top = area.top + mip_max(-v.y, 0);
    const int width = area.right - area.left - mip_abs(v.x), lines = area.bottom - area.top - mip_abs(v.y);
    if (width < mip_max(mip_abs(v.x), 1) || lines < mip_max(mip_abs(v.y), 1))
        return;
    const int height = mip_ceil_div(lines, 2);
    const int columns = mip_ceil_div(width, MIP_PAN_TILE_WIDTH), stride = pair->earlier.stride;
    int sum = 0; /* at most 16384 * 47 * 255 */
    MIP_SHARE (i, item, 0, columns * mip_ceil_div(height, MIP_PAN_TILE_HEIGHT)) {
        const int x = i % columns * MIP_PAN_TILE_WIDTH, y = i / columns * MIP_PAN_TILE_HEIGHT;
        const int at = (top + 2 * y) * stride + left + x;
        const MipMatchArea tile = {pair->earlier.data + at,
                                   pair->later.data + at + v.y * stride + v.x,
                                   2 * stride,
                                   mip_min(width - x, MIP_PAN_TILE_WIDTH),
                                   mip_min(height - y, MIP_PAN_TILE_HEIGHT),
                                   0,
                                   0};
        sum += MIP_MATCH_SAD(tile);
    }
    const int cost = (int)((int64_t)mip_team_sum(item, sum) * MIP_COST_ONE / (width * height));
    if (item.lane == 0)
        mip_atomic_max(&pair->facts->pan_bids[fast], (uint32_t)(UINT16_MAX - cost) << 16 |
                                                         (uint32_t)(v.x + MIP_PAN_ZERO) << 8 |
                                                         (uint32_t)(v.y + MIP_PAN_ZERO));
}

MIP_SHARED int mip_pan_cost(uint32_t bid)
{
    return UINT16_MAX - (int)(bid >> 16);
}

/* The best fast pan, as a vector of the coarsest level; zero if a slow one fits far better. It need not fit
 * best, since the camera may be following something large. */
MIP_SHARED MipVector mip_fast_pan(const MipPairFacts *facts, int direction)
{
    const uint32_t bid = facts->pan_bids[1];
    const bool fits =
        bid && mip_pan_cost(bid) + MIP_COST_ONE < MIP_FAST_PAN_HANDICAP * mip_pan_cost(facts->pan_bids[0]);
    const MipVector v = mip_vector((int)(bid >> 8 & 255) - MIP_PAN_ZERO, (int)(bid & 255) - MIP_PAN_ZERO);
    return mip_times(v, !fits ? 0 : direction ? -MIP_PIXEL : MIP_PIXEL);
}

#endif

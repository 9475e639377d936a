/* The filter: a missing sample is the bobbed one plus weighted differences. So a flat picture stays flat, and
 * any depth takes the same weights. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_TAPS_H
#define MIP_KERNELS_DEINTERLACE_FILLER_TAPS_H

#include "kernels/deinterlace/filler/cell.h"

enum {
    MIP_FILL_WEIGHT_BITS = 7,
    MIP_ZERO_FILL_WEIGHT = 128
}; /* a weight is a byte, from -1 to just below 1 */

typedef struct MipFillTap {
    int view, across, down;
} MipFillTap;

MIP_SHARED MipFillTap mip_tap_of(int view, int across, int down)
{
    const MipFillTap tap = {view, across, down};
    return tap;
}

/* Taps come in pairs: before and after, or above and below. `fast` has the first eight. */
MIP_SHARED MipFillTap mip_fill_tap(int index)
{
    const int pair = index / 2, side = index % 2, sign = 2 * side - 1;
    const int near = MIP_WARPED + side, far = near + MIP_FAR_BEFORE;
    return pair < 5    ? mip_tap_of(near, 0, pair - 2)
           : pair == 5 ? mip_tap_of(MIP_UNMOVED + side, 0, 0)
           : pair < 8  ? mip_tap_of(MIP_OWN, pair == 6 ? sign : -sign, sign)
           : pair < 13 ? mip_tap_of(far, 0, pair - 10)
           : pair < 15 ? mip_tap_of(near, 2 * pair - 27, 0)
           : pair < 17 ? mip_tap_of(near, 0, 6 * pair - 93)
           : pair < 19 ? mip_tap_of(MIP_OWN, 4 * pair - 70, sign)
           : pair < 21 ? mip_tap_of(MIP_OWN, 6 * pair - 117, sign)
                       : mip_tap_of(MIP_OWN, 0, (2 * pair - 41) * sign);
}

/* Another view is compared with the own one in the same place, and the own one with the missing sample. */
MIP_SHARED int mip_tap_difference(const MipViews *views, bool deep, int index, MipFillTap tap)
{
    const uint8_t *own = views->sheets[MIP_OWN];
    const int at = index + tap.down * views->plane.stride + tap.across;
    return mip_sheet_sample(views->sheets[tap.view], views->plane, deep, at) -
           mip_sheet_sample(own, views->plane, deep, tap.view == MIP_OWN ? index : at);
}

MIP_SHARED_INLINE int mip_weighed_taps(const MipViews *views, int index, bool deep, const uint8_t *weights,
                                       int group)
{
    int sum = 0;
    MIP_FLATTEN
    for (int i = 0; i < MIP_GROUP; i++)
        sum += (weights[group * MIP_SPAN_GROUP + i] - MIP_ZERO_FILL_WEIGHT) *
               mip_tap_difference(views, deep, index, mip_fill_tap(group * MIP_GROUP + i));
    return sum;
}

/* `weights` is the cell's place in a span's tensor. The sum stays below 2^29. */
MIP_SHARED int mip_filtered(const MipViews *views, int index, bool best, bool deep, const uint8_t *weights)
{
    int sum = mip_weighed_taps(views, index, deep, weights, 0);
    if (best)
        sum += mip_weighed_taps(views, index, deep, weights, 1) +
               mip_weighed_taps(views, index, deep, weights, 2);
    return mip_sheet_sample(views->sheets[MIP_OWN], views->plane, deep, index) +
           mip_round_shift(sum, MIP_FILL_WEIGHT_BITS);
}

typedef struct MipSampleRange {
    int low, high;
} MipSampleRange;

enum { MIP_LONE_SLACK = 4 }; /* 8-bit levels */

/* What a filtered sample is clamped to. With one near field alone, a thin line in it cannot be told from the
 * edge of something that flies past. So the own field's contrast then limits what may be added to it. */
MIP_SHARED MipSampleRange mip_trusted_range(const MipViews *views, int index, int depth, bool deep)
{
    MipSampleRange range = {0, (1 << depth) - 1};
    if (!(views->barred >> MIP_WARPED & (1 << MIP_FIELD_BEFORE | 1 << MIP_FIELD_AFTER)))
        return range;
    int low = range.high, high = 0;
    for (int down = -3; down <= 3; down += 2) {
        for (int across = -1; across <= 1; across++) {
            const int own = mip_sheet_sample(views->sheets[MIP_OWN], views->plane, deep,
                                             index + down * views->plane.stride + across);
            low = mip_min(low, own);
            high = mip_max(high, own);
        }
    }
    const int slack = (high - low) / 2 + (MIP_LONE_SLACK << (depth - 8));
    range.low = mip_max(low - slack, 0);
    range.high = mip_min(high + slack, range.high);
    return range;
}

#endif

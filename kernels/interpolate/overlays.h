/* Text and logos that stand still over motion: the evidence for them, and their pixels. */
#ifndef MIP_KERNELS_INTERPOLATE_OVERLAYS_H
#define MIP_KERNELS_INTERPOLATE_OVERLAYS_H

#include "kernels/interpolate/foreground.h"

/* Whether a pixel of the earlier frame `a` keeps its value in `b`, though the picture two pixels away is very
 * different. A stroke goes on to the right or downwards; a pixel that is steady by chance does not. */
MIP_SHARED bool mip_is_still_edge(const uint8_t *a, const uint8_t *b, ptrdiff_t stride)
{
    bool stands_out = false;
    for (int i = 0; i < MIP_EDGE_NEIGHBOURS; i++)
        stands_out |=
            mip_abs(*a - a[2 * (mip_neighbour(i).y * stride + mip_neighbour(i).x)]) > MIP_STILL_CONTRAST;
    const bool goes_right = mip_abs(*a - a[1]) <= MIP_STILL_NOISE && mip_abs(*a - b[1]) <= MIP_STILL_NOISE;
    const bool goes_down =
        mip_abs(*a - a[stride]) <= MIP_STILL_NOISE && mip_abs(*a - b[stride]) <= MIP_STILL_NOISE;
    return stands_out && mip_abs(*a - *b) <= MIP_STILL_NOISE && (goes_right || goes_down);
}

/* The same for eight pixels, within bytes: non-zero for true. */
MIP_SHARED MipEight mip_still_edges(const uint8_t *a, const uint8_t *b, ptrdiff_t stride)
{
    MipEight found;
    MIP_KEEP_LOOP
    for (int x = 0; x < MIP_FOREGROUND_SIDE; x++) {
        const uint8_t contrast = mip_greater_byte(
            mip_greater_byte(mip_byte_distance(a[x], a[x - 2]), mip_byte_distance(a[x], a[x + 2])),
            mip_greater_byte(mip_byte_distance(a[x], a[x - 2 * stride]),
                             mip_byte_distance(a[x], a[x + 2 * stride])));
        const uint8_t change =
            mip_greater_byte(mip_byte_distance(a[x], b[x]),
                             mip_lesser_byte(mip_greater_byte(mip_byte_distance(a[x], a[x + 1]),
                                                              mip_byte_distance(a[x], b[x + 1])),
                                             mip_greater_byte(mip_byte_distance(a[x], a[x + stride]),
                                                              mip_byte_distance(a[x], b[x + stride]))));
        found.at[x] = mip_lesser_byte(mip_excess(MIP_STILL_NOISE + 1, change),
                                      mip_excess(contrast, MIP_STILL_CONTRAST));
    }
    return found;
}

/* Counts the still edges that the surroundings' motion would lead to or from something else, on eight rows.
 */
MIP_SHARED int mip_still_evidence(const MipForegroundArgs *args, MipItem item)
{
    const MipVector v = mip_surrounding_motion(args, item, MIP_OVERLAY_SPACING);
    const int level = args->foreground.grid.level, side = MIP_FOREGROUND_SIDE << level,
              stride = args->luma[0].stride;
    if (mip_length(v) < MIP_LEAST_BACKGROUND_SPEED)
        return 0;
    const MipRect active = args->pair.facts->active,
                  sources = {active.left, active.top, active.right - 1, active.bottom - 1};
    const MipVector onward = mip_vector(v.x >> 4, v.y >> 4), back = mip_vector(-v.x >> 4, -v.y >> 4);
    int count = 0;
    MIP_SHARE (i, item, 0, side) {
        const int left = item.x * side + (i >> 3) * MIP_FOREGROUND_SIDE,
                  y = item.y * side + ((i & 7) << level) + (i >> 3);
        if (!mip_contains(active, left - 2, y - 2) ||
            !mip_contains(active, left + MIP_FOREGROUND_SIDE + 1, y + 2))
            continue;
        const uint8_t *a = mip_surface_row(args->luma[0], y), *b = mip_surface_row(args->luma[1], y);
        const MipEight found = mip_still_edges(a + left, b + left, stride);
        if (!found.all)
            continue;
        MIP_UNROLL
        for (int j = 0; j < MIP_FOREGROUND_SIDE; j++) {
            const int x = left + j;
            if (found.at[j])
                count += (mip_contains(sources, x + onward.x, y + onward.y) &&
                          mip_unexplained(a[x], b + onward.y * stride + x + onward.x, stride)) +
                         (mip_contains(sources, x + back.x, y + back.y) &&
                          mip_unexplained(b[x], a + back.y * stride + x + back.x, stride));
        }
    }
    return mip_min(mip_team_sum(item, count), UINT8_MAX);
}

/* By how much a still pixel may change. */
MIP_SHARED int mip_still_tolerance(MipSurface luma, int x, int y)
{
    int contrast = 0;
    MIP_UNROLL
    for (int i = 0; i < MIP_EDGE_NEIGHBOURS; i++)
        contrast = mip_max(contrast, mip_abs(mip_pixel(luma, x, y) - mip_pixel(luma, x + mip_neighbour(i).x,
                                                                               y + mip_neighbour(i).y)));
    return MIP_STILL_NOISE + contrast / MIP_EDGE_TOLERANCE;
}

MIP_SHARED bool mip_is_steady(const MipSurface luma[2], int x, int y, int tolerance)
{
    return mip_abs(mip_pixel(luma[0], x, y) - mip_pixel(luma[1], x, y)) <= tolerance;
}

/* Moving texture leaves single pixels unchanged by chance; a stroke goes on to a neighbour. A pixel with a
 * stroke along one side may hold its smoothed edge. */
MIP_SHARED int mip_still_claim(const MipForegroundArgs *args, int x, int y)
{
    const int tolerance = mip_still_tolerance(args->luma[0], x, y);
    int steady_neighbours = 0;
    MIP_UNROLL
    for (int i = 0; i < MIP_NEIGHBOURS; i++)
        steady_neighbours +=
            mip_is_steady(args->luma, x + mip_neighbour(i).x, y + mip_neighbour(i).y, tolerance);
    if (mip_is_steady(args->luma, x, y, tolerance) && steady_neighbours > 0)
        return MIP_CLAIM_STILL | MIP_CLAIM_FULL << MIP_CLAIM_BITS | MIP_CLAIM_FULL;
    return steady_neighbours >= MIP_FRINGE_NEIGHBOURS ? MIP_CLAIM_FRINGE << MIP_CLAIM_BITS | MIP_CLAIM_FRINGE
                                                      : 0;
}

#endif

/* A pair's black bars. */
#ifndef MIP_KERNELS_MOTION_BARS_H
#define MIP_KERNELS_MOTION_BARS_H

#include "kernels/motion/field.h"

MIP_SHARED bool mip_is_dimmer(int level, int than)
{
    return 8 * level < MIP_DIMMED_EIGHTHS * than;
}

/* Whether a line along an edge (left, top, right, bottom) is darker than the next one inwards by the same
 * share in both frames, in far more places than it is brighter. */
MIP_SHARED bool mip_line_is_dimmed(const MipSurface luma[2], int edge, int line, MipItem item)
{
    const bool is_row = edge % 2;
    const int inwards = edge < 2 ? 1 : -1,
              at = edge < 2 ? line : (is_row ? luma->height : luma->width) - 1 - line;
    int majority = 0;
    MIP_SHARE (i, item, 0, MIP_DIMMED_POINTS) {
        const int along = (2 * i + 1) * (is_row ? luma->width : luma->height) / (2 * MIP_DIMMED_POINTS);
        int own[2], next[2];
        MIP_UNROLL
        for (int frame = 0; frame < 2; frame++) {
            own[frame] = is_row ? mip_pixel(luma[frame], along, at) : mip_pixel(luma[frame], at, along);
            next[frame] = is_row ? mip_pixel(luma[frame], along, at + inwards)
                                 : mip_pixel(luma[frame], at + inwards, along);
        }
        const bool alike =
            MIP_DIMMED_ALIKE * mip_abs(own[0] * next[1] - own[1] * next[0]) < next[0] * next[1];
        majority += (alike && mip_is_dimmer(own[0], next[0]) && mip_is_dimmer(own[1], next[1])) -
                    (mip_is_dimmer(next[0], own[0]) || mip_is_dimmer(next[1], own[1]));
    }
    return mip_team_sum(item, majority) >= MIP_DIMMED_MAJORITY;
}

/* The lines along an edge that are a bar in both frames, or dimmed beside it. */
MIP_SHARED int mip_bar(const MipFrameFacts *const frames[2], const MipSurface luma[2], int edge, MipItem item)
{
    const int size = edge % 2 ? luma[0].height : luma[0].width;
    int bar = size - mip_max((int)frames[0]->live_reach[edge], (int)frames[1]->live_reach[edge]);
    for (int i = 0; i < MIP_MOST_DIMMED_LINES && mip_line_is_dimmed(luma, edge, bar, item); i++)
        bar++;
    return mip_min(bar, size / MIP_WIDEST_BAR);
}

#endif

/* A pair's black bars. */
#ifndef MIP_KERNELS_MOTION_BARS_H
#define MIP_KERNELS_MOTION_BARS_H

#include "kernels/frame/measure.h"
#include "kernels/motion/field.h"

MIP_SHARED bool mip_is_dimmer(int level, int than)
{
    return 8 * level < MIP_DIMMED_EIGHTHS * than;
}

/* One of the points along a line, which is counted from an edge: left, top, right or bottom. */
MIP_SHARED int mip_line_point(MipSurface luma, int edge, int line, int point)
{
    const bool is_row = edge % 2;
    const int at = edge < 2 ? line : (is_row ? luma.height : luma.width) - 1 - line;
    const int along = (2 * point + 1) * (is_row ? luma.width : luma.height) / (2 * MIP_LINE_POINTS);
    return mip_pixel(luma, is_row ? along : at, is_row ? at : along);
}

/* Whether a line is darker than the next one inwards by the same share in both frames, in far more places
 * than it is brighter. */
MIP_SHARED bool mip_line_is_dimmed(const MipSurface luma[2], int edge, int line, MipItem item)
{
    int majority = 0;
    MIP_SHARE (i, item, 0, MIP_LINE_POINTS) {
        int own[2], next[2];
        MIP_UNROLL
        for (int frame = 0; frame < 2; frame++) {
            own[frame] = mip_line_point(luma[frame], edge, line, i);
            next[frame] = mip_line_point(luma[frame], edge, line + 1, i);
        }
        const bool alike =
            MIP_DIMMED_ALIKE * mip_abs(own[0] * next[1] - own[1] * next[0]) < next[0] * next[1];
        majority += (alike && mip_is_dimmer(own[0], next[0]) && mip_is_dimmer(own[1], next[1])) -
                    (mip_is_dimmer(next[0], own[0]) || mip_is_dimmer(next[1], own[1]));
    }
    return mip_team_sum(item, majority) >= MIP_DIMMED_MAJORITY;
}

typedef enum MipLineKind { MIP_LINE_BLACK, MIP_LINE_PARTLY_LIT, MIP_LINE_PICTURE } MipLineKind;

/* A line is black if a codec's ringing explains its light, which grows with the light further inwards. It is
 * picture if most of its points are lit in both frames. */
MIP_SHARED MipLineKind mip_line_kind(const MipSurface luma[2], int edge, int line)
{
    bool black = true, picture = true;
    for (int frame = 0; frame < 2; frame++) {
        const int corner = mip_corner(luma[frame], edge >= 2);
        int light = 0, inwards = 0, lit_points = 0;
        for (int i = 0; i < MIP_LINE_POINTS; i++) {
            const int level = mip_line_point(luma[frame], edge, line, i) - corner;
            light += level;
            lit_points += level > MIP_BAR_NOISE;
            inwards += mip_line_point(luma[frame], edge, line + MIP_STRONG_RINGING_LINES, i) - corner;
        }
        black &= light <= mip_max(MIP_BAR_NOISE * MIP_LINE_POINTS, inwards / MIP_STRONG_RINGING_RATIO);
        picture &= 2 * lit_points >= MIP_LINE_POINTS;
    }
    return black ? MIP_LINE_BLACK : picture ? MIP_LINE_PICTURE : MIP_LINE_PARTLY_LIT;
}

/* Looks past black lines, from `first` on. Returns the line where the picture then begins, or -1 if something
 * else comes first, such as an object on a black ground. */
MIP_SHARED_CALL int mip_picture_edge(const MipSurface luma[2], int edge, int first, MipItem item)
{
    uint64_t found = UINT64_MAX;
    MIP_SHARE (line, item, first, first + MIP_RINGING_LINES) {
        const MipLineKind kind = mip_line_kind(luma, edge, line);
        if (kind != MIP_LINE_BLACK) {
            found = (uint64_t)line << 2 | kind;
            break;
        }
    }
    found = mip_team_min(item, found);
    return (found & 3) == MIP_LINE_PICTURE ? (int)(found >> 2) : -1;
}

/* The lines along an edge in which neither frame has a pixel above black. */
MIP_SHARED int mip_clean_bar(const MipFrameFacts *const frames[2], int size, int edge)
{
    return size - mip_max((int)frames[0]->live_reach[edge], (int)frames[1]->live_reach[edge]);
}

/* The lines along an edge that are a bar in both frames, or dimmed beside it. */
MIP_SHARED int mip_bar(const MipFrameFacts *const frames[2], const MipSurface luma[2], int edge, MipItem item)
{
    const int size = edge % 2 ? luma[0].height : luma[0].width;
    int bar = mip_clean_bar(frames, size, edge);
    if (mip_max(mip_corner(luma[0], edge >= 2), mip_corner(luma[1], edge >= 2)) <= MIP_BAR_BRIGHTEST) {
        int found = mip_picture_edge(luma, edge, bar, item);
        if (found < 0) {
            /* A subtitle or logo may stand in a bar, which then ends about where the opposite one does. */
            const int first = mip_picture_edge(luma, edge ^ 2, mip_clean_bar(frames, size, edge ^ 2), item) -
                              MIP_UNEVEN_BARS;
            found = first > bar ? mip_picture_edge(luma, edge, first, item) : -1;
            found = found > first ? found : -1;
        }
        bar = found <= size / MIP_WIDEST_BAR ? mip_max(bar, found) : bar;
    }
    for (int i = 0; i < MIP_MOST_DIMMED_LINES && mip_line_is_dimmed(luma, edge, bar, item); i++)
        bar++;
    return mip_min(bar, size / MIP_WIDEST_BAR);
}

#endif

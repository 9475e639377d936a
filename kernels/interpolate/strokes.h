/* The colour of an overlay's strokes. */
#ifndef MIP_KERNELS_INTERPOLATE_STROKES_H
#define MIP_KERNELS_INTERPOLATE_STROKES_H

#include "kernels/interpolate/foreground.h"

/* The first three components, in levels. */
typedef struct MipColour {
    int at[3];
} MipColour;

MIP_SHARED MipColour mip_colour_at(const MipForegroundArgs *args, int frame, MipVector pixel)
{
    MipColour colour = {{0, 0, 0}};
    MIP_FLATTEN
    for (int c = 0; c < 3; c++) {
        const MipSurface plane = args->frames[frame].planes[c];
        const MipVector shift = mip_subsampling(args->sampling, c);
        if (c < args->sampling.components)
            colour.at[c] = mip_stored_sample(plane, args->sampling.depth,
                                             mip_clamp(pixel.x >> shift.x, 0, plane.width - 1),
                                             mip_clamp(pixel.y >> shift.y, 0, plane.height - 1)) >>
                           (args->sampling.depth - 8);
    }
    return colour;
}

MIP_SHARED int mip_colour_distance(MipColour a, MipColour b)
{
    return mip_abs(a.at[0] - b.at[0]) + (mip_abs(a.at[1] - b.at[1]) + mip_abs(a.at[2] - b.at[2])) / 2;
}

/* Averages the pixels that keep their colour along the overlay's motion and lose it both ways along the
 * backdrop's, each by the margin with which it does so. */
MIP_SHARED void mip_measure_strokes(const MipForegroundArgs *args, MipItem item, MipVector overlay,
                                    MipVector backdrop)
{
    const int level = args->foreground.grid.level;
    const MipVector with_overlay = mip_whole_pixels(overlay), with_backdrop = mip_whole_pixels(backdrop);
    int total = 0;
    MipColour sum = {{0, 0, 0}};
    MIP_SHARE (i, item, 0, MIP_FOREGROUND_SIDE * MIP_FOREGROUND_SIDE) {
        const int column = i % MIP_FOREGROUND_SIDE, row = i / MIP_FOREGROUND_SIDE;
        const MipVector pixel =
                            mip_vector(((item.x * MIP_FOREGROUND_SIDE + column) << level) + (row & level),
                                       ((item.y * MIP_FOREGROUND_SIDE + row) << level) + (column & level)),
                        moved = mip_add(pixel, with_overlay);
        const MipColour earlier = mip_colour_at(args, 0, pixel), later = mip_colour_at(args, 1, moved);
        const int least = 2 * mip_colour_distance(earlier, later) + MIP_STEADY_MARGIN;
        const int onward =
            mip_colour_distance(earlier, mip_colour_at(args, 1, mip_add(pixel, with_backdrop)));
        if (onward <= least)
            continue;
        const int back =
            mip_colour_distance(later, mip_colour_at(args, 0, mip_subtract(moved, with_backdrop)));
        const int weight = mip_max(mip_min(onward, back) - least, 0);
        total += weight;
        MIP_FLATTEN
        for (int c = 0; c < 3; c++)
            sum.at[c] += weight * (earlier.at[c] + later.at[c]);
    }
    total = mip_team_sum(item, total);
    MipOverlayNote *note = mip_overlay_note(&args->foreground, item.x, item.y);
    MIP_FLATTEN
    for (int c = 0; c < 3; c++) {
        const int mean = (mip_team_sum(item, sum.at[c]) + total) / mip_max(2 * total, 1);
        if (item.lane == 0)
            note->stroke[c] = (uint8_t)mean;
    }
    if (item.lane == 0)
        note->stroke_weight = (uint16_t)total;
}

#endif

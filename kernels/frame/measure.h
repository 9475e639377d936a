/* A frame's black bars, brightness, contrast and colour. */
#ifndef MIP_KERNELS_FRAME_MEASURE_H
#define MIP_KERNELS_FRAME_MEASURE_H

#include "kernels/frame/frame.h"
#include "kernels/frame/tuning.h"

typedef struct MipMeasureArgs {
    MipSurface luma, coarsest;
    MipFrame frame;
    MipSampling sampling;
    MipFrameFacts *facts;
} MipMeasureArgs;

/* The level at the top left or the bottom right, which a bar there has. */
MIP_SHARED int mip_corner(MipSurface luma, bool far_corner)
{
    return far_corner ? mip_pixel(luma, luma.width, luma.height) : luma.data[0];
}

/* Notes how near the row's pixels that are not the colour of a corner come to the two edges at that corner.
 */
MIP_SHARED void mip_measure_bars(const MipMeasureArgs *args, MipItem item, bool far_corner)
{
    const MipSurface luma = args->luma;
    uint32_t *reach = args->facts->live_reach + (far_corner ? 2 : 0);
    const int corner = mip_corner(luma, far_corner);
    const int brightest = corner > MIP_BAR_BRIGHTEST ? -1 : corner + MIP_BAR_NOISE;
    if (brightest < 0 && item.y != (far_corner ? luma.height - 1 : 0))
        return;
    const uint8_t *row = mip_surface_row(luma, item.y);
    int across = 0;
    MIP_SHARE (x, item, 0, luma.width) {
        if (row[far_corner ? luma.width - 1 - x : x] > brightest) {
            across = luma.width - x;
            break;
        }
    }
    across = mip_team_max(item, across);
    if (item.lane == 0 && across) {
        mip_atomic_max(&reach[0], (uint32_t)across);
        mip_atomic_max(&reach[1], (uint32_t)(far_corner ? item.y + 1 : luma.height - item.y));
    }
}

/* Takes a sample for each pixel of the item's row of the coarsest level. */
MIP_SHARED void mip_measure_colour(const MipMeasureArgs *args, MipItem item, int component)
{
    const MipSurface plane = args->frame.planes[component], coarsest = args->coarsest;
    const int depth = args->sampling.depth, y = item.y * plane.height / coarsest.height;
    int sum = 0;
    MIP_SHARE (x, item, 0, coarsest.width)
        sum += mip_stored_sample(plane, depth, x * plane.width / coarsest.width, y) >> (depth - 8);
    sum = mip_team_sum(item, sum);
    if (item.lane == 0)
        mip_atomic_add(&args->facts->colour_sums[component - 1], (uint64_t)sum);
}

/* An item is a whole row. */
MIP_SHARED void mip_pass_measure(const MipMeasureArgs *args, MipItem item)
{
    mip_measure_bars(args, item, false);
    mip_measure_bars(args, item, true);
    if (item.y >= args->coarsest.height)
        return;
    for (int c = 1; c < mip_min(args->sampling.components, MIP_ALPHA); c++)
        mip_measure_colour(args, item, c);
    const uint8_t *row = mip_surface_row(args->coarsest, item.y);
    int sum = 0, squares = 0; /* at most 16384 * 255^2 */
    MIP_SHARE (x, item, 0, args->coarsest.width) {
        sum += row[x];
        squares += row[x] * row[x];
    }
    sum = mip_team_sum(item, sum);
    squares = mip_team_sum(item, squares);
    if (item.lane == 0) {
        mip_atomic_add(&args->facts->sum, (uint64_t)sum);
        mip_atomic_add(&args->facts->sum_of_squares, (uint64_t)squares);
    }
}

#endif

/* Passes over the pixels of frames: in, out, the pyramid, and what can be measured without motion.
 * An item is a stretch of MIP_STRETCH samples of one row, unless said otherwise. */
#ifndef MIP_KERNELS_INTERPOLATE_FRAMES_H
#define MIP_KERNELS_INTERPOLATE_FRAMES_H

#include "kernels/interpolate/motion.h"

/* Shares out the item's stretch of a row of `width` samples. */
#define MIP_SHARE_STRETCH(index, item, width) \
    MIP_SHARE (index, item, (item).x * MIP_STRETCH, mip_min(((item).x + 1) * MIP_STRETCH, width))

typedef struct MipImportArgs {
    MipPicture picture;
    MipFrame frame;
    int depth;
    MipFrameFacts *facts;
} MipImportArgs;

/* Stores the caller's picture and clears its facts. z: the component. */
MIP_SHARED void mip_pass_import(const MipImportArgs *args, MipItem item)
{
    const MipSurface plane = args->frame.planes[item.z];
    if (item.y >= plane.height)
        return;
    if (item.x + item.y + item.z + item.lane == 0) {
        const MipFrameFacts none = {{0, 0, 0, 0}, 0, 0};
        *args->facts = none;
    }
    const uint8_t *__restrict from = mip_row(args->picture.planes[item.z], item.y);
    uint8_t *__restrict to = mip_surface_row(plane, item.y);
    const int step = args->picture.steps[item.z], shift = args->picture.shift;
    if (args->depth > 8) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            ((uint16_t *)to)[x] = (uint16_t)(((const MipCallerWord *)from)[x * step] >> shift);
    } else {
        MIP_SHARE_STRETCH (x, item, plane.width)
            to[x] = from[x * step];
    }
}

typedef struct MipExportArgs {
    MipPicture picture;
    MipFrame earlier, later;
    int depth;
    int t;
    const MipPairFacts *facts; /* NULL if there is no cut to respect */
    int t_at_cut;
} MipExportArgs;

MIP_SHARED int mip_blend(int earlier, int later, int t)
{
    return mip_round_shift(((1 << MIP_T_BITS) - t) * earlier + t * later, MIP_T_BITS);
}

/* Writes the blend of two stored frames, which at either end of t is a copy. z: the component. */
MIP_SHARED void mip_pass_export(const MipExportArgs *args, MipItem item)
{
    const MipSurface plane = args->earlier.planes[item.z];
    if (item.y >= plane.height)
        return;
    const uint8_t *__restrict a = mip_surface_row(plane, item.y);
    const uint8_t *__restrict b = mip_surface_row(args->later.planes[item.z], item.y);
    uint8_t *__restrict to = mip_row(args->picture.planes[item.z], item.y);
    const int step = args->picture.steps[item.z], shift = args->picture.shift;
    const int t = args->facts && args->facts->cut ? args->t_at_cut : args->t;
    if (args->depth > 8) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            ((MipCallerWord *)to)[x * step] =
                (uint16_t)(mip_blend(((const uint16_t *)a)[x], ((const uint16_t *)b)[x], t) << shift);
    } else if (t == 0) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            to[x * step] = a[x];
    } else {
        MIP_SHARE_STRETCH (x, item, plane.width)
            to[x * step] = (uint8_t)mip_blend(a[x], b[x], t);
    }
}

typedef struct MipLumaArgs {
    MipFrame frame;
    MipSampling sampling;
    MipSurface luma;
} MipLumaArgs;

/* The 8-bit luma on which motion is estimated, for formats that do not store one. */
MIP_SHARED void mip_pass_luma(const MipLumaArgs *args, MipItem item)
{
    const MipFrame frame = args->frame;
    const int depth = args->sampling.depth;
    const bool rgb = args->sampling.rgb;
    uint8_t *__restrict to = mip_surface_row(args->luma, item.y);
    MIP_SHARE_STRETCH (x, item, frame.planes[0].width) {
        const int first = mip_stored_sample(frame.planes[0], depth, x, item.y);
        const int eighths = rgb ? 5 * first + 2 * mip_stored_sample(frame.planes[1], depth, x, item.y) +
                                      mip_stored_sample(frame.planes[2], depth, x, item.y)
                                : 8 * first;
        to[x] = (uint8_t)mip_min(mip_round_shift(eighths, depth - 5), 255);
    }
}

typedef struct MipHalveArgs {
    MipSurface fine, coarse;
} MipHalveArgs;

typedef struct MipFourRows {
    const uint8_t *above, *upper, *lower, *below;
} MipFourRows;

MIP_SHARED int mip_halve_column(MipFourRows rows, int x)
{
    return rows.above[x] + 3 * (rows.upper[x] + rows.lower[x]) + rows.below[x];
}

MIP_SHARED uint8_t mip_halve_pixel(MipFourRows rows, int before, int left, int right, int after)
{
    return (uint8_t)((mip_halve_column(rows, before) +
                      3 * (mip_halve_column(rows, left) + mip_halve_column(rows, right)) +
                      mip_halve_column(rows, after) + 32) >>
                     6);
}

/* The next level of the pyramid: [1 3 3 1] / 8 both ways. */
MIP_SHARED void mip_pass_halve(const MipHalveArgs *args, MipItem item)
{
    const MipSurface fine = args->fine;
    const int y = 2 * item.y, last_row = fine.height - 1, last_column = fine.width - 1;
    const MipFourRows rows = {mip_surface_row(fine, mip_max(y - 1, 0)), mip_surface_row(fine, y),
                              mip_surface_row(fine, mip_min(y + 1, last_row)),
                              mip_surface_row(fine, mip_min(y + 2, last_row))};
    uint8_t *__restrict to = mip_surface_row(args->coarse, item.y);
    const int last = args->coarse.width - 1, first = item.x * MIP_STRETCH,
              end = mip_min(first + MIP_STRETCH, last);
    MIP_SHARE (x, item, mip_max(first, 1), end)
        to[x] = mip_halve_pixel(rows, 2 * x - 1, 2 * x, 2 * x + 1, 2 * x + 2);
    MIP_SHARE (edge, item, 0, item.x == 0 ? mip_min(2, last + 1) : 0) {
        const int x = edge * last;
        to[x] = mip_halve_pixel(rows, mip_max(2 * x - 1, 0), 2 * x, mip_min(2 * x + 1, last_column),
                                mip_min(2 * x + 2, last_column));
    }
}

typedef struct MipMeasureArgs {
    MipSurface luma, coarsest;
    MipFrameFacts *facts;
} MipMeasureArgs;

/* A bar is as dark as black in either range may be, and as flat as a codec leaves it. */
enum { MIP_BAR_BRIGHTEST = 32, MIP_BAR_NOISE = 8 };

/* Notes how near the row's pixels that are not the colour of a corner come to the two edges at that corner.
 */
MIP_SHARED void mip_measure_bars(const MipMeasureArgs *args, MipItem item, bool far_corner)
{
    const MipSurface luma = args->luma;
    uint32_t *reach = args->facts->live_reach + (far_corner ? 2 : 0);
    const int corner = far_corner ? mip_pixel(luma, luma.width, luma.height) : luma.data[0];
    const int brightest = corner > MIP_BAR_BRIGHTEST ? -1 : corner + TUNE(1, MIP_BAR_NOISE);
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

/* Black bars, brightness and contrast. An item is a whole row. */
MIP_SHARED void mip_pass_measure(const MipMeasureArgs *args, MipItem item)
{
    mip_measure_bars(args, item, false);
    mip_measure_bars(args, item, true);
    if (item.y >= args->coarsest.height)
        return;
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

enum { MIP_CHANGE_CELL = 4 };

typedef struct MipChange {
    uint64_t absolute;   /* sum of absolute differences */
    uint64_t systematic; /* the same after summing each cell, in which noise cancels */
    uint32_t worst_cell; /* the greatest sum of absolute differences of a cell */
} MipChange;

typedef struct MipCompareArgs {
    MipSurface earlier, later;
    MipChange *change; /* zero beforehand */
} MipCompareArgs;

/* How two frames differ in place. An item is a whole row of cells. */
MIP_SHARED void mip_pass_compare(const MipCompareArgs *args, MipItem item)
{
    const int width = args->earlier.width;
    const int top = item.y * MIP_CHANGE_CELL, bottom = mip_min(top + MIP_CHANGE_CELL, args->earlier.height);
    int absolute = 0, systematic = 0, worst = 0;
    MIP_SHARE (cell, item, 0, mip_ceil_div(width, MIP_CHANGE_CELL)) {
        int cell_absolute = 0, cell_sum = 0;
        for (int y = top; y < bottom; y++) {
            const uint8_t *a = mip_surface_row(args->earlier, y), *b = mip_surface_row(args->later, y);
            for (int x = cell * MIP_CHANGE_CELL; x < mip_min((cell + 1) * MIP_CHANGE_CELL, width); x++) {
                cell_absolute += mip_abs(a[x] - b[x]);
                cell_sum += a[x] - b[x];
            }
        }
        absolute += cell_absolute;
        systematic += mip_abs(cell_sum);
        worst = mip_max(worst, cell_absolute);
    }
    absolute = mip_team_sum(item, absolute);
    systematic = mip_team_sum(item, systematic);
    worst = mip_team_max(item, worst);
    if (item.lane == 0) {
        mip_atomic_add(&args->change->absolute, (uint64_t)absolute);
        mip_atomic_add(&args->change->systematic, (uint64_t)systematic);
        mip_atomic_max(&args->change->worst_cell, (uint32_t)worst);
    }
}

#endif

/* Passes over the pixels of frames: in, out, the pyramid, and what can be measured without motion.
 * An item is a stretch of MIP_STRETCH samples of one row, unless said otherwise. */
#ifndef MIP_KERNELS_INTERPOLATE_FRAMES_H
#define MIP_KERNELS_INTERPOLATE_FRAMES_H

#include "kernels/interpolate/motion.h"

/* Shares out the item's stretch of a row of `width` samples. */
#define MIP_SHARE_STRETCH(index, item, width) \
    MIP_SHARE (index, item, (item).x * MIP_STRETCH, mip_min(((item).x + 1) * MIP_STRETCH, width))

/* A stretch of a row of plain samples. On the GPU both rows are aligned, and a lane moves eight bytes at
 * once. */
MIP_SHARED void mip_copy_stretch(uint8_t *__restrict to, const uint8_t *__restrict from, MipItem item,
                                 int width, int depth)
{
    const int first = item.x * MIP_STRETCH << (depth > 8), end = mip_min((item.x + 1) * MIP_STRETCH, width)
                                                                 << (depth > 8);
    MIP_SHARE (i, item, first / 8, end / 8)
        ((MipCallerEight *)to)[i] = ((const MipCallerEight *)from)[i];
    MIP_SHARE (i, item, mip_max(first, end / 8 * 8), end)
        to[i] = from[i];
}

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
    if (step == 1 && shift == 0) {
        mip_copy_stretch(to, from, item, plane.width, args->depth);
    } else if (args->depth > 8) {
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
    if (step == 1 && shift == 0 && t == 0) {
        mip_copy_stretch(to, a, item, plane.width, args->depth);
    } else if (args->depth > 8) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            ((MipCallerWord *)to)[x * step] =
                (uint16_t)(mip_blend(((const uint16_t *)a)[x], ((const uint16_t *)b)[x], t) << shift);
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
    /* Taps of 2 3 3 3 3 2 rather than 0 2 6 6 2 0. They wipe out fences and grilles before these come near
     * the limit of resolution, where whole-pixel matching would lock to the wrong period. */
    bool soft;
} MipHalveArgs;

enum { MIP_HALVING_TAPS = 6 };

typedef struct MipHalver {
    const uint8_t *rows[MIP_HALVING_TAPS];
    uint16_t outer, middle, inner;
} MipHalver;

/* Sums stay within 16 bits, which lets the CPU take twice as many at a time. */
MIP_SHARED uint16_t mip_halve_column(const MipHalver *halver, int x)
{
    const uint8_t *const *rows = halver->rows;
    return (uint16_t)(halver->outer * (rows[0][x] + rows[5][x]) + halver->middle * (rows[1][x] + rows[4][x]) +
                      halver->inner * (rows[2][x] + rows[3][x]));
}

/* Columns clamp to 0..last only if `clamped`. */
MIP_SHARED_INLINE uint8_t mip_halve_pixel(const MipHalver *halver, int x, bool clamped, int last)
{
    uint16_t columns[MIP_HALVING_TAPS];
    MIP_UNROLL
    for (int i = 0; i < MIP_HALVING_TAPS; i++)
        columns[i] = mip_halve_column(halver, clamped ? mip_clamp(2 * x + i - 2, 0, last) : 2 * x + i - 2);
    return (uint8_t)((uint16_t)(halver->outer * (columns[0] + columns[5]) +
                                halver->middle * (columns[1] + columns[4]) +
                                halver->inner * (columns[2] + columns[3]) + 128) >>
                     8);
}

/* The next level of the pyramid. */
MIP_SHARED void mip_pass_halve(const MipHalveArgs *args, MipItem item)
{
    const MipSurface fine = args->fine;
    const int soft = args->soft;
    MipHalver halver = {{NULL}, (uint16_t)(2 * soft), (uint16_t)(2 + soft), (uint16_t)(6 - 3 * soft)};
    MIP_UNROLL
    for (int i = 0; i < MIP_HALVING_TAPS; i++)
        halver.rows[i] = mip_surface_row(fine, mip_clamp(2 * item.y + i - 2, 0, fine.height - 1));
    uint8_t *__restrict to = mip_surface_row(args->coarse, item.y);
    const int width = args->coarse.width, first = item.x * MIP_STRETCH;
    MIP_SHARE (x, item, mip_max(first, 1), mip_min(first + MIP_STRETCH, width - 2))
        to[x] = mip_halve_pixel(&halver, x, false, 0);
    MIP_SHARE (edge, item, 0, item.x == 0 ? 3 : 0) {
        const int x = edge ? width - edge : 0;
        to[x] = mip_halve_pixel(&halver, x, true, fine.width - 1);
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

/* Runs: neighbouring samples of a row that get the same treatment. The CPU's compiler turns a run of eight
 * into vector instructions; on the GPU each lane has a run of one. No result depends on the length. */
#ifndef MIP_KERNELS_INTERPOLATE_RUNS_H
#define MIP_KERNELS_INTERPOLATE_RUNS_H

#include "kernels/warp/sampler.h"

#ifdef MIP_IN_KERNEL
enum { MIP_RUN_SHIFT = 0 };
#else
enum { MIP_RUN_SHIFT = 3 };
#endif
enum { MIP_RUN = 1 << MIP_RUN_SHIFT };

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is being declared */
#define MIP_ALONG_RUN(index) MIP_KEEP_LOOP for (int index = 0; index < MIP_RUN; index++)

typedef struct MipRun {
    int at[MIP_RUN];
} MipRun;

/* The samples of one plane that a block covers, as runs. The last of a row may reach beyond them. */
typedef struct MipRuns {
    MipRect rect;
    int row_shift; /* log2 of the runs in a row */
    int count;
} MipRuns;

/* `side_shift` is log2 of the block's width and height in that plane. */
MIP_SHARED MipRuns mip_runs(MipItem block, MipVector side_shift, MipRect area)
{
    MipRuns runs = {{mip_max(block.x << side_shift.x, area.left), mip_max(block.y << side_shift.y, area.top),
                     mip_min((block.x + 1) << side_shift.x, area.right),
                     mip_min((block.y + 1) << side_shift.y, area.bottom)},
                    mip_max(side_shift.x - MIP_RUN_SHIFT, 0),
                    0};
    runs.count = mip_max(runs.rect.bottom - runs.rect.top, 0) << runs.row_shift;
    return runs;
}

MIP_SHARED MipVector mip_run_start(MipRuns runs, int index)
{
    return mip_vector(runs.rect.left + (index & ((1 << runs.row_shift) - 1)) * MIP_RUN,
                      runs.rect.top + (index >> runs.row_shift));
}

/* Of the part that lies in the block; it may be negative. */
MIP_SHARED int mip_run_length(MipRuns runs, MipVector start)
{
    return mip_min(MIP_RUN, runs.rect.right - start.x);
}

/* Coordinates clamp at the plane's edges. */
MIP_SHARED_INLINE MipRun mip_stored_run(MipSurface plane, int depth, int x, int y)
{
    const uint8_t *row = mip_surface_row(plane, mip_clamp(y, 0, plane.height - 1));
    MipRun run;
    if (MIP_RUN == 1 || x < 0 || x + MIP_RUN > plane.width) {
        MIP_ALONG_RUN (i) {
            const int at = mip_clamp(x + i, 0, plane.width - 1);
            run.at[i] = depth > 8 ? ((const uint16_t *)row)[at] : row[at];
        }
    } else if (depth > 8) {
        MIP_ALONG_RUN (i)
            run.at[i] = ((const uint16_t *)row + x)[i];
    } else {
        MIP_ALONG_RUN (i)
            run.at[i] = (row + x)[i];
    }
    return run;
}

/* In levels, from `start` plus an offset in 1/16 sample. */
MIP_SHARED_CALL MipRun mip_bilinear_run(MipSurface plane, int depth, MipVector start, MipVector offset)
{
    const int x = start.x + (offset.x >> 4), y = start.y + (offset.y >> 4), right = offset.x & 15,
              lower = offset.y & 15;
    MipRun sum = {{0}};
    MIP_FLATTEN
    for (int corner = 0; corner < 4; corner++) {
        const int share = (corner % 2 ? right : MIP_PIXEL - right) * (corner / 2 ? lower : MIP_PIXEL - lower);
        if (!share)
            continue;
        const MipRun samples = mip_stored_run(plane, depth, x + corner % 2, y + corner / 2);
        MIP_ALONG_RUN (i)
            sum.at[i] += share * samples.at[i];
    }
    MIP_ALONG_RUN (i)
        sum.at[i] = (sum.at[i] + 128) >> depth;
    return sum;
}

/* As mip_filtered_sample() on the whole plane. */
MIP_SHARED_CALL MipRun mip_filtered_run(MipSurface plane, int depth, MipVector start, MipVector offset)
{
    const int x = start.x + (offset.x >> 4) - 1, y = start.y + (offset.y >> 4) - 1;
    MipRun sum = {{0}};
    MIP_UNROLL
    for (int j = 0; j < 4; j++) {
        const int down = mip_tap(mip_taps[offset.y & 15], j);
        MIP_FLATTEN
        for (int k = 0; k < 4; k++) {
            const int tap = down * mip_tap(mip_taps[offset.x & 15], k);
            if (!tap)
                continue;
            const MipRun samples = mip_stored_run(plane, depth, x + k, y + j);
            MIP_ALONG_RUN (i)
                sum.at[i] += tap * samples.at[i];
        }
    }
    MIP_ALONG_RUN (i)
        sum.at[i] = mip_clamp(mip_round_shift(sum.at[i], 2 * MIP_TAP_BITS), 0, (1 << depth) - 1);
    return sum;
}

/* 1 for the samples that the offset leaves within the area, else 0. */
MIP_SHARED_INLINE MipRun mip_run_within(MipRect area, MipVector start, MipVector offset)
{
    const MipVector at = mip_add(start, mip_whole_pixels(offset));
    const int right = at.y >= area.top && at.y < area.bottom ? area.right : area.left;
    MipRun within;
    MIP_ALONG_RUN (i)
        within.at[i] = (at.x + i >= area.left) & (at.x + i < right);
    return within;
}

#endif

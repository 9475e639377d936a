/* Which ink an overlay is made of, if any: the one that leaves the least unexplained. */
#ifndef MIP_KERNELS_INTERPOLATE_INKS_H
#define MIP_KERNELS_INTERPOLATE_INKS_H

#include "kernels/interpolate/mattes.h"
#include "kernels/interpolate/strokes.h"

/* The levels that the ink leaves unexplained. */
MIP_SHARED_INLINE MipRun mip_ink_misfit(const MipSightings *sightings, int ink)
{
    MipInkFit fit = mip_begin_fit();
    mip_fit_ink(&fit, sightings, ink);
    const MipRun transparency = mip_transparency(&fit);
    MipRun misfit = {{0}};
    MIP_UNROLL
    for (int frame = 0; frame < MIP_SEEN_FRAMES; frame++) {
        if (frame < sightings->first || frame > sightings->last)
            continue;
        const MipSighting *seen = &sightings->in[frame];
        MIP_ALONG_RUN (i)
            misfit.at[i] +=
                mip_abs(seen->own.at[i] - ink -
                        mip_round_shift(mip_bare_depth(seen, i, ink) * transparency.at[i], MIP_MATTE_BITS));
    }
    return misfit;
}

/* The same if each pixel is either opaque or bare. */
MIP_SHARED_INLINE MipRun mip_opaque_misfit(const MipSightings *sightings)
{
    const int frames = sightings->last - sightings->first + 1;
    MipRun misfit;
    MIP_ALONG_RUN (i) {
        int nearest = 0;
        MIP_FLATTEN
        for (int frame = 0; frame < MIP_SEEN_FRAMES; frame++)
            nearest += sightings->in[frame].nearest.at[i];
        misfit.at[i] = mip_min(nearest, frames * mip_change(sightings, i) / 2);
    }
    return misfit;
}

/* The mean of the strokes in three vicinities side by side; white if there are none. */
MIP_SHARED MipColour mip_stroke_colour(const MipClaimArgs *args, MipItem item)
{
    int total = 0;
    MipColour colour = {{0, 0, 0}};
    MIP_SHARE (i, item, 0, 3 * MIP_VICINITY) {
        const MipVector at = mip_in_vicinity(
            mip_vector(item.x + (i / MIP_VICINITY - 1) * MIP_VICINITY_COLUMNS, item.y), i % MIP_VICINITY);
        const MipOverlayNote *note = mip_overlay_note(&args->foreground, at.x, at.y);
        total += note->stroke_weight;
        MIP_FLATTEN
        for (int c = 0; c < 3; c++)
            colour.at[c] += note->stroke_weight * note->stroke[c];
    }
    total = mip_team_sum(item, total);
    MIP_FLATTEN
    for (int c = 0; c < 3; c++) {
        const int sum = mip_team_sum(item, colour.at[c]);
        colour.at[c] = total ? sum / total : c && !args->sampling.rgb ? 128 : UINT8_MAX;
    }
    return colour;
}

MIP_SHARED int mip_ink_level(int kind, MipColour stroke)
{
    return kind == MIP_INK_WHITE ? UINT8_MAX : kind == MIP_INK_BLACK ? 0 : stroke.at[0];
}

/* Finds how well each kind of ink explains 64 pixels of the block. */
MIP_SHARED void mip_pass_try_inks(const MipClaimArgs *args, MipItem item)
{
    const MipOverlay overlay = mip_find_overlay(args, item);
    int misfits[MIP_INK_KINDS] = {0};
    if (overlay.exists) {
        const MipPaths paths = mip_paths(args, item, overlay.scroll, overlay.first, overlay.last);
        const MipColour stroke = mip_stroke_colour(args, item);
        const MipRuns runs = mip_block_runs(args, item, 0, mip_active_samples(args, 0));
        const int row_step = 1 << 2 * args->foreground.grid.level;
        MIP_SHARE (run, item, 0, mip_ceil_div(runs.count >> runs.row_shift, row_step) << runs.row_shift) {
            MipVector start = mip_run_start(runs, run);
            start.y += (start.y - runs.rect.top) * (row_step - 1);
            MipSightings sightings;
            mip_sight(args, &paths, 0, start, &sightings);
            MIP_UNROLL
            for (int kind = 0; kind < MIP_INK_KINDS; kind++) {
                const MipRun misfit = kind == MIP_INK_NONE
                                          ? mip_opaque_misfit(&sightings)
                                          : mip_ink_misfit(&sightings, mip_ink_level(kind, stroke));
                MIP_ALONG_RUN (i)
                    misfits[kind] += start.x + i < runs.rect.right ? misfit.at[i] : 0;
            }
        }
        MIP_UNROLL
        for (int kind = 0; kind < MIP_INK_KINDS; kind++)
            misfits[kind] = mip_team_sum(item, misfits[kind]);
    }
    MIP_UNROLL
    for (int kind = 0; kind < MIP_INK_KINDS; kind++) {
        if (item.lane == 0)
            mip_cover(&args->foreground, item.x, item.y)->misfits[kind] =
                (uint16_t)mip_min(misfits[kind], UINT16_MAX);
    }
}

MIP_SHARED bool mip_dismiss_try_inks(const MipClaimArgs *args, MipItem item)
{
    if (mip_find_overlay(args, item).exists)
        return false;
    MIP_SHARE (kind, item, 0, MIP_INK_KINDS)
        mip_cover(&args->foreground, item.x, item.y)->misfits[kind] = 0;
    return true;
}

/* The kind that explains the blocks around this one best. */
MIP_SHARED int mip_best_ink(const MipForeground *foreground, MipItem item)
{
    int best = MIP_INK_NONE, least = INT32_MAX;
    MIP_UNROLL
    for (int kind = MIP_INK_NONE; kind >= 0; kind--) {
        int misfit = 0;
        MIP_SHARE (i, item, 0, MIP_VICINITY) {
            const MipVector at = mip_in_vicinity(mip_vector(item.x, item.y), i);
            misfit += mip_cover(foreground, at.x, at.y)->misfits[kind];
        }
        misfit = mip_team_sum(item, misfit) * (kind == MIP_INK_NONE         ? MIP_NO_INK_EIGHTHS
                                               : kind == MIP_INK_OF_STROKES ? MIP_STROKE_INK_EIGHTHS
                                                                            : 8);
        if (misfit < least) {
            least = misfit;
            best = kind;
        }
    }
    return best;
}

#endif

/* The pass that writes the mattes of the pair to be drawn, and claims the foreground's pixels in both frames.
 */
#ifndef MIP_KERNELS_INTERPOLATE_CLAIMS_H
#define MIP_KERNELS_INTERPOLATE_CLAIMS_H

#include "kernels/interpolate/inks.h"
#include "kernels/interpolate/objects.h"

MIP_SHARED void mip_clear_block(const MipClaimArgs *args, MipItem item, int component, MipSurface plane)
{
    const MipRect whole = {0, 0, plane.width, plane.height};
    const MipRuns runs = mip_block_runs(args, item, component, whole);
    MIP_SHARE (run, item, 0, runs.count) {
        const MipVector start = mip_run_start(runs, run);
        for (int i = 0; i < mip_run_length(runs, start); i++)
            mip_surface_row(plane, start.y)[start.x + i] = 0;
    }
}

typedef struct MipInk {
    bool exists, coloured;
    MipColour colour;
    int misfit;   /* of this block, in 1/256 level for each pixel and frame */
    int faintest; /* opacity that is believed */
} MipInk;

/* In a fade all of the backdrop would pass for ink. */
MIP_SHARED MipInk mip_choose_ink(const MipClaimArgs *args, MipItem item)
{
    MipInk ink = {false, false, {{0, 0, 0}}, INT32_MAX, 0};
    if (!args->finds_all_overlays || mip_is_fade(args->pairs[MIP_EARLIER].facts))
        return ink;
    const int kind = mip_best_ink(&args->foreground, item);
    const MipColour stroke = mip_stroke_colour(args, item);
    const int level = mip_ink_level(kind, stroke), grey = args->sampling.rgb ? stroke.at[0] : 128;
    ink.exists = kind != MIP_INK_NONE;
    ink.coloured = ink.exists && args->sampling.components >= 3 &&
                   mip_abs(stroke.at[1] - grey) + mip_abs(stroke.at[2] - grey) >= MIP_LEAST_INK_COLOUR;
    ink.colour = stroke;
    ink.colour.at[0] = level;
    if (!ink.coloured)
        ink.colour.at[1] = ink.colour.at[2] = args->sampling.rgb ? level : 128;
    ink.misfit = mip_cover(&args->foreground, item.x, item.y)->misfits[kind];
    ink.faintest = mip_clamp(ink.misfit * MIP_FAINT_INK_PER_MISFIT / 256, MIP_FAINTEST_INK, MIP_OPAQUE / 2);
    return ink;
}

MIP_SHARED_INLINE MipRun mip_first_matte(const MipClaimArgs *args, const MipPaths *paths, MipVector start,
                                         MipInk ink)
{
    MipSightings sightings;
    mip_sight(args, paths, 0, start, &sightings);
    MipRun matte = mip_opaque_matte(
        &sightings, mip_contrast(args, paths, start, sightings.in[MIP_EARLIER].own), ink.exists);
    if (ink.exists) {
        MipInkFit fit = mip_begin_fit();
        mip_fit_ink(&fit, &sightings, ink.colour.at[0]);
        const MipRun inked = mip_ink_matte(&fit, ink.faintest);
        MIP_ALONG_RUN (i)
            matte.at[i] = mip_max(matte.at[i], inked.at[i]);
    }
    return matte;
}

/* A still overlay's matte holds for both frames. A scrolling one's is found again, from the later frame. */
MIP_SHARED void mip_claim_overlay(const MipClaimArgs *args, MipItem item, MipPaths paths, MipInk ink)
{
    const MipRuns runs = mip_block_runs(args, item, 0, mip_active_samples(args, 0));
    const MipVector scroll = paths.overlay[MIP_LATER];
    const bool scrolls = mip_length(scroll);
    for (int frame = 0; frame <= scrolls; frame++) {
        const int claim = MIP_CLAIM_FULL * (scrolls ? 1 << frame * MIP_CLAIM_BITS : 1 | 1 << MIP_CLAIM_BITS);
        MIP_SHARE (run, item, 0, runs.count) {
            const MipVector start = mip_run_start(runs, run);
            const MipRun matte = mip_first_matte(args, &paths, start, ink);
            uint8_t *claims = mip_surface_row(args->foreground.claims, start.y) + start.x,
                    *stored = mip_surface_row(args->foreground.mattes[0], start.y) + start.x;
            for (int i = 0; i < mip_run_length(runs, start); i++) {
                claims[i] |= (uint8_t)(matte.at[i] ? claim : 0);
                if (frame == 0)
                    stored[i] = (uint8_t)matte.at[i];
            }
        }
        MIP_UNROLL
        for (int i = 0; i < MIP_SEEN_FRAMES; i++)
            paths.overlay[i] = mip_subtract(paths.overlay[i], scroll);
    }
}

/* A coloured stroke may not show in luma at all, and subsampling and codecs spread its colour further. */
MIP_SHARED void mip_write_colour_matte(const MipClaimArgs *args, MipItem item, const MipPaths *paths,
                                       MipInk ink)
{
    const MipRuns runs = mip_block_runs(args, item, 1, mip_active_samples(args, 1));
    MIP_SHARE (run, item, 0, runs.count) {
        const MipVector start = mip_run_start(runs, run);
        MipInkFit fit = mip_begin_fit();
        for (int c = 1; c < 3; c++) {
            MipSightings sightings;
            mip_sight(args, paths, c, start, &sightings);
            mip_fit_ink(&fit, &sightings, c == 1 ? ink.colour.at[1] : ink.colour.at[2]);
        }
        const MipRun matte = mip_ink_matte(&fit, ink.faintest);
        for (int i = 0; i < mip_run_length(runs, start); i++)
            mip_surface_row(args->foreground.mattes[1], start.y)[start.x + i] = (uint8_t)matte.at[i];
    }
}

MIP_SHARED void mip_cover_block(const MipClaimArgs *args, MipItem item, MipOverlay overlay)
{
    const MipInk ink = mip_choose_ink(args, item);
    const MipPaths paths = mip_paths(args, item, overlay.scroll, overlay.first, overlay.last);
    mip_claim_overlay(args, item, paths, ink);
    if (ink.coloured)
        mip_write_colour_matte(args, item, &paths, ink);
    if (item.lane)
        return;
    MipCover *cover = mip_cover(&args->foreground, item.x, item.y);
    cover->scrolls = mip_length(overlay.scroll);
    cover->has_ink = ink.exists;
    cover->coloured = ink.coloured;
    cover->fits_well = ink.misfit < MIP_GOOD_MISFIT * 256;
    MIP_UNROLL
    for (int c = 0; c < 3; c++)
        cover->ink[c] = (uint8_t)ink.colour.at[c];
    cover->first = (uint8_t)overlay.first;
    cover->last = (uint8_t)overlay.last;
}

MIP_SHARED bool mip_has_object(const MipForeground *foreground, MipItem item)
{
    int tracked = 0;
    MIP_SHARE (i, item, 0, foreground->marks[0].data ? 18 : 0)
        tracked += mip_note(foreground, i / 9, item.x + i % 3 - 1, item.y + i % 9 / 3 - 1)->tracked;
    return mip_team_sum(item, tracked) > 0;
}

MIP_SHARED void mip_claim_objects(const MipForeground *foreground, MipItem item)
{
    const int level = foreground->grid.level, shift = mip_picture_shift(foreground->grid);
    const MipVector corner = mip_vector(item.x << shift, item.y << shift);
    MIP_SHARE (i, item, 0, mip_min(1 << shift, foreground->claims.height - corner.y) << shift) {
        const int x = corner.x + (i & ((1 << shift) - 1)), y = corner.y + (i >> shift);
        int claim = 0;
        for (int direction = 0; direction < 2; direction++)
            claim |= mip_near_object(foreground, direction, x >> level, y >> level) * MIP_CLAIM_FULL
                     << direction * MIP_CLAIM_BITS;
        if (x < foreground->claims.width)
            mip_surface_row(foreground->claims, y)[x] = (uint8_t)claim;
    }
}

/* It writes only the fields of its own cover that its neighbours do not read. */
MIP_SHARED void mip_pass_claim(const MipClaimArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->foreground;
    const MipOverlay overlay = mip_find_overlay(args, item);
    const bool has_object = !overlay.exists && mip_has_object(foreground, item);
    MipCover *cover = mip_cover(foreground, item.x, item.y);
    if (mip_team_sum(item, item.lane == 0 && cover->has_claims)) {
        mip_clear_block(args, item, 0, foreground->claims);
        mip_clear_block(args, item, 0, foreground->mattes[0]);
        mip_clear_block(args, item, 1, foreground->mattes[1]);
        mip_team_wait(item);
    }
    if (item.lane == 0) {
        cover->has_overlay = overlay.exists;
        cover->has_claims = overlay.exists || has_object;
    }
    if (overlay.exists)
        mip_cover_block(args, item, overlay);
    if (has_object)
        mip_claim_objects(foreground, item);
}

MIP_SHARED bool mip_dismiss_claim(const MipClaimArgs *args, MipItem item)
{
    return !mip_cover(&args->foreground, item.x, item.y)->has_claims &&
           !mip_find_overlay(args, item).exists && !mip_has_object(&args->foreground, item);
}

#endif

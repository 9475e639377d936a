/* Following an overlay and its backdrop through the frames around a pair. Two frames can agree by chance, and
 * letters can hide the same piece of backdrop in both; three or four frames seldom do. */
#ifndef MIP_KERNELS_INTERPOLATE_PATHS_H
#define MIP_KERNELS_INTERPOLATE_PATHS_H

#include "kernels/interpolate/runs.h"
#include "kernels/interpolate/scrolls.h"

enum { MIP_BEFORE, MIP_EARLIER, MIP_LATER, MIP_AFTER, MIP_SEEN_FRAMES };

typedef struct MipSeenPair {
    const MipPairFacts *facts; /* NULL if there is no such pair */
    const MipOverlayNote *overlays;
    const MipPoll *poll;
} MipSeenPair;

typedef struct MipClaimArgs {
    MipForeground foreground;
    MipSampling sampling;
    MipFrame frames[MIP_SEEN_FRAMES];
    MipSeenPair pairs[MIP_SEEN_FRAMES - 1]; /* each begins with the frame of its number */
    bool finds_all_overlays;                /* as in MipForegroundArgs */
} MipClaimArgs;

/* The pair's scroll, or zero. Text scrolls steadily, give or take the rounding to whole pixels; what the
 * camera passes seldom does. */
MIP_SHARED MipVector mip_steady_scroll(const MipClaimArgs *args)
{
    const MipVector scroll = mip_scroll(args->pairs[MIP_EARLIER].poll);
    if (!mip_length(scroll))
        return scroll;
    bool steady = true;
    for (int pair = MIP_BEFORE; pair <= MIP_LATER; pair += 2) {
        if (!mip_is_continuous(args->pairs[pair].facts))
            continue;
        const MipVector other = mip_scroll(args->pairs[pair].poll);
        const bool rounded = !((scroll.x | scroll.y | other.x | other.y) % MIP_PIXEL);
        steady &= mip_length(other) &&
                  mip_distance(other, scroll) <= (rounded ? (int)MIP_PIXEL : (int)MIP_SCROLL_TOLERANCE);
    }
    return steady ? scroll : mip_vector(0, 0);
}

/* Where a place in the earlier frame lies in each frame, relative to it, in 1/16 pixel. */
typedef struct MipPaths {
    MipVector overlay[MIP_SEEN_FRAMES], backdrop[MIP_SEEN_FRAMES];
    int first, last; /* the frames that show the overlay */
} MipPaths;

MIP_SHARED MipVector mip_backdrop_of(const MipClaimArgs *args, MipItem item, int pair)
{
    return mip_widen(
        args->pairs[pair].overlays[mip_block_index(args->foreground.grid, 0, item.x, item.y)].backdrop);
}

/* Through the frames from `first` to `last`. */
MIP_SHARED MipPaths mip_paths(const MipClaimArgs *args, MipItem item, MipVector scroll, int first, int last)
{
    MipPaths paths = {{{0, 0}, {0, 0}, scroll, scroll}, {{0, 0}}, first, last};
    paths.backdrop[MIP_LATER] = mip_backdrop_of(args, item, MIP_EARLIER);
    if (first == MIP_BEFORE) {
        paths.backdrop[MIP_BEFORE] = mip_times(mip_backdrop_of(args, item, MIP_BEFORE), -1);
        if (mip_length(scroll))
            paths.overlay[MIP_BEFORE] = mip_times(mip_scroll(args->pairs[MIP_BEFORE].poll), -1);
    }
    if (last == MIP_AFTER) {
        paths.backdrop[MIP_AFTER] =
            mip_add(paths.backdrop[MIP_LATER], mip_backdrop_of(args, item, MIP_LATER));
        if (mip_length(scroll))
            paths.overlay[MIP_AFTER] = mip_add(scroll, mip_scroll(args->pairs[MIP_LATER].poll));
    }
    return paths;
}

/* What the evidence says of a block. */
typedef struct MipOverlay {
    bool exists;
    MipVector scroll;
    int first, last; /* the frames that show it */
} MipOverlay;

/* The evidence for a still overlay around a block. Where it is strong it reaches further, to the letters that
 * stand before their own colour. */
MIP_SHARED int mip_still_evidence(const MipClaimArgs *args, MipItem item, int pair)
{
    const MipGrid grid = args->foreground.grid;
    const MipOverlayNote *notes = args->pairs[pair].overlays;
    if (!args->finds_all_overlays)
        return mip_evidence_around(notes, grid, item, mip_vector(item.x, item.y), false);
    int most = 0;
    MIP_SHARE (i, item, 0, 9) {
        const int at = mip_block_index(grid, 0, item.x + (i % 3 - 1) * (MIP_VICINITY_COLUMNS / 2 + 1),
                                       item.y + i / 3 - 1);
        most = mip_max(most, notes[at].still_around >> (i != 4));
    }
    return mip_team_max(item, most);
}

/* Scrolling text counts where it is in either frame. */
MIP_SHARED int mip_scroll_evidence(const MipForeground *foreground, MipItem item, MipVector scroll)
{
    const MipGrid grid = foreground->grid;
    const MipVector block = mip_vector(item.x, item.y),
                    source = mip_subtract(block, mip_scale(scroll, 1, 4 + mip_picture_shift(grid)));
    return mip_max(mip_evidence_around(foreground->overlays, grid, item, block, true),
                   mip_evidence_around(foreground->overlays, grid, item, source, true));
}

/* Two frames can agree by chance. So a still overlay must show in the pair before or after too, if there is
 * one in which something moves behind it. */
MIP_SHARED MipOverlay mip_confirm_still(const MipClaimArgs *args, MipItem item)
{
    MipOverlay overlay = {!mip_is_continuous(args->pairs[MIP_BEFORE].facts) &&
                              !mip_is_continuous(args->pairs[MIP_LATER].facts),
                          {0, 0},
                          MIP_EARLIER,
                          MIP_LATER};
    for (int pair = MIP_BEFORE; pair <= MIP_LATER; pair += 2) {
        if (!mip_is_continuous(args->pairs[pair].facts))
            continue;
        const bool shows = 2 * mip_still_evidence(args, item, pair) >= MIP_LEAST_STILL_EVIDENCE;
        overlay.exists |= shows || mip_length(mip_backdrop_of(args, item, pair)) < MIP_PIXEL / 4;
        overlay.first -= shows && pair == MIP_BEFORE;
        overlay.last += shows && pair == MIP_LATER;
    }
    return overlay;
}

MIP_SHARED MipOverlay mip_find_overlay(const MipClaimArgs *args, MipItem item)
{
    const MipOverlay none = {false};
    if (args->pairs[MIP_EARLIER].facts->cut)
        return none;
    const MipVector scroll = mip_steady_scroll(args);
    const int still = mip_still_evidence(args, item, MIP_EARLIER);
    if (mip_length(scroll) &&
        mip_scroll_evidence(&args->foreground, item, scroll) >= mip_max(still, MIP_LEAST_SCROLL_EVIDENCE)) {
        const MipOverlay scrolling = {true, scroll,
                                      MIP_EARLIER - mip_is_continuous(args->pairs[MIP_BEFORE].facts),
                                      MIP_LATER + mip_is_continuous(args->pairs[MIP_LATER].facts)};
        return scrolling;
    }
    return still >= MIP_LEAST_STILL_EVIDENCE ? mip_confirm_still(args, item) : none;
}

/* The active area in a component's plane. */
MIP_SHARED MipRect mip_active_samples(const MipClaimArgs *args, int component)
{
    return mip_area_in_component(args->pairs[MIP_EARLIER].facts->active, &args->frames[MIP_EARLIER],
                                 args->sampling, component);
}

MIP_SHARED MipRuns mip_block_runs(const MipClaimArgs *args, MipItem item, int component, MipRect area)
{
    const int shift = mip_picture_shift(args->foreground.grid);
    return mip_runs(item, mip_subtract(mip_vector(shift, shift), mip_subsampling(args->sampling, component)),
                    area);
}

#endif

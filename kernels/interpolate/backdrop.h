/* The motion behind an overlay. A block that holds text follows the text, or settles between the two motions.
 * It gets the backdrop's vector instead, since the overlay is put on after compensation. */
#ifndef MIP_KERNELS_INTERPOLATE_BACKDROP_H
#define MIP_KERNELS_INTERPOLATE_BACKDROP_H

#include "kernels/interpolate/runs.h"
#include "kernels/interpolate/scrolls.h"
#include "kernels/interpolate/strokes.h"

/* How badly `v` fits every other row of the block's matching area, in cost units. A pixel counts if neither
 * of its ends keeps its level along the overlay's motion. Differences are capped, because that lets some of
 * the overlay through, and a row of middling ones keeps a few pixels from deciding. */
MIP_SHARED_CALL int mip_backdrop_cost(const MipForegroundArgs *args, MipItem item, MipVector overlay,
                                      MipVector v)
{
    const int level = args->foreground.grid.level, side = 2 * MIP_FOREGROUND_SIDE, runs = side / MIP_RUN;
    const MipSurface earlier = args->pair.earlier, later = args->pair.later;
    const MipRect area = mip_shrink_rect(args->pair.facts->active, args->pair.full_size, level, level);
    const MipVector none = mip_vector(0, 0), with_overlay = mip_scale(overlay, 1, 4 + level),
                    with_backdrop = mip_scale(v, 1, level);
    int sum = 0, count = 0;
    MIP_SHARE (run, item, 0, runs * side / 2) {
        const MipVector start = mip_vector(item.x * MIP_FOREGROUND_SIDE - side / 4 + run % runs * MIP_RUN,
                                           item.y * MIP_FOREGROUND_SIDE - side / 4 + run / runs * 2),
                        end = mip_add(start, mip_whole_pixels(with_backdrop));
        const MipRun own = mip_stored_run(earlier, 8, start.x, start.y),
                     own_later = mip_stored_run(later, 8, start.x + with_overlay.x, start.y + with_overlay.y),
                     target = mip_stored_run(later, 8, end.x, end.y),
                     target_earlier =
                         mip_stored_run(earlier, 8, end.x - with_overlay.x, end.y - with_overlay.y),
                     moved = mip_bilinear_run(later, 8, start, with_backdrop),
                     begins_within = mip_run_within(area, start, none),
                     ends_within = mip_run_within(area, end, none);
        MIP_ALONG_RUN (i) {
            const int counts = begins_within.at[i] & ends_within.at[i] &
                               (mip_abs(own.at[i] - own_later.at[i]) > MIP_STILL_NOISE) &
                               (mip_abs(target.at[i] - target_earlier.at[i]) > MIP_STILL_NOISE);
            sum += counts * mip_min(mip_abs(own.at[i] - moved.at[i]), MIP_MISMATCH_CAP);
            count += counts;
        }
    }
    return (mip_team_sum(item, sum) + MIP_FOREGROUND_SIDE * MIP_MISMATCH_CAP / 2) * MIP_COST_ONE /
           (mip_team_sum(item, count) + MIP_FOREGROUND_SIDE);
}

/* The blocks whose vectors are tried. Above and below a line of text the backdrop is near; from within
 * credits it is far to the side. */
MIP_TABLE int8_t mip_backdrop_places[][2] = {{0, 0},  {0, -2}, {0, 2},   {1, -4}, {-1, 4},
                                             {-4, 0}, {4, 0},  {-12, 1}, {12, -1}};

/* `guess` if nothing is clearly better. */
MIP_SHARED MipMotion mip_search_backdrop(const MipForegroundArgs *args, MipItem item, MipVector overlay,
                                         MipVector guess)
{
    MipMotion best = mip_motion(guess, mip_backdrop_cost(args, item, overlay, guess));
    int to_beat = mip_are_apart(overlay, guess) ? best.cost - MIP_SURROUNDINGS_BONUS : INT32_MAX;
    for (size_t i = 0; i < MIP_COUNT(mip_backdrop_places) && to_beat > 0; i++) {
        const MipVector v = mip_widen(mip_overlay_note(&args->foreground, item.x + mip_backdrop_places[i][0],
                                                       item.y + mip_backdrop_places[i][1])
                                          ->found[0]);
        if (!mip_are_apart(overlay, v) || !mip_distance(v, guess))
            continue;
        const int cost = mip_backdrop_cost(args, item, overlay, v);
        if (cost < to_beat) {
            best = mip_motion(v, cost);
            to_beat = cost;
        }
    }
    return best;
}

/* The first of a field's blocks whose centre lies in or after a block of the foreground's, along one axis. */
MIP_SHARED int mip_first_block_from(MipGrid field, MipGrid foreground, int block)
{
    const int shift = mip_picture_shift(field);
    return ((block << mip_picture_shift(foreground)) + (1 << shift >> 1) - 1) >> shift;
}

/* Of the field's blocks whose centre lies in the item. */
MIP_SHARED void mip_replace_motion(MipField field, MipGrid grid, MipItem item, int direction,
                                   MipMotion motion)
{
    if (!field.blocks || (direction && field.bilateral))
        return;
    const MipVector v = mip_scale(mip_vector_of(motion), direction ? -1 : 1, field.grid.level);
    const int right = mip_min(mip_first_block_from(field.grid, grid, item.x + 1), field.grid.columns),
              bottom = mip_min(mip_first_block_from(field.grid, grid, item.y + 1), field.grid.rows);
    MIP_SHARE (row, item, mip_first_block_from(field.grid, grid, item.y), bottom) {
        for (int column = mip_first_block_from(field.grid, grid, item.x); column < right; column++)
            field.blocks[mip_block_index(field.grid, direction, column, row)] = mip_motion(v, motion.cost);
    }
}

MIP_SHARED void mip_mend_fields(const MipForegroundArgs *args, MipItem item, MipVector overlay,
                                MipMotion backdrop)
{
    const MipOverlayNote *note = mip_overlay_note(&args->foreground, item.x, item.y);
    for (int direction = 0; direction < 2; direction++) {
        if (mip_backdrop_cost(args, item, overlay, mip_widen(note->found[direction])) <
            backdrop.cost + MIP_LEAST_BACKDROP_GAIN)
            continue;
        mip_replace_motion(args->motion, args->foreground.grid, item, direction, backdrop);
        mip_replace_motion(args->split, args->foreground.grid, item, direction, backdrop);
    }
}

/* Finds the evidence for the elected scroll. Where there is some for either kind of overlay, it also finds
 * the backdrop's motion and the strokes' colour. It reads vectors only from notes, and writes only the fields
 * of its own note that its neighbours do not read. Unless it `may_search`, it leaves a block with evidence
 * alone and returns false. */
MIP_SHARED_INLINE bool mip_settle(const MipForegroundArgs *args, MipItem item, bool may_search)
{
    const MipForeground *foreground = &args->foreground;
    MipOverlayNote *note = mip_overlay_note(foreground, item.x, item.y);
    const MipVector scroll = mip_scroll(foreground->poll), own = mip_widen(note->found[0]),
                    around = mip_widen(note->backdrop),
                    around_scroll =
                        mip_are_apart(scroll, around) ? around : mip_widen(foreground->poll->camera);
    const int still =
        mip_evidence_around(foreground->overlays, foreground->grid, item, mip_vector(item.x, item.y), false);
    MipVector backdrop = mip_departs(args, own, mip_vector(0, 0)) ? own : around;
    int scrolling = 0;
    if (mip_length(scroll)) {
        backdrop = mip_are_apart(scroll, backdrop) ? backdrop : around_scroll;
        scrolling =
            mip_evidence(mip_count_block(args, item, scroll, backdrop), foreground->grid.level, false);
    }
    const bool scrolls = scrolling > mip_max(note->still, 0);
    if (scrolls || 2 * still >= MIP_LEAST_STILL_EVIDENCE) {
        if (!may_search)
            return false;
        const MipVector overlay = scrolls ? scroll : mip_vector(0, 0);
        const MipMotion found = mip_search_backdrop(args, item, overlay, scrolls ? around_scroll : around);
        backdrop = mip_vector_of(found);
        mip_measure_strokes(args, item, overlay, backdrop);
        /* A scroll has only the block's own evidence so far, and text fills a third of a vicinity. */
        if ((scrolls ? scrolling * MIP_VICINITY_COLUMNS : still) >= MIP_REPLACING_EVIDENCE)
            mip_mend_fields(args, item, overlay, found);
    }
    mip_team_wait(item);
    if (item.lane == 0) {
        note->backdrop = mip_shorten(backdrop);
        note->scrolling = (int8_t)scrolling;
        note->still_around = (int16_t)still;
    }
    return true;
}

MIP_SHARED void mip_pass_settle(const MipForegroundArgs *args, MipItem item)
{
    mip_settle(args, item, true);
}

MIP_SHARED bool mip_dismiss_settle(const MipForegroundArgs *args, MipItem item)
{
    return mip_settle(args, item, false);
}

#endif

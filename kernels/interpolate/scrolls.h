/* Credits and tickers. They move as one, exactly across or down, so the blocks that show stray edges search
 * those two lines and vote; the winning speed then holds for the whole picture. */
#ifndef MIP_KERNELS_INTERPOLATE_SCROLLS_H
#define MIP_KERNELS_INTERPOLATE_SCROLLS_H

#include "kernels/interpolate/overlays.h"

MIP_SHARED MipVector mip_along(int axis, int speed)
{
    return axis ? mip_vector(0, speed) : mip_vector(speed, 0);
}

/* The elected motion, or zero. Most text scrolls by whole pixels, and stays sharpest if that is kept. */
MIP_SHARED MipVector mip_scroll(const MipPoll *poll)
{
    const int votes = (int)(poll->lead >> 16), bin = (int)(poll->lead & 0xffff);
    if (votes < MIP_LEAST_VOTES)
        return mip_vector(0, 0);
    const uint32_t count = (uint32_t)(poll->bins[bin] >> 32), sum = (uint32_t)poll->bins[bin];
    const int speed =
        (bin % MIP_AXIS_BINS - MIP_AXIS_BINS / 2 - 1) * MIP_PIXEL + (int)((sum + count / 2) / count);
    const int whole = mip_round_shift(speed, 4) * MIP_PIXEL;
    return mip_along(bin / MIP_AXIS_BINS, mip_abs(speed - whole) <= MIP_PIXEL / 8 ? whole : speed);
}

/* A vote goes to the whole speeds on both sides of it. A bin's total only grows, so the greatest that any
 * voter sees is the greatest in the end, in whatever order they come. */
MIP_SHARED void mip_cast_votes(MipPoll *poll, int axis, int speed, int votes)
{
    for (int above = 0; above < 2; above++) {
        const int bin = axis * MIP_AXIS_BINS + MIP_AXIS_BINS / 2 + (speed >> 4) + above,
                  place = (speed & 15) + !above * MIP_PIXEL;
        const uint64_t before =
            mip_atomic_add(&poll->bins[bin], (uint64_t)votes << 32 | (uint64_t)(votes * place));
        mip_atomic_max(&poll->lead,
                       (uint32_t)mip_min((int)(before >> 32) + votes, 0xffff) << 16 | (uint32_t)bin);
    }
}

/* Ranks hold the cost, then the axis, then the speed. */
MIP_SHARED_INLINE uint64_t mip_rank_speed(const MipMatcher *matcher, uint64_t best, int axis, int speed)
{
    const uint64_t rank = (uint64_t)mip_match_cost(matcher, mip_along(axis, speed)) << 32 |
                          (uint64_t)axis << 16 | (uint16_t)speed;
    return rank < best ? rank : best;
}

/* Whether the block two before or behind this one moves with the scroll as a whole. That is no text with a
 * backdrop between its strokes but a figure, which blocks follow better than a matte does. A flat block fits
 * any motion, so it must also differ along the backdrop's, or as far the other way. Vectors are on the grid's
 * level. */
MIP_SHARED bool mip_borders_solid(const MipForegroundArgs *args, MipItem item, int axis, MipVector scroll,
                                  MipVector backdrop)
{
    const MipGrid grid = args->foreground.grid;
    int solid = 0;
    MIP_SHARE (side, item, 0, 2) {
        const MipVector away = mip_along(axis, side ? 2 : -2);
        const MipMatcher matcher =
            mip_matcher(&args->pair, false, grid, 0, mip_clamp(item.x + away.x, 0, grid.columns - 1),
                        mip_clamp(item.y + away.y, 0, grid.rows - 1));
        const int other = mip_max(mip_match_cost(&matcher, backdrop),
                                  mip_match_cost(&matcher, mip_subtract(mip_times(scroll, 2), backdrop)));
        solid |= mip_match_cost(&matcher, scroll) <= MIP_STILL_NOISE * MIP_COST_ONE &&
                 other > MIP_STEADY_MARGIN * MIP_COST_ONE / 2;
    }
    return mip_team_max(item, solid);
}

/* Every other block is enough. */
MIP_SHARED bool mip_may_vote(const MipForeground *foreground, MipItem item)
{
    return (item.x + item.y) % 2 == 0 && mip_overlay_note(foreground, item.x, item.y)->may_scroll;
}

/* Whole pixels of the grid's level, then quarters at full size. */
MIP_SHARED void mip_vote_on_scroll(const MipForegroundArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->foreground;
    if (!mip_may_vote(foreground, item))
        return;
    const int level = foreground->grid.level;
    const MipVector backdrop = mip_widen(mip_overlay_note(foreground, item.x, item.y)->backdrop);
    const MipMatcher coarse = mip_matcher(&args->pair, false, foreground->grid, 0, item.x, item.y);
    uint64_t best = MIP_NO_RANK;
    MIP_SHARE (i, item, 0, 4 * MIP_SCROLL_REACH) {
        const int axis = i % 2, speed = (i / 4 + 1) * (i & 2 ? -MIP_PIXEL : MIP_PIXEL);
        if (mip_are_apart(mip_along(axis, speed), mip_scale(backdrop, 1, level)))
            best = mip_rank_speed(&coarse, best, axis, speed);
    }
    best = mip_team_min(item, best);

    const int axis = (int)(best >> 16 & 1), rough = (int16_t)best * (1 << level), steps = 3 << level;
    const MipLevelPair full = {args->luma[0], args->luma[1], NULL, args->pair.facts, args->pair.full_size};
    MipGrid grid = foreground->grid;
    grid.block_shift += level;
    grid.level = 0;
    const MipMatcher fine = mip_matcher(&full, false, grid, 0, item.x, item.y);
    best = MIP_NO_RANK;
    MIP_SHARE (i, item, -steps, steps + 1)
        best = mip_rank_speed(&fine, best, axis, rough + i * MIP_PIXEL / 4);
    const int speed = (int16_t)mip_team_min(item, best);
    const MipVector scroll = mip_along(axis, speed);
    if (mip_abs(speed) < MIP_PIXEL || !mip_are_apart(scroll, backdrop) ||
        !mip_are_apart(scroll, mip_widen(foreground->poll->camera)) ||
        mip_borders_solid(args, item, axis, mip_scale(scroll, 1, level), mip_scale(backdrop, 1, level)))
        return;
    const int votes = mip_evidence(mip_count_block(args, item, scroll, backdrop), 0, true);
    /* Letters that stand still also match their neighbours in the line. */
    const int still =
        mip_evidence_around(foreground->overlays, foreground->grid, item, mip_vector(item.x, item.y), false);
    if (item.lane == 0 && votes > mip_max(still / MIP_VICINITY_COLUMNS, 0))
        mip_cast_votes(foreground->poll, axis, speed, votes);
}

#endif

/* A cut in part of the picture: in an inset, or in one part of a split screen. Wild motion leaves a region
 * unexplained too, so the region must also end at straight lines. */
#ifndef MIP_KERNELS_MOTION_INSET_H
#define MIP_KERNELS_MOTION_INSET_H

#include "kernels/motion/votes.h"

typedef struct MipBallot {
    const MipVote *votes;
    MipGrid grid;
    MipField motion;
    MipLevelPair pair; /* on which edges are looked for */
    int level;         /* of that pair, at most the grid's */
} MipBallot;

/* Blocks are counted along the grid's longer side, and across it. */
MIP_SHARED int mip_lead_at(const MipBallot *ballot, int along, int across)
{
    const MipGrid grid = ballot->grid;
    return mip_lead(ballot->votes[grid.columns >= grid.rows ? across * grid.columns + along
                                                            : along * grid.columns + across]);
}

/* Most pairs end here: an inset that cuts has a square of four blocks whose votes are mostly hopeless. */
MIP_SHARED bool mip_may_have_inset(const MipBallot *ballot, MipItem item)
{
    const int columns = ballot->grid.columns;
    int greatest = 0;
    MIP_SHARE (i, item, 0, columns * (ballot->grid.rows - 1)) {
        const MipVote *votes = ballot->votes + i;
        if (i % columns < columns - 1)
            greatest = mip_max(greatest, votes[0].hopeless + votes[1].hopeless + votes[columns].hopeless +
                                             votes[columns + 1].hopeless);
    }
    return mip_team_max(item, greatest) >= MIP_LEAST_HOPELESS;
}

/* The rectangle of blocks with the greatest lead. Each lane takes bands of the grid, and runs along them. */
MIP_SHARED MipRect mip_leading_blocks(const MipBallot *ballot, MipItem item)
{
    const MipGrid grid = ballot->grid;
    const int length = mip_max(grid.columns, grid.rows), breadth = mip_min(grid.columns, grid.rows);
    uint64_t best = UINT64_MAX; /* minus the lead, then four coordinates; a grid is at most 2048 by 12 */
    MIP_SHARE (band, item, 0, breadth * breadth) {
        const int near = band / breadth, far = band % breadth + 1;
        int lead = 0, start = 0;
        for (int along = 0; along < length && near < far; along++) {
            start = lead > 0 ? start : along;
            lead = mip_max(lead, 0);
            for (int across = near; across < far; across++)
                lead += mip_lead_at(ballot, along, across);
            const uint64_t rank = (uint64_t)(INT32_MAX - mip_max(lead, 0)) << 32 |
                                  (uint64_t)(along + 1) << 20 | (uint64_t)(start << 8 | near << 4 | far);
            best = rank < best ? rank : best;
        }
    }
    best = mip_team_min(item, best);
    const int end = (int)(best >> 20 & 4095), start = (int)(best >> 8 & 4095), near = (int)(best >> 4 & 15),
              far = (int)(best & 15);
    const MipRect wide = {start, near, end, far}, tall = {near, start, far, end};
    return grid.columns >= grid.rows ? wide : tall;
}

MIP_SHARED bool mip_is_hopeless(const MipBallot *ballot, MipRect blocks, MipItem item)
{
    const int columns = blocks.right - blocks.left, count = columns * (blocks.bottom - blocks.top);
    int hopeless = 0;
    MIP_SHARE (i, item, 0, count)
        hopeless +=
            ballot
                ->votes[mip_block_index(ballot->grid, 0, blocks.left + i % columns, blocks.top + i / columns)]
                .hopeless;
    return MIP_HOPELESS_OF_ALL * mip_team_sum(item, hopeless) >= 2 * count;
}

/* A side of a rectangle, left, top, right or bottom, if it lay at `at` and ran from `first` to `end`. */
typedef struct MipSide {
    int edge, at, first, end;
} MipSide;

/* A pixel `inwards` lines from the side. */
MIP_SHARED MipVector mip_beside(MipSide side, int inwards, int along)
{
    const int at = side.edge < 2 ? side.at + inwards : side.at - 1 - inwards;
    return side.edge % 2 ? mip_vector(along, at) : mip_vector(at, along);
}

/* Bilinear. */
MIP_SHARED int mip_moved_pixel(MipSurface luma, MipVector pixel, MipVector v)
{
    const int x = mip_clamp(pixel.x + (v.x >> 4), 0, luma.width - 2),
              y = mip_clamp(pixel.y + (v.y >> 4), 0, luma.height - 2);
    const MipMatchArea area = {NULL, luma.data, luma.stride, 1, 1, v.x & 15, v.y & 15};
    return mip_displaced_sample(area, x, y);
}

/* Sums of differences, if pixels stood still and if they moved out of the earlier or the later frame. What
 * passes behind an inset is seen in only one of the two. */
typedef struct MipMisfits {
    int still, forward, backward;
} MipMisfits;

MIP_SHARED void mip_add_misfits(MipMisfits *sums, const MipLevelPair *pair, MipVector pixel,
                                const MipVector v[2])
{
    const int a = mip_pixel(pair->earlier, pixel.x, pixel.y), b = mip_pixel(pair->later, pixel.x, pixel.y);
    sums->still += mip_min(mip_abs(a - b), MIP_GREATEST_MISFIT);
    sums->forward += mip_min(mip_abs(a - mip_moved_pixel(pair->later, pixel, v[0])), MIP_GREATEST_MISFIT);
    sums->backward += mip_min(mip_abs(b - mip_moved_pixel(pair->earlier, pixel, v[1])), MIP_GREATEST_MISFIT);
}

MIP_SHARED int mip_least_misfit(MipMisfits sums, MipItem item)
{
    return mip_min(mip_team_sum(item, sums.still),
                   mip_min(mip_team_sum(item, sums.forward), mip_team_sum(item, sums.backward)));
}

/* How badly the motion of the surroundings fits on either side of a line. */
typedef struct MipOutline {
    int inside, outside;
} MipOutline;

MIP_SHARED_CALL MipOutline mip_outline(const MipBallot *ballot, MipSide side, int points, MipItem item)
{
    MipMisfits inside = {0, 0, 0}, outside = {0, 0, 0};
    MIP_SHARE (point, item, 0, points) {
        const int along = side.first + (2 * point + 1) * (side.end - side.first) / (2 * points);
        const MipVector beyond =
            mip_times(mip_beside(side, -MIP_SURROUND_DISTANCE, along), 1 << ballot->level);
        const MipVector v[2] = {
            mip_scale(mip_vector_of(mip_motion_at(ballot->motion, 0, beyond)), 1, ballot->level),
            mip_scale(mip_vector_of(mip_motion_at(ballot->motion, 1, beyond)), -1, ballot->level)};
        mip_add_misfits(&inside, &ballot->pair, mip_beside(side, 0, along), v);
        mip_add_misfits(&outside, &ballot->pair, mip_beside(side, -2, along), v);
    }
    const MipOutline outline = {mip_least_misfit(inside, item), mip_least_misfit(outside, item)};
    return outline;
}

/* Where from `low` to `high` the side is outlined best. Each lane takes lines of its own, and every other one
 * will do. */
MIP_SHARED int mip_find_outline(const MipBallot *ballot, MipSide side, int low, int high, MipItem item)
{
    const MipItem alone = {0, 0, 0, 0, 1, 0};
    uint64_t best = (uint64_t)INT32_MAX << 32 | (uint64_t)low;
    MIP_SHARE (i, item, 0, (high - low) / 2 + 1) {
        side.at = low + 2 * i;
        const MipOutline outline = mip_outline(ballot, side, MIP_SOUGHT_POINTS, alone);
        const uint64_t rank =
            (uint64_t)(256 * (outline.outside + MIP_OUTLINE_NOISE * MIP_SOUGHT_POINTS) / (outline.inside + 1))
                << 32 |
            (uint64_t)side.at;
        best = rank < best ? rank : best;
    }
    return (int)(mip_team_min(item, best) & INT32_MAX);
}

/* The misfit inside the side, in quarters of that outside. It is 0 unless each half of the side shows a
 * change, which a ball that touches it does not. */
MIP_SHARED int mip_outline_strength(const MipBallot *ballot, MipSide side, MipItem item)
{
    const int middle = (side.first + side.end) / 2, noise = MIP_OUTLINE_NOISE * MIP_LINE_POINTS;
    MipOutline outline = {0, 0};
    for (int i = 0; i < 2; i++) {
        const MipSide part = {side.edge, side.at, i ? middle : side.first, i ? side.end : middle};
        const MipOutline half = mip_outline(ballot, part, MIP_LINE_POINTS / 2, item);
        if (2 * half.inside < noise)
            return 0;
        outline.inside += half.inside;
        outline.outside += half.outside;
    }
    return 4 * outline.inside / (outline.outside + noise);
}

/* At full size; empty if there is none. */
MIP_SHARED MipRect mip_cut_inset(const MipBallot *ballot, MipItem item)
{
    const MipRect none = {0, 0, 0, 0};
    if (!mip_may_have_inset(ballot, item))
        return none;
    const MipLevelPair *pair = &ballot->pair;
    const MipRect blocks = mip_leading_blocks(ballot, item), active = pair->facts->active,
                  bounds = mip_shrink_rect(active, pair->full_size, ballot->level, ballot->level);
    if (!mip_is_hopeless(ballot, blocks, item))
        return none;
    const int block = 1 << (mip_picture_shift(ballot->grid) - ballot->level), reach = block * 3 / 2;
    const int borders[4] = {bounds.left, bounds.top, bounds.right, bounds.bottom};
    int sides[4] = {blocks.left * block, blocks.top * block, blocks.right * block, blocks.bottom * block};
    int outlined = 0; /* a bit for each side */
    for (int edge = 0; edge < 4; edge++) {
        /* Blocks that an inset only touches vote with it, so the ends of a side are left out. */
        const int axis = edge % 2;
        MipSide side = {edge, 0, mip_max(sides[!axis], borders[!axis]) + block / 2,
                        mip_min(sides[!axis + 2], borders[!axis + 2]) - block / 2};
        side.at =
            mip_find_outline(ballot, side, mip_max(sides[edge] - reach, borders[axis] + MIP_NEAREST_OUTLINE),
                             mip_min(sides[edge] + reach, borders[axis + 2] - MIP_NEAREST_OUTLINE), item);
        const bool near_border = mip_abs(sides[edge] - borders[edge]) <= block;
        const bool found = mip_outline_strength(ballot, side, item) >= MIP_OUTLINE_QUARTERS - !near_border;
        if (!found && !near_border)
            return none;
        sides[edge] = found ? side.at : borders[edge];
        outlined |= found << edge;
    }
    if (!outlined || mip_min(sides[2] - sides[0], sides[3] - sides[1]) < reach)
        return none;
    /* A short piece of any object's outline may be straight; an inset's is so from corner to corner. */
    for (int edge = 0; edge < 4; edge++) {
        const MipSide side = {edge, sides[edge], sides[!(edge % 2)], sides[!(edge % 2) + 2]};
        if (outlined >> edge & 1 && mip_outline_strength(ballot, side, item) < MIP_OUTLINE_QUARTERS)
            return none;
    }
    /* A line more, since a codec or the pyramid blurs the edge. */
    const int scale = 1 << ballot->level;
    const MipRect inset = {(sides[0] - 1) * scale, (sides[1] - 1) * scale, (sides[2] + 1) * scale,
                           (sides[3] + 1) * scale};
    return inset;
}

#endif

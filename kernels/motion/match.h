/* Matching one block: the cost of a vector, and choosing among candidates. */
#ifndef MIP_KERNELS_MOTION_MATCH_H
#define MIP_KERNELS_MOTION_MATCH_H

#include "kernels/motion/sums.h"

#ifndef MIP_MATCH_SAD
#define MIP_MATCH_SAD mip_match_sad
#define MIP_MATCH_MOMENTS mip_match_moments
#endif

typedef struct MipMatcher {
    const uint8_t *from, *to;
    int stride;
    MipRect bounds;   /* pixels beyond it say nothing about motion */
    MipVector corner; /* of the area */
    int side;
    int cost_per_difference; /* in 1/4096 cost unit */
    int outside_difference;  /* what a pixel counts that has an end outside the bounds, in cost units */
    bool bilateral;
} MipMatcher;

MIP_SHARED MipMatcher mip_matcher(const MipLevelPair *pair, bool relit, MipGrid grid, int direction,
                                  int column, int row)
{
    const uint8_t *later = relit ? pair->relit : pair->later.data;
    const int margin = (grid.match_side - (1 << grid.block_shift)) / 2;
    const MipMatcher matcher = {
        direction ? later : pair->earlier.data,
        direction ? pair->earlier.data : later,
        pair->earlier.stride,
        mip_shrink_rect(pair->facts->active, pair->full_size, grid.level, grid.level),
        {(column << grid.block_shift) - margin, (row << grid.block_shift) - margin},
        grid.match_side,
        (MIP_COST_ONE << 12) / (grid.match_side * grid.match_side),
        MIP_OUTSIDE_LEVELS * MIP_COST_ONE,
        false,
    };
    return matcher;
}

/* The part of the area, widened by `margin`, that has both ends inside the bounds. It may be empty. */
MIP_SHARED_INLINE MipMatchArea mip_match_area(const MipMatcher *matcher, MipVector v, int margin)
{
    const MipRect bounds = matcher->bounds;
    const MipVector whole = mip_vector(v.x >> 4, v.y >> 4), fraction = mip_vector(v.x & 15, v.y & 15);
    const MipVector corner =
        matcher->bilateral ? mip_subtract(matcher->corner, mip_scale(v, 1, 5)) : matcher->corner;
    const int left = mip_max(corner.x - margin, bounds.left - mip_min(whole.x, 0));
    const int top = mip_max(corner.y - margin, bounds.top - mip_min(whole.y, 0));
    const int right =
        mip_min(corner.x + matcher->side + margin, bounds.right - mip_max(whole.x + (fraction.x != 0), 0));
    const int bottom =
        mip_min(corner.y + matcher->side + margin, bounds.bottom - mip_max(whole.y + (fraction.y != 0), 0));
    MipMatchArea area = {matcher->from, matcher->to, matcher->stride, 0, 0, fraction.x, fraction.y};
    if (left < right && top < bottom) {
        area.a += top * matcher->stride + left;
        area.b += (top + whole.y) * matcher->stride + left + whole.x;
        area.width = right - left;
        area.height = bottom - top;
    }
    return area;
}

/* The mean absolute difference over the area, in cost units. */
MIP_SHARED_INLINE int mip_match_cost(const MipMatcher *matcher, MipVector v)
{
    const MipMatchArea area = mip_match_area(matcher, v, 0);
    const int outside = matcher->side * matcher->side - area.width * area.height;
    const int sum =
        (area.width ? MIP_MATCH_SAD(area) : 0) + outside * matcher->outside_difference / MIP_COST_ONE;
    return sum * matcher->cost_per_difference >> 12;
}

/* The search of one block. A vector's score is its cost plus a penalty for parting from the eight
 * neighbours, and a candidate must score strictly less than the best so far to replace it. */
typedef struct MipEstimate {
    MipItem item;
    MipMatcher matcher;
    int neighbours_x[8], neighbours_y[8];
    int smoothness;  /* in 1/16 */
    bool fractional; /* else vectors keep their fraction but are matched at the nearest whole pixel */
    int limit;       /* of each component */
    MipVector best;
    int best_score;
} MipEstimate;

enum { MIP_NO_SCORE = (1 << 20) - 1 };

/* Steep for the first pixel, which keeps surfaces together, and gentle beyond, which lets objects part. */
MIP_SHARED_INLINE int mip_penalty(const MipEstimate *estimate, MipVector v)
{
    int sum = 0;
    MIP_KEEP_LOOP
    for (int i = 0; i < 8; i++) {
        const int distance =
            mip_abs(v.x - estimate->neighbours_x[i]) + mip_abs(v.y - estimate->neighbours_y[i]);
        sum += mip_min(distance, MIP_PIXEL) + (distance >> 4);
    }
    return sum * estimate->smoothness >> 4;
}

/* Candidates of one round are ranked by score, then length, then y and x, so their order does not matter. */
#define MIP_NO_RANK UINT64_MAX

MIP_SHARED_INLINE uint64_t mip_consider(const MipEstimate *estimate, uint64_t best_rank, MipVector v)
{
    if (mip_max(mip_abs(v.x), mip_abs(v.y)) > estimate->limit)
        return best_rank;
    const int penalty = mip_penalty(estimate, v);
    if (penalty >= estimate->best_score)
        return best_rank;

    const int score =
        penalty + mip_match_cost(&estimate->matcher,
                                 estimate->fractional ? v : mip_times(mip_whole_pixels(v), MIP_PIXEL));
    const uint64_t rank = (uint64_t)score << 44 | (uint64_t)(mip_length(v) >> 3) << 32 |
                          (uint64_t)(v.y + 32768) << 16 | (uint64_t)(v.x + 32768);
    return rank < best_rank ? rank : best_rank;
}

/* Ends a round. True if the best vector changed. */
MIP_SHARED bool mip_conclude(MipEstimate *estimate, uint64_t rank)
{
    rank = mip_team_min(estimate->item, rank);
    if ((int)(rank >> 44) >= estimate->best_score)
        return false;
    estimate->best_score = (int)(rank >> 44);
    estimate->best = mip_vector((int)(rank & 0xffff) - 32768, (int)(rank >> 16 & 0xffff) - 32768);
    return true;
}

/* Every whole-pixel offset within `radius` of `centre`, which has been tried already. */
MIP_SHARED_INLINE bool mip_try_square(MipEstimate *estimate, MipVector centre, int radius)
{
    const int side = 2 * radius + 1, count = side * side - 1;
    uint64_t rank = MIP_NO_RANK;
    MipVector offset = mip_vector(-radius, -radius);
    int reached = 0;
    MIP_SHARE (i, estimate->item, 0, count) {
        const int place = i + (i >= count / 2);
        for (offset.x += place - reached; offset.x > radius; offset.x -= side)
            offset.y++;
        reached = place;
        rank = mip_consider(estimate, rank, mip_add(centre, mip_times(offset, MIP_PIXEL)));
    }
    return mip_conclude(estimate, rank);
}

#endif

/* The blocks' votes on whether a pair is a cut. */
#ifndef MIP_KERNELS_MOTION_VOTES_H
#define MIP_KERNELS_MOTION_VOTES_H

#include "kernels/motion/pan.h"

/* Of both directions of a block, in 1/64 level. */
typedef struct __attribute__((aligned(8))) MipVote {
    int16_t unexplained, explained;
    int16_t hopeless; /* how many of the two match hardly better than unrelated pictures would */
} MipVote;

typedef struct MipJudgeArgs {
    MipLevelPair pair; /* a coarse level, where noise has gone */
    MipGrid grid;
    MipField motion;
    int levels_above; /* up to the coarsest */
    MipVote *votes;
} MipJudgeArgs;

/* MIP_NO_SCORE if too little of the block stays in the picture. */
MIP_SHARED_CALL int mip_judged_cost(MipMatchArea area)
{
    return mip_min(area.width, area.height) < 2 * MIP_DETAIL_REACH
               ? MIP_NO_SCORE
               : MIP_MATCH_SAD(area) * MIP_COST_ONE / (area.width * area.height);
}

/* The cost of an area's first frame against itself a little way off. */
MIP_SHARED int mip_detail(MipMatchArea area)
{
    const int reach = MIP_DETAIL_REACH;
    area.fraction_x = area.fraction_y = 0;
    area.width -= reach;
    area.height -= reach;
    area.b = area.a + reach * area.stride + reach;
    const int falling = MIP_MATCH_SAD(area);
    area.a += reach;
    area.b -= reach;
    return (falling + MIP_MATCH_SAD(area)) * (MIP_COST_ONE / 2) / (area.width * area.height);
}

/* A block is explained if it matches the other frame better than it matches itself a little way off. That
 * is a ratio, so it holds for dark shots as for bright ones, down to the noise of rounding. */
MIP_SHARED MipVote mip_vote(const MipJudgeArgs *args, MipItem item, int direction)
{
    const MipPairFacts *facts = args->pair.facts;
    const MipMatcher matcher =
        mip_matcher(&args->pair, mip_is_fade(facts), args->grid, direction, item.x, item.y);
    const MipMotion motion =
        mip_motion_at(args->motion, direction, mip_block_centre(args->grid, item.x, item.y));
    const MipMatchArea moved =
        mip_match_area(&matcher, mip_scale(mip_vector_of(motion), direction ? -1 : 1, args->grid.level), 0);
    const MipMatchArea own = mip_match_area(&matcher, mip_vector(0, 0), 0);
    MipVote vote = {0, 0, 0};
    const int in_place = mip_judged_cost(own);
    if (in_place == MIP_NO_SCORE)
        return vote;
    const int detail = mip_detail(own);
    int cost = mip_min(mip_judged_cost(moved), in_place);
    /* A search of limited range may not have been allowed to follow the pan. */
    if (MIP_EXPLAINED_RATIO * cost >= detail + MIP_ROUNDING_NOISE)
        cost = mip_min(cost,
                       mip_judged_cost(mip_match_area(
                           &matcher, mip_times(mip_fast_pan(facts, direction), 1 << args->levels_above), 0)));
    /* Flat blocks abstain, unless they change; strong edges get no more than one vote. */
    const int weight = mip_clamp(mip_max(detail, cost) - MIP_ROUNDING_NOISE, 0, MIP_GREATEST_VOTE);
    const bool stands_still = in_place <= cost + MIP_ROUNDING_NOISE / 2;
    if (MIP_EXPLAINED_RATIO * cost >= detail + MIP_ROUNDING_NOISE)
        vote.unexplained = (int16_t)weight;
    else
        vote.explained = (int16_t)(stands_still ? mip_min(weight, MIP_GREATEST_STILL_VOTE) : weight);
    vote.hopeless = 4 * cost > MIP_HOPELESS_QUARTERS * detail + 4 * MIP_ROUNDING_NOISE;
    return vote;
}

/* An item is a block. */
MIP_SHARED void mip_pass_judge(const MipJudgeArgs *args, MipItem item)
{
    int unexplained = 0, explained = 0, hopeless = 0;
    MIP_SHARE (direction, item, 0, 2) {
        const MipVote vote = mip_vote(args, item, direction);
        unexplained += vote.unexplained;
        explained += vote.explained;
        hopeless += vote.hopeless;
    }
    const MipVote both = {(int16_t)mip_team_sum(item, unexplained), (int16_t)mip_team_sum(item, explained),
                          (int16_t)mip_team_sum(item, hopeless)};
    if (item.lane == 0)
        args->votes[mip_block_index(args->grid, 0, item.x, item.y)] = both;
}

/* Votes whose leads sum to more than 0 say that there is a cut. */
MIP_SHARED int mip_lead(MipVote vote)
{
    return vote.unexplained - MIP_CUT_MAJORITY * vote.explained;
}

#endif

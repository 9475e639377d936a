/* Whether a pair is a cut. */
#ifndef MIP_KERNELS_MOTION_CUTS_H
#define MIP_KERNELS_MOTION_CUTS_H

#include "kernels/frame/compare.h"
#include "kernels/motion/match.h"

typedef struct MipJudgeArgs {
    MipLevelPair pair; /* a coarse level, where noise has gone */
    MipGrid grid;
    MipField motion;
} MipJudgeArgs;

/* A block is explained if it matches the other frame better than it matches itself a little way off. That
 * is a ratio, so it holds for dark shots as for bright ones, down to the noise of rounding. An item is a
 * block, z its direction. */
MIP_SHARED void mip_pass_judge(const MipJudgeArgs *args, MipItem item)
{
    MipPairFacts *facts = args->pair.facts;
    MipMatcher matcher = mip_matcher(&args->pair, mip_is_fade(facts), args->grid, item.z, item.x, item.y);
    const MipMotion motion =
        mip_motion_at(args->motion, item.z, mip_block_centre(args->grid, item.x, item.y));
    const MipMatchArea across =
        mip_match_area(&matcher, mip_scale(mip_vector_of(motion), item.z ? -1 : 1, args->grid.level), 0);
    const int reach = MIP_DETAIL_REACH;
    if (mip_min(across.width, across.height) < 2 * reach)
        return;
    MipMatchArea itself = across;
    itself.fraction_x = itself.fraction_y = 0;
    itself.width -= reach;
    itself.height -= reach;
    itself.b = itself.a + reach * itself.stride + reach;
    const int falling = MIP_MATCH_SAD(itself);
    itself.a += reach;
    itself.b -= reach;
    const int detail =
        (falling + MIP_MATCH_SAD(itself)) * (MIP_COST_ONE / 2) / (itself.width * itself.height);
    const int cost = MIP_MATCH_SAD(across) * MIP_COST_ONE / (across.width * across.height);
    /* Flat blocks abstain, unless they change; strong edges get no more than one vote. */
    const int vote = mip_clamp(mip_max(detail, cost) - MIP_ROUNDING_NOISE, 0, MIP_GREATEST_VOTE);
    mip_atomic_add(&facts->detail, (uint64_t)vote);
    if (MIP_EXPLAINED_RATIO * cost < detail + MIP_ROUNDING_NOISE)
        mip_atomic_add(&facts->explained, (uint64_t)vote);
}

typedef enum MipCutRule {
    MIP_CUT_NEVER,
    MIP_CUT_ALWAYS,
    MIP_CUT_BY_DIFFERENCE,
    MIP_CUT_BY_MOTION
} MipCutRule;

typedef struct MipVerdictArgs {
    MipPairFacts *facts;
    const MipPairFacts *previous; /* may be NULL */
    const MipChange *change;      /* may be NULL */
    MipCutRule rule;
    uint64_t least_difference; /* for MIP_CUT_BY_DIFFERENCE */
    uint64_t least_detail;     /* for MIP_CUT_BY_MOTION: with less there is too little to judge */
    bool *host_verdict;
} MipVerdictArgs;

MIP_SHARED bool mip_is_cut(const MipVerdictArgs *args)
{
    const MipPairFacts *facts = args->facts;
    if (args->rule == MIP_CUT_BY_DIFFERENCE) {
        const uint64_t now = facts->difference, before = args->previous ? args->previous->difference : 0;
        return now >= args->least_difference &&
               (now > before ? now - before : before - now) >= args->least_difference;
    }
    if (args->rule != MIP_CUT_BY_MOTION)
        return args->rule == MIP_CUT_ALWAYS;
    if (facts->blank)
        return facts->mean_change > MIP_LAST_FADE_STEP;
    return facts->detail >= args->least_detail &&
           facts->explained * 100 < facts->detail * MIP_LEAST_EXPLAINED;
}

/* One item. */
MIP_SHARED void mip_pass_verdict(const MipVerdictArgs *args, MipItem item)
{
    (void)item;
    args->facts->difference = args->change ? args->change->absolute : 0;
    args->facts->cut = mip_is_cut(args);
    *args->host_verdict = args->facts->cut;
}

#endif

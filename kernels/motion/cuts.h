/* Whether a pair is a cut. */
#ifndef MIP_KERNELS_MOTION_CUTS_H
#define MIP_KERNELS_MOTION_CUTS_H

#include "kernels/frame/compare.h"
#include "kernels/motion/inset.h"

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
    MipBallot ballot;          /* for MIP_CUT_BY_MOTION */
    bool *host_verdict;
} MipVerdictArgs;

/* Where there is too little to judge, as between flat frames, the step in light decides. */
MIP_SHARED bool mip_votes_for_cut(const MipBallot *ballot, const MipPairFacts *facts, MipItem item)
{
    const int blocks = ballot->grid.columns * ballot->grid.rows;
    int lead = 0, turnout = 0;
    MIP_SHARE (i, item, 0, blocks) {
        lead += mip_lead(ballot->votes[i]);
        turnout += ballot->votes[i].unexplained + ballot->votes[i].explained;
    }
    lead = mip_team_sum(item, lead);
    turnout = mip_team_sum(item, turnout);
    if (facts->blank || turnout < blocks * MIP_LEAST_MEAN_VOTE)
        return facts->light_step > MIP_LAST_FADE_STEP;
    return lead > 0 && facts->lit_share < MIP_WHOLE_FIELD / MIP_LIT_AGAINST_CUT;
}

MIP_SHARED bool mip_is_cut(const MipVerdictArgs *args, uint64_t difference, MipItem item)
{
    if (args->rule == MIP_CUT_BY_DIFFERENCE) {
        const uint64_t before = args->previous ? args->previous->difference : 0;
        return difference >= args->least_difference &&
               (difference > before ? difference - before : before - difference) >= args->least_difference;
    }
    if (args->rule == MIP_CUT_BY_MOTION)
        return mip_votes_for_cut(&args->ballot, args->facts, item);
    return args->rule == MIP_CUT_ALWAYS;
}

/* One item. */
MIP_SHARED void mip_pass_verdict(const MipVerdictArgs *args, MipItem item)
{
    MipPairFacts *facts = args->facts;
    const uint64_t difference = args->change ? args->change->absolute : 0;
    const bool cut = mip_is_cut(args, difference, item);
    MipRect inset = {0, 0, 0, 0};
    if (args->rule == MIP_CUT_BY_MOTION && !cut && !facts->blank)
        inset = mip_cut_inset(&args->ballot, item);
    if (item.lane != 0)
        return;
    facts->difference = difference;
    facts->cut_inset = inset;
    facts->pan_bids[0] = facts->pan_bids[1] = 0;
    *args->host_verdict = facts->cut = cut;
}

#endif

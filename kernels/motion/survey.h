/* The pass that starts a pair's facts. */
#ifndef MIP_KERNELS_MOTION_SURVEY_H
#define MIP_KERNELS_MOTION_SURVEY_H

#include "kernels/motion/bars.h"
#include "kernels/motion/fades.h"

typedef struct MipSurveyArgs {
    const MipFrameFacts *frames[2];
    MipSurface luma[2];
    MipLevelPair coarsest;
    int coarsest_level;
    MipVector pan_reach; /* in pixels of that level, as is the next */
    int block_reach;     /* pans beyond this are fast */
} MipSurveyArgs;

/* Row 0 has an item for each edge, and one for the light. Each item of the other rows tries a pan. */
enum { MIP_SURVEY_ITEMS = 5 };

MIP_SHARED void mip_survey_pan(const MipSurveyArgs *args, MipItem item)
{
    const MipVector v = mip_subtract(mip_vector(item.x, item.y - 1), args->pan_reach),
                    size = args->coarsest.full_size;
    if (v.x > args->pan_reach.x)
        return;
    int bars[4];
    MIP_UNROLL
    for (int edge = 0; edge < 4; edge++) {
        const int side = edge % 2 ? size.y : size.x;
        bars[edge] = mip_min(mip_clean_bar(args->frames, side, edge), side / MIP_WIDEST_BAR);
    }
    const MipRect lit = {bars[0], bars[1], size.x - bars[2], size.y - bars[3]};
    mip_try_pan(&args->coarsest, mip_shrink_rect(lit, size, args->coarsest_level, args->coarsest_level), v,
                mip_max(mip_abs(v.x), mip_abs(v.y)) > args->block_reach, item);
}

MIP_SHARED void mip_pass_survey(const MipSurveyArgs *args, MipItem item)
{
    if (item.y > 0)
        mip_survey_pan(args, item);
    if (item.y > 0 || item.x >= MIP_SURVEY_ITEMS)
        return;
    const int bar = item.x < 4 ? mip_bar(args->frames, args->luma, item.x, item) : 0;
    MipPairFacts *facts = args->coarsest.facts;
    if (item.lane != 0)
        return;
    if (item.x == 0)
        facts->active.left = bar;
    else if (item.x == 1)
        facts->active.top = bar;
    else if (item.x == 2)
        facts->active.right = args->luma[0].width - bar;
    else if (item.x == 3)
        facts->active.bottom = args->luma[0].height - bar;
    else
        mip_compare_light(args->frames, args->coarsest.earlier.width * args->coarsest.earlier.height, facts);
    if (item.x == 0)
        facts->lit_share = facts->probe_costs[0] = facts->probe_costs[1] = 0;
}

#endif

/* The pass that starts a pair's facts. */
#ifndef MIP_KERNELS_MOTION_SURVEY_H
#define MIP_KERNELS_MOTION_SURVEY_H

#include "kernels/motion/bars.h"
#include "kernels/motion/fades.h"

typedef struct MipSurveyArgs {
    const MipFrameFacts *frames[2];
    MipSurface luma[2];
    MipPairFacts *facts;
    int coarsest_pixels;
} MipSurveyArgs;

/* z: the four edges, then the light. */
enum { MIP_SURVEY_ITEMS = 5 };

MIP_SHARED void mip_pass_survey(const MipSurveyArgs *args, MipItem item)
{
    const int bar = item.z < 4 ? mip_bar(args->frames, args->luma, item.z, item) : 0;
    MipPairFacts *facts = args->facts;
    if (item.lane != 0)
        return;
    if (item.z == 0)
        facts->active.left = bar;
    else if (item.z == 1)
        facts->active.top = bar;
    else if (item.z == 2)
        facts->active.right = args->luma[0].width - bar;
    else if (item.z == 3)
        facts->active.bottom = args->luma[0].height - bar;
    else
        mip_compare_light(args->frames, args->coarsest_pixels, facts);
    if (item.z == 0)
        facts->probe_costs[0] = facts->probe_costs[1] = facts->detail = facts->explained = 0;
}

#endif

/* What the options come to: a curve for luma, and the factors of the mix. */
#ifndef MIP_ENHANCE_PLAN_H
#define MIP_ENHANCE_PLAN_H

#include <motioninterp/enhance.h>

#include "base/region.h"
#include "kernels/enhance/arithmetic.h"

typedef struct MipEnhancePlan {
    MipShape shape;
    bool neutral;
    bool auto_contrast;
    int black, white;    /* of the source */
    MipEnhanceArgs args; /* without its pictures and its curve */
} MipEnhancePlan;

/* The options are those of mip_enhance_options(). */
MipEnhancePlan mip_enhance_plan(const MotioninterpEnhancerOptions *options);

/* Writes 2^depth levels. */
void mip_enhance_curve(const MotioninterpEnhancerOptions *options, uint16_t *curve);

/* A picture of the plan's shape, as MipEnhanceArgs has it. */
MipPictureView mip_enhance_view(const MipEnhancePlan *plan, const MipRegion *picture);

#endif

/* What the denoiser's options come to. */
#ifndef MIP_DENOISE_PLAN_H
#define MIP_DENOISE_PLAN_H

#include <motioninterp/denoise.h>

#include "core/options.h"
#include "motion/plan.h"
#include "window/window.h"

extern const MipOptionTable mip_denoiser_keys;

typedef struct MipStagePlan {
    int radius; /* frames on each side; 0 if there is no such stage */
    int layers;
} MipStagePlan;

typedef struct MipDenoisePlan {
    MipShape shape;
    MipStagePlan first, second;
    int radius;                /* of both together */
    int given_sigma, strength; /* as in MipProfileArgs */
    MipMotionPlan motion;
    MipWindowSettings window;
} MipDenoisePlan;

/* Checks the caller's options. */
MotioninterpStatus mip_denoise_plan(MipDenoisePlan *plan, MotioninterpContext *context,
                                    const MotioninterpDenoiserOptions *theirs);

#endif

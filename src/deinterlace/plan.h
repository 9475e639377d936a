/* What the deinterlacer's options come to. */
#ifndef MIP_DEINTERLACE_PLAN_H
#define MIP_DEINTERLACE_PLAN_H

#include <motioninterp/deinterlace.h>

#include "core/options.h"
#include "window/window.h"

extern const MipOptionTable mip_deinterlacer_keys;

enum {
    MIP_CADENCE_RADIUS = 10, /* the frames on each side that a verdict rests on */
    MIP_SCHEDULE_AHEAD = 2,  /* the later verdicts that a frame's outputs rest on */
};

typedef struct MipDeinterlacePlan {
    MipShape shape;
    MotioninterpPreset preset;
    MotioninterpDeinterlaceMode mode;
    MotioninterpFieldOrder order;  /* unknown if the hints count */
    MotioninterpPulldown assumed;  /* where nothing moves */
    MotioninterpPulldown of_video; /* the pulldown whose rate video is delivered at */
    int subdivision;
    MotioninterpRational time_base;                             /* of the output */
    MotioninterpRational rates[MOTIONINTERP_PULLDOWN_NONE + 1]; /* by pulldown */
    int latency, preroll;
    MipWindowSettings window; /* its output period is an output tick */
} MipDeinterlacePlan;

/* Checks the caller's options too. */
MotioninterpStatus mip_deinterlace_plan(MotioninterpContext *context,
                                        const MotioninterpDeinterlacerOptions *theirs,
                                        MipDeinterlacePlan *plan);

#endif

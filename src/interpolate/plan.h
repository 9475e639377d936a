/* What the interpolator's options come to: its window, its analysis and the layers that it draws. */
#ifndef MIP_INTERPOLATE_PLAN_H
#define MIP_INTERPOLATE_PLAN_H

#include "kernels/interpolate/passes.h"
#include "motion/plan.h"
#include "window/window.h"

/* An outer overlap of 0 means no outer layers. */
typedef struct MipDrawnField {
    MipKept field;
    int overlap, outer_overlap;
} MipDrawnField;

typedef struct MipInterpolatePlan {
    MipShape shape;
    MotioninterpMiMode mode;
    MotioninterpCut default_hint; /* a threshold of zero makes every pair a cut */
    MipWindowSettings window;
    MipMotionPlan motion;
    double shutter; /* degrees */

    /* For MOTIONINTERP_MI_MCI only. */
    MipGrid foreground_grid;
    bool finds_objects;
    bool finds_all_overlays; /* else only opaque ones that stand still and show in luma */
    MipDrawnField drawn[MIP_MAX_PROJECTIONS];
    int drawn_count;
    bool adaptive;
    bool refines, keeps_grain;
    int pairs_in_turn; /* among which draws may go back and forth */
} MipInterpolatePlan;

/* For options from mip_interpolate_import_options(). */
void mip_interpolate_plan(MipInterpolatePlan *plan, const MotioninterpInterpolatorOptions *options);

#endif

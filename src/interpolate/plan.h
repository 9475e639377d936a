/* What a set of options comes to: the pyramid, the grids, the search passes and the layers to draw. */
#ifndef MIP_INTERPOLATE_PLAN_H
#define MIP_INTERPOLATE_PLAN_H

#include "interpolate/engine.h"
#include "kernels/interpolate/passes.h"

/* The fields that a pair keeps. */
typedef enum MipKept {
    MIP_KEPT_BASE,
    MIP_KEPT_SPLIT, /* blocks of half the side */

    MIP_KEPT_FIRST, /* the first pass of EPZS and UMH */
    MIP_KEPT_COUNT,
    MIP_KEPT_NONE = MIP_KEPT_COUNT,
} MipKept;

/* One search pass, and perhaps the sub-pixel step after it. See MipSearchArgs. */
typedef struct MipStep {
    MipGrid grid;
    MipMethod method;
    int spacing, corner_spacing, radius, smoothness;
    bool fractional, boundaries_only;
    bool uses_first_pass;
    bool refined;
    MipKept kept;
} MipStep;

/* One field to draw. An outer overlap of 0 means no outer layers. */
typedef struct MipDrawing {
    MipKept field;
    int direction;
    int overlap, outer_overlap;
} MipDrawing;

enum { MIP_MAX_STEPS = 2 * MIP_MAX_LEVELS + 8 };

typedef struct MipPlan {
    MipShape shape;
    MipSampling sampling;
    MotioninterpMiMode mode;
    MipReach reach;
    MipCutRule cut_rule;
    uint64_t least_cut_difference;

    int level_count; /* of the pyramid, which the search may not use whole */
    MipVector level_sizes[MIP_MAX_LEVELS];
    int base_level; /* where the search ends */
    bool bilateral;
    int range; /* of a vector's components, in pixels at full size */
    int precision_shift;
    MipStep steps[MIP_MAX_STEPS];
    int step_count;
    MipGrid kept_grids[MIP_KEPT_COUNT]; /* without columns if not kept */
    MipKept finest;
    MipGrid probe_grid, judge_grid, foreground_grid;
    int probe_radius;
    bool finds_objects;

    MipDrawing drawings[MIP_MAX_PROJECTIONS];
    int drawing_count;
    bool adaptive;
} MipPlan;

void mip_plan(MipPlan *plan, const MotioninterpInterpolatorOptions *options);

/* The range in pixels of a level. */
int mip_plan_range(const MipPlan *plan, int level);

#endif

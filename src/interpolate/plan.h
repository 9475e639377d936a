/* What a set of options comes to: the pyramid, the grids, the search passes and the layers to draw. */
#ifndef MIP_INTERPOLATE_PLAN_H
#define MIP_INTERPOLATE_PLAN_H

#include "interpolate/engine.h"
#include "kernels/interpolate/passes.h"

/* The fields that a pair keeps. */
typedef enum MipKept {
    MIP_KEPT_BASE,
    MIP_KEPT_SPLIT,  /* blocks of half the side */
    MIP_KEPT_COARSE, /* the level above the base */
    MIP_KEPT_FIRST,  /* the first pass of EPZS and UMH */
    MIP_KEPT_COUNT,
    MIP_KEPT_NONE = MIP_KEPT_COUNT,
} MipKept;

/* One search pass and the sub-pixel iterations after it. See MipSearchArgs. */
typedef struct MipStep {
    MipGrid grid;
    MipMethod method;
    int spacing, radius, smoothness;
    bool fractional, boundaries_only;
    bool uses_first_pass;
    int refinements;
    MipKept kept;
} MipStep;

/* One field to draw. Gains are in 1/16; an outer overlap of 0 means no outer layers. */
typedef struct MipDrawing {
    MipKept field;
    int direction;
    int overlap, gain;
    int outer_overlap, outer_gain;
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
    int base_level, lowest_level; /* where the search ends without and with split blocks */
    bool bilateral;
    int vector_limit; /* at full size */
    int precision_shift;
    MipStep steps[MIP_MAX_STEPS];
    int step_count;
    MipGrid kept_grids[MIP_KEPT_COUNT]; /* without columns if not kept */
    MipKept finest;
    MipGrid probe_grid, judge_grid, foreground_grid;
    int probe_radius;
    int object_reach;

    MipDrawing drawings[MIP_MAX_PROJECTIONS];
    int drawing_count;
    bool adaptive;
} MipPlan;

void mip_plan(MipPlan *plan, const MotioninterpInterpolatorOptions *options);

#endif

/* What a job asks of a pair's analysis, and what that comes to: the pyramid, the grids and the search passes.
 */
#ifndef MIP_MOTION_PLAN_H
#define MIP_MOTION_PLAN_H

#include "kernels/motion/passes.h"
#include "window/frames.h"

/* Passes that a search leaves out to save time. */
typedef struct MipMotionThrift {
    /* Levels, from the base upwards, without the pass over the neighbours' vectors: where the base level is
     * the picture itself, and where it is smaller. */
    int lean_levels, lean_levels_of_large;
    bool no_fractional_pass;
} MipMotionThrift;

/* That of every preset `fast`. */
#define MIP_FAST_THRIFT                                                         \
    {                                                                           \
        .lean_levels = 1, .lean_levels_of_large = 3, .no_fractional_pass = true \
    }

/* Zero is the default everywhere: the full search down the pyramid, and no cuts. */
typedef struct MipMotionSettings {
    bool without_vectors; /* only the verdict, which cannot then be by motion */
    MipMethod method;
    int range;      /* pixels each way, for a method other than the pyramid's */
    int block_size; /* pixels: 4, 8 or 16; else by the picture's size */
    int levels;     /* the most that are searched */
    int steps_per_pixel;
    bool bilateral;
    bool split;
    bool far_pans; /* of up to half the picture, as between two stills; else a quarter */
    MipMotionThrift thrift;
    MipCutRule cut_rule;
    double cut_threshold; /* percent of full scale, for MIP_CUT_BY_DIFFERENCE */
} MipMotionSettings;

/* The fields that a pair keeps. */
typedef enum MipKept {
    MIP_KEPT_BASE,
    MIP_KEPT_SPLIT, /* blocks of half the side */
    MIP_KEPT_FIRST, /* the first pass of EPZS and UMH */
    MIP_KEPT_COUNT,
    MIP_KEPT_NONE = MIP_KEPT_COUNT,
} MipKept;

/* One search pass, and perhaps the sub-pixel step after it. See MipEstimateArgs. */
typedef struct MipMotionStep {
    MipGrid grid;
    MipMethod method;
    MipCandidates candidates;
    int radius, smoothness;
    bool fractional, boundaries_only;
    bool uses_first_pass;
    bool refined;
    MipKept kept;
} MipMotionStep;

enum { MIP_MAX_MOTION_STEPS = 2 * MIP_MAX_PYRAMID + 8 };

typedef struct MipMotionPlan {
    MipPyramid pyramid; /* which the search may not use whole; without levels if there are no vectors */
    int base_level;     /* where the search ends */
    bool bilateral;
    int range; /* of a published search around its start, in pixels at full size */
    int limit; /* of a vector's components, likewise */
    int precision_shift;
    MipMotionStep steps[MIP_MAX_MOTION_STEPS];
    int step_count;
    MipGrid kept_grids[MIP_KEPT_COUNT]; /* without columns if not kept */
    MipKept finest;

    MipGrid probe_grid, judge_grid;
    int probe_radius;
    MipVector pan_reach; /* on the coarsest level */
    MipCutRule cut_rule;
    uint64_t least_cut_difference;
    int history; /* as in MipReach */
} MipMotionPlan;

/* For pictures of this size. */
void mip_motion_plan(MipMotionPlan *plan, const MipMotionSettings *settings, MipVector size);

/* The limit in pixels of a level. */
int mip_motion_limit(const MipMotionPlan *plan, int level);

/* The base level, unless a block size is asked for. */
int mip_natural_level(const MipPyramid *pyramid);

/* Blocks of 2^block_shift pixels on a level of the pyramid. */
MipGrid mip_grid_on(const MipPyramid *pyramid, int level, int block_shift);

static inline __attribute__((unused)) size_t mip_grid_blocks(MipGrid grid)
{
    return (size_t)grid.columns * (size_t)grid.rows;
}

/* The items of a pass over the blocks of `count` such grids. */
static inline __attribute__((unused)) MipExtent mip_block_extent(MipGrid grid, int count)
{
    return (MipExtent){grid.columns, grid.rows, count};
}

#endif

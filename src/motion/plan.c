#include "motion/plan.h"

#include <math.h>

enum {
    /* As in FFmpeg's minterpolate. */
    DEFAULT_RANGE = 32,
    DEFAULT_CUT_THRESHOLD = 10,

    /* log2 of the side of a block on its level: the usual one, the least, and the greatest that can be
       matched. */
    BLOCK_SHIFT = 3,
    LEAST_BLOCK_SHIFT = 2,
    GREATEST_BLOCK_SHIFT = 4,
};

static int shorter_side(MipVector size)
{
    return mip_min(size.x, size.y);
}

static int log2_of(int power_of_two)
{
    return mip_lowest_bit((uint32_t)power_of_two);
}

MipGrid mip_grid_on(const MipPyramid *pyramid, int level, int block_shift)
{
    const MipVector size = pyramid->sizes[level];
    const int side = 1 << block_shift;
    return (MipGrid){level, block_shift, mip_min(side + 2 * MIP_MATCH_MARGIN, 1 << GREATEST_BLOCK_SHIFT),
                     mip_ceil_div(size.x, side), mip_ceil_div(size.y, side)};
}

int mip_motion_limit(const MipMotionPlan *plan, int level)
{
    return mip_max(plan->limit >> level, 1);
}

static void plan_pyramid(MipMotionPlan *plan, MipVector size, bool far_pans)
{
    MipPyramid *pyramid = &plan->pyramid;
    pyramid->sizes[pyramid->level_count++] = size;
    int judged = 0;
    while (pyramid->level_count < MIP_MAX_PYRAMID && shorter_side(size) / 2 >= MIP_COARSEST_SIDE) {
        size = mip_scale(size, 1, 1);
        judged = shorter_side(size) >= MIP_JUDGED_SIDE ? pyramid->level_count : judged;
        pyramid->sizes[pyramid->level_count++] = size;
    }
    plan->probe_grid = mip_grid_on(pyramid, pyramid->level_count - 1, BLOCK_SHIFT);
    plan->judge_grid = mip_grid_on(pyramid, judged, BLOCK_SHIFT);
    plan->probe_radius =
        mip_clamp(mip_max(size.x, size.y) / MIP_FASTEST_BLOCK, MIP_LEAST_TOP_RADIUS, MIP_MOST_TOP_RADIUS);
    const int pan = mip_min(mip_max(size.x, size.y) / (far_pans ? 2 : MIP_FASTEST_PAN), MIP_MOST_PAN_RADIUS);
    plan->pan_reach = mip_vector(mip_min(pan, size.x / 2), mip_min(pan, size.y / 2));
}

int mip_natural_level(const MipPyramid *pyramid)
{
    int level = 0;
    while (level < MIP_GREATEST_BASE_LEVEL && shorter_side(pyramid->sizes[level]) >= MIP_BASE_SIDE_LIMIT)
        level++;
    return level;
}

/* Larger blocks are blocks of 8 on a coarser level, unless the pyramid is off. Blocks of 4 cannot be split,
 * so with `split` they start as blocks of 8. */
static MipGrid base_grid(const MipPyramid *pyramid, const MipMotionSettings *settings, int levels)
{
    const int shift = settings->block_size
                          ? mip_max(log2_of(settings->block_size), LEAST_BLOCK_SHIFT + settings->split)
                          : mip_natural_level(pyramid) + BLOCK_SHIFT;
    const int level = mip_clamp(shift - BLOCK_SHIFT, 0, levels - 1);
    return mip_grid_on(pyramid, level, mip_min(shift - level, GREATEST_BLOCK_SHIFT));
}

static const MipCandidates own_alone = {{{MIP_CANDIDATE_OWN}}, 1};

/* The block's own vector, and those of as many neighbours as make a round, this many blocks away. */
static MipCandidates with_neighbours(int edge_spacing, int corner_spacing)
{
    MipCandidates candidates = own_alone;
    for (int i = 0; candidates.count < MIP_MAX_CANDIDATES; i++) {
        const MipVector at =
            mip_times(mip_neighbour(i), i < MIP_EDGE_NEIGHBOURS ? edge_spacing : corner_spacing);
        candidates.list[candidates.count++] =
            (MipCandidate){MIP_CANDIDATE_NEIGHBOUR, (int8_t)at.x, (int8_t)at.y};
    }
    return candidates;
}

/* For a grid's first pass, which inherits from a coarser one: no motion takes the last corner's place. */
static MipCandidates with_neighbours_and_zero(int corner_spacing)
{
    MipCandidates candidates = with_neighbours(1, corner_spacing);
    candidates.list[candidates.count - 1] = (MipCandidate){MIP_CANDIDATE_ZERO};
    return candidates;
}

static void add_step(MipMotionPlan *plan, MipGrid grid, MipMotionStep step)
{
    step.grid = grid;
    step.kept = MIP_KEPT_NONE;
    step.smoothness = plan->step_count == 0               ? MIP_FIRST_SMOOTHNESS
                      : step.method == MIP_METHOD_PYRAMID ? MIP_SMOOTHNESS
                                                          : MIP_NAMED_SMOOTHNESS;
    plan->steps[plan->step_count++] = step;
}

static void refine_last(MipMotionPlan *plan)
{
    plan->steps[plan->step_count - 1].refined = plan->precision_shift < log2_of(MIP_PIXEL);
}

static void keep_last(MipMotionPlan *plan, MipKept kept)
{
    MipMotionStep *last = &plan->steps[plan->step_count - 1];
    last->kept = plan->finest = kept;
    plan->kept_grids[kept] = last->grid;
}

/* The whole-pixel search of one level. */
static void plan_seed(MipMotionPlan *plan, MipGrid grid)
{
    const int top_radius =
        mip_min(plan->probe_radius << (plan->pyramid.level_count - 1 - grid.level), DEFAULT_RANGE);
    if (plan->step_count == 0)
        add_step(plan, grid, (MipMotionStep){.candidates = own_alone, .radius = top_radius});
    else if (grid.level == plan->base_level)
        add_step(plan, grid,
                 (MipMotionStep){.candidates = with_neighbours_and_zero(MIP_FAR_SPACING),
                                 .radius = MIP_BASE_RADIUS});
    else
        add_step(plan, grid,
                 (MipMotionStep){.candidates = with_neighbours_and_zero(1), .radius = MIP_BETWEEN_RADIUS});
}

/* The same by a published method. Two of them predict from their neighbours, which here takes a pass before.
 */
static void plan_named_seed(MipMotionPlan *plan, MipGrid grid, MipMethod method)
{
    const int radius = mip_max(plan->range >> grid.level, 1);
    if (grid.level != plan->base_level || (method != MIP_METHOD_EPZS && method != MIP_METHOD_UMH)) {
        add_step(plan, grid, (MipMotionStep){.method = method, .radius = radius});
        return;
    }
    add_step(plan, grid, (MipMotionStep){.method = MIP_METHOD_DS, .radius = radius});
    keep_last(plan, MIP_KEPT_FIRST);
    add_step(plan, grid, (MipMotionStep){.method = method, .radius = radius, .uses_first_pass = true});
    /* It starts from what the first one did. */
    plan->steps[plan->step_count - 1].smoothness = plan->steps[plan->step_count - 2].smoothness;
}

static void plan_split(MipMotionPlan *plan, MipGrid base)
{
    const MipGrid grid = mip_grid_on(&plan->pyramid, base.level, base.block_shift - 1);
    add_step(plan, grid,
             (MipMotionStep){.candidates = with_neighbours_and_zero(1),
                             .radius = MIP_SPLIT_RADIUS,
                             .boundaries_only = true});
    for (int spacing = 2; spacing > 0; spacing--)
        add_step(plan, grid,
                 (MipMotionStep){.candidates = with_neighbours(spacing, spacing),
                                 .fractional = true,
                                 .boundaries_only = true});
    refine_last(plan);
    keep_last(plan, MIP_KEPT_SPLIT);
}

static void plan_search(MipMotionPlan *plan, const MipMotionSettings *settings)
{
    MipPyramid *pyramid = &plan->pyramid;
    const int levels =
        settings->levels ? mip_min(settings->levels, pyramid->level_count) : pyramid->level_count;
    const MipGrid base = base_grid(pyramid, settings, levels);
    const MipMotionThrift thrift = settings->thrift;
    const int first_full_level = base.level + (base.level ? thrift.lean_levels_of_large : thrift.lean_levels);
    const int range = settings->range ? settings->range : DEFAULT_RANGE;
    plan->bilateral = settings->bilateral;
    /* A bilateral search reaches `range` into each of the two frames. The others get as far by starting from
     * the level above. */
    plan->range = range << plan->bilateral;
    plan->limit = settings->method == MIP_METHOD_PYRAMID ? MIP_MAX_VECTOR / MIP_PIXEL : 2 * range;
    plan->precision_shift = settings->steps_per_pixel ? log2_of(MIP_PIXEL / settings->steps_per_pixel) : 0;
    plan->base_level = base.level;
    pyramid->first_soft_level = base.level + MIP_FIRST_SOFT_LEVEL;

    for (int level = levels - 1; level >= base.level; level--) {
        const bool is_base = level == base.level;
        const MipGrid grid = is_base ? base : mip_grid_on(pyramid, level, BLOCK_SHIFT);
        if (settings->method == MIP_METHOD_PYRAMID)
            plan_seed(plan, grid);
        else
            plan_named_seed(plan, grid, settings->method);
        /* On the base level the seed has tried the corners at MIP_FAR_SPACING already. */
        if (level >= first_full_level)
            add_step(plan, grid,
                     (MipMotionStep){.candidates = with_neighbours(1, MIP_FAR_SPACING + is_base)});
        refine_last(plan);
    }
    if (!thrift.no_fractional_pass) {
        add_step(plan, base, (MipMotionStep){.candidates = with_neighbours(1, 1), .fractional = true});
        refine_last(plan);
    }
    keep_last(plan, MIP_KEPT_BASE);
    if (settings->split)
        plan_split(plan, base);
}

void mip_motion_plan(MipMotionPlan *plan, const MipMotionSettings *settings, MipVector size)
{
    const double threshold = settings->cut_threshold > 0 ? settings->cut_threshold : DEFAULT_CUT_THRESHOLD;
    *plan = (MipMotionPlan){
        .cut_rule = settings->cut_rule,
        .least_cut_difference = (uint64_t)ceil(threshold * 256 * size.x * size.y / 100),
        .history = settings->cut_rule == MIP_CUT_BY_DIFFERENCE ||
                   (!settings->without_vectors && settings->method == MIP_METHOD_EPZS),
    };
    if (settings->without_vectors)
        return;
    plan_pyramid(plan, size, settings->far_pans);
    plan_search(plan, settings);
}

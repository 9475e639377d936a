#include "interpolate/plan.h"

#include <math.h>

enum {
    COARSEST_SIDE = 24,    /* the pyramid ends before its shorter side would fall below this */
    JUDGED_SIDE = 48,      /* and cuts are judged on the last level with at least this */
    BASE_SIDE_LIMIT = 720, /* the search ends on the first level whose shorter side is below this */
    DEFAULT_RANGE = 32,
    DEFAULT_SCD_THRESHOLD = 10,
    GREATEST_BASE_LEVEL = 2,
    WINDOW_MARGIN = 2, /* pixels around a block that are matched with it */
    SMOOTHNESS = 16,
    FIRST_SMOOTHNESS = 2, /* the first search has no neighbours to agree with, only zero to prefer */
    /* Some candidates come from further off, to free blocks that are locked to the wrong bar of a fence. */
    FAR_SPACING = 3,
};

static bool is_on(uint32_t toggle, bool preset)
{
    return toggle ? toggle == MOTIONINTERP_TOGGLE_ON : preset;
}

static MotioninterpMiMode mode_of(const MotioninterpInterpolatorOptions *options)
{
    return options->mi_mode ? (MotioninterpMiMode)options->mi_mode : MOTIONINTERP_MI_MCI;
}

static MipMethod method_of(const MotioninterpInterpolatorOptions *options)
{
    return options->me             ? (MipMethod)options->me
           : options->search_param ? MIP_METHOD_EPZS
                                   : MIP_METHOD_PYRAMID;
}

static MipCutRule cut_rule_of(const MotioninterpInterpolatorOptions *options)
{
    if (options->scd == MOTIONINTERP_SCD_FDIFF)
        return MIP_CUT_BY_DIFFERENCE;
    return options->scd != MOTIONINTERP_SCD_NONE && mode_of(options) == MOTIONINTERP_MI_MCI
               ? MIP_CUT_BY_MOTION
               : MIP_CUT_NEVER;
}

MipReach mip_engine_reach(const MotioninterpInterpolatorOptions *options)
{
    const bool moves = mode_of(options) == MOTIONINTERP_MI_MCI;
    const int pairs = !moves ? 0 : options->preset == MOTIONINTERP_PRESET_BEST ? 2 : 1;
    return (MipReach){
        .before = pairs,
        .after = is_on(options->lookahead, options->preset != MOTIONINTERP_PRESET_FAST) ? pairs : 0,
        .history =
            cut_rule_of(options) == MIP_CUT_BY_DIFFERENCE || (moves && method_of(options) == MIP_METHOD_EPZS),
    };
}

static int shorter_side(MipVector size)
{
    return mip_min(size.x, size.y);
}

static int log2_of(uint32_t power_of_two)
{
    return __builtin_ctz(power_of_two);
}

static MipGrid grid_on(const MipPlan *plan, int level, int block_shift)
{
    const MipVector size = plan->level_sizes[level];
    const int side = 1 << block_shift;
    return (MipGrid){level, block_shift, mip_min(side + 2 * WINDOW_MARGIN, 16), mip_ceil_div(size.x, side),
                     mip_ceil_div(size.y, side)};
}

static void plan_pyramid(MipPlan *plan)
{
    MipVector size = mip_vector((int)plan->shape.width, (int)plan->shape.height);
    plan->level_sizes[plan->level_count++] = size;
    int judged = 0;
    while (plan->level_count < MIP_MAX_LEVELS && shorter_side(size) / 2 >= COARSEST_SIDE) {
        size = mip_scale(size, 1, 1);
        judged = shorter_side(size) >= JUDGED_SIDE ? plan->level_count : judged;
        plan->level_sizes[plan->level_count++] = size;
    }
    plan->probe_grid = grid_on(plan, plan->level_count - 1, 3);
    plan->judge_grid = grid_on(plan, judged, 3);
    /* A twelfth of the picture a frame is a very fast pan. */
    plan->probe_radius = mip_clamp(mip_max(size.x, size.y) / 12, 4, 16);
}

/* Larger blocks are blocks of 8 on a coarser level, unless the pyramid is off. Blocks of 4 cannot be split,
 * so with `split` they start as blocks of 8. */
static MipGrid base_grid(const MipPlan *plan, const MotioninterpInterpolatorOptions *options, int levels,
                         bool split)
{
    int natural_level = 0;
    while (natural_level < GREATEST_BASE_LEVEL &&
           shorter_side(plan->level_sizes[natural_level]) >= BASE_SIDE_LIMIT)
        natural_level++;
    const int shift =
        options->mb_size ? mip_max(log2_of(options->mb_size), split ? 3 : 2) : natural_level + 3;
    const int level = mip_clamp(shift - 3, 0, levels - 1);
    return grid_on(plan, level, mip_min(shift - level, 4));
}

static void add_step(MipPlan *plan, MipGrid grid, MipStep step)
{
    step.grid = grid;
    step.kept = MIP_KEPT_NONE;
    step.smoothness = step.smoothness ? step.smoothness : SMOOTHNESS;
    step.corner_spacing = mip_max(step.corner_spacing, step.spacing);
    plan->steps[plan->step_count++] = step;
}

static void refine_last(MipPlan *plan)
{
    plan->steps[plan->step_count - 1].refined = plan->precision_shift < log2_of(MIP_PIXEL);
}

static void keep_last(MipPlan *plan, MipKept kept)
{
    MipStep *last = &plan->steps[plan->step_count - 1];
    last->kept = plan->finest = kept;
    plan->kept_grids[kept] = last->grid;
}

/* The whole-pixel search of one level. */
static void plan_seed(MipPlan *plan, MipGrid grid, MipMethod method, bool is_top)
{
    const bool is_base = grid.level == plan->base_level;
    if (method == MIP_METHOD_PYRAMID) {
        const int top_radius =
            mip_min(plan->probe_radius << (plan->level_count - 1 - grid.level), DEFAULT_RANGE);
        add_step(plan, grid,
                 is_top    ? (MipStep){.radius = top_radius, .smoothness = FIRST_SMOOTHNESS}
                 : is_base ? (MipStep){.spacing = 1, .corner_spacing = FAR_SPACING, .radius = 1}
                           : (MipStep){.spacing = 1, .radius = 2});
        return;
    }
    MipStep step = {.method = method,
                    .radius = mip_plan_range(plan, grid.level),
                    .smoothness = is_top ? FIRST_SMOOTHNESS : SMOOTHNESS};
    if (is_base && (method == MIP_METHOD_EPZS || method == MIP_METHOD_UMH)) {
        MipStep first = step;
        first.method = MIP_METHOD_DS;
        add_step(plan, grid, first);
        keep_last(plan, MIP_KEPT_FIRST);
        step.uses_first_pass = true;
    }
    add_step(plan, grid, step);
}

static void plan_split(MipPlan *plan, MipGrid base)
{
    const MipGrid grid = grid_on(plan, base.level, base.block_shift - 1);
    add_step(plan, grid, (MipStep){.spacing = 1, .radius = 4, .boundaries_only = true});
    add_step(plan, grid, (MipStep){.spacing = 2, .fractional = true, .boundaries_only = true});
    add_step(plan, grid, (MipStep){.spacing = 1, .fractional = true, .boundaries_only = true});
    refine_last(plan);
    keep_last(plan, MIP_KEPT_SPLIT);
}

static void plan_search(MipPlan *plan, const MotioninterpInterpolatorOptions *options)
{
    const bool fast = options->preset == MOTIONINTERP_PRESET_FAST;
    const bool split = is_on(options->vsbmc, options->preset == MOTIONINTERP_PRESET_BEST);
    const int levels = options->levels ? mip_min((int)options->levels, plan->level_count) : plan->level_count;
    const MipGrid base = base_grid(plan, options, levels, split);
    const MipMethod method = method_of(options);
    const int range = options->search_param ? (int)options->search_param : DEFAULT_RANGE;
    plan->bilateral = options->me_mode == MOTIONINTERP_ME_MODE_BILAT;
    /* A bilateral search reaches `range` into each of the two frames. */
    plan->range = method == MIP_METHOD_PYRAMID ? MIP_MAX_VECTOR / MIP_PIXEL : range << plan->bilateral;
    plan->precision_shift = options->subpel ? log2_of(MIP_PIXEL / options->subpel) : 0;
    plan->base_level = base.level;

    for (int level = levels - 1; level >= base.level; level--) {
        const bool is_base = level == base.level;
        const MipGrid grid = is_base ? base : grid_on(plan, level, 3);
        plan_seed(plan, grid, method, level == levels - 1);
        if (!fast || level > base.level + 2 * (base.level > 0))
            add_step(plan, grid, (MipStep){.spacing = 1, .corner_spacing = FAR_SPACING + is_base});
        refine_last(plan);
    }
    if (!fast) {
        add_step(plan, base, (MipStep){.spacing = 1, .fractional = true});
        refine_last(plan);
    }
    keep_last(plan, MIP_KEPT_BASE);
    if (split)
        plan_split(plan, base);

    plan->foreground_grid = grid_on(plan, mip_min(base.level, 1), 3);
    plan->foreground_grid.window = 2 * MIP_FOREGROUND_SIDE;
    plan->finds_objects = !fast;
}

static void plan_drawings(MipPlan *plan, const MotioninterpInterpolatorOptions *options)
{
    const bool fast = options->preset == MOTIONINTERP_PRESET_FAST,
               best = options->preset == MOTIONINTERP_PRESET_BEST;
    plan->adaptive = options->mc_mode != MOTIONINTERP_MC_OBMC;
    /* Windows of two blocks of 4 would not begin on a patch. */
    const int least_overlap = mip_picture_shift(plan->kept_grids[MIP_KEPT_BASE]) < 3 ? 3 : 2;
    const int outer_overlap = fast || !plan->adaptive ? 0 : best ? 3 : least_overlap;
    const int mixed = plan->bilateral ? 0 : MIP_CHEQUERED;

    MipDrawing *drawing = plan->drawings;
    *drawing++ = (MipDrawing){MIP_KEPT_BASE, mixed, fast ? least_overlap : 3, outer_overlap};
    if (plan->finest == MIP_KEPT_SPLIT) {
        const bool both_directions = best && !plan->bilateral;
        *drawing++ = (MipDrawing){MIP_KEPT_SPLIT, both_directions ? 0 : mixed, 3, 0};
        if (both_directions)
            *drawing++ = (MipDrawing){MIP_KEPT_SPLIT, 1, 3, 0};
    }
    plan->drawing_count = (int)(drawing - plan->drawings);
}

int mip_plan_range(const MipPlan *plan, int level)
{
    return mip_max(plan->range >> level, 1);
}

void mip_plan(MipPlan *plan, const MotioninterpInterpolatorOptions *options)
{
    const MipFormat *format = mip_format(options->format);
    const int depth = mip_max((int)options->depth, 8);
    const double threshold = options->scd_threshold > 0 ? options->scd_threshold : DEFAULT_SCD_THRESHOLD;
    *plan = (MipPlan){
        .shape = {options->format, (uint32_t)depth, options->width, options->height},
        .sampling = {format->component_count, depth, format->components[1].shift_x,
                     format->components[1].shift_y, format->rgb},
        .mode = mode_of(options),
        .reach = mip_engine_reach(options),
        .cut_rule = cut_rule_of(options),
        .least_cut_difference = (uint64_t)ceil(threshold * 256 * options->width * options->height / 100),
    };
    plan_pyramid(plan);
    if (plan->mode != MOTIONINTERP_MI_MCI) {
        plan->level_count = 1;
        return;
    }
    plan_search(plan, options);
    plan_drawings(plan, options);
}

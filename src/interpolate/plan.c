#include "interpolate/plan.h"

#include <math.h>

enum {
    COARSEST_SIDE = 24,    /* the pyramid ends before its shorter side would fall below this */
    JUDGED_SIDE = 48,      /* and cuts are judged on the last level with at least this */
    BASE_SIDE_LIMIT = 720, /* the search ends on the first level whose shorter side is below this */
    DEFAULT_RANGE = 32,
    DEFAULT_SCD_THRESHOLD = 10,
    SMOOTHNESS = 16,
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
    const int pairs = !moves ? 0 : options->preset == MOTIONINTERP_PRESET_BEST ? TUNE(40, 2) : 1;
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
    return (MipGrid){level, block_shift, mip_min(side + TUNE(41, 4), 16), mip_ceil_div(size.x, side),
                     mip_ceil_div(size.y, side)};
}

static void plan_pyramid(MipPlan *plan)
{
    MipVector size = mip_vector((int)plan->shape.width, (int)plan->shape.height);
    plan->level_sizes[plan->level_count++] = size;
    int judged = 0;
    while (plan->level_count < MIP_MAX_LEVELS && shorter_side(size) / 2 >= COARSEST_SIDE) {
        size = mip_scale(size, 1, 1);
        judged = shorter_side(size) >= TUNE(42, JUDGED_SIDE) ? plan->level_count : judged;
        plan->level_sizes[plan->level_count++] = size;
    }
    plan->probe_grid = grid_on(plan, plan->level_count - 1, 3);
    plan->judge_grid = grid_on(plan, judged, 3);
    plan->probe_radius = mip_clamp(mip_max(size.x, size.y) / TUNE(43, 12), 4, 16);
}

/* Larger blocks are blocks of 8 on a coarser level, unless the pyramid is off. */
static MipGrid base_grid(const MipPlan *plan, const MotioninterpInterpolatorOptions *options, int levels,
                         bool split)
{
    int shift = 3;
    if (options->mb_size)
        shift = mip_max(log2_of(options->mb_size), split ? 3 : 2);
    else
        while (shift - 3 < TUNE(44, 2) &&
               shorter_side(plan->level_sizes[shift - 3]) >= TUNE(45, BASE_SIDE_LIMIT))
            shift++;
    const int level = mip_clamp(shift - 3, 0, levels - 1);
    return grid_on(plan, level, mip_min(shift - level, 4));
}

static MipStep *add_step(MipPlan *plan, MipGrid grid, MipStep step)
{
    step.grid = grid;
    step.kept = MIP_KEPT_NONE;
    step.smoothness = step.smoothness                  ? step.smoothness
                      : grid.level == plan->base_level ? TUNE(46, SMOOTHNESS)
                                                       : TUNE(47, SMOOTHNESS);
    if (plan->precision_shift == log2_of(MIP_PIXEL))
        step.refinements = 0;
    plan->steps[plan->step_count] = step;
    return &plan->steps[plan->step_count++];
}

static void keep_last(MipPlan *plan, MipKept kept)
{
    MipStep *last = &plan->steps[plan->step_count - 1];
    last->kept = kept;
    plan->kept_grids[kept] = last->grid;
}

/* The whole-pixel search of one level. */
static MipStep *plan_seed(MipPlan *plan, MipGrid grid, MipMethod method, bool is_top)
{
    const bool is_base = grid.level == plan->base_level;
    if (method == MIP_METHOD_PYRAMID) {
        const int top_radius =
            mip_min(plan->probe_radius << (plan->level_count - 1 - grid.level), DEFAULT_RANGE);
        return is_top ? add_step(plan, grid,
                                 (MipStep){.radius = top_radius, .smoothness = TUNE(48, SMOOTHNESS / 8)})
                      : add_step(plan, grid,
                                 (MipStep){.spacing = 1, .radius = is_base ? TUNE(49, 1) : TUNE(50, 3)});
    }
    MipStep step = {.method = method,
                    .radius = mip_max(plan->vector_limit / MIP_PIXEL >> grid.level, 1),
                    .smoothness = is_top ? SMOOTHNESS / 8 : 0};
    if (is_base && (method == MIP_METHOD_EPZS || method == MIP_METHOD_UMH)) {
        MipStep first = step;
        first.method = MIP_METHOD_DS;
        add_step(plan, grid, first);
        keep_last(plan, MIP_KEPT_FIRST);
        step.uses_first_pass = true;
    }
    return add_step(plan, grid, step);
}

static void plan_search(MipPlan *plan, const MotioninterpInterpolatorOptions *options)
{
    const bool fast = options->preset == MOTIONINTERP_PRESET_FAST,
               best = options->preset == MOTIONINTERP_PRESET_BEST;
    const bool split = is_on(options->vsbmc, best);
    const int levels = options->levels ? mip_min((int)options->levels, plan->level_count) : plan->level_count;
    const MipGrid base = base_grid(plan, options, levels, split);
    const MipMethod method = method_of(options);
    const int range = options->search_param ? (int)options->search_param : DEFAULT_RANGE;
    /* A bilateral search reaches `range` into each of the two frames. */
    plan->bilateral = options->me_mode == MOTIONINTERP_ME_MODE_BILAT;
    plan->vector_limit = method == MIP_METHOD_PYRAMID ? MIP_MAX_VECTOR : range * MIP_PIXEL << plan->bilateral;
    plan->precision_shift = options->subpel ? log2_of(MIP_PIXEL / options->subpel) : 0;
    plan->base_level = plan->lowest_level = base.level;

    for (int level = levels - 1; level >= base.level; level--) {
        const bool is_top = level == levels - 1, is_base = level == base.level;
        const MipGrid grid = is_base ? base : grid_on(plan, level, 3);
        MipStep *last = plan_seed(plan, grid, method, is_top);
        if (!fast || is_top)
            last = add_step(plan, grid, (MipStep){.spacing = 1, .fractional = TUNE(51, 0)});
        last->refinements = is_base ? TUNE(52, 2) : is_top ? TUNE(53, 0) : TUNE(54, 2);
        if (level == base.level + 1 && best && TUNE(55, 0))
            keep_last(plan, MIP_KEPT_COARSE);
    }
    for (int i = 0; i < (fast ? TUNE(56, 0) : TUNE(57, 1)); i++)
        add_step(
            plan, base,
            (MipStep){.spacing = i % 2 ? 1 : TUNE(58, 1), .fractional = true, .refinements = TUNE(59, 2)});
    keep_last(plan, MIP_KEPT_BASE);
    plan->finest = MIP_KEPT_BASE;

    if (split) {
        const bool lower = base.level > 0 && TUNE(60, 1);
        const MipGrid grid = grid_on(plan, base.level - lower, base.block_shift - !lower);
        add_step(plan, grid,
                 (MipStep){.spacing = 1,
                           .radius = TUNE(61, 4),
                           .boundaries_only = true,
                           .smoothness = TUNE(62, 16),
                           .refinements = TUNE(63, 0)});
        add_step(plan, grid,
                 (MipStep){.spacing = 2,
                           .fractional = true,
                           .boundaries_only = true,
                           .smoothness = TUNE(62, 16),
                           .refinements = TUNE(64, 0)});
        add_step(plan, grid,
                 (MipStep){.spacing = 1,
                           .fractional = true,
                           .boundaries_only = TUNE(65, 1),
                           .smoothness = TUNE(62, 16),
                           .refinements = TUNE(66, 2)});
        keep_last(plan, MIP_KEPT_SPLIT);
        plan->finest = MIP_KEPT_SPLIT;
        plan->lowest_level = grid.level;
    }
    plan->foreground_grid = grid_on(plan, mip_min(base.level, 1), 3);
    plan->foreground_grid.window = 16;
    plan->object_reach = fast ? 0 : TUNE(67, 32);
}

static void plan_drawings(MipPlan *plan, const MotioninterpInterpolatorOptions *options)
{
    const bool fast = options->preset == MOTIONINTERP_PRESET_FAST,
               best = options->preset == MOTIONINTERP_PRESET_BEST;
    plan->adaptive = options->mc_mode != MOTIONINTERP_MC_OBMC;
    /* Windows of two small blocks would not begin on a patch. */
    const bool small = mip_picture_shift(plan->kept_grids[MIP_KEPT_BASE]) < 3;
    const int outer = fast || !plan->adaptive ? 0 : small ? 3 : TUNE(68, 2);
    const int mixed = plan->bilateral ? 0 : MIP_CHEQUERED;
    const bool both = best && !plan->bilateral;

    MipDrawing *drawing = plan->drawings;
    for (int i = 0; i <= (both && TUNE(69, 1)); i++)
        *drawing++ = (MipDrawing){
            MIP_KEPT_BASE, both && TUNE(69, 1) ? i : mixed, small ? 3 : TUNE(70, 3), TUNE(71, 16), outer,
            TUNE(72, 12)};
    if (plan->finest == MIP_KEPT_SPLIT) {
        for (int i = 0; i <= (both && TUNE(73, 1)); i++)
            *drawing++ = (MipDrawing){
                MIP_KEPT_SPLIT, both && TUNE(73, 1) ? i : mixed, 3, TUNE(74, 16), TUNE(75, 0), TUNE(72, 12)};
    }
    if (plan->kept_grids[MIP_KEPT_COARSE].columns)
        *drawing++ = (MipDrawing){MIP_KEPT_COARSE, mixed, TUNE(76, 2), TUNE(55, 0), 0, 0};
    plan->drawing_count = (int)(drawing - plan->drawings);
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

#include "interpolate/schedule.h"

enum {
    /* Up to this many blocks, a GPU has a whole warp to spare for each. */
    FEW_BLOCKS = 2048,

    /* An object's surroundings are the mean of this many levels above its own. */
    SURROUNDINGS_LEVELS = 3,
};

static void run(const MipPipeline *pipeline, MipPass pass, const void *args, MipExtent extent)
{
    pipeline->backend->run(pipeline->backend, MIP_STREAM_SIDE, pass, args, extent);
}

void mip_schedule_frame(const MipPipeline *pipeline, int slot_index, MipStream stream)
{
    const MipPlan *plan = &pipeline->plan;
    const MipSlot *slot = &pipeline->store.slots[slot_index];
    MipBackend *backend = pipeline->backend;
    const MipSurface *luma = slot->luma;
    if (luma[0].data != slot->frame.planes[0].data)
        backend->run(backend, stream, MIP_PASS_luma, &(MipLumaArgs){slot->frame, plan->sampling, luma[0]},
                     mip_pixel_extent(luma[0], 1));
    if (plan->mode != MOTIONINTERP_MI_MCI)
        return;
    for (int level = 1; level < plan->level_count; level++) {
        const MipHalveArgs args = {luma[level - 1], luma[level], level > plan->base_level + 1};
        backend->run(backend, stream, MIP_PASS_halve, &args, mip_pixel_extent(luma[level], 1));
    }
    backend->run(backend, stream, MIP_PASS_measure,
                 &(MipMeasureArgs){luma[0], luma[plan->level_count - 1], slot->frame_facts},
                 (MipExtent){1, luma[0].height, 1});
}

void mip_schedule_comparison(const MipPipeline *pipeline, int earlier, int later)
{
    const MipStore *store = &pipeline->store;
    const MipCompareArgs args = {store->slots[earlier].luma[0], store->slots[later].luma[0], store->change};
    pipeline->backend->clear(pipeline->backend, MIP_STREAM_SIDE, store->change, sizeof *store->change);
    run(pipeline, MIP_PASS_compare, &args,
        (MipExtent){1, mip_ceil_div(args.earlier.height, MIP_CHANGE_CELL), 1});
}

/* One pair on its way through the passes. */
typedef struct Analysis {
    const MipPipeline *pipeline;
    const MipPlan *plan;
    const MipSlot *earlier, *later;
    bool has_previous;
    MipField field; /* the latest */
} Analysis;

static MipLevelPair level_pair(const Analysis *analysis, int level)
{
    return (MipLevelPair){analysis->earlier->luma[level], analysis->later->luma[level],
                          analysis->pipeline->store.relit[level], analysis->later->facts,
                          analysis->plan->level_sizes[0]};
}

static void survey(const Analysis *analysis)
{
    const MipPlan *plan = analysis->plan;
    const MipVector coarsest = plan->level_sizes[plan->level_count - 1];
    const MipSurveyArgs args = {{analysis->earlier->frame_facts, analysis->later->frame_facts},
                                {analysis->earlier->luma[0], analysis->later->luma[0]},
                                analysis->later->facts,
                                coarsest.x * coarsest.y};
    run(analysis->pipeline, MIP_PASS_survey, &args, (MipExtent){1, 1, MIP_SURVEY_ITEMS});

    MipRelightArgs relight = {.first_level = mip_min(plan->base_level, plan->judge_grid.level),
                              .facts = args.facts};
    for (int level = 0; level < plan->level_count; level++) {
        relight.later[level] = analysis->later->luma[level];
        relight.relit[level] = analysis->pipeline->store.relit[level];
    }
    run(analysis->pipeline, MIP_PASS_relight, &relight,
        (MipExtent){1, plan->level_sizes[relight.first_level].y, plan->level_count - relight.first_level});
    const MipProbeArgs probe = {level_pair(analysis, plan->probe_grid.level), plan->probe_grid,
                                plan->probe_radius};
    run(analysis->pipeline, MIP_PASS_probe, &probe, mip_block_extent(probe.grid, 2));
}

/* Where a pass of the step writes: into the pair's own field if it is the last, else into the work field
 * that is not being read. */
static MipField next_field(const Analysis *analysis, const MipStep *step, bool is_last)
{
    if (is_last && step->kept != MIP_KEPT_NONE)
        return analysis->later->fields[step->kept];
    MipMotion *const *work = analysis->pipeline->store.work_fields;
    return (MipField){work[work[0] == analysis->field.blocks], step->grid, analysis->plan->bilateral};
}

static void search(Analysis *analysis, const MipStep *step)
{
    const MipPlan *plan = analysis->plan;
    const MipExtent extent = mip_block_extent(step->grid, plan->bilateral ? 1 : 2);
    MipSearchArgs args = {
        .pair = level_pair(analysis, step->grid.level),
        .in = analysis->field,
        .out = next_field(analysis, step, !step->refined),
        .moments = step->refined ? analysis->pipeline->store.moments : NULL,
        .spacing = step->spacing,
        .corner_spacing = step->corner_spacing,
        .radius = step->radius,
        .smoothness = step->smoothness,
        .limit = mip_plan_range(plan, step->grid.level) * MIP_PIXEL,
        .fractional = step->fractional,
        .boundaries_only = step->boundaries_only,
        .method = step->method,
    };
    if (step->uses_first_pass) {
        args.spatial = analysis->later->fields[MIP_KEPT_FIRST];
        if (step->method == MIP_METHOD_EPZS && analysis->has_previous)
            args.temporal = analysis->earlier->fields[MIP_KEPT_FIRST];
    }
    const MipPass pass = step->method != MIP_METHOD_PYRAMID            ? MIP_PASS_named
                         : extent.x * extent.y * extent.z > FEW_BLOCKS ? MIP_PASS_search
                                                                       : MIP_PASS_search_few;
    run(analysis->pipeline, pass, &args, extent);
    analysis->field = args.out;

    if (!step->refined)
        return;
    const MipRefineArgs refine = {args.out, next_field(analysis, step, true), args.moments,
                                  plan->precision_shift, args.limit};
    run(analysis->pipeline, MIP_PASS_refine, &refine, extent);
    analysis->field = refine.out;
}

static void find_foreground(const Analysis *analysis)
{
    const MipPlan *plan = analysis->plan;
    const MipGrid grid = plan->foreground_grid;
    const int surroundings = mip_min(grid.level + SURROUNDINGS_LEVELS, plan->level_count - 1);
    const MipForegroundArgs args = {
        .foreground = analysis->later->foreground,
        .pair = level_pair(analysis, grid.level),
        .luma = {analysis->earlier->luma[0], analysis->later->luma[0]},
        .surroundings = analysis->earlier->luma[surroundings],
        .surroundings_level = surroundings,
        .motion = analysis->later->fields[MIP_KEPT_BASE],
        .finds_objects = plan->finds_objects,
    };
    run(analysis->pipeline, MIP_PASS_mark, &args, mip_block_extent(grid, args.finds_objects ? 2 : 1));
    if (args.finds_objects)
        run(analysis->pipeline, MIP_PASS_track, &args, mip_block_extent(grid, 2));
    run(analysis->pipeline, MIP_PASS_claim, &args, mip_block_extent(grid, 1));
}

static void follow_motion(Analysis *analysis)
{
    const MipPlan *plan = analysis->plan;
    survey(analysis);
    for (int i = 0; i < plan->step_count; i++)
        search(analysis, &plan->steps[i]);
    if (plan->cut_rule == MIP_CUT_BY_MOTION) {
        const MipJudgeArgs args = {level_pair(analysis, plan->judge_grid.level), plan->judge_grid,
                                   analysis->later->fields[MIP_KEPT_BASE]};
        run(analysis->pipeline, MIP_PASS_judge, &args, mip_block_extent(args.grid, 2));
    }
    find_foreground(analysis);
}

void mip_schedule_pair(const MipPipeline *pipeline, MipPair pair)
{
    const MipPlan *plan = &pipeline->plan;
    const MipSlot *slots = pipeline->store.slots;
    Analysis analysis = {pipeline, plan, &slots[pair.earlier], &slots[pair.later], pair.has_previous};
    if (plan->mode == MOTIONINTERP_MI_MCI)
        follow_motion(&analysis);

    const bool by_difference = plan->cut_rule == MIP_CUT_BY_DIFFERENCE;
    if (by_difference)
        mip_schedule_comparison(pipeline, pair.earlier, pair.later);
    const MipVerdictArgs verdict = {
        .facts = analysis.later->facts,
        .previous = by_difference && pair.has_previous ? analysis.earlier->facts : NULL,
        .change = by_difference ? pipeline->store.change : NULL,
        .rule = pair.hint == MOTIONINTERP_CUT_FORCE    ? MIP_CUT_ALWAYS
                : pair.hint == MOTIONINTERP_CUT_FORBID ? MIP_CUT_NEVER
                                                       : plan->cut_rule,
        .least_difference = plan->least_cut_difference,
        .least_detail =
            (uint64_t)plan->judge_grid.columns * (uint64_t)plan->judge_grid.rows * MIP_COST_ONE / 2,
        .host_verdict = analysis.later->verdict,
    };
    run(pipeline, MIP_PASS_verdict, &verdict, (MipExtent){1, 1, 1});
}

#include "motion/schedule.h"

/* Up to this many blocks, a GPU has a whole warp to spare for each. */
enum { FEW_BLOCKS = 2048 };

/* One pair on its way through the passes. */
typedef struct Analysis {
    const MipAnalyser *analyser;
    const MipMotionPlan *plan;
    MipPair pair;
    const MipPairAnalysis *previous, *results;
    const MipWorkspace *work;
    MipStream stream;
    MipField field; /* the latest */
} Analysis;

static void run(const Analysis *analysis, int pass, const void *args, MipExtent extent)
{
    mip_pass_run(&analysis->analyser->passes[pass], analysis->stream, args, extent);
}

int mip_first_relit_level(const MipMotionPlan *plan)
{
    return mip_min(plan->base_level, plan->judge_grid.level);
}

static const MipWorkspace *workspace(const MipAnalyser *analyser, MipPair pair)
{
    return &analyser->workspaces[analyser->uses_strands ? mip_slot_strand(pair.later) : 0];
}

MipLevelPair mip_level_pair(const MipAnalyser *analyser, MipPair pair, int level)
{
    const MipStoredFrame *slots = analyser->frames->slots;
    return (MipLevelPair){slots[pair.earlier].luma[level], slots[pair.later].luma[level],
                          workspace(analyser, pair)->relit[level], analyser->pairs[pair.later].facts,
                          analyser->plan->pyramid.sizes[0]};
}

static void survey(const Analysis *analysis)
{
    const MipMotionPlan *plan = analysis->plan;
    const MipStoredFrame *slots = analysis->analyser->frames->slots;
    const MipStoredFrame *earlier = &slots[analysis->pair.earlier], *later = &slots[analysis->pair.later];
    const int top = plan->pyramid.level_count - 1;
    const MipSurveyArgs args = {
        .frames = {earlier->facts, later->facts},
        .luma = {earlier->luma[0], later->luma[0]},
        .coarsest = mip_level_pair(analysis->analyser, analysis->pair, top),
        .coarsest_level = top,
        .pan_reach = plan->pan_reach,
        .block_reach = mip_min(plan->probe_radius, plan->steps[0].radius),
    };
    run(analysis, MIP_PASS_survey, &args,
        (MipExtent){mip_max(2 * args.pan_reach.x + 1, MIP_SURVEY_ITEMS), 1 + 2 * args.pan_reach.y + 1, 1});

    MipRelightArgs relight = {.first_level = mip_first_relit_level(plan), .facts = analysis->results->facts};
    for (int level = relight.first_level; level < plan->pyramid.level_count; level++) {
        relight.later[level] = later->luma[level];
        relight.relit[level] = analysis->work->relit[level];
    }
    run(analysis, MIP_PASS_relight, &relight,
        (MipExtent){1, plan->pyramid.sizes[relight.first_level].y,
                    plan->pyramid.level_count - relight.first_level});
    const MipProbeArgs probe = {args.coarsest, plan->probe_grid, plan->probe_radius};
    run(analysis, MIP_PASS_probe, &probe, mip_block_extent(probe.grid, 2));
}

/* Where a pass of the step writes: into the pair's own field if it is the last, else into the work field
 * that is not being read. */
static MipField next_field(const Analysis *analysis, const MipMotionStep *step, bool is_last)
{
    if (is_last && step->kept != MIP_KEPT_NONE)
        return analysis->results->fields[step->kept];
    MipMotion *const *work = analysis->work->fields;
    return (MipField){work[work[0] == analysis->field.blocks], step->grid, analysis->plan->bilateral};
}

static void unlight(const Analysis *analysis, const MipMotionStep *step, const MipRefineArgs *refine,
                    MipExtent extent)
{
    const MipGrid grid = step->grid;
    MipUnlightArgs args = {
        .refine = *refine,
        .pair = mip_level_pair(analysis->analyser, analysis->pair, grid.level),
        .block_share = step->kept == MIP_KEPT_BASE ? MIP_WHOLE_FIELD / (extent.x * extent.y * extent.z) : 0,
    };
    /* Each three in succession lie far apart both ways, as the median of nine wants them. */
    for (int i = 0; i < MIP_SCENE_SAMPLES; i++) {
        const int column = i % 3 * 3 + i / 3, row = (i + i / 3) % 3 * 3 + i % 3;
        args.samples[i] = mip_block_index(grid, 0, (2 * column + 1) * grid.columns / (2 * MIP_SCENE_SAMPLES),
                                          (2 * row + 1) * grid.rows / (2 * MIP_SCENE_SAMPLES));
    }
    run(analysis, MIP_PASS_unlight, &args, extent);
}

static void estimate(Analysis *analysis, const MipMotionStep *step)
{
    const MipMotionPlan *plan = analysis->plan;
    const MipExtent extent = mip_block_extent(step->grid, plan->bilateral ? 1 : 2);
    MipEstimateArgs args = {
        .pair = mip_level_pair(analysis->analyser, analysis->pair, step->grid.level),
        .in = analysis->field,
        .out = next_field(analysis, step, !step->refined),
        .moments = step->refined ? analysis->work->moments : NULL,
        .candidates = step->candidates,
        .radius = step->radius,
        .smoothness = step->smoothness,
        .limit = mip_motion_limit(plan, step->grid.level) * MIP_PIXEL,
        .fractional = step->fractional,
        .boundaries_only = step->boundaries_only,
        .tries_fast_pan = step == plan->steps && step->grid.level == plan->pyramid.level_count - 1,
        .method = step->method,
    };
    if (step->uses_first_pass) {
        args.spatial = analysis->results->fields[MIP_KEPT_FIRST];
        if (step->method == MIP_METHOD_EPZS && analysis->pair.has_previous)
            args.temporal = analysis->previous->fields[MIP_KEPT_FIRST];
    }
    const int pass = step->method != MIP_METHOD_PYRAMID            ? MIP_PASS_named
                     : extent.x * extent.y * extent.z > FEW_BLOCKS ? MIP_PASS_estimate
                                                                   : MIP_PASS_estimate_few;
    run(analysis, pass, &args, extent);
    analysis->field = args.out;

    if (!step->refined)
        return;
    const MipRefineArgs refine = {args.out, next_field(analysis, step, true), args.moments,
                                  plan->precision_shift, args.limit};
    if (step->kept == MIP_KEPT_BASE || step->kept == MIP_KEPT_SPLIT)
        unlight(analysis, step, &refine, extent);
    else
        run(analysis, MIP_PASS_refine, &refine, extent);
    analysis->field = refine.out;
}

static MipBallot judge(const Analysis *analysis)
{
    const MipAnalyser *analyser = analysis->analyser;
    const MipMotionPlan *plan = analysis->plan;
    const MipGrid grid = plan->judge_grid;
    const MipJudgeArgs args = {mip_level_pair(analyser, analysis->pair, grid.level), grid,
                               analysis->results->fields[MIP_KEPT_BASE],
                               plan->pyramid.level_count - 1 - grid.level, analysis->work->votes};
    run(analysis, MIP_PASS_judge, &args, mip_block_extent(grid, 1));
    const int level = mip_min(plan->base_level, grid.level);
    return (MipBallot){analysis->work->votes, grid, args.motion,
                       mip_level_pair(analyser, analysis->pair, level), level};
}

static void decide_cut(const Analysis *analysis)
{
    const MipMotionPlan *plan = analysis->plan;
    const MipFrameStore *frames = analysis->analyser->frames;
    const MipPair pair = analysis->pair;
    const MipBallot ballot = plan->cut_rule == MIP_CUT_BY_MOTION ? judge(analysis) : (MipBallot){0};
    const bool by_difference = plan->cut_rule == MIP_CUT_BY_DIFFERENCE;
    if (by_difference)
        mip_frames_compare(frames, pair.earlier, pair.later, analysis->stream);
    const MipVerdictArgs verdict = {
        .facts = analysis->results->facts,
        .previous = by_difference && pair.has_previous ? analysis->previous->facts : NULL,
        .change = by_difference ? frames->comparison->changes : NULL,
        .rule = pair.hint == MOTIONINTERP_CUT_FORCE    ? MIP_CUT_ALWAYS
                : pair.hint == MOTIONINTERP_CUT_FORBID ? MIP_CUT_NEVER
                                                       : plan->cut_rule,
        .least_difference = plan->least_cut_difference,
        .ballot = ballot,
        .host_verdict = analysis->results->verdict,
    };
    run(analysis, MIP_PASS_verdict, &verdict, (MipExtent){1, 1, 1});
}

void mip_schedule_analysis(const MipAnalyser *analyser, MipPair pair, MipStream stream)
{
    const MipMotionPlan *plan = analyser->plan;
    Analysis analysis = {analyser,
                         plan,
                         pair,
                         &analyser->pairs[pair.earlier],
                         &analyser->pairs[pair.later],
                         workspace(analyser, pair),
                         stream};
    if (plan->step_count)
        survey(&analysis);
    for (int i = 0; i < plan->step_count; i++)
        estimate(&analysis, &plan->steps[i]);
    decide_cut(&analysis);
    if (analyser->sequel.schedule)
        analyser->sequel.schedule(analyser->sequel.owner, pair, stream);
}

#include "motion/analyser.h"

#include <string.h>

#include "motion/dsp.h"
#include "motion/schedule.h"

extern const MipImage mip_image_motion;

static const MipPassKind pass_kinds[] = {MIP_MOTION_PASSES(MIP_PASS_KIND)};

/* For both directions. */
static void *carve_blocks(MipCarver *carver, MipGrid grid, size_t block_bytes)
{
    return mip_carve(carver, 2 * mip_grid_blocks(grid) * block_bytes);
}

static MipWorkspace carve_workspace(MipCarver *carver, const MipMotionPlan *plan)
{
    MipWorkspace work = {0};
    for (int level = mip_first_relit_level(plan); level < plan->pyramid.level_count; level++)
        work.relit[level] = mip_carve_surface(carver, plan->pyramid.sizes[level], 1).data;
    const MipGrid finest = plan->kept_grids[plan->finest];
    for (size_t i = 0; i < MIP_COUNT(work.fields); i++)
        work.fields[i] = carve_blocks(carver, finest, sizeof(MipMotion));
    work.moments = carve_blocks(carver, finest, sizeof(MipMoments));
    work.votes = mip_carve(carver, mip_grid_blocks(plan->judge_grid) * sizeof(MipVote));
    return work;
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipAnalyser *analyser = owner;
    const MipMotionPlan *plan = analyser->plan;
    for (int slot = 0; slot < analyser->frames->slot_count; slot++) {
        MipPairAnalysis *pair = &analyser->pairs[slot];
        pair->facts = mip_carve(carver, sizeof *pair->facts);
        for (int i = 0; i < MIP_KEPT_COUNT; i++) {
            const MipGrid grid = plan->kept_grids[i];
            if (grid.columns)
                pair->fields[i] =
                    (MipField){carve_blocks(carver, grid, sizeof(MipMotion)), grid, plan->bilateral};
        }
    }
    for (int strand = 0; strand < (analyser->uses_strands ? MIP_STRANDS : 1); strand++)
        analyser->workspaces[strand] = carve_workspace(carver, plan);
}

static MipPair usual_pair(const MipAnalyser *analyser, int later)
{
    return (MipPair){(later + analyser->ring_slots - 1) % analyser->ring_slots, later, true,
                     MOTIONINTERP_CUT_DETECT};
}

static void schedule_usual_pair(const void *analyser, int later, MipStream stream)
{
    mip_schedule_analysis(analyser, usual_pair(analyser, later), stream);
}

MotioninterpStatus mip_analyser_init(MipAnalyser *analyser, const MipMotionPlan *plan,
                                     const MipFrameStore *frames, int ring_slots, MipPairSequel sequel)
{
    MotioninterpContext *context = frames->context;
    const size_t slots = (size_t)frames->slot_count;
    *analyser =
        (MipAnalyser){plan, frames, ring_slots, sequel, mip_alloc(context, slots * sizeof *analyser->pairs)};
    if (!analyser->pairs)
        return MOTIONINTERP_ERR_MEMORY;
    analyser->uses_strands = context->cuda && !plan->history;
    MotioninterpStatus status = mip_buffer_carve(context, lay_out, analyser, &analyser->memory);
    if (status == MOTIONINTERP_OK)
        status = mip_buffer_alloc_pinned(context, slots * sizeof(bool), &analyser->verdicts);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipMotionDsp dsp = mip_motion_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_motion, pass_kinds, dsp.passes, analyser->passes,
                    MIP_MOTION_PASS_COUNT);
    for (int slot = 0; slot < frames->slot_count; slot++) {
        MipPairAnalysis *pair = &analyser->pairs[slot];
        pair->verdict = (bool *)analyser->verdicts.data + slot;
        pair->done = mip_fence_create(context);
        if (slot < ring_slots)
            pair->usual = mip_sequence_record(context, schedule_usual_pair, analyser, slot);
    }
    return MOTIONINTERP_OK;
}

void mip_analyser_free(MipAnalyser *analyser)
{
    if (!analyser->pairs)
        return;
    MotioninterpContext *context = analyser->frames->context;
    mip_buffer_free(context, &analyser->memory);
    mip_buffer_free(context, &analyser->verdicts);
    for (int slot = 0; slot < analyser->frames->slot_count; slot++) {
        mip_sequence_destroy(context, &analyser->pairs[slot].usual);
        mip_fence_destroy(context, analyser->pairs[slot].done);
    }
    mip_free(analyser->pairs);
}

void mip_analyse(MipAnalyser *analyser, MipPair pair)
{
    MotioninterpContext *context = analyser->frames->context;
    MipPairAnalysis *analysis = &analyser->pairs[pair.later];
    analysis->serial = ++analyser->latest_serial;
    const MipPair usual = usual_pair(analyser, pair.later);
    const MipStream stream = analyser->uses_strands
                                 ? mip_frames_open_strand(analyser->frames, pair.earlier, pair.later)
                                 : MIP_STREAM_SIDE;
    if (pair.later < analyser->ring_slots && pair.earlier == usual.earlier && pair.hint == usual.hint &&
        (pair.has_previous || !analyser->plan->history))
        mip_sequence_run(context, &analysis->usual, stream);
    else
        mip_schedule_analysis(analyser, pair, stream);
    if (analyser->uses_strands) {
        mip_fence_set(context, analysis->done, stream);
        mip_fence_follow(context, analysis->done, MIP_STREAM_SIDE);
    }
    mip_fence_set(context, analysis->done, MIP_STREAM_SIDE);
    mip_frames_release(analyser->frames, pair.later);
    mip_frames_release(analyser->frames, pair.earlier);
}

bool mip_analyser_is_cut(const MipAnalyser *analyser, MipPair pair)
{
    if (pair.hint != MOTIONINTERP_CUT_DETECT || analyser->plan->cut_rule == MIP_CUT_NEVER)
        return pair.hint == MOTIONINTERP_CUT_FORCE;
    const MipPairAnalysis *analysis = &analyser->pairs[pair.later];
    return mip_fence_wait(analyser->frames->context, analysis->done) && *analysis->verdict;
}

static void analyse_for_window(void *analyser, MipPair pair)
{
    mip_analyse(analyser, pair);
}

static bool is_cut_for_window(void *analyser, MipPair pair)
{
    return mip_analyser_is_cut(analyser, pair);
}

MipPairHooks mip_analyser_hooks(MipAnalyser *analyser)
{
    return (MipPairHooks){analyser, analyse_for_window, is_cut_for_window};
}

void mip_analyser_follow(const MipAnalyser *analyser, MipPair pair)
{
    mip_fence_follow(analyser->frames->context, analyser->pairs[pair.later].done, MIP_STREAM_COMPUTE);
}

void mip_analyser_read_field(const MipAnalyser *analyser, MipPair pair, bool backward,
                             MotioninterpBlockMotion *blocks)
{
    MotioninterpContext *context = analyser->frames->context;
    const MipField field = analyser->pairs[pair.later].fields[analyser->plan->finest];
    const size_t count = mip_grid_blocks(field.grid), size = count * sizeof(MipMotion);
    _Static_assert(sizeof *blocks == sizeof(MipMotion), "the entries are converted in place");
    backward &= !field.bilateral;
    const MipRegion from =
        mip_array_region(field.blocks + (backward ? count : 0), size,
                         context->cuda ? MOTIONINTERP_MEMORY_DEVICE : MOTIONINTERP_MEMORY_HOST);
    const MipRegion to = mip_array_region(blocks, size, MOTIONINTERP_MEMORY_HOST);
    mip_analyser_follow(analyser, pair);
    mip_region_copy(context, &to, &from);
    for (size_t i = 0; i < count; i++) {
        MipMotion entry;
        memcpy(&entry, &blocks[i], sizeof entry);
        const MipMotion motion = mip_forward_motion(field, backward, entry);
        blocks[i] =
            (MotioninterpBlockMotion){motion.x, motion.y, (uint32_t)motion.cost / (MIP_COST_ONE / 16)};
    }
}

/* The denoiser's public calls, and which frames go through which stage when. */
#include <inttypes.h>

#include "core/job.h"
#include "denoise/stages.h"
#include "window/calls.h"

#define NOISE_TYPE MIP_STRUCT_TYPE(MotioninterpNoise, sigma)

/* What a reset forgets. The window's cursor is the earliest time that the next output may have. */
typedef struct Progress {
    MipTime without_pilot; /* the frames from this time on have none yet */
    bool has_pulled;
    int pulled_slot;
} Progress;

struct MotioninterpDenoiser {
    MipJob job;
    MipDenoisePlan plan;
    MipFrameStore frames;
    MipStages stages;
    MipAnalyser analyser;
    MipWindow window;
    Progress progress;
};

static MotioninterpStatus init(void *job, const void *options)
{
    MotioninterpDenoiser *self = job;
    MipDenoisePlan *plan = &self->plan;
    MotioninterpStatus status = mip_denoise_plan(plan, self->job.context, options);
    if (status != MOTIONINTERP_OK)
        return status;
    const int slots = mip_window_slots(&plan->window);
    status = mip_frames_init(&self->frames, self->job.context, plan->shape, &plan->motion.pyramid, slots);
    if (status == MOTIONINTERP_OK)
        status = mip_stages_init(&self->stages, plan, &self->frames, &self->analyser);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&self->analyser, &plan->motion, &self->frames, slots,
                                   mip_stages_sequel(&self->stages));
    if (status == MOTIONINTERP_OK)
        status =
            mip_window_init(&self->window, &plan->window, &self->frames, mip_analyser_hooks(&self->analyser));
    return status;
}

static void release(void *job)
{
    MotioninterpDenoiser *self = job;
    mip_window_free(&self->window);
    mip_analyser_free(&self->analyser);
    mip_stages_free(&self->stages);
    mip_frames_free(&self->frames);
}

static const MipJobType job_type = {"denoiser", sizeof(MotioninterpDenoiser), init, release};

MotioninterpStatus motioninterp_denoiser_create(MotioninterpContext *context,
                                                const MotioninterpDenoiserOptions *options,
                                                MotioninterpDenoiser **denoiser)
{
    return mip_job_create(&job_type, context, options, denoiser);
}

void motioninterp_denoiser_destroy(MotioninterpDenoiser *denoiser)
{
    mip_job_destroy(&job_type, denoiser);
}

MotioninterpStatus motioninterp_denoiser_push(MotioninterpDenoiser *denoiser,
                                              const MotioninterpPicture *picture, int64_t timestamp,
                                              const MotioninterpFrameHints *hints)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipPushed pushed;
    MotioninterpStatus status = mip_enter(denoiser->job.context);
    if (status == MOTIONINTERP_OK)
        status = mip_import_pushed(denoiser->job.context, &denoiser->plan.shape, picture, hints, &pushed);
    /* The other hints would move the frame in time. */
    if (status == MOTIONINTERP_OK)
        status = mip_window_push(&denoiser->window, &pushed.picture, timestamp,
                                 &(MotioninterpFrameHints){.cut = pushed.hints.cut, .tag = pushed.hints.tag});
    return mip_leave(denoiser->job.context, status);
}

static MipNeighbourhood neighbourhood(const MipWindow *window, int source, int radius)
{
    MipNeighbourhood near = {
        window->sources[source].pair.later,
        {mip_window_pairs_before(window, source, radius), mip_window_pairs_after(window, source, radius)}};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < near.counts[side]; i++)
            near.pairs[side][i] = window->sources[side == MIP_SIDE_BEFORE ? source - i : source + 1 + i].pair;
    }
    return near;
}

static void make_pilots(MotioninterpDenoiser *self, int first, int last)
{
    for (int source = first; source <= last; source++) {
        const MipTime time = self->window.sources[source].stamp.time;
        if (time < self->progress.without_pilot)
            continue;
        const MipNeighbourhood near = neighbourhood(&self->window, source, self->plan.first.radius);
        mip_run_first_stage(&self->stages, &near, NULL);
        self->progress.without_pilot = time + 1;
    }
}

static void clean(MotioninterpDenoiser *self, int source, const MotioninterpPicture *picture)
{
    const MipDenoisePlan *plan = &self->plan;
    const MipNeighbourhood near =
        neighbourhood(&self->window, source, plan->second.radius ? plan->second.radius : plan->first.radius);
    const MipFrameOutput output = mip_frames_open_output(&self->frames, picture);
    /* A copy brings the alpha along. */
    if (self->frames.sampling.components > MIP_ALPHA)
        mip_frames_blend(&self->frames, (MipBlend){near.slot, near.slot}, output.view);
    if (plan->second.radius) {
        make_pilots(self, source - near.counts[MIP_SIDE_BEFORE], source + near.counts[MIP_SIDE_AFTER]);
        mip_run_second_stage(&self->stages, &near, &output.view);
    } else {
        mip_run_first_stage(&self->stages, &near, &output.view);
    }
    mip_frames_deliver(&self->frames, &output);
    self->progress.has_pulled = true;
    self->progress.pulled_slot = near.slot;
}

static MotioninterpStatus pull(MotioninterpDenoiser *self, const MipTarget *target)
{
    MipWindow *window = &self->window;
    MipWindowState *state = &window->state;
    int source = 0;
    while (source < state->kept && window->sources[source].stamp.time < state->cursor)
        source++;
    if (source == state->kept)
        return state->flushed || state->cursor >= state->until ? MOTIONINTERP_END : MOTIONINTERP_AGAIN;
    const MipStamp stamp = window->sources[source].stamp;
    state->cursor = stamp.time < state->until ? stamp.time : MIP_NEVER;
    if (state->cursor == MIP_NEVER)
        return MOTIONINTERP_END;
    if (mip_window_pairs_after(window, source, self->plan.radius) == MIP_STILL_TO_COME)
        return MOTIONINTERP_AGAIN;
    clean(self, source, &target->picture);
    state->cursor = source + 1 < state->kept ? window->sources[source + 1].stamp.time : MIP_NEVER;
    mip_write_info(target, (MotioninterpFrameInfo){.kind = MOTIONINTERP_FRAME_DENOISED,
                                                   .index = (int64_t)(stamp.time / window->clock.tick),
                                                   .timestamp = stamp.timestamp,
                                                   .tag = stamp.tag});
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_denoiser_pull(MotioninterpDenoiser *denoiser,
                                              const MotioninterpPicture *picture, MotioninterpFrameInfo *info)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipTarget target;
    MotioninterpStatus status = mip_enter(denoiser->job.context);
    if (status == MOTIONINTERP_OK)
        status = mip_import_target(denoiser->job.context, &denoiser->plan.shape, picture, info, &target);
    if (status == MOTIONINTERP_OK)
        status = pull(denoiser, &target);
    return mip_leave(denoiser->job.context, status);
}

static MotioninterpStatus report_noise(const MotioninterpDenoiser *self, MotioninterpNoise *theirs)
{
    const MotioninterpStatus status = mip_struct_check_output(self->job.context, NOISE_TYPE, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!self->progress.has_pulled)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "no frame has been pulled whose noise could be told");
    const MotioninterpNoise noise = mip_stages_noise(&self->stages, self->progress.pulled_slot);
    mip_struct_write(NOISE_TYPE, theirs, &noise);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_denoiser_noise(MotioninterpDenoiser *denoiser, MotioninterpNoise *noise)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(denoiser->job.context);
    if (status == MOTIONINTERP_OK)
        status = report_noise(denoiser, noise);
    return mip_leave(denoiser->job.context, status);
}

MotioninterpStatus motioninterp_denoiser_latency(MotioninterpDenoiser *denoiser, uint32_t *frames)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter_for(denoiser->job.context, MIP_NO_STREAM_WORK);
    if (status == MOTIONINTERP_OK)
        status = mip_write_latency(denoiser->job.context, frames, denoiser->plan.radius);
    return mip_leave(denoiser->job.context, status);
}

MotioninterpStatus motioninterp_denoiser_flush(MotioninterpDenoiser *denoiser)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter(denoiser->job.context);
    if (status == MOTIONINTERP_OK)
        mip_window_flush(&denoiser->window);
    return mip_leave(denoiser->job.context, status);
}

MotioninterpStatus motioninterp_denoiser_reset(MotioninterpDenoiser *denoiser)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    mip_window_reset(&denoiser->window);
    denoiser->progress = (Progress){0};
    return mip_leave(denoiser->job.context, mip_enter_for(denoiser->job.context, MIP_NO_STREAM_WORK));
}

static MotioninterpStatus seek(MotioninterpDenoiser *self, MotioninterpRange *theirs)
{
    MotioninterpRange range;
    const MotioninterpStatus status = mip_import_range(self->job.context, theirs, &range);
    if (status != MOTIONINTERP_OK)
        return status;
    MipWindow *window = &self->window;
    if (!mip_clock_covers_index(&window->clock, range.first))
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT,
                        "the range's first, %" PRId64 ", is too far from the start to be timed exactly",
                        range.first);
    const MipTime from = range.first * window->clock.tick;
    mip_window_seek(window, range.origin, from, from,
                    range.count ? from + range.count * window->clock.tick : MIP_NEVER);
    self->progress = (Progress){0};
    range.start_timestamp = mip_window_start_timestamp(window);
    range.preroll = (uint32_t)self->plan.radius;
    mip_write_range(theirs, range);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_denoiser_seek(MotioninterpDenoiser *denoiser, MotioninterpRange *range)
{
    if (!denoiser)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(denoiser->job.context);
    if (status == MOTIONINTERP_OK)
        status = seek(denoiser, range);
    return mip_leave(denoiser->job.context, status);
}

/* The deinterlacer's life, and the public calls that feed it or ask it. output.c has those for frames. */
#include <inttypes.h>

#include "deinterlace/deinterlacer.h"
#include "window/calls.h"

#define TIMING_TYPE MIP_STRUCT_TYPE(MotioninterpDeinterlacerTiming, rate)
#define FINDINGS_TYPE MIP_STRUCT_TYPE(MotioninterpDeinterlacerFindings, overruled)

/* The filler and the matcher go by fields, and have no use for the window's pairs. */
static void ignore_pair(void *owner, MipPair pair)
{
    (void)owner, (void)pair;
}

static MotioninterpStatus init(void *job, const void *options)
{
    MotioninterpDeinterlacer *self = job;
    const MipDeinterlacePlan *plan = &self->plan;
    MotioninterpStatus status = mip_deinterlace_plan(self->job.context, options, &self->plan);
    if (status == MOTIONINTERP_OK)
        status = mip_frames_init(&self->frames, self->job.context, plan->shape, &(MipPyramid){0},
                                 mip_window_slots(&plan->window));
    if (status == MOTIONINTERP_OK)
        status = mip_window_init(&self->window, &plan->window, &self->frames,
                                 (MipPairHooks){.analyse = ignore_pair});
    if (status == MOTIONINTERP_OK)
        status = mip_filler_create(&self->frames, plan->preset, &self->filler);
    if (status == MOTIONINTERP_OK && plan->mode != MOTIONINTERP_DEINTERLACE_VIDEO)
        status = mip_matcher_init(&self->matcher, &self->frames);
    self->reel = (MipReel){plan, &self->window.clock, self->ring};
    return status;
}

static void release(void *job)
{
    MotioninterpDeinterlacer *self = job;
    mip_matcher_free(&self->matcher);
    mip_filler_destroy(self->filler);
    mip_window_free(&self->window);
    mip_frames_free(&self->frames);
}

static const MipJobType job_type = {"deinterlacer", sizeof(MotioninterpDeinterlacer), init, release};

MotioninterpStatus motioninterp_deinterlacer_create(MotioninterpContext *context,
                                                    const MotioninterpDeinterlacerOptions *options,
                                                    MotioninterpDeinterlacer **deinterlacer)
{
    return mip_job_create(&job_type, context, options, deinterlacer);
}

void motioninterp_deinterlacer_destroy(MotioninterpDeinterlacer *deinterlacer)
{
    mip_job_destroy(&job_type, deinterlacer);
}

static MotioninterpStatus check_timestamp(const MotioninterpDeinterlacer *self, int64_t timestamp,
                                          MotioninterpStatus refusal)
{
    const int subdivision = self->plan.subdivision;
    if (timestamp > INT64_MAX / subdivision || timestamp < INT64_MIN / subdivision)
        return mip_fail(self->job.context, refusal,
                        "timestamp %" PRId64
                        " does not fit 64 bits in the output's ticks, which are 1/%d as long",
                        timestamp, subdivision);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus push(MotioninterpDeinterlacer *self, const MotioninterpPicture *picture,
                               int64_t timestamp, const MotioninterpFrameHints *hints)
{
    MipPushed pushed;
    MotioninterpStatus status =
        mip_import_pushed(self->job.context, &self->plan.shape, picture, hints, &pushed);
    if (status == MOTIONINTERP_OK)
        status = check_timestamp(self, timestamp, MOTIONINTERP_ERR_TIMESTAMP);
    /* The window would even out soft telecine, but here its fields keep their times. */
    MotioninterpFrameHints without_fields = pushed.hints;
    without_fields.fields = 0;
    if (status == MOTIONINTERP_OK)
        status = mip_window_push(&self->window, &pushed.picture, timestamp, &without_fields);
    if (status != MOTIONINTERP_OK)
        return status;
    MipReel *reel = &self->reel;
    const int64_t number = reel->count;
    mip_reel_add(reel, &self->window.sources[self->window.state.count - 1], &pushed.hints);
    const MipWovenFrame *frame = mip_reel_frame(reel, number);
    if (self->plan.mode != MOTIONINTERP_DEINTERLACE_VIDEO && !frame->is_progressive)
        mip_matcher_measure(&self->matcher,
                            mip_reel_continues(reel, number) ? mip_reel_frame(reel, number - 1)->slot
                                                             : MIP_NO_SLOT,
                            frame->slot);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_deinterlacer_push(MotioninterpDeinterlacer *deinterlacer,
                                                  const MotioninterpPicture *picture, int64_t timestamp,
                                                  const MotioninterpFrameHints *hints)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(deinterlacer->job.context);
    if (status == MOTIONINTERP_OK)
        status = push(deinterlacer, picture, timestamp, hints);
    return mip_leave(deinterlacer->job.context, status);
}

MotioninterpStatus motioninterp_deinterlacer_flush(MotioninterpDeinterlacer *deinterlacer)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter(deinterlacer->job.context);
    if (status == MOTIONINTERP_OK)
        mip_window_flush(&deinterlacer->window);
    return mip_leave(deinterlacer->job.context, status);
}

static void forget_frames(MotioninterpDeinterlacer *self)
{
    mip_filler_reset(self->filler);
    self->reel.count = 0;
    self->progress = (MipProgress){0};
}

MotioninterpStatus motioninterp_deinterlacer_reset(MotioninterpDeinterlacer *deinterlacer)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter_for(deinterlacer->job.context, MIP_NO_STREAM_WORK);
    mip_window_reset(&deinterlacer->window);
    forget_frames(deinterlacer);
    return mip_leave(deinterlacer->job.context, status);
}

static MotioninterpStatus seek(MotioninterpDeinterlacer *self, MotioninterpRange *theirs)
{
    MipWindow *window = &self->window;
    const MipClock *clock = &window->clock;
    MotioninterpRange range;
    MotioninterpStatus status = mip_import_range(self->job.context, theirs, &range);
    if (status == MOTIONINTERP_OK)
        status = check_timestamp(self, range.origin, MOTIONINTERP_ERR_ARGUMENT);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!mip_clock_covers_index(clock, range.first))
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT,
                        "index %" PRId64 " is too far from the start to be timed exactly", range.first);
    const MipWide end = (MipWide)range.first + range.count;
    const MipTime from = range.first * clock->period;
    mip_window_seek(window, range.origin, from, from,
                    range.count && mip_clock_covers_index(clock, end) ? end * clock->period : MIP_NEVER);
    /* The preroll is scheduled like any frames, and only then left out. */
    window->state.cursor = 0;
    forget_frames(self);
    range.start_timestamp = mip_window_start_timestamp(window);
    range.preroll = (uint32_t)self->plan.preroll;
    mip_write_range(theirs, range);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_deinterlacer_seek(MotioninterpDeinterlacer *deinterlacer,
                                                  MotioninterpRange *range)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(deinterlacer->job.context);
    if (status == MOTIONINTERP_OK)
        status = seek(deinterlacer, range);
    return mip_leave(deinterlacer->job.context, status);
}

MotioninterpStatus motioninterp_deinterlacer_latency(MotioninterpDeinterlacer *deinterlacer, uint32_t *frames)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter_for(deinterlacer->job.context, MIP_NO_STREAM_WORK);
    if (status == MOTIONINTERP_OK)
        status = mip_write_latency(deinterlacer->job.context, frames, deinterlacer->plan.latency);
    return mip_leave(deinterlacer->job.context, status);
}

static MotioninterpStatus answer(MotioninterpContext *context, MipStructType type, void *theirs,
                                 const void *ours)
{
    MotioninterpStatus status = mip_enter_for(context, MIP_NO_STREAM_WORK);
    if (status == MOTIONINTERP_OK)
        status = mip_struct_check_output(context, type, theirs);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(type, theirs, ours);
    return mip_leave(context, status);
}

MotioninterpStatus motioninterp_deinterlacer_timing(MotioninterpDeinterlacer *deinterlacer,
                                                    MotioninterpDeinterlacerTiming *timing)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MipDeinterlacePlan *plan = &deinterlacer->plan;
    const MotioninterpDeinterlacerTiming ours = {
        .subdivision = (uint32_t)plan->subdivision,
        .time_base = plan->time_base,
        .rate = plan->rates[mip_tally_findings(&deinterlacer->progress.tally, plan).pulldown],
    };
    return answer(deinterlacer->job.context, TIMING_TYPE, timing, &ours);
}

MotioninterpStatus motioninterp_deinterlacer_findings(MotioninterpDeinterlacer *deinterlacer,
                                                      MotioninterpDeinterlacerFindings *findings)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpDeinterlacerFindings ours =
        mip_tally_findings(&deinterlacer->progress.tally, &deinterlacer->plan);
    return answer(deinterlacer->job.context, FINDINGS_TYPE, findings, &ours);
}

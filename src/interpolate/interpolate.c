/* The interpolator's life, and the public calls that feed it. pull.c and between.c have those for results. */
#include "interpolate/foreground.h"
#include "interpolate/interpolator.h"
#include "interpolate/options.h"

static MotioninterpStatus init(void *job, const void *their_options)
{
    MotioninterpInterpolator *self = job;
    MotioninterpInterpolatorOptions options;
    MotioninterpStatus status = mip_interpolate_import_options(self->job.context, their_options, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    MipInterpolatePlan *plan = &self->plan;
    mip_interpolate_plan(plan, &options);
    plan->window.fills_strands = self->job.context->cuda != NULL;
    const int ring_slots = mip_window_slots(&plan->window);
    status = mip_frames_init(&self->frames, self->job.context, plan->shape, &plan->motion.pyramid,
                             ring_slots + MIP_BETWEEN_SLOTS);
    self->frames.prepares_on_strands = true;
    if (status == MOTIONINTERP_OK)
        status = mip_drawing_init(&self->drawing, plan, &self->frames, &self->analyser);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&self->analyser, &plan->motion, &self->frames, ring_slots,
                                   mip_foreground_sequel(&self->drawing));
    if (status == MOTIONINTERP_OK)
        status =
            mip_window_init(&self->window, &plan->window, &self->frames, mip_analyser_hooks(&self->analyser));
    if (status == MOTIONINTERP_OK && options.source_frames)
        status = mip_cache_init(&self->cache, &self->window, options.source_frames);
    if (status == MOTIONINTERP_OK && plan->shutter > 0)
        status = mip_shutter_init(&self->shutter, &self->drawing, options.full_range);
    mip_timeline_init(&self->timeline, &self->window, plan->shutter);
    return status;
}

static void release(void *job)
{
    MotioninterpInterpolator *self = job;
    mip_shutter_free(&self->shutter);
    mip_cache_free(&self->cache);
    mip_window_free(&self->window);
    mip_analyser_free(&self->analyser);
    mip_drawing_free(&self->drawing);
    mip_frames_free(&self->frames);
}

static const MipJobType job_type = {"interpolator", sizeof(MotioninterpInterpolator), init, release};

MotioninterpStatus motioninterp_interpolator_create(MotioninterpContext *context,
                                                    const MotioninterpInterpolatorOptions *options,
                                                    MotioninterpInterpolator **interpolator)
{
    return mip_job_create(&job_type, context, options, interpolator);
}

void motioninterp_interpolator_destroy(MotioninterpInterpolator *interpolator)
{
    mip_job_destroy(&job_type, interpolator);
}

MotioninterpStatus mip_enter_timed(const MotioninterpInterpolator *self)
{
    const MotioninterpStatus status = mip_enter(self->job.context);
    if (status == MOTIONINTERP_OK && !self->plan.window.rates.output_rate.num)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "this interpolator was created without output_rate, for "
                        "motioninterp_interpolator_between() only");
    return status;
}

MotioninterpStatus mip_check_stream(const MotioninterpInterpolator *self, const char *call)
{
    if (self->cache.source_frames)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "%s is for streams; with source_frames, use motioninterp_interpolator_pull_at()",
                        call);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus push(MotioninterpInterpolator *self, const MotioninterpPicture *their_picture,
                               int64_t timestamp, const MotioninterpFrameHints *their_hints)
{
    MipPushed pushed;
    MotioninterpStatus status =
        mip_import_pushed(self->job.context, &self->plan.shape, their_picture, their_hints, &pushed);
    if (status != MOTIONINTERP_OK)
        return status;
    if (pushed.hints.cut == MOTIONINTERP_CUT_DETECT)
        pushed.hints.cut = self->plan.default_hint;
    status = self->cache.source_frames
                 ? mip_cache_push(&self->cache, &pushed.picture, timestamp, &pushed.hints)
                 : mip_window_push(&self->window, &pushed.picture, timestamp, &pushed.hints);
    if (status == MOTIONINTERP_OK)
        self->has_drawn = false;
    return status;
}

MotioninterpStatus motioninterp_interpolator_push(MotioninterpInterpolator *interpolator,
                                                  const MotioninterpPicture *picture, int64_t timestamp,
                                                  const MotioninterpFrameHints *hints)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter_timed(interpolator);
    if (status == MOTIONINTERP_OK)
        status = push(interpolator, picture, timestamp, hints);
    return mip_leave(interpolator->job.context, status);
}

MotioninterpStatus motioninterp_interpolator_flush(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter(interpolator->job.context);
    if (status == MOTIONINTERP_OK && !interpolator->cache.source_frames)
        mip_window_flush(&interpolator->window);
    return mip_leave(interpolator->job.context, status);
}

static void forget_outputs(MotioninterpInterpolator *self)
{
    self->has_drawn = false;
    self->exposure = (MipExposure){0};
}

MotioninterpStatus motioninterp_interpolator_reset(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    mip_timeline_reset(&interpolator->timeline);
    if (interpolator->cache.source_frames)
        mip_cache_clear(&interpolator->cache);
    forget_outputs(interpolator);
    return mip_leave(interpolator->job.context, mip_enter_for(interpolator->job.context, MIP_NO_STREAM_WORK));
}

static MotioninterpStatus seek(MotioninterpInterpolator *self, MotioninterpRange *theirs)
{
    MotioninterpRange range;
    MotioninterpStatus status = mip_import_range(self->job.context, theirs, &range);
    if (status == MOTIONINTERP_OK)
        status = mip_check_stream(self, "a seek");
    if (status == MOTIONINTERP_OK)
        status = mip_timeline_seek(&self->timeline, &range);
    if (status != MOTIONINTERP_OK)
        return status;
    forget_outputs(self);
    mip_write_range(theirs, range);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_interpolator_seek(MotioninterpInterpolator *interpolator,
                                                  MotioninterpRange *range)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter_timed(interpolator);
    if (status == MOTIONINTERP_OK)
        status = seek(interpolator, range);
    return mip_leave(interpolator->job.context, status);
}

MotioninterpStatus motioninterp_interpolator_latency(MotioninterpInterpolator *interpolator, uint32_t *frames)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter_timed(interpolator);
    if (status == MOTIONINTERP_OK)
        status = mip_write_latency(interpolator->job.context, frames,
                                   mip_window_latency(&interpolator->plan.window));
    return mip_leave(interpolator->job.context, status);
}

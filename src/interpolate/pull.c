/* The public calls that deliver the frame at a time, say what it needs, and read its motion. */
#include <math.h>

#include "interpolate/interpolator.h"

#define MOMENT_TYPE MIP_STRUCT_TYPE(MotioninterpMoment, frames)
#define NEEDS_TYPE MIP_STRUCT_TYPE(MotioninterpNeeds, missing)
#define FIELD_TYPE MIP_STRUCT_TYPE(MotioninterpMotionField, rows)

void mip_output_drawing(MotioninterpInterpolator *self, const MipDrawRequest *request,
                        const MotioninterpPicture *picture)
{
    mip_draw(&self->drawing, request, picture);
    self->has_drawn = true;
    self->drawn = request->pair;
}

void mip_output_copy(MotioninterpInterpolator *self, int slot, const MotioninterpPicture *picture)
{
    mip_frames_copy(&self->frames, slot, picture);
    self->has_drawn = false;
}

/* It waits for the verdict, so the frame is queued first. */
static MotioninterpFrameInfo describe(const MotioninterpInterpolator *self, const MipOutput *output)
{
    MotioninterpFrameInfo info = output->info;
    if (info.kind != MOTIONINTERP_FRAME_INTERPOLATED)
        return info;
    bool shows_later = self->plan.mode == MOTIONINTERP_MI_DUP && output->request.t > MIP_T_ONE / 2;
    if (mip_analyser_is_cut(&self->analyser, output->request.pair)) {
        info.kind = MOTIONINTERP_FRAME_HELD_AT_CUT;
        shows_later = output->request.later_at_cut;
    }
    if (shows_later)
        info.tag = output->later_tag;
    return info;
}

static MotioninterpStatus deliver_sharp(MotioninterpInterpolator *self, MipTime time, const MipTarget *target)
{
    MipOutput output;
    const MotioninterpStatus status = mip_plan_output(&self->window, time, &output);
    if (status != MOTIONINTERP_OK)
        return status;
    if (output.info.kind == MOTIONINTERP_FRAME_INTERPOLATED)
        mip_output_drawing(self, &output.request, &target->picture);
    else
        mip_output_copy(self, output.request.pair.earlier, &target->picture);
    if (target->info)
        mip_write_info(target, describe(self, &output));
    return MOTIONINTERP_OK;
}

static MotioninterpStatus deliver(MotioninterpInterpolator *self, MipInstant instant, const MipTarget *target)
{
    if (instant.reach && !mip_expose(&self->exposure, instant, &self->window, &self->shutter))
        return MOTIONINTERP_AGAIN;
    if (!instant.reach || !self->exposure.weight)
        return deliver_sharp(self, instant.time, target);
    mip_shutter_develop(&self->shutter, self->exposure.weight, &target->picture);
    self->has_drawn = false;
    mip_write_info(target, self->exposure.info);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus deliver_from_stream(MotioninterpInterpolator *self, MipInstant instant,
                                              const MipTarget *target, bool stays_on_grid)
{
    MotioninterpStatus status = mip_timeline_go_to(&self->timeline, instant);
    if (status == MOTIONINTERP_OK)
        status = deliver(self, instant, target);
    if (status == MOTIONINTERP_OK)
        mip_timeline_pass(&self->timeline, instant, stays_on_grid);
    return status;
}

static MotioninterpStatus recall_sources(MotioninterpInterpolator *self, MipInstant instant)
{
    MotioninterpNeeds needs;
    const MotioninterpStatus status = mip_cache_needs(&self->cache, instant.time, instant.reach, &needs);
    if (status != MOTIONINTERP_OK || needs.missing >= 0)
        return status == MOTIONINTERP_OK ? MOTIONINTERP_AGAIN : status;
    mip_cache_replay(&self->cache, &needs);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus deliver_from_cache(MotioninterpInterpolator *self, MipInstant instant,
                                             const MipTarget *target)
{
    const MotioninterpStatus status = recall_sources(self, instant);
    return status == MOTIONINTERP_OK ? deliver(self, instant, target) : status;
}

MotioninterpStatus motioninterp_interpolator_pull(MotioninterpInterpolator *interpolator,
                                                  const MotioninterpPicture *picture,
                                                  MotioninterpFrameInfo *info)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipTarget target;
    MotioninterpStatus status = mip_enter_timed(interpolator);
    if (status == MOTIONINTERP_OK)
        status = mip_check_stream(interpolator, "a plain pull");
    if (status == MOTIONINTERP_OK)
        status =
            mip_import_target(interpolator->job.context, &interpolator->plan.shape, picture, info, &target);
    if (status == MOTIONINTERP_OK)
        status = deliver_from_stream(interpolator, mip_timeline_next(&interpolator->timeline), &target, true);
    return mip_leave(interpolator->job.context, status);
}

/* Returns AGAIN while no push has said where the stream's time begins. */
static MotioninterpStatus import_moment(const MotioninterpInterpolator *self,
                                        const MotioninterpMoment *theirs, MipInstant *instant)
{
    MotioninterpContext *context = self->job.context;
    MotioninterpMoment moment;
    const MotioninterpStatus status = mip_struct_import(context, MOMENT_TYPE, &moment, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!(moment.speed >= 0 && moment.speed <= MOTIONINTERP_MAX_SPEED))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the moment's speed is %g; it must be 0 to %d",
                        (double)moment.speed, MOTIONINTERP_MAX_SPEED);
    if (!isfinite(moment.frames))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the moment's frames is %g, not a finite number",
                        moment.frames);
    if (!self->cache.source_frames && !self->window.state.has_origin)
        return self->window.state.flushed ? MOTIONINTERP_END : MOTIONINTERP_AGAIN;
    return mip_timeline_place(&self->timeline, &moment, instant);
}

MotioninterpStatus motioninterp_interpolator_pull_at(MotioninterpInterpolator *interpolator,
                                                     const MotioninterpMoment *moment,
                                                     const MotioninterpPicture *picture,
                                                     MotioninterpFrameInfo *info)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipTarget target;
    MipInstant instant = {0};
    MotioninterpStatus status = mip_enter_timed(interpolator);
    if (status == MOTIONINTERP_OK)
        status =
            mip_import_target(interpolator->job.context, &interpolator->plan.shape, picture, info, &target);
    if (status == MOTIONINTERP_OK)
        status = import_moment(interpolator, moment, &instant);
    if (status == MOTIONINTERP_OK)
        status = interpolator->cache.source_frames
                     ? deliver_from_cache(interpolator, instant, &target)
                     : deliver_from_stream(interpolator, instant, &target, false);
    return mip_leave(interpolator->job.context, status);
}

static MotioninterpStatus check_random_access(const MotioninterpInterpolator *self)
{
    if (!self->cache.source_frames)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "this interpolator was created without source_frames, and needs its frames in order");
    return MOTIONINTERP_OK;
}

static MotioninterpStatus describe_instant(MotioninterpInterpolator *self, MipInstant instant,
                                           const MipTarget *target)
{
    MotioninterpStatus status = recall_sources(self, instant);
    if (status != MOTIONINTERP_OK)
        return status;
    /* Its analysis may overwrite the motion of the frame that was drawn last. */
    self->has_drawn = false;
    MipOutput output;
    status = mip_plan_output(&self->window, instant.time, &output);
    if (status == MOTIONINTERP_OK)
        mip_write_info(target, describe(self, &output));
    return status;
}

MotioninterpStatus motioninterp_interpolator_describe_at(MotioninterpInterpolator *interpolator,
                                                         const MotioninterpMoment *moment,
                                                         MotioninterpFrameInfo *info)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipTarget target;
    MipInstant instant = {0};
    MotioninterpStatus status = mip_enter(interpolator->job.context);
    if (status == MOTIONINTERP_OK)
        status = check_random_access(interpolator);
    if (status == MOTIONINTERP_OK)
        status = mip_import_info(interpolator->job.context, info, &target);
    if (status == MOTIONINTERP_OK)
        status = import_moment(interpolator, moment, &instant);
    if (status == MOTIONINTERP_OK)
        status = describe_instant(interpolator, instant, &target);
    return mip_leave(interpolator->job.context, status);
}

static MotioninterpStatus find_needs(const MotioninterpInterpolator *self, const MotioninterpMoment *moment,
                                     MotioninterpNeeds *theirs)
{
    MipInstant instant = {0};
    MotioninterpNeeds needs;
    MotioninterpStatus status = check_random_access(self);
    if (status == MOTIONINTERP_OK)
        status = mip_struct_check_output(self->job.context, NEEDS_TYPE, theirs);
    if (status == MOTIONINTERP_OK)
        status = import_moment(self, moment, &instant);
    if (status == MOTIONINTERP_OK)
        status = mip_cache_needs(&self->cache, instant.time, instant.reach, &needs);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(NEEDS_TYPE, theirs, &needs);
    return status;
}

MotioninterpStatus motioninterp_interpolator_needs(MotioninterpInterpolator *interpolator,
                                                   const MotioninterpMoment *moment, MotioninterpNeeds *needs)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter_for(interpolator->job.context, MIP_NO_STREAM_WORK);
    if (status == MOTIONINTERP_OK)
        status = find_needs(interpolator, moment, needs);
    return mip_leave(interpolator->job.context, status);
}

static MotioninterpStatus read_blocks(const MotioninterpInterpolator *self,
                                      const MotioninterpMotionField *field)
{
    if (field->capacity < field->columns * field->rows)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT,
                        "capacity is %u, but the motion field has %ux%u blocks", field->capacity,
                        field->columns, field->rows);
    if (field->block_size == 0)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "there is no motion unless mi_mode is mci");
    if (!self->has_drawn || mip_analyser_is_cut(&self->analyser, self->drawn))
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "there is no motion: the latest frame was a copy, or a push has followed it");
    mip_analyser_read_field(&self->analyser, self->drawn, field->backward, field->blocks);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus motion(const MotioninterpInterpolator *self, MotioninterpMotionField *theirs)
{
    MotioninterpMotionField field;
    MotioninterpStatus status = mip_struct_import(self->job.context, FIELD_TYPE, &field, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    if (field.backward > 1)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT, "backward is %u, not 0 or 1",
                        field.backward);
    const MipGrid grid = self->plan.motion.kept_grids[self->plan.motion.finest];
    field.block_size = grid.columns ? 1u << mip_picture_shift(grid) : 0;
    field.columns = (uint32_t)grid.columns;
    field.rows = (uint32_t)grid.rows;
    if (field.blocks)
        status = read_blocks(self, &field);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(FIELD_TYPE, theirs, &field);
    return status;
}

MotioninterpStatus motioninterp_interpolator_motion(MotioninterpInterpolator *interpolator,
                                                    MotioninterpMotionField *field)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(interpolator->job.context);
    if (status == MOTIONINTERP_OK)
        status = motion(interpolator, field);
    return mip_leave(interpolator->job.context, status);
}

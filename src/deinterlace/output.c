/* The public calls that deliver frames. They take each source frame through its stages as late as can be, so
 * that they seldom wait for the GPU. */
#include "deinterlace/cadence.h"
#include "deinterlace/deinterlacer.h"
#include "window/calls.h"

#define INFO_TYPE MIP_STRUCT_TYPE(MotioninterpFrameInfo, position)

/* The filler's numbers must name other samples if the fields are taken in the other order. */
static const int64_t bottom_first_numbers = (int64_t)1 << 60;

static void judge_through(MotioninterpDeinterlacer *self, int64_t last)
{
    const MipReel *reel = &self->reel;
    MipProgress *progress = &self->progress;
    for (; progress->measured <= last + MIP_CADENCE_RADIUS && progress->measured < reel->count;
         progress->measured++) {
        MipWovenFrame *frame = mip_reel_frame(reel, progress->measured);
        if (!frame->is_progressive)
            frame->evidence = mip_matcher_evidence(&self->matcher, frame->slot);
    }
    for (; progress->judged <= last && progress->judged < reel->count; progress->judged++) {
        MipWovenFrame *frame = mip_reel_frame(reel, progress->judged);
        if (!frame->is_progressive)
            frame->verdict = mip_judge_cadence(reel, progress->judged);
    }
}

/* Lets the window reuse the slots that no output needs any more. */
static void move_cursor(MotioninterpDeinterlacer *self)
{
    const MipProgress *progress = &self->progress;
    const bool has_outputs = progress->delivered < progress->schedule.count;
    const MipWovenFrame *frame = mip_reel_frame(&self->reel, progress->scheduled - has_outputs);
    if (frame)
        self->window.state.cursor = frame->stamp.time;
}

static MotioninterpStatus schedule_next_frame(MotioninterpDeinterlacer *self)
{
    MipProgress *progress = &self->progress;
    const int64_t frame = progress->scheduled;
    if (!self->window.state.flushed && frame + self->plan.latency >= self->reel.count)
        return MOTIONINTERP_AGAIN;
    if (frame == self->reel.count)
        return MOTIONINTERP_END;
    if (self->plan.mode != MOTIONINTERP_DEINTERLACE_VIDEO)
        judge_through(self, frame + MIP_SCHEDULE_AHEAD);
    mip_tally_frame(&progress->tally, &self->reel, frame);
    mip_schedule_frame(&progress->schedule, &self->reel, frame);
    progress->scheduled++;
    progress->delivered = 0;
    return MOTIONINTERP_OK;
}

/* Takes the next output that lies in the range. Its slots stay as they are until the next push. */
static MotioninterpStatus take_output(MotioninterpDeinterlacer *self, MipScheduled *output)
{
    MipProgress *progress = &self->progress;
    MipWindowState *state = &self->window.state;
    const MipTime tick = self->window.clock.period;
    MotioninterpStatus status = MOTIONINTERP_OK;
    bool found = false;
    while (status == MOTIONINTERP_OK && !found) {
        const bool has_outputs = progress->delivered < progress->schedule.count;
        const MipScheduled *next = &progress->schedule.outputs[progress->delivered];
        if ((has_outputs ? next->index : progress->schedule.free_index) * tick >= state->until) {
            state->cursor = MIP_NEVER;
            return MOTIONINTERP_END;
        }
        if (has_outputs) {
            *output = *next;
            found = next->index * tick >= state->from;
            progress->delivered++;
        } else {
            status = schedule_next_frame(self);
        }
    }
    move_cursor(self);
    return status;
}

/* A forced cut hides the fields beyond it from the filler, but does not part those of a film frame. */
static bool lends_fields(const MipReel *reel, int64_t own, int64_t other)
{
    const int64_t later = own > other ? own : other;
    return mip_reel_continues(reel, later) && mip_reel_frame(reel, later)->cut != MOTIONINTERP_CUT_FORCE &&
           mip_reel_frame(reel, own)->verdict.first_parity ==
               mip_reel_frame(reel, other)->verdict.first_parity;
}

static MipFillRequest request_for(const MipReel *reel, int64_t middle)
{
    const int first_parity = mip_reel_frame(reel, middle / 2)->verdict.first_parity;
    MipFillRequest request;
    for (int i = 0; i < MIP_NEAR_FIELDS; i++) {
        const int64_t field = middle + i - MIP_FIELD_RADIUS, number = field >> 1;
        const bool usable = number == middle / 2 || lends_fields(reel, middle / 2, number);
        const MipWovenFrame *frame = mip_reel_frame(reel, number);
        request.fields[i] = (MipFieldPlace){
            .slot = usable ? frame->slot : MIP_NO_SLOT,
            .parity = (int)((field + first_parity) & 1),
            .number = field + first_parity * bottom_first_numbers,
            .continues = usable && frame->cut == MOTIONINTERP_CUT_FORBID,
        };
    }
    return request;
}

/* Starts on the field of video that follows, if all that it needs is in. */
static void foresee_after(MotioninterpDeinterlacer *self, int64_t field)
{
    const MotioninterpPulldown rate = self->plan.of_video;
    const int64_t next = field + (rate == MOTIONINTERP_PULLDOWN_NONE ? 1 : 2);
    if (rate == MOTIONINTERP_PULLDOWN_3_2 || next / 2 + 1 >= self->reel.count)
        return;
    const MipWovenFrame *frame = mip_reel_frame(&self->reel, next / 2);
    if (frame->is_progressive || frame->verdict.roles[next % 2].pulldown != MOTIONINTERP_PULLDOWN_NONE)
        return;
    const MipFillRequest request = request_for(&self->reel, next);
    mip_filler_foresee(self->filler, &request);
}

static void make(MotioninterpDeinterlacer *self, const MipScheduled *output,
                 const MotioninterpPicture *picture)
{
    const MipReel *reel = &self->reel;
    if (output->making == MIP_COPY) {
        mip_frames_copy(&self->frames, mip_reel_frame(reel, output->field / 2)->slot, picture);
        return;
    }
    MipFillRequest request = request_for(reel, output->field);
    const MipFrameOutput target = mip_frames_open_output(&self->frames, picture);
    if (output->making != MIP_WEAVE) {
        mip_filler_fill(self->filler, &request, target.view);
        foresee_after(self, output->field);
    }
    if (output->making != MIP_FILL) {
        request.fields[MIP_FIELD_RADIUS + 1].slot = mip_reel_frame(reel, (output->field + 1) / 2)->slot;
        mip_matcher_weave(&self->matcher, &request, output->making == MIP_MERGE, target.view);
    }
    mip_frames_deliver(&self->frames, &target);
}

static int64_t saturated(MipWide value)
{
    return value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

static MotioninterpStatus deliver(MotioninterpDeinterlacer *self, const MipTarget *target, bool with_picture)
{
    MipScheduled output;
    const MotioninterpStatus status = take_output(self, &output);
    if (status != MOTIONINTERP_OK)
        return status;
    if (with_picture)
        make(self, &output, &target->picture);
    output.info.index = saturated(output.index);
    output.info.timestamp =
        saturated((MipWide)self->window.clock.origin * self->plan.subdivision + output.index);
    mip_write_info(target, output.info);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_deinterlacer_pull(MotioninterpDeinterlacer *deinterlacer,
                                                  const MotioninterpPicture *picture,
                                                  MotioninterpFrameInfo *info)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipTarget target;
    MotioninterpStatus status = mip_enter(deinterlacer->job.context);
    if (status == MOTIONINTERP_OK)
        status =
            mip_import_target(deinterlacer->job.context, &deinterlacer->plan.shape, picture, info, &target);
    if (status == MOTIONINTERP_OK)
        status = deliver(deinterlacer, &target, true);
    return mip_leave(deinterlacer->job.context, status);
}

MotioninterpStatus motioninterp_deinterlacer_skip(MotioninterpDeinterlacer *deinterlacer,
                                                  MotioninterpFrameInfo *info)
{
    if (!deinterlacer)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(deinterlacer->job.context);
    if (status == MOTIONINTERP_OK && info)
        status = mip_struct_check_output(deinterlacer->job.context, INFO_TYPE, info);
    if (status == MOTIONINTERP_OK)
        status = deliver(deinterlacer, &(MipTarget){.info = info}, false);
    return mip_leave(deinterlacer->job.context, status);
}

/* The interpolator's public calls: they check arguments, and pass frames from the window to the drawing. */
#include <math.h>

#include "core/job.h"
#include "interpolate/foreground.h"
#include "interpolate/options.h"
#include "interpolate/timeline.h"

#define HINTS_TYPE MIP_STRUCT_TYPE(MotioninterpFrameHints, tag)
#define INFO_TYPE MIP_STRUCT_TYPE(MotioninterpFrameInfo, position)
#define RANGE_TYPE MIP_STRUCT_TYPE(MotioninterpRange, start_timestamp)
#define FIELD_TYPE MIP_STRUCT_TYPE(MotioninterpMotionField, rows)

typedef enum BetweenState { BETWEEN_EMPTY, BETWEEN_LOADED, BETWEEN_ANALYSED } BetweenState;

/* They follow the window's, and hold the pictures of motioninterp_interpolator_between(). */
enum { BETWEEN_SLOTS = 2 };

struct MotioninterpInterpolator {
    MipJob job;
    MipInterpolatePlan plan;
    MipFrameStore frames;
    MipAnalyser analyser;
    MipWindow window;
    MipDrawing drawing;
    BetweenState between;
    bool has_drawn; /* the latest frame was drawn from `drawn`, which is still in its slots */
    MipPair drawn;
};

static MotioninterpStatus init(void *job, const void *their_options)
{
    MotioninterpInterpolator *self = job;
    MotioninterpInterpolatorOptions options;
    MotioninterpStatus status = mip_interpolate_import_options(self->job.context, their_options, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    MipInterpolatePlan *plan = &self->plan;
    mip_interpolate_plan(plan, &options);
    const int ring_slots = mip_window_slots(&plan->window);
    status = mip_frames_init(&self->frames, self->job.context, plan->shape, &plan->motion.pyramid,
                             ring_slots + BETWEEN_SLOTS);
    if (status == MOTIONINTERP_OK)
        status = mip_drawing_init(&self->drawing, plan, &self->frames, &self->analyser);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&self->analyser, &plan->motion, &self->frames, ring_slots,
                                   mip_foreground_sequel(&self->drawing));
    if (status == MOTIONINTERP_OK)
        status =
            mip_window_init(&self->window, &plan->window, &self->frames, mip_analyser_hooks(&self->analyser));
    return status;
}

static void release(void *job)
{
    MotioninterpInterpolator *self = job;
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

/* mip_enter() for the calls that need a clock. */
static MotioninterpStatus enter_stream(const MotioninterpInterpolator *self)
{
    const MotioninterpStatus status = mip_enter(self->job.context);
    if (status == MOTIONINTERP_OK && !self->plan.window.rates.output_rate.num)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "this interpolator was created without output_rate, for "
                        "motioninterp_interpolator_between() only");
    return status;
}

static MotioninterpStatus import_hints(const MotioninterpInterpolator *self,
                                       const MotioninterpFrameHints *theirs, MotioninterpFrameHints *ours)
{
    *ours = (MotioninterpFrameHints){0};
    const MotioninterpStatus status =
        theirs ? mip_struct_import(self->job.context, HINTS_TYPE, ours, theirs) : MOTIONINTERP_OK;
    if (ours->cut > MOTIONINTERP_CUT_FORBID)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT,
                        "the hint cut is %u, not detect (0), force (1) or forbid (2)", ours->cut);
    if (ours->cut == MOTIONINTERP_CUT_DETECT)
        ours->cut = self->plan.default_hint;
    return status;
}

static MotioninterpStatus push(MotioninterpInterpolator *self, const MotioninterpPicture *their_picture,
                               int64_t timestamp, const MotioninterpFrameHints *their_hints)
{
    MotioninterpPicture picture;
    MotioninterpFrameHints hints;
    MotioninterpStatus status = mip_picture_import(self->job.context, "the pushed picture", their_picture,
                                                   &self->plan.shape, &picture);
    if (status == MOTIONINTERP_OK)
        status = import_hints(self, their_hints, &hints);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_window_push(&self->window, &picture, timestamp, &hints);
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
    MotioninterpStatus status = enter_stream(interpolator);
    if (status == MOTIONINTERP_OK)
        status = push(interpolator, picture, timestamp, hints);
    return mip_leave(interpolator->job.context, status);
}

static void draw(MotioninterpInterpolator *self, const MipDrawRequest *request,
                 const MotioninterpPicture *picture)
{
    mip_draw(&self->drawing, request, picture);
    self->has_drawn = true;
    self->drawn = request->pair;
}

static void copy(MotioninterpInterpolator *self, int slot, const MotioninterpPicture *picture)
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

static MotioninterpStatus pull(MotioninterpInterpolator *self, const MotioninterpPicture *their_picture,
                               MotioninterpFrameInfo *their_info)
{
    MotioninterpPicture picture;
    MipOutput output;
    MotioninterpStatus status = mip_picture_import(self->job.context, "the pulled picture", their_picture,
                                                   &self->plan.shape, &picture);
    if (status == MOTIONINTERP_OK && their_info)
        status = mip_struct_check_output(self->job.context, INFO_TYPE, their_info);
    if (status == MOTIONINTERP_OK)
        status = mip_timeline_pull(&self->window, &output);
    if (status != MOTIONINTERP_OK)
        return status;
    if (output.info.kind == MOTIONINTERP_FRAME_INTERPOLATED)
        draw(self, &output.request, &picture);
    else
        copy(self, output.request.pair.earlier, &picture);
    if (their_info) {
        const MotioninterpFrameInfo info = describe(self, &output);
        mip_struct_write(INFO_TYPE, their_info, &info);
    }
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_interpolator_pull(MotioninterpInterpolator *interpolator,
                                                  const MotioninterpPicture *picture,
                                                  MotioninterpFrameInfo *info)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = enter_stream(interpolator);
    if (status == MOTIONINTERP_OK)
        status = pull(interpolator, picture, info);
    return mip_leave(interpolator->job.context, status);
}

MotioninterpStatus motioninterp_interpolator_flush(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter(interpolator->job.context);
    if (status == MOTIONINTERP_OK)
        mip_window_flush(&interpolator->window);
    return mip_leave(interpolator->job.context, status);
}

MotioninterpStatus motioninterp_interpolator_reset(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    mip_window_reset(&interpolator->window);
    interpolator->has_drawn = false;
    return mip_leave(interpolator->job.context, mip_enter_for(interpolator->job.context, MIP_NO_STREAM_WORK));
}

static MotioninterpStatus seek(MotioninterpInterpolator *self, MotioninterpRange *theirs)
{
    MotioninterpRange range;
    MotioninterpStatus status = mip_struct_import(self->job.context, RANGE_TYPE, &range, theirs);
    if (status == MOTIONINTERP_OK)
        status = mip_timeline_seek(&self->window, &range);
    if (status != MOTIONINTERP_OK)
        return status;
    self->has_drawn = false;
    mip_struct_write(RANGE_TYPE, theirs, &range);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_interpolator_seek(MotioninterpInterpolator *interpolator,
                                                  MotioninterpRange *range)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = enter_stream(interpolator);
    if (status == MOTIONINTERP_OK)
        status = seek(interpolator, range);
    return mip_leave(interpolator->job.context, status);
}

static MipPair between_pair(const MotioninterpInterpolator *self)
{
    return (MipPair){self->window.slots, self->window.slots + 1, false, self->plan.default_hint};
}

static MotioninterpStatus load_between(MotioninterpInterpolator *self,
                                       const MotioninterpPicture *their_earlier,
                                       const MotioninterpPicture *their_later)
{
    if (!their_earlier && !their_later) {
        if (self->between != BETWEEN_EMPTY)
            return MOTIONINTERP_OK;
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT,
                        "both pictures are NULL, and no earlier call has given any");
    }
    MotioninterpPicture earlier, later;
    MotioninterpStatus status = mip_picture_import(self->job.context, "the earlier picture", their_earlier,
                                                   &self->plan.shape, &earlier);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(self->job.context, "the later picture", their_later, &self->plan.shape,
                                    &later);
    if (status != MOTIONINTERP_OK)
        return status;
    mip_frames_load(&self->frames, between_pair(self).earlier, &earlier);
    mip_frames_load(&self->frames, between_pair(self).later, &later);
    self->between = BETWEEN_LOADED;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus between(MotioninterpInterpolator *self, const MotioninterpPicture *earlier,
                                  const MotioninterpPicture *later, double t,
                                  const MotioninterpPicture *their_result)
{
    if (!(t >= 0 && t <= 1))
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT, "t is %g; it must be 0 to 1", t);
    MotioninterpPicture result;
    MotioninterpStatus status =
        mip_picture_import(self->job.context, "the result", their_result, &self->plan.shape, &result);
    if (status == MOTIONINTERP_OK)
        status = load_between(self, earlier, later);
    if (status != MOTIONINTERP_OK)
        return status;
    const int step = (int)lround(t * MIP_T_ONE);
    const MipDrawRequest request = {
        .pair = between_pair(self), .t = step, .later_at_cut = step > MIP_T_ONE / 2};
    if (step == 0 || step == MIP_T_ONE) {
        copy(self, step == 0 ? request.pair.earlier : request.pair.later, &result);
        return MOTIONINTERP_OK;
    }
    if (self->between != BETWEEN_ANALYSED)
        mip_analyse(&self->analyser, request.pair);
    self->between = BETWEEN_ANALYSED;
    draw(self, &request, &result);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_interpolator_between(MotioninterpInterpolator *interpolator,
                                                     const MotioninterpPicture *earlier,
                                                     const MotioninterpPicture *later, double t,
                                                     const MotioninterpPicture *result)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(interpolator->job.context);
    if (status == MOTIONINTERP_OK)
        status = between(interpolator, earlier, later, t, result);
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

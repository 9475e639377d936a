/* The interpolator's public calls: they check arguments, ask the timeline what to do, and have the engine
 * do it. */
#include <math.h>

#include "core/abi.h"
#include "interpolate/options.h"
#include "interpolate/timeline.h"

#define HINTS_TYPE MIP_STRUCT_TYPE(MotioninterpFrameHints, tag)
#define INFO_TYPE MIP_STRUCT_TYPE(MotioninterpFrameInfo, position)
#define RANGE_TYPE MIP_STRUCT_TYPE(MotioninterpRange, start_timestamp)
#define FIELD_TYPE MIP_STRUCT_TYPE(MotioninterpMotionField, rows)

typedef enum BetweenState { BETWEEN_EMPTY, BETWEEN_LOADED, BETWEEN_ANALYSED } BetweenState;

struct MotioninterpInterpolator {
    MipTimeline timeline;
    MotioninterpContext *context;
    MipEngine *engine;
    MipShape shape;
    bool has_rates;
    bool duplicates;              /* mi_mode is dup */
    MotioninterpCut default_hint; /* a threshold of zero makes every pair a cut */
    BetweenState between;
    bool has_drawn; /* the latest frame was drawn from `drawn`, which is still in its slots */
    MipPair drawn;
};

MotioninterpStatus motioninterp_interpolator_create(MotioninterpContext *context,
                                                    const MotioninterpInterpolatorOptions *options,
                                                    MotioninterpInterpolator **interpolator)
{
    if (interpolator)
        *interpolator = NULL;
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (!interpolator)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the place for the new interpolator is NULL");
    MotioninterpInterpolatorOptions ours;
    MotioninterpStatus status = mip_options_import(context, options, &ours);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpInterpolator *self = mip_alloc(context, sizeof *self);
    if (!self)
        return MOTIONINTERP_ERR_MEMORY;
    if (ours.scd_threshold == MOTIONINTERP_SCD_THRESHOLD_ZERO) {
        self->default_hint =
            ours.scd == MOTIONINTERP_SCD_FDIFF ? MOTIONINTERP_CUT_FORCE : MOTIONINTERP_CUT_DETECT;
        ours.scd_threshold = 0;
    }
    self->context = context;
    self->shape = (MipShape){ours.format, ours.depth, ours.width, ours.height};
    self->has_rates = ours.output_rate.num != 0;
    self->duplicates = ours.mi_mode == MOTIONINTERP_MI_DUP;
    self->timeline = mip_timeline_make(&ours);
    mip_context_retain(context);

    status = mip_enter(context);
    if (status == MOTIONINTERP_OK)
        status = mip_engine_create(context, &ours, self->timeline.slots, &self->engine);
    status = mip_leave(context, status);
    if (status != MOTIONINTERP_OK) {
        motioninterp_interpolator_destroy(self);
        return status;
    }
    self->timeline.engine = self->engine;
    *interpolator = self;
    return MOTIONINTERP_OK;
}

void motioninterp_interpolator_destroy(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return;
    MotioninterpContext *context = interpolator->context;
    (void)mip_enter(context);
    if (interpolator->engine)
        mip_engine_destroy(interpolator->engine);
    (void)mip_leave(context, MOTIONINTERP_OK);
    mip_free(interpolator);
    mip_context_release(context);
}

/* mip_enter() for the calls that need a clock. */
static MotioninterpStatus enter_stream(const MotioninterpInterpolator *self)
{
    const MotioninterpStatus status = mip_enter(self->context);
    if (status == MOTIONINTERP_OK && !self->has_rates)
        return mip_fail(self->context, MOTIONINTERP_ERR_STATE,
                        "this interpolator was created without output_rate, for "
                        "motioninterp_interpolator_between() only");
    return status;
}

static MotioninterpStatus import_hints(const MotioninterpInterpolator *self,
                                       const MotioninterpFrameHints *theirs, MotioninterpFrameHints *ours)
{
    *ours = (MotioninterpFrameHints){0};
    const MotioninterpStatus status =
        theirs ? mip_struct_import(self->context, HINTS_TYPE, ours, theirs) : MOTIONINTERP_OK;
    if (ours->cut > MOTIONINTERP_CUT_FORBID)
        return mip_fail(self->context, MOTIONINTERP_ERR_ARGUMENT,
                        "the hint cut is %u, not detect (0), force (1) or forbid (2)", ours->cut);
    if (ours->cut == MOTIONINTERP_CUT_DETECT)
        ours->cut = self->default_hint;
    return status;
}

static MotioninterpStatus push(MotioninterpInterpolator *self, const MotioninterpPicture *their_picture,
                               int64_t timestamp, const MotioninterpFrameHints *their_hints)
{
    MotioninterpPicture picture;
    MotioninterpFrameHints hints;
    MotioninterpStatus status =
        mip_picture_import(self->context, "the pushed picture", their_picture, &self->shape, &picture);
    if (status == MOTIONINTERP_OK)
        status = import_hints(self, their_hints, &hints);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpMessage error;
    status = mip_timeline_push(&self->timeline, &picture, timestamp, &hints, &error);
    if (status == MOTIONINTERP_OK)
        self->has_drawn = false;
    return status < 0 ? mip_fail(self->context, status, "%s", error.text) : status;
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
    return mip_leave(interpolator->context, status);
}

static void draw(MotioninterpInterpolator *self, const MipDraw *plan, const MotioninterpPicture *picture)
{
    mip_engine_draw(self->engine, plan, picture);
    self->has_drawn = true;
    self->drawn = plan->pair;
}

static void copy(MotioninterpInterpolator *self, int slot, const MotioninterpPicture *picture)
{
    mip_engine_copy(self->engine, slot, picture);
    self->has_drawn = false;
}

/* It waits for the verdict, so the frame is queued first. */
static MotioninterpFrameInfo describe(const MotioninterpInterpolator *self, const MipOutput *output)
{
    MotioninterpFrameInfo info = output->info;
    if (info.kind != MOTIONINTERP_FRAME_INTERPOLATED)
        return info;
    bool shows_later = self->duplicates && output->draw.t > MIP_T_ONE / 2;
    if (mip_engine_is_cut(self->engine, output->draw.pair)) {
        info.kind = MOTIONINTERP_FRAME_HELD_AT_CUT;
        shows_later = output->draw.later_at_cut;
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
    MotioninterpStatus status =
        mip_picture_import(self->context, "the pulled picture", their_picture, &self->shape, &picture);
    if (status == MOTIONINTERP_OK && their_info)
        status = mip_struct_check_output(self->context, INFO_TYPE, their_info);
    if (status == MOTIONINTERP_OK)
        status = mip_timeline_pull(&self->timeline, &output);
    if (status != MOTIONINTERP_OK)
        return status;
    if (output.info.kind == MOTIONINTERP_FRAME_INTERPOLATED)
        draw(self, &output.draw, &picture);
    else
        copy(self, output.draw.pair.earlier, &picture);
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
    return mip_leave(interpolator->context, status);
}

MotioninterpStatus motioninterp_interpolator_flush(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter(interpolator->context);
    if (status == MOTIONINTERP_OK)
        mip_timeline_flush(&interpolator->timeline);
    return mip_leave(interpolator->context, status);
}

MotioninterpStatus motioninterp_interpolator_reset(MotioninterpInterpolator *interpolator)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    mip_timeline_reset(&interpolator->timeline);
    interpolator->has_drawn = false;
    return mip_leave(interpolator->context, mip_enter(interpolator->context));
}

static MotioninterpStatus seek(MotioninterpInterpolator *self, MotioninterpRange *theirs)
{
    MotioninterpRange range;
    MotioninterpStatus status = mip_struct_import(self->context, RANGE_TYPE, &range, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpMessage error;
    status = mip_timeline_seek(&self->timeline, &range, &error);
    if (status != MOTIONINTERP_OK)
        return mip_fail(self->context, status, "%s", error.text);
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
    return mip_leave(interpolator->context, status);
}

/* The two slots after the ring. */
static MipPair between_pair(const MotioninterpInterpolator *self)
{
    return (MipPair){self->timeline.slots, self->timeline.slots + 1, false, self->default_hint};
}

static MotioninterpStatus load_between(MotioninterpInterpolator *self,
                                       const MotioninterpPicture *their_earlier,
                                       const MotioninterpPicture *their_later)
{
    if (!their_earlier && !their_later) {
        if (self->between != BETWEEN_EMPTY)
            return MOTIONINTERP_OK;
        return mip_fail(self->context, MOTIONINTERP_ERR_ARGUMENT,
                        "both pictures are NULL, and no earlier call has given any");
    }
    MotioninterpPicture earlier, later;
    MotioninterpStatus status =
        mip_picture_import(self->context, "the earlier picture", their_earlier, &self->shape, &earlier);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(self->context, "the later picture", their_later, &self->shape, &later);
    if (status != MOTIONINTERP_OK)
        return status;
    mip_engine_load(self->engine, between_pair(self).earlier, &earlier);
    mip_engine_load(self->engine, between_pair(self).later, &later);
    self->between = BETWEEN_LOADED;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus between(MotioninterpInterpolator *self, const MotioninterpPicture *earlier,
                                  const MotioninterpPicture *later, double t,
                                  const MotioninterpPicture *their_result)
{
    if (!(t >= 0 && t <= 1))
        return mip_fail(self->context, MOTIONINTERP_ERR_ARGUMENT, "t is %g; it must be 0 to 1", t);
    MotioninterpPicture result;
    MotioninterpStatus status =
        mip_picture_import(self->context, "the result", their_result, &self->shape, &result);
    if (status == MOTIONINTERP_OK)
        status = load_between(self, earlier, later);
    if (status != MOTIONINTERP_OK)
        return status;
    const int step = (int)lround(t * MIP_T_ONE);
    const MipDraw plan = {.pair = between_pair(self), .t = step, .later_at_cut = step > MIP_T_ONE / 2};
    if (step == 0 || step == MIP_T_ONE) {
        copy(self, step == 0 ? plan.pair.earlier : plan.pair.later, &result);
        return MOTIONINTERP_OK;
    }
    if (self->between != BETWEEN_ANALYSED)
        mip_engine_analyse(self->engine, plan.pair);
    self->between = BETWEEN_ANALYSED;
    draw(self, &plan, &result);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_interpolator_between(MotioninterpInterpolator *interpolator,
                                                     const MotioninterpPicture *earlier,
                                                     const MotioninterpPicture *later, double t,
                                                     const MotioninterpPicture *result)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(interpolator->context);
    if (status == MOTIONINTERP_OK)
        status = between(interpolator, earlier, later, t, result);
    return mip_leave(interpolator->context, status);
}

static MotioninterpStatus read_blocks(const MotioninterpInterpolator *self,
                                      const MotioninterpMotionField *field)
{
    if (field->capacity < field->columns * field->rows)
        return mip_fail(self->context, MOTIONINTERP_ERR_ARGUMENT,
                        "capacity is %u, but the motion field has %ux%u blocks", field->capacity,
                        field->columns, field->rows);
    if (field->block_size == 0)
        return mip_fail(self->context, MOTIONINTERP_ERR_STATE, "there is no motion unless mi_mode is mci");
    if (!self->has_drawn || mip_engine_is_cut(self->engine, self->drawn))
        return mip_fail(self->context, MOTIONINTERP_ERR_STATE,
                        "there is no motion: the latest frame was a copy, or a push has followed it");
    mip_engine_motion(self->engine, self->drawn, field);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus motion(const MotioninterpInterpolator *self, MotioninterpMotionField *theirs)
{
    MotioninterpMotionField field;
    MotioninterpStatus status = mip_struct_import(self->context, FIELD_TYPE, &field, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    if (field.backward > 1)
        return mip_fail(self->context, MOTIONINTERP_ERR_ARGUMENT, "backward is %u, not 0 or 1",
                        field.backward);
    mip_engine_motion_grid(self->engine, &field);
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
    MotioninterpStatus status = mip_enter(interpolator->context);
    if (status == MOTIONINTERP_OK)
        status = motion(interpolator, field);
    return mip_leave(interpolator->context, status);
}

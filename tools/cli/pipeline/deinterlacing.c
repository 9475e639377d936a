#include "pipeline/deinterlacing.h"

#include <math.h>

#include "args/rational.h"
#include "console/report.h"

typedef struct DeinterlacingStage {
    Stage base;
    MotioninterpDeinterlacer *deinterlacer;
    Deinterlacing how;
    int64_t origin;
    double field_ticks; /* of the source */
    bool is_rounded;    /* its clock */
    bool has_started;
} DeinterlacingStage;

MotioninterpRational field_pair_rate(const VideoInfo *source)
{
    return source->rate.num && !source->is_pulled_down ? source->rate : (MotioninterpRational){30000, 1001};
}

/* A frame between two that repeat a field is as whole as they are. */
static uint64_t hinted_order(const DeinterlacingStage *stage, const FrameStamp *stamp)
{
    const char interlace = stamp->interlace && stamp->interlace != '?' && stamp->interlace != 'm'
                               ? stamp->interlace
                               : stage->how.unstated;
    const bool is_believed = !stage->how.doubts_flags || stamp->fields > 2 || stage->base.latest.fields > 2;
    return interlace == 't'                  ? MOTIONINTERP_FIELDS_TOP_FIRST
           : interlace == 'b'                ? MOTIONINTERP_FIELDS_BOTTOM_FIRST
           : interlace == 'p' && is_believed ? MOTIONINTERP_FIELDS_PROGRESSIVE
                                             : MOTIONINTERP_FIELDS_UNKNOWN;
}

/* A difference that does not fit is left for the library to refuse. */
static int64_t ticks_from_origin(const DeinterlacingStage *stage, int64_t timestamp)
{
    int64_t ticks;
    return __builtin_sub_overflow(timestamp, stage->origin, &ticks) ? INT64_MAX : ticks;
}

/* The seek tells it where the source starts, wherever the reader does. */
static MotioninterpStatus push(Stage *base, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    DeinterlacingStage *stage = (DeinterlacingStage *)base;
    const int64_t ticks = ticks_from_origin(stage, stamp->timestamp);
    if (!stage->has_started) {
        MotioninterpRange range =
            MOTIONINTERP_RANGE(.first = ticks < INT64_MAX / base->subdivision ? ticks * base->subdivision
                                                                              : INT64_MAX);
        const MotioninterpStatus status = motioninterp_deinterlacer_seek(stage->deinterlacer, &range);
        if (status != MOTIONINTERP_OK)
            return status;
        stage->has_started = true;
    }
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.tag = (uint64_t)stamp->number, .duration = stamp->duration,
                                 .fields = stamp->fields, .field_order = hinted_order(stage, stamp));
    return motioninterp_deinterlacer_push(stage->deinterlacer, picture, ticks, &hints);
}

/* In output ticks, if no other frame follows the latest. */
static double end_of_source(const DeinterlacingStage *stage)
{
    const FrameStamp *last = &stage->base.latest;
    const double field = stage->field_ticks,
                 end = (double)ticks_from_origin(stage, last->timestamp) +
                       (last->fields > 2 ? fmax(last->fields * field, (double)last->duration)
                        : last->duration ? (double)last->duration
                                         : 2 * field),
                 nominal = round(end / field) * field;
    return (stage->is_rounded && fabs(nominal - end) < 2 ? nominal : end) * stage->base.subdivision;
}

static MotioninterpStatus pull(Stage *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    DeinterlacingStage *stage = (DeinterlacingStage *)base;
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status =
        picture ? motioninterp_deinterlacer_pull(stage->deinterlacer, picture, &info)
                : motioninterp_deinterlacer_skip(stage->deinterlacer, &info);
    const double rest = fmin(fmax(end_of_source(stage) - (double)info.timestamp, 1), 0x1p62);
    *stamp = (FrameStamp){info.timestamp, llround(rest), .interlace = 'p', .number = (int64_t)info.tag};
    return status;
}

static MotioninterpStatus flush(Stage *base)
{
    return motioninterp_deinterlacer_flush(((DeinterlacingStage *)base)->deinterlacer);
}

MotioninterpDeinterlacerFindings deinterlacing_findings(const Stage *stage)
{
    MotioninterpDeinterlacerFindings findings = MOTIONINTERP_DEINTERLACER_FINDINGS();
    (void)motioninterp_deinterlacer_findings(((const DeinterlacingStage *)stage)->deinterlacer, &findings);
    return findings;
}

static void summarise(const Stage *base)
{
    const uint32_t mode = ((const DeinterlacingStage *)base)->how.options.mode;
    const MotioninterpDeinterlacerFindings findings = deinterlacing_findings(base);
    const bool had_nothing_to_do =
        mode == MOTIONINTERP_DEINTERLACE_AUTO && !findings.order && !findings.still;
    if (!had_nothing_to_do)
        note_findings(mode == MOTIONINTERP_DEINTERLACE_VIDEO ? "Taken for" : "Found", &findings);
}

static void release(Stage *base)
{
    motioninterp_deinterlacer_destroy(((DeinterlacingStage *)base)->deinterlacer);
}

static bool start(DeinterlacingStage *stage, const VideoInfo *source)
{
    static const MotioninterpRational multiples[] = {
        [PACE_OF_FRAMES] = {1, 1}, [PACE_OF_FIELDS] = {2, 1}, [PACE_OF_3_2] = {4, 5}};
    Stage *base = &stage->base;
    MotioninterpDeinterlacerOptions options = stage->how.options;
    TAKE_SHAPE(&options, source);
    options.time_base = source->time_base;
    options.input_rate = field_pair_rate(source);
    MotioninterpDeinterlacerTiming timing = MOTIONINTERP_DEINTERLACER_TIMING();
    MotioninterpRange range = MOTIONINTERP_RANGE();
    if (!library_ok(base->context,
                    motioninterp_deinterlacer_create(base->context, &options, &stage->deinterlacer)) ||
        !library_ok(base->context, motioninterp_deinterlacer_timing(stage->deinterlacer, &timing)) ||
        !library_ok(base->context, motioninterp_deinterlacer_seek(stage->deinterlacer, &range)))
        return false;
    base->subdivision = timing.subdivision;
    base->preroll = range.preroll;
    base->drops_frames = options.mode != MOTIONINTERP_DEINTERLACE_VIDEO;
    const double tick = rational_value(timing.time_base) * timing.subdivision;
    stage->field_ticks = 0.5 / rational_value(options.input_rate) / tick;
    stage->is_rounded = tick <= COARSEST_ROUNDING;

    VideoInfo *info = &base->info;
    info->time_base = timing.time_base;
    info->first_timestamp = 0;
    info->interlace = 'p';
    info->may_be_interlaced = info->is_pulled_down = false;
    if (!rational_multiply(options.input_rate, multiples[stage->how.pace], &info->rate))
        return fail("%d/%d frames a second are too odd a rate to deinterlace; give a rounder --input-rate",
                    options.input_rate.num, options.input_rate.den);
    const double seconds =
        (double)source->frames / rational_value(source->rate.num ? source->rate : options.input_rate);
    info->frames = llround(fmin(seconds * rational_value(info->rate), 0x1p62));
    return true;
}

Stage *deinterlacing_stage(MotioninterpContext *context, const VideoInfo *source, const Deinterlacing *how)
{
    DeinterlacingStage *stage = allocate(1, sizeof *stage);
    if (!stage)
        return NULL;
    *stage = (DeinterlacingStage){{context, *source, .push = push, .pull = pull, .flush = flush,
                                   .summarise = summarise, .release = release},
                                  .how = *how,
                                  .origin = source->first_timestamp};
    if (start(stage, source))
        return &stage->base;
    stage_free(&stage->base);
    return NULL;
}

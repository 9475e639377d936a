/* The filters libmotioninterp, libmotioninterp_denoise and libmotioninterp_deinterlace: how frames flow
 * through them, and on which clock. */
#include <config.h>
#include <libavfilter/formats.h>
#include <libavutil/cpu.h>
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>
#include <motioninterp/deinterlace.h>

#include "motioninterp_clock.h"
#include "motioninterp_compat.h"
#include "motioninterp_job.h"
#include "motioninterp_options.h"
#include "motioninterp_properties.h"

/* The source frame that is next for the job. */
typedef struct Source {
    AVFrame *frame;
    bool is_timed;
    int64_t time;
    MotioninterpFrameHints hints;
} Source;

typedef struct Filter {
    Options options; /* first, for its class */
    MotioninterpFilterKind kind;
    char *settings;
    AVRational fps;
    Job job;
    Clock clock;
    Properties properties;
    Source source;
    int64_t earlier_fields; /* of the source frame before */
    int64_t origin;         /* of the job's first frame, in output ticks; until then AV_NOPTS_VALUE */
    int64_t end;            /* of the output so far, likewise */
    int status;             /* of the input, once it has ended */
    int64_t status_pts;
    bool has_seen_interlaced, has_warned_of_times;
} Filter;

typedef enum Feeding { FED, JOB_IS_FULL, INPUT_IS_EMPTY } Feeding;

static bool is_known(AVRational rate)
{
    return rate.num > 0 && rate.den > 0;
}

static bool finds_film(const Filter *self)
{
    return self->kind == MOTIONINTERP_FILTER_DEINTERLACER &&
           self->options.mode > MOTIONINTERP_DEINTERLACE_VIDEO;
}

static av_cold int init(AVFilterContext *context, MotioninterpFilterKind kind)
{
    Filter *self = context->priv;
    self->kind = kind;
    self->end = AV_NOPTS_VALUE;
    self->settings = ff_motioninterp_settings(&self->options);
    if (!self->settings || ff_motioninterp_properties_init(&self->properties) < 0)
        return AVERROR(ENOMEM);
    MotioninterpMessage error;
    if (motioninterp_filter_check(kind, self->settings, &error) != MOTIONINTERP_OK) {
        av_log(context, AV_LOG_ERROR, "%s\n", error.text);
        return AVERROR(EINVAL);
    }
    return kind == MOTIONINTERP_FILTER_INTERPOLATOR
               ? ff_motioninterp_parse_rate(context, self->options.fps, &self->fps)
               : 0;
}

static av_cold void uninit(AVFilterContext *context)
{
    Filter *self = context->priv;
    ff_motioninterp_job_free(&self->job);
    ff_motioninterp_properties_free(&self->properties);
    av_frame_free(&self->source.frame);
    av_freep(&self->settings);
}

static int query_formats(AVFilterContext *context)
{
    AVFilterFormats *formats = NULL;
    for (const AVPixFmtDescriptor *each = NULL; (each = av_pix_fmt_desc_next(each));) {
        const enum AVPixelFormat format = av_pix_fmt_desc_get_id(each);
        if (format == AV_PIX_FMT_CUDA ? !CONFIG_CUDA : !ff_motioninterp_find_layout(format, &(Layout){0}))
            continue;
        const int result = ff_add_format(&formats, format);
        if (result < 0)
            return result;
    }
    return ff_set_common_formats(context, formats);
}

static int start_job(AVFilterContext *context, const Shape *shape)
{
    Filter *self = context->priv;
    const AVRational tick = context->inputs[0]->time_base,
                     rate = LINK_DETAILS(context->inputs[0])->frame_rate;
    const MotioninterpContextOptions backend =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = self->options.backend, .device = self->options.device,
                                     .threads = FFMIN3(ff_filter_get_nb_threads(context), av_cpu_count(),
                                                       MOTIONINTERP_MAX_THREADS));
    MotioninterpFilterOptions options =
        MOTIONINTERP_FILTER_OPTIONS(.kind = self->kind, .time_base = {tick.num, tick.den},
                                    .output_rate = {self->fps.num, self->fps.den},
                                    .settings = self->settings);
    if (is_known(rate) || self->kind == MOTIONINTERP_FILTER_DEINTERLACER)
        options.input_rate = (MotioninterpRational){self->clock.period.den, self->clock.period.num};
    self->origin = AV_NOPTS_VALUE;
    return ff_motioninterp_job_start(&self->job, context, backend, options, shape);
}

static void set_output_clock(const Filter *self, AVFilterLink *input, AVFilterLink *output)
{
    MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING();
    (void)motioninterp_filter_timing(self->job.filters[0], &timing);
    AVRational rate = LINK_DETAILS(input)->frame_rate;
    output->time_base = (AVRational){timing.time_base.num, timing.time_base.den};
    if (self->kind == MOTIONINTERP_FILTER_INTERPOLATOR) {
        /* The first frame keeps its time, wherever that lies between two output periods. */
        output->time_base = av_gcd_q(input->time_base, av_inv_q(self->fps), INT_MAX, AV_TIME_BASE_Q);
        rate = self->fps;
    } else if (self->options.mode == MOTIONINTERP_DEINTERLACE_AUTO && is_known(rate)) {
        /* The rate of its video, lest an encoder drop frames of that. */
        rate = av_mul_q(rate, (AVRational){self->options.rate == MOTIONINTERP_RATE_FRAME ? 1 : 2, 1});
    } else if (is_known(rate)) {
        rate = (AVRational){timing.rate.num, timing.rate.den};
    }
    LINK_DETAILS(output)->frame_rate = rate;
}

static int config_output(AVFilterLink *output)
{
    AVFilterContext *context = output->src;
    AVFilterLink *input = context->inputs[0];
    Filter *self = context->priv;
    const AVRational rate = LINK_DETAILS(input)->frame_rate, of_ntsc = {30000, 1001};
    self->clock = (Clock){input->time_base, av_inv_q(is_known(rate) ? rate : of_ntsc)};
    const Shape shape = ff_motioninterp_shape(input->format, input->w, input->h, AVCOL_RANGE_UNSPECIFIED,
                                              LINK_DETAILS(input)->hw_frames_ctx);
    const int result = start_job(context, &shape);
    if (result < 0)
        return result;
    set_output_clock(self, input, output);
    return av_buffer_replace(&LINK_DETAILS(output)->hw_frames_ctx, self->job.pool);
}

/* Once a frame was interlaced, the denoiser keeps to fields: the flag may change with every frame. */
static Shape shape_of_source(const Filter *self)
{
    const AVFrame *frame = self->source.frame;
    Shape shape = ff_motioninterp_shape(frame->format, frame->width, frame->height, frame->color_range,
                                        frame->hw_frames_ctx);
    shape.by_fields = self->kind == MOTIONINTERP_FILTER_DENOISER && self->has_seen_interlaced;
    return shape;
}

/* Telecined film is often flagged progressive, so only repeated fields are believed there. */
static MotioninterpFieldOrder order_of_source(const Filter *self)
{
    const AVFrame *frame = self->source.frame;
    if (FRAME_IS_INTERLACED(frame))
        return FRAME_IS_TOP_FIRST(frame) ? MOTIONINTERP_FIELDS_TOP_FIRST : MOTIONINTERP_FIELDS_BOTTOM_FIRST;
    return !finds_film(self) || frame->repeat_pict > 0 || self->earlier_fields > 2
               ? MOTIONINTERP_FIELDS_PROGRESSIVE
               : MOTIONINTERP_FIELDS_UNKNOWN;
}

static void note_field_flags(AVFilterContext *context)
{
    Filter *self = context->priv;
    const bool is_interlaced = FRAME_IS_INTERLACED(self->source.frame);
    if (self->kind == MOTIONINTERP_FILTER_INTERPOLATOR && is_interlaced && !self->has_seen_interlaced)
        av_log(context, AV_LOG_WARNING,
               "interlaced frames are taken as whole pictures; put libmotioninterp_deinterlace first\n");
    if (self->kind == MOTIONINTERP_FILTER_DEINTERLACER && !is_interlaced && !self->properties.count &&
        !finds_film(self) && self->options.order <= 0)
        av_log(
            context, AV_LOG_WARNING,
            "frames that are not flagged interlaced stay as they are; if they are interlaced, give order=top "
            "or order=bottom\n");
    self->has_seen_interlaced |= is_interlaced;
}

static int64_t duration_of_last_source(const Filter *self)
{
    const int64_t to_end = ff_motioninterp_clock_until(&self->clock, self->status_pts);
    if (DURATIONS_ARE_RELIABLE)
        return to_end ? to_end : FFMAX(FRAME_DURATION(self->source.frame), 0);
    const bool counts_frames = av_cmp_q(self->clock.time_base, self->clock.period) == 0;
    return counts_frames && to_end > 1 ? 0 : to_end;
}

/* `next` is NULL after the last frame. Frees a frame for which there is no time. */
static void time_source(AVFilterContext *context, const AVFrame *next)
{
    Filter *self = context->priv;
    Source *source = &self->source;
    const int64_t pts = source->frame->pts, shift = self->clock.shift;
    source->time = ff_motioninterp_clock_place(&self->clock, pts, next ? next->pts : AV_NOPTS_VALUE);
    if ((pts == AV_NOPTS_VALUE || source->time != av_sat_add64(pts, shift)) && !self->has_warned_of_times) {
        av_log(context, AV_LOG_WARNING,
               "frame %" PRIu64
               " has no timestamp that fits between its neighbours; such frames follow the one "
               "before, or are left out where there is no room\n",
               self->properties.count);
        self->has_warned_of_times = true;
    }
    if (source->time == AV_NOPTS_VALUE) {
        av_frame_free(&source->frame);
        return;
    }
    source->hints =
        (MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.duration = next ? ff_motioninterp_clock_until(
                                                                                &self->clock, next->pts)
                                                                          : duration_of_last_source(self),
                                                         .fields = 2 + source->frame->repeat_pict,
                                                         .field_order = order_of_source(self));
    self->earlier_fields = source->hints.fields;
    source->is_timed = true;
}

/* A frame waits for the next one or the end, since only they tell how long it lasts. The denoiser, to which
 * times mean nothing, counts its frames. */
static int take_source(AVFilterContext *context)
{
    Filter *self = context->priv;
    AVFilterLink *input = context->inputs[0];
    Source *source = &self->source;
    while (!source->is_timed) {
        if (!source->frame) {
            const int result = ff_inlink_consume_frame(input, &source->frame);
            if (result < 0)
                return result;
            if (result)
                note_field_flags(context);
        }
        ff_inlink_acknowledge_status(input, &self->status, &self->status_pts);
        if (source->frame && self->kind == MOTIONINTERP_FILTER_DENOISER)
            *source =
                (Source){source->frame, true, (int64_t)self->properties.count, MOTIONINTERP_FRAME_HINTS()};
        else if (source->frame && (self->status || ff_inlink_queued_frames(input)))
            time_source(context, self->status ? NULL : ff_inlink_peek_frame(input, 0));
        else
            break;
    }
    return 0;
}

static int push_source(AVFilterContext *context)
{
    Filter *self = context->priv;
    Source *source = &self->source;
    const AVRational from = context->inputs[0]->time_base, to = context->outputs[0]->time_base;
    source->hints.tag = self->properties.count;
    int result = ff_motioninterp_job_push(&self->job, source->frame, source->time, &source->hints);
    if (result >= 0)
        result = ff_motioninterp_properties_add(&self->properties, source->frame);
    if (result < 0)
        return result;
    if (self->origin == AV_NOPTS_VALUE)
        self->origin = av_rescale_q(source->time, from, to);
    if (self->kind == MOTIONINTERP_FILTER_DEINTERLACER) {
        const int64_t duration = source->hints.duration;
        self->end = av_rescale_q(duration ? av_sat_add64(source->time, duration)
                                          : ff_motioninterp_clock_guess(&self->clock),
                                 from, to);
    }
    av_frame_free(&source->frame);
    source->is_timed = false;
    return 0;
}

/* Returns a Feeding or an error. A job ends with the input, and before a frame of another shape. */
static int feed(AVFilterContext *context)
{
    Filter *self = context->priv;
    if (self->job.is_flushed)
        return JOB_IS_FULL;
    int result = take_source(context);
    if (result < 0)
        return result;
    if (self->source.is_timed) {
        const Shape shape = shape_of_source(self);
        result = ff_motioninterp_job_suits(&self->job, &shape) ? push_source(context)
                                                               : ff_motioninterp_job_flush(&self->job);
    } else if (self->status) {
        result = ff_motioninterp_job_flush(&self->job);
    } else {
        return INPUT_IS_EMPTY;
    }
    return result == AVERROR(EAGAIN) ? JOB_IS_FULL : result < 0 ? result : FED;
}

static void stamp(Filter *self, AVFilterLink *output, const MotioninterpFrameInfo *info, AVFrame *frame)
{
    const AVRational rate = LINK_DETAILS(output)->frame_rate, tick = output->time_base;
    frame->repeat_pict = 0;
    if (self->kind == MOTIONINTERP_FILTER_INTERPOLATOR) {
        frame->pts = av_sat_add64(self->origin, av_rescale_q(info->index, av_inv_q(rate), tick));
        self->end = av_sat_add64(self->origin, av_rescale_q(info->index + 1, av_inv_q(rate), tick));
        FRAME_DURATION(frame) = self->end - frame->pts;
    } else {
        const bool is_even = is_known(rate) && self->options.mode != MOTIONINTERP_DEINTERLACE_AUTO;
        frame->pts = info->timestamp;
        FRAME_DURATION(frame) = is_even ? av_rescale_q(1, av_inv_q(rate), tick) : 0;
        frame_clear_field_flags(frame);
    }
}

static int send_frame(AVFilterContext *context, AVFrame *frame, const MotioninterpFrameInfo *info)
{
    Filter *self = context->priv;
    const int result = ff_motioninterp_properties_apply(&self->properties, info->tag, frame);
    if (result < 0) {
        av_frame_free(&frame);
        return result;
    }
    if (self->kind != MOTIONINTERP_FILTER_DENOISER)
        stamp(self, context->outputs[0], info, frame);
    return ff_filter_frame(context->outputs[0], frame);
}

static void send_end(AVFilterContext *context)
{
    const Filter *self = context->priv;
    AVFilterLink *output = context->outputs[0];
    const int64_t of_input = av_rescale_q_rnd(self->status_pts, context->inputs[0]->time_base,
                                              output->time_base, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
    ff_outlink_set_status(output, self->status, self->end != AV_NOPTS_VALUE ? self->end : of_input);
}

/* Sends a frame or the end, or returns AVERROR(EAGAIN) if the job must be fed first. */
static int deliver(AVFilterContext *context)
{
    Filter *self = context->priv;
    AVFrame *frame;
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    int result = ff_motioninterp_job_pull(&self->job, context->outputs[0], &frame, &info);
    if (result != AVERROR_EOF)
        return result < 0 ? result : send_frame(context, frame, &info);
    if (!self->source.is_timed) {
        send_end(context);
        return 0;
    }
    const Shape shape = shape_of_source(self);
    result = start_job(context, &shape);
    return result < 0 ? result : AVERROR(EAGAIN);
}

/* A frame is made only when one is wanted, since one source frame may give thousands. A GPU is first given
 * all that it takes, which it analyses while it draws. */
static int activate(AVFilterContext *context)
{
    const Filter *self = context->priv;
    AVFilterLink *input = context->inputs[0], *output = context->outputs[0];
    FF_FILTER_FORWARD_STATUS_BACK(output, input);
    if (!ff_outlink_frame_wanted(output))
        return 0;
    for (int feeding = FED; feeding != INPUT_IS_EMPTY;) {
        if (feeding == JOB_IS_FULL || !self->job.is_on_gpu) {
            const int result = deliver(context);
            if (result != AVERROR(EAGAIN))
                return result;
        }
        feeding = feed(context);
        if (feeding < 0)
            return feeding;
    }
    ff_inlink_request_frame(input);
    return 0;
}

static const AVFilterPad inputs[] = {{.name = "default", .type = AVMEDIA_TYPE_VIDEO}};
static const AVFilterPad outputs[] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output}};

#define DEFINE_FILTER(filter, kind, options, summary)          \
    static av_cold int filter##_init(AVFilterContext *context) \
    {                                                          \
        return init(context, kind);                            \
    }                                                          \
    AVFILTER_DEFINE_CLASS_EXT(filter, #filter, options);       \
    const FilterDefinition ff_vf_##filter = {                  \
        .PUBLIC(name) = #filter,                               \
        .PUBLIC(description) = NULL_IF_CONFIG_SMALL(summary),  \
        .PUBLIC(priv_class) = &filter##_class,                 \
        .priv_size = sizeof(Filter),                           \
        .flags_internal = FF_FILTER_FLAG_HWFRAME_AWARE,        \
        .init = filter##_init,                                 \
        .uninit = uninit,                                      \
        .activate = activate,                                  \
        FILTER_INPUTS(inputs),                                 \
        FILTER_OUTPUTS(outputs),                               \
        FILTER_QUERY_FUNC(query_formats),                      \
    }

DEFINE_FILTER(libmotioninterp, MOTIONINTERP_FILTER_INTERPOLATOR, ff_motioninterp_interpolator_options,
              "Change the frame rate by drawing frames along the motion. Takes minterpolate's options.");
DEFINE_FILTER(libmotioninterp_denoise, MOTIONINTERP_FILTER_DENOISER, ff_motioninterp_denoiser_options,
              "Remove noise along the motion.");
DEFINE_FILTER(libmotioninterp_deinterlace, MOTIONINTERP_FILTER_DEINTERLACER,
              ff_motioninterp_deinterlacer_options,
              "Deinterlace video, or recover the frames of telecined film.");

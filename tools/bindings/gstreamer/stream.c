#include "stream.h"

/* With a variable rate, the latency counts on the longest step so far. One beyond this is taken for a pause.
 */
static const gint64 longest_assumed_period = GST_SECOND / 4;
static const gint64 first_assumed_period = GST_SECOND / 24;

static GstFlowReturn library_failure(Stream *stream)
{
    GST_ELEMENT_ERROR(stream->element, LIBRARY, FAILED, ("%s", motioninterp_context_error(stream->context)),
                      (NULL));
    return GST_FLOW_ERROR;
}

static bool map_frame(Stream *stream, GstVideoFrame *frame, GstBuffer *buffer, GstMapFlags access)
{
    GstVideoInfo *info = access == GST_MAP_READ ? &stream->input : &stream->output;
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    const bool fits = !meta || (meta->format == GST_VIDEO_INFO_FORMAT(info) &&
                                meta->width >= (guint)info->width && meta->height >= (guint)info->height);
    if (fits && gst_video_frame_map(frame, info, buffer, access | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
        /* A decoder may hand over its padded picture. */
        frame->info.width = info->width;
        frame->info.height = info->height;
        return true;
    }
    GST_ELEMENT_ERROR(stream->element, STREAM, FORMAT,
                      ("A buffer of %zu bytes cannot be mapped as a %s frame of %dx%d.",
                       gst_buffer_get_size(buffer), GST_VIDEO_INFO_NAME(info), info->width, info->height),
                      (NULL));
    return false;
}

static void discard_frames(Stream *stream)
{
    if (stream->is_running)
        motioninterp_filter_reset(stream->filter);
    metas_clear(&stream->metas);
    stream->is_running = false;
}

/* Latency. */

GstClockTime stream_latency(Stream *stream)
{
    GST_OBJECT_LOCK(stream->element);
    const GstClockTime latency = stream->latency;
    GST_OBJECT_UNLOCK(stream->element);
    return latency;
}

static void assume_period(Stream *stream, gint64 period)
{
    stream->assumed_period = period;
    const GstClockTime latency = stream->frames_ahead * (GstClockTime)period + stream->exposure_ahead;
    if (latency == stream_latency(stream))
        return;
    GST_OBJECT_LOCK(stream->element);
    stream->latency = latency;
    GST_OBJECT_UNLOCK(stream->element);
    gst_element_post_message(GST_ELEMENT(stream->element),
                             gst_message_new_latency(GST_OBJECT(stream->element)));
}

static void follow_variable_rate(Stream *stream)
{
    const gint64 step = stream->timeline.interval;
    if (!stream->input.fps_n && step > stream->assumed_period + GST_MSECOND && step <= longest_assumed_period)
        assume_period(stream, step);
}

/* Output. */

void stream_skip_until(Stream *stream, GstClockTime running_time)
{
    GST_OBJECT_LOCK(stream->element);
    stream->earliest = running_time;
    GST_OBJECT_UNLOCK(stream->element);
}

static void skip_late_frames(Stream *stream)
{
    GstBaseTransform *element = stream->element;
    GST_OBJECT_LOCK(element);
    const GstClockTime earliest = stream->earliest;
    GST_OBJECT_UNLOCK(element);
    const GstClockTime position =
        gst_segment_position_from_running_time(&element->segment, GST_FORMAT_TIME, earliest);
    if (!GST_CLOCK_TIME_IS_VALID(position) || !gst_base_transform_is_qos_enabled(element))
        return;
    const guint64 skipped = timeline_skip_to(&stream->timeline, position);
    if (!skipped)
        return;
    stream->dropped += skipped;
    stream->is_discont = true;
    GstMessage *message =
        gst_message_new_qos(GST_OBJECT(element), FALSE, earliest,
                            gst_segment_to_stream_time(&element->segment, GST_FORMAT_TIME, position),
                            position, GST_CLOCK_TIME_NONE);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, stream->made, stream->dropped);
    gst_element_post_message(GST_ELEMENT(element), message);
}

static GstFlowReturn acquire_buffer(Stream *stream, GstBuffer **buffer)
{
    g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(stream->element);
    if (!pool)
        return GST_FLOW_NOT_NEGOTIATED;
    if (gst_buffer_pool_set_active(pool, TRUE))
        return gst_buffer_pool_acquire_buffer(pool, buffer, NULL);
    GST_ELEMENT_ERROR(stream->element, RESOURCE, SETTINGS, ("The buffer pool cannot be started."), (NULL));
    return GST_FLOW_ERROR;
}

/* Leaves `result` as it is unless the next frame is ready. */
static GstFlowReturn make_frame(Stream *stream, GstBuffer **result)
{
    g_autoptr(GstBuffer) buffer = NULL;
    const GstFlowReturn flow = acquire_buffer(stream, &buffer);
    if (flow != GST_FLOW_OK)
        return flow;
    GstVideoFrame frame;
    if (!map_frame(stream, &frame, buffer, GST_MAP_WRITE))
        return GST_FLOW_ERROR;
    /* By naming the time, frames can be left out, and the grid lasts from one filter to the next. */
    Timeline *timeline = &stream->timeline;
    const MotioninterpMoment moment =
        MOTIONINTERP_MOMENT(.timestamp = timeline->output.origin, .frames = (double)timeline->next);
    const MotioninterpPicture picture = layout_view(&stream->layout, &frame);
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status = motioninterp_interpolator_pull_at(
        motioninterp_filter_job(stream->filter, MOTIONINTERP_FILTER_INTERPOLATOR), &moment, &picture, &info);
    gst_video_frame_unmap(&frame);
    if (status != MOTIONINTERP_OK)
        return status < 0 ? library_failure(stream) : GST_FLOW_OK;

    timeline_stamp(timeline, buffer);
    metas_give(&stream->metas, info.tag, buffer);
    if (stream->is_discont)
        GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
    stream->is_discont = false;
    stream->made++;
    timeline->next++;
    *result = g_steal_pointer(&buffer);
    return GST_FLOW_OK;
}

/* A segment without length has one frame. */
static bool is_segment_filled(const Stream *stream)
{
    const gint64 start = timeline_next_start(&stream->timeline);
    return start >= stream->timeline.end && start > stream->timeline.begin;
}

/* An unlinked pad may be linked again, so the stream keeps up. After any other refusal it starts afresh. */
static GstFlowReturn push_ready_frames(Stream *stream)
{
    GstFlowReturn flow = GST_FLOW_OK;
    while (flow == GST_FLOW_OK || flow == GST_FLOW_NOT_LINKED) {
        skip_late_frames(stream);
        GstBuffer *buffer = NULL;
        const GstFlowReturn made = is_segment_filled(stream) ? GST_FLOW_OK : make_frame(stream, &buffer);
        if (!buffer && made == GST_FLOW_OK)
            return flow;
        if (buffer)
            stream->element->segment.position = GST_BUFFER_PTS(buffer);
        flow = buffer ? gst_pad_push(GST_BASE_TRANSFORM_SRC_PAD(stream->element), buffer) : made;
    }
    discard_frames(stream);
    stream->is_discont = true;
    return flow;
}

GstFlowReturn stream_drain(Stream *stream)
{
    if (!stream->is_running)
        return GST_FLOW_OK;
    const GstFlowReturn flow = motioninterp_filter_flush(stream->filter) == MOTIONINTERP_OK
                                   ? push_ready_frames(stream)
                                   : library_failure(stream);
    discard_frames(stream);
    return flow;
}

/* Input. */

static GstFlowReturn push_source(Stream *stream, GstBuffer *buffer, Span span)
{
    GstVideoFrame frame;
    if (!map_frame(stream, &frame, buffer, GST_MAP_READ))
        return GST_FLOW_ERROR;
    const bool repeats_field = GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_RFF);
    /* The rules of soft telecine hold only forwards. */
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.tag = metas_next_tag(&stream->metas), .duration = span.duration,
                                 .fields = stream->timeline.is_reverse ? 0 : 2 + repeats_field);
    const MotioninterpPicture picture = layout_view(&stream->layout, &frame);
    /* There is room, since all frames that were ready have been pulled. */
    const MotioninterpStatus status = motioninterp_filter_push(stream->filter, &picture, span.start, &hints);
    gst_video_frame_unmap(&frame);
    if (status != MOTIONINTERP_OK)
        return library_failure(stream);
    metas_keep(&stream->metas, buffer);
    stream->is_running = true;
    return GST_FLOW_OK;
}

static GstFlowReturn take_at(Stream *stream, GstBuffer *buffer, Span span)
{
    Timeline *timeline = &stream->timeline;
    /* Nothing is held that could fill a hole before this frame. */
    if (timeline->has_started && !stream->is_running && span.start > timeline_next_start(timeline))
        timeline->has_started = false;
    stream->is_discont |= !timeline->has_started;
    timeline_add(timeline, span);
    follow_variable_rate(stream);
    if (is_segment_filled(stream))
        return span.start >= timeline->end ? GST_FLOW_EOS : GST_FLOW_OK;
    const GstFlowReturn flow = push_source(stream, buffer, span);
    return flow == GST_FLOW_OK ? push_ready_frames(stream) : flow;
}

static void warn_of_stale_frame(Stream *stream, GstBuffer *buffer)
{
    if (!stream->has_warned)
        GST_ELEMENT_WARNING(stream->element, STREAM, FAILED,
                            ("The frame at %" GST_TIME_FORMAT " does not come after the one before it. "
                             "Such frames are left out.",
                             GST_TIME_ARGS(GST_BUFFER_PTS(buffer))),
                            (NULL));
    stream->has_warned = true;
}

GstFlowReturn stream_take(Stream *stream, GstBuffer *buffer)
{
    Span span;
    switch (timeline_place(&stream->timeline, buffer, &span)) {
    case PLACE_UNKNOWN:
        GST_ELEMENT_ERROR(
            stream->element, STREAM, FORMAT,
            ("A frame has no timestamp, and neither a duration nor the caps' framerate gives one."), (NULL));
        return GST_FLOW_ERROR;
    case PLACE_STALE:
        warn_of_stale_frame(stream, buffer);
        return GST_FLOW_OK;
    case PLACE_JUMPS: {
        const GstFlowReturn flow = stream_drain(stream);
        stream->timeline.has_started = false;
        return flow == GST_FLOW_OK ? take_at(stream, buffer, span) : flow;
    }
    default:
        return take_at(stream, buffer, span);
    }
}

/* Starting and ending. */

void stream_start_segment(Stream *stream, const GstSegment *segment)
{
    timeline_set_segment(&stream->timeline, segment);
    stream->has_warned = false;
}

void stream_flush(Stream *stream)
{
    GstSegment whole;
    gst_segment_init(&whole, GST_FORMAT_TIME);
    discard_frames(stream);
    stream_start_segment(stream, &whole);
    stream_skip_until(stream, GST_CLOCK_TIME_NONE);
}

static MotioninterpRational rate_of(const GstVideoInfo *info)
{
    return (MotioninterpRational){info->fps_n, info->fps_n ? info->fps_d : 0};
}

bool stream_configure(Stream *stream, const Request *request, const GstVideoInfo *input,
                      const GstVideoInfo *output, MotioninterpMessage *error)
{
    Layout layout = {0};
    layout_find(input->finfo, &layout); /* the pads take no format without one */
    const MotioninterpFilterOptions options =
        MOTIONINTERP_FILTER_OPTIONS(.kind = MOTIONINTERP_FILTER_INTERPOLATOR, .format = layout.format,
                                    .depth = layout.depth, .width = input->width, .height = input->height,
                                    .time_base = {1, GST_SECOND}, .input_rate = rate_of(input),
                                    .output_rate = rate_of(output), .settings = request->text,
                                    .full_range = input->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
    MotioninterpContext *context;
    if (motioninterp_context_create(&request->context, &context, error) != MOTIONINTERP_OK)
        return false;
    MotioninterpFilter *filter;
    MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING();
    MotioninterpContextInfo place = MOTIONINTERP_CONTEXT_INFO();
    if (motioninterp_filter_create(context, &options, &filter) != MOTIONINTERP_OK ||
        motioninterp_filter_timing(filter, &timing) != MOTIONINTERP_OK ||
        motioninterp_context_info(context, &place) != MOTIONINTERP_OK) {
        g_strlcpy(error->text, motioninterp_context_error(context), sizeof error->text);
        motioninterp_filter_destroy(filter);
        motioninterp_context_destroy(context);
        return false;
    }
    GST_INFO_OBJECT(stream->element, "runs on %s (%s) with '%s'", place.name, place.reason, request->text);

    /* If downstream refuses these frames for good, it will say so again at the next. */
    stream_drain(stream);
    motioninterp_filter_destroy(stream->filter);
    motioninterp_context_destroy(stream->context);
    stream->context = context;
    stream->filter = filter;
    stream->input = *input;
    stream->output = *output;
    stream->layout = layout;
    timeline_set_rates(&stream->timeline, options.input_rate, options.output_rate);
    stream->frames_ahead = timing.latency;
    stream->exposure_ahead = request->has_shutter ? frames_duration(options.output_rate, 1) / 2 : 0;
    assume_period(stream, input->fps_n ? frames_duration(options.input_rate, 1) : first_assumed_period);
    return true;
}

void stream_init(Stream *stream, GstBaseTransform *element)
{
    GST_OBJECT_LOCK(element);
    *stream = (Stream){element};
    GST_OBJECT_UNLOCK(element);
    stream_flush(stream);
}

void stream_clear(Stream *stream)
{
    discard_frames(stream);
    motioninterp_filter_destroy(stream->filter);
    motioninterp_context_destroy(stream->context);
    stream_init(stream, stream->element);
}

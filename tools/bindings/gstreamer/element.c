/* The plugin and its element: caps, events, queries and states. */
#include <gst/video/gstvideofilter.h>

#include "stream.h"

GST_DEBUG_CATEGORY(motioninterp_debug);

/* What most displays show. */
enum { USUAL_RATE = 60 };

/* GstVideoFilter is here for its buffer pools; its one frame out for one in is replaced. */
typedef struct GstMotioninterp {
    GstVideoFilter parent;
    Stream stream;
    /* Under the object lock. */
    Settings settings;
    bool settings_changed; /* since the filter was made */
} GstMotioninterp;

typedef struct GstMotioninterpClass {
    GstVideoFilterClass parent;
} GstMotioninterpClass;

GType gst_motioninterp_get_type(void);
G_DEFINE_TYPE(GstMotioninterp, gst_motioninterp,
              GST_TYPE_VIDEO_FILTER) /* NOLINT(performance-no-int-to-ptr) */

#define PARENT GST_BASE_TRANSFORM_CLASS(gst_motioninterp_parent_class)

/* Properties. */

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GstMotioninterp *self = (GstMotioninterp *)object;
    GST_OBJECT_LOCK(self);
    self->settings_changed |= settings_set(&self->settings, id, value);
    GST_OBJECT_UNLOCK(self);
    if (g_str_equal(spec->name, "fps"))
        gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
    GstMotioninterp *self = (GstMotioninterp *)object;
    GST_OBJECT_LOCK(self);
    settings_get(&self->settings, id, value);
    GST_OBJECT_UNLOCK(self);
}

static bool make_request(GstMotioninterp *self, Request *request, MotioninterpMessage *error)
{
    GST_OBJECT_LOCK(self);
    self->settings_changed = false;
    const bool is_valid = settings_request(&self->settings, request, error);
    GST_OBJECT_UNLOCK(self);
    return is_valid;
}

static bool configure(GstMotioninterp *self, GstVideoInfo input, GstVideoInfo output,
                      MotioninterpMessage *error)
{
    Request request;
    if (!make_request(self, &request, error))
        return false;
    const bool is_done = stream_configure(&self->stream, &request, &input, &output, error);
    g_free(request.text);
    return is_done;
}

/* Settings may contradict each other on the way from one valid set to another, so that ends no playback. */
static void apply_changed_settings(GstMotioninterp *self)
{
    GST_OBJECT_LOCK(self);
    const bool changed = self->settings_changed;
    GST_OBJECT_UNLOCK(self);
    MotioninterpMessage error;
    if (changed && !configure(self, self->stream.input, self->stream.output, &error))
        GST_ELEMENT_WARNING(self, LIBRARY, SETTINGS, ("%s", error.text),
                            ("The earlier settings stay in use."));
}

/* Caps. */

static void open_rate(GstCaps *caps, GstPadDirection pad)
{
    const bool may_vary = pad == GST_PAD_SINK;
    gst_caps_set_simple(caps, "framerate", GST_TYPE_FRACTION_RANGE, may_vary ? 0 : 1, may_vary ? 1 : G_MAXINT,
                        G_MAXINT, 1, NULL);
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    GstMotioninterp *self = (GstMotioninterp *)base;
    GST_OBJECT_LOCK(self);
    const MotioninterpRational rate = self->settings.rate;
    GST_OBJECT_UNLOCK(self);
    g_autoptr(GstCaps) other = gst_caps_copy(caps);
    if (direction == GST_PAD_SINK && rate.num)
        gst_caps_set_simple(other, "framerate", GST_TYPE_FRACTION, rate.num, rate.den, NULL);
    else
        open_rate(other, direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK);
    return filter ? gst_caps_intersect_full(filter, other, GST_CAPS_INTERSECT_FIRST) : gst_caps_ref(other);
}

/* Of several structures, the one that comes nearest wins, and of equals the one that downstream prefers. */
static GstCaps *fixate_caps(G_GNUC_UNUSED GstBaseTransform *base, G_GNUC_UNUSED GstPadDirection direction,
                            GstCaps *caps, GstCaps *offers)
{
    int num, den;
    if (!gst_structure_get_fraction(gst_caps_get_structure(caps, 0), "framerate", &num, &den) ||
        gst_util_fraction_compare(num, den, USUAL_RATE, 1) < 0) {
        num = USUAL_RATE;
        den = 1;
    }
    offers = gst_caps_make_writable(offers);
    guint best = 0;
    double least_distance = G_MAXDOUBLE;
    for (guint i = 0; i < gst_caps_get_size(offers); i++) {
        GstStructure *offer = gst_caps_get_structure(offers, i);
        int offered_num = 0, offered_den = 1;
        gst_structure_fixate_field_nearest_fraction(offer, "framerate", num, den);
        gst_structure_get_fraction(offer, "framerate", &offered_num, &offered_den);
        const double distance = ABS((double)offered_num / offered_den - (double)num / den);
        if (distance < least_distance) {
            least_distance = distance;
            best = i;
        }
    }
    GstCaps *chosen = gst_caps_fixate(gst_caps_copy_nth(offers, best));
    gst_caps_unref(offers);
    return chosen;
}

static void refuse_interlacing(GstMotioninterp *self)
{
    GST_ELEMENT_ERROR(self, STREAM, FORMAT, ("The video is interlaced. Put deinterlace before motioninterp."),
                      (NULL));
}

/* The pads admit interlaced caps only so that the refusal can name its cause. Mixed streams are often
 * progressive throughout. */
static gboolean set_caps(GstBaseTransform *base, GstCaps *input_caps, GstCaps *output_caps)
{
    GstMotioninterp *self = (GstMotioninterp *)base;
    GstVideoInfo input, output;
    if (!gst_video_info_from_caps(&input, input_caps) || !gst_video_info_from_caps(&output, output_caps))
        return FALSE;
    if (GST_VIDEO_INFO_IS_INTERLACED(&input) && input.interlace_mode != GST_VIDEO_INTERLACE_MODE_MIXED) {
        refuse_interlacing(self);
        return FALSE;
    }
    MotioninterpMessage error;
    if (configure(self, input, output, &error))
        return TRUE;
    GST_ELEMENT_ERROR(self, LIBRARY, SETTINGS, ("%s", error.text), (NULL));
    return FALSE;
}

/* Buffers. */

static GstFlowReturn submit_input_buffer(GstBaseTransform *base, G_GNUC_UNUSED gboolean is_discont,
                                         GstBuffer *input)
{
    GstMotioninterp *self = (GstMotioninterp *)base;
    g_autoptr(GstBuffer) buffer = input;
    if (!gst_base_transform_reconfigure(base) || !self->stream.filter)
        return GST_PAD_IS_FLUSHING(base->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
    if (GST_VIDEO_INFO_IS_INTERLACED(&self->stream.input) &&
        GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED)) {
        refuse_interlacing(self);
        return GST_FLOW_ERROR;
    }
    apply_changed_settings(self);
    return stream_take(&self->stream, buffer);
}

/* The stream has pushed its frames itself, as it must at events too. */
static GstFlowReturn generate_output(G_GNUC_UNUSED GstBaseTransform *base, GstBuffer **output)
{
    *output = NULL;
    return GST_FLOW_OK;
}

/* Events and queries. */

/* No buffer may follow whose result would tell upstream. */
static void drain(GstMotioninterp *self)
{
    const GstFlowReturn flow = stream_drain(&self->stream);
    if (flow == GST_FLOW_NOT_NEGOTIATED)
        GST_ELEMENT_FLOW_ERROR(self, flow);
}

/* filesrc and appsrc count bytes by default, but frames are timed. */
static GstEvent *timed_segment(GstEvent *event)
{
    GstSegment segment;
    gst_event_copy_segment(event, &segment);
    if (segment.format == GST_FORMAT_TIME)
        return event;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    GstEvent *timed = gst_event_new_segment(&segment);
    gst_event_set_seqnum(timed, gst_event_get_seqnum(event));
    gst_event_unref(event);
    return timed;
}

static void follow_segment(GstMotioninterp *self, GstEvent *event)
{
    const GstSegment *segment;
    gst_event_parse_segment(event, &segment);
    drain(self);
    stream_start_segment(&self->stream, segment);
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    GstMotioninterp *self = (GstMotioninterp *)base;
    switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_SEGMENT:
        event = timed_segment(event);
        follow_segment(self, event);
        break;
    case GST_EVENT_FLUSH_STOP:
        stream_flush(&self->stream);
        break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_GAP:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_EOS:
        drain(self);
        break;
    default:
        if (gst_video_event_parse_still_frame(event, NULL))
            drain(self);
    }
    return PARENT->sink_event(base, event);
}

/* Aims beyond the sink's present time, by as much again as it is behind: the next frame takes time to make.
 */
static gboolean src_event(GstBaseTransform *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_QOS) {
        GstQOSType type;
        GstClockTimeDiff late;
        GstClockTime running_time;
        gst_event_parse_qos(event, &type, NULL, &late, &running_time);
        const GstClockTimeDiff lead = type == GST_QOS_TYPE_THROTTLE ? 0 : MIN(late, GST_SECOND);
        if (late > 0 && GST_CLOCK_TIME_IS_VALID(running_time))
            stream_skip_until(&((GstMotioninterp *)base)->stream, running_time + late + lead);
    }
    return PARENT->src_event(base, event);
}

static gboolean query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
    if (!PARENT->query(base, direction, query))
        return FALSE;
    if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY) {
        const GstClockTime own = stream_latency(&((GstMotioninterp *)base)->stream);
        gboolean is_live;
        GstClockTime least, most;
        gst_query_parse_latency(query, &is_live, &least, &most);
        gst_query_set_latency(query, is_live, least + own, GST_CLOCK_TIME_IS_VALID(most) ? most + own : most);
    }
    return TRUE;
}

/* States. */

static gboolean start(GstBaseTransform *base)
{
    Request request;
    MotioninterpMessage error;
    if (!make_request((GstMotioninterp *)base, &request, &error)) {
        GST_ELEMENT_ERROR(base, LIBRARY, SETTINGS, ("%s", error.text), (NULL));
        return FALSE;
    }
    g_free(request.text);
    return TRUE;
}

static gboolean stop(GstBaseTransform *base)
{
    stream_clear(&((GstMotioninterp *)base)->stream);
    return TRUE;
}

static void gst_motioninterp_init(GstMotioninterp *self)
{
    settings_init(&self->settings);
    stream_init(&self->stream, GST_BASE_TRANSFORM(self));
}

static void finalize(GObject *object)
{
    settings_clear(&((GstMotioninterp *)object)->settings);
    G_OBJECT_CLASS(gst_motioninterp_parent_class)->finalize(object);
}

static void add_pad_template(GstElementClass *element_class, const char *name, GstPadDirection direction)
{
    g_autoptr(GstCaps) caps = supported_caps();
    open_rate(caps, direction);
    gst_element_class_add_pad_template(element_class,
                                       gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
}

static void gst_motioninterp_class_init(GstMotioninterpClass *own_class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(own_class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->finalize = finalize;
    settings_install(object_class);

    GstElementClass *element_class = GST_ELEMENT_CLASS(own_class);
    gst_element_class_set_static_metadata(element_class, "Motion interpolation", "Filter/Effect/Video",
                                          "Changes the frame rate by drawing new frames along the motion",
                                          "libmotioninterp");
    add_pad_template(element_class, "sink", GST_PAD_SINK);
    add_pad_template(element_class, "src", GST_PAD_SRC);

    GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(own_class);
    base_class->transform_ip = NULL; /* or no pool would be set up */
    base_class->transform_caps = transform_caps;
    base_class->fixate_caps = fixate_caps;
    base_class->set_caps = set_caps;
    base_class->submit_input_buffer = submit_input_buffer;
    base_class->generate_output = generate_output;
    base_class->sink_event = sink_event;
    base_class->src_event = src_event;
    base_class->query = query;
    base_class->start = start;
    base_class->stop = stop;
}

static gboolean register_element(GstPlugin *plugin)
{
    GST_DEBUG_CATEGORY_INIT(motioninterp_debug, "motioninterp", 0, "Motion interpolation");
    return gst_element_register(plugin, "motioninterp", GST_RANK_NONE, gst_motioninterp_get_type());
}

#define PACKAGE "libmotioninterp"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, motioninterp,
                  "Frame interpolation on CUDA and the CPU", register_element, PLUGIN_VERSION,
                  GST_LICENSE_UNKNOWN, PACKAGE, "unknown")

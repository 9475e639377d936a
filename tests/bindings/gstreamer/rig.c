#include "rig.h"

GST_PLUGIN_STATIC_DECLARE(motioninterp);

void rig_init(void)
{
    gst_init(NULL, NULL);
    GST_PLUGIN_STATIC_REGISTER(motioninterp);
}

Rig rig_open(const char *properties, const char *input, const char *downstream)
{
    g_autofree gchar *line = g_strdup_printf("motioninterp backend=%s threads=2 %s",
                                             test_backend() == TEST_CPU ? "cpu" : "cuda", properties);
    GError *error = NULL;
    Rig rig = {.element = gst_object_ref_sink(gst_parse_launch(line, &error)), .bus = gst_bus_new()};
    assert_null(error);
    gst_element_set_bus(rig.element, rig.bus);
    rig.harness = gst_harness_new_with_element(rig.element, "sink", "src");
    gst_harness_set_sink_caps_str(rig.harness, downstream);
    if (input) {
        rig.info = info_of(input);
        gst_harness_set_src_caps_str(rig.harness, input);
    }
    return rig;
}

static gchar *pop_complaint(Rig *rig, GstMessageType *type)
{
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    if (!message)
        return g_strdup("");
    g_autoptr(GError) error = NULL;
    *type = GST_MESSAGE_TYPE(message);
    (*type == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning)(message, &error, NULL);
    return g_strdup(error->message);
}

void rig_close(Rig *rig)
{
    g_autofree gchar *complaint = pop_complaint(rig, &(GstMessageType){0});
    const guint outputs_left = gst_harness_buffers_in_queue(rig->harness);
    gst_bus_set_flushing(rig->bus, TRUE);
    gst_harness_teardown(rig->harness);
    assert_int_equal(GST_OBJECT_REFCOUNT_VALUE(rig->element), 1);
    gst_object_unref(rig->element);
    gst_object_unref(rig->bus);
    assert_string_equal(complaint, "");
    assert_int_equal(outputs_left, 0);
}

void rig_event(Rig *rig, GstEvent *event)
{
    require(gst_harness_push_event(rig->harness, event));
}

void rig_set_input(Rig *rig, const char *caps)
{
    g_autoptr(GstCaps) parsed = gst_caps_from_string(caps);
    rig->info = info_of(caps);
    rig_event(rig, gst_event_new_caps(parsed));
}

void rig_segment(Rig *rig, double rate, GstClockTime start, GstClockTime stop)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    require(gst_segment_do_seek(&segment, rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                                start, GST_SEEK_TYPE_SET, stop, NULL));
    rig_event(rig, gst_event_new_segment(&segment));
}

void rig_flush(Rig *rig)
{
    rig_event(rig, gst_event_new_flush_start());
    rig_event(rig, gst_event_new_flush_stop(TRUE));
}

void rig_end(Rig *rig)
{
    rig_event(rig, gst_event_new_eos());
}

void rig_push_buffer(Rig *rig, GstBuffer *buffer)
{
    assert_string_equal(gst_flow_get_name(gst_harness_push(rig->harness, buffer)), "ok");
}

void rig_push_at(Rig *rig, int number, GstClockTime pts, GstClockTime duration)
{
    GstBuffer *buffer = clip_frame(&rig->info, number);
    GST_BUFFER_PTS(buffer) = pts;
    GST_BUFFER_DURATION(buffer) = duration;
    rig_push_buffer(rig, buffer);
}

void rig_push(Rig *rig, int first, int last)
{
    for (int i = 0; i <= ABS(last - first); i++)
        rig_push_buffer(rig, clip_frame(&rig->info, last < first ? first - i : first + i));
}

GstBuffer *rig_pull(Rig *rig)
{
    GstBuffer *output = gst_harness_try_pull(rig->harness);
    require(output != NULL);
    return output;
}

void rig_discard_output(Rig *rig)
{
    while (gst_harness_buffers_in_queue(rig->harness))
        gst_buffer_unref(rig_pull(rig));
}

void assert_times(Rig *rig, GstClockTime origin, int first, int last, int num, int den)
{
    for (int i = first; i <= last; i++) {
        g_autoptr(GstBuffer) output = rig_pull(rig);
        assert_int_equal(GST_BUFFER_PTS(output), origin + time_of(i, num, den));
        assert_int_equal(GST_BUFFER_DURATION(output), time_of(i + 1, num, den) - time_of(i, num, den));
        assert_int_equal(GST_BUFFER_DTS(output), GST_CLOCK_TIME_NONE);
    }
}

void assert_converted(Rig *rig, int first, int last, const char *settings)
{
    g_autoptr(GPtrArray) expected = clip_converted(&rig->info, first, last, settings);
    for (guint i = 0; i < expected->len; i++) {
        g_autoptr(GstBuffer) output = rig_pull(rig);
        assert_same_picture(&rig->info, output, expected->pdata[i]);
    }
}

void assert_posted(Rig *rig, GstMessageType type, const char *words)
{
    GstMessageType found = GST_MESSAGE_UNKNOWN;
    g_autofree gchar *text = pop_complaint(rig, &found);
    if (found != type || !strstr(text, words))
        fail_msg("expected %s with '%s', got %s '%s'", gst_message_type_get_name(type), words,
                 gst_message_type_get_name(found), text);
}

void assert_output_caps(Rig *rig, const char *caps)
{
    g_autoptr(GstCaps) got = gst_pad_get_current_caps(rig->harness->sinkpad);
    g_autoptr(GstCaps) expected = gst_caps_from_string(caps);
    require(got != NULL);
    g_autofree gchar *text = gst_caps_to_string(got);
    if (!gst_caps_is_subset(got, expected))
        fail_msg("%s is not within %s", text, caps);
}

/* Caps, and the queries for latency and allocation. */
#include "rig.h"

static void the_rate_is_the_nearest_to_60_or_to_a_higher_input(G_GNUC_UNUSED void **state)
{
    const struct {
        const char *properties, *input, *downstream, *expected;
    } cases[] = {
        {"", FILM, "video/x-raw", AT("60/1")},
        {"", SMALL ",framerate=0/1", "ANY", AT("60/1")},
        {"", SMALL, "video/x-raw", AT("60/1")},
        {"", SMALL ",framerate=120/1", "video/x-raw", AT("120/1")},
        {"", FILM, AT("[0/1,50/1]"), AT("50/1")},
        {"", FILM, AT("{0/1,25/1,60000/1001,120/1}"), AT("60000/1001")},
        {"", FILM, AT("25/1") ";" AT("50/1") ";" AT("30/1"), AT("50/1")},
        {"", FILM, AT("10/1"), AT("10/1")},
        {"fps=48", FILM, "video/x-raw", AT("48/1")},
        {"fps=59.94", FILM, "video/x-raw", AT("60000/1001")},
        {"fps=120/2", FILM, AT("60/1"), AT("60/1")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Rig rig = rig_open(cases[i].properties, cases[i].input, cases[i].downstream);
        assert_output_caps(&rig, cases[i].expected);
        rig_close(&rig);
    }
}

static void all_other_fields_are_passed_on(G_GNUC_UNUSED void **state)
{
#define FIELDS \
    SMALL ",pixel-aspect-ratio=4/3,colorimetry=bt2100-pq,chroma-site=mpeg2,interlace-mode=progressive"
    Rig rig = rig_open("", FIELDS ",framerate=24/1", "video/x-raw");
    assert_output_caps(&rig, FIELDS ",framerate=60/1");
    rig_close(&rig);
}

static gboolean accepts(Rig *rig, const char *text)
{
    g_autoptr(GstCaps) caps = gst_caps_from_string(text);
    g_autoptr(GstCaps) offer = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
    return gst_caps_can_intersect(offer, caps);
}

static void upstream_is_offered_any_rate_and_what_else_downstream_takes(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", NULL, "video/x-raw,width=48,framerate=60/1");
    require(accepts(&rig, FILM));
    require(accepts(&rig, AT("0/1")));
    require(accepts(&rig, "video/x-raw,height=16384"));
    require(!accepts(&rig, "video/x-raw,height=16385"));
    require(!accepts(&rig, "video/x-raw,width=64"));
    require(!accepts(&rig, "video/x-raw(memory:GLMemory)"));
    require(!accepts(&rig,
                     "video/x-raw,format={NV21,NV61,YUY2,ARGB,RGBx,RGB16,RGB8P,r210,v210,Y210,I420_10BE,"
                     "P010_10BE,GRAY16_BE,GRAY10_LE32,NV12_64Z32,NV12_4L4,RGB10A2_LE,YUV9}"));
    rig_close(&rig);
}

static void upstream_may_use_strides_and_a_pool(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    g_autoptr(GstCaps) caps = gst_caps_from_string(FILM);
    g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
    require(gst_pad_peer_query(rig.harness->srcpad, query));
    require(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
    assert_int_equal(gst_query_get_n_allocation_pools(query), 1);
    rig_close(&rig);
}

static GstFlowReturn push_under_caps(Rig *rig, const char *text)
{
    g_autoptr(GstCaps) caps = gst_caps_from_string(text);
    const GstVideoInfo info = info_of(FILM);
    gst_harness_push_event(rig->harness, gst_event_new_caps(caps));
    return gst_harness_push(rig->harness, clip_frame(&info, 0));
}

static void interlaced_caps_are_refused_by_name(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    assert_int_equal(push_under_caps(&rig, FILM ",interlace-mode=interleaved"), GST_FLOW_NOT_NEGOTIATED);
    assert_posted(&rig, GST_MESSAGE_ERROR, "Put deinterlace before");
    gst_bus_set_flushing(rig.bus, TRUE);
    rig_close(&rig);
}

static void a_mixed_stream_passes_until_a_frame_is_interlaced(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM ",interlace-mode=mixed", AT("60/1"));
    rig_push(&rig, 0, 3);
    GstBuffer *woven = clip_frame(&rig.info, 4);
    GST_BUFFER_FLAG_SET(woven, GST_VIDEO_BUFFER_FLAG_INTERLACED);
    assert_int_equal(gst_harness_push(rig.harness, woven), GST_FLOW_ERROR);
    assert_posted(&rig, GST_MESSAGE_ERROR, "Put deinterlace before");
    rig_end(&rig);
    assert_converted(&rig, 0, 3, "fps=60");
    rig_close(&rig);
}

static void a_new_size_and_format_lose_no_frame(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    const GstVideoInfo before = rig.info;
    rig_push(&rig, 0, 3);
    rig_set_input(&rig, "video/x-raw,format=RGB,width=20,height=40,framerate=24/1");
    const GstVideoInfo after = rig.info;
    rig.info = before;
    assert_converted(&rig, 0, 3, "fps=60");
    rig.info = after;
    rig_push(&rig, 4, 7);
    rig_end(&rig);
    assert_output_caps(&rig, "video/x-raw,format=RGB,width=20,height=40,framerate=60/1");
    assert_converted(&rig, 4, 7, "fps=60");
    rig_close(&rig);
}

static void the_grid_lasts_through_new_input_caps(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 2);
    rig_set_input(&rig, "video/x-raw,format=I420,width=32,height=32,framerate=24/1");
    rig_push(&rig, 3, 6);
    rig_set_input(&rig, SMALL ",framerate=48/1");
    rig_push(&rig, 14, 23);
    rig_end(&rig);
    assert_times(&rig, 0, 0, 29, 60, 1);
    rig_close(&rig);
}

static void a_new_rate_downstream_goes_on_where_the_old_one_ends(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 2);
    gst_harness_set_sink_caps_str(rig.harness, AT("30/1"));
    rig_push(&rig, 3, 11);
    rig_end(&rig);
    assert_output_caps(&rig, AT("30/1"));
    assert_times(&rig, 0, 0, 7, 60, 1);
    assert_times(&rig, time_of(8, 60, 1), 0, 11, 30, 1);
    rig_close(&rig);
}

static void renegotiating_the_same_caps_changes_no_byte(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 2);
    gst_harness_set_sink_caps_str(rig.harness, AT("[1/1,60/1]"));
    rig_push(&rig, 3, 4);
    rig_set_input(&rig, FILM);
    rig_push(&rig, 5, 7);
    rig_end(&rig);
    assert_converted(&rig, 0, 7, "fps=60");
    rig_close(&rig);
}

/* A live frame arrives at its timestamp, so no output may lie further behind than the latency. */
static void no_frame_is_later_than_the_reported_latency(G_GNUC_UNUSED void **state)
{
    const GstClockTime frame = GST_SECOND / 24, upstream = 7 * GST_MSECOND;
    const struct {
        const char *properties;
        GstClockTime latency;
    } cases[] = {{"preset=fast", frame},
                 {"", 2 * frame},
                 {"preset=best", 3 * frame},
                 {"preset=fast shutter=360", frame + GST_SECOND / 120},
                 {"dedupe=true cadence=false", 8 * frame}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Rig rig = rig_open(cases[i].properties, FILM, AT("60/1"));
        gst_harness_set_upstream_latency(rig.harness, upstream);
        assert_int_equal(gst_harness_query_latency(rig.harness), upstream + cases[i].latency);
        for (int number = 0; number < 10; number++) {
            rig_push(&rig, number, number);
            const GstClockTime next_output = time_of((int)gst_harness_buffers_received(rig.harness), 60, 1);
            require(next_output + cases[i].latency + GST_USECOND >= time_of(number + 1, 24, 1));
        }
        rig_discard_output(&rig);
        rig_close(&rig);
    }
}

static gboolean pop_latency_message(Rig *rig)
{
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_LATENCY);
    return message != NULL;
}

static void
at_a_variable_rate_the_latency_grows_with_the_steps_but_not_with_a_pause(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("preset=fast", SMALL ",framerate=0/1", AT("30/1"));
    require(pop_latency_message(&rig));
    assert_int_equal(gst_harness_query_latency(rig.harness), GST_SECOND / 24);
    rig_push_at(&rig, 0, 0, GST_CLOCK_TIME_NONE);
    rig_push_at(&rig, 1, 100 * GST_MSECOND, GST_CLOCK_TIME_NONE);
    require(pop_latency_message(&rig));
    rig_push_at(&rig, 2, 120 * GST_MSECOND, GST_CLOCK_TIME_NONE);
    rig_push_at(&rig, 3, 500 * GST_MSECOND, GST_CLOCK_TIME_NONE);
    require(!pop_latency_message(&rig));
    assert_int_equal(gst_harness_query_latency(rig.harness), 100 * GST_MSECOND);
    rig_discard_output(&rig);
    rig_close(&rig);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest gstreamer_negotiation[] = {
        cmocka_unit_test(the_rate_is_the_nearest_to_60_or_to_a_higher_input),
        cmocka_unit_test(all_other_fields_are_passed_on),
        cmocka_unit_test(upstream_is_offered_any_rate_and_what_else_downstream_takes),
        cmocka_unit_test(upstream_may_use_strides_and_a_pool),
        cmocka_unit_test(interlaced_caps_are_refused_by_name),
        cmocka_unit_test(a_mixed_stream_passes_until_a_frame_is_interlaced),
        cmocka_unit_test(a_new_size_and_format_lose_no_frame),
        cmocka_unit_test(the_grid_lasts_through_new_input_caps),
        cmocka_unit_test(a_new_rate_downstream_goes_on_where_the_old_one_ends),
        cmocka_unit_test(renegotiating_the_same_caps_changes_no_byte),
        cmocka_unit_test(no_frame_is_later_than_the_reported_latency),
        cmocka_unit_test(at_a_variable_rate_the_latency_grows_with_the_steps_but_not_with_a_pause),
    };
    rig_init();
    return RUN_SUITE(gstreamer_negotiation, argc, argv);
}

/* Timestamps, segments, flushing and the end of the stream. */
#include "rig.h"

#define NONE GST_CLOCK_TIME_NONE
#define MS GST_MSECOND

static GstClockTime film_time(int number)
{
    return time_of(number, 24, 1);
}

static void assert_next(Rig *rig, GstClockTime start, GstClockTime end, gboolean is_discont)
{
    g_autoptr(GstBuffer) output = rig_pull(rig);
    assert_int_equal(GST_BUFFER_PTS(output), start);
    assert_int_equal(GST_BUFFER_PTS(output) + GST_BUFFER_DURATION(output), end);
    assert_int_equal(GST_BUFFER_IS_DISCONT(output), is_discont);
}

/* One DISCONT, and then so many frames at 60 a second without a hole. */
static void assert_run(Rig *rig, GstClockTime origin, int count)
{
    for (int i = 0; i < count; i++)
        assert_next(rig, origin + time_of(i, 60, 1), origin + time_of(i + 1, 60, 1), i == 0);
}

static void push_discont(Rig *rig, int number)
{
    GstBuffer *buffer = clip_frame(&rig->info, number);
    GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
    rig_push_buffer(rig, buffer);
}

/* Timestamps. */

static void all_frames_are_out_at_the_end(G_GNUC_UNUSED void **state)
{
    for (int count = 0; count <= 5; count++) {
        Rig rig = rig_open("", FILM, AT("60/1"));
        if (count)
            rig_push(&rig, 0, count - 1);
        rig_end(&rig);
        assert_run(&rig, 0, (count * 5 + 1) / 2);
        rig_close(&rig);
    }
}

static void rounded_timestamps_give_the_bytes_of_exact_ones(G_GNUC_UNUSED void **state)
{
    const int rates[][4] = {{24000, 1001, 60000, 1001}, {30000, 1001, 60, 1}, {60, 1, 24, 1}, {25, 1, 25, 1}};
    const GstClockTime ticks[] = {1, GST_SECOND / 90000, MS};
    enum { FIRST = 100001, LAST = FIRST + 9 };
    for (size_t i = 0; i < G_N_ELEMENTS(rates) * G_N_ELEMENTS(ticks); i++) {
        const int *rate = rates[i / G_N_ELEMENTS(ticks)];
        const GstClockTime tick = ticks[i % G_N_ELEMENTS(ticks)];
        g_autofree gchar *input = g_strdup_printf(SMALL ",framerate=%d/%d", rate[0], rate[1]);
        g_autofree gchar *fps = g_strdup_printf("fps=%d/%d", rate[2], rate[3]);
        Rig rig = rig_open(fps, input, "ANY");
        for (int number = FIRST; number <= LAST; number++) {
            const GstClockTime start = (time_of(number, rate[0], rate[1]) + tick / 2) / tick * tick,
                               end = (time_of(number + 1, rate[0], rate[1]) + tick / 2) / tick * tick;
            rig_push_at(&rig, number, start, end - start);
        }
        rig_end(&rig);
        assert_converted(&rig, FIRST, LAST, fps);
        rig_close(&rig);
    }
}

static void a_variable_rate_is_drawn_by_its_timestamps(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", SMALL ",framerate=0/1", AT("50/1"));
    const int numbers[] = {0, 2, 3, 7, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        rig_push_at(&rig, numbers[i], numbers[i] * 20 * MS, numbers[i] == 8 ? 60 * MS : NONE);
    rig_end(&rig);
    for (int i = 0, source = 0; i < 11; i++) {
        g_autoptr(GstBuffer) output = rig_pull(&rig);
        g_autoptr(GstBuffer) expected = clip_frame(&rig.info, MIN(i, 8));
        assert_int_equal(GST_BUFFER_PTS(output), i * 20 * MS);
        if (i >= 8 || i == numbers[source]) {
            assert_same_picture(&rig.info, output, expected);
            source++;
        }
    }
    rig_close(&rig);
}

static void a_still_image_gives_one_frame(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", SMALL ",framerate=0/1", AT("60/1"));
    rig_push(&rig, 0, 0);
    rig_end(&rig);
    assert_run(&rig, 0, 1);
    rig_close(&rig);
}

static void soft_telecine_gets_its_even_times_back(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", SMALL ",framerate=30000/1001,interlace-mode=mixed", AT("24000/1001"));
    for (int i = 0, fields = 0; i < 8; fields += i++ % 2 ? 2 : 3) {
        GstBuffer *buffer = clip_frame(&rig.info, i);
        GST_BUFFER_PTS(buffer) = time_of(fields, 60000, 1001);
        GST_BUFFER_DURATION(buffer) = time_of(i % 2 ? 2 : 3, 60000, 1001);
        GST_BUFFER_FLAG_SET(buffer, i % 2 ? 0 : GST_VIDEO_BUFFER_FLAG_RFF);
        rig_push_buffer(&rig, buffer);
    }
    rig_end(&rig);
    assert_converted(&rig, 0, 7, "fps=30000/1001");
    rig_close(&rig);
}

static void missing_timestamps_follow_from_the_rate(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    for (int i = 0; i < 8; i++)
        rig_push_at(&rig, i, i == 4 ? film_time(i) : i == 6 ? (GstClockTime)(-40 * MS) : NONE, NONE);
    rig_end(&rig);
    assert_converted(&rig, 0, 7, "fps=60");
    rig_close(&rig);
}

static void missing_timestamps_at_a_variable_rate_need_durations(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", SMALL ",framerate=0/1", AT("60/1"));
    rig_push_at(&rig, 0, NONE, 100 * MS);
    rig_push_at(&rig, 1, NONE, 50 * MS);
    rig_segment(&rig, 1, 0, NONE);
    assert_run(&rig, 0, 9);
    rig_push_at(&rig, 0, NONE, NONE);
    assert_int_equal(gst_harness_push(rig.harness, clip_frame(&rig.info, 1)), GST_FLOW_ERROR);
    assert_posted(&rig, GST_MESSAGE_ERROR, "no timestamp");
    rig_discard_output(&rig);
    rig_close(&rig);
}

static void repeated_and_earlier_timestamps_are_left_out_with_one_warning(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 2);
    rig_push_at(&rig, 50, film_time(2), NONE);
    rig_push_at(&rig, 51, 83 * MS, NONE);
    rig_push_at(&rig, 52, film_time(1), NONE);
    rig_push(&rig, 3, 5);
    rig_end(&rig);
    assert_posted(&rig, GST_MESSAGE_WARNING, "0:00:00.083333333");
    assert_converted(&rig, 0, 5, "fps=60");
    rig_close(&rig);
}

static void time_starts_anew_after_a_jump(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 100, 103);
    rig_push(&rig, 7, 10);
    push_discont(&rig, 5);
    rig_push(&rig, 6, 6);
    push_discont(&rig, 1000000);
    rig_end(&rig);
    assert_run(&rig, film_time(100), 10);
    assert_run(&rig, film_time(7), 10);
    assert_run(&rig, film_time(5), 5);
    assert_run(&rig, film_time(1000000), 3);
    rig_close(&rig);
}

static void lost_frames_are_filled_in(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 1);
    push_discont(&rig, 4);
    rig_push(&rig, 70, 71);
    rig_end(&rig);
    assert_run(&rig, 0, 180);
    rig_close(&rig);
}

/* Segments. */

static void output_is_clipped_to_the_segment(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_segment(&rig, 1, 1060 * MS, 1190 * MS);
    int number = 24;
    while (gst_harness_push(rig.harness, clip_frame(&rig.info, number)) == GST_FLOW_OK)
        require(++number < 40);
    assert_int_equal(gst_harness_push(rig.harness, clip_frame(&rig.info, number + 1)), GST_FLOW_EOS);
    rig_end(&rig);
    g_autoptr(GPtrArray) expected = clip_converted(&rig.info, 24, 35, "fps=60");
    for (int i = 3; i <= 11; i++) {
        g_autoptr(GstBuffer) output = rig_pull(&rig);
        assert_int_equal(GST_BUFFER_PTS(output), MAX(time_of(60 + i, 60, 1), 1060 * MS));
        assert_int_equal(GST_BUFFER_PTS(output) + GST_BUFFER_DURATION(output),
                         MIN(time_of(61 + i, 60, 1), 1190 * MS));
        assert_int_equal(GST_BUFFER_IS_DISCONT(output), i == 3);
        assert_same_picture(&rig.info, output, expected->pdata[i]);
    }
    rig_close(&rig);
}

static void a_segment_without_length_shows_its_frame(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_segment(&rig, 1, 1020 * MS, 1020 * MS);
    rig_push(&rig, 24, 24);
    rig_end(&rig);
    assert_next(&rig, 1020 * MS, 1020 * MS, TRUE);
    rig_close(&rig);
}

static void a_frame_that_a_decoder_has_clipped_keeps_its_true_time(G_GNUC_UNUSED void **state)
{
    const GstClockTime starts[] = {1010 * MS, film_time(25) - MS / 4};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        Rig rig = rig_open("", FILM, AT("24/1"));
        rig_segment(&rig, 1, starts[i], NONE);
        rig_push_at(&rig, 24, starts[i], film_time(25) - starts[i]);
        rig_push(&rig, 25, 29);
        rig_end(&rig);
        assert_converted(&rig, 24, 29, "fps=24");
        rig_close(&rig);
    }
}

static GstSegment last_segment(Rig *rig)
{
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(rig->harness->sinkpad, GST_EVENT_SEGMENT, 0);
    GstSegment segment;
    gst_event_copy_segment(event, &segment);
    return segment;
}

static void the_segments_rate_is_left_to_the_sink(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_segment(&rig, 0.5, film_time(48), NONE);
    rig_push(&rig, 48, 51);
    rig_end(&rig);
    require(last_segment(&rig).rate == 0.5);
    assert_int_equal(last_segment(&rig).start, film_time(48));
    assert_run(&rig, film_time(48), 10);
    gint64 position;
    require(gst_pad_peer_query_position(rig.harness->sinkpad, GST_FORMAT_TIME, &position));
    assert_int_equal(position, time_of(129, 60, 1));
    rig_close(&rig);
}

static void a_segment_of_bytes_becomes_one_of_time(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    GstSegment bytes;
    gst_segment_init(&bytes, GST_FORMAT_BYTES);
    bytes.stop = 4 * rig.info.size;
    rig_event(&rig, gst_event_new_segment(&bytes));
    rig_push(&rig, 0, 3);
    rig_end(&rig);
    assert_int_equal(last_segment(&rig).format, GST_FORMAT_TIME);
    assert_run(&rig, 0, 10);
    rig_close(&rig);
}

static void reverse_play_is_the_mirror_of_forward_play(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_segment(&rig, -1, 0, film_time(6));
    push_discont(&rig, 5);
    rig_push(&rig, 4, 3);
    push_discont(&rig, 2);
    rig_push(&rig, 1, 0);
    rig_end(&rig);
    g_autoptr(GPtrArray) expected = clip_converted(&rig.info, 5, 0, "fps=60");
    for (int i = 0; i < 15; i++) {
        g_autoptr(GstBuffer) output = rig_pull(&rig);
        assert_int_equal(GST_BUFFER_PTS(output), film_time(6) - time_of(i + 1, 60, 1));
        assert_int_equal(GST_BUFFER_PTS(output) + GST_BUFFER_DURATION(output),
                         film_time(6) - time_of(i, 60, 1));
        assert_same_picture(&rig.info, output, expected->pdata[i]);
    }
    rig_close(&rig);
}

static void reverse_play_is_clipped_at_both_ends(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", SMALL ",framerate=25/1", AT("50/1"));
    rig_segment(&rig, -2, 45 * MS, 90 * MS);
    rig_push(&rig, 2, 1);
    rig_end(&rig);
    assert_next(&rig, 80 * MS, 90 * MS, TRUE);
    assert_next(&rig, 60 * MS, 80 * MS, FALSE);
    assert_next(&rig, 45 * MS, 60 * MS, FALSE);
    rig_close(&rig);
}

static GstPadProbeReturn count_earlier_buffers(G_GNUC_UNUSED GstPad *pad,
                                               G_GNUC_UNUSED GstPadProbeInfo *probe, gpointer rig)
{
    assert_int_equal(gst_harness_buffers_received(((Rig *)rig)->harness), 10);
    return GST_PAD_PROBE_OK;
}

static void held_frames_go_out_before_an_event_that_ends_them(G_GNUC_UNUSED void **state)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    GstEvent *events[] = {gst_event_new_eos(),
                          gst_event_new_segment(&segment),
                          gst_event_new_segment_done(GST_FORMAT_TIME, (gint64)film_time(4)),
                          gst_event_new_gap(film_time(4), GST_SECOND),
                          gst_event_new_stream_start("next"),
                          gst_event_new_stream_group_done(1),
                          gst_video_event_new_still_frame(TRUE)};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        Rig rig = rig_open("", FILM, AT("60/1"));
        rig_push(&rig, 0, 3);
        const guint earlier_events = gst_harness_events_received(rig.harness);
        gst_pad_add_probe(rig.harness->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, count_earlier_buffers,
                          &rig, NULL);
        rig_event(&rig, events[i]);
        assert_int_equal(gst_harness_events_received(rig.harness), earlier_events + 1);
        assert_converted(&rig, 0, 3, "fps=60");
        rig_close(&rig);
    }
}

static void a_gap_stays_empty(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 3);
    rig_event(&rig, gst_event_new_gap(film_time(4), film_time(3)));
    rig_push(&rig, 7, 10);
    rig_end(&rig);
    assert_run(&rig, 0, 10);
    assert_run(&rig, film_time(7), 10);
    rig_close(&rig);
}

static void a_new_segment_may_repeat_the_times(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 3);
    rig_segment(&rig, 1, 0, NONE);
    rig_push(&rig, 0, 1);
    rig_end(&rig);
    assert_run(&rig, 0, 10);
    assert_run(&rig, 0, 5);
    rig_close(&rig);
}

/* Flushing, and what downstream answers. */

static void a_flush_discards_held_frames_also_after_the_end(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 30, 34);
    rig_discard_output(&rig);
    for (int first = 11; first >= 9; first--) {
        rig_flush(&rig);
        rig_segment(&rig, 1, film_time(first), NONE);
        rig_push(&rig, first, first + 3);
        rig_end(&rig);
        assert_converted(&rig, first, first + 3, "fps=60");
    }
    rig_close(&rig);
}

static GstPadProbeReturn answer(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *probe, gpointer flow)
{
    gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(probe));
    GST_PAD_PROBE_INFO_FLOW_RETURN(probe) = *(GstFlowReturn *)flow;
    return GST_PAD_PROBE_HANDLED;
}

static void a_refusal_downstream_is_passed_upstream_and_play_can_go_on(G_GNUC_UNUSED void **state)
{
    GstFlowReturn flows[] = {GST_FLOW_NOT_LINKED, GST_FLOW_FLUSHING, GST_FLOW_EOS, GST_FLOW_ERROR};
    for (size_t i = 0; i < G_N_ELEMENTS(flows); i++) {
        Rig rig = rig_open("preset=fast", SMALL ",framerate=25/1", AT("50/1"));
        rig_push(&rig, 0, 1);
        rig_discard_output(&rig);
        const gulong probe =
            gst_pad_add_probe(rig.harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, answer, &flows[i], NULL);
        for (int number = 2; number < 12; number++)
            assert_int_equal(gst_harness_push(rig.harness, clip_frame(&rig.info, number)), flows[i]);
        gst_pad_remove_probe(rig.harness->sinkpad, probe);
        rig_push(&rig, 12, 14);
        rig_end(&rig);
        assert_times(&rig, 0, flows[i] == GST_FLOW_NOT_LINKED ? 23 : 24, 29, 50, 1);
        rig_close(&rig);
    }
}

static void frames_that_cannot_leave_at_the_end_are_an_error(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 1);
    rig_discard_output(&rig);
    gst_pad_add_probe(rig.harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, answer,
                      &(GstFlowReturn){GST_FLOW_NOT_NEGOTIATED}, NULL);
    rig_end(&rig);
    assert_posted(&rig, GST_MESSAGE_ERROR, "stream error");
    rig_close(&rig);
}

/* The sink is 100 ms behind at 10 ms, so the next frame that can be in time is the one shown at 210 ms. */
static void report_lateness(Rig *rig)
{
    require(gst_harness_push_upstream_event(rig->harness,
                                            gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 100 * MS, 10 * MS)));
}

static void late_frames_are_not_drawn_and_the_others_keep_their_bytes(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_segment(&rig, 1, GST_SECOND, NONE);
    report_lateness(&rig);
    rig_push(&rig, 24, 33);
    rig_end(&rig);
    g_autoptr(GPtrArray) expected = clip_converted(&rig.info, 24, 33, "fps=60");
    for (guint i = 12; i < expected->len; i++) {
        g_autoptr(GstBuffer) output = rig_pull(&rig);
        assert_int_equal(GST_BUFFER_PTS(output), GST_SECOND + time_of((int)i, 60, 1));
        assert_same_picture(&rig.info, output, expected->pdata[i]);
    }
    GstMessage *message = gst_bus_pop_filtered(rig.bus, GST_MESSAGE_QOS);
    guint64 dropped;
    gst_message_parse_qos_stats(message, NULL, NULL, &dropped);
    gst_message_unref(message);
    assert_int_equal(dropped, 12);

    rig_flush(&rig);
    rig_segment(&rig, 1, 0, NONE);
    rig_push(&rig, 0, 1);
    rig_end(&rig);
    assert_run(&rig, 0, 5);
    rig_close(&rig);
}

static void without_qos_late_frames_are_drawn(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("qos=false", FILM, AT("60/1"));
    report_lateness(&rig);
    rig_push(&rig, 0, 3);
    rig_end(&rig);
    assert_run(&rig, 0, 10);
    rig_close(&rig);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest gstreamer_time[] = {
        cmocka_unit_test(all_frames_are_out_at_the_end),
        cmocka_unit_test(rounded_timestamps_give_the_bytes_of_exact_ones),
        cmocka_unit_test(a_variable_rate_is_drawn_by_its_timestamps),
        cmocka_unit_test(a_still_image_gives_one_frame),
        cmocka_unit_test(soft_telecine_gets_its_even_times_back),
        cmocka_unit_test(missing_timestamps_follow_from_the_rate),
        cmocka_unit_test(missing_timestamps_at_a_variable_rate_need_durations),
        cmocka_unit_test(repeated_and_earlier_timestamps_are_left_out_with_one_warning),
        cmocka_unit_test(time_starts_anew_after_a_jump),
        cmocka_unit_test(lost_frames_are_filled_in),
        cmocka_unit_test(output_is_clipped_to_the_segment),
        cmocka_unit_test(a_segment_without_length_shows_its_frame),
        cmocka_unit_test(a_frame_that_a_decoder_has_clipped_keeps_its_true_time),
        cmocka_unit_test(the_segments_rate_is_left_to_the_sink),
        cmocka_unit_test(a_segment_of_bytes_becomes_one_of_time),
        cmocka_unit_test(reverse_play_is_the_mirror_of_forward_play),
        cmocka_unit_test(reverse_play_is_clipped_at_both_ends),
        cmocka_unit_test(held_frames_go_out_before_an_event_that_ends_them),
        cmocka_unit_test(a_gap_stays_empty),
        cmocka_unit_test(a_new_segment_may_repeat_the_times),
        cmocka_unit_test(a_flush_discards_held_frames_also_after_the_end),
        cmocka_unit_test(a_refusal_downstream_is_passed_upstream_and_play_can_go_on),
        cmocka_unit_test(frames_that_cannot_leave_at_the_end_are_an_error),
        cmocka_unit_test(late_frames_are_not_drawn_and_the_others_keep_their_bytes),
        cmocka_unit_test(without_qos_late_frames_are_drawn),
    };
    rig_init();
    return RUN_SUITE(gstreamer_time, argc, argv);
}

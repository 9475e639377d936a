/* Properties before and during play, and changes of state. */
#include "rig.h"

static void set(Rig *rig, const char *name, const char *value)
{
    gst_util_set_object_arg(G_OBJECT(rig->element), name, value);
}

static void every_option_and_choice_of_the_library_is_a_property(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", NULL, "ANY");
    MotioninterpOptionInfo option = MOTIONINTERP_OPTION_INFO();
    uint32_t count = 0;
    for (; motioninterp_filter_option(MOTIONINTERP_FILTER_INTERPOLATOR, count, &option, NULL) ==
           MOTIONINTERP_OK;
         count++) {
        GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(rig.element), option.name);
        require(spec != NULL);
        require(g_str_has_prefix(g_param_spec_get_blurb(spec), option.help));
        g_auto(GStrv) words = g_strsplit(option.choices ? option.choices : "", ", ", 0);
        for (int i = 0; words[i]; i++)
            require(g_enum_get_value_by_nick(G_PARAM_SPEC_ENUM(spec)->enum_class, words[i]));
    }
    require(count >= 20);
    rig_close(&rig);
}

static void properties_of_every_type_reach_the_library(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"preset=best", "fps=60:preset=best"},
        {"preset=default mb-size=-1 shutter=-1 lookahead=default", "fps=60"},
        {"me=hexbs search_param=8 mb-size=16", "fps=60:me=hexbs:search_param=8:mb_size=16"},
        {"lookahead=false", "fps=60:lookahead=0"},
        {"preset=fast lookahead=on", "fps=60:preset=fast:lookahead=1"},
        {"scd-threshold=0", "fps=60:scd_threshold=0"},
        {"max-gap=0.04", "fps=60:max_gap=0.04"},
        {"max-gap=inf", "fps=60"},
        {"shutter=172.8", "fps=60:shutter=172.8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Rig rig = rig_open(cases[i][0], FILM, AT("60/1"));
        rig_push(&rig, 0, 3);
        rig_end(&rig);
        assert_converted(&rig, 0, 3, cases[i][1]);
        rig_close(&rig);
    }
}

static void properties_read_back_as_they_were_set(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("fps=59.94 shutter=90.5 dedupe=true", NULL, "ANY");
    g_autofree gchar *fps = NULL;
    double shutter;
    int dedupe, levels;
    g_object_get(rig.element, "fps", &fps, "shutter", &shutter, "dedupe", &dedupe, "levels", &levels, NULL);
    assert_string_equal(fps, "59.94");
    require(shutter == 90.5);
    assert_int_equal(dedupe, TRUE);
    assert_int_equal(levels, -1);
    rig_close(&rig);
}

static void a_bad_value_keeps_the_element_from_starting(G_GNUC_UNUSED void **state)
{
    const char *const cases[][3] = {{"fps", "smooth", "smooth"},
                                    {"fps", "60:preset=fast", "60:preset=fast"},
                                    {"mb-size", "2", "mb_size"},
                                    {"shutter", "-0.5", "shutter"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Rig rig = rig_open("", NULL, "ANY");
        gst_element_set_state(rig.element, GST_STATE_READY);
        set(&rig, cases[i][0], cases[i][1]);
        assert_int_equal(gst_element_set_state(rig.element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
        assert_posted(&rig, GST_MESSAGE_ERROR, cases[i][2]);
        rig_close(&rig);
    }
}

static void what_the_library_refuses_at_the_caps_is_posted_in_its_words(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {{"mi-mode=blend scd=motion", "scd=motion needs mi_mode=mci"},
                                    {"backend=cuda device=999", "CUDA"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Rig rig = rig_open(cases[i][0], NULL, "ANY");
        g_autoptr(GstCaps) caps = gst_caps_from_string(FILM);
        gst_harness_push_event(rig.harness, gst_event_new_caps(caps));
        assert_posted(&rig, GST_MESSAGE_ERROR, cases[i][1]);
        gst_bus_set_flushing(rig.bus, TRUE);
        rig_close(&rig);
    }
}

static void a_change_during_play_applies_from_the_next_frame(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 3);
    set(&rig, "preset", "fast");
    set(&rig, "threads", "1");
    rig_push(&rig, 4, 7);
    assert_int_equal(gst_harness_query_latency(rig.harness), GST_SECOND / 24);
    rig_end(&rig);
    assert_converted(&rig, 0, 3, "fps=60");
    assert_converted(&rig, 4, 7, "fps=60:preset=fast");
    rig_close(&rig);
}

static void changes_at_every_frame_leave_the_times_alone(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", SMALL ",framerate=24000/1001", AT("60000/1001"));
    for (int i = 0; i < 12; i++) {
        set(&rig, "shutter", i % 2 ? "180" : "0");
        rig_push(&rig, i, i);
    }
    rig_end(&rig);
    assert_times(&rig, 0, 0, 29, 60000, 1001);
    rig_close(&rig);
}

static void a_new_fps_during_play_is_negotiated(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("fps=48", FILM, "video/x-raw");
    rig_push(&rig, 0, 2);
    set(&rig, "fps", "72");
    rig_push(&rig, 3, 5);
    rig_end(&rig);
    assert_output_caps(&rig, AT("72/1"));
    assert_times(&rig, 0, 0, 5, 48, 1);
    assert_times(&rig, time_of(3, 24, 1), 0, 8, 72, 1);
    rig_close(&rig);
}

static void a_bad_or_equal_value_during_play_changes_no_byte(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("fps=48 mi-mode=blend", FILM, "video/x-raw");
    rig_push(&rig, 0, 1);
    set(&rig, "mi-mode", "blend");
    rig_push(&rig, 2, 3);
    set(&rig, "scd", "motion");
    rig_push(&rig, 4, 5);
    assert_posted(&rig, GST_MESSAGE_WARNING, "scd=motion needs mi_mode=mci");
    set(&rig, "fps", "smooth");
    rig_push(&rig, 6, 7);
    assert_posted(&rig, GST_MESSAGE_WARNING, "smooth");
    rig_end(&rig);
    assert_converted(&rig, 0, 7, "fps=48:mi_mode=blend");
    rig_close(&rig);
}

static void a_pause_loses_nothing(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    rig_push(&rig, 0, 2);
    assert_int_equal(gst_element_set_state(rig.element, GST_STATE_PAUSED), GST_STATE_CHANGE_SUCCESS);
    rig_push(&rig, 3, 3);
    gst_harness_play(rig.harness);
    rig_push(&rig, 4, 5);
    rig_end(&rig);
    assert_converted(&rig, 0, 5, "fps=60");
    rig_close(&rig);
}

static void after_a_stop_the_element_starts_afresh(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    const GstState stops[] = {GST_STATE_READY, GST_STATE_NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++) {
        rig_push(&rig, 20, 23);
        rig_discard_output(&rig);
        assert_int_equal(gst_element_set_state(rig.element, stops[i]), GST_STATE_CHANGE_SUCCESS);
        gst_harness_play(rig.harness);
        rig_event(&rig, gst_event_new_stream_start("again"));
        gst_harness_set_src_caps_str(rig.harness, FILM);
        rig_push(&rig, 0, 3);
        rig_event(&rig, gst_event_new_gap(time_of(4, 24, 1), GST_CLOCK_TIME_NONE));
        assert_converted(&rig, 0, 3, "fps=60");
    }
    rig_close(&rig);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest gstreamer_properties[] = {
        cmocka_unit_test(every_option_and_choice_of_the_library_is_a_property),
        cmocka_unit_test(properties_of_every_type_reach_the_library),
        cmocka_unit_test(properties_read_back_as_they_were_set),
        cmocka_unit_test(a_bad_value_keeps_the_element_from_starting),
        cmocka_unit_test(what_the_library_refuses_at_the_caps_is_posted_in_its_words),
        cmocka_unit_test(a_change_during_play_applies_from_the_next_frame),
        cmocka_unit_test(changes_at_every_frame_leave_the_times_alone),
        cmocka_unit_test(a_new_fps_during_play_is_negotiated),
        cmocka_unit_test(a_bad_or_equal_value_during_play_changes_no_byte),
        cmocka_unit_test(a_pause_loses_nothing),
        cmocka_unit_test(after_a_stop_the_element_starts_afresh),
    };
    rig_init();
    return RUN_SUITE(gstreamer_properties, argc, argv);
}

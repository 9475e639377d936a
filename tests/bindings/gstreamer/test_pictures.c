/* The element's pictures are the library's, in every format and layout, and carry the right metas. */
#include "rig.h"

static void every_format_has_the_librarys_bytes_at_an_odd_size(G_GNUC_UNUSED void **state)
{
    for (const KnownFormat *known = known_formats; known->name; known++) {
        g_autofree gchar *caps =
            g_strdup_printf("video/x-raw,format=%s,width=21,height=13,framerate=24/1", known->name);
        Rig rig = rig_open("preset=fast", caps, AT("48/1"));
        rig_push(&rig, 0, 1);
        rig_end(&rig);
        assert_converted(&rig, 0, 1, "fps=48:preset=fast");
        rig_close(&rig);
    }
}

/* Rows are longer than usual, and the meta describes a picture that is larger than the caps. */
static GstBuffer *padded_frame(const GstVideoInfo *info, int number)
{
    GstVideoInfo padded;
    GstVideoAlignment alignment = {.padding_left = 4, .padding_right = 30, .padding_top = 2};
    gst_video_info_set_format(&padded, GST_VIDEO_INFO_FORMAT(info), info->width + 6, info->height + 8);
    require(gst_video_info_align(&padded, &alignment));
    padded.fps_n = info->fps_n;
    GstBuffer *buffer = clip_frame(&padded, number);
    gst_buffer_add_video_meta_full(buffer, 0, GST_VIDEO_INFO_FORMAT(info), padded.width, padded.height,
                                   GST_VIDEO_INFO_N_PLANES(info), padded.offset, padded.stride);
    return buffer;
}

static void input_is_read_as_its_video_meta_says(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    for (int i = 0; i < 4; i++)
        rig_push_buffer(&rig, i % 2 ? clip_frame(&rig.info, i) : padded_frame(&rig.info, i));
    rig_end(&rig);
    assert_converted(&rig, 0, 3, "fps=60");
    rig_close(&rig);
}

static GstPadProbeReturn offer_pool(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *probe, gpointer pool)
{
    GstQuery *query = GST_PAD_PROBE_INFO_QUERY(probe);
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
        return GST_PAD_PROBE_OK;
    gst_query_add_allocation_pool(query, pool, info_of(FILM).size, 0, 0);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
    return GST_PAD_PROBE_HANDLED;
}

static void output_goes_into_the_padded_pool_of_downstream(G_GNUC_UNUSED void **state)
{
    g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
    g_autoptr(GstCaps) caps = gst_caps_from_string(SMALL ",framerate=60/1");
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, info_of(FILM).size, 0, 0);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment(config, &(GstVideoAlignment){.padding_right = 80});
    require(gst_buffer_pool_set_config(pool, config));

    Rig rig = rig_open("", NULL, AT("60/1"));
    gst_pad_add_probe(rig.harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_pool, pool, NULL);
    rig_set_input(&rig, FILM);
    rig_segment(&rig, 1, 0, GST_CLOCK_TIME_NONE);
    rig_push(&rig, 0, 2);
    rig_end(&rig);
    g_autoptr(GPtrArray) expected = clip_converted(&rig.info, 0, 2, "fps=60");
    for (guint i = 0; i < expected->len; i++) {
        g_autoptr(GstBuffer) output = rig_pull(&rig);
        assert_ptr_equal(output->pool, pool);
        assert_int_equal(gst_buffer_get_video_meta(output)->stride[0], 48 + 80);
        assert_same_picture(&rig.info, output, expected->pdata[i]);
    }
    rig_close(&rig);
}

static void no_input_buffer_is_held(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    g_autoptr(GstBuffer) parent = gst_buffer_new();
    GstBuffer *input = clip_frame(&rig.info, 0);
    gst_buffer_add_parent_buffer_meta(input, parent);
    g_autoptr(GstMemory) memory = gst_buffer_get_memory(input, 0);
    rig_push_buffer(&rig, input);
    assert_int_equal(GST_MINI_OBJECT_REFCOUNT_VALUE(memory), 1);
    assert_int_equal(GST_MINI_OBJECT_REFCOUNT_VALUE(parent), 1);
    rig_discard_output(&rig);
    rig_close(&rig);
}

static void a_buffer_that_is_no_such_frame_is_an_error(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("", FILM, AT("60/1"));
    assert_int_equal(gst_harness_push(rig.harness, gst_buffer_new_allocate(NULL, 100, NULL)), GST_FLOW_ERROR);
    assert_posted(&rig, GST_MESSAGE_ERROR, "100 bytes");
    GstBuffer *smaller = clip_frame(&rig.info, 1);
    gst_buffer_add_video_meta(smaller, 0, GST_VIDEO_FORMAT_I420, 16, 16);
    assert_int_equal(gst_harness_push(rig.harness, smaller), GST_FLOW_ERROR);
    assert_posted(&rig, GST_MESSAGE_ERROR, "48x32");
    rig_close(&rig);
}

static void the_shutter_follows_the_range_of_the_caps(G_GNUC_UNUSED void **state)
{
    const char *const inputs[] = {FILM ",colorimetry=bt601", FILM ",colorimetry=1:4:5:1"};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        Rig rig = rig_open("shutter=360 preset=fast", inputs[i], AT("24/1"));
        rig_push(&rig, 0, 1);
        rig_end(&rig);
        assert_converted(&rig, 0, 1, "fps=24:shutter=360:preset=fast");
        rig_close(&rig);
    }
}

static const GstClockTime capture_start = 1000 * GST_SECOND;

static void push_frames_with_metas(Rig *rig, int count)
{
    g_autoptr(GstCaps) clock = gst_caps_new_empty_simple("timestamp/x-ntp");
    for (int i = 0; i < count; i++) {
        GstBuffer *buffer = clip_frame(&rig->info, i);
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", i, 0, 4, 4);
        gst_buffer_add_video_caption_meta(buffer, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (guint8[]){i, 0}, 2);
        gst_buffer_add_video_time_code_meta_full(buffer, 24, 1, NULL, 0, 0, 0, 0, i, 0);
        gst_buffer_add_reference_timestamp_meta(buffer, clock, capture_start + GST_BUFFER_PTS(buffer),
                                                GST_CLOCK_TIME_NONE);
        rig_push_buffer(rig, buffer);
    }
    rig_end(rig);
}

static void assert_metas(Rig *rig, int rate, int outputs, int captions)
{
    int next_caption = 0;
    for (int i = 0; i < outputs; i++) {
        g_autoptr(GstBuffer) output = rig_pull(rig);
        assert_int_equal(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
        assert_int_equal(gst_buffer_get_video_region_of_interest_meta(output)->x, i * 24 / rate);
        assert_null(gst_buffer_get_video_time_code_meta(output));
        assert_int_equal(gst_buffer_get_reference_timestamp_meta(output, NULL)->timestamp,
                         capture_start + GST_BUFFER_PTS(output));
        gpointer position = NULL;
        for (GstMeta *meta;
             (meta = gst_buffer_iterate_meta_filtered(output, &position, GST_VIDEO_CAPTION_META_API_TYPE));)
            assert_int_equal(((GstVideoCaptionMeta *)meta)->data[0], next_caption++);
    }
    assert_int_equal(next_caption, captions);
}

static void metas_follow_their_frames_and_captions_come_once(G_GNUC_UNUSED void **state)
{
    Rig rig = rig_open("mi-mode=blend scd=none", FILM, AT("60/1"));
    push_frames_with_metas(&rig, 6);
    assert_metas(&rig, 60, 15, 6);
    rig_close(&rig);

    rig = rig_open("mi-mode=blend scd=none", FILM, AT("8/1"));
    push_frames_with_metas(&rig, 7);
    assert_metas(&rig, 8, 3, 7);
    rig_close(&rig);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest gstreamer_pictures[] = {
        cmocka_unit_test(every_format_has_the_librarys_bytes_at_an_odd_size),
        cmocka_unit_test(input_is_read_as_its_video_meta_says),
        cmocka_unit_test(output_goes_into_the_padded_pool_of_downstream),
        cmocka_unit_test(no_input_buffer_is_held),
        cmocka_unit_test(a_buffer_that_is_no_such_frame_is_an_error),
        cmocka_unit_test(the_shutter_follows_the_range_of_the_caps),
        cmocka_unit_test(metas_follow_their_frames_and_captions_come_once),
    };
    rig_init();
    return RUN_SUITE(gstreamer_pictures, argc, argv);
}

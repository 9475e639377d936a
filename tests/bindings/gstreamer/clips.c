#include "clips.h"

#include <math.h>

#define FORMAT(name) MOTIONINTERP_FORMAT_##name

const KnownFormat known_formats[] = {
    {"I420", FORMAT(YUV420), 8, "012"},
    {"YV12", FORMAT(YUV420), 8, "021"},
    {"I420_10LE", FORMAT(YUV420), 10, "012"},
    {"I420_12LE", FORMAT(YUV420), 12, "012"},
    {"Y42B", FORMAT(YUV422), 8, "012"},
    {"I422_10LE", FORMAT(YUV422), 10, "012"},
    {"I422_12LE", FORMAT(YUV422), 12, "012"},
    {"Y444", FORMAT(YUV444), 8, "012"},
    {"Y444_10LE", FORMAT(YUV444), 10, "012"},
    {"Y444_12LE", FORMAT(YUV444), 12, "012"},
    {"Y444_16LE", FORMAT(YUV444), 16, "012"},
    {"Y41B", FORMAT(YUV411), 8, "012"},
    {"GRAY8", FORMAT(GRAY), 8, "0"},
    {"GRAY16_LE", FORMAT(GRAY), 16, "0"},
    {"NV12", FORMAT(NV12), 8, "01"},
    {"P010_10LE", FORMAT(NV12), 10, "01"},
    {"P012_LE", FORMAT(NV12), 12, "01"},
    {"P016_LE", FORMAT(NV12), 16, "01"},
    {"NV16", FORMAT(NV16), 8, "01"},
    {"A420", FORMAT(YUVA420), 8, "0123"},
    {"A420_10LE", FORMAT(YUVA420), 10, "0123"},
    {"A422_10LE", FORMAT(YUVA422), 10, "0123"},
    {"A444_10LE", FORMAT(YUVA444), 10, "0123"},
    {"RGB", FORMAT(RGB), 8, "0"},
    {"BGR", FORMAT(BGR), 8, "0"},
    {"RGBA", FORMAT(RGBA), 8, "0"},
    {"BGRA", FORMAT(BGRA), 8, "0"},
    {"RGBA64_LE", FORMAT(RGBA), 16, "0"},
    {"BGRA64_LE", FORMAT(BGRA), 16, "0"},
    {"RGBP", FORMAT(RGB_PLANAR), 8, "012"},
    {"BGRP", FORMAT(RGB_PLANAR), 8, "210"},
    {"GBR", FORMAT(RGB_PLANAR), 8, "201"},
    {"GBR_10LE", FORMAT(RGB_PLANAR), 10, "201"},
    {"GBR_12LE", FORMAT(RGB_PLANAR), 12, "201"},
    {"GBRA", FORMAT(RGBA_PLANAR), 8, "2013"},
    {"GBRA_10LE", FORMAT(RGBA_PLANAR), 10, "2013"},
    {"GBRA_12LE", FORMAT(RGBA_PLANAR), 12, "2013"},
    {0},
};

GstVideoInfo info_of(const char *caps)
{
    g_autoptr(GstCaps) parsed = gst_caps_from_string(caps);
    GstVideoInfo info;
    require(gst_video_info_from_caps(&info, parsed));
    return info;
}

GstClockTime time_of(int number, int num, int den)
{
    return gst_util_uint64_scale(number, GST_SECOND * den, num);
}

static GstVideoFrame mapped(const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags access)
{
    GstVideoFrame frame;
    require(gst_video_frame_map(&frame, info, buffer, access));
    return frame;
}

/* From 0 to 1. */
static double texture(double x, double y, int component)
{
    return 0.5 + 0.25 * sin(0.31 * x + 0.17 * y + component) + 0.2 * sin(0.13 * x - 0.41 * y + 2 * component);
}

GstBuffer *clip_frame(const GstVideoInfo *info, int number)
{
    GstBuffer *buffer = gst_buffer_new_wrapped(g_malloc0(info->size), info->size);
    GstVideoFrame frame = mapped(info, buffer, GST_MAP_WRITE);
    const gboolean is_deep = gst_video_format_get_info(info->finfo->unpack_format)->bits == 16;
    guint16 *row = g_new(guint16, 4 * info->width);
    for (int y = 0; y < info->height; y++) {
        for (int i = 0; i < 4 * info->width; i++) {
            const int x = i / 4;
            const double value = texture(x + 2.5 * number, y + number, i % 4);
            if (is_deep)
                row[i] = (guint16)(value * G_MAXUINT16);
            else
                ((guint8 *)row)[i] = (guint8)(value * G_MAXUINT8);
        }
        info->finfo->pack_func(info->finfo, 0, row, 0, frame.data, frame.info.stride, info->chroma_site, y,
                               info->width);
    }
    g_free(row);
    gst_video_frame_unmap(&frame);
    if (info->fps_n) {
        GST_BUFFER_PTS(buffer) = time_of(number, info->fps_n, info->fps_d);
        GST_BUFFER_DURATION(buffer) = time_of(number + 1, info->fps_n, info->fps_d) - GST_BUFFER_PTS(buffer);
    }
    return buffer;
}

static const KnownFormat *known_format(const GstVideoInfo *info)
{
    const KnownFormat *known = known_formats;
    while (!g_str_equal(known->name, GST_VIDEO_INFO_NAME(info)))
        known++;
    return known;
}

static MotioninterpPicture view(const GstVideoFrame *frame)
{
    const KnownFormat *known = known_format(&frame->info);
    MotioninterpPicture picture =
        MOTIONINTERP_PICTURE(.format = known->format, .depth = known->depth, .width = frame->info.width,
                             .height = frame->info.height);
    for (int i = 0; known->planes[i]; i++) {
        picture.data[i] = frame->data[known->planes[i] - '0'];
        picture.stride[i] = frame->info.stride[known->planes[i] - '0'];
    }
    return picture;
}

static void pull_all(MotioninterpFilter *filter, const GstVideoInfo *info, GPtrArray *frames)
{
    for (MotioninterpStatus status = MOTIONINTERP_OK; status == MOTIONINTERP_OK;) {
        g_autoptr(GstBuffer) buffer = gst_buffer_new_allocate(NULL, info->size, NULL);
        GstVideoFrame frame = mapped(info, buffer, GST_MAP_WRITE);
        const MotioninterpPicture picture = view(&frame);
        status = motioninterp_filter_pull(filter, &picture, NULL);
        gst_video_frame_unmap(&frame);
        require(status >= 0);
        if (status == MOTIONINTERP_OK)
            g_ptr_array_add(frames, gst_buffer_ref(buffer));
    }
}

GPtrArray *clip_converted(const GstVideoInfo *info, int first, int last, const char *settings)
{
    MotioninterpContext *context = reference_context();
    const MotioninterpFilterOptions options =
        MOTIONINTERP_FILTER_OPTIONS(.kind = MOTIONINTERP_FILTER_INTERPOLATOR,
                                    .format = known_format(info)->format, .depth = known_format(info)->depth,
                                    .width = info->width, .height = info->height,
                                    .input_rate = {info->fps_n, info->fps_d}, .settings = settings,
                                    .full_range = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
    MotioninterpFilter *filter;
    assert_ok(context, motioninterp_filter_create(context, &options, &filter));
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    for (int i = 0; i <= ABS(last - first); i++) {
        g_autoptr(GstBuffer) buffer = clip_frame(info, last < first ? first - i : first + i);
        GstVideoFrame frame = mapped(info, buffer, GST_MAP_READ);
        const MotioninterpPicture picture = view(&frame);
        assert_ok(context, motioninterp_filter_push(filter, &picture, i, NULL));
        gst_video_frame_unmap(&frame);
        pull_all(filter, info, frames);
    }
    assert_ok(context, motioninterp_filter_flush(filter));
    pull_all(filter, info, frames);
    motioninterp_filter_destroy(filter);
    return frames;
}

void assert_same_picture(const GstVideoInfo *info, GstBuffer *got, GstBuffer *expected)
{
    GstVideoFrame frames[] = {mapped(info, got, GST_MAP_READ), mapped(info, expected, GST_MAP_READ)};
    const MotioninterpPicture a = view(&frames[0]), b = view(&frames[1]);
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES && a.data[plane] && b.data[plane]; plane++) {
        size_t bytes;
        const uint32_t rows = motioninterp_picture_plane_size(&a, plane, &bytes);
        for (uint32_t y = 0; y < rows; y++) {
            if (memcmp((char *)a.data[plane] + y * a.stride[plane],
                       (char *)b.data[plane] + y * b.stride[plane], bytes) != 0)
                fail_msg("%s at %" GST_TIME_FORMAT " differs in row %u of plane %u",
                         GST_VIDEO_INFO_NAME(info), GST_TIME_ARGS(GST_BUFFER_PTS(got)), y, plane);
        }
    }
    gst_video_frame_unmap(&frames[0]);
    gst_video_frame_unmap(&frames[1]);
}

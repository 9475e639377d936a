#include "formats.h"

/* Whether every sample has one or two bytes of its own, in this machine's order. */
static bool has_plain_samples(const GstVideoFormatInfo *video)
{
    const guint depth = video->depth[0], shift = video->shift[0], bytes = depth > 8 ? 2 : 1;
    const guint plain_flags = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB |
                              GST_VIDEO_FORMAT_FLAG_GRAY | GST_VIDEO_FORMAT_FLAG_ALPHA |
                              GST_VIDEO_FORMAT_FLAG_LE | GST_VIDEO_FORMAT_FLAG_UNPACK;
    if (video->flags & ~plain_flags ||
        (bytes == 2 && GST_VIDEO_FORMAT_INFO_IS_LE(video) != (G_BYTE_ORDER == G_LITTLE_ENDIAN)) ||
        (shift && shift + depth != 16))
        return false;
    for (guint i = 0; i < video->n_components; i++) {
        if (video->depth[i] != depth || video->shift[i] != shift || video->pixel_stride[i] % bytes)
            return false;
    }
    return true;
}

bool layout_find(const GstVideoFormatInfo *video, Layout *layout)
{
    if (!has_plain_samples(video))
        return false;
    *layout = (Layout){.depth = video->depth[0]};
    const guint bytes = layout->depth > 8 ? 2 : 1;
    MotioninterpFormatInfo info = MOTIONINTERP_FORMAT_INFO(.component_count = video->n_components,
                                                           .rgb = GST_VIDEO_FORMAT_INFO_IS_RGB(video),
                                                           .high_bits = video->shift[0] != 0);
    /* Offsets are rounded up, because P010 and its like may state that V lies one byte after U. */
    for (guint i = 0; i < video->n_components; i++)
        info.components[i] =
            (MotioninterpComponent){video->plane[i], (video->poffset[i] + bytes - 1) / bytes,
                                    video->pixel_stride[i] / bytes, video->w_sub[i], video->h_sub[i]};
    return motioninterp_format_find(&info, layout->depth, &layout->format, layout->planes, NULL) ==
           MOTIONINTERP_OK;
}

MotioninterpPicture layout_view(const Layout *layout, const GstVideoFrame *frame)
{
    MotioninterpPicture picture =
        MOTIONINTERP_PICTURE(.format = layout->format, .depth = layout->depth,
                             .width = GST_VIDEO_FRAME_WIDTH(frame), .height = GST_VIDEO_FRAME_HEIGHT(frame));
    for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES(frame); i++) {
        picture.data[i] = GST_VIDEO_FRAME_PLANE_DATA(frame, layout->planes[i]);
        picture.stride[i] = GST_VIDEO_FRAME_PLANE_STRIDE(frame, layout->planes[i]);
    }
    return picture;
}

GstCaps *supported_caps(void)
{
    guint count, kept = 0;
    const GstVideoFormat *all = gst_video_formats_raw(&count);
    GstVideoFormat *formats = g_new(GstVideoFormat, count);
    for (guint i = 0; i < count; i++) {
        if (layout_find(gst_video_format_get_info(all[i]), &(Layout){0}))
            formats[kept++] = all[i];
    }
    GstCaps *caps = gst_video_make_raw_caps(formats, kept);
    g_free(formats);
    gst_caps_set_simple(caps, "width", GST_TYPE_INT_RANGE, 1, MOTIONINTERP_MAX_SIDE, "height",
                        GST_TYPE_INT_RANGE, 1, MOTIONINTERP_MAX_SIDE, NULL);
    return caps;
}

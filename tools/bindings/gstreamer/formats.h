/* GStreamer's raw video formats as the library's pictures. */
#ifndef MIP_GSTREAMER_FORMATS_H
#define MIP_GSTREAMER_FORMATS_H

#include <gst/video/video.h>
#include <motioninterp/picture.h>
#include <stdbool.h>

typedef struct Layout {
    MotioninterpFormat format;
    uint32_t depth;
    uint32_t planes[MOTIONINTERP_MAX_PLANES]; /* GStreamer's number for each of the library's */
} Layout;

/* False if the library has no such format. */
bool layout_find(const GstVideoFormatInfo *video, Layout *layout);

MotioninterpPicture layout_view(const Layout *layout, const GstVideoFrame *frame);

/* Every format that has a layout, at every size that the library takes, and at any frame rate. */
GstCaps *supported_caps(void);

#endif

/* FFmpeg's frames as the library's pictures. */
#ifndef AVFILTER_MOTIONINTERP_PICTURES_H
#define AVFILTER_MOTIONINTERP_PICTURES_H

#include <stdbool.h>

#include <libavutil/frame.h>
#include <motioninterp/picture.h>

typedef struct Layout {
    MotioninterpFormat format;
    uint32_t depth;
    uint32_t planes[MOTIONINTERP_MAX_PLANES]; /* which of the frame's planes each of the picture's is */
} Layout;

/* False if the library has no such format. */
bool ff_motioninterp_find_layout(enum AVPixelFormat format, Layout *layout);

/* The rows `first`, `first` + `step` and so on: a whole frame, or one field. */
MotioninterpPicture ff_motioninterp_view(const Layout *layout, const AVFrame *frame, int first, int step);

#endif

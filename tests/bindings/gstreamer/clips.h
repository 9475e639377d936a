/* Buffers that show a pan, and what the library itself makes of them. */
#ifndef MIP_TESTS_GSTREAMER_CLIPS_H
#define MIP_TESTS_GSTREAMER_CLIPS_H

#include <gst/video/video.h>

#include "tests/support/backend.h"

/* What a format of GStreamer is to the library, written down without the plugin's help. */
typedef struct KnownFormat {
    const char *name;
    MotioninterpFormat format;
    uint32_t depth;
    const char *planes; /* GStreamer's number for each of the library's */
} KnownFormat;

/* It ends with a null name. */
extern const KnownFormat known_formats[];

GstVideoInfo info_of(const char *caps);

/* When frame `number` starts at a rate of num / den. */
GstClockTime time_of(int number, int num, int den);

/* With the timestamp and duration of that number, if the rate is known. */
GstBuffer *clip_frame(const GstVideoInfo *info, int number);

/* The library's frames for the clip's from `first` to `last`, which may count down. `settings` names the fps.
 */
GPtrArray *clip_converted(const GstVideoInfo *info, int first, int last, const char *settings);

void assert_same_picture(const GstVideoInfo *info, GstBuffer *got, GstBuffer *expected);

#endif

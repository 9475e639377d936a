/* Passes an element's buffers through the library, and pushes the results downstream. Failures are posted on
 * the bus. Calls need the stream lock, except for the two that say otherwise. */
#ifndef MIP_GSTREAMER_STREAM_H
#define MIP_GSTREAMER_STREAM_H

#include <gst/base/gstbasetransform.h>

#include "formats.h"
#include "metas.h"
#include "settings.h"
#include "timeline.h"

GST_DEBUG_CATEGORY_EXTERN(motioninterp_debug);
#define GST_CAT_DEFAULT motioninterp_debug

typedef struct Stream {
    GstBaseTransform *element;
    MotioninterpContext *context;
    MotioninterpFilter *filter; /* NULL until there are caps */
    GstVideoInfo input, output;
    Layout layout;
    Timeline timeline;
    Metas metas;
    bool is_running; /* the filter holds frames */
    bool is_discont; /* the next output does not follow the one before */
    bool has_warned; /* of a stale frame, in this segment */
    guint64 made, dropped;

    guint frames_ahead;    /* the library's latency */
    gint64 exposure_ahead; /* what the shutter adds */
    gint64 assumed_period; /* between source frames */

    /* Under the element's object lock. */
    GstClockTime latency;
    GstClockTime earliest; /* the running time before which a frame would be late, or none */
} Stream;

void stream_init(Stream *stream, GstBaseTransform *element);

/* Frees everything, and leaves the stream as it was at first. */
void stream_clear(Stream *stream);

/* Drains, and goes on with a new filter. If that cannot be made, nothing changes and `error` says why. */
bool stream_configure(Stream *stream, const Request *request, const GstVideoInfo *input,
                      const GstVideoInfo *output, MotioninterpMessage *error);

/* The buffer is only borrowed. */
GstFlowReturn stream_take(Stream *stream, GstBuffer *buffer);

/* Pushes all frames up to the end of the latest source frame. */
GstFlowReturn stream_drain(Stream *stream);

/* For a stream that has been drained. */
void stream_start_segment(Stream *stream, const GstSegment *segment);

/* Forgets the frames that are held, their times and the segment. */
void stream_flush(Stream *stream);

/* Any thread. */
GstClockTime stream_latency(Stream *stream);
void stream_skip_until(Stream *stream, GstClockTime running_time);

#endif

/* Where source frames and output frames lie in a segment. Times are nanoseconds in the direction of play: the
 * buffers' timestamps, or their negatives in reverse, where a frame starts at the end of its buffer's span.
 */
#ifndef MIP_GSTREAMER_TIMELINE_H
#define MIP_GSTREAMER_TIMELINE_H

#include <gst/gst.h>
#include <motioninterp/base.h>
#include <stdbool.h>

typedef struct Span {
    gint64 start;
    gint64 duration; /* 0 if that is unknown */
} Span;

/* Frame n starts at origin + n / rate, rounded down. */
typedef struct Grid {
    gint64 origin;
    MotioninterpRational rate; /* {0, 0} for a variable one */
} Grid;

typedef struct Timeline {
    bool is_reverse;
    gint64 begin, end; /* of the segment */
    Grid input, output;
    bool has_started; /* the origins and the fields below have their values */
    Span last;        /* the latest source frame */
    gint64 interval;  /* from the one before it; 0 if there was none */
    guint64 next;     /* the output frame that is due */
} Timeline;

typedef enum Placement {
    PLACE_FOLLOWS,
    PLACE_JUMPS,   /* time starts anew with this frame */
    PLACE_STALE,   /* it is no later than the frame before */
    PLACE_UNKNOWN, /* it has no timestamp, and none can be derived */
} Placement;

/* Forgets all frames. */
void timeline_set_segment(Timeline *timeline, const GstSegment *segment);

/* New frames go on where the old ones end. */
void timeline_set_rates(Timeline *timeline, MotioninterpRational input, MotioninterpRational output);

Placement timeline_place(const Timeline *timeline, GstBuffer *buffer, Span *frame);

/* Takes a frame that follows, or any if the timeline has not started. */
void timeline_add(Timeline *timeline, Span frame);

/* Moves on to the output frame that is shown at `position` of the segment, and counts those left out. */
guint64 timeline_skip_to(Timeline *timeline, GstClockTime position);

gint64 timeline_next_start(const Timeline *timeline);

/* Gives a buffer the timestamp and duration of the next output frame, as far as that lies in the segment. */
void timeline_stamp(const Timeline *timeline, GstBuffer *buffer);

/* How long `frames` last at a rate that is known, rounded down. */
gint64 frames_duration(MotioninterpRational rate, guint64 frames);

#endif

#include "timeline.h"

/* 73 years. A greater value is "none", or a negative one that has wrapped. Sums of a few cannot overflow. */
static const GstClockTime time_limit = (GstClockTime)1 << 61;

/* Time that steps further than this may have been started anew. */
static const gint64 longest_step = GST_SECOND;

gint64 frames_duration(MotioninterpRational rate, guint64 frames)
{
    return (gint64)gst_util_uint64_scale(frames, GST_SECOND * rate.den, rate.num);
}

static gint64 nominal_duration(const Timeline *timeline)
{
    return timeline->input.rate.num ? frames_duration(timeline->input.rate, 1) : 0;
}

static gint64 directed(const Timeline *timeline, GstClockTime position)
{
    const gint64 time = (gint64)MIN(position, time_limit);
    return timeline->is_reverse ? -time : time;
}

void timeline_set_segment(Timeline *timeline, const GstSegment *segment)
{
    timeline->is_reverse = segment->rate < 0;
    timeline->begin = directed(timeline, timeline->is_reverse ? segment->stop : segment->start);
    timeline->end = directed(timeline, timeline->is_reverse ? segment->start : segment->stop);
    timeline->has_started = false;
}

/* Output frames. */

static gint64 output_start(const Timeline *timeline, guint64 index)
{
    return timeline->output.origin + frames_duration(timeline->output.rate, index);
}

gint64 timeline_next_start(const Timeline *timeline)
{
    return output_start(timeline, timeline->next);
}

static guint64 skip_to_time(Timeline *timeline, gint64 time)
{
    if (time <= timeline_next_start(timeline))
        return 0;
    /* The last frame whose start, rounded down, is at most `time`. */
    const Grid grid = timeline->output;
    const guint64 index =
        gst_util_uint64_scale_ceil(time - grid.origin + 1, grid.rate.num, GST_SECOND * grid.rate.den) - 1;
    const guint64 skipped = index - timeline->next;
    timeline->next = index;
    return skipped;
}

guint64 timeline_skip_to(Timeline *timeline, GstClockTime position)
{
    return skip_to_time(timeline, directed(timeline, position));
}

void timeline_stamp(const Timeline *timeline, GstBuffer *buffer)
{
    const gint64 start = MAX(timeline_next_start(timeline), timeline->begin),
                 end = MIN(output_start(timeline, timeline->next + 1), timeline->end);
    GST_BUFFER_PTS(buffer) = timeline->is_reverse ? -end : start;
    GST_BUFFER_DURATION(buffer) = end - start;
}

static bool is_same_rate(MotioninterpRational a, MotioninterpRational b)
{
    return a.num == b.num && a.den == b.den;
}

void timeline_set_rates(Timeline *timeline, MotioninterpRational input, MotioninterpRational output)
{
    if (timeline->has_started && !is_same_rate(input, timeline->input.rate))
        timeline->input.origin = timeline->last.start + timeline->last.duration;
    if (timeline->has_started && !is_same_rate(output, timeline->output.rate)) {
        timeline->output.origin = timeline_next_start(timeline);
        timeline->next = 0;
    }
    timeline->input.rate = input;
    timeline->output.rate = output;
}

/* Source frames. */

/* Containers round to a millisecond or less, and their tick is lost on the way to nanoseconds. So the library
 * cannot undo the rounding as it does for a file. */
static gint64 unrounded(MotioninterpRational rate, gint64 length)
{
    if (!rate.num || length <= 0)
        return length;
    const guint64 frames = gst_util_uint64_scale_round(length, rate.num, GST_SECOND * rate.den);
    const gint64 exact = frames_duration(rate, frames),
                 tolerance = MIN(GST_MSECOND, frames_duration(rate, 1) / 4);
    return ABS(exact - length) < tolerance ? exact : length;
}

/* After a seek, a decoder cuts off what its first frame has before the segment. The frames that follow have
 * their true times, and would be off the grid. */
static Span unclipped(const Timeline *timeline, Span frame)
{
    const gint64 missing = nominal_duration(timeline) - frame.duration;
    if (frame.start != timeline->begin || !frame.duration || missing <= 0 ||
        (!timeline->is_reverse && missing > frame.start))
        return frame;
    return (Span){frame.start - missing, frame.duration + missing};
}

/* 0 if nothing tells. */
static gint64 likely_duration(const Timeline *timeline, gint64 stated)
{
    if (stated)
        return stated;
    return timeline->input.rate.num || !timeline->has_started ? nominal_duration(timeline)
                                                              : timeline->interval;
}

Placement timeline_place(const Timeline *timeline, GstBuffer *buffer, Span *frame)
{
    const Grid grid = timeline->input;
    const GstClockTime pts = GST_BUFFER_PTS(buffer), duration = GST_BUFFER_DURATION(buffer);
    const gint64 stated = duration < time_limit ? (gint64)duration : 0;
    /* What clipping has left of a frame may be shorter than any rounding. */
    *frame = (Span){timeline->begin, stated < GST_MSECOND ? stated : unrounded(grid.rate, stated)};
    if (pts < time_limit)
        frame->start =
            directed(timeline, timeline->is_reverse ? pts + likely_duration(timeline, stated) : pts);
    if (!timeline->has_started) {
        *frame = unclipped(timeline, *frame);
        return PLACE_FOLLOWS;
    }

    const gint64 last = timeline->last.start, due = last + likely_duration(timeline, timeline->last.duration);
    if (pts >= time_limit) {
        if (due == last)
            return PLACE_UNKNOWN;
        frame->start = due;
    }
    const gint64 start = grid.origin + unrounded(grid.rate, frame->start - grid.origin);
    if (start < last - longest_step ||
        (GST_BUFFER_IS_DISCONT(buffer) && (start < last || start > due + longest_step)))
        return PLACE_JUMPS;
    frame->start = start;
    return start > last ? PLACE_FOLLOWS : PLACE_STALE;
}

void timeline_add(Timeline *timeline, Span frame)
{
    timeline->interval = timeline->has_started ? frame.start - timeline->last.start : 0;
    timeline->last = frame;
    if (timeline->has_started)
        return;
    timeline->has_started = true;
    timeline->input.origin = timeline->output.origin = frame.start;
    timeline->next = 0;
    skip_to_time(timeline, timeline->begin);
}

#include "pipeline/loop.h"

#include <math.h>

#include "args/rational.h"

/* Timestamps may be rounded, and the bounds lie on the source's nominal frames. */
static bool has_reached(const Loop *loop, const FrameStamp *stamp, double bound)
{
    return schedule_time_of_timestamp(loop->schedule, stamp->timestamp) > bound - loop->frame_time / 2;
}

bool loop_ends_at(Loop *loop, const FrameStamp *stamp)
{
    if (!loop->count || !has_reached(loop, stamp, loop->end))
        return false;
    loop->last.duration = stamp->timestamp - loop->last.timestamp;
    return true;
}

bool loop_add(Loop *loop, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    const int64_t nominal = llround(loop->frame_time / rational_value(loop->schedule->tick)),
                  interval = loop->last.duration ? stamp->timestamp - loop->last.timestamp : nominal;
    loop->last = *stamp;
    loop->last.duration = stamp->duration > 0 ? stamp->duration : interval > 0 ? interval : 1;
    if (!has_reached(loop, stamp, loop->start) || loop->count == MOST_LOOP_FRAMES ||
        (loop->count && loop->count == loop->exposed_count + loop->latency))
        return true;
    loop->stamps[loop->count++] = *stamp;
    loop->exposed_count +=
        (double)(stamp->timestamp - loop->stamps[0].timestamp) * rational_value(loop->schedule->tick) <=
        loop->exposure;
    return history_add(&loop->opening, picture, stamp);
}

/* When the part starts again. */
static double seam_of(const Loop *loop)
{
    const double tick = rational_value(loop->schedule->tick);
    const double seam =
        schedule_time_of_timestamp(loop->schedule, loop->last.timestamp) + (double)loop->last.duration * tick;
    const double nominal = round(seam / loop->frame_time) * loop->frame_time;
    return tick <= COARSEST_ROUNDING &&
                   fabs(nominal - seam) < fmin(2 * tick, (double)loop->last.duration * tick / 4)
               ? nominal
               : seam;
}

static double frame_at(const Loop *loop, double time)
{
    return speeds_output_time(loop->schedule->speeds, time) * loop->schedule->rate;
}

double loop_length(const Loop *loop)
{
    return frame_at(loop, seam_of(loop)) - frame_at(loop, loop->start);
}

/* A frame just short of the seam would look like the first one twice. But those up to the last source frame
 * may have been made already. */
int64_t loop_end(const Loop *loop)
{
    const Schedule *schedule = loop->schedule;
    const double nearest = (double)schedule_frame_from(schedule, loop->start) + round(loop_length(loop));
    const double last = schedule_time_of_timestamp(schedule, loop->last.timestamp) + loop->frame_time / 4;
    return (int64_t)fmin(fmax(nearest, floor(frame_at(loop, last)) + 1), 0x1p62);
}

const MotioninterpPicture *loop_frame(const Loop *loop, int index, FrameStamp *stamp)
{
    *stamp = loop->stamps[index];
    const MotioninterpPicture *picture = history_at(&loop->opening, stamp->timestamp);
    stamp->timestamp = loop->schedule->origin +
                       llround(seam_of(loop) / rational_value(loop->schedule->tick)) +
                       (stamp->timestamp - loop->stamps[0].timestamp);
    return picture;
}

void loop_free(Loop *loop)
{
    history_clear(&loop->opening);
}

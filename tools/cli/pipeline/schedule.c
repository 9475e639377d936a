#include "pipeline/schedule.h"

#include <math.h>

#include "args/rational.h"

static const double latest_frame = 0x1p60;

double schedule_time_of_frame(const Schedule *schedule, double frame)
{
    return speeds_source_time(schedule->speeds, frame / schedule->rate);
}

int64_t schedule_frame_from(const Schedule *schedule, double time)
{
    const double rounding = 0.0005, exact = speeds_output_time(schedule->speeds, time) * schedule->rate;
    const double frame =
        ceil(fmax(speeds_output_time(schedule->speeds, time - rounding) * schedule->rate, exact - 0.25));
    return frame < latest_frame ? (int64_t)fmax(frame, 0) : NO_END;
}

double schedule_time_of_timestamp(const Schedule *schedule, int64_t timestamp)
{
    return ((double)timestamp - (double)schedule->origin) * rational_value(schedule->tick);
}

int64_t schedule_timestamp_of_frame(const Schedule *schedule, int64_t frame)
{
    /* A frame that meets a timestamp must not fall short of it by the last digit. */
    const double ticks =
        schedule_time_of_frame(schedule, (double)frame) / rational_value(schedule->tick) * (1 + 1e-14);
    return ticks + (double)schedule->origin < 0x1p62 && ticks < 0x1p62 ? schedule->origin + (int64_t)ticks
                                                                       : INT64_MAX;
}

/* In periods of the interpolator's rate. */
static double position(const Schedule *schedule, double frame)
{
    return schedule->is_ramp ? schedule_time_of_frame(schedule, frame) * schedule->rate : frame;
}

/* The speed is that of the slower half of the frame's time, so that no two exposures overlap. */
MotioninterpMoment schedule_moment(const Schedule *schedule, int64_t frame)
{
    const double middle = position(schedule, (double)frame);
    const double reach = fmin(middle - position(schedule, (double)frame - 0.5),
                              position(schedule, (double)frame + 0.5) - middle);
    return (MotioninterpMoment)MOTIONINTERP_MOMENT(.speed = (float)fmin(2 * reach, MOTIONINTERP_MAX_SPEED),
                                                   .timestamp = schedule->origin, .frames = fmax(middle, 0));
}

MotioninterpRange schedule_range(const Schedule *schedule, int64_t first)
{
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = schedule->origin, .first = first);
    int64_t end = schedule->end;
    if (schedule->is_ramp) {
        range.first = (int64_t)fmin(fmax(position(schedule, (double)first - 0.5), 0), latest_frame);
        const double beyond = ceil(position(schedule, (double)end));
        end = end != NO_END && beyond < latest_frame ? (int64_t)beyond : NO_END;
    }
    range.count = end == NO_END ? 0 : end - range.first;
    return range;
}

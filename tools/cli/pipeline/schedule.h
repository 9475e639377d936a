/* Which frames an output has, and where in the source each of them stands. Frames are numbered as in the
 * output of the whole source, and times are seconds from the source's first frame. */
#ifndef CLI_PIPELINE_SCHEDULE_H
#define CLI_PIPELINE_SCHEDULE_H

#include "args/speeds.h"
#include "image/info.h"

#define NO_END INT64_MAX

typedef struct Schedule {
    const Speeds *speeds;
    /* Frames then stand at moments, and the interpolator's rate is `rate`. Else they stand on its grid. */
    bool is_ramp;
    double rate;               /* at which the output is played */
    MotioninterpRational tick; /* of the source's timestamps */
    int64_t origin;            /* its first */
    int64_t first, end;        /* of the frames to make */
} Schedule;

double schedule_time_of_frame(const Schedule *schedule, double frame);
/* The first frame at or after a time, which may have been rounded to milliseconds. NO_END if that is too far.
 */
int64_t schedule_frame_from(const Schedule *schedule, double time);
double schedule_time_of_timestamp(const Schedule *schedule, int64_t timestamp);
/* Rounded down. */
int64_t schedule_timestamp_of_frame(const Schedule *schedule, int64_t frame);

MotioninterpMoment schedule_moment(const Schedule *schedule, int64_t frame);
/* The interpolator's range that has all frames from `first` on, with their exposures. */
MotioninterpRange schedule_range(const Schedule *schedule, int64_t first);

#endif

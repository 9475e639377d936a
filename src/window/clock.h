/* Exact time. The unit is so small that ticks, source frames and output frames all last a whole number of
 * units, and time 0 is the first timestamp of the source. docs/timing.md has the rules. */
#ifndef MIP_WINDOW_CLOCK_H
#define MIP_WINDOW_CLOCK_H

#include <motioninterp/base.h>
#include <stdbool.h>

#include "base/exact.h"

typedef MipWide MipTime;

#define MIP_NEVER ((MipTime)1 << 120) /* later than any time */

/* As in the interpolator's options, checked. Without a time base there is no clock; without an output rate,
 * outputs may lie on any tick. */
typedef struct MipRates {
    MotioninterpRational time_base, input_rate, output_rate;
    double max_gap;
} MipRates;

/* Each duration is below 2^93. */
typedef struct MipClock {
    MipTime second, tick;
    MipTime period;  /* of the output */
    MipTime nominal; /* a source frame at input_rate; 0 if that is not given */
    bool rounded;    /* timestamps may be the true times rounded to ticks */
    double max_gap;  /* seconds */
    int64_t origin;  /* the timestamp of time 0 */
} MipClock;

MipClock mip_clock_make(MipRates rates);

/* Whether the time of a timestamp, or of an output frame, lies from 0 to the clock's limit. Such a time
 * can be multiplied by 2^14, and has fewer than 2^61 output frames before it. */
bool mip_clock_covers_timestamp(const MipClock *clock, MipWide timestamp);
bool mip_clock_covers_index(const MipClock *clock, MipTime index);

/* The length of so many output periods, which the clock covers; exact for a whole number. */
MipTime mip_clock_periods(const MipClock *clock, double periods);

/* The time that many periods after a timestamp. It may be negative. False if it is beyond the limit. */
bool mip_clock_time_of(const MipClock *clock, int64_t timestamp, double periods, MipTime *time);

/* The time of a source frame, less than a tick from its timestamp. It depends on that and on the
 * timestamp before, if there is one, and grows strictly with them. */
MipTime mip_clock_source_time(const MipClock *clock, int64_t timestamp, const int64_t *previous);

/* A frame's stated duration, with its rounding undone like that of a timestamp. */
MipTime mip_clock_duration(const MipClock *clock, int64_t ticks);

/* When a source ends whose last frame stands at `last` and lasts `interval` (0 if that is unknown). */
MipTime mip_clock_end(const MipClock *clock, MipTime last, MipTime interval);

/* The timestamp `ticks` after the origin, at most INT64_MAX. */
int64_t mip_clock_timestamp(const MipClock *clock, MipTime ticks);

bool mip_clock_is_gap(const MipClock *clock, MipTime interval);

#endif

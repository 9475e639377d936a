/* Makes the growing timestamps that the library needs of whatever a graph delivers. */
#ifndef AVFILTER_MOTIONINTERP_CLOCK_H
#define AVFILTER_MOTIONINTERP_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include <libavutil/rational.h>

/* Fill in the first two, and zero the rest. Times are in ticks of `time_base`. */
typedef struct Clock {
    AVRational time_base;
    AVRational period; /* of a frame, in seconds */
    bool has_started;
    int64_t latest;
    int64_t shift;   /* added to all timestamps since they last jumped back */
    int64_t anchor;  /* the latest time that was not guessed */
    int64_t guesses; /* since then: counted, so that the rounding of periods does not add up */
} Clock;

/* The time of the next frame, or AV_NOPTS_VALUE if there is none left for it. `next_pts`, of the frame after
 * it, tells a wrong timestamp from a jump. Both may be AV_NOPTS_VALUE. */
int64_t ff_motioninterp_clock_place(Clock *clock, int64_t pts, int64_t next_pts);

/* How long it is from the latest frame to `pts`; 0 if that is unknown or no later. */
int64_t ff_motioninterp_clock_until(const Clock *clock, int64_t pts);

/* A period after the latest frame. */
int64_t ff_motioninterp_clock_guess(const Clock *clock);

#endif

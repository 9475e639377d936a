#include "motioninterp_clock.h"

#include <libavutil/avutil.h>

#include "motioninterp_compat.h"

/* AV_NOPTS_VALUE stays, and is earlier than any time. */
static int64_t shifted(const Clock *clock, int64_t pts)
{
    return pts == AV_NOPTS_VALUE ? pts : av_sat_add64(pts, clock->shift);
}

static int64_t accept(Clock *clock, int64_t time)
{
    clock->has_started = true;
    clock->guesses = 0;
    return clock->latest = clock->anchor = time;
}

int64_t ff_motioninterp_clock_guess(const Clock *clock)
{
    const int64_t span = av_rescale_q(clock->guesses + 1, clock->period, clock->time_base);
    return FFMAX(av_sat_add64(clock->anchor, span), av_sat_add64(clock->latest, 1));
}

int64_t ff_motioninterp_clock_place(Clock *clock, int64_t pts, int64_t next_pts)
{
    if (!clock->has_started)
        return accept(clock, pts == AV_NOPTS_VALUE ? 0 : pts);
    const int64_t time = shifted(clock, pts), next = shifted(clock, next_pts),
                  guess = ff_motioninterp_clock_guess(clock);
    const bool goes_on = next > clock->latest;
    if (time > clock->latest && !(goes_on && next < time))
        return accept(clock, time);
    if (goes_on ? guess >= next : time == clock->latest)
        return AV_NOPTS_VALUE;
    if (!goes_on && pts != AV_NOPTS_VALUE)
        clock->shift = av_sat_sub64(guess, pts);
    clock->guesses++;
    return clock->latest = guess;
}

int64_t ff_motioninterp_clock_until(const Clock *clock, int64_t pts)
{
    const int64_t time = shifted(clock, pts);
    return time > clock->latest ? av_sat_sub64(time, clock->latest) : 0;
}

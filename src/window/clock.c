#include "window/clock.h"

#include <math.h>

enum {
    /* Containers round to a millisecond or less. A coarser clock counts frames or fields, and is exact. */
    LEAST_ROUNDED_TICKS_A_SECOND = 500,
    /* So is a clock that is hardly finer than the frames. */
    LEAST_ROUNDED_TICKS_A_FRAME = 4,
    DEFAULT_GAP_SECONDS = 2,
    DEFAULT_GAP_FRAMES = 4,
    /* A time between two ticks can be named far more finely than a frame is drawn. */
    LEAST_UNITS_A_TICK = 1 << 20,
};

static const MipTime time_limit = (MipTime)1 << 112, index_limit = (MipTime)1 << 61;

static MipTime least_common_multiple(MipTime a, MipTime b)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the terms of a rate are positive */
    return a / mip_gcd(a, b) * b;
}

MipClock mip_clock_make(MipRates rates)
{
    const MotioninterpRational base = rates.time_base, in = rates.input_rate;
    const MotioninterpRational out =
        rates.output_rate.num ? rates.output_rate : (MotioninterpRational){base.den, base.num};
    MipClock clock = {.second = least_common_multiple(base.den, out.num), .max_gap = rates.max_gap};
    if (in.num)
        clock.second = least_common_multiple(clock.second, in.num);
    while (clock.second / base.den * base.num < LEAST_UNITS_A_TICK)
        clock.second *= 2;
    clock.nominal = in.num ? clock.second / in.num * in.den : 0;
    clock.tick = clock.second / base.den * base.num;
    clock.period = clock.second / out.num * out.den;
    clock.rounded = clock.tick * LEAST_ROUNDED_TICKS_A_SECOND <= clock.second &&
                    (!in.num || (clock.nominal % clock.tick != 0 &&
                                 clock.nominal >= LEAST_ROUNDED_TICKS_A_FRAME * clock.tick));
    if (clock.max_gap == 0)
        clock.max_gap = fmax(DEFAULT_GAP_SECONDS, in.num ? (double)DEFAULT_GAP_FRAMES * in.den / in.num : 0);
    return clock;
}

bool mip_clock_covers_timestamp(const MipClock *clock, MipWide timestamp)
{
    const MipTime ticks = timestamp - clock->origin;
    return ticks >= 0 && ticks < time_limit / clock->tick &&
           ticks * clock->tick / clock->period < index_limit;
}

bool mip_clock_covers_index(const MipClock *clock, MipTime index)
{
    return index >= 0 && index < index_limit && index < time_limit / clock->period;
}

MipTime mip_clock_periods(const MipClock *clock, double periods)
{
    enum { FRACTION_BITS = 32 };
    const double whole = floor(periods);
    const MipTime fraction = llround(ldexp(periods - whole, FRACTION_BITS));
    return (int64_t)whole * clock->period + (fraction * clock->period >> FRACTION_BITS);
}

bool mip_clock_time_of(const MipClock *clock, int64_t timestamp, double periods, MipTime *time)
{
    const MipTime ticks = (MipTime)timestamp - clock->origin, most_ticks = time_limit / clock->tick;
    if (!(fabs(periods) < (double)index_limit) || !mip_clock_covers_index(clock, (int64_t)fabs(periods)) ||
        ticks >= most_ticks || ticks <= -most_ticks)
        return false;
    *time = ticks * clock->tick + mip_clock_periods(clock, periods);
    return *time < time_limit && *time / clock->period < index_limit;
}

static MipTime nearest_multiple(MipTime time, MipTime step)
{
    return mip_divide_nearest(time, step) * step;
}

static MipTime distance(MipTime a, MipTime b)
{
    return a > b ? a - b : b - a;
}

static MipTime stamped_time(const MipClock *clock, int64_t timestamp)
{
    return ((MipTime)timestamp - clock->origin) * clock->tick;
}

/* The origin is rounded like any timestamp, so together they are off by anything short of a tick. */
static bool is_near_nominal(const MipClock *clock, MipTime time)
{
    return clock->nominal && distance(time, nearest_multiple(time, clock->nominal)) < clock->tick;
}

MipTime mip_clock_source_time(const MipClock *clock, int64_t timestamp, const int64_t *previous)
{
    const MipTime time = stamped_time(clock, timestamp);
    if (!clock->rounded || !previous)
        return time;
    const MipTime interval = time - stamped_time(clock, *previous);
    if (interval > clock->tick && is_near_nominal(clock, time))
        return nearest_multiple(time, clock->nominal);
    const MipTime output = nearest_multiple(time, clock->period);
    if (interval >= LEAST_ROUNDED_TICKS_A_FRAME * clock->tick && 2 * distance(time, output) <= clock->tick)
        return output;
    return time;
}

MipTime mip_clock_duration(const MipClock *clock, int64_t ticks)
{
    const MipTime duration = ticks * clock->tick;
    return clock->rounded && is_near_nominal(clock, duration) ? nearest_multiple(duration, clock->nominal)
                                                              : duration;
}

MipTime mip_clock_end(const MipClock *clock, MipTime last, MipTime interval)
{
    if (interval == 0)
        return last + (clock->nominal ? clock->nominal : 1);
    const MipTime end = last + interval;
    const bool restored = clock->nominal && last % clock->nominal == 0 && interval % clock->nominal == 0;
    if (!clock->rounded || restored || interval < LEAST_ROUNDED_TICKS_A_FRAME * clock->tick)
        return end;
    /* Up to three errors of half a tick have gone into the end, and must not add a frame. */
    const MipTime output = nearest_multiple(end, clock->period);
    return 2 * distance(end, output) <= 3 * clock->tick ? output : end;
}

int64_t mip_clock_timestamp(const MipClock *clock, MipTime ticks)
{
    return clock->origin + ticks > INT64_MAX ? INT64_MAX : (int64_t)(clock->origin + ticks);
}

bool mip_clock_is_gap(const MipClock *clock, MipTime interval)
{
    return (double)interval / (double)clock->second > clock->max_gap;
}

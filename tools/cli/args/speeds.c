#include "args/speeds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "args/rational.h"
#include "args/scan.h"
#include "args/times.h"
#include "console/report.h"

/* The last point at or before a time of the source or of the output; else the first. */
static const SpeedPoint *point_before(const Speeds *speeds, double time, bool of_output)
{
    const SpeedPoint *point = &speeds->points[speeds->count - 1];
    while (point > speeds->points && (of_output ? point->played : point->time) > time)
        point--;
    return point;
}

/* By how much the speed grows in a second of the source, at `elapsed` from a point. */
static double slope(const Speeds *speeds, const SpeedPoint *point, double elapsed)
{
    if (elapsed <= 0 || point == &speeds->points[speeds->count - 1])
        return 0;
    return (point[1].speed - point->speed) / (point[1].time - point->time);
}

static double playing_time(double speed, double growth, double elapsed)
{
    return growth == 0 ? elapsed / speed : log1p(growth * elapsed / speed) / growth;
}

double speeds_at(const Speeds *speeds, double time)
{
    const SpeedPoint *point = point_before(speeds, time, false);
    return point->speed + slope(speeds, point, time - point->time) * (time - point->time);
}

double speeds_output_time(const Speeds *speeds, double time)
{
    const SpeedPoint *point = point_before(speeds, time, false);
    const double elapsed = time - point->time;
    return point->played + playing_time(point->speed, slope(speeds, point, elapsed), elapsed);
}

double speeds_source_time(const Speeds *speeds, double played)
{
    const SpeedPoint *point = point_before(speeds, played, true);
    const double elapsed = played - point->played, growth = slope(speeds, point, elapsed);
    return point->time + point->speed * (growth == 0 ? elapsed : expm1(growth * elapsed) / growth);
}

bool speeds_are_normal(const Speeds *speeds)
{
    return speeds->slowest == 1 && speeds->fastest == 1;
}

static void add_point(Speeds *speeds, double time, double speed)
{
    const SpeedPoint *last = speeds->count ? &speeds->points[speeds->count - 1] : NULL;
    double played = time / speed;
    if (last) {
        const double elapsed = time - last->time;
        played = last->played +
                 (elapsed > 0 ? playing_time(last->speed, (speed - last->speed) / elapsed, elapsed) : 0);
    }
    speeds->points[speeds->count++] = (SpeedPoint){time, speed, played};
    speeds->slowest = last ? fmin(speeds->slowest, speed) : speed;
    speeds->fastest = last ? fmax(speeds->fastest, speed) : speed;
}

void speeds_set_constant(Speeds *speeds, double speed)
{
    speeds->count = 0;
    add_point(speeds, 0, speed);
}

static bool read_speed(const char *text, double *speed)
{
    char number[MAX_NUMBER_BYTES];
    if (!number_with_point(text, number))
        return false;
    char *percent = strchr(number, '%');
    const bool is_percent = percent && !percent[1 + strspn(percent + 1, " ")];
    if (is_percent)
        *percent = 0;
    MotioninterpRational factor;
    *speed = factor_read(number, &factor) ? rational_value(factor) / (is_percent ? 100 : 1) : 0;
    return (*speed * MOTIONINTERP_MAX_SPEED >= 1 && *speed <= MOTIONINTERP_MAX_SPEED) ||
           fail_usage("a speed in --ramp is a number from 1/%d to %d, such as 0.25, 1/4 or 25%%, not '%s'",
                      MOTIONINTERP_MAX_SPEED, MOTIONINTERP_MAX_SPEED, text);
}

static bool read_point(Speeds *speeds, const char *time_text, const char *speed_text)
{
    double time, speed;
    if (!parse_time(time_text, &time) || !read_speed(speed_text, &speed))
        return false;
    if (speeds->count == MAX_SPEED_POINTS)
        return fail_usage("--ramp has too many points; the limit is %d", MAX_SPEED_POINTS);
    if (speeds->count && time < speeds->points[speeds->count - 1].time)
        return fail_usage("the times in --ramp must rise, but '%s' comes after %g s", time_text,
                          speeds->points[speeds->count - 1].time);
    add_point(speeds, time, speed);
    return true;
}

/* In "SPEED,T". Either may have a decimal comma, if something else shows which comma parts them. */
static char *find_separator(char *text)
{
    char *clear = strchr(text, ';') ? strchr(text, ';') : strstr(text, ", "), *comma = strchr(text, ',');
    if (clear || (comma && !strchr(comma + 1, ',')))
        return clear ? clear : comma;
    if (comma)
        fail_usage("in --ramp, '%s' does not show where the speed ends; write decimals with a point", text);
    else
        fail_usage("in --ramp, '%s' needs a comma between the speed and the next time", text);
    return NULL;
}

static bool read_points(Speeds *speeds, char *rest)
{
    const bool has_decimal_commas = strchr(rest, ';');
    for (const char *time = strsep(&rest, "="); rest;) {
        char *speed = strsep(&rest, "="), *separator = rest ? find_separator(speed) : NULL;
        if (rest && !separator)
            return false;
        const size_t length = strlen(speed);
        if (separator)
            *separator = 0;
        else if (length && strchr(",;", speed[length - 1]))
            speed[length - 1] = 0;
        if (!separator && !has_decimal_commas && strchr(speed, ',') && strtol(speed, NULL, 10) != 0)
            return fail_usage(
                "in --ramp, '%s' may be one speed, or a speed and the time of the next point; write "
                "decimals with a point, and each point as T=SPEED",
                speed);
        if (!read_point(speeds, time, speed))
            return false;
        time = separator ? separator + 1 : NULL;
    }
    return true;
}

bool parse_ramp(const char *text, void *target)
{
    Speeds *speeds = target;
    speeds->count = 0;
    if (!strchr(text, '='))
        return fail_usage("--ramp takes times with their speeds, such as 0=1,2=0.25, not '%s'", text);
    char *copy = strdup(text);
    const bool is_read = copy ? read_points(speeds, copy) : fail("out of memory");
    free(copy);
    return is_read;
}

/* How fast a source is played at each of its times. The speed is linear in the source's time between points,
 * and constant before the first and after the last. Times are in seconds from the first frame. */
#ifndef CLI_ARGS_SPEEDS_H
#define CLI_ARGS_SPEEDS_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_SPEED_POINTS = 1000 };

typedef struct SpeedPoint {
    double time, speed;
    double played; /* when the output comes to it */
} SpeedPoint;

typedef struct Speeds {
    SpeedPoint points[MAX_SPEED_POINTS];
    size_t count;
    double slowest, fastest;
} Speeds;

void speeds_set_constant(Speeds *speeds, double speed);
/* An Option.parse for T=SPEED,T=SPEED...; `target` is a Speeds. */
bool parse_ramp(const char *text, void *target);

/* Whether every time is played when it stands. */
bool speeds_are_normal(const Speeds *speeds);
double speeds_at(const Speeds *speeds, double time);

/* From the source's time to the output's, and back. Both may be negative or infinite. */
double speeds_output_time(const Speeds *speeds, double time);
double speeds_source_time(const Speeds *speeds, double played);

#endif

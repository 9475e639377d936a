/* Positive fractions: factors and rates. */
#ifndef CLI_ARGS_RATIONAL_H
#define CLI_ARGS_RATIONAL_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

/* In lowest terms. False if that does not fit. */
bool rational_multiply(MotioninterpRational a, MotioninterpRational b, MotioninterpRational *result);
double rational_value(MotioninterpRational rational);

/* Option.parse functions; `target` is a MotioninterpRational. A factor is written like 2, 2x, .5, 2,5 or 5/2.
 */
bool parse_rate(const char *text, void *target);
bool parse_factor(const char *text, void *target);

/* The same for a result of number_with_point(), without a message. */
bool factor_read(const char *number, MotioninterpRational *factor);

#endif

/* Arithmetic on positive fractions. */
#ifndef CLI_ARGS_RATIONAL_H
#define CLI_ARGS_RATIONAL_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

/* In lowest terms. False if that does not fit. */
bool rational_reduce(int64_t num, int64_t den, MotioninterpRational *result);
bool rational_multiply(MotioninterpRational a, MotioninterpRational b, MotioninterpRational *result);
double rational_value(MotioninterpRational rational);

/* Reads "2", "2.5" or "5/2". */
bool rational_parse(const char *text, MotioninterpRational *result);

#endif

/* Numbers in text. */
#ifndef CLI_ARGS_SCAN_H
#define CLI_ARGS_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads decimal digits at `*text` and moves past them. False if there are none or they exceed `max`. */
bool scan_integer(const char **text, int64_t max, int64_t *value);
/* Moves past a sign for "times", as in 1920x1080 or 2X, and the spaces around it. False if there is none. */
bool scan_times(const char **text);

enum { MAX_NUMBER_BYTES = 64 };
/* Copies a number as it was typed, with a point for a decimal comma and a plain minus sign. False, with a
 * message, if the comma may also separate thousands. */
bool number_with_point(const char *text, char number[MAX_NUMBER_BYTES]);

#endif

/* Times as people type them. */
#ifndef CLI_ARGS_TIMES_H
#define CLI_ARGS_TIMES_H

#include <stdbool.h>
#include <stddef.h>

#define TIME_FORMS "seconds or h:mm:ss, such as 12.5 or 1:02:03.5"

/* Reads all of `text` as seconds: 12, 12.5, 12,5, 12.5s, 500ms, 2:03.5 or 1:02:03.5. False, without a
 * message, for anything else, and beyond 10^9 seconds. */
bool time_read(const char *text, double *seconds);

/* An Option.parse; `target` is a double. */
bool parse_time(const char *text, void *target);

enum { TIME_BYTES = 32 };
/* As h:mm:ss.fff. Returns `text`. */
const char *time_print(double seconds, char text[TIME_BYTES]);

#endif

/* The names of numbered images, one frame a file: a pattern with %d or %0Nd. */
#ifndef CLI_IO_PATTERN_H
#define CLI_IO_PATTERN_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_DIGITS = 18 };

typedef struct Pattern {
    const char *text;
    const char *stem;   /* where the file's own name starts */
    const char *number; /* the percent sign */
    const char *suffix;
    int digits;
    char path[PATH_MAX + MAX_DIGITS]; /* the latest result of pattern_path() */
} Pattern;

/* False if `text` has no place for a number. It must outlive `pattern`. */
bool pattern_parse(const char *text, Pattern *pattern);
const char *pattern_path(Pattern *pattern, int64_t number);
/* Calls `visit` for each file in the folder that the pattern names, in any order. False, with errno set, if
 * the folder cannot be read. */
bool pattern_visit(Pattern *pattern, void (*visit)(void *opaque, const char *path, int64_t number),
                   void *opaque);

#endif

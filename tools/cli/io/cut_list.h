/* Lists of the first frames of shots, as people type them and as PySceneDetect exports them. */
#ifndef CLI_IO_CUT_LIST_H
#define CLI_IO_CUT_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "io/files.h"

/* Rising. */
typedef struct CutPlaces {
    double *at;
    size_t count, capacity;
} CutPlaces;

/* Start it zeroed. */
typedef struct CutList {
    CutPlaces frames; /* counted from 0 */
    CutPlaces times;  /* seconds from the first frame */
} CutList;

/* "-" is standard input. `list` needs cut_list_free() after a failure too. */
bool cut_list_read(const char *path, CutList *list);
/* The same for text, which it overwrites. */
bool cut_list_parse(const char *name, char *text, CutList *list);
void cut_list_free(CutList *list);

/* How many places lie above `after`, up to and including `until`. */
size_t cuts_within(const CutPlaces *places, double after, double until);

/* These write a list that reads back the same. `seconds` is negative if it is unknown, and `frame` if the
 * shot starts within a frame, at its later field. */
bool cut_list_write_title(OutputFile *output);
bool cut_list_write(OutputFile *output, int64_t frame, double seconds);

#endif

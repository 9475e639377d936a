/* Takes a video through a chain, and writes each frame that comes out at its own time. */
#ifndef CLI_PIPELINE_FILTER_H
#define CLI_PIPELINE_FILTER_H

#include "pipeline/feed.h"

/* The frames to write, of those that come out of the chain. */
typedef struct Selection {
    double start, end;    /* seconds from the first frame; `end` may be infinite */
    int64_t first, count; /* among those between these times; a count of 0 runs to the end */
    /* The chain does not give a frame for each frame, so `first` and `count` are periods of the output's
     * rate. */
    bool counts_periods;
    bool stands_alone; /* no other stream fixes the time of its first frame */
} Selection;

/* The first period of the output's rate that begins at or after a time of a Selection, in seconds. */
double filter_grid_time(const VideoInfo *output, double time);

/* The writer `is_timed`. True if what was written is worth keeping. */
bool filter(Route *route, const Selection *selection);

#endif

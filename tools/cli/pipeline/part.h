/* Which frames --start, --end and --range choose, where each frame keeps its own time. */
#ifndef CLI_PIPELINE_PART_H
#define CLI_PIPELINE_PART_H

#include "pipeline/chain.h"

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
double part_grid_time(const VideoInfo *output, double time);

/* What a Selection comes to. Times are seconds from the source's first frame. */
typedef struct Part {
    const VideoInfo *source;
    double period;      /* of the output, nominally */
    double from, until; /* the times of the frames to write */
    /* Their numbers count from `base`, that of the first frame at `from`, which is -1 until that is met. */
    int64_t base, first, end;
} Part;

Part part_of(const Selection *selection, const VideoInfo *source, const VideoInfo *output);
/* Undoes the rounding of a container's clock. */
double part_restored(const Part *part, double time);
/* Of a frame of the video that `info` describes. */
double part_time(const Part *part, const VideoInfo *info, const FrameStamp *stamp);
/* A source frame's number from `base`, or -1 before that. Call it for each in turn. */
int64_t part_index(Part *part, const FrameStamp *stamp);
/* Before the first read: skips what the chain does not need for the part. */
bool part_seek(const Part *part, const Chain *chain, VideoReader *reader);
/* Of `whole` frames. For both, 0 means unknown. */
int64_t part_expected_frames(const Part *part, int64_t whole);

#endif

/* Takes a video through the interpolator, with reading, computing and writing overlapped. */
#ifndef CLI_PIPELINE_RETIME_H
#define CLI_PIPELINE_RETIME_H

#include "io/cut_list.h"
#include "io/video.h"
#include "pipeline/schedule.h"

/* The part of the source that loops, in seconds from its first frame. */
typedef struct LoopedPart {
    double start, end; /* `end` may be infinite */
} LoopedPart;

typedef struct RetimeJob {
    MotioninterpContext *context;
    VideoReader *reader;
    VideoWriter *writer;
    VideoInfo output;                        /* what the writer was opened with */
    MotioninterpInterpolatorOptions options; /* complete, but for the decision callback */
    Schedule schedule;
    bool compare;
    /* These may be NULL. */
    const LoopedPart *loop;
    const CutList *cuts;
    OutputFile *found_cuts;
} RetimeJob;

typedef struct RetimeResult {
    int64_t read, written, cuts, repeats;
    bool input_failed; /* reported; the frames before the failure were converted */
} RetimeResult;

/* True if what was written is worth keeping. */
bool retime(const RetimeJob *job, RetimeResult *result);

#endif

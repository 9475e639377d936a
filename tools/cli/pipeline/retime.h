/* Takes a video through the interpolator, with reading, computing and writing overlapped. */
#ifndef CLI_PIPELINE_RETIME_H
#define CLI_PIPELINE_RETIME_H

#include "io/video.h"

typedef struct RetimeJob {
    MotioninterpContext *context;
    VideoReader *reader;
    VideoWriter *writer;
    VideoInfo output;                        /* what the writer was opened with */
    MotioninterpInterpolatorOptions options; /* complete, but for the decision callback */
    int64_t first, count;                    /* the range of output frames; count 0 means to the end */
    bool compare;
} RetimeJob;

typedef struct RetimeResult {
    int64_t read, written, cuts, repeats;
    bool input_failed; /* reported; the frames before the failure were converted */
} RetimeResult;

/* True if what was written is worth keeping. */
bool retime(const RetimeJob *job, RetimeResult *result);

#endif

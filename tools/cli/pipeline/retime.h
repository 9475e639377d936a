/* Takes a video through a chain and the interpolator, with reading, computing and writing overlapped. */
#ifndef CLI_PIPELINE_RETIME_H
#define CLI_PIPELINE_RETIME_H

#include "io/cut_list.h"
#include "pipeline/feed.h"
#include "pipeline/schedule.h"

/* The part of the source that loops, in seconds from its first frame. */
typedef struct LoopedPart {
    double start, end; /* `end` may be infinite */
} LoopedPart;

/* Its source is what comes out of the chain. */
typedef struct RetimeJob {
    MotioninterpInterpolatorOptions options; /* complete, but for the decision callback */
    Schedule schedule;
    bool follows_fields; /* the chain makes frames of fields */
    /* These may be NULL. */
    const LoopedPart *loop;
    const CutList *cuts;
    OutputFile *found_cuts;
} RetimeJob;

typedef struct RetimeResult {
    int64_t cuts, repeats;
} RetimeResult;

/* True if what was written is worth keeping. */
bool retime(Route *route, const RetimeJob *job, RetimeResult *result);

#endif

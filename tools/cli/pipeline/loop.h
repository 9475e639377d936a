/* A clip that leads back into its start: its first frames are kept, and follow its last again. */
#ifndef CLI_PIPELINE_LOOP_H
#define CLI_PIPELINE_LOOP_H

#include "image/history.h"
#include "io/video.h"
#include "pipeline/schedule.h"

enum { MOST_LOOP_FRAMES = 256 };

typedef struct Loop {
    const Schedule *schedule;
    double frame_time; /* of the source, nominally; all times are as in the schedule */
    double start, end; /* of the part that loops; `end` may be infinite */
    int latency;       /* of the interpolator */
    double exposure;   /* how far beyond a frame's time its shutter is open, at most */

    History opening;
    FrameStamp stamps[MOST_LOOP_FRAMES]; /* of those frames */
    int count, exposed_count;
    FrameStamp last; /* the latest frame, with its duration; zero before the first */
} Loop;

/* Whether a frame lies beyond the part. It is then not to be used. */
bool loop_ends_at(Loop *loop, const FrameStamp *stamp);
/* Every other frame of the source. */
bool loop_add(Loop *loop, const MotioninterpPicture *picture, const FrameStamp *stamp);

/* The rest are for after the last frame, if `count` is not 0. */

/* In output frames. */
double loop_length(const Loop *loop);
/* The output frame in whose place the first comes again. */
int64_t loop_end(const Loop *loop);
/* The frames that follow the last, up to `count`. */
const MotioninterpPicture *loop_frame(const Loop *loop, int index, FrameStamp *stamp);

void loop_free(Loop *loop);

#endif

/* Turns the verdicts into output frames with times. Each picture has a time that it wishes for, and is moved
 * or left out if an earlier one has taken that. A move shrinks from field to field, so nothing older than a
 * few frames counts, and ranges are exact. */
#ifndef MIP_DEINTERLACE_SCHEDULE_H
#define MIP_DEINTERLACE_SCHEDULE_H

#include "deinterlace/reel.h"

typedef enum MipMaking {
    MIP_COPY,  /* the field's whole frame */
    MIP_FILL,  /* the field alone */
    MIP_WEAVE, /* the field and the next */
    MIP_MERGE, /* likewise, but filled where video lies over them */
} MipMaking;

typedef struct MipScheduled {
    MipMaking making;
    int64_t field; /* twice the frame's number, plus 1 for its later field */
    MipWide index;
    MotioninterpFrameInfo info; /* but for index and timestamp */
} MipScheduled;

enum { MIP_MOST_SCHEDULED = 4 };

/* Zero it to begin. */
typedef struct MipSchedulerState {
    MipWide free_index;                       /* the tick after the latest output */
    MipTime last_start;                       /* of the latest picture's first field */
    MipScheduled outputs[MIP_MOST_SCHEDULED]; /* of the latest frame */
    int count;
} MipSchedulerState;

/* Frames come in order. The verdicts are in for MIP_SCHEDULE_AHEAD later ones, or to the end. */
void mip_schedule_frame(MipSchedulerState *state, const MipReel *reel, int64_t frame);

#endif

/* A job that works through its frames in order, under requests that come in any. */
#ifndef MOTIONINTERP_VAPOURSYNTH_SEQUENCE_H
#define MOTIONINTERP_VAPOURSYNTH_SEQUENCE_H

#include "node.h"

typedef struct Pushed Pushed;

typedef struct Sequence {
    Node node;
    MotioninterpFilter *filter;
    bool ignores_marks;  /* of cuts, on the source's frames */
    int64_t next_source; /* the number of the frame to push */
    int64_t next_output; /* that of the frame to make */

    Pushed *oldest, *newest; /* the properties of the source frames that may still be shown */
    bool shot_has_ended;
    /* Frames that were made on the way to a later one, until their own request comes. */
    struct {
        const VSFrame *frame;
        int64_t number;
    } early[MOTIONINTERP_MAX_SHUFFLE];
} Sequence;

/* Creates the filter, in place of any earlier one. It adds the kind and the shape to the options. */
bool sequence_open(Sequence *sequence, MotioninterpFilterOptions options);

void sequence_close(Sequence *sequence);

/* To follow the filter's reset or seek. */
void sequence_restart(Sequence *sequence, int64_t next_source, int64_t next_output);

/* Pushes the frame `next_source`. It adds the cut and the tag to the hints. */
bool sequence_push(Sequence *sequence, const VSFrame *frame, int64_t timestamp, MotioninterpFrameHints hints);

/* Frames that would have the properties of a source frame before `number` get those of a later one. */
void sequence_forget_before(Sequence *sequence, int64_t number);

/* Returns the pull's status. After OK, `*frame` is the caller's, and has the properties of its source. */
MotioninterpStatus sequence_pull(Sequence *sequence, VSFrame **frame, MotioninterpFrameInfo *info);

/* The frame if it was made early, or NULL. */
const VSFrame *sequence_take_early(Sequence *sequence, int64_t number);

/* Has `make` make the frames from `next_output` on, and returns the one that is requested. */
const VSFrame *sequence_run_to(Sequence *sequence, Request request,
                               const VSFrame *(*make)(Sequence *, Request));

#endif

/* Leads a reader's frames through a chain to whatever makes the output of them, as far as that needs them. */
#ifndef CLI_PIPELINE_FEED_H
#define CLI_PIPELINE_FEED_H

#include "pipeline/chain.h"
#include "pipeline/overlap.h"

/* What every way from an input to an output has. */
typedef struct Route {
    MotioninterpContext *context;
    VideoReader *reader;
    Chain chain;
    VideoWriter *writer;
    VideoInfo output; /* what the writer was opened with */
    bool compare;
    /* What to do about interlaced frames, if they are not expected; else NULL. */
    const char *interlace_advice;

    /* The outcome. */
    int64_t read, written;
    bool input_failed; /* reported; the frames before the failure were converted */
    bool input_ended;
} Route;

/* A comparison is put together on the host. */
Access route_access(const Route *route);

/* Where a source frame lies for the part of the output that is made. */
typedef struct Place {
    bool is_needless;
    bool is_reached;  /* not before the part */
    bool may_be_last; /* the part may need no later one */
} Place;

typedef struct Consumer {
    Sink sink; /* its `opaque` goes to the others too */
    /* Sees every source frame, before the chain does. */
    bool (*meet)(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp, Place *place);
    /* Makes all that it can from the frames so far, and hands it to the writer. */
    bool (*catch_up)(void *opaque);
    double end; /* of the part, in seconds from the first frame; may be infinite */
} Consumer;

/* Returns once the consumer is satisfied or has had all frames. A failure of the input only sets
 * `input_failed`. */
bool feed(Route *route, const Consumer *consumer);

#endif

/* The frames that have been pushed and not yet pulled, each in the layout that it came in, and the range that
 * is wanted. Unlike a window it keeps no frame that has been pulled. Calls run inside mip_enter(). */
#ifndef MIP_ENHANCE_QUEUE_H
#define MIP_ENHANCE_QUEUE_H

#include <motioninterp/stream.h>

#include "base/exact.h"
#include "core/picture.h"

typedef struct MipQueued {
    MipRegion picture; /* where the backend computes */
    MotioninterpFrameInfo info;
} MipQueued;

/* What a reset forgets. Frames are numbered from 0 in the order of their pushes. */
typedef struct MipQueueState {
    MipWide from, until; /* the indices that are wanted */
    bool has_origin;
    int64_t origin, latest; /* timestamps */
    int64_t pushed, next;   /* the frames from `next` on are waiting */
    bool flushed;
} MipQueueState;

typedef struct MipQueue {
    MotioninterpContext *context;
    MipShape shape;
    int latency, slot_count;
    MipQueued *slots;
    MipBuffer memory;
    MipQueueState state;
} MipQueue;

/* One frame that is ready, and one that is pushed ahead. */
enum { MIP_QUEUE_SLOTS_BEYOND_LATENCY = 2 };

/* `queue` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_queue_init(MipQueue *queue, MotioninterpContext *context, MipShape shape, int latency);
void mip_queue_free(MipQueue *queue);

void mip_queue_reset(MipQueue *queue);

/* Resets, and returns the range's start_timestamp. */
int64_t mip_queue_seek(MipQueue *queue, const MotioninterpRange *range);

/* Whether a frame can be added: OK, AGAIN or an error. */
MotioninterpStatus mip_queue_admits(const MipQueue *queue, int64_t timestamp);

/* `picture` is where the backend computes. It is copied if it may be wanted. */
void mip_queue_add(MipQueue *queue, const MipRegion *picture, int64_t timestamp, uint64_t tag);

/* Whether a frame can be taken: OK, AGAIN or END. */
MotioninterpStatus mip_queue_offers(const MipQueue *queue);

/* It lasts until the next is added. */
const MipQueued *mip_queue_take(MipQueue *queue);

#endif

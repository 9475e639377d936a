/* What goes between passes, for host logic that serves both backends: fences, recorded sequences, and small
 * fills and copies. On the CPU everything has happened when its call returns. Inside mip_enter(). */
#ifndef MIP_CORE_ORDER_H
#define MIP_CORE_ORDER_H

#include "core/context.h"
#include "cuda/dispatch.h"

/* A place in a stream. One that was never set counts as reached. */
typedef struct MipFence {
    CUevent event;
} MipFence;

MipFence mip_fence_create(MotioninterpContext *context);
/* Accepts a zeroed fence. */
void mip_fence_destroy(MotioninterpContext *context, MipFence fence);

/* Moves the fence behind all that is queued on `stream`. */
void mip_fence_set(MotioninterpContext *context, MipFence fence, MipStream stream);

/* What is queued on `stream` from now on waits for the fence, where it stands now. */
void mip_fence_follow(MotioninterpContext *context, MipFence fence, MipStream stream);

/* Blocks the host. True if what came before the fence can be read in pinned memory. */
bool mip_fence_wait(MotioninterpContext *context, MipFence fence);

/* Queues passes and clears on `stream`, and nothing else; always the same ones for the same `index`. */
typedef void (*MipSchedule)(const void *owner, int index, MipStream stream);

/* A schedule, recorded so that a GPU starts all its passes with one call. */
typedef struct MipSequence {
    MipSchedule schedule;
    const void *owner;
    int index;
    CUgraphExec graph;
} MipSequence;

MipSequence mip_sequence_record(MotioninterpContext *context, MipSchedule schedule, const void *owner,
                                int index);
void mip_sequence_run(MotioninterpContext *context, const MipSequence *sequence, MipStream stream);
/* Accepts a zeroed sequence. */
void mip_sequence_destroy(MotioninterpContext *context, const MipSequence *sequence);

/* Zeroes memory in which the backend computes. */
void mip_clear(MotioninterpContext *context, MipStream stream, void *memory, size_t size);

/* Copies from there to pinned memory. */
void mip_fetch(MotioninterpContext *context, MipStream stream, void *pinned, const void *memory, size_t size);

#endif

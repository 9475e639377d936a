#include "core/order.h"

#include <string.h>

#include "cuda/graph.h"

MipFence mip_fence_create(MotioninterpContext *context)
{
    return (MipFence){context->cuda ? mip_cuda_event_create(context->cuda) : NULL};
}

void mip_fence_destroy(MotioninterpContext *context, MipFence fence)
{
    mip_cuda_event_destroy(context->cuda, fence.event);
}

void mip_fence_set(MotioninterpContext *context, MipFence fence, MipStream stream)
{
    if (context->cuda)
        mip_cuda_event_record(context->cuda, fence.event, stream);
}

void mip_fence_follow(MotioninterpContext *context, MipFence fence, MipStream stream)
{
    if (context->cuda)
        mip_cuda_stream_follow(context->cuda, stream, fence.event);
}

bool mip_fence_wait(MotioninterpContext *context, MipFence fence)
{
    if (!context->cuda)
        return true;
    mip_cuda_event_wait(context->cuda, fence.event);
    return mip_cuda_status(context->cuda) == MOTIONINTERP_OK;
}

MipSequence mip_sequence_record(MotioninterpContext *context, MipSchedule schedule, const void *owner,
                                int index)
{
    MipSequence sequence = {schedule, owner, index, NULL};
    if (context->cuda) {
        mip_cuda_graph_begin(context->cuda);
        schedule(owner, index, MIP_STREAM_GRAPH);
        sequence.graph = mip_cuda_graph_end(context->cuda);
    }
    return sequence;
}

void mip_sequence_run(MotioninterpContext *context, const MipSequence *sequence, MipStream stream)
{
    if (context->cuda)
        mip_cuda_graph_launch(context->cuda, sequence->graph, stream);
    else
        sequence->schedule(sequence->owner, sequence->index, stream);
}

void mip_sequence_destroy(MotioninterpContext *context, const MipSequence *sequence)
{
    mip_cuda_graph_destroy(context->cuda, sequence->graph);
}

void mip_clear(MotioninterpContext *context, MipStream stream, void *memory, size_t size)
{
    if (context->cuda)
        mip_cuda_fill(context->cuda, stream, memory, 0, size);
    else
        memset(memory, 0, size);
}

void mip_fetch(MotioninterpContext *context, MipStream stream, void *pinned, const void *memory, size_t size)
{
    if (context->cuda)
        mip_cuda_copy_bytes(context->cuda, stream, pinned, memory, size);
    else
        memcpy(pinned, memory, size);
}

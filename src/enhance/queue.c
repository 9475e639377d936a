#include "enhance/queue.h"

#include <inttypes.h>

#include "core/staging.h"
#include "window/clock.h"

static void lay_out(void *owner, MipCarver *carver)
{
    MipQueue *queue = owner;
    MipRegion picture = mip_shape_region(queue->shape);
    picture.memory = queue->context->cuda ? MOTIONINTERP_MEMORY_DEVICE : MOTIONINTERP_MEMORY_HOST;
    const size_t size = mip_region_lay_out(&picture, NULL);
    for (int i = 0; i < queue->slot_count; i++) {
        mip_region_lay_out(&picture, mip_carve(carver, size));
        queue->slots[i].picture = picture;
    }
}

MotioninterpStatus mip_queue_init(MipQueue *queue, MotioninterpContext *context, MipShape shape, int latency)
{
    const int count = latency + MIP_QUEUE_SLOTS_BEYOND_LATENCY;
    *queue =
        (MipQueue){context, shape, latency, count, mip_alloc(context, (size_t)count * sizeof *queue->slots)};
    mip_queue_reset(queue);
    return queue->slots ? mip_buffer_carve(context, lay_out, queue, &queue->memory) : MOTIONINTERP_ERR_MEMORY;
}

void mip_queue_free(MipQueue *queue)
{
    if (!queue->slots)
        return;
    mip_buffer_free(queue->context, &queue->memory);
    mip_free(queue->slots);
}

void mip_queue_reset(MipQueue *queue)
{
    queue->state = (MipQueueState){.until = MIP_NEVER};
}

static int64_t start_timestamp(const MipQueueState *state)
{
    return state->origin + state->from < INT64_MAX ? (int64_t)(state->origin + state->from) : INT64_MAX;
}

int64_t mip_queue_seek(MipQueue *queue, const MotioninterpRange *range)
{
    queue->state = (MipQueueState){.from = range->first,
                                   .until = range->count ? (MipWide)range->first + range->count : MIP_NEVER,
                                   .has_origin = true,
                                   .origin = range->origin};
    return start_timestamp(&queue->state);
}

static MotioninterpStatus check_timestamp(const MipQueue *queue, int64_t timestamp)
{
    const MipQueueState *state = &queue->state;
    if (state->pushed > 0 && timestamp <= state->latest)
        return mip_fail(queue->context, MOTIONINTERP_ERR_TIMESTAMP,
                        "timestamp %" PRId64 " is not later than the one before, %" PRId64
                        "; after a jump in the source, reset or seek",
                        timestamp, state->latest);
    if (timestamp < state->origin || (MipWide)timestamp - state->origin > INT64_MAX)
        return mip_fail(queue->context, MOTIONINTERP_ERR_TIMESTAMP, "timestamp %" PRId64 " is %s, %" PRId64,
                        timestamp,
                        timestamp < state->origin ? "before the origin of the range"
                                                  : "too far to be timed exactly from the first",
                        state->origin);
    if (state->pushed == 0 && timestamp > start_timestamp(state))
        return mip_fail(queue->context, MOTIONINTERP_ERR_TIMESTAMP,
                        "the first frame pushed has timestamp %" PRId64 ", but the range starts at %" PRId64,
                        timestamp, start_timestamp(state));
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_queue_admits(const MipQueue *queue, int64_t timestamp)
{
    const MipQueueState *state = &queue->state;
    if (state->flushed)
        return mip_fail(queue->context, MOTIONINTERP_ERR_STATE,
                        "a frame was pushed after the flush; reset first");
    const MotioninterpStatus status = state->has_origin ? check_timestamp(queue, timestamp) : MOTIONINTERP_OK;
    const bool full = state->pushed - state->next == queue->slot_count;
    return status == MOTIONINTERP_OK && full && mip_queue_offers(queue) == MOTIONINTERP_OK
               ? MOTIONINTERP_AGAIN
               : status;
}

void mip_queue_add(MipQueue *queue, const MipRegion *picture, int64_t timestamp, uint64_t tag)
{
    MipQueueState *state = &queue->state;
    const bool is_over = mip_queue_offers(queue) == MOTIONINTERP_END;
    state->origin = state->has_origin ? state->origin : timestamp;
    state->has_origin = true;
    state->latest = timestamp;
    MipQueued *slot = &queue->slots[state->pushed++ % queue->slot_count];
    slot->info = (MotioninterpFrameInfo){.kind = MOTIONINTERP_FRAME_ENHANCED,
                                         .index = timestamp - state->origin,
                                         .timestamp = timestamp,
                                         .tag = tag};
    if (is_over || slot->info.index < state->from)
        state->next = state->pushed;
    else if (slot->info.index < state->until)
        mip_region_copy(queue->context, &slot->picture, picture);
}

MotioninterpStatus mip_queue_offers(const MipQueue *queue)
{
    const MipQueueState *state = &queue->state;
    if (state->next == state->pushed) {
        const bool range_is_out =
            state->pushed > 0 && (MipWide)state->latest - state->origin + 1 >= state->until;
        return state->flushed || range_is_out ? MOTIONINTERP_END : MOTIONINTERP_AGAIN;
    }
    if (queue->slots[state->next % queue->slot_count].info.index >= state->until)
        return MOTIONINTERP_END;
    return state->flushed || state->pushed - state->next > queue->latency ? MOTIONINTERP_OK
                                                                          : MOTIONINTERP_AGAIN;
}

const MipQueued *mip_queue_take(MipQueue *queue)
{
    return &queue->slots[queue->state.next++ % queue->slot_count];
}

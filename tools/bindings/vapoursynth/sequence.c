#include "sequence.h"

#include <stdlib.h>

#include "frames.h"

struct Pushed {
    Pushed *next;
    int64_t number;
    VSMap *properties;
};

bool sequence_open(Sequence *sequence, MotioninterpFilterOptions options)
{
    Node *node = &sequence->node;
    options.kind = node->function->kind;
    options.format = node->shape.format;
    options.depth = node->shape.depth;
    options.width = node->shape.width;
    options.height = node->shape.height;
    MotioninterpFilter *filter;
    if (!node_check(node, motioninterp_filter_create(node->context, &options, &filter)))
        return false;
    motioninterp_filter_destroy(sequence->filter);
    sequence->filter = filter;
    return true;
}

static void forget_oldest(Sequence *sequence)
{
    Pushed *oldest = sequence->oldest;
    sequence->oldest = oldest->next;
    sequence->node.vs->freeMap(oldest->properties);
    free(oldest);
}

void sequence_restart(Sequence *sequence, int64_t next_source, int64_t next_output)
{
    while (sequence->oldest)
        forget_oldest(sequence);
    sequence->newest = NULL;
    sequence->shot_has_ended = false;
    sequence->next_source = next_source;
    sequence->next_output = next_output;
}

void sequence_close(Sequence *sequence)
{
    sequence_restart(sequence, 0, 0);
    for (int i = 0; i < MOTIONINTERP_MAX_SHUFFLE; i++)
        sequence->node.vs->freeFrame(sequence->early[i].frame);
    motioninterp_filter_destroy(sequence->filter);
}

bool sequence_push(Sequence *sequence, const VSFrame *frame, int64_t timestamp, MotioninterpFrameHints hints)
{
    Node *node = &sequence->node;
    Pushed *pushed = malloc(sizeof *pushed);
    if (!pushed)
        return node_fail(node, "out of memory");
    const bool is_marked = sequence->shot_has_ended || frame_integer(node, frame, STARTS_SHOT, 0);
    hints.cut = is_marked && !sequence->ignores_marks ? MOTIONINTERP_CUT_FORCE : MOTIONINTERP_CUT_DETECT;
    hints.tag = sequence->next_source;
    const MotioninterpPicture picture = frame_to_read(node, frame);
    if (!node_check(node, motioninterp_filter_push(sequence->filter, &picture, timestamp, &hints))) {
        free(pushed);
        return false;
    }
    *pushed = (Pushed){NULL, sequence->next_source++, node->vs->createMap()};
    node->vs->copyMap(node->vs->getFramePropertiesRO(frame), pushed->properties);
    *(sequence->oldest ? &sequence->newest->next : &sequence->oldest) = pushed;
    sequence->newest = pushed;
    sequence->shot_has_ended = frame_integer(node, frame, ENDS_SHOT, 0);
    return true;
}

void sequence_forget_before(Sequence *sequence, int64_t number)
{
    while (sequence->oldest != sequence->newest && sequence->oldest->number < number)
        forget_oldest(sequence);
}

MotioninterpStatus sequence_pull(Sequence *sequence, VSFrame **frame, MotioninterpFrameInfo *info)
{
    Node *node = &sequence->node;
    MotioninterpPicture picture;
    VSFrame *made = frame_create(node, &picture);
    *info = (MotioninterpFrameInfo)MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status = motioninterp_filter_pull(sequence->filter, &picture, info);
    if (!node_check(node, status) || status != MOTIONINTERP_OK) {
        node->vs->freeFrame(made);
        return status;
    }
    sequence_forget_before(sequence, (int64_t)info->tag);
    node->vs->copyMap(sequence->oldest->properties, node->vs->getFramePropertiesRW(made));
    *frame = made;
    return MOTIONINTERP_OK;
}

const VSFrame *sequence_take_early(Sequence *sequence, int64_t number)
{
    const int slot = (int)(number % MOTIONINTERP_MAX_SHUFFLE);
    if (sequence->early[slot].number != number)
        return NULL;
    const VSFrame *frame = sequence->early[slot].frame;
    sequence->early[slot].frame = NULL;
    return frame;
}

const VSFrame *sequence_run_to(Sequence *sequence, Request request,
                               const VSFrame *(*make)(Sequence *, Request))
{
    for (;;) {
        const VSFrame *frame = make(sequence, request);
        if (!frame)
            return NULL;
        const int64_t number = sequence->next_output++;
        if (number == request.number)
            return frame;
        const int slot = (int)(number % MOTIONINTERP_MAX_SHUFFLE);
        sequence->node.vs->freeFrame(sequence->early[slot].frame);
        sequence->early[slot].frame = frame;
        sequence->early[slot].number = number;
    }
}

#include "image/history.h"

#include <stdlib.h>

#include "console/report.h"
#include "image/samples.h"

typedef struct KeptFrame {
    MotioninterpPicture picture;
    int64_t timestamp, number;
    struct KeptFrame *next;
} KeptFrame;

static KeptFrame *take_spare(History *history, const MotioninterpPicture *like)
{
    KeptFrame *frame = history->spare;
    if (frame) {
        history->spare = frame->next;
        return frame;
    }
    frame = allocate(1, sizeof *frame);
    if (!frame)
        return NULL;
    frame->picture = (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = like->format, .depth = like->depth,
                                                               .width = like->width, .height = like->height);
    if (picture_create(&frame->picture))
        return frame;
    free(frame);
    return NULL;
}

bool history_add(History *history, const MotioninterpPicture *picture, int64_t timestamp, int64_t number)
{
    KeptFrame *frame = take_spare(history, picture);
    if (!frame)
        return false;
    picture_copy(&frame->picture, picture);
    frame->timestamp = timestamp;
    frame->number = number;
    frame->next = NULL;
    *(history->newest ? &history->newest->next : &history->oldest) = frame;
    history->newest = frame;
    return true;
}

const MotioninterpPicture *history_at(const History *history, int64_t timestamp)
{
    const KeptFrame *frame = history->oldest;
    while (frame->next && frame->next->timestamp <= timestamp)
        frame = frame->next;
    return &frame->picture;
}

const MotioninterpPicture *history_numbered(const History *history, int64_t number)
{
    const KeptFrame *frame = history->oldest;
    while (frame && frame->number != number)
        frame = frame->next;
    return frame ? &frame->picture : NULL;
}

void history_advance(History *history, int64_t timestamp)
{
    while (history->oldest->next && history->oldest->next->timestamp <= timestamp) {
        KeptFrame *passed = history->oldest;
        history->oldest = passed->next;
        passed->next = history->spare;
        history->spare = passed;
    }
}

static void free_frames(KeptFrame *frame)
{
    while (frame) {
        KeptFrame *next = frame->next;
        picture_destroy(&frame->picture);
        free(frame);
        frame = next;
    }
}

void history_clear(History *history)
{
    free_frames(history->oldest);
    free_frames(history->spare);
    *history = (History){0};
}

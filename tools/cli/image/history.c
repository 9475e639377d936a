#include "image/history.h"

#include <stdlib.h>

#include "console/report.h"
#include "image/samples.h"

typedef struct KeptFrame {
    MotioninterpPicture picture;
    FrameStamp stamp;
    struct KeptFrame *next;
} KeptFrame;

static bool is_on_device(const MotioninterpPicture *picture)
{
    return picture->memory == MOTIONINTERP_MEMORY_DEVICE;
}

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
                                                               .width = like->width, .height = like->height,
                                                               .memory = like->memory);
    if (is_on_device(like)
            ? library_ok(history->context, motioninterp_picture_alloc(history->context, &frame->picture))
            : picture_create(&frame->picture))
        return frame;
    free(frame);
    return NULL;
}

bool history_add(History *history, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    KeptFrame *frame = take_spare(history, picture);
    if (!frame)
        return false;
    frame->stamp = *stamp;
    frame->next = NULL;
    *(history->count++ ? &history->newest->next : &history->oldest) = frame;
    history->newest = frame;
    if (is_on_device(picture))
        return library_ok(history->context,
                          motioninterp_picture_copy(history->context, &frame->picture, picture));
    picture_copy(&frame->picture, picture);
    return true;
}

const MotioninterpPicture *history_at(const History *history, int64_t timestamp)
{
    const KeptFrame *frame = history->oldest;
    while (frame->next && frame->next->stamp.timestamp <= timestamp)
        frame = frame->next;
    return &frame->picture;
}

const MotioninterpPicture *history_numbered(const History *history, int64_t number)
{
    const KeptFrame *frame = history->oldest;
    while (frame && frame->stamp.number != number)
        frame = frame->next;
    return frame ? &frame->picture : NULL;
}

FrameStamp history_newest(const History *history)
{
    return history->count ? history->newest->stamp : (FrameStamp){0};
}

const MotioninterpPicture *history_take(History *history, FrameStamp *stamp)
{
    KeptFrame *passed = history->oldest;
    history->oldest = passed->next;
    history->count--;
    passed->next = history->spare;
    history->spare = passed;
    if (stamp)
        *stamp = passed->stamp;
    return &passed->picture;
}

void history_advance(History *history, int64_t timestamp)
{
    while (history->oldest->next && history->oldest->next->stamp.timestamp <= timestamp)
        history_take(history, NULL);
}

static void free_frames(KeptFrame *frame)
{
    while (frame) {
        KeptFrame *next = frame->next;
        (is_on_device(&frame->picture) ? motioninterp_picture_free : picture_destroy)(&frame->picture);
        free(frame);
        frame = next;
    }
}

void history_clear(History *history)
{
    free_frames(history->oldest);
    free_frames(history->spare);
    *history = (History){history->context};
}

#include "comparison.h"

#include <stdlib.h>

#include "report.h"
#include "samples.h"

typedef struct KeptFrame {
    MotioninterpPicture picture;
    int64_t timestamp;
    struct KeptFrame *next;
} KeptFrame;

/* The result must start on the chroma grid. */
static int left_width(const MotioninterpPicture *single)
{
    Component components[MAX_COMPONENTS];
    const int last = picture_components(single, components) - 1;
    return components[last].width << components[last].shift_x;
}

bool comparison_info(const VideoInfo *single, VideoInfo *joined)
{
    const MotioninterpPicture shape = video_picture(single);
    *joined = *single;
    joined->width += (uint32_t)left_width(&shape);
    return joined->width <= MOTIONINTERP_MAX_SIDE ||
           fail("two pictures side by side would be %u pixels wide; the limit is %d", joined->width,
                MOTIONINTERP_MAX_SIDE);
}

MotioninterpPicture comparison_side(const MotioninterpPicture *joined, const VideoInfo *single, int side)
{
    return picture_crop(joined, side ? (int)(joined->width - single->width) : 0, 0, (int)single->width,
                        (int)single->height);
}

static void copy_samples(const MotioninterpPicture *to, const MotioninterpPicture *from)
{
    size_t bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(from, plane, &bytes)); plane++) {
        for (uint32_t y = 0; y < rows; y++)
            memcpy((uint8_t *)to->data[plane] + y * to->stride[plane],
                   (const uint8_t *)from->data[plane] + y * from->stride[plane], bytes);
    }
}

void comparison_show_source(const MotioninterpPicture *joined, const MotioninterpPicture *source)
{
    copy_samples(joined, source);
    Component components[MAX_COMPONENTS];
    picture_components(joined, components);
    const Component *luma = &components[0];
    for (int x = (int)source->width, end = left_width(source); x < end; x++) {
        for (int y = 0; y < luma->height; y++)
            sample_put(luma, x, y, sample_get(luma, x - 1, y));
    }
}

static KeptFrame *take_spare(SourceHistory *history, const MotioninterpPicture *like)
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

bool history_add(SourceHistory *history, const MotioninterpPicture *picture, int64_t timestamp)
{
    KeptFrame *frame = take_spare(history, picture);
    if (!frame)
        return false;
    copy_samples(&frame->picture, picture);
    frame->timestamp = timestamp;
    frame->next = NULL;
    *(history->newest ? &history->newest->next : &history->oldest) = frame;
    history->newest = frame;
    return true;
}

const MotioninterpPicture *history_at(SourceHistory *history, int64_t timestamp)
{
    while (history->oldest->next && history->oldest->next->timestamp <= timestamp) {
        KeptFrame *passed = history->oldest;
        history->oldest = passed->next;
        passed->next = history->spare;
        history->spare = passed;
    }
    return &history->oldest->picture;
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

void history_clear(SourceHistory *history)
{
    free_frames(history->oldest);
    free_frames(history->spare);
    *history = (SourceHistory){0};
}

/* Reads two pictures as a video of two frames, in the format of the first. */
#include <stdlib.h>

#include "image/samples.h"
#include "io/formats.h"

typedef struct PairReader {
    VideoReader base;
    VideoReader *images[2];
} PairReader;

static bool read_only_picture(VideoReader *image, const MotioninterpPicture *picture)
{
    ReadResult result = video_read(image, picture, NULL);
    if (result != READ_FRAME)
        return result == READ_END && fail("%s holds no picture", image->name);
    MotioninterpPicture next = video_picture(&image->info);
    result = picture_create(&next) ? video_read(image, &next, NULL) : READ_FAILED;
    picture_destroy(&next);
    if (result == READ_FRAME)
        fail_usage("%s holds more than one picture; give either one video or two pictures", image->name);
    return result == READ_END;
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    (void)stamp;
    if (base->next == 2)
        return READ_END;
    VideoReader *image = ((PairReader *)base)->images[base->next];
    if (!video_needs_converting(&base->info, &image->info))
        return read_only_picture(image, picture) ? READ_FRAME : READ_FAILED;
    MotioninterpPicture stored = video_picture(&image->info);
    Converter *converter = NULL;
    const bool is_read = picture_create(&stored) && read_only_picture(image, &stored) &&
                         converter_run(&converter, picture, &base->info, &stored, &image->info);
    converter_free(converter);
    picture_destroy(&stored);
    return is_read ? READ_FRAME : READ_FAILED;
}

static void release(VideoReader *base)
{
    for (int i = 0; i < 2; i++)
        video_reader_close(((PairReader *)base)->images[i]);
}

static bool have_one_size(const VideoReader *first, const VideoReader *second)
{
    const VideoInfo *a = &first->info, *b = &second->info;
    return (a->width == b->width && a->height == b->height) ||
           fail("%s is %ux%u, but %s is %ux%u", second->name, b->width, b->height, first->name, a->width,
                a->height);
}

VideoReader *video_reader_open_pair(const char *first, const char *second, const InputOptions *options)
{
    PairReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    VideoReader **images = reader->images;
    reader->base.release = release;
    if (!(images[0] = video_reader_open(first, options)) ||
        !(images[1] = video_reader_open(second, options)) || !have_one_size(images[0], images[1])) {
        video_reader_close(&reader->base);
        return NULL;
    }
    reader->base = (VideoReader){images[0]->info, images[0]->kind, images[0]->name, .read = read_frame,
                                 .release = release};
    VideoInfo *info = &reader->base.info;
    info->frames = 2;
    info->rate = options->rate;
    info->time_base = (MotioninterpRational){0, 0};
    info->first_timestamp = 0;
    return &reader->base;
}

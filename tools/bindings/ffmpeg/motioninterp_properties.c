#include "motioninterp_properties.h"

#include "motioninterp_compat.h"

enum {
    MOST_SOURCES = 1024, /* far beyond any latency; only a very low output rate gets there */
    CAPTION_BACKLOG = 8192,
    CAPTION_BYTES = 3,           /* ATSC A/53: flags and two bytes of data */
    CAPTION_IS_VALID = 4,        /* in the flags; the others are padding */
    MOST_CAPTIONS_IN_FRAME = 31, /* encoders have five bits for their count */
};

/* These tell of one coded frame, and would be wrong a second time. */
static const enum AVFrameSideDataType unrepeatable[] = {
    AV_FRAME_DATA_GOP_TIMECODE, AV_FRAME_DATA_S12M_TIMECODE, AV_FRAME_DATA_SEI_UNREGISTERED,
    AV_FRAME_DATA_MOTION_VECTORS};

int ff_motioninterp_properties_init(Properties *properties)
{
    properties->sources = av_fifo_alloc2(MOST_SOURCES, sizeof(AVFrame *), 0);
    properties->captions = av_fifo_alloc2(CAPTION_BACKLOG, 1, 0);
    return properties->sources && properties->captions ? 0 : AVERROR(ENOMEM);
}

void ff_motioninterp_properties_free(Properties *properties)
{
    AVFrame *source;
    while (properties->sources && av_fifo_read(properties->sources, &source, 1) >= 0)
        av_frame_free(&source);
    av_fifo_freep2(&properties->sources);
    av_fifo_freep2(&properties->captions);
}

/* The captions of a frame that nothing was made of go to the next, without their padding. */
static void forget_oldest(Properties *properties)
{
    AVFrame *source;
    av_fifo_read(properties->sources, &source, 1);
    const AVFrameSideData *captions = av_frame_get_side_data(source, AV_FRAME_DATA_A53_CC);
    const size_t size = captions && !properties->oldest_is_used ? captions->size : 0;
    for (size_t i = 0; i + CAPTION_BYTES <= size; i += CAPTION_BYTES) {
        if (captions->data[i] & CAPTION_IS_VALID)
            av_fifo_write(properties->captions, captions->data + i, CAPTION_BYTES);
    }
    av_frame_free(&source);
    properties->oldest_is_used = false;
}

int ff_motioninterp_properties_add(Properties *properties, const AVFrame *source)
{
    AVFrame *copy = av_frame_alloc();
    if (!copy)
        return AVERROR(ENOMEM);
    /* Side data that depends on the size is only copied between frames of one size. */
    copy->width = source->width;
    copy->height = source->height;
    if (av_frame_copy_props(copy, source) < 0) {
        av_frame_free(&copy);
        return AVERROR(ENOMEM);
    }
    if (!av_fifo_can_write(properties->sources))
        forget_oldest(properties);
    properties->count++;
    return av_fifo_write(properties->sources, &copy, 1);
}

static int replace_captions(Properties *properties, AVFrame *frame)
{
    size_t room = MOST_CAPTIONS_IN_FRAME * CAPTION_BYTES;
    const AVFrameSideData *own = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    if (own && !properties->oldest_is_used) {
        av_fifo_write(properties->captions, own->data, own->size);
        room = FFMAX(room, own->size);
    }
    av_frame_remove_side_data(frame, AV_FRAME_DATA_A53_CC);
    const size_t size = FFMIN(room, av_fifo_can_read(properties->captions));
    if (!size)
        return 0;
    const AVFrameSideData *due = av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, size);
    return due ? av_fifo_read(properties->captions, due->data, size) : AVERROR(ENOMEM);
}

int ff_motioninterp_properties_apply(Properties *properties, uint64_t tag, AVFrame *frame)
{
    while (av_fifo_can_read(properties->sources) > properties->count - tag)
        forget_oldest(properties);
    const AVFrame *source;
    int result = av_fifo_peek(properties->sources, &source, 1, 0);
    if (result >= 0)
        result = av_frame_copy_props(frame, source);
    if (result >= 0)
        result = replace_captions(properties, frame);
    if (properties->oldest_is_used) {
        for (size_t i = 0; i < FF_ARRAY_ELEMS(unrepeatable); i++)
            av_frame_remove_side_data(frame, unrepeatable[i]);
        frame->pict_type = AV_PICTURE_TYPE_NONE;
        frame_clear_key_flag(frame);
    }
    properties->oldest_is_used = true;
    return result;
}

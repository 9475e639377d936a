#include "io/ffmpeg/inspect.h"

#include <libavutil/pixdesc.h>

enum { PIECE = 1024 };

/* Whether all bit patterns of a component that is not subsampled lie in a range, or equal `also`. */
static bool lies_within(const AVFrame *frame, int component, uint32_t least, uint32_t most, uint32_t also)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool has_palette = layout->flags & AV_PIX_FMT_FLAG_PAL;
    uint32_t values[PIECE];
    for (int y = 0; y < frame->height; y++) {
        for (int x = 0; x < frame->width; x += PIECE) {
            const int count = FFMIN(PIECE, frame->width - x);
            av_read_image_line2(values, (const uint8_t **)frame->data, frame->linesize, layout, x, y,
                                component, count, 0, sizeof *values);
            for (int i = 0; i < count; i++) {
                const uint32_t value =
                    has_palette ? ((const uint32_t *)frame->data[1])[values[i]] >> 24 : values[i];
                if ((value < least || value > most) && value != also)
                    return false;
            }
        }
    }
    return true;
}

/* Positive floating-point numbers are ordered like their bits. */
static uint32_t bits_of_one(int depth)
{
    return depth == 16 ? 0x3C00 : 0x3F800000;
}

bool frame_is_opaque(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    if (!(layout->flags & AV_PIX_FMT_FLAG_ALPHA))
        return true;
    const int alpha = layout->nb_components - 1, depth = layout->comp[alpha].depth;
    const uint32_t opaque =
        layout->flags & AV_PIX_FMT_FLAG_FLOAT ? bits_of_one(depth) : (uint32_t)((255ULL << depth) >> 8);
    return lies_within(frame, alpha, opaque, UINT32_MAX, opaque);
}

bool frame_exceeds_unit_range(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    for (int i = 0; layout->flags & AV_PIX_FMT_FLAG_FLOAT && i < layout->nb_components; i++) {
        const uint32_t negative_zero = 1U << (layout->comp[i].depth - 1);
        if (!lies_within(frame, i, 0, bits_of_one(layout->comp[i].depth), negative_zero))
            return true;
    }
    return false;
}

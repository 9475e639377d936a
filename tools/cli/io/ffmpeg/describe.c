#include "io/ffmpeg/describe.h"

#include "io/ffmpeg/pixels.h"
#include "io/ffmpeg/timing.h"

/* H.273 has 2 for "unspecified". */
static uint32_t known_code(int code)
{
    return code == 2 ? 0 : (uint32_t)code;
}

static void describe_colour(const AVFrame *frame, bool is_image, VideoInfo *info)
{
    const bool is_rgb = format_is_rgb(info->format);
    if (is_rgb || planes_of_frame(frame).full_range || (is_image && info->format == MOTIONINTERP_FORMAT_GRAY))
        info->range = RANGE_FULL;
    else if (frame->color_range == AVCOL_RANGE_MPEG)
        info->range = RANGE_LIMITED;
    info->matrix = is_rgb ? MATRIX_UNKNOWN : known_code(frame->colorspace);
    info->primaries = known_code(frame->color_primaries);
    info->transfer = known_code(frame->color_trc);
    /* ChromaSiting counts like AVChromaLocation, as far as it goes. */
    info->siting = frame->chroma_location <= AVCHROMA_LOC_TOPLEFT ? (ChromaSiting)frame->chroma_location
                                                                  : SITING_UNKNOWN;
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). Other angles go to the nearest right one. */
Orientation stated_orientation(const AVStream *video)
{
    int32_t m[9];
    size_t size;
    const uint8_t *data = stream_side_data(video, AV_PKT_DATA_DISPLAYMATRIX, &size);
    if (!data || size < sizeof m)
        return (Orientation){0};
    memcpy(m, data, sizeof m);
    return llabs(m[1]) > llabs(m[0]) ? (Orientation){true, m[3] < 0, m[1] < 0}
                                     : (Orientation){false, m[0] < 0, m[4] < 0};
}

void describe_picture(const Demuxer *demuxer, AVFrame *frame, bool transposed, VideoInfo *info)
{
    pixel_format_choose(frame->format, transposed, info);
    describe_colour(frame, demuxer_holds_images(demuxer), info);
    info->width = (uint32_t)frame->width;
    info->height = (uint32_t)frame->height;
    info->interlace = demuxer_holds_images(demuxer) ? 'p' : frame_interlace(frame);
    info->aspect = known_ratio(av_guess_sample_aspect_ratio(demuxer->format, demuxer->video, frame));
    if (transposed) {
        FFSWAP(uint32_t, info->width, info->height);
        FFSWAP(int32_t, info->aspect.num, info->aspect.den);
    }
}

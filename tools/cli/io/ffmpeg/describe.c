#include "io/ffmpeg/describe.h"

#include <math.h>

#include "io/ffmpeg/pixels.h"

bool holds_images(const Demuxer *demuxer)
{
    const char *name = demuxer->format->iformat->name;
    return strstr(name, "_pipe") || strstr(name, "image2");
}

static MotioninterpRational known_ratio(AVRational ratio)
{
    return ratio.num > 0 && ratio.den > 0 ? (MotioninterpRational){ratio.num, ratio.den}
                                          : (MotioninterpRational){0, 0};
}

/* FFmpeg's guess is the finest grid that all frames lie on, which for uneven video can be far above its rate.
 */
static MotioninterpRational nominal_rate(const Demuxer *demuxer)
{
    const AVRational guess = av_guess_frame_rate(demuxer->format, demuxer->video, NULL),
                     mean = demuxer->video->avg_frame_rate;
    if (!known_ratio(mean).num || (known_ratio(guess).num && av_q2d(guess) < 1.9 * av_q2d(mean)))
        return known_ratio(guess);
    return known_ratio(mean.den <= 1001 && (mean.den <= 2 || 1001 % mean.den == 0)
                           ? mean
                           : av_d2q(fmax(1, round(av_q2d(mean))), INT_MAX));
}

int64_t describe_timing(const Demuxer *demuxer, VideoInfo *info)
{
    const AVStream *video = demuxer->video;
    if (holds_images(demuxer))
        return 1;
    info->rate = nominal_rate(demuxer);
    info->time_base = known_ratio(video->time_base);
    if (!info->rate.num || !info->time_base.num)
        return 1;
    const AVRational period = {info->rate.den, info->rate.num};
    if (video->duration > 0)
        info->frames = av_rescale_q(video->duration, video->time_base, period);
    else if (demuxer->format->duration > 0)
        info->frames = av_rescale_q(demuxer->format->duration, AV_TIME_BASE_Q, period);
    return FFMAX(1, av_rescale_q(1, period, video->time_base));
}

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
    describe_colour(frame, holds_images(demuxer), info);
    info->width = (uint32_t)frame->width;
    info->height = (uint32_t)frame->height;
    info->interlace = holds_images(demuxer) ? 'p' : frame_interlace(frame);
    info->aspect = known_ratio(av_guess_sample_aspect_ratio(demuxer->format, demuxer->video, frame));
    if (transposed) {
        FFSWAP(uint32_t, info->width, info->height);
        FFSWAP(int32_t, info->aspect.num, info->aspect.den);
    }
}

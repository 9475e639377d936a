#include "image/info.h"

#include "image/samples.h"

MotioninterpPicture video_picture(const VideoInfo *info)
{
    return (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = info->format, .depth = info->depth,
                                                     .width = info->width, .height = info->height);
}

MotioninterpRational video_tick(const VideoInfo *info)
{
    return info->time_base.num ? info->time_base
           : info->rate.num    ? (MotioninterpRational){info->rate.den, info->rate.num}
                               : (MotioninterpRational){1, ASSUMED_RATE};
}

uint32_t video_maxval(const VideoInfo *info)
{
    return info->maxval ? info->maxval : (1U << info->depth) - 1;
}

uint32_t video_assumed_matrix(const VideoInfo *info)
{
    return info->width >= 1280 || info->height > 576 ? MATRIX_BT709 : MATRIX_BT601;
}

uint32_t video_matrix(const VideoInfo *info)
{
    return info->matrix == MATRIX_BT470 ? MATRIX_BT601
           : info->matrix               ? info->matrix
                                        : video_assumed_matrix(info);
}

bool video_is_full_range(const VideoInfo *info)
{
    return info->range == RANGE_FULL || (info->range == RANGE_UNKNOWN && !format_has_chroma(info->format));
}

ColourRange video_range(const VideoInfo *info)
{
    return video_is_full_range(info) ? RANGE_FULL : RANGE_LIMITED;
}

/* Without a tag, 4:2:0 is as in Y4M and JPEG, and 4:2:2 as in BT.601. */
ChromaPlace chroma_place(ChromaSiting siting, bool shares_rows)
{
    static const ChromaPlace places[] = {
        [SITING_LEFT] = {0, 1}, [SITING_CENTRE] = {1, 1},      [SITING_TOP_LEFT] = {0, 0},
        [SITING_TOP] = {1, 0},  [SITING_BOTTOM_LEFT] = {0, 2}, [SITING_BOTTOM] = {1, 2},
    };
    return places[siting ? siting : shares_rows ? SITING_CENTRE : SITING_LEFT];
}

void video_resize(VideoInfo *info, uint32_t width, uint32_t height)
{
    const uint32_t matrix = video_matrix(info);
    info->width = width;
    info->height = height;
    if (format_has_chroma(info->format) && video_matrix(info) != matrix)
        info->matrix = matrix;
}

VideoInfo video_converted(const VideoInfo *source, uint32_t format, uint32_t depth)
{
    VideoInfo result = *source;
    result.format = format;
    result.depth = depth;
    result.maxval = 0;
    if (format_is_rgb(format) != format_is_rgb(source->format)) {
        result.range = format_has_chroma(format) ? RANGE_LIMITED : RANGE_FULL;
        result.matrix = format == MOTIONINTERP_FORMAT_GRAY ? MATRIX_BT601 : MATRIX_UNKNOWN;
        result.siting = SITING_UNKNOWN;
    } else if (format_has_chroma(format) != format_has_chroma(source->format)) {
        result.range = video_range(source);
    }
    return result;
}

bool video_needs_converting(const VideoInfo *target, const VideoInfo *source)
{
    return target->format != source->format || target->depth != source->depth ||
           video_maxval(target) != video_maxval(source) ||
           video_is_full_range(target) != video_is_full_range(source);
}

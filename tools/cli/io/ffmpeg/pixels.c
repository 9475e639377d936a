#include "io/ffmpeg/pixels.h"

#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>

#include "image/samples.h"
#include "io/pixel_format.h"

enum AVPixelFormat pixel_format_of(uint32_t format, uint32_t depth)
{
    char name[PIXEL_FORMAT_NAME_BYTES];
    pixel_format_name(format, depth, name);
    return av_get_pix_fmt(name);
}

VideoInfo video_for_scaler(const VideoInfo *info, bool crosses)
{
    uint32_t format = info->format, depth = info->depth;
    if (crosses && format_is_rgb(format) && depth > 8) {
        VideoInfo deep = video_converted(info, format, 16);
        deep.maxval = 255 * 256;
        return deep;
    }
    if (depth > 8 && (format == MOTIONINTERP_FORMAT_YUV411 || format == MOTIONINTERP_FORMAT_YUV440))
        format = MOTIONINTERP_FORMAT_YUV444;
    while (depth < 16 && pixel_format_of(format, depth) == AV_PIX_FMT_NONE)
        depth++;
    return video_converted(info, format, depth);
}

bool pixel_format_has_alpha(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA;
}

bool pixel_format_is_rgb(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

enum AVPixelFormat pixel_format_plain(enum AVPixelFormat format)
{
    const char *name = av_get_pix_fmt_name(format);
    if (strncmp(name, "yuvj", 4) != 0)
        return format;
    char plain[32];
    (void)snprintf(plain, sizeof plain, "yuv%s", name + 4);
    return av_get_pix_fmt(plain);
}

static uint32_t nearest_layout(enum AVPixelFormat format, bool transposed)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(format);
    const int shift_x = layout->log2_chroma_w, shift_y = layout->log2_chroma_h;
    const bool has_alpha = pixel_format_has_alpha(format), is_grey = layout->nb_components < 3;
    if (has_alpha && (is_grey || pixel_format_is_rgb(format)))
        return MOTIONINTERP_FORMAT_RGBA;
    if (pixel_format_is_rgb(format))
        return layout->flags & AV_PIX_FMT_FLAG_PLANAR ? MOTIONINTERP_FORMAT_RGB_PLANAR
                                                      : MOTIONINTERP_FORMAT_RGB;
    if (is_grey)
        return MOTIONINTERP_FORMAT_GRAY;
    if (has_alpha)
        return shift_y                  ? MOTIONINTERP_FORMAT_YUVA420
               : shift_x && !transposed ? MOTIONINTERP_FORMAT_YUVA422
                                        : MOTIONINTERP_FORMAT_YUVA444;
    if (shift_x && shift_y)
        return MOTIONINTERP_FORMAT_YUV420;
    if (transposed || !(shift_x || shift_y))
        return MOTIONINTERP_FORMAT_YUV444;
    return shift_y        ? MOTIONINTERP_FORMAT_YUV440
           : shift_x == 1 ? MOTIONINTERP_FORMAT_YUV422
                          : MOTIONINTERP_FORMAT_YUV411;
}

void pixel_format_choose(enum AVPixelFormat format, bool transposed, VideoInfo *info)
{
    info->format = nearest_layout(format, transposed);
    info->depth = (uint32_t)av_clip(av_pix_fmt_desc_get(format)->comp[0].depth, 8, 16);
    while (info->depth < 16 && pixel_format_of(info->format, info->depth) == AV_PIX_FMT_NONE)
        info->depth++;
}

Planes planes_of_picture(const MotioninterpPicture *picture, const VideoInfo *info)
{
    Planes planes = {.format = pixel_format_of(picture->format, picture->depth),
                     .width = (int)picture->width,
                     .height = (int)picture->height,
                     .full_range = video_is_full_range(info),
                     .matrix = video_matrix(info),
                     .siting = info->siting};
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t plane = picture->format == MOTIONINTERP_FORMAT_RGB_PLANAR && i < 3 ? (i + 1) % 3 : i;
        size_t row_bytes;
        if (!motioninterp_picture_plane_size(picture, plane, &row_bytes))
            break;
        planes.data[i] = picture->data[plane];
        planes.stride[i] = picture->stride[plane] ? (int)picture->stride[plane] : (int)row_bytes;
    }
    return planes;
}

bool frame_is_full_range(const AVFrame *frame)
{
    return frame->color_range == AVCOL_RANGE_JPEG || pixel_format_plain(frame->format) != frame->format;
}

uint32_t frame_take_as_mosaic(AVFrame *frame)
{
    InputOptions named = {0};
    if (!pixel_format_parse(av_get_pix_fmt_name(frame->format), &named) || !named.pattern)
        return 0;
    frame->format = named.depth == 8      ? AV_PIX_FMT_GRAY8
                    : named.is_big_endian ? AV_PIX_FMT_GRAY16BE
                                          : AV_PIX_FMT_GRAY16LE;
    frame->color_range = AVCOL_RANGE_JPEG;
    return named.pattern;
}

/* ChromaSiting counts like AVChromaLocation. */
Planes planes_of_frame(const AVFrame *frame, const VideoInfo *like)
{
    const bool states_matrix =
        frame->colorspace != AVCOL_SPC_UNSPECIFIED && frame->colorspace != AVCOL_SPC_RGB;
    Planes planes = {.format = pixel_format_plain(frame->format),
                     .width = frame->width,
                     .height = frame->height,
                     .full_range =
                         frame_is_full_range(frame) || (!frame->color_range && video_is_full_range(like)),
                     .matrix = states_matrix ? frame->colorspace : video_matrix(like),
                     .siting = frame->chroma_location ? (ChromaSiting)frame->chroma_location : like->siting};
    memcpy(planes.data, frame->data, sizeof planes.data);
    memcpy(planes.stride, frame->linesize, sizeof planes.stride);
    return planes;
}

Planes planes_of_field(const Planes *planes, int parity)
{
    Planes field = *planes;
    field.height /= 2;
    for (size_t i = 0; i < COUNT(field.data) && field.data[i]; i++) {
        field.data[i] += parity * field.stride[i];
        field.stride[i] *= 2;
    }
    return field;
}

bool planes_are_alike(const Planes *a, const Planes *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           (a->full_range == b->full_range || pixel_format_is_rgb(a->format));
}

static void copy_planes(const Planes *to, const Planes *from)
{
    Planes target = *to;
    av_image_copy(target.data, target.stride, (const uint8_t **)from->data, from->stride, to->format,
                  to->width, to->height);
}

/* In 1/256 of a pixel from the first pixel that shares the sample. */
static ChromaPlace chroma_position(const Planes *planes)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(planes->format);
    const ChromaPlace place = chroma_place(planes->siting, layout->log2_chroma_h);
    return (ChromaPlace){128 * place.x * ((1 << layout->log2_chroma_w) - 1),
                         128 * place.y * ((1 << layout->log2_chroma_h) - 1)};
}

static const int *coefficients(uint32_t matrix)
{
    if (!av_match_name(av_color_space_name(matrix), "bt709,fcc,bt470bg,smpte170m,smpte240m,bt2020nc")) {
        warning("the colour matrix %s cannot be converted exactly, and is taken for that of BT.2020",
                av_color_space_name(matrix) ? av_color_space_name(matrix) : "of the source");
        matrix = MATRIX_BT2020;
    }
    return sws_getCoefficients((int)matrix);
}

static bool prepare(Scaler *scaler, const Planes *to, const Planes *from)
{
    scaler_free(scaler);
    const int flags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_BITEXACT;
    scaler->context = sws_alloc_context();
    scaler->scratch = av_frame_alloc();
    if (!scaler->context || !scaler->scratch)
        return fail("out of memory");
    /* The ranges must be known before the context picks its routines. */
    const int from_range = from->full_range && !pixel_format_is_rgb(from->format);
    const int to_range = to->full_range && !pixel_format_is_rgb(to->format);
    const ChromaPlace source = chroma_position(from), target = chroma_position(to);
    const struct {
        const char *name;
        int value;
    } options[] = {
        {"srcw", from->width},     {"srch", from->height},      {"src_format", from->format},
        {"src_range", from_range}, {"src_h_chr_pos", source.x}, {"src_v_chr_pos", source.y},
        {"dstw", to->width},       {"dsth", to->height},        {"dst_format", to->format},
        {"dst_range", to_range},   {"dst_h_chr_pos", target.x}, {"dst_v_chr_pos", target.y},
        {"sws_flags", flags},
    };
    int error = 0;
    for (size_t i = 0; i < COUNT(options) && error >= 0; i++)
        error = av_opt_set_int(scaler->context, options[i].name, options[i].value, 0);
    scaler->scratch->format = to->format;
    scaler->scratch->width = to->width;
    scaler->scratch->height = to->height;
    if (error < 0 || (error = sws_init_context(scaler->context, NULL, NULL)) < 0 ||
        (error = av_frame_get_buffer(scaler->scratch, 0)) < 0)
        return libav_fail(error, "cannot convert %s to %s", av_get_pix_fmt_name(from->format),
                          av_get_pix_fmt_name(to->format));
    if (pixel_format_is_rgb(from->format) != pixel_format_is_rgb(to->format)) {
        const int *table = coefficients((pixel_format_is_rgb(to->format) ? from : to)->matrix);
        (void)sws_setColorspaceDetails(scaler->context, table, from_range, table, to_range, 0, 1 << 16,
                                       1 << 16);
    }
    scaler->to = *to;
    scaler->from = *from;
    return true;
}

/* The scaler's vector code may write past the end of a row, which only FFmpeg's own frames allow. */
bool scaler_run(Scaler *scaler, const Planes *to, const Planes *from)
{
    if (planes_are_alike(to, from)) {
        copy_planes(to, from);
        return true;
    }
    const bool is_prepared = scaler->context && planes_are_alike(&scaler->to, to) &&
                             planes_are_alike(&scaler->from, from) && scaler->from.matrix == from->matrix;
    if (!is_prepared && !prepare(scaler, to, from))
        return false;
    const int error = sws_scale(scaler->context, (const uint8_t *const *)from->data, from->stride, 0,
                                from->height, scaler->scratch->data, scaler->scratch->linesize);
    if (error < 0)
        return libav_fail(error, "cannot convert a frame");
    const Planes scaled = planes_of_frame(scaler->scratch, &(VideoInfo){0});
    copy_planes(to, &scaled);
    return true;
}

void scaler_free(Scaler *scaler)
{
    sws_freeContext(scaler->context);
    av_frame_free(&scaler->scratch);
    *scaler = (Scaler){0};
}

#include "io/ffmpeg/colour.h"

#include "image/samples.h"
#include "io/ffmpeg/muxer.h"
#include "io/ffmpeg/pixels.h"

static bool states_any_matrix(const AVCodecContext *encoder, const AVOutputFormat *kind)
{
    return codec_is(encoder->codec_id, "h264,hevc,av1,mpeg2video") ||
           (muxer_kind_is(kind, "matroska") && !codec_is(encoder->codec_id, "vp9,prores"));
}

static bool states_matrix(const AVCodecContext *encoder, const AVOutputFormat *kind, const VideoInfo *info,
                          uint32_t matrix)
{
    const bool is_common = matrix == MATRIX_BT709 || matrix == MATRIX_BT601 || matrix == MATRIX_BT2020;
    const bool has_all_tags = info->primaries && info->transfer;
    return states_any_matrix(encoder, kind) ||
           (is_common && (codec_is(encoder->codec_id, "vp9,prores") ||
                          (has_all_tags && muxer_kind_is(kind, MP4_KINDS ",mxf"))));
}

/* Whoever picks such a codec wants the samples unchanged. */
static bool is_lossless(const AVCodecContext *encoder)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(encoder->codec_id);
    return codec && !(codec->props & AV_CODEC_PROP_LOSSY);
}

static uint32_t choose_matrix(const AVCodecContext *encoder, const AVOutputFormat *kind,
                              const VideoInfo *info)
{
    if (!format_has_chroma(info->format))
        return info->primaries == AVCOL_PRI_BT2020 && states_matrix(encoder, kind, info, MATRIX_BT2020)
                   ? MATRIX_BT2020
                   : video_assumed_matrix(info);
    if (!is_lossless(encoder) && !states_matrix(encoder, kind, info, video_matrix(info)))
        return video_assumed_matrix(info);
    /* ProRes knows BT.601 by one code point only. */
    return !info->matrix                             ? AVCOL_SPC_UNSPECIFIED
           : encoder->codec_id == AV_CODEC_ID_PRORES ? video_matrix(info)
                                                     : info->matrix;
}

static bool is_grey(const AVCodecContext *encoder)
{
    return !pixel_format_is_rgb(encoder->pix_fmt) && av_pix_fmt_desc_get(encoder->pix_fmt)->nb_components < 3;
}

/* ColourRange and ChromaSiting count like FFmpeg's enums. */
void colour_tell_encoder(AVCodecContext *encoder, const AVOutputFormat *kind, const VideoInfo *info)
{
    encoder->color_primaries = info->primaries ? info->primaries : AVCOL_PRI_UNSPECIFIED;
    encoder->color_trc = info->transfer ? info->transfer : AVCOL_TRC_UNSPECIFIED;
    if (pixel_format_is_rgb(encoder->pix_fmt)) {
        encoder->colorspace = AVCOL_SPC_RGB;
        encoder->color_range = AVCOL_RANGE_JPEG;
        return;
    }
    const bool is_like_jpeg = muxer_kind_is(kind, "image2pipe") ||
                              codec_is(encoder->codec_id, "mjpeg,amv,ljpeg,tiff,webp,vp8,theora");
    const bool keeps_range =
        !is_like_jpeg && (is_lossless(encoder) || codec_is(encoder->codec_id, "h264,hevc,vp9,av1")) &&
        (is_grey(encoder) ? info->format == MOTIONINTERP_FORMAT_GRAY : format_has_chroma(info->format));
    encoder->colorspace = is_like_jpeg ? AVCOL_SPC_BT470BG : choose_matrix(encoder, kind, info);
    encoder->color_range = pixel_format_plain(encoder->pix_fmt) != encoder->pix_fmt ? AVCOL_RANGE_JPEG
                           : keeps_range      ? (enum AVColorRange)info->range
                           : is_grey(encoder) ? AVCOL_RANGE_JPEG
                                              : AVCOL_RANGE_MPEG;

    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(encoder->pix_fmt);
    Component components[MAX_COMPONENTS];
    const MotioninterpPicture shape = video_picture(info);
    picture_components(&shape, components);
    if (components[1].shift_y && layout->log2_chroma_h)
        encoder->chroma_sample_location = (enum AVChromaLocation)info->siting;
    else if (layout->log2_chroma_h)
        encoder->chroma_sample_location = is_like_jpeg || encoder->codec_id == AV_CODEC_ID_MPEG1VIDEO
                                              ? AVCHROMA_LOC_CENTER
                                              : AVCHROMA_LOC_LEFT;
}

VideoInfo colour_before_encoder(const AVCodecContext *encoder, const VideoInfo *info)
{
    VideoInfo encoded = *info;
    encoded.matrix = encoder->colorspace == AVCOL_SPC_UNSPECIFIED ? MATRIX_UNKNOWN : encoder->colorspace;
    const bool to_rgb = pixel_format_is_rgb(encoder->pix_fmt),
               to_palette = encoder->pix_fmt == AV_PIX_FMT_PAL8;
    const bool changes_matrix =
        format_has_chroma(info->format) && !is_grey(encoder) && video_matrix(&encoded) != video_matrix(info);
    VideoInfo result = *info;
    if (to_palette) {
        result = video_converted(info, MOTIONINTERP_FORMAT_RGBA, 8);
    } else if (to_rgb ? !format_is_rgb(info->format) : changes_matrix) {
        const bool has_alpha = format_has_alpha(info->format) && pixel_format_has_alpha(encoder->pix_fmt);
        const bool is_deep = info->depth > 8 && av_pix_fmt_desc_get(encoder->pix_fmt)->comp[0].depth > 8;
        result = video_converted(info, has_alpha ? MOTIONINTERP_FORMAT_RGBA : MOTIONINTERP_FORMAT_RGB,
                                 is_deep ? 16 : 8);
    } else if (info->format == MOTIONINTERP_FORMAT_GRAY &&
               !(is_grey(encoder) && encoder->color_range == AVCOL_RANGE_MPEG)) {
        result.range = RANGE_FULL; /* the scaler knows no other grey */
    }
    return video_for_scaler(&result, !to_rgb);
}

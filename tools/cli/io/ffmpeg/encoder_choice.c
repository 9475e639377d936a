#include "io/ffmpeg/encoder_choice.h"

#include <libavutil/avstring.h>

#include "image/samples.h"
#include "io/container.h"
#include "io/ffmpeg/muxer.h"
#include "io/ffmpeg/pixels.h"

static bool supports_depth(const AVCodec *codec, uint32_t depth)
{
    for (const enum AVPixelFormat *format = encoder_pixel_formats(codec);
         format && *format != AV_PIX_FMT_NONE; format++) {
        if (av_pix_fmt_desc_get(*format)->comp[0].depth >= (depth > 8 ? 10 : 8))
            return true;
    }
    return false;
}

/* AV_CODEC_ID_NONE if FFmpeg knows no images with this extension. */
static enum AVCodecID image_codec(const char *extension)
{
    char name[24];
    (void)snprintf(name, sizeof name, "image.%.8s", extension);
    const AVOutputFormat *images = av_guess_format("image2pipe", NULL, NULL);
    const enum AVCodecID id =
        images ? av_guess_codec(images, NULL, name, NULL, AVMEDIA_TYPE_VIDEO) : AV_CODEC_ID_NONE;
    /* JPEG is also its answer to all that it does not know. */
    return id != AV_CODEC_ID_MJPEG || av_match_name(extension, "jpg,jpeg,jps,mpo") ? id : AV_CODEC_ID_NONE;
}

bool container_names_image(const char *path)
{
    return image_codec(file_extension(path)) != AV_CODEC_ID_NONE || av_match_ext(path, "avif,gif,j2c");
}

/* NULL where the choice by depth serves. Options of the user's were meant for that one. */
static const AVCodec *special_encoder(const AVOutputFormat *kind, const WriteRequest *request)
{
    if (muxer_kind_is(kind, "image2pipe")) {
        const enum AVCodecID id = image_codec(output_extension(request->path, request->options));
        const enum AVCodecID named = id ? id : image_codec(file_extension(request->path));
        return avcodec_find_encoder(named ? named : kind->video_codec);
    }
    const bool wants_alpha = format_has_alpha(request->info->format) && !request->info->starts_opaque &&
                             !request->options->encoder_options;
    const char *name = muxer_kind_is(kind, "avif")                      ? "libaom-av1"
                       : wants_alpha && muxer_kind_is(kind, "mov")      ? "prores_ks"
                       : wants_alpha && muxer_kind_is(kind, "matroska") ? "libvpx-vp9"
                                                                        : NULL;
    return avcodec_find_encoder_by_name(name);
}

static const AVCodec *default_encoder(const AVOutputFormat *kind, uint32_t depth)
{
    /* Players open H.264 at 8 bits, and HEVC above. */
    const char *const preferred[] = {
        depth > 8 ? "libx265" : "libx264", "libx264", "libx265", "libvpx-vp9", "libsvtav1", "mpeg4"};
    for (size_t i = 0; i < COUNT(preferred); i++) {
        const AVCodec *codec = avcodec_find_encoder_by_name(preferred[i]);
        if (codec && supports_depth(codec, depth) &&
            (avformat_query_codec(kind, codec->id, FF_COMPLIANCE_NORMAL) == 1 ||
             (i < 3 && muxer_kind_is(kind, "mpegts"))))
            return codec;
    }
    /* In formats such as MP3, "video" means one cover picture. */
    return kind->video_codec == AV_CODEC_ID_PNG ? NULL : avcodec_find_encoder(kind->video_codec);
}

bool container_writes_mp4(void)
{
    const AVOutputFormat *kind = av_guess_format("mp4", NULL, NULL);
    return kind && default_encoder(kind, 8);
}

const AVCodec *choose_encoder(const AVOutputFormat *kind, const WriteRequest *request)
{
    if (!request->options->encoder) {
        const AVCodec *codec = special_encoder(kind, request);
        if (!codec && !muxer_kind_is(kind, "image2pipe"))
            codec = default_encoder(kind, request->info->depth);
        if (!codec)
            fail("there is no video encoder for %s (%s); name one with --encoder", request->path, kind->name);
        return codec;
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%s", request->options->encoder);
    for (char *at = name; *at; at++)
        *at = (char)av_tolower(*at);
    const AVCodecDescriptor *by_format = avcodec_descriptor_get_by_name(name);
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec && by_format)
        codec = avcodec_find_encoder(by_format->id);
    if (codec && codec->type == AVMEDIA_TYPE_VIDEO)
        return codec;
    fail_usage("there is no video encoder '%s'; 'ffmpeg -encoders' lists them", name);
    return NULL;
}

/* Whether alpha that `codec` is given gets into the file. */
static bool encoder_keeps_alpha(const AVCodec *codec, const AVOutputFormat *kind, const AVDictionary *options)
{
    const AVDictionaryEntry *profile = av_dict_get(options, "profile", NULL, 0);
    if (codec->id == AV_CODEC_ID_PRORES)
        return !profile || !av_match_name(profile->value, "proxy,lt,standard,hq,0,1,2,3");
    if (codec_is(codec->id, "vp8,vp9"))
        return muxer_kind_is(kind, "matroska,webm");
    /* x265 lists alpha whether or not it was built with it. */
    return codec->id != AV_CODEC_ID_HEVC;
}

static enum AVPixelFormat nearest_format(const AVCodec *codec, enum AVPixelFormat wanted, bool keeps_alpha)
{
    const enum AVPixelFormat *formats = encoder_pixel_formats(codec);
    enum AVPixelFormat best = formats ? AV_PIX_FMT_NONE : wanted, best_with_alpha = AV_PIX_FMT_NONE;
    for (; formats && *formats != AV_PIX_FMT_NONE; formats++) {
        /* JPEG lists its limited-range twins, but refuses them. */
        const bool is_refused = codec->id == AV_CODEC_ID_MJPEG && pixel_format_plain(*formats) == *formats;
        const bool has_alpha = pixel_format_has_alpha(*formats);
        if (*formats == wanted && (keeps_alpha || !has_alpha))
            return wanted;
        if (!sws_isSupportedOutput(*formats) || is_refused || (has_alpha && !keeps_alpha))
            continue;
        best = av_find_best_pix_fmt_of_2(best, *formats, wanted, false, NULL);
        if (has_alpha && pixel_format_has_alpha(wanted))
            best_with_alpha = av_find_best_pix_fmt_of_2(best_with_alpha, *formats, wanted, true, NULL);
    }
    return best_with_alpha != AV_PIX_FMT_NONE ? best_with_alpha : best;
}

/* The format to come near to. */
static enum AVPixelFormat wanted_format(const AVCodec *codec, const AVOutputFormat *kind,
                                        const WriteRequest *request, bool keeps_alpha)
{
    const VideoInfo info = video_for_scaler(request->info, false);
    const enum AVPixelFormat given = pixel_format_of(info.format, info.depth);
    if (codec->id == AV_CODEC_ID_MJPEG)
        return AV_PIX_FMT_YUVJ444P;
    /* Other images have no agreed meaning for YUV. */
    if (muxer_kind_is(kind, "image2pipe") && codec->id != AV_CODEC_ID_TIFF && format_has_chroma(info.format))
        return pixel_format_of(format_has_alpha(info.format) ? MOTIONINTERP_FORMAT_RGBA
                                                             : MOTIONINTERP_FORMAT_RGB,
                               info.depth > 8 ? 16 : 8);
    const bool has_alpha = keeps_alpha && format_has_alpha(info.format) && codec_is(codec->id, "vp8,vp9");
    if (!has_alpha && (request->options->encoder || !codec_is(codec->id, "h264,hevc,vp9,av1")))
        return given;
    const enum AVPixelFormat common = has_alpha        ? AV_PIX_FMT_YUVA420P
                                      : info.depth > 8 ? AV_PIX_FMT_YUV420P10
                                                       : AV_PIX_FMT_YUV420P;
    if (common != given && !request->options->encoder)
        note("%s becomes %s, which players open; --encoder or --encoder-options pix_fmt=NAME keeps more.",
             av_get_pix_fmt_name(given), av_get_pix_fmt_name(common));
    return common;
}

enum AVPixelFormat choose_format(const AVCodec *codec, const AVOutputFormat *kind,
                                 const WriteRequest *request, AVDictionary **options)
{
    const AVDictionaryEntry *named = av_dict_get(*options, "pix_fmt", NULL, 0);
    if (named) {
        const enum AVPixelFormat format = av_get_pix_fmt(named->value);
        if (format == AV_PIX_FMT_NONE || (format != AV_PIX_FMT_PAL8 && !sws_isSupportedOutput(format))) {
            fail_usage("frames cannot be converted to the pix_fmt '%s'; 'ffmpeg -pix_fmts' marks those that "
                       "can with O",
                       named->value);
            return AV_PIX_FMT_NONE;
        }
        av_dict_set(options, "pix_fmt", NULL, 0);
        return format;
    }
    if (codec->id == AV_CODEC_ID_GIF)
        return AV_PIX_FMT_PAL8;
    const bool keeps_alpha = encoder_keeps_alpha(codec, kind, *options);
    const enum AVPixelFormat format =
        nearest_format(codec, wanted_format(codec, kind, request, keeps_alpha), keeps_alpha);
    if (format == AV_PIX_FMT_NONE)
        fail("the encoder %s takes no frames from ordinary memory", codec->name);
    return format;
}

#include "io/ffmpeg/encoder.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>

#include "image/samples.h"
#include "io/container.h"
#include "io/ffmpeg/muxer.h"
#include "io/ffmpeg/pixels.h"

/* `quality` makes the loss invisible, and yields to any rate control of the user's. */
static const struct {
    const char *encoders, *quality, *others;
} defaults[] = {
    {"libx264,libx264rgb", "crf=16", "preset=fast"},
    {"libx265", "crf=17", "preset=fast"},
    {"libvpx-vp9", "crf=16:b=0", "row-mt=1:cpu-used=4"},
    {"libaom-av1", "crf=18:b=0", "row-mt=1:cpu-used=6"},
    {"libsvtav1", "crf=18", ""},
    {"h264_nvenc,hevc_nvenc,av1_nvenc", "cq=18:b=0", ""},
    {"mpeg4,mpeg2video,mpeg1video,mjpeg,msmpeg4,wmv2,flv", "flags=+qscale:global_quality=236", ""},
    {"libtheora", "flags=+qscale:global_quality=1180", ""},
};
static const char *const rate_controls[] = {"crf", "qp", "cq", "b", "global_quality", "lossless"};

void encoder_prepend_parameter(AVDictionary **options, const char *list, const char *name, const char *value)
{
    const AVDictionaryEntry *old = av_dict_get(*options, list, NULL, 0);
    char *joined = av_asprintf("%s=%s%s%s", name, value, old ? ":" : "", old ? old->value : "");
    if (joined)
        av_dict_set(options, list, joined, AV_DICT_DONT_STRDUP_VAL);
}

static bool supports_depth(const AVCodec *codec, uint32_t depth)
{
    for (const enum AVPixelFormat *format = encoder_pixel_formats(codec);
         format && *format != AV_PIX_FMT_NONE; format++) {
        if (av_pix_fmt_desc_get(*format)->comp[0].depth >= (depth > 8 ? 10 : 8))
            return true;
    }
    return false;
}

static const AVCodec *default_encoder(const AVOutputFormat *kind, const char *path, uint32_t depth)
{
    if (muxer_kind_is(kind, "image2pipe")) {
        char name[24];
        (void)snprintf(name, sizeof name, "image.%.8s", file_extension(path));
        return avcodec_find_encoder(av_guess_codec(kind, NULL, name, NULL, AVMEDIA_TYPE_VIDEO));
    }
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
    return kind && default_encoder(kind, "", 8);
}

static const AVCodec *choose_encoder(const AVOutputFormat *kind, const WriteRequest *request, uint32_t depth)
{
    if (!request->options->encoder) {
        const AVCodec *codec = default_encoder(kind, request->path, depth);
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

static enum AVPixelFormat nearest_format(const AVCodec *codec, enum AVPixelFormat wanted)
{
    const enum AVPixelFormat *formats = encoder_pixel_formats(codec);
    enum AVPixelFormat best = formats ? AV_PIX_FMT_NONE : wanted;
    const bool has_alpha = av_pix_fmt_desc_get(wanted)->flags & AV_PIX_FMT_FLAG_ALPHA;
    for (; formats && *formats != AV_PIX_FMT_NONE; formats++) {
        if (*formats == wanted)
            return wanted;
        /* JPEG lists its limited-range twins, but refuses them. */
        const bool is_refused = codec->id == AV_CODEC_ID_MJPEG && pixel_format_plain(*formats) == *formats;
        if (sws_isSupportedOutput(*formats) && !is_refused)
            best = av_find_best_pix_fmt_of_2(best, *formats, wanted, has_alpha, NULL);
    }
    return best;
}

/* Takes pix_fmt out of the options. AV_PIX_FMT_NONE after a failure. */
static enum AVPixelFormat choose_format(const AVCodec *codec, bool is_default, const VideoInfo *info,
                                        AVDictionary **options)
{
    const AVDictionaryEntry *named = av_dict_get(*options, "pix_fmt", NULL, 0);
    enum AVPixelFormat format = pixel_format_of(info->format, info->depth);
    if (named) {
        format = av_get_pix_fmt(named->value);
        if (format == AV_PIX_FMT_NONE)
            fail_usage("unknown pix_fmt '%s'; 'ffmpeg -pix_fmts' lists them", named->value);
        av_dict_set(options, "pix_fmt", NULL, 0);
        return format;
    }
    const bool is_for_players = is_default && av_match_name(avcodec_get_name(codec->id), "h264,hevc,vp9,av1");
    if (is_for_players && !(info->format == MOTIONINTERP_FORMAT_YUV420 && info->depth <= 10)) {
        const enum AVPixelFormat common = info->depth > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
        note("%s becomes %s, which players open; --encoder or --encoder-options pix_fmt=NAME keeps more.",
             av_get_pix_fmt_name(format), av_get_pix_fmt_name(common));
        format = common;
    }
    format = nearest_format(codec, codec->id == AV_CODEC_ID_MJPEG ? AV_PIX_FMT_YUVJ444P : format);
    if (format == AV_PIX_FMT_NONE)
        fail("the encoder %s takes no frames from ordinary memory", codec->name);
    return format;
}

static bool gather_options(const AVCodec *codec, const char *text, AVDictionary **options)
{
    if (text && av_dict_parse_string(options, text, "=", ":", 0) < 0)
        return fail_usage("--encoder-options takes KEY=VALUE:KEY=VALUE, not '%s'", text);
    bool has_rate_control = false;
    for (size_t i = 0; i < COUNT(rate_controls); i++)
        has_rate_control |= av_dict_get(*options, rate_controls[i], NULL, 0) != NULL;
    for (size_t i = 0; i < COUNT(defaults); i++) {
        if (!av_match_name(codec->name, defaults[i].encoders))
            continue;
        av_dict_parse_string(options, has_rate_control ? "" : defaults[i].quality, "=", ":",
                             AV_DICT_DONT_OVERWRITE);
        av_dict_parse_string(options, defaults[i].others, "=", ":", AV_DICT_DONT_OVERWRITE);
    }
    if (strcmp(codec->name, "libx265") == 0)
        encoder_prepend_parameter(options, "x265-params", "log-level", "error");
    return true;
}

static void describe_colour(AVCodecContext *encoder, const VideoInfo *info)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(encoder->pix_fmt);
    const bool from_rgb = format_is_rgb(info->format),
               is_jpeg = pixel_format_plain(encoder->pix_fmt) != encoder->pix_fmt;
    encoder->color_primaries = info->primaries ? info->primaries : AVCOL_PRI_UNSPECIFIED;
    encoder->color_trc = info->transfer ? info->transfer : AVCOL_TRC_UNSPECIFIED;
    if (pixel_format_is_rgb(encoder->pix_fmt)) {
        encoder->colorspace = AVCOL_SPC_RGB;
        encoder->color_range = AVCOL_RANGE_JPEG;
        return;
    }
    if (from_rgb)
        encoder->colorspace = is_jpeg                               ? AVCOL_SPC_BT470BG
                              : info->primaries == AVCOL_PRI_BT2020 ? AVCOL_SPC_BT2020_NCL
                                                                    : AVCOL_SPC_BT709;
    else
        encoder->colorspace = info->matrix ? info->matrix : AVCOL_SPC_UNSPECIFIED;
    /* ColourRange and ChromaSiting count like FFmpeg's enums. */
    encoder->color_range = is_jpeg    ? AVCOL_RANGE_JPEG
                           : from_rgb ? AVCOL_RANGE_MPEG
                                      : (enum AVColorRange)info->range;
    if (layout->log2_chroma_h)
        encoder->chroma_sample_location = (enum AVChromaLocation)info->siting;
}

static void describe_frames(AVCodecContext *encoder, const AVOutputFormat *kind, const VideoInfo *info)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(encoder->pix_fmt);
    const bool is_image = muxer_kind_is(kind, "image2pipe");
    const bool needs_whole_chroma = av_match_name(avcodec_get_name(encoder->codec_id), "h264,hevc");
    encoder->width = FFALIGN((int)info->width, needs_whole_chroma ? 1 << layout->log2_chroma_w : 1);
    encoder->height = FFALIGN((int)info->height, needs_whole_chroma ? 1 << layout->log2_chroma_h : 1);
    if (encoder->width != (int)info->width || encoder->height != (int)info->height)
        note("%s needs even sides, so %ux%u is padded to %dx%d.", encoder->codec->name, info->width,
             info->height, encoder->width, encoder->height);
    if (!info->rate.num && !is_image)
        warning("the input states no frame rate, so the output gets %d fps; see --input-rate", ASSUMED_RATE);
    encoder->framerate =
        info->rate.num ? (AVRational){info->rate.num, info->rate.den} : (AVRational){ASSUMED_RATE, 1};
    encoder->time_base = av_inv_q(encoder->framerate);
    if (info->aspect.num)
        encoder->sample_aspect_ratio = (AVRational){info->aspect.num, info->aspect.den};
    encoder->field_order = AV_FIELD_PROGRESSIVE;
    encoder->thread_count = is_image ? 1 : 0;
    if (kind->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    describe_colour(encoder, info);
}

/* Setting the options first tells a mistake of the user's from a refusal of the encoder's. */
static bool apply_options(AVCodecContext *encoder, const AVDictionary *options)
{
    for (const AVDictionaryEntry *entry = NULL;
         (entry = av_dict_get(options, "", entry, AV_DICT_IGNORE_SUFFIX));) {
        const int error = av_opt_set(encoder, entry->key, entry->value, AV_OPT_SEARCH_CHILDREN);
        if (error < 0)
            return fail_usage("the encoder %s %s %s=%s; 'ffmpeg -h encoder=%s' lists its options",
                              encoder->codec->name,
                              error == AVERROR_OPTION_NOT_FOUND ? "has no option" : "refuses", entry->key,
                              entry->value, encoder->codec->name);
    }
    return true;
}

static bool configure(AVCodecContext *encoder, const AVOutputFormat *kind, const WriteRequest *request,
                      const VideoInfo *info, const Hdr *hdr, AVDictionary **options)
{
    if (!gather_options(encoder->codec, request->options->encoder_options, options))
        return false;
    encoder->pix_fmt = choose_format(encoder->codec, !request->options->encoder, info, options);
    if (encoder->pix_fmt == AV_PIX_FMT_NONE)
        return false;
    describe_frames(encoder, kind, info);
    hdr_tell_encoder(hdr, encoder, options);
    const int width = encoder->width, height = encoder->height;
    const enum AVPixelFormat format = encoder->pix_fmt;
    if (!apply_options(encoder, *options))
        return false;
    if (encoder->width != width || encoder->height != height || encoder->pix_fmt != format)
        return fail_usage(
            "--encoder-options cannot change the size of the frames, and their format only by pix_fmt");
    libav_listen();
    const AVCodec *codec = encoder->codec; /* a failure clears that field */
    const int error = avcodec_open2(encoder, codec, NULL);
    return error >= 0 || libav_fail(error, "the encoder %s cannot start for %dx%d %s", codec->name,
                                    encoder->width, encoder->height, av_get_pix_fmt_name(encoder->pix_fmt));
}

AVCodecContext *encoder_open(const AVOutputFormat *kind, const WriteRequest *request, const VideoInfo *info,
                             const Hdr *hdr)
{
    const AVCodec *codec = choose_encoder(kind, request, info->depth);
    if (!codec)
        return NULL;
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    AVDictionary *options = NULL;
    if (!encoder)
        fail("out of memory");
    else if (!configure(encoder, kind, request, info, hdr, &options))
        avcodec_free_context(&encoder);
    av_dict_free(&options);
    return encoder;
}

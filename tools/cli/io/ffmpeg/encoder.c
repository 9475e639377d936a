#include "io/ffmpeg/encoder.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>

#include "image/fields.h"
#include "image/samples.h"
#include "io/ffmpeg/colour.h"
#include "io/ffmpeg/encoder_choice.h"
#include "io/ffmpeg/muxer.h"
#include "io/ffmpeg/pixels.h"

/* Browsers and FFmpeg take a delay under 20 ms for 100 ms. */
enum { FASTEST_GIF = 50 };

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

static bool gather_options(const AVCodec *codec, const char *text, bool has_alpha, AVDictionary **options)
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
    /* VP8 has no alpha with alternate reference frames. */
    if (codec->id == AV_CODEC_ID_VP8 && has_alpha)
        av_dict_set(options, "auto-alt-ref", "0", AV_DICT_DONT_OVERWRITE);
    if (strcmp(codec->name, "libx265") == 0)
        encoder_prepend_parameter(options, "x265-params", "log-level", "error");
    return true;
}

/* The same as FFmpeg's own program states. */
static void describe_fields(AVCodecContext *encoder, const AVOutputFormat *kind, const VideoInfo *info)
{
    encoder->field_order = AV_FIELD_PROGRESSIVE;
    if (!video_has_fields(info) || muxer_kind_is(kind, "image2pipe"))
        return;
    encoder->field_order = info->interlace == 'b' ? AV_FIELD_BT : AV_FIELD_TB;
    if (codec_flags_fields(encoder->codec_id))
        encoder->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    else if (!muxer_kind_is(kind, "matroska,mov,mxf") && encoder->codec_id != AV_CODEC_ID_FFV1)
        warning("the frames are interlaced, which %s in %s cannot state, so players will show them combed; "
                "deinterlace them first, or write Matroska",
                encoder->codec->name, kind->name);
}

static void describe_frames(AVCodecContext *encoder, const AVOutputFormat *kind, const VideoInfo *info)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(encoder->pix_fmt);
    const bool is_image = muxer_kind_is(kind, "image2pipe");
    const bool needs_whole_chroma = codec_is(encoder->codec_id, "h264,hevc");
    encoder->width = FFALIGN((int)info->width, needs_whole_chroma ? 1 << layout->log2_chroma_w : 1);
    encoder->height = FFALIGN((int)info->height,
                              needs_whole_chroma ? (1 + video_has_fields(info)) << layout->log2_chroma_h : 1);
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
    describe_fields(encoder, kind, info);
    encoder->thread_count = is_image ? 1 : 0;
    if (kind->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (muxer_kind_is(kind, "gif") && av_q2d(encoder->framerate) > FASTEST_GIF)
        warning("players slow a GIF of more than %d frames a second down, and this one has %.4g; use --fps "
                "%d, or WebM or MP4",
                FASTEST_GIF, av_q2d(encoder->framerate), FASTEST_GIF);
    colour_tell_encoder(encoder, kind, info);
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
                      const Hdr *hdr, Gpu *gpu, AVDictionary **options)
{
    const VideoInfo *info = request->info;
    if (!gather_options(encoder->codec, request->options->encoder_options, format_has_alpha(info->format),
                        options))
        return false;
    encoder->pix_fmt = choose_format(encoder->codec, kind, request, options);
    if (encoder->pix_fmt == AV_PIX_FMT_NONE)
        return false;
    if (info->was_float && av_pix_fmt_desc_get(encoder->pix_fmt)->flags & AV_PIX_FMT_FLAG_FLOAT)
        return fail("frames are computed in 16-bit whole numbers, so floating-point frames would not come "
                    "back unchanged; write PNG or TIFF instead");
    describe_frames(encoder, kind, info);
    hdr_tell_encoder(hdr, encoder, options);
    const int width = encoder->width, height = encoder->height;
    const enum AVPixelFormat format = encoder->pix_fmt;
    if (!apply_options(encoder, *options))
        return false;
    if (encoder->width != width || encoder->height != height || encoder->pix_fmt != format)
        return fail_usage(
            "--encoder-options cannot change the size of the frames, and their format only by pix_fmt");
    if (!nvenc_start(gpu, encoder, request))
        return false;
    libav_listen();
    const AVCodec *codec = encoder->codec; /* a failure clears that field */
    const int error = avcodec_open2(encoder, codec, NULL);
    return error >= 0 || libav_fail(error, "the encoder %s cannot start for %dx%d %s", codec->name,
                                    encoder->width, encoder->height, av_get_pix_fmt_name(format));
}

AVCodecContext *encoder_open(const AVOutputFormat *kind, const WriteRequest *request, const Hdr *hdr,
                             Gpu *gpu)
{
    const AVCodec *codec = choose_encoder(kind, request);
    if (!codec)
        return NULL;
    AVCodecContext *encoder = avcodec_alloc_context3(codec);
    AVDictionary *options = NULL;
    if (!encoder)
        fail("out of memory");
    else if (!configure(encoder, kind, request, hdr, gpu, &options))
        avcodec_free_context(&encoder);
    av_dict_free(&options);
    return encoder;
}

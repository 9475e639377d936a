#include "io/ffmpeg/libav.h"

#include <pthread.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>

#include "io/container.h"

#define SIDE_DATA_IN_PARAMETERS (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))

/* The first complaint names the cause, and later ones its effects. Decoders complain on their own threads. */
static _Thread_local char complaint[256];

const char *container_support(void)
{
    return "through FFmpeg's libraries (libavformat " AV_STRINGIFY(LIBAVFORMAT_VERSION) ")";
}

__attribute__((format(printf, 3, 0))) static void on_message(void *source, int level, const char *format,
                                                             va_list arguments)
{
    const AVClass *kind = source ? *(const AVClass **)source : NULL;
    if (source && kind == avcodec_get_class() && ((AVCodecContext *)source)->opaque &&
        av_strstart(format, "concealing", NULL))
        *(atomic_bool *)((AVCodecContext *)source)->opaque = true;
    if ((level & 0xFF) > AV_LOG_ERROR)
        return;
    if (source && kind == avformat_get_class() && ((AVFormatContext *)source)->opaque)
        ++*(atomic_int *)((AVFormatContext *)source)->opaque;
    if (!complaint[0]) {
        (void)vsnprintf(complaint, sizeof complaint, format, arguments);
        complaint[strcspn(complaint, "\n")] = '\0';
    }
}

static void install_callback(void)
{
    av_log_set_callback(on_message);
}

void libav_listen(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_callback);
    complaint[0] = '\0';
}

const char *libav_cause(int error)
{
    static _Thread_local char meaning[AV_ERROR_MAX_STRING_SIZE];
    return complaint[0] ? complaint : av_make_error_string(meaning, sizeof meaning, error);
}

bool libav_fail(int error, const char *format, ...)
{
    char what[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return fail("%s: %s", what, libav_cause(error));
}

bool libav_refused_size(int *width, int *height)
{
    return sscanf(complaint, "Picture size %9dx%9d", width, height) == 2;
}

void libav_free_io(AVIOContext **io)
{
    if (*io)
        av_freep(&(*io)->buffer);
    avio_context_free(io);
}

const uint8_t *stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size)
{
#if SIDE_DATA_IN_PARAMETERS
    const AVPacketSideData *found = av_packet_side_data_get(stream->codecpar->coded_side_data,
                                                            stream->codecpar->nb_coded_side_data, type);
    *size = found ? found->size : 0;
    return found ? found->data : NULL;
#else
    return av_stream_get_side_data(stream, type, size);
#endif
}

bool stream_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data, size_t size)
{
#if SIDE_DATA_IN_PARAMETERS
    const AVPacketSideData *added = av_packet_side_data_new(
        &stream->codecpar->coded_side_data, &stream->codecpar->nb_coded_side_data, type, size, 0);
    uint8_t *copy = added ? added->data : NULL;
#else
    uint8_t *copy = av_stream_new_side_data(stream, type, size);
#endif
    if (!copy)
        return fail("out of memory");
    memcpy(copy, data, size);
    return true;
}

bool stream_crop(const AVStream *stream, AVFrame *frame)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 10, 100)
    size_t size;
    const uint8_t *margins = stream_side_data(stream, AV_PKT_DATA_FRAME_CROPPING, &size);
    if (!margins || size < 16)
        return false;
    frame->crop_top = AV_RL32(margins);
    frame->crop_bottom = AV_RL32(margins + 4);
    frame->crop_left = AV_RL32(margins + 8);
    frame->crop_right = AV_RL32(margins + 12);
    /* Margins that leave nothing are refused, and the frame stays whole. */
    return av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED) >= 0;
#else
    (void)stream, (void)frame;
    return false;
#endif
}

void encoder_add_side_data(AVCodecContext *encoder, enum AVFrameSideDataType type, const void *data,
                           size_t size)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 3, 100)
    AVFrameSideData *added =
        av_frame_side_data_new(&encoder->decoded_side_data, &encoder->nb_decoded_side_data, type, size, 0);
    if (added)
        memcpy(added->data, data, size);
#else
    (void)encoder, (void)type, (void)data, (void)size;
#endif
}

bool codec_is(enum AVCodecID id, const char *names)
{
    return av_match_name(avcodec_get_name(id), names);
}

bool sound_is_described(const AVCodecParameters *parameters)
{
    return parameters->sample_rate > 0 && parameters->ch_layout.nb_channels > 0;
}

int64_t microseconds(int64_t ticks, AVRational time_base)
{
    return av_clip64(av_rescale_q(ticks, time_base, AV_TIME_BASE_Q), INT64_MIN / 16, INT64_MAX / 16);
}

int64_t packet_time(const AVPacket *packet)
{
    return packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
}

size_t packet_bytes(const AVPacket *packet)
{
    enum { BOOKKEEPING = 512 };
    return (size_t)packet->size + BOOKKEEPING;
}

int64_t frame_duration(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 30, 100)
    return frame->duration;
#else
    return frame->pkt_duration;
#endif
}

char frame_interlace(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    return !(frame->flags & AV_FRAME_FLAG_INTERLACED)     ? 'p'
           : frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST ? 't'
                                                          : 'b';
#else
    return !frame->interlaced_frame ? 'p' : frame->top_field_first ? 't' : 'b';
#endif
}

void frame_set_interlace(AVFrame *frame, char interlace)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags |= (interlace != 'p' ? AV_FRAME_FLAG_INTERLACED : 0) |
                    (interlace == 't' ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = interlace != 'p';
    frame->top_field_first = interlace == 't';
#endif
}

bool codec_flags_fields(enum AVCodecID id)
{
    return codec_is(id, "h264,mpeg2video,mpeg4,vc1,prores,dnxhd,dvvideo");
}

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
static const void *supported(const AVCodec *codec, enum AVCodecConfig config)
{
    const void *list = NULL;
    return avcodec_get_supported_config(NULL, codec, config, 0, &list, NULL) < 0 ? NULL : list;
}
#define SUPPORTED(codec, field, config) supported(codec, config)
#else
#define SUPPORTED(codec, field, config) ((codec)->field)
#endif

const enum AVPixelFormat *encoder_pixel_formats(const AVCodec *codec)
{
    return SUPPORTED(codec, pix_fmts, AV_CODEC_CONFIG_PIX_FORMAT);
}

const enum AVSampleFormat *encoder_sample_formats(const AVCodec *codec)
{
    return SUPPORTED(codec, sample_fmts, AV_CODEC_CONFIG_SAMPLE_FORMAT);
}

const int *encoder_sample_rates(const AVCodec *codec)
{
    return SUPPORTED(codec, supported_samplerates, AV_CODEC_CONFIG_SAMPLE_RATE);
}

#include "io/ffmpeg/recode.h"

#include <libswresample/swresample.h>

#include "io/ffmpeg/respeed.h"
#include "io/ffmpeg/sound_encoder.h"

enum { MAX_SUBTITLE_BYTES = 1 << 16 };
static const double least_hole_seconds = 0.02;

struct Recoder {
    AVCodecContext *decoder, *encoder;
    SwrContext *resampler; /* also queues samples until there are enough for a frame */
    Respeeder *respeeder;  /* may be NULL */
    AVFrame *decoded, *resampled;
    AVFrame *known;      /* what the resampler is set up for */
    int64_t next_sample; /* the timestamp of the next resampled frame; AV_NOPTS_VALUE until it is known */
};

static const AVCodec *choose_encoder(enum AVMediaType type, const AVOutputFormat *kind)
{
    static const char *const names[] = {"aac", "libopus", "libvorbis", "srt", "mov_text", "webvtt"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const AVCodec *codec = avcodec_find_encoder_by_name(names[i]);
        if (codec && codec->type == type &&
            (avformat_query_codec(kind, codec->id, FF_COMPLIANCE_NORMAL) == 1 ||
             (i == 0 && muxer_kind_is(kind, "mpegts"))))
            return codec;
    }
    return type == AVMEDIA_TYPE_AUDIO ? avcodec_find_encoder(kind->audio_codec) : NULL;
}

/* These return why they could not, or NULL. */

static const char *open_sound(Recoder *recoder, const AVCodec *codec, const AVStream *source,
                              const AVOutputFormat *kind)
{
    const AVChannelLayout *from = &recoder->decoder->ch_layout;
    recoder->encoder =
        from->nb_channels <= MAX_CHANNELS ? sound_encoder_open(codec, recoder->decoder, kind) : NULL;
    if (!recoder->encoder)
        return "it would have to be converted, and the encoder has no places for its channels";
    const AVChannelLayout *to = &recoder->encoder->ch_layout;
    if (to->nb_channels < from->nb_channels)
        warning("the %d channels of stream %d are mixed down to %d, the most that %s takes",
                from->nb_channels, source->index, to->nb_channels, codec->name);
    recoder->decoded = av_frame_alloc();
    recoder->known = av_frame_alloc();
    recoder->resampled = av_frame_alloc();
    recoder->resampler = swr_alloc();
    return recoder->decoded && recoder->known && recoder->resampled && recoder->resampler ? NULL
                                                                                          : "out of memory";
}

static const char *open_text(Recoder *recoder, const AVCodec *codec)
{
    const AVCodecContext *decoder = recoder->decoder;
    if (!decoder->subtitle_header)
        return "it consists of pictures, and the output holds only text";
    AVCodecContext *encoder = recoder->encoder = avcodec_alloc_context3(codec);
    if (!encoder || !(encoder->subtitle_header = (uint8_t *)av_strndup(
                          (const char *)decoder->subtitle_header, (size_t)decoder->subtitle_header_size)))
        return "out of memory";
    encoder->subtitle_header_size = decoder->subtitle_header_size;
    encoder->time_base = AV_TIME_BASE_Q;
    return avcodec_open2(encoder, codec, NULL) < 0
               ? "it would have to be converted, and the encoder refuses it"
               : NULL;
}

static const char *open_codecs(Recoder *recoder, const AVCodec *encoder, const AVStream *source,
                               const AVOutputFormat *kind)
{
    const AVCodec *decoder = avcodec_find_decoder(source->codecpar->codec_id);
    if (!decoder)
        return "it would have to be converted, and FFmpeg's libraries here cannot decode it";
    if (!(recoder->decoder = avcodec_alloc_context3(decoder)) ||
        avcodec_parameters_to_context(recoder->decoder, source->codecpar) < 0)
        return "out of memory";
    recoder->decoder->pkt_timebase = source->time_base;
    if (avcodec_open2(recoder->decoder, decoder, NULL) < 0)
        return "it would have to be converted, and its header is unreadable";
    return decoder->type == AVMEDIA_TYPE_AUDIO ? open_sound(recoder, encoder, source, kind)
                                               : open_text(recoder, encoder);
}

Recoder *recoder_open(const AVStream *source, const AVOutputFormat *kind, const char **reason)
{
    const AVCodec *encoder = choose_encoder(source->codecpar->codec_type, kind);
    if (!encoder) {
        const bool holds_sound = source->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && kind->audio_codec;
        *reason = holds_sound ? "it would have to be converted, and FFmpeg's libraries here lack the encoder"
                              : NULL;
        return NULL;
    }
    Recoder *recoder = allocate(1, sizeof *recoder);
    *reason = recoder ? open_codecs(recoder, encoder, source, kind) : "out of memory";
    if (*reason) {
        recoder_free(recoder);
        return NULL;
    }
    recoder->next_sample = muxer_kind_times_sound(kind) ? AV_NOPTS_VALUE : 0;
    return recoder;
}

bool recoder_follow(Recoder *recoder, const Edit *edit)
{
    recoder->next_sample = AV_NOPTS_VALUE;
    recoder->respeeder = respeeder_open(edit, recoder->encoder);
    return recoder->respeeder != NULL;
}

const AVCodecContext *recoder_encoder(const Recoder *recoder)
{
    return recoder->encoder;
}

static bool write_text(Recoder *recoder, Muxer *muxer, const AVStream *stream, AVPacket *packet)
{
    AVSubtitle subtitle;
    int is_whole = 0;
    if (avcodec_decode_subtitle2(recoder->decoder, &subtitle, &is_whole, packet) < 0 || !is_whole)
        return true;
    AVPacket *recoded = av_packet_alloc();
    bool written = recoded && av_new_packet(recoded, MAX_SUBTITLE_BYTES) >= 0;
    if (!written)
        fail("out of memory");
    subtitle.start_display_time = 0;
    const int size = written && subtitle.num_rects
                         ? avcodec_encode_subtitle(recoder->encoder, recoded->data, recoded->size, &subtitle)
                         : 0;
    if (size > 0) {
        av_shrink_packet(recoded, size);
        recoded->pts = recoded->dts = packet->pts;
        recoded->duration = packet->duration;
        written = muxer_write(muxer, stream, recoded, recoder->decoder->pkt_timebase);
    }
    av_packet_free(&recoded);
    avsubtitle_free(&subtitle);
    return written;
}

/* The layout may change in mid-stream, as in broadcasts between stereo and 5.1. */
static int adapt_resampler(Recoder *recoder)
{
    AVFrame *decoded = recoder->decoded, *known = recoder->known;
    if (decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
    if (decoded->format == known->format && decoded->sample_rate == known->sample_rate &&
        av_channel_layout_compare(&decoded->ch_layout, &known->ch_layout) == 0)
        return 0;
    av_frame_unref(known);
    int error = sound_frame_describe(recoder->resampled, recoder->encoder);
    if (error < 0 || (error = av_frame_ref(known, decoded)) < 0 ||
        (error = swr_config_frame(recoder->resampler, recoder->resampled, decoded)) < 0)
        return error;
    return swr_init(recoder->resampler);
}

/* `frame` is NULL at the end. */
static bool encode(Recoder *recoder, Muxer *muxer, const AVStream *stream, const AVFrame *frame)
{
    if (!recoder->respeeder)
        return muxer_encode(muxer, stream, recoder->encoder, frame, 0);
    if (!respeeder_add(recoder->respeeder, frame))
        return false;
    const AVFrame *ready;
    while (respeeder_take(recoder->respeeder, &ready)) {
        if (!ready)
            return frame || muxer_encode(muxer, stream, recoder->encoder, NULL, 0);
        if (!muxer_encode(muxer, stream, recoder->encoder, ready, 0))
            return false;
    }
    return false;
}

/* Encodes whole frames, and at the end the rest too. */
static bool encode_queue(Recoder *recoder, Muxer *muxer, const AVStream *stream, bool is_end)
{
    enum { FILTER_SAMPLES = 256 }; /* the resampler holds fewer back */
    const uint8_t *nothing[MAX_CHANNELS] = {0};
    AVFrame *frame = recoder->resampled;
    while (swr_is_initialized(recoder->resampler)) {
        int result = sound_frame_describe(recoder->resampled, recoder->encoder);
        if (!is_end &&
            swr_get_delay(recoder->resampler, frame->sample_rate) < frame->nb_samples + FILTER_SAMPLES)
            break;
        /* No input at all, unlike an empty one, would flush the resampler. */
        if (result < 0 || (result = av_frame_get_buffer(frame, 0)) < 0 ||
            (result = swr_convert(recoder->resampler, frame->extended_data, frame->nb_samples,
                                  is_end ? NULL : nothing, 0)) < 0)
            return libav_fail(result, "cannot convert the sound");
        if (result == 0)
            break;
        frame->nb_samples = result;
        frame->pts = recoder->next_sample;
        recoder->next_sample += result;
        if (!encode(recoder, muxer, stream, frame))
            return false;
    }
    return true;
}

/* How long after the end of the queued samples the decoded frame is due, in seconds. */
static double hole_before(Recoder *recoder)
{
    const int64_t timestamp = recoder->decoded->best_effort_timestamp;
    const AVRational samples = recoder->encoder->time_base;
    const int64_t due =
        timestamp == AV_NOPTS_VALUE ? 0 : av_rescale_q(timestamp, recoder->decoder->pkt_timebase, samples);
    /* Slow motion would magnify a start that is only near enough, so the respeeder cuts to the sample. */
    if (recoder->next_sample == AV_NOPTS_VALUE && recoder->respeeder)
        recoder->next_sample = (double)due <= least_hole_seconds * samples.den ? due : 0;
    else if (recoder->next_sample == AV_NOPTS_VALUE)
        recoder->next_sample = FFMAX(due, 0);
    if (timestamp == AV_NOPTS_VALUE)
        return 0;
    return ((double)due - (double)recoder->next_sample -
            (double)swr_get_delay(recoder->resampler, samples.den)) /
           samples.den;
}

/* To keep the sync, a hole is filled with silence, a second at a time, and a frame that is overdue is
 * dropped. */
static bool write_decoded(Recoder *recoder, Muxer *muxer, const AVStream *stream)
{
    const AVFrame *decoded = recoder->decoded;
    int error = adapt_resampler(recoder);
    double hole = 0;
    while (error >= 0 && (hole = hole_before(recoder)) > least_hole_seconds) {
        error = swr_inject_silence(recoder->resampler, (int)ceil(fmin(hole, 1) * decoded->sample_rate));
        if (error >= 0 && !encode_queue(recoder, muxer, stream, false))
            return false;
    }
    if (error >= 0 && -hole < fmax(least_hole_seconds, 0.5 * decoded->nb_samples / decoded->sample_rate))
        error = swr_convert(recoder->resampler, NULL, 0, (const uint8_t **)decoded->extended_data,
                            decoded->nb_samples);
    return error < 0 ? libav_fail(error, "cannot convert the sound")
                     : encode_queue(recoder, muxer, stream, false);
}

static bool write_sound(Recoder *recoder, Muxer *muxer, const AVStream *stream, const AVPacket *packet)
{
    (void)avcodec_send_packet(recoder->decoder, packet);
    while (avcodec_receive_frame(recoder->decoder, recoder->decoded) >= 0) {
        if (!write_decoded(recoder, muxer, stream))
            return false;
    }
    return packet || (encode_queue(recoder, muxer, stream, true) && encode(recoder, muxer, stream, NULL));
}

bool recoder_write(Recoder *recoder, Muxer *muxer, const AVStream *stream, AVPacket *packet)
{
    if (recoder->resampler)
        return write_sound(recoder, muxer, stream, packet);
    return !packet || write_text(recoder, muxer, stream, packet);
}

void recoder_free(Recoder *recoder)
{
    if (!recoder)
        return;
    swr_free(&recoder->resampler);
    respeeder_free(recoder->respeeder);
    av_frame_free(&recoder->decoded);
    av_frame_free(&recoder->known);
    av_frame_free(&recoder->resampled);
    avcodec_free_context(&recoder->decoder);
    avcodec_free_context(&recoder->encoder);
    free(recoder);
}

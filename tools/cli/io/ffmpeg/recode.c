#include "io/ffmpeg/recode.h"

#include <libswresample/swresample.h>

enum { MAX_CHANNELS = 64, BITS_PER_CHANNEL = 128000, ANY_FRAME_SIZE = 1024, MAX_SUBTITLE_BYTES = 1 << 16 };
static const double least_hole_seconds = 0.02, greatest_hole_seconds = 60;

struct Recoder {
    AVCodecContext *decoder, *encoder;
    SwrContext *resampler; /* also queues samples until there are enough for a frame */
    AVFrame *decoded, *resampled;
    AVFrame *known;      /* what the resampler is set up for */
    int64_t next_sample; /* the timestamp of the next encoded frame; AV_NOPTS_VALUE at first */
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

static int choose_sample_rate(const AVCodec *codec, int wanted)
{
    const int *rate = encoder_sample_rates(codec);
    while (rate && *rate && *rate != wanted)
        rate++;
    return !rate || *rate ? wanted : 48000;
}

static bool describe_sound(Recoder *recoder)
{
    AVCodecContext *encoder = recoder->encoder;
    const enum AVSampleFormat *formats = encoder_sample_formats(encoder->codec);
    encoder->sample_fmt = formats ? formats[0] : AV_SAMPLE_FMT_FLTP;
    encoder->sample_rate = choose_sample_rate(encoder->codec, recoder->decoder->sample_rate);
    av_channel_layout_default(&encoder->ch_layout, recoder->decoder->ch_layout.nb_channels);
    encoder->bit_rate = (int64_t)BITS_PER_CHANNEL * encoder->ch_layout.nb_channels;
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    recoder->decoded = av_frame_alloc();
    recoder->known = av_frame_alloc();
    recoder->resampled = av_frame_alloc();
    recoder->resampler = swr_alloc();
    return recoder->decoded && recoder->known && recoder->resampled && recoder->resampler;
}

static bool describe_text(Recoder *recoder)
{
    const AVCodecContext *decoder = recoder->decoder;
    AVCodecContext *encoder = recoder->encoder;
    if (!(avcodec_descriptor_get(decoder->codec_id)->props & AV_CODEC_PROP_TEXT_SUB) ||
        !decoder->subtitle_header)
        return false;
    encoder->time_base = AV_TIME_BASE_Q;
    encoder->subtitle_header =
        (uint8_t *)av_strndup((const char *)decoder->subtitle_header, (size_t)decoder->subtitle_header_size);
    encoder->subtitle_header_size = decoder->subtitle_header_size;
    return encoder->subtitle_header != NULL;
}

static bool open_codecs(Recoder *recoder, const AVStream *source, const AVOutputFormat *kind)
{
    const enum AVMediaType type = source->codecpar->codec_type;
    const AVCodec *decoder = avcodec_find_decoder(source->codecpar->codec_id),
                  *encoder = choose_encoder(type, kind);
    if (!decoder || !encoder || !(recoder->decoder = avcodec_alloc_context3(decoder)) ||
        !(recoder->encoder = avcodec_alloc_context3(encoder)) ||
        avcodec_parameters_to_context(recoder->decoder, source->codecpar) < 0)
        return false;
    recoder->decoder->pkt_timebase = source->time_base;
    if (kind->flags & AVFMT_GLOBALHEADER)
        recoder->encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return avcodec_open2(recoder->decoder, decoder, NULL) >= 0 &&
           (type == AVMEDIA_TYPE_AUDIO ? describe_sound(recoder) : describe_text(recoder)) &&
           avcodec_open2(recoder->encoder, encoder, NULL) >= 0;
}

Recoder *recoder_open(const AVStream *source, const AVOutputFormat *kind)
{
    Recoder *recoder = allocate(1, sizeof *recoder);
    if (recoder && open_codecs(recoder, source, kind)) {
        recoder->next_sample = AV_NOPTS_VALUE;
        return recoder;
    }
    recoder_free(recoder);
    return NULL;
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

static int describe_resampled(Recoder *recoder)
{
    AVFrame *frame = recoder->resampled;
    av_frame_unref(frame);
    frame->format = recoder->encoder->sample_fmt;
    frame->sample_rate = recoder->encoder->sample_rate;
    frame->nb_samples = recoder->encoder->frame_size ? recoder->encoder->frame_size : ANY_FRAME_SIZE;
    return av_channel_layout_copy(&frame->ch_layout, &recoder->encoder->ch_layout);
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
    int error = describe_resampled(recoder);
    if (error < 0 || (error = av_frame_ref(known, decoded)) < 0 ||
        (error = swr_config_frame(recoder->resampler, recoder->resampled, decoded)) < 0)
        return error;
    return swr_init(recoder->resampler);
}

/* Where the timestamp shows a hole, silence goes in first, which keeps the sync. */
static int queue_samples(Recoder *recoder)
{
    const AVFrame *decoded = recoder->decoded;
    const AVRational samples = recoder->encoder->time_base;
    int error = adapt_resampler(recoder);
    if (error < 0)
        return error;
    const bool has_time = decoded->best_effort_timestamp != AV_NOPTS_VALUE;
    const int64_t due =
        has_time ? av_rescale_q(decoded->best_effort_timestamp, recoder->decoder->pkt_timebase, samples) : 0;
    if (recoder->next_sample == AV_NOPTS_VALUE)
        recoder->next_sample = due;
    const double hole = ((double)due - (double)recoder->next_sample -
                         (double)swr_get_delay(recoder->resampler, samples.den)) /
                        samples.den;
    if (has_time && hole > least_hole_seconds)
        error = swr_inject_silence(recoder->resampler,
                                   (int)(fmin(hole, greatest_hole_seconds) * decoded->sample_rate));
    return error < 0 ? error
                     : swr_convert(recoder->resampler, NULL, 0, (const uint8_t **)decoded->extended_data,
                                   decoded->nb_samples);
}

/* Encodes whole frames, and at the end the rest too. */
static bool encode_queue(Recoder *recoder, Muxer *muxer, const AVStream *stream, bool is_end)
{
    enum { FILTER_SAMPLES = 256 }; /* the resampler holds fewer back */
    const uint8_t *nothing[MAX_CHANNELS] = {0};
    AVFrame *frame = recoder->resampled;
    while (swr_is_initialized(recoder->resampler)) {
        int result = describe_resampled(recoder);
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
        if (!muxer_encode(muxer, stream, recoder->encoder, frame, 0))
            return false;
    }
    return true;
}

static bool write_sound(Recoder *recoder, Muxer *muxer, const AVStream *stream, const AVPacket *packet)
{
    (void)avcodec_send_packet(recoder->decoder, packet);
    while (avcodec_receive_frame(recoder->decoder, recoder->decoded) >= 0) {
        const int error = queue_samples(recoder);
        if (error < 0)
            return libav_fail(error, "cannot convert the sound");
        if (!encode_queue(recoder, muxer, stream, false))
            return false;
    }
    return packet || (encode_queue(recoder, muxer, stream, true) &&
                      muxer_encode(muxer, stream, recoder->encoder, NULL, 0));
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
    av_frame_free(&recoder->decoded);
    av_frame_free(&recoder->known);
    av_frame_free(&recoder->resampled);
    avcodec_free_context(&recoder->decoder);
    avcodec_free_context(&recoder->encoder);
    free(recoder);
}

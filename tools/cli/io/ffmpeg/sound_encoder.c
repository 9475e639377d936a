#include "io/ffmpeg/sound_encoder.h"

#include <libavutil/opt.h>

#include "io/ffmpeg/muxer.h"

enum { BITS_PER_CHANNEL = 128000, USUAL_RATE = 48000, ANY_FRAME_SIZE = 1024 };

#define SIDES (AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT)
#define BACKS (AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT)

/* What players know, by rising count of channels. Opus and Vorbis have nothing else. */
static const uint64_t common_layouts[] = {
    AV_CH_LAYOUT_MONO,         AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD,
    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK, AV_CH_LAYOUT_6POINT1,  AV_CH_LAYOUT_7POINT1,
};

typedef struct Attempt {
    const AVCodec *codec;
    const AVOutputFormat *kind;
    int sample_rate;
} Attempt;

static int choose_sample_rate(const AVCodec *codec, int wanted)
{
    const int *rate = encoder_sample_rates(codec);
    while (rate && *rate && *rate != wanted)
        rate++;
    return !rate || *rate ? wanted : USUAL_RATE;
}

static AVCodecContext *try_layout(const Attempt *attempt, uint64_t mask)
{
    AVCodecContext *encoder = avcodec_alloc_context3(attempt->codec);
    if (!encoder || av_channel_layout_from_mask(&encoder->ch_layout, mask) < 0) {
        avcodec_free_context(&encoder);
        return NULL;
    }
    const enum AVSampleFormat *formats = encoder_sample_formats(attempt->codec);
    encoder->sample_fmt = formats ? formats[0] : AV_SAMPLE_FMT_FLTP;
    encoder->sample_rate = attempt->sample_rate;
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    encoder->bit_rate = (int64_t)BITS_PER_CHANNEL * encoder->ch_layout.nb_channels;
    if (attempt->kind->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    /* Left to itself, FFmpeg's libopus encoder swaps channels of 5.0 and 6.1. */
    if (encoder->ch_layout.nb_channels > 2)
        (void)av_opt_set_int(encoder, "mapping_family", 1, AV_OPT_SEARCH_CHILDREN);
    if (avcodec_open2(encoder, attempt->codec, NULL) < 0)
        avcodec_free_context(&encoder);
    return encoder;
}

/* A lone pair of surround channels is the same pair, whether a codec calls it side or back. */
static bool has_places_for(uint64_t layout, uint64_t wanted)
{
    const uint64_t surround = wanted & (SIDES | BACKS);
    if ((surround == SIDES || surround == BACKS) && layout & (SIDES | BACKS))
        wanted &= ~surround;
    return (wanted & ~layout) == 0;
}

/* The same layout by its common name; else as it is; else with silent channels added; else mixed down. */
static AVCodecContext *try_layouts(const Attempt *attempt, uint64_t wanted)
{
    AVCodecContext *encoder = NULL;
    for (size_t i = 0; !encoder && i < COUNT(common_layouts); i++) {
        if (has_places_for(common_layouts[i], wanted) &&
            av_popcount64(common_layouts[i]) == av_popcount64(wanted))
            encoder = try_layout(attempt, common_layouts[i]);
    }
    encoder = encoder ? encoder : try_layout(attempt, wanted);
    for (size_t i = 0; !encoder && i < COUNT(common_layouts); i++) {
        if (has_places_for(common_layouts[i], wanted))
            encoder = try_layout(attempt, common_layouts[i]);
    }
    for (size_t i = COUNT(common_layouts); !encoder && i > 0; i--)
        encoder = try_layout(attempt, common_layouts[i - 1]);
    return encoder;
}

AVCodecContext *sound_encoder_open(const AVCodec *codec, const AVCodecContext *decoder,
                                   const AVOutputFormat *kind)
{
    AVChannelLayout usual;
    av_channel_layout_default(&usual, decoder->ch_layout.nb_channels);
    const AVChannelLayout *stated =
        decoder->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC ? &usual : &decoder->ch_layout;
    const uint64_t wanted = av_channel_layout_subset(stated, UINT64_MAX);
    if (av_popcount64(wanted) != stated->nb_channels)
        return NULL;
    const int rate =
        muxer_kind_is(kind, "mxf") ? USUAL_RATE : choose_sample_rate(codec, decoder->sample_rate);
    AVCodecContext *encoder = try_layouts(&(Attempt){codec, kind, rate}, wanted);
    /* At low sample rates some encoders refuse the bit rate. */
    return encoder ? encoder : try_layouts(&(Attempt){codec, kind, USUAL_RATE}, wanted);
}

int sound_frame_describe(AVFrame *frame, const AVCodecContext *encoder)
{
    av_frame_unref(frame);
    frame->format = encoder->sample_fmt;
    frame->sample_rate = encoder->sample_rate;
    frame->nb_samples = encoder->frame_size ? encoder->frame_size : ANY_FRAME_SIZE;
    return av_channel_layout_copy(&frame->ch_layout, &encoder->ch_layout);
}

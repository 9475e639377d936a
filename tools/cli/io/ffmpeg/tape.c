/* Sound whose pitch follows its speed. One resampler reads the source at the speed of the moment, at a
 * multiple of the sample rate that is high enough for the fastest part. A second comes back to the sample
 * rate, and so takes off only what each moment has made too high. */
#include <math.h>

#include <libswresample/swresample.h>

#include "io/ffmpeg/sound_encoder.h"
#include "io/ffmpeg/sound_engine.h"

enum {
    FINE = 1 << 10,      /* parts of a sample in which the place is known */
    SPEED_ONE = 1 << 22, /* the unit of a resampler's compensation */
    FILTER_SAMPLES = 64, /* the reader looks less far ahead */
};

typedef struct Tape {
    SoundEngine base;
    SwrContext *reader, *filter;
    int multiple;
    uint8_t **read, **filtered;
    int64_t played;
} Tape;

static int open_resampler(SwrContext **resampler, const AVCodecContext *form, int from_rate, int to_rate)
{
    AVChannelLayout layout = form->ch_layout; /* FFmpeg 5.1 does not take it as constant */
    const int error = swr_alloc_set_opts2(resampler, &layout, form->sample_fmt, to_rate, &layout,
                                          form->sample_fmt, from_rate, 0, NULL);
    return error < 0 ? error : swr_init(*resampler);
}

static int start(SoundEngine *engine)
{
    Tape *tape = (Tape *)engine;
    const AVCodecContext *form = engine->encoder;
    const int rate = form->sample_rate, channels = form->ch_layout.nb_channels;
    tape->multiple = (int)ceil(engine->edit->speeds->fastest);
    int error = open_resampler(&tape->reader, form, rate, rate * tape->multiple);
    /* The first compensation makes a resampler start afresh. */
    if (error < 0 || (error = swr_set_compensation(tape->reader, 1, SPEED_ONE)) < 0 ||
        (error = open_resampler(&tape->filter, form, rate * tape->multiple, rate)) < 0 ||
        (error = av_samples_alloc_array_and_samples(&tape->read, NULL, channels, ENGINE_STEP * tape->multiple,
                                                    form->sample_fmt, 0)) < 0)
        return error;
    return av_samples_alloc_array_and_samples(&tape->filtered, NULL, channels, ENGINE_STEP, form->sample_fmt,
                                              0);
}

/* Plays one step that ends at a place in the source, `distance` samples on. */
static int play(Tape *tape, double distance)
{
    const uint8_t *nothing[MAX_CHANNELS] = {0};
    const double speed = fmax(distance, 1.0 / FINE) / ENGINE_STEP;
    int count = swr_set_compensation(tape->reader, (int)lround((1 - speed) * SPEED_ONE), SPEED_ONE);
    if (count < 0 ||
        (count = swr_convert(tape->reader, tape->read, ENGINE_STEP * tape->multiple, nothing, 0)) < 0 ||
        (count =
             swr_convert(tape->filter, tape->filtered, ENGINE_STEP, (const uint8_t **)tape->read, count)) < 0)
        return count;
    tape->played += ENGINE_STEP;
    return av_audio_fifo_write(tape->base.result, (void **)tape->filtered, count);
}

/* Each step aims from where the reader really is, so no error adds up. */
static int feed(SoundEngine *engine, AVFrame *step)
{
    Tape *tape = (Tape *)engine;
    const double rate = engine->encoder->sample_rate;
    int error = swr_convert(tape->reader, NULL, 0, (const uint8_t **)step->extended_data, step->nb_samples);
    while (error >= 0) {
        const double aim = rate * edit_elapsed(engine->edit, (double)(tape->played + ENGINE_STEP) / rate);
        if (aim + FILTER_SAMPLES > (double)engine->fed)
            break;
        const double unread = (double)swr_get_delay(tape->reader, (int64_t)rate * FINE) / FINE;
        error = play(tape, aim - ((double)engine->fed - unread));
    }
    return error;
}

static void free_samples(uint8_t **planes)
{
    if (planes)
        av_free(planes[0]);
    av_free((void *)planes);
}

static void release(SoundEngine *engine)
{
    Tape *tape = (Tape *)engine;
    swr_free(&tape->reader);
    swr_free(&tape->filter);
    free_samples(tape->read);
    free_samples(tape->filtered);
}

SoundEngine *tape_create(void)
{
    Tape *tape = allocate(1, sizeof *tape);
    if (tape)
        tape->base = (SoundEngine){.start = start, .feed = feed, .release = release};
    return (SoundEngine *)tape;
}

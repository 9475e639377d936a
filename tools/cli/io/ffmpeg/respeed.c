#include "io/ffmpeg/respeed.h"

#include <math.h>

#include "io/ffmpeg/sound_encoder.h"
#include "io/ffmpeg/sound_engine.h"

struct Respeeder {
    SoundEngine *engine;
    AVAudioFifo *waiting; /* for the engine */
    AVFrame *step, *ready;
    int64_t silence; /* that is due before those */
    int64_t received, taken;
    bool has_ended;
};

Respeeder *respeeder_open(const Edit *edit, const AVCodecContext *encoder)
{
    Respeeder *respeeder = allocate(1, sizeof *respeeder);
    if (!respeeder)
        return NULL;
    const int channels = encoder->ch_layout.nb_channels;
    *respeeder = (Respeeder){edit->sound == SOUND_TAPE ? tape_create() : stretch_create(),
                             av_audio_fifo_alloc(encoder->sample_fmt, channels, ENGINE_STEP),
                             av_frame_alloc(), av_frame_alloc()};
    SoundEngine *engine = respeeder->engine;
    if (engine) {
        engine->edit = edit;
        engine->encoder = encoder;
        engine->result = av_audio_fifo_alloc(encoder->sample_fmt, channels, ENGINE_STEP);
        const bool has_memory = engine->result && respeeder->waiting && respeeder->step && respeeder->ready;
        const int error = has_memory ? engine->start(engine) : AVERROR(ENOMEM);
        if (error >= 0)
            return respeeder;
        libav_fail(error, "cannot change the speed of the sound");
    }
    respeeder_free(respeeder);
    return NULL;
}

bool respeeder_add(Respeeder *respeeder, const AVFrame *frame)
{
    respeeder->has_ended = !frame;
    if (!frame || frame->pts + frame->nb_samples <= 0)
        return true;
    if (!respeeder->received)
        respeeder->silence = FFMAX(frame->pts, 0) + respeeder->engine->lead;
    respeeder->received = frame->pts + frame->nb_samples;
    if (av_audio_fifo_write(respeeder->waiting, (void **)frame->extended_data, frame->nb_samples) < 0)
        return fail("out of memory");
    av_audio_fifo_drain(respeeder->waiting, (int)FFMAX(-frame->pts, 0));
    return true;
}

static int allocate_samples(AVFrame *frame, const AVCodecContext *encoder, int64_t most)
{
    const int error = sound_frame_describe(frame, encoder);
    frame->nb_samples = (int)FFMIN(frame->nb_samples, most);
    return error < 0 ? error : av_frame_get_buffer(frame, 0);
}

/* Silence after the end pushes out what the engine holds back. */
static int feed_step(Respeeder *respeeder)
{
    SoundEngine *engine = respeeder->engine;
    AVFrame *step = respeeder->step;
    const int waiting = av_audio_fifo_size(respeeder->waiting);
    const int64_t available = respeeder->silence ? respeeder->silence : waiting ? waiting : ENGINE_STEP;
    const int error = allocate_samples(step, engine->encoder, FFMIN(available, ENGINE_STEP));
    if (error < 0)
        return error;
    if (respeeder->silence || !waiting)
        av_samples_set_silence(step->extended_data, 0, step->nb_samples, step->ch_layout.nb_channels,
                               step->format);
    else
        av_audio_fifo_read(respeeder->waiting, (void **)step->extended_data, step->nb_samples);
    respeeder->silence = FFMAX(respeeder->silence - step->nb_samples, 0);
    step->pts = engine->fed;
    engine->fed += step->nb_samples;
    return engine->feed(engine, step);
}

/* In samples of the output: as far as the source has come, and no further than the edit goes. */
static int64_t length_so_far(const Respeeder *respeeder)
{
    const Edit *edit = respeeder->engine->edit;
    const double rate = respeeder->engine->encoder->sample_rate;
    return llround(rate *
                   edit_played(edit, fmin((double)respeeder->received / rate, edit->end - edit->start)));
}

bool respeeder_take(Respeeder *respeeder, const AVFrame **frame)
{
    SoundEngine *engine = respeeder->engine;
    AVFrame *ready = respeeder->ready;
    const int64_t left = length_so_far(respeeder) - respeeder->taken;
    *frame = NULL;
    int error = sound_frame_describe(ready, engine->encoder);
    if (error >= 0 && left < (respeeder->has_ended ? 1 : ready->nb_samples))
        return true;
    error = allocate_samples(ready, engine->encoder, left);
    while (error >= 0 && av_audio_fifo_size(engine->result) < ready->nb_samples) {
        if (!respeeder->has_ended && !av_audio_fifo_size(respeeder->waiting))
            return true;
        error = feed_step(respeeder);
    }
    if (error < 0)
        return libav_fail(error, "cannot change the speed of the sound");
    av_audio_fifo_read(engine->result, (void **)ready->extended_data, ready->nb_samples);
    ready->pts = respeeder->taken;
    respeeder->taken += ready->nb_samples;
    *frame = ready;
    return true;
}

void respeeder_free(Respeeder *respeeder)
{
    if (!respeeder)
        return;
    if (respeeder->engine) {
        respeeder->engine->release(respeeder->engine);
        av_audio_fifo_free(respeeder->engine->result);
    }
    free(respeeder->engine);
    av_audio_fifo_free(respeeder->waiting);
    av_frame_free(&respeeder->step);
    av_frame_free(&respeeder->ready);
    free(respeeder);
}

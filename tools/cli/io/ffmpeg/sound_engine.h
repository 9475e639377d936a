/* The two ways to change the speed of sound, as respeed.c drives them. Functions return FFmpeg's error codes.
 */
#ifndef CLI_IO_FFMPEG_SOUND_ENGINE_H
#define CLI_IO_FFMPEG_SOUND_ENGINE_H

#include <libavutil/audio_fifo.h>

#include "io/ffmpeg/placing.h"

/* Samples that an engine gets at once: so few that it can tell from their count where it is. */
enum { ENGINE_STEP = 128 };

typedef struct SoundEngine SoundEngine;

/* Each engine is one allocation that starts with this. */
struct SoundEngine {
    const Edit *edit;
    const AVCodecContext *encoder; /* gives the form of all samples */
    AVAudioFifo *result;
    int lead;    /* samples of the source by which its result comes early; starting may set it */
    int64_t fed; /* samples, those of the running call included */

    int (*start)(SoundEngine *engine);
    int (*feed)(SoundEngine *engine, AVFrame *step);
    void (*release)(SoundEngine *engine);
};

/* NULL after a failure. Only the functions are set. */
SoundEngine *stretch_create(void);
SoundEngine *tape_create(void);

#endif

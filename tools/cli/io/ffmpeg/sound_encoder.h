/* Opens an encoder for converted sound, with the source's channels in their places. */
#ifndef CLI_IO_FFMPEG_SOUND_ENCODER_H
#define CLI_IO_FFMPEG_SOUND_ENCODER_H

#include "io/ffmpeg/libav.h"

enum { MAX_CHANNELS = 64 };

/* NULL, without a message, if `codec` takes no form of the sound that `decoder` gives. */
AVCodecContext *sound_encoder_open(const AVCodec *codec, const AVCodecContext *decoder,
                                   const AVOutputFormat *kind);

/* Empties `frame`, and makes it describe what the encoder takes at once. Returns an error code. */
int sound_frame_describe(AVFrame *frame, const AVCodecContext *encoder);

#endif

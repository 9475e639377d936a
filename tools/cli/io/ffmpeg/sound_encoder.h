/* Opens an encoder for converted sound, with the source's channels in their places. */
#ifndef CLI_IO_FFMPEG_SOUND_ENCODER_H
#define CLI_IO_FFMPEG_SOUND_ENCODER_H

#include "io/ffmpeg/libav.h"

/* NULL, without a message, if `codec` takes no form of the sound that `decoder` gives. */
AVCodecContext *sound_encoder_open(const AVCodec *codec, const AVCodecContext *decoder,
                                   const AVOutputFormat *kind);

#endif

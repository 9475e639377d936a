/* The matrix and the range in which an encoder gets its frames: the source's where the file will state them,
 * and else those that its readers will assume. */
#ifndef CLI_IO_FFMPEG_COLOUR_H
#define CLI_IO_FFMPEG_COLOUR_H

#include "image/info.h"
#include "io/ffmpeg/libav.h"

/* For an encoder whose size and pixel format are set. */
void colour_tell_encoder(AVCodecContext *encoder, const AVOutputFormat *kind, const VideoInfo *info);
/* What frames of `info` must be converted to, so that one run of the scaler can take them to the encoder. */
VideoInfo colour_before_encoder(const AVCodecContext *encoder, const VideoInfo *info);

#endif

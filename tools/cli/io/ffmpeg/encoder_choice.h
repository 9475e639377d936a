/* Which encoder an output gets, and which pixel format. */
#ifndef CLI_IO_FFMPEG_ENCODER_CHOICE_H
#define CLI_IO_FFMPEG_ENCODER_CHOICE_H

#include "io/ffmpeg/libav.h"
#include "io/formats.h"

/* NULL after a failure. */
const AVCodec *choose_encoder(const AVOutputFormat *kind, const WriteRequest *request);
/* Takes pix_fmt out of the options. AV_PIX_FMT_NONE after a failure. */
enum AVPixelFormat choose_format(const AVCodec *codec, const AVOutputFormat *kind,
                                 const WriteRequest *request, AVDictionary **options);

#endif

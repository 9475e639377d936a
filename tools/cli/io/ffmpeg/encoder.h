/* Sets up and opens the video encoder. */
#ifndef CLI_IO_FFMPEG_ENCODER_H
#define CLI_IO_FFMPEG_ENCODER_H

#include "io/ffmpeg/hdr.h"
#include "io/ffmpeg/nvenc.h"

/* The encoder's format may differ from that of the frames, and its
 * size may be rounded up to whole chroma samples. Its ticks count frames. NULL after a failure. */
AVCodecContext *encoder_open(const AVOutputFormat *kind, const WriteRequest *request, const Hdr *hdr,
                             Gpu *gpu);

/* Puts name=value in front of a list such as x265-params, so that the user's own value wins. */
void encoder_prepend_parameter(AVDictionary **options, const char *list, const char *name, const char *value);

#endif

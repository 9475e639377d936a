/* The one way in which pictures change their format between files, so that a frame has the same colours in
 * every output. Colours go through FFmpeg's scaler where the build has it (io/ffmpeg/converter.c), and all
 * else through image/convert.h. */
#ifndef CLI_IO_CONVERTER_H
#define CLI_IO_CONVERTER_H

#include "image/info.h"

/* What it keeps between pictures. Start with NULL. */
typedef struct Converter Converter;

/* As picture_convert(), for pictures of one size. */
bool converter_run(Converter **converter, const MotioninterpPicture *to, const VideoInfo *target,
                   const MotioninterpPicture *from, const VideoInfo *source);
/* Accepts NULL. */
void converter_free(Converter *converter);

#endif

/* The one way in which pictures change their format between files, so that a frame has the same colours in
 * every output. Colours and sizes go through FFmpeg's scaler where the build has it (io/ffmpeg/converter.c),
 * and all else through image/convert.h. */
#ifndef CLI_IO_CONVERTER_H
#define CLI_IO_CONVERTER_H

#include "image/info.h"

/* What it keeps between pictures. Start with NULL. */
typedef struct Converter Converter;

/* As picture_convert(), but it scales as converter_scaling() says. */
bool converter_run(Converter **converter, const MotioninterpPicture *to, const VideoInfo *target,
                   const MotioninterpPicture *from, const VideoInfo *source);
/* Accepts NULL. */
void converter_free(Converter *converter);

typedef struct Scaling {
    const char *name;
    uint32_t most_shrinking; /* a side that is divided by more has samples that the scaler passes over */
} Scaling;
Scaling converter_scaling(void);

#endif

/* Sound that follows the speeds of an edit. It starts and ends with the edit, to the sample. */
#ifndef CLI_IO_FFMPEG_RESPEED_H
#define CLI_IO_FFMPEG_RESPEED_H

#include "io/ffmpeg/placing.h"

typedef struct Respeeder Respeeder;

/* Frames go in and come out as `encoder` takes them. Both arguments must outlive the respeeder. NULL after a
 * failure. */
Respeeder *respeeder_open(const Edit *edit, const AVCodecContext *encoder);
/* Frames follow one another, and their `pts` counts samples from the start of the edit. NULL at the end. */
bool respeeder_add(Respeeder *respeeder, const AVFrame *frame);
/* Lends the next frame, or sets NULL if there is none yet, or none any more. */
bool respeeder_take(Respeeder *respeeder, const AVFrame **frame);
/* Accepts NULL. */
void respeeder_free(Respeeder *respeeder);

#endif

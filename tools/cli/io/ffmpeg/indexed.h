/* Frames with a palette, made so that FFmpeg's GIF encoder gets them right. */
#ifndef CLI_IO_FFMPEG_INDEXED_H
#define CLI_IO_FFMPEG_INDEXED_H

#include "image/palette.h"
#include "io/ffmpeg/libav.h"

/* Start it zeroed. */
typedef struct Indexer {
    Palette *palette;
    bool left_first_palette, was_transparent;
} Indexer;

/* Fills `frame` from 8-bit RGBA. `before` is the frame before it, not encoded yet, and may be changed; or
 * NULL. */
bool indexer_fill(Indexer *indexer, AVFrame *frame, AVFrame *before, const MotioninterpPicture *picture);
void indexer_free(Indexer *indexer);

#endif

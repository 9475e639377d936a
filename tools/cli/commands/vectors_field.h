/* One frame's motion vectors, as `motioninterp vectors` prints and draws them. */
#ifndef CLI_COMMANDS_VECTORS_FIELD_H
#define CLI_COMMANDS_VECTORS_FIELD_H

#include "io/video.h"

typedef struct VectorField {
    int block_size;
    int columns, rows; /* of the blocks that begin inside the picture */
    int stride;        /* elements from a row of blocks to the next */
    MotioninterpVector *vectors;
    uint16_t *distortions;
} VectorField;

/* A line of CSV for each block, on standard output. */
void field_print(const VectorField *field, int64_t frame);

/* Draws a line from the middle of each block to where its vector points. `picture` is in host memory. */
void field_draw(const VectorField *field, const MotioninterpPicture *picture, const VideoInfo *info);

#endif

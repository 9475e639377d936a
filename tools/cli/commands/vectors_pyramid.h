/* Predictors for `motioninterp vectors`, taken from the dense flow, whose pyramid reaches far beyond a
 * window. */
#ifndef CLI_COMMANDS_VECTORS_PYRAMID_H
#define CLI_COMMANDS_VECTORS_PYRAMID_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

enum { MACROBLOCK = 16 };

/* Start it zeroed. It takes its memory when it is first used. */
typedef struct Pyramid {
    MotioninterpFlow *flow;
    float *dense;
    MotioninterpVector *predictors;
    MotioninterpSearchCounts *counts;
} Pyramid;

/* Gives `request` predictors for its two pictures. They last until the next call. The flow at the middle of a
 * macroblock comes first, and (0, 0) is always among them. */
bool pyramid_predict(Pyramid *pyramid, MotioninterpContext *context, MotioninterpSearchRequest *request);
void pyramid_free(Pyramid *pyramid);

static inline size_t macroblocks_of(const MotioninterpPicture *picture)
{
    return (size_t)((picture->width + MACROBLOCK - 1) / MACROBLOCK) *
           ((picture->height + MACROBLOCK - 1) / MACROBLOCK);
}

/* The pixels each way that a request's `range_x` or `range_y` stands for. It must not be 0. */
static inline int range_pixels(uint32_t range)
{
    return range == MOTIONINTERP_SEARCH_ZERO ? 0 : (int)range;
}

#endif

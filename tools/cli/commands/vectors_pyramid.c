#include "commands/vectors_pyramid.h"

#include <math.h>
#include <stdlib.h>

#include "console/report.h"
#include "image/info.h"

static bool create(Pyramid *pyramid, MotioninterpContext *context, const MotioninterpPicture *picture)
{
    MotioninterpFlowOptions options = MOTIONINTERP_FLOW_OPTIONS();
    TAKE_SHAPE(&options, picture);
    const size_t macroblocks = macroblocks_of(picture);
    pyramid->dense = allocate((size_t)picture->width * picture->height, 2 * sizeof *pyramid->dense);
    if (pyramid->dense)
        pyramid->predictors = allocate(macroblocks * MOTIONINTERP_SEARCH_SLOTS, sizeof *pyramid->predictors);
    if (pyramid->predictors)
        pyramid->counts = allocate(macroblocks, sizeof *pyramid->counts);
    return pyramid->counts &&
           library_ok(context, motioninterp_flow_create(context, &options, &pyramid->flow));
}

static int16_t in_quarters(float pixels)
{
    return (int16_t)lrintf(fmaxf(fminf(4 * pixels, INT16_MAX), INT16_MIN));
}

static MotioninterpVector flow_at(const float *dense, const MotioninterpPicture *picture, size_t x, size_t y)
{
    x = x < picture->width ? x : picture->width - 1;
    y = y < picture->height ? y : picture->height - 1;
    const float *vector = dense + 2 * (y * picture->width + x);
    return (MotioninterpVector){in_quarters(vector[0]), in_quarters(vector[1])};
}

/* Every window costs a whole search, so a vector in the inner half of one gets none of its own. */
static bool is_covered(MotioninterpVector vector, const MotioninterpVector *slots, int count,
                       const MotioninterpSearchRequest *request)
{
    for (int i = 0; i < count; i++) {
        if (abs(vector.x - slots[i].x) <= 2 * range_pixels(request->range_x) &&
            abs(vector.y - slots[i].y) <= 2 * range_pixels(request->range_y))
            return true;
    }
    return false;
}

/* Returns how many slots it has filled. */
static int predict_macroblock(const float *dense, const MotioninterpSearchRequest *request, size_t x,
                              size_t y, MotioninterpVector *slots)
{
    /* The middle, and those of the quarters, which may belong to other objects. */
    static const uint8_t places[][2] = {{8, 8}, {4, 4}, {12, 4}, {4, 12}, {12, 12}};
    int count = 0;
    for (size_t i = 0; i < COUNT(places); i++) {
        const MotioninterpVector vector = flow_at(dense, request->source, x + places[i][0], y + places[i][1]);
        if (!is_covered(vector, slots, count, request))
            slots[count++] = vector;
    }
    slots[count++] = (MotioninterpVector){0, 0};
    return count;
}

bool pyramid_predict(Pyramid *pyramid, MotioninterpContext *context, MotioninterpSearchRequest *request)
{
    const MotioninterpPicture *source = request->source;
    if (!pyramid->flow && !create(pyramid, context, source))
        return false;
    const MotioninterpFlowField backward = MOTIONINTERP_FLOW_FIELD(.vectors = pyramid->dense);
    if (!library_ok(context,
                    motioninterp_flow_run(pyramid->flow, request->reference, source, NULL, &backward)))
        return false;
    size_t macroblock = 0;
    for (size_t y = 0; y < source->height; y += MACROBLOCK) {
        for (size_t x = 0; x < source->width; x += MACROBLOCK, macroblock++)
            pyramid->counts[macroblock].predictors = (int16_t)predict_macroblock(
                pyramid->dense, request, x, y, &pyramid->predictors[macroblock * MOTIONINTERP_SEARCH_SLOTS]);
    }
    request->predictors = pyramid->predictors;
    request->counts = pyramid->counts;
    request->predictor_count = MOTIONINTERP_SEARCH_PER_MACROBLOCK;
    return true;
}

void pyramid_free(Pyramid *pyramid)
{
    motioninterp_flow_destroy(pyramid->flow);
    free(pyramid->dense);
    free(pyramid->predictors);
    free(pyramid->counts);
}

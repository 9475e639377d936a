#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

#include "tests/search/plain.h"

typedef struct Candidate {
    int cost, distance, y, x; /* compared in this order */
    int distortion;
} Candidate;

typedef struct Block {
    const MotioninterpSearchRequest *request;
    int x, y, size;
    MotioninterpVector centre;
    PlainSquare source;
    Candidate best;
} Block;

static int setting(uint32_t value, int fallback)
{
    return value == 0 ? fallback : value == MOTIONINTERP_SEARCH_ZERO ? 0 : (int)value;
}

static int penalty(const MotioninterpSearchRequest *request, int quarters)
{
    /* As Intel packs them: the low nibble, shifted by the high one. */
    static const uint8_t packed[3][8] = {{0x01, 0x04, 0x05, 0x09, 0x0a, 0x0c, 0x0e, 0x0f},
                                         {0x05, 0x1a, 0x1d, 0x2b, 0x2d, 0x2f, 0x39, 0x39},
                                         {0x1d, 0x3d, 0x48, 0x4e, 0x58, 0x59, 0x5b, 0x5c}};
    const int d = abs(quarters) >> request->cost_precision;
    if (request->penalty == MOTIONINTERP_SEARCH_PENALTY_NONE || d == 0)
        return 0;
    int f[8];
    for (int k = 0; k < 8; k++)
        f[k] = (packed[request->penalty - 1][k] & 15) << (packed[request->penalty - 1][k] >> 4);
    for (int k = 0, p = 1; p <= 64; k++, p *= 2) {
        if (d == p)
            return f[k];
        if (d < 2 * p && 2 * p <= 64)
            return f[k] + (((f[k + 1] - f[k]) * (d - p)) >> k);
    }
    return f[7] + d - 64;
}

static bool is_better(Candidate a, Candidate b)
{
    if (a.cost != b.cost)
        return a.cost < b.cost;
    if (a.distance != b.distance)
        return a.distance < b.distance;
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

static void try_vector(Block *block, int x, int y)
{
    const MotioninterpSearchRequest *request = block->request;
    const PlainSquare prediction =
        plain_prediction(request->reference, block->x, block->y, block->size, x, y);
    const int distortion = plain_distortion(request->metric, &block->source, &prediction, block->size);
    const int dx = x - block->centre.x, dy = y - block->centre.y;
    const Candidate candidate = {distortion + penalty(request, dx) + penalty(request, dy), abs(dx) + abs(dy),
                                 y, x, distortion};
    if (is_better(candidate, block->best))
        block->best = candidate;
}

static void try_around(Block *block, int x, int y, int range_x, int range_y, int step)
{
    for (int j = -range_y; j <= range_y; j++) {
        for (int i = -range_x; i <= range_x; i++)
            try_vector(block, x + i * step, y + j * step);
    }
}

static void search_block(Block *block, const MotioninterpVector *predictors, int count)
{
    const MotioninterpSearchRequest *request = block->request;
    const int range_x = setting(request->range_x, 16), range_y = setting(request->range_y, range_x);
    block->best = (Candidate){.cost = INT_MAX, .distortion = INT_MAX};
    if (count == 0)
        return;
    block->centre = predictors[0];
    block->source = plain_source(request->source, 0, block->x, block->y, block->size);
    for (int k = 0; k < count; k++)
        try_around(block, 4 * plain_clamp((predictors[k].x + 2) >> 2, -8000, 8000),
                   4 * plain_clamp((predictors[k].y + 2) >> 2, -8000, 8000), range_x, range_y, 4);
    if (request->precision != MOTIONINTERP_SEARCH_WHOLE_PIXEL)
        try_around(block, block->best.x, block->best.y, 1, 1, 2);
    if (request->precision == MOTIONINTERP_SEARCH_QUARTER_PIXEL)
        try_around(block, block->best.x, block->best.y, 1, 1, 1);
}

void plain_motion(const MotioninterpSearchRequest *request, PlainMacroblock macroblock)
{
    static const MotioninterpVector zero = {0, 0};
    const int m = macroblock.number, size = request->block_size ? (int)request->block_size : 16,
              side = 16 / size;
    const int count = !request->predictors ? 1
                      : request->predictor_count == MOTIONINTERP_SEARCH_PER_MACROBLOCK
                          ? plain_clamp(request->counts[m].predictors, 0, 8)
                          : (int)request->predictor_count;
    for (int i = 0; i < side * side; i++) {
        Block block = {request, macroblock.x + i % side * size, macroblock.y + i / side * size, size};
        search_block(&block, request->predictors ? request->predictors + 8 * m : &zero, count);
        const int index = request->layout == MOTIONINTERP_SEARCH_RASTER
                              ? (macroblock.row * side + i / side) * macroblock.columns * side +
                                    macroblock.column * side + i % side
                              : side * side * m + i;
        if (request->vectors)
            request->vectors[index] = (MotioninterpVector){(int16_t)block.best.x, (int16_t)block.best.y};
        if (request->distortions)
            request->distortions[index] = plain_saturated(block.best.distortion);
        if (request->costs)
            request->costs[index] = plain_saturated(block.best.cost);
    }
}

static PlainSquare predict_skip(const MotioninterpSearchRequest *request, int x, int y, int size, int index,
                                int direction)
{
    const MotioninterpPicture *forward = request->skip_forward ? request->skip_forward : request->reference;
    const MotioninterpVector *v = request->skip_vectors + (request->skip_backward ? 2 * index : index);
    if (direction == MOTIONINTERP_SKIP_BACKWARD)
        return plain_prediction(request->skip_backward, x, y, size, v[1].x, v[1].y);
    PlainSquare p0 = plain_prediction(forward, x, y, size, v[0].x, v[0].y);
    if (direction != MOTIONINTERP_SKIP_BOTH)
        return p0;
    const PlainSquare p1 = plain_prediction(request->skip_backward, x, y, size, v[1].x, v[1].y);
    const int w = setting(request->skip_weight, 32);
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++)
            p0.at[row][column] = ((64 - w) * p0.at[row][column] + w * p1.at[row][column] + 32) >> 6;
    }
    return p0;
}

void plain_skip(const MotioninterpSearchRequest *request, PlainMacroblock macroblock)
{
    const int m = macroblock.number, size = request->skip_block_size == 8 ? 8 : 16,
              blocks = size == 8 ? 4 : 1;
    const int count = request->skip_count == MOTIONINTERP_SEARCH_PER_MACROBLOCK
                          ? plain_clamp(request->counts[m].skip_candidates, 0, 8)
                          : (int)request->skip_count;
    for (int i = 0; i < blocks; i++) {
        const int x = macroblock.x + i % 2 * 8, y = macroblock.y + i / 2 * 8;
        const int direction = request->skip_backward ? request->skip_directions[m] >> 2 * i & 3 : 1;
        const PlainSquare source =
            plain_source(request->skip_source ? request->skip_source : request->source, 0, x, y, size);
        for (int k = 0; k < 8; k++) {
            const int index = (8 * m + k) * blocks + i;
            request->skip_distortions[index] = 65535;
            if (k >= count)
                continue;
            const PlainSquare prediction = predict_skip(request, x, y, size, index, direction);
            request->skip_distortions[index] =
                plain_saturated(plain_distortion(request->metric, &source, &prediction, size));
        }
    }
}

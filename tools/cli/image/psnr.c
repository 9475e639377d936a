#include "image/psnr.h"

#include <math.h>

_Static_assert((uint64_t)MOTIONINTERP_MAX_SIDE *UINT8_MAX *UINT8_MAX <= INT32_MAX, "a row's sum fits");

enum { MIDDLING_DEPTH = 12 };

static inline uint16_t deep_sample(const uint8_t *at, uint16_t mask)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return value & mask;
}

/* The loops for planes have the narrowest types that hold their values, so that they vectorise well. */
static uint64_t shallow_row(const uint8_t *a, const uint8_t *b, ptrdiff_t width)
{
    int32_t sum = 0;
    for (ptrdiff_t x = 0; x < width; x++) {
        const int16_t difference = (int16_t)(a[x] - b[x]);
        sum += difference * difference;
    }
    return (uint64_t)sum;
}

/* A run is as long as its sum is sure to fit. */
static uint64_t middling_row(const uint8_t *a, const uint8_t *b, ptrdiff_t width, uint16_t mask)
{
    enum { RUN = 1 << (31 - 2 * MIDDLING_DEPTH) };
    uint64_t total = 0;
    for (ptrdiff_t left = 0; left < width; left += RUN) {
        const ptrdiff_t end = left + RUN < width ? left + RUN : width;
        int32_t sum = 0;
        for (ptrdiff_t x = left; x < end; x++) {
            const int16_t difference = (int16_t)(deep_sample(a + 2 * x, mask) - deep_sample(b + 2 * x, mask));
            sum += difference * difference;
        }
        total += (uint64_t)sum;
    }
    return total;
}

static uint64_t deep_row(const uint8_t *a, const uint8_t *b, ptrdiff_t width, uint16_t mask)
{
    uint64_t sum = 0;
    for (ptrdiff_t x = 0; x < width; x++) {
        const uint16_t first = deep_sample(a + 2 * x, mask), second = deep_sample(b + 2 * x, mask);
        const uint16_t distance = (uint16_t)(first > second ? first - second : second - first);
        const uint32_t square = (uint32_t)distance * distance;
        sum += square;
    }
    return sum;
}

static uint64_t any_row(const Component *a, const Component *b, int y, uint16_t mask)
{
    uint64_t sum = 0;
    for (int x = 0; x < a->width; x++) {
        const int64_t difference = (int64_t)(sample_get(a, x, y) & mask) - (sample_get(b, x, y) & mask);
        sum += (uint64_t)(difference * difference);
    }
    return sum;
}

uint64_t squared_error(const Component *a, const Component *b)
{
    const uint16_t mask = (uint16_t)((1U << a->depth) - 1);
    uint64_t sum = 0;
    for (int y = 0; y < a->height; y++) {
        const uint8_t *first = a->data + y * a->stride, *second = b->data + y * b->stride;
        if (a->step == 1)
            sum += shallow_row(first, second, a->width);
        else if (a->step != 2 || a->depth == 8)
            sum += any_row(a, b, y, mask);
        else if (a->depth + a->low_bits <= MIDDLING_DEPTH)
            sum += middling_row(first, second, a->width, mask);
        else
            sum += deep_row(first, second, a->width, (uint16_t)(mask << a->low_bits)) >> (2 * a->low_bits);
    }
    return sum;
}

uint64_t luma_squared_error(const MotioninterpPicture *a, const MotioninterpPicture *b)
{
    Component first[MAX_COMPONENTS], second[MAX_COMPONENTS];
    picture_components(a, first);
    picture_components(b, second);
    return squared_error(first, second);
}

double psnr_of(uint64_t squares, double samples, double peak, double ceiling)
{
    return squares ? fmin(ceiling, 10 * log10(peak * peak / ((double)squares / samples))) : ceiling;
}

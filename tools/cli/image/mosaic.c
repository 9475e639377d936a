#include "image/mosaic.h"

#include <stdlib.h>
#include <strings.h>

static const char *const pattern_names[] = {
    [MOTIONINTERP_BAYER_RGGB] = "rggb",
    [MOTIONINTERP_BAYER_GRBG] = "grbg",
    [MOTIONINTERP_BAYER_GBRG] = "gbrg",
    [MOTIONINTERP_BAYER_BGGR] = "bggr",
};

uint32_t pattern_by_name(const char *text)
{
    for (uint32_t pattern = MOTIONINTERP_BAYER_RGGB; pattern <= MOTIONINTERP_BAYER_BGGR; pattern++) {
        if (strncasecmp(text, pattern_names[pattern], 4) == 0)
            return pattern;
    }
    return 0;
}

const char *pattern_name(uint32_t pattern)
{
    return pattern_names[pattern];
}

static uint16_t *row_of(const MotioninterpPicture *mosaic, uint32_t y)
{
    return (uint16_t *)((uint8_t *)mosaic->data[0] + y * mosaic->stride[0]);
}

void mosaic_swap_bytes(const MotioninterpPicture *mosaic)
{
    for (uint32_t y = 0; y < mosaic->height; y++) {
        uint16_t *row = row_of(mosaic, y);
        for (uint32_t x = 0; x < mosaic->width; x++)
            row[x] = __builtin_bswap16(row[x]);
    }
}

uint16_t mosaic_bits_used(const MotioninterpPicture *mosaic)
{
    uint16_t bits = 0;
    for (uint32_t y = 0; y < mosaic->height; y++) {
        const uint16_t *row = row_of(mosaic, y);
        for (uint32_t x = 0; x < mosaic->width; x++)
            bits |= row[x];
    }
    return bits;
}

bool mosaic_looks_swapped(const MotioninterpPicture *mosaic)
{
    int64_t upper_changes = 0, lower_changes = 0;
    for (uint32_t y = 0; y < mosaic->height; y++) {
        const uint16_t *row = row_of(mosaic, y);
        for (uint32_t x = 2; x < mosaic->width; x++) {
            upper_changes += abs((int8_t)((row[x] >> 8) - (row[x - 2] >> 8)));
            lower_changes += abs((int8_t)(row[x] - row[x - 2]));
        }
    }
    return lower_changes && upper_changes > lower_changes;
}

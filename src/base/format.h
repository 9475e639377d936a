/* The pixel formats as data. */
#ifndef MIP_BASE_FORMAT_H
#define MIP_BASE_FORMAT_H

#include <motioninterp/picture.h>

#include "base/message.h"

typedef struct MipFormat {
    const char *name;
    uint8_t planes;
    uint8_t component_count;
    bool rgb;
    bool high_bits; /* deep samples are aligned to the top of their 16 bits */
    MotioninterpComponent components[4];
} MipFormat;

typedef struct MipShape {
    uint32_t format, depth, width, height;
} MipShape;

/* Checks format, depth and size, and turns a depth of 0 into 8. `what` opens the message. */
MotioninterpStatus mip_shape_validate(const char *what, MipShape *shape, MotioninterpMessage *error);

/* NULL if there is no such format. */
const MipFormat *mip_format(uint32_t format);

static inline __attribute__((unused)) int mip_sample_bytes(uint32_t depth)
{
    return depth > 8 ? 2 : 1;
}

/* How far stored samples are shifted up: 6 for P010, else mostly 0. */
static inline __attribute__((unused)) int mip_sample_shift(const MipFormat *format, uint32_t depth)
{
    return format->high_bits && depth > 8 ? 16 - (int)depth : 0;
}

static inline __attribute__((unused)) int mip_subsampled(int size, int shift)
{
    return (size + (1 << shift) - 1) >> shift;
}

#endif

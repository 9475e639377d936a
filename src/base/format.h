/* The pixel formats as data. */
#ifndef MIP_BASE_FORMAT_H
#define MIP_BASE_FORMAT_H

#include <motioninterp/picture.h>

#include "base/message.h"

/* Where one of Y, U, V or R, G, B, A lies. */
typedef struct MipComponent {
    uint8_t plane;
    uint8_t offset;  /* samples before it in a pixel */
    uint8_t step;    /* samples from one pixel to the next */
    uint8_t shift_x; /* log2 of the subsampling */
    uint8_t shift_y;
} MipComponent;

typedef struct MipFormat {
    const char *name;
    uint8_t planes;
    uint8_t component_count;
    bool rgb;
    bool high_bits; /* deep samples are aligned to the top of their 16 bits */
    MipComponent components[4];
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

/* Samples of pictures in host memory, in any of the library's formats. */
#ifndef CLI_IMAGE_SAMPLES_H
#define CLI_IMAGE_SAMPLES_H

#include <stdbool.h>
#include <string.h>

#include <motioninterp/motioninterp.h>

/* Y, U, V, A, or R, G, B, A: always in this order, wherever they lie in memory. */
typedef struct Component {
    uint8_t *data;
    int64_t stride;
    int step; /* bytes from a sample to the next */
    int width, height;
    int shift_x, shift_y; /* subsampling */
    int depth;
    int low_bits; /* unused bits below the value */
} Component;

enum { MAX_COMPONENTS = 4 };

/* Returns how many there are. Only the format, depth and size need be set to ask about sizes. */
int picture_components(const MotioninterpPicture *picture, Component components[MAX_COMPONENTS]);

bool format_is_rgb(uint32_t format);
/* Neither RGB nor grey. */
bool format_has_chroma(uint32_t format);
bool format_has_alpha(uint32_t format);

/* True also for a format without alpha. */
bool picture_is_opaque(const MotioninterpPicture *picture);

/* The bytes of all planes, without padding. */
size_t picture_bytes(const MotioninterpPicture *picture);

/* Lays all planes out from the start of the first, without padding, as they lie in a file. */
void picture_close_up(MotioninterpPicture *picture);

/* Gives a described picture zeroed host memory without padding. It needs no context, so any thread may. */
bool picture_create(MotioninterpPicture *picture);
void picture_destroy(MotioninterpPicture *picture);

/* Copies `from` into the top left of `to`. Both have their strides set. */
void picture_copy(const MotioninterpPicture *to, const MotioninterpPicture *from);

/* A view of a rectangle, whose corner lies on the chroma grid. */
MotioninterpPicture picture_crop(const MotioninterpPicture *picture, int x, int y, int width, int height);

/* How stored frames are shown: rows and columns swapped or not, and then mirrored. */
typedef struct Orientation {
    bool transposed, flip_x, flip_y;
} Orientation;
/* By the number that EXIF and TIFF have for it. */
Orientation orientation_by_exif(int64_t number);
bool orientation_turns(Orientation orientation);
/* Copies `from` to `to`, which has the same format and the size that `orientation` gives. */
void picture_orient(const MotioninterpPicture *to, const MotioninterpPicture *from, Orientation orientation);

static inline unsigned sample_get(const Component *component, int x, int y)
{
    const uint8_t *at = component->data + y * component->stride + (ptrdiff_t)x * component->step;
    if (component->depth == 8)
        return *at;
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return (unsigned)value >> component->low_bits;
}

static inline void sample_put(const Component *component, int x, int y, unsigned value)
{
    uint8_t *at = component->data + y * component->stride + (ptrdiff_t)x * component->step;
    const uint16_t stored = (uint16_t)(value << component->low_bits);
    if (component->depth == 8)
        *at = (uint8_t)value;
    else
        memcpy(at, &stored, sizeof stored);
}

#endif

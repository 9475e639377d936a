/* Reduces frames to 255 colours and transparency. A palette is made for the first frame, and kept for as long
 * as it serves, so that still parts of the picture do not flicker. */
#ifndef CLI_IMAGE_PALETTE_H
#define CLI_IMAGE_PALETTE_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

enum { PALETTE_COLOURS = 255, TRANSPARENT_INDEX = PALETTE_COLOURS };

typedef struct Palette Palette;

typedef struct IndexedPicture {
    uint8_t *indices;
    int stride;
    uint32_t *colours; /* PALETTE_COLOURS of 0xAARRGGBB */
    bool has_transparency, has_new_colours;
} IndexedPicture;

/* NULL after a failure. Free it with free(). */
Palette *palette_create(void);
/* `from` is 8-bit RGBA, and a pixel under half opaque becomes transparent. Give the first three fields of
 * `to`. */
void palette_apply(Palette *palette, IndexedPicture *to, const MotioninterpPicture *from);

#endif

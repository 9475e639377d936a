/* Bayer patterns, and the samples of a mosaic: a grey picture in host memory, with its stride set. */
#ifndef CLI_IMAGE_MOSAIC_H
#define CLI_IMAGE_MOSAIC_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

/* The MotioninterpBayerPattern that `text` starts with, such as "rggb" in either case; else 0. */
uint32_t pattern_by_name(const char *text);
const char *pattern_name(uint32_t pattern);

/* These three are for samples of two bytes. */
void mosaic_swap_bytes(const MotioninterpPicture *mosaic);
/* All samples, joined by OR. */
uint16_t mosaic_bits_used(const MotioninterpPicture *mosaic);
/* Whether the upper byte is the one that changes most between neighbours of one colour, as the lower should
 * be. False if the lower never changes, as with 8 bits at the top of 16. */
bool mosaic_looks_swapped(const MotioninterpPicture *mosaic);

#endif

/* The lossless process of JPEG (ITU-T T.81, annex H), with Huffman codes and without subsampling. */
#ifndef CLI_IO_DNG_LOSSLESS_JPEG_H
#define CLI_IO_DNG_LOSSLESS_JPEG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Decodes the first `count` samples, in the order of the stream: a DNG's tile has the same samples as its
 * JPEG, but seldom the same rows. False, without a message, if it is damaged, shorter or of another kind. */
bool lossless_jpeg_decode(const uint8_t *bytes, size_t size, uint16_t *samples, size_t count);

#endif

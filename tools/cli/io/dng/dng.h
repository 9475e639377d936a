/* Reads the Bayer mosaic of a DNG, cropped and upright, with its samples in their own units. FFmpeg's decoder
 * gives the thumbnail of most files, rescales by one black level, and drops the crop and the colours. */
#ifndef CLI_IO_DNG_DNG_H
#define CLI_IO_DNG_DNG_H

#include "io/formats.h"

/* Whether a regular file that starts like a TIFF is one, or is too short to tell. */
bool is_dng(FILE *file);
VideoReader *dng_reader_open(FILE *file, const char *name);

#endif

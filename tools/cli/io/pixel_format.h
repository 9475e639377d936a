/* The names of layouts, which are FFmpeg's. */
#ifndef CLI_IO_PIXEL_FORMAT_H
#define CLI_IO_PIXEL_FORMAT_H

#include "io/video.h"

/* The valid names in words, for a message. */
extern const char pixel_format_names[];

/* Sets `format`, `depth` and `green_first`, or how a mosaic lies. False, without a message, for an
 * unknown name. */
bool pixel_format_parse(const char *name, InputOptions *options);

enum { PIXEL_FORMAT_NAME_BYTES = 24 };
/* The name that FFmpeg has for the layout, if it has the layout; else possibly empty. */
void pixel_format_name(uint32_t format, uint32_t depth, char name[PIXEL_FORMAT_NAME_BYTES]);

#endif

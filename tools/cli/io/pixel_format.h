/* The names of raw layouts. */
#ifndef CLI_IO_PIXEL_FORMAT_H
#define CLI_IO_PIXEL_FORMAT_H

#include "io/video.h"

/* The valid names in words, for a message. */
extern const char pixel_format_names[];

/* Sets `format`, `depth` and `green_first`. False, without a message, for an unknown name. */
bool pixel_format_parse(const char *name, InputOptions *options);

#endif

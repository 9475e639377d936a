/* FFmpeg reads MP4, AVI, FLV and ASF files that end between two packets as if they were whole. Their headers
 * tell.
 */
#ifndef CLI_IO_FFMPEG_EXTENT_H
#define CLI_IO_FFMPEG_EXTENT_H

#include "io/ffmpeg/libav.h"

/* The least length in bytes that a file with this start claims for itself; 0 if it makes no claim. `size` is
 * at least 12. */
int64_t stated_extent(const AVFormatContext *format, const uint8_t *head, size_t size);

#endif

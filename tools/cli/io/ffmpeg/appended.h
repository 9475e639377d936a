/* Of MP4, FLV or ASF files that were joined with cat, FFmpeg may read the first and then end as if that were
 * all. */
#ifndef CLI_IO_FFMPEG_APPENDED_H
#define CLI_IO_FFMPEG_APPENDED_H

#include "io/ffmpeg/demuxer.h"

/* Once the packets have run out: whether the file's first bytes come again behind the last of them. False for
 * a pipe. */
bool ends_in_unread_file(const Demuxer *demuxer);

#endif

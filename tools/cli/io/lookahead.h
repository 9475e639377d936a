/* Looking into a video before it is converted, in a pipe as well as in a file. */
#ifndef CLI_IO_LOOKAHEAD_H
#define CLI_IO_LOOKAHEAD_H

#include "io/video.h"

/* Before the first read: a second reader of the same frames, which `reader` will deliver all the same. It
 * says nothing of damage. The frames of a pipe have to be kept meanwhile, so there it ends after 256 MB.
 * Close it before `reader` is used again. NULL after a failure. */
VideoReader *video_reader_scout(VideoReader *reader);

/* As video_reader_seek(), but where that stops short or cannot move, this reads on until just `preroll`
 * frames are left before the last one whose timestamp is at most `timestamp`. */
bool video_reader_skip(VideoReader *reader, int64_t timestamp, uint32_t preroll);

#endif

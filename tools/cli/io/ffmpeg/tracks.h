/* All that goes from one container to the next beside the video: sound, subtitles, chapters, fonts, cover
 * art. */
#ifndef CLI_IO_FFMPEG_TRACKS_H
#define CLI_IO_FFMPEG_TRACKS_H

#include "io/ffmpeg/muxer.h"
#include "io/ffmpeg/read.h"

typedef struct Tracks Tracks;

/* Adds the streams to `muxer`, which has not started. What it cannot hold is left out with a warning. `edit`
 * may be NULL. NULL after a failure. */
Tracks *tracks_open(Muxer *muxer, ContainerReader *source, const Edit *edit);
/* Whether any of them is sound or subtitles. */
bool tracks_are_timed(const Tracks *tracks);
/* How long after the start of the output the video must start to stay in sync, in microseconds. */
int64_t tracks_video_delay(const Tracks *tracks);
/* Writes what the source has read, up to a little beyond `time`, in microseconds from the first frame of the
 * output. */
bool tracks_write(Tracks *tracks, int64_t time);
/* After the last frame has been written. */
bool tracks_finish(Tracks *tracks);
/* Accepts NULL. */
void tracks_free(Tracks *tracks);

#endif

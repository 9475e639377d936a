/* The times of frames that need not be evenly spaced. Encoders count frames all the same, since some know
 * only a few fixed rates, and their packets get the real times afterwards. */
#ifndef CLI_IO_FFMPEG_FRAME_TIMES_H
#define CLI_IO_FFMPEG_FRAME_TIMES_H

#include "io/ffmpeg/libav.h"
#include "io/video.h"

enum { FRAME_TIMES_WINDOW = 1024 }; /* frames: more than any encoder holds back */

/* Start it zeroed. Times are in ticks of the stream. */
typedef struct FrameTimes {
    int64_t starts[FRAME_TIMES_WINDOW], durations[FRAME_TIMES_WINDOW];
    int64_t count;
} FrameTimes;

/* A tick that serves the video's timestamps and its nominal frames, or 0/0 if `kind` has a fixed rate. */
AVRational frame_times_tick(const AVOutputFormat *kind, const VideoInfo *info, AVRational period);

/* Returns the frame's time. */
int64_t frame_times_add(FrameTimes *times, const Showing *showing, AVRational tick, AVRational period);
/* For a packet whose times count frames. */
void frame_times_apply(const FrameTimes *times, AVPacket *packet, AVRational tick, AVRational period);

#endif

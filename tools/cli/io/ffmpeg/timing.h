/* The rate and the length of a container's video. */
#ifndef CLI_IO_FFMPEG_TIMING_H
#define CLI_IO_FFMPEG_TIMING_H

#include "image/info.h"
#include "io/ffmpeg/demuxer.h"

/* Zero unless both parts are positive. */
MotioninterpRational known_ratio(AVRational ratio);

/* Sets the rate, the time base and the length, before any packet is taken. Returns the ticks of a frame, at
 * least 1. */
int64_t describe_timing(Demuxer *demuxer, VideoInfo *info);
/* The timestamp at which the video ends, in formats that state it better than the last packet does; else
 * AV_NOPTS_VALUE. */
int64_t stated_end(const Demuxer *demuxer);

#endif

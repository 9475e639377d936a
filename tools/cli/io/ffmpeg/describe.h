/* What a container and its first frame say about the video. */
#ifndef CLI_IO_FFMPEG_DESCRIBE_H
#define CLI_IO_FFMPEG_DESCRIBE_H

#include "image/samples.h"
#include "io/ffmpeg/demuxer.h"
#include "io/video.h"

/* Still images have no rate or timestamps of their own. */
bool holds_images(const Demuxer *demuxer);
/* Sets the rate, the time base and the length. Returns the ticks of a frame, at least 1. */
int64_t describe_timing(const Demuxer *demuxer, VideoInfo *info);
/* Sets all else but the first timestamp, for frames that will be delivered as they are or `transposed`. */
void describe_picture(const Demuxer *demuxer, AVFrame *frame, bool transposed, VideoInfo *info);
Orientation stated_orientation(const AVStream *video);

#endif

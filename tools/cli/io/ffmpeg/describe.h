/* What a container and its first frame say about the picture. */
#ifndef CLI_IO_FFMPEG_DESCRIBE_H
#define CLI_IO_FFMPEG_DESCRIBE_H

#include "image/samples.h"
#include "io/ffmpeg/demuxer.h"
#include "io/video.h"

/* Sets all but the times, for frames that will be delivered as they are or `transposed`. */
void describe_picture(const Demuxer *demuxer, AVFrame *frame, bool transposed, VideoInfo *info);
/* What the container states, or else the frame, in EXIF or in an SEI message. */
Orientation stated_orientation(const AVStream *video, const AVFrame *frame, Turning turning);

/* 'p', 't' or 'b', as the frame or else its container says; 0 for an image. */
char stated_interlace(const Demuxer *demuxer, const AVFrame *frame);

#endif

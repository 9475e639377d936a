/* The two fields of an interlaced picture: its even rows and its odd ones, in every plane. */
#ifndef CLI_IMAGE_FIELDS_H
#define CLI_IMAGE_FIELDS_H

#include "image/info.h"

/* For an `interlace` of VideoInfo or FrameStamp. */
bool is_interlaced(char interlace);

/* Whether each field is a picture of the same format, and both are of one size. */
bool video_splits_into_fields(const VideoInfo *info);
/* Both of the above. */
bool video_has_fields(const VideoInfo *info);
VideoInfo video_of_field(const VideoInfo *info);

/* A view of the top (0) or bottom (1) field of such a picture, in any memory. */
MotioninterpPicture picture_field(const MotioninterpPicture *picture, int parity);

#endif

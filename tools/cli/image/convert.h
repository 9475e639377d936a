/* The conversions that need no other library. Files get theirs through io/converter.h. */
#ifndef CLI_IMAGE_CONVERT_H
#define CLI_IMAGE_CONVERT_H

#include "image/info.h"

/* Converts `from`, which `source` describes, to `to`, which `target` describes; both are in host memory.
 * Scaling is bilinear, and alpha that `from` lacks is opaque. Between RGB and YUV it knows BT.601, BT.709 and
 * YCgCo; from YUV to YUV the matrix stays. */
bool picture_convert(const MotioninterpPicture *to, const VideoInfo *target, const MotioninterpPicture *from,
                     const VideoInfo *source);

#endif

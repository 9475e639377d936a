/* Plain conversions between pictures in host memory. */
#ifndef CLI_IMAGE_CONVERT_H
#define CLI_IMAGE_CONVERT_H

#include "image/info.h"

/* Converts `from`, whose matrix, range and maxval `source` gives, to the format, depth and size of `to`.
 * Scaling is bilinear. YUV keeps its matrix and range; YUV made from RGB is BT.601, in the limited range;
 * grey made from YUV is its luma. The result uses the whole depth of `to`, and alpha that `from` lacks is
 * opaque. */
bool picture_convert(const MotioninterpPicture *to, const MotioninterpPicture *from, const VideoInfo *source);

/* What `source` becomes by that conversion. */
VideoInfo video_converted(const VideoInfo *source, uint32_t format, uint32_t depth);

#endif

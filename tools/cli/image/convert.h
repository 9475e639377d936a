/* The conversions that need no other library. Files get theirs through io/converter.h. */
#ifndef CLI_IMAGE_CONVERT_H
#define CLI_IMAGE_CONVERT_H

#include "image/info.h"

/* Converts `from`, which `source` describes, to `to`, which `target` describes; both are in host memory.
 * Scaling is bilinear, and alpha that `from` lacks is opaque. Between RGB and YUV it knows the matrices that
 * have a matrix_name(); from YUV to YUV the matrix stays. */
bool picture_convert(const MotioninterpPicture *to, const VideoInfo *target, const MotioninterpPicture *from,
                     const VideoInfo *source);
/* The same for a grey `target` of the source's size, which gets the luma of its own matrix. Full-range
 * samples are stretched to another depth, not shifted. */
bool picture_luma(const MotioninterpPicture *to, const VideoInfo *target, const MotioninterpPicture *from,
                  const VideoInfo *source);

/* Of a result of video_matrix(), such as "BT.709". NULL for one that cannot be converted here. */
const char *matrix_name(uint32_t code);

#endif

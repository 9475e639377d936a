/* Two videos side by side: on the left the source, each frame shown until the next is due. */
#ifndef CLI_IMAGE_COMPARISON_H
#define CLI_IMAGE_COMPARISON_H

#include "image/info.h"

/* Sets `joined` to the video that holds two of `single`. False if it would be too large. */
bool comparison_info(const VideoInfo *single, VideoInfo *joined);
/* The part of a joined picture that shows the source (`side` 0) or the result (`side` 1). */
MotioninterpPicture comparison_side(const MotioninterpPicture *joined, const VideoInfo *single, int side);
/* Fills all that lies left of the result. */
void comparison_show_source(const MotioninterpPicture *joined, const MotioninterpPicture *source);

#endif

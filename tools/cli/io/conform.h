/* Brings the luma of several videos to one size and one set of levels, so that they can be compared. */
#ifndef CLI_IO_CONFORM_H
#define CLI_IO_CONFORM_H

#include "io/video.h"

typedef struct CommonLuma {
    /* Grey, unless all the videos keep their samples in the high bits. It has a range and a matrix. */
    VideoInfo info;
    bool knows_range, knows_matrix; /* else they are only what is usual, and no reason to change YUV */
    bool ignores_tags;
} CommonLuma;

/* That of the first video, the reference. If it is RGB, the first that is not gives the range and matrix. */
CommonLuma common_luma(VideoReader *const *readers, size_t count, bool ignores_tags);

enum { CONVERSION_BYTES = 256 };

/* Leaves a reader whose first plane is that luma already. Any other is replaced by one that owns it and
 * converts as it reads. `conversion` says what is done, and is empty if nothing is. */
bool conform(VideoReader **reader, const CommonLuma *luma, char conversion[CONVERSION_BYTES]);

/* Speaks of the differences that conform() leaves. Call it first. */
void conform_tell_of_rest(const VideoReader *reference, const VideoReader *rendition, const CommonLuma *luma);

#endif

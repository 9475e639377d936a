/* The memory and the passes of motion blur. It knows nothing of timestamps, and all of it stays where the
 * backend computes. All calls run inside mip_enter(); driver failures show in mip_leave(). */
#ifndef MIP_INTERPOLATE_SHUTTER_H
#define MIP_INTERPOLATE_SHUTTER_H

#include "interpolate/drawing.h"

typedef struct MipShutter {
    MipDrawing *drawing;
    MipFrame subframe;
    MipLightSums sums;
    MipPace *pace;
    MipBuffer memory, fetched_pace;
    MipFence fetched;
} MipShutter;

/* `shutter` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_shutter_init(MipShutter *shutter, MipDrawing *drawing, bool full_range);
void mip_shutter_free(MipShutter *shutter);

/* Of an analysed pair. Waits for the GPU. */
MipPace mip_shutter_pace(const MipShutter *shutter, MipPair pair);

/* Draws a sub-frame, and adds it to the sums or begins them with it. */
void mip_shutter_expose(const MipShutter *shutter, const MipDrawRequest *request, int weight, bool is_first);

/* Writes out the mean of sub-frames whose weights sum to `weight`, at most MIP_MOST_EXPOSURE. */
void mip_shutter_develop(const MipShutter *shutter, int weight, const MotioninterpPicture *picture);

#endif

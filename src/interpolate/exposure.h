/* Which sub-frames make a blurred frame. An exposure goes through the window pair by pair as frames arrive,
 * so that it may be of any length. */
#ifndef MIP_INTERPOLATE_EXPOSURE_H
#define MIP_INTERPOLATE_EXPOSURE_H

#include "interpolate/shutter.h"
#include "interpolate/timeline.h"

/* A zeroed one has not begun. */
typedef struct MipExposure {
    MipInstant instant;
    MipTime reached;
    bool is_closed;
    int weight; /* in the shutter's sums; 0 at the end if the shot has no motion to show at that time */
    MotioninterpFrameInfo info;
} MipExposure;

/* Begins an exposure, or goes on with it if the instant is the same. False if it needs more frames. */
bool mip_expose(MipExposure *exposure, MipInstant instant, MipWindow *window, const MipShutter *shutter);

#endif

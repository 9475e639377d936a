/* The sequence of output times, and which of the window's frames make each of them. */
#ifndef MIP_INTERPOLATE_TIMELINE_H
#define MIP_INTERPOLATE_TIMELINE_H

#include "interpolate/drawing.h"

/* How to make an output frame: draw `request` if its kind is MOTIONINTERP_FRAME_INTERPOLATED, which here
 * includes cuts, and else copy the slot request.pair.earlier. */
typedef struct MipOutput {
    MotioninterpFrameInfo info;
    MipDrawRequest request;
    uint64_t later_tag;
} MipOutput;

/* Resets the window, sets the range and fills in its results. */
MotioninterpStatus mip_timeline_seek(MipWindow *window, MotioninterpRange *range);

/* Plans the frame at the window's cursor, and moves that on by a period. Returns OK, AGAIN or END. */
MotioninterpStatus mip_timeline_pull(MipWindow *window, MipOutput *output);

#endif

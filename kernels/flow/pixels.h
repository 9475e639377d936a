/* A vector and a confidence for each pixel. An item is a stretch of MIP_STRETCH pixels of one row. */
#ifndef MIP_KERNELS_FLOW_PIXELS_H
#define MIP_KERNELS_FLOW_PIXELS_H

#include "kernels/motion/field.h"

typedef struct MipFlowPixelsArgs {
    MipField blocks;
    int direction, width;
    MipPlane vectors, confidence; /* either may be without data */
} MipFlowPixelsArgs;

MIP_SHARED void mip_pass_flow_pixels(const MipFlowPixelsArgs *args, MipItem item)
{
    const int direction = args->direction;
    MIP_SHARE_STRETCH (x, item, args->width) {
        const MipVector place = mip_vector(x, item.y);
        const MipVector ahead = mip_vector_of(mip_motion_at(args->blocks, direction, place));
        const MipVector v = mip_times(ahead, direction ? -1 : 1);
        const MipVector end = mip_add(place, mip_whole_pixels(v));
        const int apart = mip_distance(ahead, mip_vector_of(mip_motion_at(args->blocks, !direction, end)));
        if (args->vectors.data) {
            float *pair = (float *)mip_row(args->vectors, item.y) + 2 * x;
            pair[0] = (float)v.x / MIP_PIXEL;
            pair[1] = (float)v.y / MIP_PIXEL;
        }
        if (args->confidence.data)
            mip_row(args->confidence, item.y)[x] = (uint8_t)(255 * MIP_PIXEL / (MIP_PIXEL + apart));
    }
}

#endif

/* What all methods produce. Needs MipLanes (lanes.h). */
#ifndef MIP_KERNELS_DEMOSAIC_PIXEL_H
#define MIP_KERNELS_DEMOSAIC_PIXEL_H

#include "kernels/common/integers.h"

typedef struct MipSitePixel {
    MipLanes own; /* red or blue, whichever the mosaic has in this row */
    MipLanes green;
    MipLanes other;
} MipSitePixel;

MIP_SHARED MipLanes lanes_clip(MipLanes value, MipLanes maximum)
{
    return lanes_max(lanes_min(value, maximum), lanes_of(0));
}

#endif

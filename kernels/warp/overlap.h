/* Overlapped windows. Each block covers a window of `overlap` blocks a side, 2 or 3. Taking every overlap-th
 * block each way gives windows that tile the picture: a layer. */
#ifndef MIP_KERNELS_WARP_OVERLAP_H
#define MIP_KERNELS_WARP_OVERLAP_H

#include "kernels/common/integers.h"

enum { MIP_MAX_OVERLAP = 3 };

/* Along one axis: the block of layer `phase` whose window covers a pixel, and the pixel's place in it. */
typedef struct MipOverlapPlace {
    int block, offset;
} MipOverlapPlace;

MIP_SHARED MipOverlapPlace mip_overlap_place(int block_shift, int overlap, int phase, int position)
{
    const int shifted = position + ((overlap - 1) << block_shift >> 1), last = shifted >> block_shift;
    const int back = overlap == 3 ? (last + 3 - phase) % 3 : (last - phase) & 1;
    const MipOverlapPlace place = {last - back, shifted - (last - back) * (1 << block_shift)};
    return place;
}

MIP_SHARED int mip_overlap_scale(int side)
{
    return (255 << 16) / (side * side);
}

/* A parabola over a window of `side` pixels, at most 255. `scale` is mip_overlap_scale(side). */
MIP_SHARED int mip_overlap_weight(int offset, int side, int scale)
{
    return (2 * offset + 1) * (2 * (side - offset) - 1) * scale >> 16;
}

#endif

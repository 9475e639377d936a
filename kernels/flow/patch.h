/* Patches: the 8x8 pixels around a cell, by which it is matched. */
#ifndef MIP_KERNELS_FLOW_PATCH_H
#define MIP_KERNELS_FLOW_PATCH_H

#include "kernels/flow/cells.h"
#include "kernels/flow/sums.h"

#ifndef MIP_PATCH_COST
#define MIP_PATCH_DIFFERENCES mip_patch_differences
#define MIP_PATCH_COST mip_patch_cost
#define MIP_PATCH_MOMENTS mip_patch_moments
#endif

/* A level of the earlier and the later picture. */
typedef struct MipFlowLuma {
    MipSurface pictures[2];
} MipFlowLuma;

/* `v` is in 1/16 pixel. Both patches get `margin` pixels around them, and `b` one more for its fraction. */
MIP_SHARED_INLINE MipPatchPair mip_patch_pair(const MipFlowLuma *luma, int direction, MipVector centre,
                                              MipVector v, int margin)
{
    const MipSurface from = luma->pictures[direction];
    const MipVector whole = mip_vector(v.x >> 4, v.y >> 4);
    const MipVector wanted = mip_vector(centre.x - MIP_FLOW_PATCH / 2, centre.y - MIP_FLOW_PATCH / 2);
    const MipVector least = mip_vector(margin + mip_max(-whole.x, 0), margin + mip_max(-whole.y, 0));
    const MipVector most = mip_vector(from.width - MIP_FLOW_PATCH - margin - mip_max(whole.x + 1, 0),
                                      from.height - MIP_FLOW_PATCH - margin - mip_max(whole.y + 1, 0));
    MipPatchPair pair = {from.data, luma->pictures[!direction].data, from.stride, v.x & 15, v.y & 15,
                         INT32_MAX};
    if (least.x > most.x || least.y > most.y)
        return pair;
    const int x = mip_clamp(wanted.x, least.x, most.x), y = mip_clamp(wanted.y, least.y, most.y);
    pair.a += y * from.stride + x;
    pair.b += (y + whole.y) * from.stride + x + whole.x;
    pair.nudge = mip_max(mip_abs(x - wanted.x), mip_abs(y - wanted.y));
    return pair;
}

MIP_SHARED MipVector mip_cell_centre(MipItem item)
{
    return mip_vector(MIP_FLOW_CELL * item.x + MIP_FLOW_CELL / 2, MIP_FLOW_CELL * item.y + MIP_FLOW_CELL / 2);
}

MIP_SHARED MipVector mip_sixteenths(MipVector v)
{
    return mip_scale(v, MIP_PIXEL, MIP_FLOW_BITS);
}

/* For bilinear matching on the cells' own level. */
MIP_SHARED_INLINE MipPatchPair mip_cell_patches(const MipFlowLuma *luma, MipItem item, MipVector v)
{
    return mip_patch_pair(luma, item.z, mip_cell_centre(item), mip_sixteenths(v), 0);
}

#endif

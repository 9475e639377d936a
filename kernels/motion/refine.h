/* The sub-pixel step. An item is a block, z its direction. */
#ifndef MIP_KERNELS_MOTION_REFINE_H
#define MIP_KERNELS_MOTION_REFINE_H

#include "kernels/motion/sums.h"

typedef struct MipRefineArgs {
    MipField searched, out;
    const MipMoments *moments; /* at the searched vectors */
    int precision_shift;       /* vectors are rounded to multiples of 2^precision_shift */
    int limit;
} MipRefineArgs;

/* A Lucas-Kanade step of at most a pixel, coupled to the edge neighbours so that blocks without texture
 * follow those with it. */
MIP_SHARED MipMotion mip_refined(const MipRefineArgs *args, MipItem item)
{
    const int index = mip_block_index(args->out.grid, item.z, item.x, item.y);
    const MipMotion own = args->searched.blocks[index];
    const MipVector v = mip_vector_of(own);
    const MipMoments moments = args->moments[index];
    const int half_squared = MIP_HALF_PULL_DISTANCE * MIP_HALF_PULL_DISTANCE;
    int stiffness = MIP_OWN_PULL;
    MipVector force = mip_vector(-moments.xd, -moments.yd);
    MIP_FLATTEN
    for (int i = 0; i < MIP_EDGE_NEIGHBOURS; i++) {
        const MipMotion beside =
            mip_block(args->searched, item.z, item.x + mip_neighbour(i).x, item.y + mip_neighbour(i).y);
        const MipVector towards = mip_subtract(mip_vector_of(beside), v);
        const int apart = mip_min(mip_length(towards), 1 << 12);
        const int pull = MIP_NEIGHBOUR_PULL * half_squared / (half_squared + apart * apart);
        stiffness += pull;
        force = mip_add(force, mip_times(towards, pull));
    }
    /* The entries stay below 2^19 and the forces below 2^25. */
    const int64_t xx = moments.xx + stiffness, yy = moments.yy + stiffness, xy = moments.xy;
    const int64_t determinant = xx * yy - xy * xy;
    const MipVector step = mip_vector((int)mip_round_divide(yy * force.x - xy * force.y, determinant),
                                      (int)mip_round_divide(xx * force.y - xy * force.x, determinant));
    const MipVector rounded = mip_scale(mip_add(v, mip_limit(step, MIP_PIXEL)), 1, args->precision_shift);
    return mip_motion(mip_limit(mip_times(rounded, 1 << args->precision_shift), args->limit), own.cost);
}

MIP_SHARED void mip_pass_refine(const MipRefineArgs *args, MipItem item)
{
    args->out.blocks[mip_block_index(args->out.grid, item.z, item.x, item.y)] = mip_refined(args, item);
}

#endif

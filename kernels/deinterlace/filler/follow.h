/* Where each block of the field's luma lies in the fields around it. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_FOLLOW_H
#define MIP_KERNELS_DEINTERLACE_FILLER_FOLLOW_H

#include "kernels/deinterlace/filler/sheet.h"
#include "kernels/motion/field.h"

typedef struct MipFollowArgs {
    /* Of the pair that leads to each other field; without blocks if that may not be used. */
    MipField pairs[MIP_OTHER_FIELDS];
    MipField out; /* a layer for each other field */
    uint32_t *changed;
} MipFollowArgs;

/* Away from the field that is filled. */
MIP_SHARED MipMotion mip_step_to(const MipFollowArgs *args, int other, MipVector place)
{
    const MipField pair = args->pairs[other];
    const int shift = mip_picture_shift(pair.grid);
    return mip_forward_motion(pair, false,
                              mip_block(pair, other % 2 == MIP_BEFORE, place.x >> shift, place.y >> shift));
}

/* Chains the pairs' vectors. An item is a block, z the other field. */
MIP_SHARED void mip_pass_follow(const MipFollowArgs *args, MipItem item)
{
    if (item.x + item.y == 0 && item.z < 2)
        args->changed[item.z] = 0;
    MipMotion motion = {0, 0, 0};
    if (args->pairs[item.z].blocks) {
        const MipVector centre = mip_block_centre(args->out.grid, item.x, item.y);
        motion = mip_step_to(args, item.z % 2, centre);
        if (item.z >= MIP_FAR_BEFORE) {
            const MipVector first = mip_vector_of(motion);
            const MipMotion second = mip_step_to(args, item.z, mip_add(centre, mip_whole_pixels(first)));
            motion = mip_motion(mip_add(first, mip_vector_of(second)), mip_max(motion.cost, second.cost));
        }
    }
    args->out.blocks[mip_block_index(args->out.grid, item.z, item.x, item.y)] = motion;
}

#endif

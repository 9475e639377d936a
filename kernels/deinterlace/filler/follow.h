/* Where each block of the field's luma lies in the fields around it. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_FOLLOW_H
#define MIP_KERNELS_DEINTERLACE_FILLER_FOLLOW_H

#include "kernels/deinterlace/filler/sheet.h"
#include "kernels/motion/field.h"

enum { MIP_ALIKE_MOTION = 24 }; /* in 1/16 pixel; a vector further off is that of something else */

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
    return mip_forward_motion(
        pair, false, mip_block(pair, other % 2 == MIP_FIELD_BEFORE, place.x >> shift, place.y >> shift));
}

MIP_SHARED MipMotion mip_chain_to(const MipFollowArgs *args, int other, MipVector place)
{
    const MipMotion first = mip_step_to(args, other % 2, place);
    if (other < MIP_FAR_BEFORE)
        return first;
    const MipMotion second = mip_step_to(args, other, mip_add(place, mip_whole_pixels(mip_vector_of(first))));
    return mip_motion(mip_add(mip_vector_of(first), mip_vector_of(second)), mip_max(first.cost, second.cost));
}

/* Aliases make each block's vector err in its own way, so it becomes the mean of those around it that move
 * alike. */
MIP_SHARED MipMotion mip_steadied(const MipFollowArgs *args, int other, MipVector place)
{
    const MipMotion own = mip_chain_to(args, other, place);
    MipVector pull = mip_vector(0, 0);
    int total = MIP_ALIKE_MOTION;
    MIP_FLATTEN
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const MipMotion beside =
            mip_chain_to(args, other, mip_add(place, mip_times(mip_neighbour(i), MIP_TRACK_SIDE)));
        const MipVector towards = mip_subtract(mip_vector_of(beside), mip_vector_of(own));
        const int weight = mip_max(MIP_ALIKE_MOTION - mip_length(towards), 0);
        pull = mip_add(pull, mip_times(towards, weight));
        total += weight;
    }
    const MipVector step =
        mip_vector((int)mip_round_divide(pull.x, total), (int)mip_round_divide(pull.y, total));
    return mip_motion(mip_add(mip_vector_of(own), step), own.cost);
}

/* An item is a block, z the other field. */
MIP_SHARED void mip_pass_follow(const MipFollowArgs *args, MipItem item)
{
    if (item.x + item.y == 0 && item.z < 2)
        args->changed[item.z] = 0;
    args->out.blocks[mip_block_index(args->out.grid, item.z, item.x, item.y)] =
        args->pairs[item.z].blocks
            ? mip_steadied(args, item.z, mip_block_centre(args->out.grid, item.x, item.y))
            : mip_motion(mip_vector(0, 0), 0);
}

#endif

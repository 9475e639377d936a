/* Lays one component of the frames around a frame over it, following the vectors from pair to pair. An item
 * is a patch; z: the side, or the frame itself. */
#ifndef MIP_KERNELS_DENOISE_ALIGN_H
#define MIP_KERNELS_DENOISE_ALIGN_H

#include "kernels/denoise/noise.h"

#ifndef MIP_SAMPLE_PATCH
#define MIP_SAMPLE_PATCH mip_sample_patch
#endif

enum {
    MIP_NOISY = 0,
    MIP_PILOT = 1, /* a frame after the first stage */
    MIP_OWN_FRAME = 2,
    MIP_STACK_FRAMES = 2 * MIP_MOST_NEIGHBOURS + 1,
    MIP_STACK_MARGIN = MIP_DCT_SIDE,
};

/* Planes at the working depth, one after the other, with a margin for the blocks that overhang the picture.
 */
typedef struct MipStack {
    int16_t *samples;
    int stride, rows;
} MipStack;

/* For a place in the picture. */
MIP_SHARED int16_t *mip_stack_at(MipStack stack, int plane, MipVector place)
{
    return stack.samples + ((int64_t)plane * stack.rows + place.y + MIP_STACK_MARGIN) * stack.stride +
           place.x + MIP_STACK_MARGIN;
}

/* The frame itself has index 0. */
MIP_SHARED int mip_neighbour_index(int side, int frames_between)
{
    return 2 * frames_between + 1 + side;
}

typedef struct MipAlignArgs {
    MipSurroundings around;
    MipField fields[2][MIP_MOST_NEIGHBOURS];
    MipSurface sources[2][MIP_STACK_FRAMES]; /* noisy, and pilots if there are any */
    MipStack stacks[2];
    MipVector subsampling;
    int depth;
} MipAlignArgs;

/* The vector at a place, both in 1/16 pixel: bilinear between the blocks around it that move like its own. */
MIP_SHARED MipVector mip_smooth_motion(MipField field, int direction, MipVector place)
{
    const int shift = mip_picture_shift(field.grid);
    const int x = (place.x >> shift) - MIP_PIXEL / 2, y = (place.y >> shift) - MIP_PIXEL / 2;
    MipVector around[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++)
        around[i] = mip_vector_of(mip_block(field, direction, (x >> 4) + i % 2, (y >> 4) + i / 2));
    const MipVector own = y & 8 ? (x & 8 ? around[3] : around[2]) : (x & 8 ? around[1] : around[0]);
    MipVector sum = mip_vector(0, 0);
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const int weight = (i % 2 ? x & 15 : 16 - (x & 15)) * (i / 2 ? y & 15 : 16 - (y & 15));
        sum =
            mip_add(sum, mip_times(mip_distance(around[i], own) > MIP_SAME_MOTION ? own : around[i], weight));
    }
    return mip_scale(sum, 1 << field.grid.level, 8);
}

MIP_SHARED_INLINE void mip_align_patch(const MipAlignArgs *args, int index, MipVector corner,
                                       MipVector offset)
{
    const MipVector position =
        mip_add(mip_times(corner, MIP_PIXEL), mip_subsample_offset(offset, args->subsampling));
    for (int kind = MIP_NOISY; kind <= MIP_PILOT && args->sources[kind][0].data; kind++)
        MIP_SAMPLE_PATCH(mip_stack_at(args->stacks[kind], index, corner), args->stacks[kind].stride,
                         args->sources[kind][index], kind == MIP_PILOT ? MIP_WORK_DEPTH : args->depth,
                         position);
}

MIP_SHARED void mip_pass_align(const MipAlignArgs *args, MipItem item)
{
    const MipVector corner =
        mip_vector(item.x * MIP_PATCH - MIP_STACK_MARGIN, item.y * MIP_PATCH - MIP_STACK_MARGIN);
    const MipVector centre = mip_times(
        mip_pixel_of_sample(mip_add(corner, mip_vector(MIP_PATCH / 2, MIP_PATCH / 2)), args->subsampling),
        MIP_PIXEL);
    const bool is_own = item.z == MIP_OWN_FRAME;
    const int count = is_own ? 1 : mip_neighbours_before_cut(&args->around, item.z);
    MipVector offset = mip_vector(0, 0);
    for (int i = 0; i < count; i++) {
        if (!is_own)
            offset = mip_add(offset, mip_smooth_motion(args->fields[item.z][i], item.z == MIP_SIDE_BEFORE,
                                                       mip_add(centre, offset)));
        mip_align_patch(args, is_own ? 0 : mip_neighbour_index(item.z, i), corner, offset);
    }
}

#endif

/* Lays one component of the frames around a frame over it, following the vectors from pair to pair. An item
 * is a patch; z: the side, or the frame itself. */
#ifndef MIP_KERNELS_DENOISE_ALIGN_H
#define MIP_KERNELS_DENOISE_ALIGN_H

#include "kernels/denoise/noise.h"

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
    const MipVector own =
        mip_vector_of(mip_block(field, direction, (x + MIP_PIXEL / 2) >> 4, (y + MIP_PIXEL / 2) >> 4));
    MipVector sum = mip_vector(0, 0);
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const MipVector v = mip_vector_of(mip_block(field, direction, (x >> 4) + i % 2, (y >> 4) + i / 2));
        const int weight = (i % 2 ? x & 15 : 16 - (x & 15)) * (i / 2 ? y & 15 : 16 - (y & 15));
        sum = mip_add(sum, mip_times(mip_distance(v, own) > MIP_SAME_MOTION ? own : v, weight));
    }
    return mip_scale(sum, 1 << field.grid.level, 8);
}

/* What a patch is filtered from. The CPU reads a column more, which fills its vectors. */
enum { MIP_FOOTPRINT = MIP_PATCH + 3, MIP_FOOTPRINT_READ = MIP_FOOTPRINT + (MIP_HELD_COLUMNS > 1) };
typedef struct MipFootprint {
    int at[MIP_FOOTPRINT][MIP_FOOTPRINT_READ];
} MipFootprint;

MIP_SHARED_INLINE void mip_load_inner_footprint(MipFootprint *footprint, MipSurface plane, int depth,
                                                MipVector first)
{
    MIP_FLATTEN
    for (int y = 0; y < MIP_FOOTPRINT; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FOOTPRINT_READ; x++)
            footprint->at[y][x] = mip_stored_sample(plane, depth, first.x + x, first.y + y);
    }
}

MIP_SHARED_INLINE void mip_load_footprint(MipFootprint *footprint, MipSurface plane, int depth,
                                          MipVector first)
{
    const MipRect whole = {0, 0, plane.width, plane.height};
    if (!mip_holds_square(whole, first, MIP_FOOTPRINT)) {
        MIP_FLATTEN
        for (int x = 0; x < MIP_FOOTPRINT_READ; x++) {
            MIP_FLATTEN
            for (int y = 0; y < MIP_FOOTPRINT; y++)
                footprint->at[y][x] =
                    mip_stored_sample(plane, depth, mip_clamp(first.x + x, 0, plane.width - 1),
                                      mip_clamp(first.y + y, 0, plane.height - 1));
        }
    } else if (depth > 8) {
        mip_load_inner_footprint(footprint, plane, 16, first);
    } else {
        mip_load_inner_footprint(footprint, plane, 8, first);
    }
}

/* As mip_filtered_sample(), but at the working depth. */
MIP_SHARED_INLINE void mip_sample_patch(int16_t *out, int stride, MipSurface plane, int depth,
                                        MipVector position)
{
    MipFootprint from;
    mip_load_footprint(&from, plane, depth, mip_vector((position.x >> 4) - 1, (position.y >> 4) - 1));
    const uint32_t taps_x = mip_taps[position.x & 15], taps_y = mip_taps[position.y & 15];
    int down[MIP_PATCH * MIP_FOOTPRINT_READ];
    MIP_FLATTEN
    for (int y = 0; y < MIP_PATCH; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FOOTPRINT_READ; x++)
            down[y * MIP_FOOTPRINT_READ + x] = mip_apply_taps(taps_y, from.at[y][x], from.at[y + 1][x],
                                                              from.at[y + 2][x], from.at[y + 3][x]);
    }
    MIP_FLATTEN
    for (int y = 0; y < MIP_PATCH; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_PATCH; x++) {
            const int *at = down + y * MIP_FOOTPRINT_READ + x;
            out[y * stride + x] = (int16_t)mip_filtered_to_work_depth(
                mip_apply_taps(taps_x, at[0], at[1], at[2], at[3]), depth);
        }
    }
}

MIP_SHARED_INLINE void mip_align_patch(const MipAlignArgs *args, int index, MipVector corner,
                                       MipVector offset)
{
    const MipVector position =
        mip_add(mip_times(corner, MIP_PIXEL), mip_subsample_offset(offset, args->subsampling));
    for (int kind = MIP_NOISY; kind <= MIP_PILOT && args->sources[kind][0].data; kind++)
        mip_sample_patch(mip_stack_at(args->stacks[kind], index, corner), args->stacks[kind].stride,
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
            offset = mip_add(offset, mip_smooth_motion(args->fields[item.z][i], item.z == MIP_BEFORE,
                                                       mip_add(centre, offset)));
        mip_align_patch(args, is_own ? 0 : mip_neighbour_index(item.z, i), corner, offset);
    }
}

#endif

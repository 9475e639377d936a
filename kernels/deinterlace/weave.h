/* Weaving two fields into a film frame, and the mask of the places where video lies over it. */
#ifndef MIP_KERNELS_DEINTERLACE_WEAVE_H
#define MIP_KERNELS_DEINTERLACE_WEAVE_H

#include "kernels/deinterlace/evidence.h"
#include "kernels/frame/transfer.h"

typedef struct MipMaskArgs {
    /* Sketches in the order of time. The middle two are woven; a missing outer one is its neighbour again. */
    MipSurface fields[4];
    MipSurface video; /* a byte for each cell */
    MipSurface mask;  /* a byte for each sample of a sketch */
} MipMaskArgs;

MIP_SHARED MipTriple mip_triple_around(const MipSurface *field, MipVector cell)
{
    const MipTriple triple = {mip_cell_mismatch(field[-1], field[0], cell),
                              mip_cell_mismatch(field[0], field[1], cell),
                              mip_cell_mismatch(field[-1], field[1], cell), mip_cell_detail(field[0], cell)};
    return triple;
}

/* Marks the cells in which the woven fields show two instants. An item is a row of them. */
MIP_SHARED void mip_pass_mark_video(const MipMaskArgs *args, MipItem item)
{
    MIP_SHARE (x, item, 0, args->video.width) {
        const MipVector cell = mip_vector(x, item.y);
        mip_surface_row(args->video, item.y)[x] =
            mip_shows_video(mip_triple_around(&args->fields[1], cell), MIP_CLEAR_MISMATCH) ||
            mip_shows_video(mip_triple_around(&args->fields[2], cell), MIP_CLEAR_MISMATCH);
    }
}

/* Cells are sure of video but coarse, and miss some. So the mask is whatever combs in them and beside them.
 */
MIP_SHARED void mip_pass_mask_video(const MipMaskArgs *args, MipItem item)
{
    const MipSurface mask = args->mask;
    MIP_SHARE_STRETCH (x, item, mask.width) {
        int near_video = 0, mismatch = 0;
        for (int dy = -1; dy <= 1; dy++) {
            const int y = mip_clamp(item.y + dy, 0, mask.height - 1);
            for (int dx = -2; dx <= 2; dx++) {
                const int at = mip_clamp(x + dx, 0, mask.width - 1);
                near_video |= mip_pixel(args->video, x / MIP_SKETCH_CELL + dx, item.y / MIP_SKETCH_CELL + dy);
                mismatch = mip_max(mismatch, mip_abs(mip_sketch_row(args->fields[1], y)[at].level -
                                                     mip_sketch_row(args->fields[2], y)[at].level));
            }
        }
        mip_surface_row(mask, item.y)[x] = near_video && mismatch > MIP_MASK_MISMATCH;
    }
}

typedef struct MipWeaveArgs {
    MipPictureView picture;
    MipFrame frames[2]; /* that hold the even rows, and the odd ones */
    MipSampling sampling;
    MipSurface mask; /* where it is set, the picture stays as it is; without data, nowhere */
} MipWeaveArgs;

/* z: the component. */
MIP_SHARED void mip_pass_weave(const MipWeaveArgs *args, MipItem item)
{
    const MipSurface plane = args->frames[item.y & 1].planes[item.z];
    const int depth = args->sampling.depth;
    if (item.y >= plane.height)
        return;
    if (!args->mask.data && args->picture.steps[item.z] == 1 && args->picture.shift == 0) {
        mip_copy_stretch(mip_row(args->picture.planes[item.z], item.y), mip_surface_row(plane, item.y), item,
                         plane.width, depth);
        return;
    }
    const MipVector shift = mip_subsampling(args->sampling, item.z);
    const uint8_t *mask =
        args->mask.data ? mip_surface_row(args->mask, (item.y << shift.y) / MIP_SKETCH_STEP) : NULL;
    MIP_SHARE_STRETCH (x, item, plane.width) {
        if (!mask || !mask[(x << shift.x) / MIP_SKETCH_STEP])
            mip_put_sample(&args->picture, depth, item.z, x, item.y,
                           mip_stored_sample(plane, depth, x, item.y));
    }
}

#endif

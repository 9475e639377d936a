/* Weaving two fields into a film frame. */
#ifndef MIP_KERNELS_DEINTERLACE_WEAVE_H
#define MIP_KERNELS_DEINTERLACE_WEAVE_H

#include "kernels/deinterlace/sketch.h"
#include "kernels/frame/transfer.h"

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

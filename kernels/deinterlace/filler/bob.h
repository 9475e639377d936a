/* A whole frame from one field alone. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_BOB_H
#define MIP_KERNELS_DEINTERLACE_FILLER_BOB_H

#include "kernels/frame/frame.h"

typedef struct MipBobArgs {
    MipFrame frame;
    MipPictureView picture;
    int depth, parity;
} MipBobArgs;

/* The field's row nearest to `y`, which has its parity. A plane of one row gives that to both fields. */
MIP_SHARED int mip_field_row(int y, int parity, int height)
{
    return mip_max(mip_min(mip_max(y, parity), height - 1 - ((height - 1 - parity) & 1)), 0);
}

/* A vertical cubic. z: the component. */
MIP_SHARED void mip_pass_bob(const MipBobArgs *args, MipItem item)
{
    const MipSurface plane = args->frame.planes[item.z];
    if (item.y >= plane.height)
        return;
    const int missing = (item.y ^ args->parity) & 1;
    MIP_SHARE_STRETCH (x, item, plane.width) {
        int taps[4];
        for (int i = 0; i < 4; i++)
            taps[i] =
                mip_stored_sample(plane, args->depth, x,
                                  mip_field_row(item.y + (2 * i - 3) * missing, args->parity, plane.height));
        const int value = mip_round_shift(9 * (taps[1] + taps[2]) - taps[0] - taps[3], 4);
        mip_put_sample(&args->picture, args->depth, item.z, x, item.y,
                       mip_clamp(value, 0, (1 << args->depth) - 1));
    }
}

#endif

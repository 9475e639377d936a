/* How two frames differ in place, and whether that is only noise. */
#ifndef MIP_KERNELS_FRAME_COMPARE_H
#define MIP_KERNELS_FRAME_COMPARE_H

#include "kernels/frame/frame.h"
#include "kernels/frame/tuning.h"

typedef struct MipChange {
    uint64_t absolute;   /* sum of absolute differences */
    uint64_t systematic; /* the same after summing each cell, in which noise cancels */
    uint32_t worst_cell; /* the greatest sum of absolute differences of a cell */
} MipChange;

typedef struct MipCompareArgs {
    MipSurface earlier, later;
    MipChange *change; /* zero beforehand */
} MipCompareArgs;

/* An item is a whole row of cells. */
MIP_SHARED void mip_pass_compare(const MipCompareArgs *args, MipItem item)
{
    const int width = args->earlier.width;
    const int top = item.y * MIP_CHANGE_CELL, bottom = mip_min(top + MIP_CHANGE_CELL, args->earlier.height);
    int absolute = 0, systematic = 0, worst = 0;
    MIP_SHARE (cell, item, 0, mip_ceil_div(width, MIP_CHANGE_CELL)) {
        int cell_absolute = 0, cell_sum = 0;
        for (int y = top; y < bottom; y++) {
            const uint8_t *a = mip_surface_row(args->earlier, y), *b = mip_surface_row(args->later, y);
            for (int x = cell * MIP_CHANGE_CELL; x < mip_min((cell + 1) * MIP_CHANGE_CELL, width); x++) {
                cell_absolute += mip_abs(a[x] - b[x]);
                cell_sum += a[x] - b[x];
            }
        }
        absolute += cell_absolute;
        systematic += mip_abs(cell_sum);
        worst = mip_max(worst, cell_absolute);
    }
    absolute = mip_team_sum(item, absolute);
    systematic = mip_team_sum(item, systematic);
    worst = mip_team_max(item, worst);
    if (item.lane == 0) {
        mip_atomic_add(&args->change->absolute, (uint64_t)absolute);
        mip_atomic_add(&args->change->systematic, (uint64_t)systematic);
        mip_atomic_max(&args->change->worst_cell, (uint32_t)worst);
    }
}

MIP_SHARED bool mip_is_codec_noise(MipChange change, uint64_t pixels)
{
    const int worst_allowed =
        mip_min(MIP_WORST_CELL_IN_QUIET + (int)(MIP_WORST_CELL_PER_MEAN * change.absolute / pixels),
                MIP_WORST_CELL_EVER);
    const bool cancels = 3 * change.systematic <= MIP_NOISE_LEFT_IN_THIRDS * change.absolute;
    return (int)change.worst_cell <= worst_allowed * MIP_CHANGE_CELL * MIP_CHANGE_CELL &&
           (cancels ? 1 : 2) * change.systematic <= MIP_SYSTEMATIC_CHANGE * pixels;
}

#endif

/* How two frames differ in place, and whether that is only noise. */
#ifndef MIP_KERNELS_FRAME_COMPARE_H
#define MIP_KERNELS_FRAME_COMPARE_H

#include "kernels/frame/drawings.h"

typedef struct MipChange {
    uint64_t absolute;   /* sum of absolute differences */
    uint64_t systematic; /* the same after summing each cell, in which noise cancels */
    uint32_t worst_cell; /* the greatest sum of absolute differences of a cell */
} MipChange;

/* Of luma and the other components; see mip_pass_creep() and drawings.h for the rest. */
typedef struct MipComparison {
    MipChange changes[4];
    uint64_t energy, creep;
    MipDrawingRows drawings;
} MipComparison;

/* The first planes are the frames' 8-bit luma. */
typedef struct MipCompareArgs {
    MipFrame earlier, later;
    MipSampling sampling;
    MipComparison *result; /* zero beforehand */
} MipCompareArgs;

/* An item is a whole row of cells, z its component. Red and blue count half, as they do in chroma. */
MIP_SHARED void mip_pass_compare(const MipCompareArgs *args, MipItem item)
{
    const MipSurface earlier = args->earlier.planes[item.z], later = args->later.planes[item.z];
    const int width = earlier.width, depth = item.z ? args->sampling.depth : 8;
    const int shift = depth - 8 + (args->sampling.rgb && mip_is_chroma(item.z));
    const int top = item.y * MIP_CHANGE_CELL, bottom = mip_min(top + MIP_CHANGE_CELL, earlier.height);
    if (top >= bottom)
        return;
    int absolute = 0, systematic = 0, worst = 0;
    MIP_SHARE (cell, item, 0, mip_ceil_div(width, MIP_CHANGE_CELL)) {
        int cell_absolute = 0, cell_sum = 0;
        for (int y = top; y < bottom; y++) {
            for (int x = cell * MIP_CHANGE_CELL; x < mip_min((cell + 1) * MIP_CHANGE_CELL, width); x++) {
                const int difference =
                    mip_stored_sample(earlier, depth, x, y) - mip_stored_sample(later, depth, x, y);
                cell_absolute += mip_abs(difference);
                cell_sum += difference;
            }
        }
        cell_absolute >>= shift;
        absolute += cell_absolute;
        systematic += mip_abs(cell_sum) >> shift;
        worst = mip_max(worst, cell_absolute);
    }
    absolute = mip_team_sum(item, absolute);
    systematic = mip_team_sum(item, systematic);
    worst = mip_team_max(item, worst);
    if (item.lane == 0) {
        MipChange *change = &args->result->changes[item.z];
        mip_atomic_add(&change->absolute, (uint64_t)absolute);
        mip_atomic_add(&change->systematic, (uint64_t)systematic);
        mip_atomic_max(&change->worst_cell, (uint32_t)worst);
    }
}

/* Motion of a fraction of a pixel changes luma in proportion to its gradient, and noise does not. Sums the
 * squared differences as `energy`, and the part of them that a shift of each tile explains as `creep`. An
 * item is a tile, less the picture's outermost pixels. */
MIP_SHARED void mip_pass_creep(const MipCompareArgs *args, MipItem item)
{
    const MipSurface earlier = args->earlier.planes[0], later = args->later.planes[0];
    const int left = 1 + item.x * MIP_CREEP_TILE, top = 1 + item.y * MIP_CREEP_TILE, stride = earlier.stride;
    int xx = 0, yy = 0, xd = 0, yd = 0, dd = 0; /* at most 32 * 32 * 510^2 */
    for (int y = top; y < mip_min(top + MIP_CREEP_TILE, earlier.height - 1); y++) {
        const uint8_t *a = mip_surface_row(earlier, y), *b = mip_surface_row(later, y);
        MIP_SHARE (x, item, left, mip_min(left + MIP_CREEP_TILE, earlier.width - 1)) {
            const int gx = a[x + 1] + b[x + 1] - a[x - 1] - b[x - 1], d = b[x] - a[x];
            const int gy = a[x + stride] + b[x + stride] - a[x - stride] - b[x - stride];
            xx += gx * gx;
            yy += gy * gy;
            xd += gx * d;
            yd += gy * d;
            dd += d * d;
        }
    }
    const int64_t across = mip_team_sum(item, xd), down = mip_team_sum(item, yd);
    const int64_t creep = across * across / (mip_team_sum(item, xx) + MIP_FLAT_TILE) +
                          down * down / (mip_team_sum(item, yy) + MIP_FLAT_TILE);
    dd = mip_team_sum(item, dd);
    if (item.lane == 0 && dd) {
        mip_atomic_add(&args->result->energy, (uint64_t)dd);
        mip_atomic_add(&args->result->creep, (uint64_t)creep);
    }
}

/* Differences below a level here and there are a codec's rounding, whatever they look like. */
MIP_SHARED bool mip_creeps(const MipComparison *result, uint64_t pixels)
{
    return 8 * result->creep > MIP_CREEP_EIGHTHS * result->energy + 8 * pixels / MIP_PIXELS_FOR_ONE_LEVEL;
}

enum { MIP_USUAL_TOLERANCE = 256 };

MIP_SHARED bool mip_is_codec_noise(MipChange change, uint64_t pixels, int tolerance)
{
    const int worst_allowed =
        mip_min(MIP_WORST_CELL_IN_QUIET + (int)(MIP_WORST_CELL_PER_MEAN * change.absolute / pixels),
                MIP_WORST_CELL_EVER);
    const bool cancels = 3 * change.systematic <= MIP_NOISE_LEFT_IN_THIRDS * change.absolute;
    return (int)change.worst_cell * MIP_USUAL_TOLERANCE <=
               worst_allowed * MIP_CHANGE_CELL * MIP_CHANGE_CELL * tolerance &&
           (cancels ? 1 : 2) * change.systematic * MIP_USUAL_TOLERANCE <=
               MIP_SYSTEMATIC_CHANGE * pixels * (uint64_t)tolerance;
}

#endif

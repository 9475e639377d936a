/* Measuring each cell's vector between the pixels, and its precision. An item is a cell, z its direction. */
#ifndef MIP_KERNELS_FLOW_MEASURE_H
#define MIP_KERNELS_FLOW_MEASURE_H

#include "kernels/flow/patch.h"

typedef struct MipFlowMeasureArgs {
    MipFlowLuma luma;
    int finer; /* 1 if the pictures are a level below the cells, else 0 */
    MipFlowCells in, out;
} MipFlowMeasureArgs;

/* The sums of products about their means, so that a change of light moves nothing. */
MIP_SHARED MipPatchMoments mip_centred_moments(MipPatchMoments sums)
{
    const int pixels = MIP_FLOW_PATCH * MIP_FLOW_PATCH;
    sums.xx -= sums.x * sums.x / pixels;
    sums.xy = (sums.xy * pixels - sums.x * sums.y) / pixels;
    sums.yy -= sums.y * sums.y / pixels;
    sums.xd -= (int)((int64_t)sums.x * sums.d / pixels);
    sums.yd -= (int)((int64_t)sums.y * sums.d / pixels);
    sums.dd -= (int)((int64_t)sums.d * sums.d / pixels);
    return sums;
}

/* Lucas and Kanade's, shortened to at most a pixel. */
MIP_SHARED MipVector mip_patch_step(MipPatchMoments sums)
{
    const int64_t scale = -2 * MIP_FLOW_PIXEL / MIP_DIFFERENCE_ONE;
    const MipVector step = mip_solve(sums.xx + MIP_FLOW_DAMPING, sums.xy, sums.yy + MIP_FLOW_DAMPING,
                                     scale * sums.xd, scale * sums.yd);
    const int longer = mip_max(mip_abs(step.x), mip_abs(step.y));
    if (longer <= MIP_FLOW_PIXEL)
        return step;
    /* With the damping it is below 2^21. */
    return mip_vector(step.x * MIP_FLOW_PIXEL / longer, step.y * MIP_FLOW_PIXEL / longer);
}

/* The sum of squared differences that is left after a step. */
MIP_SHARED int mip_step_residue(MipPatchMoments sums, MipVector step)
{
    const int64_t x = step.x, y = step.y, scale = 2 * MIP_FLOW_PIXEL / MIP_DIFFERENCE_ONE;
    const int64_t change =
        2 * scale * (x * sums.xd + y * sums.yd) + x * x * sums.xx + 2 * x * y * sums.xy + y * y * sums.yy;
    return mip_max(sums.dd + (int)(change / (scale * scale)), 0);
}

MIP_SHARED void mip_pass_flow_measure(const MipFlowMeasureArgs *args, MipItem item)
{
    MipFlowCell cell = mip_flow_cell(args->in, item.z, item.x, item.y);
    MipVector v = mip_cell_vector(cell);
    const int scale = 1 << args->finer;
    const MipVector start = mip_sixteenths(mip_times(v, scale));
    const MipPatchPair pair =
        mip_patch_pair(&args->luma, item.z, mip_times(mip_cell_centre(item), scale), start, 1);
    cell.xx = cell.yy = 0;
    cell.xy = 0;
    if (pair.nudge <= MIP_FLOW_MOST_NUDGE) {
        const MipPatchMoments sums = mip_centred_moments(MIP_PATCH_MOMENTS(pair));
        const MipVector step = mip_patch_step(sums);
        const int residue = mip_step_residue(sums, step);
        const int64_t miss = mip_round_trip(v, mip_landing(args->in, item, v)),
                      half = MIP_FLOW_HALF_TRUST * MIP_FLOW_HALF_TRUST;
        const int64_t noise =
            residue + MIP_FLOW_LEAST_NOISE + (int64_t)(sums.xx + sums.yy) * MIP_FLOW_MODEL_NOISE / 16;
        /* In 1/2^24. A gradient is half of a central difference. */
        const int64_t unit = MIP_PRECISION_ONE * MIP_DIFFERENCE_ONE * MIP_DIFFERENCE_ONE / 4 * scale * scale;
        const int64_t gain = (unit << 24) / noise * half / (half + miss * miss);
        cell.xx = (uint16_t)((sums.xx * gain + (1 << 24) - 1) >> 24);
        cell.yy = (uint16_t)((sums.yy * gain + (1 << 24) - 1) >> 24);
        cell.xy = (int16_t)(sums.xy * gain / (1 << 24));
        /* The mean deviation of normal noise is 0.8 of its root mean square. */
        cell.misfit = (uint8_t)mip_min(mip_square_root((uint32_t)residue) / 10, UINT8_MAX);
        v = mip_scale(mip_add(mip_times(start, MIP_FLOW_PIXEL / MIP_PIXEL), step), 1, args->finer);
    }
    mip_store_cell(args->out, item, cell, v);
}

#endif

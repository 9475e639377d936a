/* The slope of the motion, which lets a cell learn from others under a zoom or a turn, and carries the motion
 * on where the picture is left. An item is a tile; z is twice its direction, plus 1 for the slope downwards.
 */
#ifndef MIP_KERNELS_FLOW_SLOPES_H
#define MIP_KERNELS_FLOW_SLOPES_H

#include "kernels/flow/cells.h"

typedef struct MipSlopesArgs {
    MipFlowCells in;
    MipSlopes out;
} MipSlopesArgs;

/* A square of samples around the tile. Each is the difference of two cells. */
enum {
    MIP_SLOPE_SIDE = 8,
    MIP_SLOPE_SAMPLES = MIP_SLOPE_SIDE * MIP_SLOPE_SIDE,
    MIP_SLOPE_PITCH = 2, /* cells from a sample to the next */
    MIP_SLOPE_RUN = 4,   /* cells between the two */
};

/* A mean that is taken again of the samples near it, more narrowly each time, so that outlines drop out. */
MIP_SHARED void mip_pass_flow_slopes(const MipSlopesArgs *args, MipItem item)
{
    const MipFlowCells in = args->in;
    const int direction = item.z / 2, down = item.z % 2;
    const int first = ((1 << MIP_FLOW_TILE_SHIFT) - (MIP_SLOPE_SIDE - 1) * MIP_SLOPE_PITCH) / 2;
    const MipVector run = down ? mip_vector(0, MIP_SLOPE_RUN) : mip_vector(MIP_SLOPE_RUN, 0);
    const MipVector corner = mip_vector((item.x << MIP_FLOW_TILE_SHIFT) + first - run.x / 2,
                                        (item.y << MIP_FLOW_TILE_SHIFT) + first - run.y / 2);
    int rises_x[MIP_SLOPE_SAMPLES], rises_y[MIP_SLOPE_SAMPLES], weights[MIP_SLOPE_SAMPLES];
    MIP_SHARE (i, item, 0, MIP_SLOPE_SAMPLES) {
        const int x = corner.x + i % MIP_SLOPE_SIDE * MIP_SLOPE_PITCH,
                  y = corner.y + i / MIP_SLOPE_SIDE * MIP_SLOPE_PITCH;
        rises_x[i] = rises_y[i] = weights[i] = 0;
        if (!mip_has_cell(in, x, y) || !mip_has_cell(in, x + run.x, y + run.y))
            continue;
        const MipFlowCell *from = &in.cells[(direction * in.rows + y) * in.columns + x];
        const MipFlowCell a = *from, b = from[run.y * in.columns + run.x];
        rises_x[i] = (b.x - a.x) / MIP_SLOPE_RUN;
        rises_y[i] = (b.y - a.y) / MIP_SLOPE_RUN;
        weights[i] = mip_min(mip_min(mip_precision(a), mip_precision(b)) * 128 / MIP_PRECISION_ONE, 256);
    }
    MipVector mean = mip_vector(0, 0);
    for (int spread = MIP_FLOW_STEEPEST; spread >= MIP_FLOW_SLOPE_SPREAD; spread /= 2) {
        const int falloff = (1 << 16) / spread;
        int sum_x = 0, sum_y = 0, total = 0;
        MIP_SHARE (i, item, 0, MIP_SLOPE_SAMPLES) {
            const int nearness =
                mip_max(spread - mip_abs(rises_x[i] - mean.x) - mip_abs(rises_y[i] - mean.y), 0);
            const int weight = nearness * falloff * weights[i] >> 16;
            sum_x += weight * rises_x[i];
            sum_y += weight * rises_y[i];
            total += weight;
        }
        total = mip_team_sum(item, total) + MIP_FLOW_SLOPE_DOUBT;
        mean = mip_vector(mip_team_sum(item, sum_x) / total, mip_team_sum(item, sum_y) / total);
    }
    if (item.lane)
        return;
    int16_t *slope =
        args->out.tiles[(direction * args->out.rows + item.y) * args->out.columns + item.x].along[down];
    slope[0] = (int16_t)mean.x;
    slope[1] = (int16_t)mean.y;
}

#endif

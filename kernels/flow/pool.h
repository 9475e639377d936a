/* Pooling what neighbouring cells know. An item is a cell, z its direction. */
#ifndef MIP_KERNELS_FLOW_POOL_H
#define MIP_KERNELS_FLOW_POOL_H

#include "kernels/flow/cells.h"

typedef struct MipPoolArgs {
    MipFlowCells in, out;
    MipSlopes slopes;
    int spacing; /* cells to the neighbours: 1 to 4 */
} MipPoolArgs;

enum {
    MIP_POOL_BITS = 12,       /* of a weight */
    MIP_POOL_FARTHEST = 1023, /* squared reaches; beyond them a neighbour counts for nothing */
    MIP_POOL_LUMA_FACTOR = (1 << 16) / (MIP_FLOW_LUMA_REACH * MIP_FLOW_LUMA_REACH),
    MIP_POOL_BENDING_UNIT = MIP_FLOW_MOST_PRECISION * MIP_PRECISION_ONE / 16,
};

/* What a cell learns from. All is read before anything is weighed, so that the reads overlap. */
typedef struct MipPoolNeighbours {
    int way_x[MIP_NEIGHBOURS], way_y[MIP_NEIGHBOURS]; /* from the cell's vector to theirs, less the slope */
    int xx[MIP_NEIGHBOURS], xy[MIP_NEIGHBOURS], yy[MIP_NEIGHBOURS];
    int shade[MIP_NEIGHBOURS];  /* the difference in luma */
    int weight[MIP_NEIGHBOURS]; /* 0 beyond the picture */
} MipPoolNeighbours;

MIP_SHARED int mip_pool_weight(int neighbour)
{
    return 1 << (MIP_POOL_BITS - (neighbour < MIP_EDGE_NEIGHBOURS ? 1 : 2));
}

MIP_SHARED_INLINE void mip_gather_pool(const MipPoolArgs *args, MipItem item, MipPoolNeighbours *around)
{
    const MipFlowCells in = args->in;
    const MipFlowCell *own = &in.cells[(item.z * in.rows + item.y) * in.columns + item.x];
    const MipSlope slope = mip_slope_at(args->slopes, in.level, item);
    MIP_FLATTEN
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const MipVector step = mip_neighbour(i);
        const bool exists =
            mip_has_cell(in, item.x + step.x * args->spacing, item.y + step.y * args->spacing);
        const int spacing = exists ? args->spacing : 0;
        const MipItem there = {item.x + step.x * spacing, item.y + step.y * spacing, item.z};
        const MipFlowCell cell = own[(step.y * in.columns + step.x) * spacing];
        /* By the mean of the two slopes, which is right also where the motion bends evenly. */
        const MipVector rises =
            mip_add(mip_rise(slope, step), mip_rise(mip_slope_at(args->slopes, in.level, there), step));
        around->way_x[i] = cell.x - own->x - (rises.x * spacing >> 1);
        around->way_y[i] = cell.y - own->y - (rises.y * spacing >> 1);
        around->xx[i] = cell.xx;
        around->xy[i] = cell.xy;
        around->yy[i] = cell.yy;
        around->shade[i] = cell.luma - own->luma;
        around->weight[i] = exists ? mip_pool_weight(i) : 0;
    }
}

/* The squared distance that halves a neighbour's weight. Distances are in 1/64 pixel from here on. */
MIP_SHARED int mip_squared_reach(MipFlowCell own, int spacing)
{
    const int sure = MIP_FLOW_REACH + MIP_FLOW_REACH_A_CELL * spacing;
    const int unsure = MIP_FLOW_UNSURE_REACH * MIP_FLOW_UNSURE_REACH * MIP_PRECISION_ONE;
    return (sure * sure + unsure / mip_precision(mip_with_least_precision(own))) >> 8;
}

/* Each weight is divided by three factors, which are in 1/16: for motion, for luma and for bending. */
MIP_SHARED_INLINE void mip_weigh_pool(int squared_reach, int spacing, MipPoolNeighbours *around)
{
    const int farthest = MIP_POOL_FARTHEST * squared_reach, closeness = (1 << 20) / squared_reach;
    MIP_UNROLL
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const int x = mip_min(mip_abs(around->way_x[i]) >> 4, 1 << 14),
                  y = mip_min(mip_abs(around->way_y[i]) >> 4, 1 << 14);
        const int by_motion = mip_min(x * x + y * y, farthest) * closeness >> 16;
        const int by_luma = around->shade[i] * around->shade[i] * MIP_POOL_LUMA_FACTOR >> 12;
        const int by_bending = (around->xx[i] + around->yy[i]) * spacing * spacing / MIP_POOL_BENDING_UNIT;
        const unsigned divisor =
            (unsigned)((16 + by_motion) * (16 + mip_min(by_luma, 240)) * (16 + mip_min(by_bending, 240)));
        around->weight[i] =
            (int)((x * x + y * y < farthest ? (unsigned)around->weight[i] << 12 : 0) / divisor);
    }
}

/* Sums over the neighbours: of weights, of weighted precisions, and of those times the ways. In the last, all
 * count with the least precision. After a measurement and up to three rounds, the factors keep a precision
 * below 2^16, the sums below 2^28 and the forces below 2^41. */
typedef struct MipPoolSums {
    int weight, xx, xy, yy;
    int64_t force_x, force_y;
} MipPoolSums;

MIP_SHARED_INLINE void mip_store_pooled(const MipPoolArgs *args, MipItem item, MipFlowCell own,
                                        MipPoolSums sums)
{
    const int weight = MIP_FLOW_OWN_WEIGHT << (MIP_POOL_BITS - 4), total = weight + sums.weight;
    const int xx = sums.xx + weight * own.xx, xy = sums.xy + weight * own.xy, yy = sums.yy + weight * own.yy;
    const MipVector step = mip_solve(((xx + total) >> 6) + 1, xy / 64, ((yy + total) >> 6) + 1,
                                     sums.force_x / 64, sums.force_y / 64);
    own.xx = (uint16_t)mip_ceil_div(xx, 1 << MIP_POOL_BITS);
    own.yy = (uint16_t)mip_ceil_div(yy, 1 << MIP_POOL_BITS);
    own.xy = (int16_t)(xy / (1 << MIP_POOL_BITS));
    mip_store_cell(args->out, item, own, mip_add(mip_cell_vector(own), step));
}

/* The vector becomes the mean of its own and eight neighbours', each weighed by its precision, so cells that
 * are flat or hidden follow the others at once. Neighbours that move or look differently count for little. */
MIP_SHARED void mip_pass_flow_pool(const MipPoolArgs *args, MipItem item)
{
    const MipFlowCell own = mip_flow_cell(args->in, item.z, item.x, item.y);
    MipPoolNeighbours around;
    mip_gather_pool(args, item, &around);
    mip_weigh_pool(mip_squared_reach(own, args->spacing), args->spacing, &around);
    MipPoolSums sums = {0, 0, 0, 0, 0, 0};
    MIP_UNROLL
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const int weight = around.weight[i], x = weight * around.way_x[i], y = weight * around.way_y[i];
        sums.weight += weight;
        sums.xx += weight * around.xx[i];
        sums.xy += weight * around.xy[i];
        sums.yy += weight * around.yy[i];
        sums.force_x += (int64_t)(around.xx[i] + 1) * x + (int64_t)around.xy[i] * y;
        sums.force_y += (int64_t)around.xy[i] * x + (int64_t)(around.yy[i] + 1) * y;
    }
    mip_store_pooled(args, item, own, sums);
}

#endif

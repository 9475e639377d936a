/* Outlines within cells: where neighbours move differently, each pixel goes with the one that fits it best.
 * An item is a cell, z its direction. */
#ifndef MIP_KERNELS_FLOW_OUTLINE_H
#define MIP_KERNELS_FLOW_OUTLINE_H

#include "kernels/flow/confidence.h"
#include "kernels/flow/patch.h"

enum { MIP_CELL_PIXELS = MIP_FLOW_CELL * MIP_FLOW_CELL, MIP_OWNER_BITS = 4 };

typedef struct MipOutlineArgs {
    MipFlowLuma luma;
    MipFlowCells in;
    uint64_t *owners;    /* for each cell: the owner of each pixel in raster order, from the lowest bits */
    uint8_t *confidence; /* for each cell */
} MipOutlineArgs;

/* Owner 0 is the pixel's own cell, and the others are its neighbours. */
MIP_SHARED MipVector mip_owner_offset(int owner)
{
    return owner ? mip_neighbour(owner - 1) : mip_vector(0, 0);
}

MIP_SHARED MipFlowCell mip_owner_cell(MipFlowCells field, MipItem item, int owner)
{
    const MipVector offset = mip_owner_offset(owner);
    return mip_flow_cell(field, item.z, item.x + offset.x, item.y + offset.y);
}

/* How much brighter the other picture is, by the cell that matches best. */
MIP_SHARED_INLINE int mip_light_step(const MipOutlineArgs *args, MipItem item, int owner)
{
    const MipVector v = mip_cell_vector(mip_owner_cell(args->in, item, owner)),
                    offset = mip_owner_offset(owner);
    item.x += offset.x;
    item.y += offset.y;
    const MipPatchPair pair = mip_cell_patches(&args->luma, item, v);
    if (pair.nudge == INT32_MAX)
        return 0;
    MipPatchDifferences differences;
    MIP_PATCH_DIFFERENCES(pair, &differences);
    return mip_mean_difference(&differences);
}

/* For each of the cell's pixels, the mean absolute difference around it by 1 2 1 each way, in cost units. */
MIP_SHARED_INLINE void mip_pixel_costs(MipPatchPair pair, int light_step, int16_t costs[MIP_CELL_PIXELS])
{
    const int margin = (MIP_FLOW_PATCH - MIP_FLOW_CELL) / 2;
    MipPatchDifferences misses;
    MIP_PATCH_DIFFERENCES(pair, &misses);
    MIP_UNROLL
    for (int y = 0; y < MIP_FLOW_PATCH; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FLOW_PATCH; x++) {
            const int16_t miss = (int16_t)mip_abs((int16_t)(misses.at[y][x] - light_step));
            const int16_t worst = MIP_FLOW_WORST_PIXEL * MIP_DIFFERENCE_ONE;
            misses.at[y][x] = miss < worst ? miss : worst;
        }
    }
    MIP_UNROLL
    for (int y = 0; y < MIP_FLOW_CELL; y++) {
        int16_t columns[MIP_FLOW_PATCH];
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FLOW_PATCH; x++)
            columns[x] = (int16_t)(misses.at[margin + y - 1][x] + 2 * misses.at[margin + y][x] +
                                   misses.at[margin + y + 1][x]);
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_FLOW_CELL; x++)
            costs[MIP_FLOW_CELL * y + x] =
                (int16_t)((columns[margin + x - 1] + 2 * columns[margin + x] + columns[margin + x + 1]) >> 1);
    }
}

MIP_SHARED_INLINE uint64_t mip_find_owners(const MipOutlineArgs *args, MipItem item, int best_owner,
                                           int least_cost)
{
    const int light_step = mip_light_step(args, item, best_owner);
    const int unseen_cost = MIP_FLOW_UNSEEN_COST + 2 * least_cost,
              nearness = MIP_FLOW_NEARNESS + least_cost / 5;
    int lumas[MIP_CELL_PIXELS], ranks[MIP_CELL_PIXELS];
    MIP_UNROLL
    for (int i = 0; i < MIP_CELL_PIXELS; i++) {
        lumas[i] = mip_pixel(args->luma.pictures[item.z], MIP_FLOW_CELL * item.x + i % MIP_FLOW_CELL,
                             MIP_FLOW_CELL * item.y + i / MIP_FLOW_CELL);
        ranks[i] = INT32_MAX;
    }
    MIP_SHARE (owner, item, 0, 1 + MIP_NEIGHBOURS) {
        const MipFlowCell cell = mip_owner_cell(args->in, item, owner);
        const MipVector v = mip_cell_vector(cell), offset = mip_owner_offset(owner);
        const MipPatchPair pair = mip_cell_patches(&args->luma, item, v);
        int16_t costs[MIP_CELL_PIXELS];
        MIP_UNROLL
        for (int i = 0; i < MIP_CELL_PIXELS; i++)
            costs[i] = INT16_MAX;
        if (!pair.nudge)
            mip_pixel_costs(pair, light_step, costs);
        const bool unseen = pair.nudge || mip_round_trip(v, mip_landing(args->in, item, v)) > MIP_FLOW_APART;
        const int most = unseen ? unseen_cost : INT16_MAX;
        MIP_KEEP_LOOP
        for (int i = 0; i < MIP_CELL_PIXELS; i++) {
            /* In 1/8 cell, from the owner's centre. */
            const int x = 2 * (i & 3) - 3 - 8 * offset.x, y = 2 * (i >> 2) - 3 - 8 * offset.y;
            const int score = mip_min(costs[i], most) + ((x * x + y * y) * nearness >> 6) +
                              mip_min(mip_abs(cell.luma - lumas[i]), MIP_FLOW_MOST_LUMA) * MIP_FLOW_LUMA_COST;
            ranks[i] = mip_min(ranks[i], score << MIP_OWNER_BITS | owner);
        }
    }
    uint64_t owners = 0;
    MIP_UNROLL
    for (int i = 0; i < MIP_CELL_PIXELS; i++)
        owners |= mip_team_min(item, (uint64_t)ranks[i]) % (1 << MIP_OWNER_BITS) << MIP_OWNER_BITS * i;
    return owners;
}

MIP_SHARED void mip_pass_flow_outline(const MipOutlineArgs *args, MipItem item)
{
    const int index = mip_cell_index(args->in, item.z, item.x, item.y);
    const MipFlowCell own = args->in.cells[index];
    int step = 0, roughness = 0, best = own.misfit << MIP_OWNER_BITS;
    MIP_FLATTEN
    for (int owner = 1; owner <= MIP_NEIGHBOURS; owner++) {
        const MipFlowCell cell = mip_owner_cell(args->in, item, owner);
        const int distance = mip_distance(mip_cell_vector(cell), mip_cell_vector(own));
        step = mip_max(step, distance);
        roughness += mip_min(distance, MIP_FLOW_APART);
        best = mip_min(best, cell.misfit << MIP_OWNER_BITS | owner);
    }
    const uint64_t owners = step > MIP_FLOW_OUTLINE
                                ? mip_find_owners(args, item, best % (1 << MIP_OWNER_BITS),
                                                  (best >> MIP_OWNER_BITS) * MIP_MISFIT_COST)
                                : 0;
    if (item.lane)
        return;
    args->owners[index] = owners;
    args->confidence[index] = (uint8_t)mip_cell_confidence(args->in, item, roughness / MIP_NEIGHBOURS);
}

#endif

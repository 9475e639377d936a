/* A search for what neither coarser levels nor other cells have found. An item is a cell, z its direction. */
#ifndef MIP_KERNELS_FLOW_SEARCH_H
#define MIP_KERNELS_FLOW_SEARCH_H

#include "kernels/flow/choose.h"

typedef struct MipFlowSearchArgs {
    MipChooseArgs choice; /* `in` has been measured */
    int radius;           /* pixels */
    int lost_cost;        /* a cell that costs no more does not search */
} MipFlowSearchArgs;

/* Candidate 0 is the cell's own vector and 1 the block's; then come the whole pixels around its own. */
MIP_SHARED MipVector mip_search_candidate(const MipFlowSearchArgs *args, MipItem item, MipVector own, int i)
{
    const int radius = args->radius, side = 2 * radius + 1;
    if (i < 2)
        return i ? mip_block_candidate(&args->choice, item) : own;
    return mip_add(own,
                   mip_times(mip_vector((i - 2) % side - radius, (i - 2) / side - radius), MIP_FLOW_PIXEL));
}

/* A candidate must beat what measuring has left of the cell's cost. Otherwise a pattern that repeats would
 * draw the cell to whichever repeat happens to lie at a whole pixel. */
MIP_SHARED void mip_pass_flow_search(const MipFlowSearchArgs *args, MipItem item)
{
    const MipChooseArgs *choice = &args->choice;
    MipFlowCell cell = mip_flow_cell(choice->in, item.z, item.x, item.y);
    const MipVector own = mip_cell_vector(cell);
    const int own_cost = cell.misfit * MIP_MISFIT_COST, side = 2 * args->radius + 1;
    uint64_t best = mip_better_choice(UINT64_MAX, own_cost * MIP_FLOW_SEARCH_QUARTERS / 4, 0, own_cost);
    MIP_SHARE (i, item, 1, own_cost > args->lost_cost ? 2 + side * side : 0) {
        const MipVector v = mip_search_candidate(args, item, own, i);
        const int pull = mip_min(mip_distance(v, own) / MIP_FLOW_PIXEL, side) * MIP_FLOW_SEARCH_PULL;
        if (pull > (int)(best >> 32))
            continue;
        int cost = mip_candidate_cost(choice, item, v);
        if (i == 1 && cost == MIP_FLOW_OUTSIDE)
            cost = MIP_FLOW_HIDDEN_COST;
        best = mip_better_choice(best, cost + pull, i, cost);
    }
    best = mip_team_min(item, best);
    cell.luma = mip_cell_luma(choice->luma.pictures[item.z], item);
    cell.misfit = (uint8_t)best;
    if (item.lane == 0)
        mip_store_cell(choice->out, item, cell,
                       mip_search_candidate(args, item, own, mip_chosen_candidate(best)));
}

#endif

/* Choosing each cell's vector among those that others have found. An item is a cell, z its direction. */
#ifndef MIP_KERNELS_FLOW_CHOOSE_H
#define MIP_KERNELS_FLOW_CHOOSE_H

#include "kernels/flow/patch.h"

/* The cell's own vector, those of six others, and one from elsewhere: one round for a team of eight. */
enum { MIP_FLOW_OTHERS = 6, MIP_FLOW_CANDIDATES = MIP_FLOW_OTHERS + 2 };

/* In cells of the field before. They are mirrored in even columns and rows, so that (1, 1) is the corner that
 * a cell lies towards within its parent. */
typedef struct MipFlowOthers {
    int8_t at[MIP_FLOW_OTHERS][2];
} MipFlowOthers;

typedef struct MipChooseArgs {
    MipFlowLuma luma;
    MipField blocks;
    MipFlowCells in; /* on this level or the next coarser */
    MipFlowCells out;
    MipSlopes slopes;
    MipFlowOthers others;
} MipChooseArgs;

/* The mean. A cell that overhangs the picture takes the pixels at its edge. */
MIP_SHARED_INLINE uint8_t mip_cell_luma(MipSurface picture, MipItem item)
{
    const int width = mip_min(picture.width, MIP_FLOW_CELL),
              left = mip_min(MIP_FLOW_CELL * item.x, picture.width - width);
    int sum = 0;
    MIP_SHARE (y, item, 0, MIP_FLOW_CELL) {
        const uint8_t *row =
            mip_surface_row(picture, mip_min(MIP_FLOW_CELL * item.y + y, picture.height - 1)) + left;
        MIP_FLATTEN
        for (int x = 0; x < MIP_FLOW_CELL; x++)
            sum += row[mip_min(x, width - 1)];
    }
    return (uint8_t)(mip_team_sum(item, sum) >> 2 * MIP_FLOW_CELL_SHIFT);
}

MIP_SHARED MipVector mip_block_candidate(const MipChooseArgs *args, MipItem item)
{
    const int level = args->out.level;
    const MipMotion motion =
        mip_motion_at(args->blocks, item.z, mip_times(mip_cell_centre(item), 1 << level));
    return mip_scale(mip_vector_of(motion), (item.z ? -MIP_FLOW_PIXEL : MIP_FLOW_PIXEL) / MIP_PIXEL, level);
}

enum { MIP_FLOW_OUTSIDE = INT16_MAX }; /* the cost of a patch that leaves the picture: more than any other */

MIP_SHARED_INLINE int mip_candidate_cost(const MipChooseArgs *args, MipItem item, MipVector v)
{
    const MipPatchPair pair = mip_cell_patches(&args->luma, item, v);
    return pair.nudge > MIP_FLOW_MOST_NUDGE ? MIP_FLOW_OUTSIDE : MIP_PATCH_COST(pair);
}

/* The lowest score wins, then the first candidate. */
MIP_SHARED uint64_t mip_better_choice(uint64_t best, int score, int candidate, int cost)
{
    const uint64_t rank = (uint64_t)score << 32 | (uint64_t)candidate << 8 |
                          (uint64_t)mip_min(cost / MIP_MISFIT_COST, UINT8_MAX);
    return rank < best ? rank : best;
}

MIP_SHARED int mip_chosen_candidate(uint64_t rank)
{
    return (int)((uint32_t)rank >> 8);
}

typedef struct MipFlowChooser {
    const MipChooseArgs *args;
    MipItem item;
    int coarser; /* 1 if `in` is */
    MipSlope slope;
} MipFlowChooser;

/* Of the field before: the cell that is so many of its own from the item. */
MIP_SHARED_INLINE MipVector mip_place_before(const MipFlowChooser *chooser, MipVector offset)
{
    const MipFlowCells in = chooser->args->in;
    return mip_vector(mip_clamp((chooser->item.x >> chooser->coarser) + offset.x, 0, in.columns - 1),
                      mip_clamp((chooser->item.y >> chooser->coarser) + offset.y, 0, in.rows - 1));
}

MIP_SHARED_INLINE MipFlowCell mip_cell_before(const MipFlowChooser *chooser, MipVector place)
{
    const MipFlowCells in = chooser->args->in;
    return in.cells[(chooser->item.z * in.rows + place.y) * in.columns + place.x];
}

/* That cell's vector, carried along the slope to the item. */
MIP_SHARED_INLINE MipVector mip_carried(const MipFlowChooser *chooser, MipVector offset)
{
    const MipVector place = mip_place_before(chooser, offset);
    const int scale = 1 << chooser->coarser;
    const MipVector half_cells = mip_vector(2 * chooser->item.x + 1 - (2 * place.x + 1) * scale,
                                            2 * chooser->item.y + 1 - (2 * place.y + 1) * scale);
    return mip_add(mip_times(mip_cell_vector(mip_cell_before(chooser, place)), scale),
                   mip_scale(mip_rise(chooser->slope, half_cells), 1, 1));
}

/* The last is the block's on a new level, and after that what the other direction has found. */
MIP_SHARED_INLINE MipVector mip_flow_candidate(const MipFlowChooser *chooser, MipVector own, int i)
{
    const MipChooseArgs *args = chooser->args;
    const MipItem item = chooser->item;
    if (i > MIP_FLOW_OTHERS)
        return chooser->coarser ? mip_block_candidate(args, item)
                                : mip_times(mip_cell_vector(mip_landing(args->in, item, own)), -1);
    if (i == 0)
        return own;
    const int8_t *at = args->others.at[i - 1];
    return mip_carried(chooser, mip_vector(item.x & 1 ? at[0] : -at[0], item.y & 1 ? at[1] : -at[1]));
}

typedef struct MipFlowNeighbours {
    int x[MIP_NEIGHBOURS], y[MIP_NEIGHBOURS];
    int own_cost, least_cost;
} MipFlowNeighbours;

MIP_SHARED_INLINE void mip_gather_cells(const MipFlowChooser *chooser, int own_cost,
                                        MipFlowNeighbours *neighbours)
{
    neighbours->own_cost = neighbours->least_cost = own_cost;
    MIP_FLATTEN
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const MipFlowCell cell = mip_cell_before(chooser, mip_place_before(chooser, mip_neighbour(i)));
        neighbours->x[i] = cell.x * (1 << chooser->coarser);
        neighbours->y[i] = cell.y * (1 << chooser->coarser);
        neighbours->least_cost = mip_min(neighbours->least_cost, cell.misfit * MIP_MISFIT_COST);
    }
}

/* Steep at first, which keeps surfaces together, and gentle beyond, which lets things part. It grows with the
 * neighbours' cost, since noise makes false matches. */
MIP_SHARED_INLINE int mip_parting_cost(const MipFlowNeighbours *neighbours, MipVector v)
{
    int sum = 0;
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const int distance = mip_abs(v.x - neighbours->x[i]) + mip_abs(v.y - neighbours->y[i]);
        sum += mip_min(distance, MIP_FLOW_APART) + (distance >> 4);
    }
    return (sum >> 8) * (MIP_FLOW_SMOOTHNESS + neighbours->least_cost) >> 8;
}

MIP_SHARED_INLINE uint64_t mip_weigh_candidate(const MipFlowChooser *chooser,
                                               const MipFlowNeighbours *neighbours, uint64_t best,
                                               MipVector v, int i)
{
    int penalty = mip_parting_cost(neighbours, v);
    if ((uint32_t)penalty > best >> 32)
        return best;
    int cost = mip_candidate_cost(chooser->args, chooser->item, v);
    /* The last must prove itself: within the picture, and if it is the block's, against what was measured. */
    if (i > MIP_FLOW_OTHERS &&
        (cost == MIP_FLOW_OUTSIDE ||
         (chooser->coarser && 4 * cost > MIP_FLOW_BLOCK_QUARTERS * neighbours->own_cost)))
        return best;
    if (cost == MIP_FLOW_OUTSIDE)
        cost = neighbours->least_cost + MIP_FLOW_OUTSIDE_COST;
    else
        penalty += mip_length(v) >> MIP_FLOW_BITS; /* which decides between the repeats of a pattern */
    if (!chooser->coarser) {
        /* Where no vector fits, the cell is hidden, and should not settle for a false match. */
        const MipFlowCell cover = mip_landing(chooser->args->in, chooser->item, v);
        if (mip_round_trip(v, cover) > MIP_FLOW_APART)
            cost = mip_min(cost, cover.misfit * MIP_MISFIT_COST + MIP_FLOW_HIDDEN_COST);
    }
    return mip_better_choice(best, cost + penalty, i, cost);
}

MIP_SHARED void mip_pass_flow_choose(const MipChooseArgs *args, MipItem item)
{
    const MipFlowChooser chooser = {args, item, args->in.level - args->out.level,
                                    mip_slope_at(args->slopes, args->out.level, item)};
    MipFlowCell cell = mip_cell_before(&chooser, mip_place_before(&chooser, mip_vector(0, 0)));
    const MipVector own = mip_carried(&chooser, mip_vector(0, 0));
    if (chooser.coarser)
        cell.luma = mip_cell_luma(args->luma.pictures[item.z], item);
    /* Each lane keeps its own candidates, from index 0. */
    const int turns = MIP_FLOW_CANDIDATES / item.lanes;
    MipVector candidates[MIP_FLOW_CANDIDATES];
    int rivals = 0;
    MIP_FLATTEN
    for (int turn = 0; turn < turns; turn++) {
        const int i = turn * item.lanes + item.lane;
        candidates[turn] = mip_flow_candidate(&chooser, own, i);
        rivals += (mip_distance(candidates[turn], own) > MIP_FLOW_ALIKE) << i;
    }
    rivals = mip_team_sum(item, rivals);
    int chosen = 0;
    if (rivals) {
        MipFlowNeighbours neighbours;
        mip_gather_cells(&chooser, cell.misfit * MIP_MISFIT_COST, &neighbours);
        uint64_t best = UINT64_MAX;
        for (int turn = 0; turn < turns; turn++) {
            const int i = turn * item.lanes + item.lane;
            if ((rivals | 1) >> i & 1)
                best = mip_weigh_candidate(&chooser, &neighbours, best, candidates[turn], i);
        }
        best = mip_team_min(item, best);
        chosen = mip_chosen_candidate(best);
        cell.misfit = (uint8_t)best;
    }
    if (chosen % item.lanes == item.lane)
        mip_store_cell(args->out, item, cell, candidates[chosen / item.lanes % turns]);
}

#endif

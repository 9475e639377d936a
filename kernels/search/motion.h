/* The motion search: its arguments, windows, refinement steps and results. */
#ifndef MIP_KERNELS_SEARCH_MOTION_H
#define MIP_KERNELS_SEARCH_MOTION_H

#include "kernels/search/grid.h"
#include "kernels/search/rank.h"

enum {
    MIP_MAX_WINDOW = 65,          /* candidates along an axis */
    MIP_MAX_WINDOW_CENTRE = 8000, /* pixels; keeps every refined vector within 16 bits */
    MIP_NEIGHBOURS = 8,
    MIP_TILE_ROWS_AT_ONCE = 20,
    MIP_STRIP = 5, /* candidates, one above the other, that a GPU thread measures at once */
};

/* How the kernels keep a window in shared memory. */
typedef struct MipTileShape {
    int pitch;           /* words */
    int rows;            /* a multiple of MIP_TILE_ROWS_AT_ONCE */
    uint32_t reciprocal; /* n / window_columns is n * reciprocal >> 20 for every candidate n */
} MipTileShape;

typedef struct MipMotionArgs {
    MipSearchArea area;
    MipGrid reference;
    const MipVector *predictors; /* NULL: one, (0, 0) */
    MipSlotCount count;
    int window_columns, window_rows; /* odd */
    int block_size;
    int finest_step; /* quarter pixels: 4, 2 or 1 */
    int penalty, penalty_shift;
    bool raster;
    MipTileShape tile;
    MipVector *vectors; /* each output may be NULL */
    uint16_t *distortions, *costs;
} MipMotionArgs;

MIP_SHARED MipVector mip_predictor(const MipMotionArgs *args, int macroblock, int slot)
{
    const MipVector zero = {0, 0};
    return args->predictors ? args->predictors[MIP_SLOTS * macroblock + slot] : zero;
}

MIP_SHARED MipRanking mip_ranking(const MipMotionArgs *args, int macroblock)
{
    const MipRanking ranking = {mip_predictor(args, macroblock, 0), args->penalty, args->penalty_shift};
    return ranking;
}

MIP_SHARED int16_t mip_window_start(int predictor, int candidates)
{
    return (int16_t)(mip_clamp((predictor + 2) >> 2, -MIP_MAX_WINDOW_CENTRE, MIP_MAX_WINDOW_CENTRE) -
                     (candidates >> 1));
}

/* A window's top left candidate, in whole pixels. */
MIP_SHARED MipVector mip_window_corner(const MipMotionArgs *args, int macroblock, int slot)
{
    const MipVector predictor = mip_predictor(args, macroblock, slot);
    const MipVector corner = {mip_window_start(predictor.x, args->window_columns),
                              mip_window_start(predictor.y, args->window_rows)};
    return corner;
}

/* Predictors from neighbouring blocks often agree, and a window need not be searched twice. */
MIP_SHARED bool mip_window_is_repeat(const MipMotionArgs *args, int macroblock, int slot)
{
    const MipVector corner = mip_window_corner(args, macroblock, slot);
    for (int earlier = 0; earlier < slot; earlier++) {
        const MipVector other = mip_window_corner(args, macroblock, earlier);
        if (other.x == corner.x && other.y == corner.y)
            return true;
    }
    return false;
}

/* One of the eight vectors around `vector`, `step` quarter pixels away. */
MIP_SHARED MipVector mip_neighbour(MipVector vector, int neighbour, int step)
{
    const int place = neighbour + (neighbour >= MIP_NEIGHBOURS / 2); /* in a 3x3 square, without its middle */
    const MipVector moved = {(int16_t)(vector.x + (place % 3 - 1) * step),
                             (int16_t)(vector.y + (place / 3 - 1) * step)};
    return moved;
}

MIP_SHARED int mip_result_index(const MipMotionArgs *args, MipMacroblock macroblock, int block)
{
    const int split = mip_block_split(args->block_size);
    if (!args->raster)
        return (macroblock.number << 2 * split) + block;
    const int row = (macroblock.row << split) + (block >> split);
    return ((row * args->area.columns + macroblock.column) << split) + (block & ((1 << split) - 1));
}

/* `best` is MIP_RANK_WORST if the macroblock has no window. */
MIP_SHARED void mip_store_motion(const MipMotionArgs *args, MipMacroblock macroblock, int block,
                                 MipRanking ranking, MipRank best)
{
    MipVector vector = {0, 0};
    uint32_t cost = MIP_NO_DISTORTION, distortion = MIP_NO_DISTORTION;
    if (best != MIP_RANK_WORST) {
        vector = mip_rank_vector(ranking, best);
        cost = mip_rank_cost(best);
        distortion = cost - mip_rank_cost(mip_rank(ranking, vector, 0));
    }
    const int index = mip_result_index(args, macroblock, block);
    if (args->vectors)
        args->vectors[index] = vector;
    if (args->distortions)
        args->distortions[index] = mip_stored_distortion(distortion);
    if (args->costs)
        args->costs[index] = mip_stored_distortion(cost);
}

#endif

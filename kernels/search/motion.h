/* The motion search: its arguments, windows, refinement steps and results. */
#ifndef MIP_KERNELS_SEARCH_MOTION_H
#define MIP_KERNELS_SEARCH_MOTION_H

#include "kernels/search/rank.h"
#include "kernels/search/reference.h"

enum {
    MIP_SEARCH_MAX_WINDOW = 65,   /* candidates along an axis */
    MIP_SEARCH_MAX_CENTRE = 8000, /* pixels; keeps every refined vector within 16 bits */
    MIP_SEARCH_NEIGHBOURS = 8,
    MIP_SEARCH_TILE_ROWS = 20,
    MIP_SEARCH_STRIP = 5, /* candidates, one above the other, that a GPU thread measures at once */
};

/* How the kernels keep a window in shared memory. */
typedef struct MipSearchTileShape {
    int pitch;           /* words */
    int rows;            /* a multiple of MIP_SEARCH_TILE_ROWS */
    uint32_t reciprocal; /* n / window_columns is n * reciprocal >> 20 for every candidate n */
} MipSearchTileShape;

typedef struct MipSearchMotionArgs {
    MipSearchArea area;
    MipSearchReference reference;
    const MipSearchVector *predictors; /* NULL: one, (0, 0) */
    MipSearchSlotCount count;
    int window_columns, window_rows; /* odd */
    int block_size;
    int finest_step; /* quarter pixels: 4, 2 or 1 */
    int penalty, penalty_shift;
    bool raster;
    MipSearchTileShape tile;
    MipSearchVector *vectors; /* each output may be NULL */
    uint16_t *distortions, *costs;
} MipSearchMotionArgs;

MIP_SHARED MipSearchVector mip_search_predictor(const MipSearchMotionArgs *args, int macroblock, int slot)
{
    const MipSearchVector zero = {0, 0};
    return args->predictors ? args->predictors[MIP_SEARCH_SLOTS * macroblock + slot] : zero;
}

MIP_SHARED MipRanking mip_ranking(const MipSearchMotionArgs *args, int macroblock)
{
    const MipRanking ranking = {mip_search_predictor(args, macroblock, 0), args->penalty,
                                args->penalty_shift};
    return ranking;
}

MIP_SHARED int16_t mip_search_window_start(int predictor, int candidates)
{
    return (int16_t)(mip_clamp((predictor + 2) >> 2, -MIP_SEARCH_MAX_CENTRE, MIP_SEARCH_MAX_CENTRE) -
                     (candidates >> 1));
}

/* A window's top left candidate, in whole pixels. */
MIP_SHARED MipSearchVector mip_search_window_corner(const MipSearchMotionArgs *args, int macroblock, int slot)
{
    const MipSearchVector predictor = mip_search_predictor(args, macroblock, slot);
    const MipSearchVector corner = {mip_search_window_start(predictor.x, args->window_columns),
                                    mip_search_window_start(predictor.y, args->window_rows)};
    return corner;
}

/* Predictors from neighbouring blocks often agree, and a window need not be searched twice. */
MIP_SHARED bool mip_search_window_is_repeat(const MipSearchMotionArgs *args, int macroblock, int slot)
{
    const MipSearchVector corner = mip_search_window_corner(args, macroblock, slot);
    for (int earlier = 0; earlier < slot; earlier++) {
        const MipSearchVector other = mip_search_window_corner(args, macroblock, earlier);
        if (other.x == corner.x && other.y == corner.y)
            return true;
    }
    return false;
}

/* One of the eight vectors around `vector`, `step` quarter pixels away. */
MIP_SHARED MipSearchVector mip_search_neighbour(MipSearchVector vector, int neighbour, int step)
{
    const int place =
        neighbour + (neighbour >= MIP_SEARCH_NEIGHBOURS / 2); /* in a 3x3 square, without its middle */
    const MipSearchVector moved = {(int16_t)(vector.x + (place % 3 - 1) * step),
                                   (int16_t)(vector.y + (place / 3 - 1) * step)};
    return moved;
}

MIP_SHARED int mip_result_index(const MipSearchMotionArgs *args, MipMacroblock macroblock, int block)
{
    const int split = mip_search_block_split(args->block_size);
    if (!args->raster)
        return (macroblock.number << 2 * split) + block;
    const int row = (macroblock.row << split) + (block >> split);
    return ((row * args->area.columns + macroblock.column) << split) + (block & ((1 << split) - 1));
}

/* `best` is MIP_RANK_WORST if the macroblock has no window. */
MIP_SHARED void mip_search_store_motion(const MipSearchMotionArgs *args, MipMacroblock macroblock, int block,
                                        MipRanking ranking, MipRank best)
{
    MipSearchVector vector = {0, 0};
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

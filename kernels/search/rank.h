/* The order of candidate vectors. A rank packs (cost, distance from the centre, y, x) into one integer, so
 * that the best candidate is the minimum, in whatever order they are tried. It is a sum of three parts, for
 * the distortion and each axis. Given the distance and y, one bit tells x: the side of the centre.
 *
 *     bits 34..52: cost, below 2^19    17..33: distance, at most 129,798    1..16: y + 32768    0: side */
#ifndef MIP_KERNELS_SEARCH_RANK_H
#define MIP_KERNELS_SEARCH_RANK_H

#include "kernels/search/area.h"

typedef uint64_t MipRank;

enum { MIP_RANK_COST_SHIFT = 34, MIP_RANK_DISTANCE_SHIFT = 17, MIP_RANK_Y_BIAS = 32768 };
#define MIP_RANK_WORST UINT64_MAX
#define MIP_RANK_TIES (((MipRank)1 << MIP_RANK_COST_SHIFT) - 1)

typedef struct MipRanking {
    MipSearchVector centre;
    int penalty; /* 0 is none; then low, normal, high */
    int shift;   /* from quarter pixels to the penalty's unit */
} MipRanking;

/* The penalty at distances 1, 2, 4 ... 64, and the base for greater ones. */
MIP_TABLE uint16_t mip_penalty_knots[3][8] = {
    {1, 4, 5, 9, 10, 12, 14, 15},
    {5, 20, 26, 44, 52, 60, 72, 72},
    {26, 104, 128, 224, 256, 288, 352, 384},
};

MIP_SHARED int mip_axis_penalty(MipRanking ranking, int quarters)
{
    const int distance = quarters >> ranking.shift;
    if (ranking.penalty == 0 || distance == 0)
        return 0;
    const uint16_t *knots = mip_penalty_knots[ranking.penalty - 1];
    if (distance > 64)
        return knots[7] + distance - 64;
    int knot = 0;
    while (2 << knot <= distance)
        knot++;
    return knots[knot] + ((knots[knot + 1] - knots[knot]) * (distance - (1 << knot)) >> knot);
}

MIP_SHARED MipRank mip_rank_of_distortion(uint32_t distortion)
{
    return (MipRank)distortion << MIP_RANK_COST_SHIFT;
}

MIP_SHARED MipRank mip_rank_of_distance(MipRanking ranking, int quarters)
{
    return mip_rank_of_distortion((uint32_t)mip_axis_penalty(ranking, quarters)) +
           ((MipRank)quarters << MIP_RANK_DISTANCE_SHIFT);
}

MIP_SHARED MipRank mip_rank_of_x(MipRanking ranking, int x)
{
    return mip_rank_of_distance(ranking, mip_abs(x - ranking.centre.x)) + (x > ranking.centre.x);
}

MIP_SHARED MipRank mip_rank_of_y(MipRanking ranking, int y)
{
    return mip_rank_of_distance(ranking, mip_abs(y - ranking.centre.y)) + 2 * (MipRank)(y + MIP_RANK_Y_BIAS);
}

MIP_SHARED MipRank mip_rank(MipRanking ranking, MipSearchVector vector, uint32_t distortion)
{
    return mip_rank_of_distortion(distortion) + mip_rank_of_x(ranking, vector.x) +
           mip_rank_of_y(ranking, vector.y);
}

MIP_SHARED MipRank mip_better_rank(MipRank a, MipRank b)
{
    return a < b ? a : b;
}

MIP_SHARED uint32_t mip_rank_cost(MipRank rank)
{
    return (uint32_t)(rank >> MIP_RANK_COST_SHIFT);
}

MIP_SHARED MipSearchVector mip_rank_vector(MipRanking ranking, MipRank rank)
{
    const int y = (int)(rank >> 1 & 0xffff) - MIP_RANK_Y_BIAS;
    const int across =
        (int)((rank & MIP_RANK_TIES) >> MIP_RANK_DISTANCE_SHIFT) - mip_abs(y - ranking.centre.y);
    const MipSearchVector vector = {(int16_t)(ranking.centre.x + (rank & 1 ? across : -across)), (int16_t)y};
    return vector;
}

#endif

/* The nine published whole-pixel searches. Each starts at the search's best vector so far; the points of a
 * pattern are one round, which the team shares. */
#ifndef MIP_KERNELS_MOTION_PATTERNS_H
#define MIP_KERNELS_MOTION_PATTERNS_H

#include "kernels/motion/match.h"

/* The values of MotioninterpMe. */
typedef enum MipMethod {
    MIP_METHOD_PYRAMID,
    MIP_METHOD_ESA,
    MIP_METHOD_TSS,
    MIP_METHOD_TDLS,
    MIP_METHOD_NTSS,
    MIP_METHOD_FSS,
    MIP_METHOD_DS,
    MIP_METHOD_HEXBS,
    MIP_METHOD_EPZS,
    MIP_METHOD_UMH,
} MipMethod;

typedef enum MipPattern {
    MIP_PATTERN_PLUS,
    MIP_PATTERN_SQUARE,
    MIP_PATTERN_DIAMOND,
    MIP_PATTERN_HEXAGON,
    MIP_PATTERN_GREAT_HEXAGON,
    MIP_PATTERN_ACROSS,
    MIP_PATTERN_DOWN,
} MipPattern;

/* Half of each pattern: the other half is its mirror image through the centre. */
MIP_TABLE struct {
    int8_t count;
    int8_t points[8][2];
} mip_patterns[] = {
    {2, {{1, 0}, {0, 1}}},
    {4, {{1, 0}, {0, 1}, {1, 1}, {1, -1}}},
    {4, {{2, 0}, {0, 2}, {1, 1}, {1, -1}}},
    {3, {{2, 0}, {1, 2}, {1, -2}}},
    {8, {{4, 0}, {4, 1}, {4, -1}, {4, 2}, {4, -2}, {2, 3}, {2, -3}, {0, 4}}},
    {1, {{2, 0}}},
    {1, {{0, 2}}},
};

/* The pattern around `centre` at the sizes step, 2 step, ... sizes x step. True if the best vector changed.
 */
MIP_SHARED_CALL bool mip_try_patterns(MipEstimate *estimate, MipVector centre, MipPattern pattern, int step,
                                      int sizes)
{
    const int count = 2 * mip_patterns[pattern].count;
    uint64_t rank = MIP_NO_RANK;
    MIP_SHARE (i, estimate->item, 0, count * sizes) {
        const int8_t *point = mip_patterns[pattern].points[i % count / 2];
        const int scale = (i % 2 ? -MIP_PIXEL : MIP_PIXEL) * step * (i / count + 1);
        rank =
            mip_consider(estimate, rank, mip_add(centre, mip_times(mip_vector(point[0], point[1]), scale)));
    }
    return mip_conclude(estimate, rank);
}

MIP_SHARED_CALL bool mip_try_range(MipEstimate *estimate, MipVector centre, int radius)
{
    return mip_try_square(estimate, centre, radius);
}

MIP_SHARED_CALL bool mip_try_list(MipEstimate *estimate, const MipVector *candidates, int count)
{
    uint64_t rank = MIP_NO_RANK;
    MIP_SHARE (i, estimate->item, 0, count)
        rank = mip_consider(estimate, rank, candidates[i]);
    return mip_conclude(estimate, rank);
}

MIP_SHARED bool mip_pattern_step(MipEstimate *estimate, MipPattern pattern, int step)
{
    return mip_try_patterns(estimate, estimate->best, pattern, step, 1);
}

/* Moves until the centre is best. It ends, because each move lowers the score. */
MIP_SHARED void mip_descend(MipEstimate *estimate, MipPattern pattern, int step)
{
    while (mip_pattern_step(estimate, pattern, step)) {
    }
}

/* Koga and others, 1981. */
MIP_SHARED void mip_three_step(MipEstimate *estimate, int step)
{
    for (; step > 0; step /= 2)
        mip_pattern_step(estimate, MIP_PATTERN_SQUARE, step);
}

/* Jain and Jain, 1981. */
MIP_SHARED void mip_logarithmic(MipEstimate *estimate, int step)
{
    for (; step > 1; step /= 2)
        mip_descend(estimate, MIP_PATTERN_PLUS, step);
    mip_pattern_step(estimate, MIP_PATTERN_SQUARE, 1);
}

/* Li, Zeng and Liou, 1994. */
MIP_SHARED void mip_new_three_step(MipEstimate *estimate, int step)
{
    const MipVector centre = estimate->best;
    const bool near = mip_try_patterns(estimate, centre, MIP_PATTERN_SQUARE, 1, 1);
    if (mip_try_patterns(estimate, centre, MIP_PATTERN_SQUARE, step, 1))
        mip_three_step(estimate, step / 2);
    else if (near)
        mip_pattern_step(estimate, MIP_PATTERN_SQUARE, 1);
}

/* Po and Ma, 1996. Their three coarse steps cover a range of 7; a greater range gets more. */
MIP_SHARED void mip_four_step(MipEstimate *estimate, int range)
{
    for (int i = 0; i < mip_max(range / 2, 3) && mip_pattern_step(estimate, MIP_PATTERN_SQUARE, 2); i++) {
    }
    mip_pattern_step(estimate, MIP_PATTERN_SQUARE, 1);
}

/* Chen, Zhou and He, 2002, after its predictors. */
MIP_SHARED void mip_uneven_multi_hexagon(MipEstimate *estimate, int range)
{
    const MipVector centre = estimate->best;
    mip_try_patterns(estimate, centre, MIP_PATTERN_ACROSS, 1, range / 2);
    mip_try_patterns(estimate, centre, MIP_PATTERN_DOWN, 1, range / 4);
    mip_try_range(estimate, estimate->best, 2);
    mip_try_patterns(estimate, estimate->best, MIP_PATTERN_GREAT_HEXAGON, 1, range / 4);
    mip_descend(estimate, MIP_PATTERN_HEXAGON, 1);
    mip_descend(estimate, MIP_PATTERN_PLUS, 1);
}

/* `range` is in pixels. */
MIP_SHARED void mip_run_method(MipEstimate *estimate, MipMethod method, int range)
{
    int first_step = 1;
    while (2 * first_step <= (range + 1) / 2)
        first_step *= 2;
    switch (method) {
    case MIP_METHOD_PYRAMID:
    case MIP_METHOD_ESA:
        mip_try_range(estimate, estimate->best, range);
        break;
    case MIP_METHOD_TSS:
        mip_three_step(estimate, first_step);
        break;
    case MIP_METHOD_TDLS:
        mip_logarithmic(estimate, first_step);
        break;
    case MIP_METHOD_NTSS:
        mip_new_three_step(estimate, first_step);
        break;
    case MIP_METHOD_FSS:
        mip_four_step(estimate, range);
        break;
    case MIP_METHOD_DS:    /* Zhu and Ma, 2000 */
    case MIP_METHOD_HEXBS: /* Zhu, Lin and Chau, 2002 */
        mip_descend(estimate, method == MIP_METHOD_DS ? MIP_PATTERN_DIAMOND : MIP_PATTERN_HEXAGON, 1);
        mip_pattern_step(estimate, MIP_PATTERN_PLUS, 1);
        break;
    case MIP_METHOD_EPZS: /* Tourapis, 2002: a predictor within one level of perfect ends the search */
        if (estimate->best_score > MIP_COST_ONE)
            mip_descend(estimate, MIP_PATTERN_PLUS, 1);
        break;
    case MIP_METHOD_UMH:
        mip_uneven_multi_hexagon(estimate, range);
        break;
    }
}

#endif

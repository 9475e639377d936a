/* The passes of motion estimation. An item is a block, z its direction. Each pass reads only what earlier
 * passes wrote, so no block waits for another. */
#ifndef MIP_KERNELS_MOTION_ESTIMATE_H
#define MIP_KERNELS_MOTION_ESTIMATE_H

#include "kernels/motion/pan.h"
#include "kernels/motion/patterns.h"

typedef enum MipCandidateKind {
    MIP_CANDIDATE_OWN,
    MIP_CANDIDATE_NEIGHBOUR,
    MIP_CANDIDATE_ZERO
} MipCandidateKind;

/* Where a block takes a vector from that it tries. */
typedef struct __attribute__((aligned(4))) MipCandidate {
    int8_t kind;
    /* Of a neighbour, in blocks of the field before. They are mirrored for blocks in even columns and rows,
     * so that (1, 1) is the corner that a block lies towards within its parent. */
    int8_t x, y;
} MipCandidate;

/* One round for a team of eight. */
enum { MIP_MAX_CANDIDATES = 8 };

typedef struct MipCandidates {
    MipCandidate list[MIP_MAX_CANDIDATES];
    int count;
} MipCandidates;

typedef struct MipEstimateArgs {
    MipLevelPair pair;
    MipField in; /* on this grid or a coarser one; without blocks at the start, which is no motion */
    MipField out;
    MipMoments *moments; /* if not NULL, receives those of each chosen vector */
    MipCandidates candidates;
    int radius; /* of the whole-pixel search that follows them, in pixels */
    int smoothness;
    int limit;
    bool fractional;
    bool boundaries_only; /* a block among neighbours that all move alike keeps its vector */
    bool tries_fast_pan;  /* after all else; on the coarsest level only */
    MipMethod method;     /* for the pass `named`, as is the rest */
    MipField spatial;     /* the first pass of this pair, or no blocks */
    MipField temporal;    /* the first pass of the pair before, or no blocks */
} MipEstimateArgs;

/* The entry of `field` that is (dx, dy) of its own blocks from the item, as a vector of the item's level. */
MIP_SHARED MipMotion mip_inherit(MipField field, MipGrid grid, MipItem item, MipVector offset)
{
    if (!field.blocks)
        return mip_motion(mip_vector(0, 0), MIP_NO_SCORE);
    const int coarser = mip_picture_shift(field.grid) - mip_picture_shift(grid);
    const MipMotion motion =
        mip_block(field, item.z, (item.x >> coarser) + offset.x, (item.y >> coarser) + offset.y);
    return mip_motion(mip_times(mip_vector_of(motion), 1 << (field.grid.level - grid.level)), motion.cost);
}

/* Returns the least of their costs. */
MIP_SHARED_INLINE int mip_gather_neighbours(MipEstimate *estimate, const MipEstimateArgs *args, MipItem item)
{
    const MipField in = args->in;
    const int coarser = in.blocks ? mip_picture_shift(in.grid) - mip_picture_shift(args->out.grid) : 0;
    const int scale = in.blocks ? 1 << (in.grid.level - args->out.grid.level) : 0;
    int columns[3], rows[3], least_cost = MIP_NO_SCORE;
    MIP_FLATTEN
    for (int i = 0; i < 3; i++) {
        columns[i] = mip_clamp((item.x + i - 1) >> coarser, 0, in.grid.columns - 1);
        rows[i] = mip_block_index(in.grid, item.z, 0, (item.y + i - 1) >> coarser);
    }
    MIP_FLATTEN
    for (int i = 0; i < 8; i++) {
        const MipVector at = mip_add(mip_neighbour(i), mip_vector(1, 1));
        const MipMotion motion =
            scale ? in.blocks[rows[at.y] + columns[at.x]] : mip_motion(mip_vector(0, 0), MIP_NO_SCORE);
        estimate->neighbours_x[i] = motion.x * scale;
        estimate->neighbours_y[i] = motion.y * scale;
        least_cost = mip_min(least_cost, motion.cost);
    }
    return least_cost;
}

/* What leaves the picture is taken to match about as well as the best neighbour. A fixed cost would either
 * lure good blocks out, or make a fast pan's edge settle for a false match inside. */
MIP_SHARED_INLINE int mip_outside_difference(int least_cost)
{
    return mip_min(MIP_OUTSIDE_LEVELS * MIP_COST_ONE, least_cost + MIP_OUTSIDE_SURCHARGE * MIP_COST_ONE);
}

/* Returns the block's own entry. */
MIP_SHARED_INLINE MipMotion mip_begin_estimate(MipEstimate *estimate, const MipEstimateArgs *args,
                                               MipItem item)
{
    const MipGrid grid = args->out.grid;
    const MipMotion own = mip_inherit(args->in, grid, item, mip_vector(0, 0));
    estimate->item = item;
    estimate->matcher = mip_matcher(&args->pair, mip_is_fade(args->pair.facts), grid, item.z, item.x, item.y);
    estimate->matcher.bilateral = args->out.bilateral;
    estimate->matcher.outside_difference =
        mip_outside_difference(mip_gather_neighbours(estimate, args, item));
    estimate->smoothness = args->smoothness;
    estimate->fractional = args->fractional;
    estimate->limit = args->pair.facts->blank ? 0 : args->limit;
    estimate->best = mip_limit(mip_vector_of(own), estimate->limit);
    estimate->best_score = MIP_NO_SCORE;
    return own;
}

MIP_SHARED bool mip_moves_with_neighbours(const MipEstimate *estimate)
{
    bool alike = true;
    MIP_FLATTEN
    for (int i = 0; i < 8; i++)
        alike &= mip_distance(estimate->best,
                              mip_vector(estimate->neighbours_x[i], estimate->neighbours_y[i])) < MIP_PIXEL;
    return alike;
}

MIP_SHARED_INLINE void mip_store_estimate(const MipEstimate *estimate, const MipEstimateArgs *args, int cost)
{
    const MipItem item = estimate->item;
    const int index = mip_block_index(args->out.grid, item.z, item.x, item.y);
    if (item.lane == 0)
        args->out.blocks[index] = mip_motion(estimate->best, cost);
    if (!args->moments)
        return;
    const int margin = estimate->matcher.side < 16;
    const MipMoments share =
        MIP_MATCH_MOMENTS(mip_match_area(&estimate->matcher, estimate->best, margin), item);
    /* The matrix in 1/16 of a squared gradient, the force to match, for a step in 1/16 pixel. */
    const int64_t scale = estimate->matcher.cost_per_difference;
    const MipMoments means = {(int)(mip_team_sum(item, share.xx) * scale >> 18),
                              (int)(mip_team_sum(item, share.xy) * scale / (1 << 18)),
                              (int)(mip_team_sum(item, share.yy) * scale >> 18),
                              (int)(mip_team_sum(item, share.xd) * scale / (1 << 12)),
                              (int)(mip_team_sum(item, share.yd) * scale / (1 << 12))};
    if (item.lane == 0)
        args->moments[index] = means;
}

MIP_SHARED_INLINE void mip_try_candidates(MipEstimate *estimate, const MipEstimateArgs *args)
{
    const MipItem item = estimate->item;
    const MipVector own = estimate->best;
    const int alike = args->fractional ? MIP_ALIKE_FRACTIONAL : MIP_ALIKE_WHOLE;
    uint64_t rank = MIP_NO_RANK;
    MIP_SHARE (i, item, 0, args->candidates.count) {
        const MipCandidate candidate = args->candidates.list[i];
        const MipVector offset =
            mip_vector(item.x % 2 ? candidate.x : -candidate.x, item.y % 2 ? candidate.y : -candidate.y);
        MipVector v = mip_vector_of(mip_inherit(args->in, args->out.grid, item, offset));
        if (candidate.kind != MIP_CANDIDATE_NEIGHBOUR)
            v = candidate.kind == MIP_CANDIDATE_OWN ? own : mip_vector(0, 0);
        if (candidate.kind == MIP_CANDIDATE_OWN || mip_distance(v, own) > alike)
            rank = mip_consider(estimate, rank, v);
    }
    mip_conclude(estimate, rank);
}

MIP_SHARED_INLINE void mip_try_fast_pan(MipEstimate *estimate, const MipEstimateArgs *args)
{
    if (args->tries_fast_pan)
        mip_conclude(estimate,
                     mip_consider(estimate, MIP_NO_RANK, mip_fast_pan(args->pair.facts, estimate->item.z)));
}

/* The candidates; then a square around the best of them. */
MIP_SHARED void mip_pass_estimate(const MipEstimateArgs *args, MipItem item)
{
    MipEstimate estimate;
    const MipMotion own = mip_begin_estimate(&estimate, args, item);
    int cost = own.cost;
    if (!args->boundaries_only || !mip_moves_with_neighbours(&estimate)) {
        mip_try_candidates(&estimate, args);
        if (args->radius)
            mip_try_square(&estimate, estimate.best, args->radius);
        mip_try_fast_pan(&estimate, args);
        cost = estimate.best_score - mip_penalty(&estimate, estimate.best);
    }
    mip_store_estimate(&estimate, args, cost);
}

MIP_SHARED MipVector mip_whole_predictor(MipField field, const MipEstimateArgs *args, MipItem item, int dx,
                                         int dy)
{
    const MipVector v = mip_vector_of(mip_inherit(field, args->out.grid, item, mip_vector(dx, dy)));
    return mip_times(mip_whole_pixels(v), MIP_PIXEL);
}

/* One of the published searches, on whole pixels, from the best of its predictors. */
MIP_SHARED void mip_pass_named(const MipEstimateArgs *args, MipItem item)
{
    MipEstimate estimate;
    mip_begin_estimate(&estimate, args, item);
    MipVector predictors[20] = {{0, 0}};
    int count = 1;
    for (int i = 0; i < 9 && args->in.blocks; i++)
        predictors[count++] = mip_whole_predictor(args->in, args, item, i % 3 - 1, i / 3 - 1);
    if (args->spatial.blocks) {
        const MipVector left = mip_whole_predictor(args->spatial, args, item, -1, 0);
        const MipVector top = mip_whole_predictor(args->spatial, args, item, 0, -1);
        const MipVector top_right = mip_whole_predictor(args->spatial, args, item, 1, -1);
        predictors[count++] = left;
        predictors[count++] = top;
        predictors[count++] = top_right;
        predictors[count++] = mip_median_vector(left, top, top_right);
        predictors[count++] = mip_whole_predictor(args->spatial, args, item, 0, 0);
    }
    for (int i = 0; i < 5 && args->temporal.blocks; i++) {
        const MipVector offset = i < 4 ? mip_neighbour(i) : mip_vector(0, 0);
        predictors[count++] = mip_whole_predictor(args->temporal, args, item, offset.x, offset.y);
    }
    mip_try_list(&estimate, predictors, count);
    mip_run_method(&estimate, args->method, args->radius);
    mip_try_fast_pan(&estimate, args);
    mip_store_estimate(&estimate, args, estimate.best_score - mip_penalty(&estimate, estimate.best));
}

#endif

/* The passes of motion estimation. An item is a block, z its direction. Each pass reads only what earlier
 * passes wrote, so no block waits for another. */
#ifndef MIP_KERNELS_INTERPOLATE_ESTIMATE_H
#define MIP_KERNELS_INTERPOLATE_ESTIMATE_H

#include "kernels/interpolate/patterns.h"

typedef struct MipSearchArgs {
    MipLevelPair pair;
    MipField in; /* on this grid or a coarser one; without blocks at the start, which is no motion */
    MipField out;
    MipMoments *moments;         /* if not NULL, receives those of each chosen vector */
    int spacing, corner_spacing; /* of the neighbours that are candidates, in blocks of `in`; 0 for none */
    int radius;                  /* of the whole-pixel search that follows them, in pixels */
    int smoothness;
    int limit;
    bool fractional;
    bool boundaries_only; /* a block among neighbours that all move alike keeps its vector */
    MipMethod method;     /* for the pass `named`, as is the rest */
    MipField spatial;     /* the first pass of this pair, or no blocks */
    MipField temporal;    /* the first pass of the pair before, or no blocks */
} MipSearchArgs;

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
MIP_SHARED_INLINE int mip_gather_neighbours(MipSearch *search, const MipSearchArgs *args, MipItem item)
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
        search->neighbours_x[i] = motion.x * scale;
        search->neighbours_y[i] = motion.y * scale;
        least_cost = mip_min(least_cost, motion.cost);
    }
    return least_cost;
}

/* Returns the block's own entry. */
MIP_SHARED_INLINE MipMotion mip_begin_search(MipSearch *search, const MipSearchArgs *args, MipItem item)
{
    const MipGrid grid = args->out.grid;
    const MipMotion own = mip_inherit(args->in, grid, item, mip_vector(0, 0));
    search->item = item;
    search->matcher = mip_matcher(&args->pair, mip_is_fade(args->pair.facts), grid, item.z, item.x, item.y);
    search->matcher.bilateral = args->out.bilateral;
    const int least_cost = mip_gather_neighbours(search, args, item);
    /* What leaves the picture is taken to match about as well as the best neighbour. A fixed cost would
     * either lure good blocks out, or make a fast pan's edge settle for a false match inside. */
    search->matcher.outside_difference =
        mip_min(search->matcher.outside_difference, least_cost + 2 * MIP_COST_ONE);
    search->smoothness = args->smoothness;
    search->fractional = args->fractional;
    search->limit = args->pair.facts->blank ? 0 : args->limit;
    search->best = mip_limit(mip_vector_of(own), search->limit);
    search->best_score = MIP_NO_SCORE;
    return own;
}

MIP_SHARED bool mip_moves_with_neighbours(const MipSearch *search)
{
    bool alike = true;
    MIP_FLATTEN
    for (int i = 0; i < 8; i++)
        alike &= mip_distance(search->best, mip_vector(search->neighbours_x[i], search->neighbours_y[i])) <
                 MIP_PIXEL;
    return alike;
}

MIP_SHARED_INLINE void mip_store_search(const MipSearch *search, const MipSearchArgs *args, int cost)
{
    const MipItem item = search->item;
    const int index = mip_block_index(args->out.grid, item.z, item.x, item.y);
    if (item.lane == 0)
        args->out.blocks[index] = mip_motion(search->best, cost);
    if (!args->moments)
        return;
    const int margin = search->matcher.side < 16;
    const MipMoments share =
        MIP_WINDOW_MOMENTS(mip_place_window(&search->matcher, search->best, margin), item);
    /* The matrix in 1/16 of a squared gradient, the force to match, for a step in 1/16 pixel. */
    const int64_t scale = search->matcher.cost_per_difference;
    const MipMoments means = {(int)(mip_team_sum(item, share.xx) * scale >> 18),
                              (int)(mip_team_sum(item, share.xy) * scale / (1 << 18)),
                              (int)(mip_team_sum(item, share.yy) * scale >> 18),
                              (int)(mip_team_sum(item, share.xd) * scale / (1 << 12)),
                              (int)(mip_team_sum(item, share.yd) * scale / (1 << 12))};
    if (item.lane == 0)
        args->moments[index] = means;
}

/* Candidate 1 to 7 of a block, in blocks of `in`: the edge neighbours, then the corners from the one that
 * the block lies towards. Seven and its own vector make one round for a team of eight. */
MIP_SHARED MipVector mip_candidate_offset(MipItem item, int i)
{
    const MipVector offset = mip_neighbour(i - 1);
    return mip_vector(item.x % 2 ? offset.x : -offset.x, item.y % 2 ? offset.y : -offset.y);
}

/* The block's own vector and its neighbours'; then a square around the best of them. */
MIP_SHARED void mip_pass_search(const MipSearchArgs *args, MipItem item)
{
    MipSearch search;
    const MipMotion own = mip_begin_search(&search, args, item);
    int cost = own.cost;
    if (!args->boundaries_only || !mip_moves_with_neighbours(&search)) {
        const MipVector start = search.best;
        uint64_t rank = MIP_NO_RANK;
        MIP_SHARE (i, item, 0, args->spacing ? 8 : 1) {
            const int spacing = i == 0 ? 0 : i <= 4 ? args->spacing : args->corner_spacing;
            MipVector candidate =
                mip_vector_of(mip_inherit(args->in, args->out.grid, item,
                                          mip_times(mip_candidate_offset(item, mip_max(i, 1)), spacing)));
            if (i == 0 || (i == 7 && args->radius))
                candidate = i ? mip_vector(0, 0) : start;
            /* The sub-pixel step does better than a vector that is nearly the same. */
            if (i == 0 ||
                mip_distance(candidate, start) > (args->fractional ? MIP_PIXEL / 4 - 1 : MIP_PIXEL / 2))
                rank = mip_consider(&search, rank, candidate);
        }
        mip_conclude(&search, rank);
        if (args->radius)
            mip_try_square(&search, search.best, args->radius);
        cost = search.best_score - mip_penalty(&search, search.best);
    }
    mip_store_search(&search, args, cost);
}

MIP_SHARED MipVector mip_predictor(MipField field, const MipSearchArgs *args, MipItem item, int dx, int dy)
{
    const MipVector v = mip_vector_of(mip_inherit(field, args->out.grid, item, mip_vector(dx, dy)));
    return mip_times(mip_whole_pixels(v), MIP_PIXEL);
}

/* One of the published searches, on whole pixels, from the best of its predictors. */
MIP_SHARED void mip_pass_named(const MipSearchArgs *args, MipItem item)
{
    MipSearch search;
    mip_begin_search(&search, args, item);
    MipVector predictors[20] = {{0, 0}};
    int count = 1;
    for (int i = 0; i < 9 && args->in.blocks; i++)
        predictors[count++] = mip_predictor(args->in, args, item, i % 3 - 1, i / 3 - 1);
    if (args->spatial.blocks) {
        const MipVector left = mip_predictor(args->spatial, args, item, -1, 0);
        const MipVector top = mip_predictor(args->spatial, args, item, 0, -1);
        const MipVector top_right = mip_predictor(args->spatial, args, item, 1, -1);
        predictors[count++] = left;
        predictors[count++] = top;
        predictors[count++] = top_right;
        predictors[count++] = mip_median_vector(left, top, top_right);
        predictors[count++] = mip_predictor(args->spatial, args, item, 0, 0);
    }
    for (int i = 0; i < 5 && args->temporal.blocks; i++) {
        const MipVector offset = i < 4 ? mip_neighbour(i) : mip_vector(0, 0);
        predictors[count++] = mip_predictor(args->temporal, args, item, offset.x, offset.y);
    }
    mip_try_list(&search, predictors, count);
    mip_run_method(&search, args->method, args->radius);
    mip_store_search(&search, args, search.best_score - mip_penalty(&search, search.best));
}

typedef struct MipRefineArgs {
    MipField searched, out;
    const MipMoments *moments; /* at the searched vectors */
    int precision_shift;       /* vectors are rounded to multiples of 2^precision_shift */
    int limit;
} MipRefineArgs;

/* In the units of the moments: the pull of a block's own vector, and of a neighbour that moves alike. That
 * of a neighbour has halved at a distance of two pixels. */
enum { MIP_OWN_PULL = 4, MIP_NEIGHBOUR_PULL = 40, MIP_HALF_PULL_SQUARED = 4 * MIP_PIXEL * MIP_PIXEL };

/* A Lucas-Kanade step of at most a pixel, coupled to the edge neighbours so that blocks without texture
 * follow those with it. */
MIP_SHARED void mip_pass_refine(const MipRefineArgs *args, MipItem item)
{
    const int index = mip_block_index(args->out.grid, item.z, item.x, item.y);
    const MipMotion own = args->searched.blocks[index];
    const MipVector v = mip_vector_of(own);
    const MipMoments moments = args->moments[index];
    int stiffness = MIP_OWN_PULL;
    MipVector force = mip_vector(-moments.xd, -moments.yd);
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const MipMotion beside =
            mip_block(args->searched, item.z, item.x + mip_neighbour(i).x, item.y + mip_neighbour(i).y);
        const MipVector towards = mip_subtract(mip_vector_of(beside), v);
        const int apart = mip_min(mip_length(towards), 1 << 12);
        const int pull = MIP_NEIGHBOUR_PULL * MIP_HALF_PULL_SQUARED / (MIP_HALF_PULL_SQUARED + apart * apart);
        stiffness += pull;
        force = mip_add(force, mip_times(towards, pull));
    }
    /* The entries stay below 2^19 and the forces below 2^25. */
    const int64_t xx = moments.xx + stiffness, yy = moments.yy + stiffness, xy = moments.xy;
    const int64_t determinant = xx * yy - xy * xy;
    const MipVector step = mip_vector((int)mip_round_divide(yy * force.x - xy * force.y, determinant),
                                      (int)mip_round_divide(xx * force.y - xy * force.x, determinant));
    const MipVector rounded = mip_scale(mip_add(v, mip_limit(step, MIP_PIXEL)), 1, args->precision_shift);
    args->out.blocks[index] =
        mip_motion(mip_limit(mip_times(rounded, 1 << args->precision_shift), args->limit), own.cost);
}

#endif

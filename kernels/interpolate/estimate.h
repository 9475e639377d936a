/* The passes of motion estimation. An item is a block, z its direction. Each pass reads only what earlier
 * passes wrote, so no block waits for another. */
#ifndef MIP_KERNELS_INTERPOLATE_ESTIMATE_H
#define MIP_KERNELS_INTERPOLATE_ESTIMATE_H

#include "kernels/interpolate/patterns.h"

typedef struct MipSearchArgs {
    MipLevelPair pair;
    MipField in; /* on this grid or a coarser one; without blocks at the start, which is no motion */
    MipField out;
    MipMoments *moments; /* if not NULL, receives those of each chosen vector */
    int spacing;         /* of the neighbours that are candidates, in blocks of `in`; 0 for none */
    int radius;          /* of the whole-pixel search that follows them, in pixels */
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

/* Returns the block's own entry. */
MIP_SHARED_INLINE MipMotion mip_begin_search(MipSearch *search, const MipSearchArgs *args, MipItem item)
{
    const MipGrid grid = args->out.grid;
    const MipMotion own = mip_inherit(args->in, grid, item, mip_vector(0, 0));
    search->item = item;
    search->matcher = mip_matcher(&args->pair, mip_is_fade(args->pair.facts), grid, item.z, item.x, item.y);
    search->matcher.bilateral = args->out.bilateral;
    /* What leaves the picture is taken to match about as well as the block did so far. A fixed cost would
     * either lure good blocks out, or make a fast pan's edge settle for a false match inside. */
    search->matcher.outside_difference =
        mip_min(search->matcher.outside_difference, (own.cost * TUNE(5, 16) >> 4) + TUNE(6, 64));
    MIP_UNROLL
    for (int i = 0; i < 8; i++) {
        MipItem beside = item;
        beside.x += mip_neighbour(i).x;
        beside.y += mip_neighbour(i).y;
        const MipMotion neighbour = mip_inherit(args->in, grid, beside, mip_vector(0, 0));
        search->neighbours_x[i] = neighbour.x;
        search->neighbours_y[i] = neighbour.y;
    }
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
    MIP_UNROLL
    for (int i = 0; i < 8; i++)
        alike &= mip_distance(search->best, mip_vector(search->neighbours_x[i], search->neighbours_y[i])) <
                 TUNE(7, MIP_PIXEL);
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
    const int area = search->matcher.side * search->matcher.side;
    const MipMoments means = {mip_team_sum(item, share.xx) / area, mip_team_sum(item, share.xy) / area,
                              mip_team_sum(item, share.yy) / area,
                              mip_team_sum(item, share.xd) * 32 / area * 2,
                              mip_team_sum(item, share.yd) * 32 / area * 2};
    if (item.lane == 0)
        args->moments[index] = means;
}

/* The block's own vector, those of its neighbours and zero; then a square around the best of them. */
MIP_SHARED void mip_pass_search(const MipSearchArgs *args, MipItem item)
{
    MipSearch search;
    const MipMotion own = mip_begin_search(&search, args, item);
    int cost = own.cost;
    if (!args->boundaries_only || !mip_moves_with_neighbours(&search)) {
        const MipVector start = search.best;
        uint64_t rank = MIP_NO_RANK;
        MIP_SHARE (i, item, 0, !args->spacing ? 1 : args->radius ? 10 : 9) {
            MipVector candidate = i == 0 ? start : mip_vector(0, 0);
            if (i > 0 && i < 9)
                candidate = mip_vector_of(mip_inherit(args->in, args->out.grid, item,
                                                      mip_times(mip_neighbour(i - 1), args->spacing)));
            if (i == 0 || mip_distance(candidate, start) != 0)
                rank = mip_consider(&search, rank, candidate);
        }
        mip_conclude(&search, rank);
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
    MipField searched; /* the vectors at which the moments were taken */
    MipField iterated; /* the iteration before; `searched` for the first */
    MipField out;
    const MipMoments *moments;
    int precision_shift; /* vectors are rounded to multiples of 2^precision_shift */
    int limit;
    int coupling;
} MipRefineArgs;

/* One Jacobi iteration of a Lucas-Kanade step of at most a pixel, coupled to the edge neighbours so that
 * blocks without texture follow those with it. Neighbours that move differently pull little. */
MIP_SHARED void mip_pass_refine(const MipRefineArgs *args, MipItem item)
{
    const int index = mip_block_index(args->out.grid, item.z, item.x, item.y);
    const MipMotion own = args->searched.blocks[index];
    const MipVector v = mip_vector_of(own);
    const MipMoments moments = args->moments[index];
    int stiffness = TUNE(8, 4);
    MipVector force = mip_vector(-moments.xd, -moments.yd);
    MIP_UNROLL
    for (int i = 0; i < 4; i++) {
        const int beside =
            mip_block_index(args->out.grid, item.z, item.x + mip_neighbour(i).x, item.y + mip_neighbour(i).y);
        const int apart = mip_min(mip_distance(v, mip_vector_of(args->searched.blocks[beside])), 1 << 12);
        const int weight = args->coupling * TUNE(9, 1024) / (TUNE(9, 1024) + apart * apart);
        stiffness += weight;
        force =
            mip_add(force, mip_times(mip_subtract(mip_vector_of(args->iterated.blocks[beside]), v), weight));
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

/* Moving the motion of a pair to one time t; curves.h and predict.h go on from there. An item is a block. */
#ifndef MIP_KERNELS_INTERPOLATE_PROJECT_H
#define MIP_KERNELS_INTERPOLATE_PROJECT_H

#include "kernels/interpolate/draw.h"
#include "kernels/interpolate/foreground.h"

enum { MIP_MAX_PROJECTIONS = 2, MIP_SPAN_BITS = 8, MIP_MAX_ADJACENT = 2 };

/* At the earlier (0) and later frame: the acceleration, and by how much it exceeds that a frame further out.
 */
typedef enum MipCurve { MIP_ACCELERATION = 0, MIP_TREND = 2, MIP_CURVES = 4 } MipCurve;

/* The path through a block at time t, at full size. */
typedef struct MipCourse {
    MipMotion motion;
    MipShortVector curves[MIP_CURVES];
} MipCourse;

/* A field moved to time t. */
typedef struct MipProjection {
    MipField field;
    uint32_t *winners; /* for both directions; zero between draws */
    MipCourse *courses;
    MipPrediction *inner;
    MipPrediction *outer, *wide; /* each may be NULL */
    int reach;                   /* pixels from a block's centre to the edge of its window */
} MipProjection;

/* A pair next to the drawn one. */
typedef struct MipAdjacent {
    MipField field;
    const MipPairFacts *facts; /* NULL if there is no such pair */
    int span;                  /* its duration; that of the drawn pair is 1 << MIP_SPAN_BITS */
} MipAdjacent;

typedef struct MipProjectArgs {
    MipProjection projections[MIP_MAX_PROJECTIONS];
    int projection_count;
    MipAdjacent adjacent[2][MIP_MAX_ADJACENT]; /* [before, after][nearer, farther] */
    const MipPairFacts *facts;
    MipForeground foreground;
    uint32_t *objects; /* on its grid: the object that each block shows at t; zero between draws */
    MipOuterFrames *outer;
    uint32_t *units_taken; /* two: see MipDrawArgs */
    int t;
    int shake_limit; /* a greater acceleration is taken for a mismatch */
    bool adaptive;
} MipProjectArgs;

/* From a block of the field to the same content at time t, as a multiple of its vector in 1/1024. */
MIP_SHARED int mip_time_ahead(MipField field, int direction, int t)
{
    return t - (field.bilateral ? 1 << (MIP_T_BITS - 1) : direction << MIP_T_BITS);
}

MIP_SHARED MipVector mip_travel(MipVector place, MipVector v, int time)
{
    return mip_add(place, mip_scale(v, time, MIP_T_BITS + 4));
}

/* Of the blocks that land in a cell the worst match wins, since what is in front tends to match worse
 * than the background around it; then the first. */
enum { MIP_INDEX_BITS = 24, MIP_INDEX_MASK = (1 << MIP_INDEX_BITS) - 1 };

MIP_SHARED uint32_t mip_bid(int priority, int index)
{
    return (uint32_t)mip_min(priority, 255) << MIP_INDEX_BITS | (uint32_t)(MIP_INDEX_MASK - index);
}

MIP_SHARED int mip_bidder(uint32_t bid)
{
    return MIP_INDEX_MASK - (int)(bid & MIP_INDEX_MASK);
}

MIP_SHARED void mip_bid_for_cell(uint32_t *cells, MipGrid grid, int layer, MipVector cell, uint32_t bid)
{
    if (cell.x >= 0 && cell.x < grid.columns && cell.y >= 0 && cell.y < grid.rows)
        mip_atomic_max(&cells[mip_block_index(grid, layer, cell.x, cell.y)], bid);
}

MIP_SHARED void mip_scatter_block(const MipProjection *projection, MipItem item, int direction, int t)
{
    const MipGrid grid = projection->field.grid;
    const int shift = mip_picture_shift(grid);
    const MipVector centre = mip_block_centre(grid, item.x, item.y);
    const MipMotion motion = mip_motion_at(projection->field, direction, centre);
    const MipVector landed =
        mip_travel(centre, mip_vector_of(motion), mip_time_ahead(projection->field, direction, t));
    mip_bid_for_cell(projection->winners, grid, direction, mip_vector(landed.x >> shift, landed.y >> shift),
                     mip_bid(motion.cost >> 4, mip_block_index(grid, 0, item.x, item.y)));
}

/* A note's vector at full size, from the earlier frame to the later. */
MIP_SHARED MipVector mip_noted_motion(const MipForeground *foreground, int index)
{
    const MipNote note = foreground->notes[index];
    const bool backward = index >= foreground->grid.columns * foreground->grid.rows;
    return mip_times(mip_vector(note.x, note.y), (backward ? -1 : 1) * (1 << foreground->grid.level));
}

MIP_SHARED void mip_scatter_object(const MipProjectArgs *args, MipItem item, int direction)
{
    const MipGrid grid = args->foreground.grid;
    const int index = mip_block_index(grid, direction, item.x, item.y), shift = mip_picture_shift(grid);
    const MipNote note = args->foreground.notes[index];
    if (!note.tracked)
        return;
    const MipVector corner =
        mip_travel(mip_vector(item.x << shift, item.y << shift), mip_noted_motion(&args->foreground, index),
                   args->t - (direction << MIP_T_BITS));
    for (int i = 0; i < 4; i++)
        mip_bid_for_cell(args->objects, grid, 0,
                         mip_vector((corner.x >> shift) + i % 2, (corner.y >> shift) + i / 2),
                         mip_bid(note.marked, index));
}

/* An outer frame must show the same light, and not be too far away. */
MIP_SHARED bool mip_can_lend_samples(MipAdjacent adjacent, const MipPairFacts *drawn)
{
    return mip_is_continuous(adjacent.facts) && !mip_light_changes(adjacent.facts) &&
           !mip_light_changes(drawn) && adjacent.span <= MIP_LONGEST_OUTER_PAIR << MIP_SPAN_BITS;
}

MIP_SHARED MipOuterFrames mip_outer_frames(const MipProjectArgs *args)
{
    MipOuterFrames outer = {mip_can_lend_samples(args->adjacent[0][0], args->facts),
                            mip_can_lend_samples(args->adjacent[1][0], args->facts), 0};
    const int before = outer.before ? args->adjacent[0][0].span : 0,
              after = outer.after ? args->adjacent[1][0].span : 0;
    const int elapsed = before + mip_round_shift(args->t, MIP_T_BITS - MIP_SPAN_BITS),
              whole = before + after + (1 << MIP_SPAN_BITS);
    outer.mix = (elapsed * MIP_MIX_ONE + whole / 2) / whole;
    return outer;
}

MIP_SHARED bool mip_on_grid(MipGrid grid, MipItem item)
{
    return item.x < grid.columns && item.y < grid.rows;
}

/* Each block bids for the cell where it is at time t. z: twice the projection, plus the direction; the
 * objects come after the last projection. */
MIP_SHARED void mip_pass_scatter(const MipProjectArgs *args, MipItem item)
{
    const int direction = item.z % 2;
    if (item.x + item.y + item.z == 0) {
        *args->outer = mip_outer_frames(args);
        args->units_taken[0] = args->units_taken[1] = 0;
    }
    if (item.z / 2 == args->projection_count) {
        if (mip_on_grid(args->foreground.grid, item))
            mip_scatter_object(args, item, direction);
        return;
    }
    const MipProjection *projection = &args->projections[item.z / 2];
    if (mip_on_grid(projection->field.grid, item) && !(direction && projection->field.bilateral))
        mip_scatter_block(projection, item, direction, args->t);
}

/* The motion through a cell: that of its winner, or if it has none, of the block that its own vector
 * points back to, at a higher cost. */
MIP_SHARED MipMotion mip_projected_motion(const MipProjection *projection, MipItem item, int t)
{
    const MipField field = projection->field;
    const int direction = field.bilateral ? 0 : (item.x + item.y) % 2;
    const uint32_t bid = projection->winners[mip_block_index(field.grid, direction, item.x, item.y)];
    if (bid) {
        const int winner = mip_bidder(bid);
        return mip_motion_at(
            field, direction,
            mip_block_centre(field.grid, winner % field.grid.columns, winner / field.grid.columns));
    }
    const MipVector centre = mip_block_centre(field.grid, item.x, item.y);
    const MipVector guess = mip_vector_of(mip_motion_at(field, direction, centre));
    MipMotion motion =
        mip_motion_at(field, direction, mip_travel(centre, guess, -mip_time_ahead(field, direction, t)));
    motion.cost += MIP_GUESS_LEVELS * MIP_COST_ONE;
    return motion;
}

#endif

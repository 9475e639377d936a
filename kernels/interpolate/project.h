/* From the motion of a pair to the predictions for one time t. An item is a block. */
#ifndef MIP_KERNELS_INTERPOLATE_PROJECT_H
#define MIP_KERNELS_INTERPOLATE_PROJECT_H

#include "kernels/interpolate/draw.h"

enum { MIP_MAX_PROJECTIONS = 4, MIP_CHEQUERED = 2, MIP_SPAN_BITS = 8 };

/* The path through a block at time t, at full size. */
typedef struct __attribute__((aligned(16))) MipCourse {
    MipMotion motion;
    MipVector acceleration;
} MipCourse;

/* A field moved to time t. */
typedef struct MipProjection {
    MipField field;
    int direction;     /* 0, 1, or MIP_CHEQUERED for each in turn */
    uint32_t *winners; /* for both directions; zero between draws */
    MipCourse *courses;
    MipPrediction *inner, *outer; /* the latter may be NULL */
    int reach;                    /* pixels from a block's centre to the edge of its window */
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
    MipAdjacent adjacent[2][2]; /* [before, after][nearer, farther] */
    const MipPairFacts *facts;
    MipForeground foreground; /* without notes if there is none */
    uint32_t *objects;        /* on its grid: the object that each block shows at t; zero between draws */
    MipOuterFrames *outer;
    int t;
    int acceleration_limit;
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

/* An object's motion at full size, from the earlier frame to the later. */
MIP_SHARED MipVector mip_object_motion(const MipForeground *foreground, int index)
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
        mip_travel(mip_vector(item.x << shift, item.y << shift), mip_object_motion(&args->foreground, index),
                   args->t - (direction << MIP_T_BITS));
    for (int i = 0; i < 4; i++)
        mip_bid_for_cell(args->objects, grid, 0,
                         mip_vector((corner.x >> shift) + i % 2, (corner.y >> shift) + i / 2),
                         mip_bid(note.marked, index));
}

MIP_SHARED bool mip_continues(MipAdjacent adjacent)
{
    return adjacent.facts && !adjacent.facts->cut && !adjacent.facts->blank;
}

/* An outer frame must show the same light, from no more than twice as far away. */
MIP_SHARED bool mip_can_lend_samples(MipAdjacent adjacent, const MipPairFacts *drawn)
{
    return mip_continues(adjacent) && !mip_is_fade(adjacent.facts) && !mip_is_fade(drawn) &&
           adjacent.span <= 2 << MIP_SPAN_BITS;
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
    if (item.x + item.y + item.z == 0)
        *args->outer = mip_outer_frames(args);
    if (item.z / 2 == args->projection_count) {
        if (mip_on_grid(args->foreground.grid, item))
            mip_scatter_object(args, item, direction);
        return;
    }
    const MipProjection *projection = &args->projections[item.z / 2];
    if (mip_on_grid(projection->field.grid, item) && projection->direction != !direction)
        mip_scatter_block(projection, item, direction, args->t);
}

/* The motion through a cell: that of its winner, or if it has none, of the block that its own vector
 * points back to, at a higher cost. */
MIP_SHARED MipMotion mip_projected_motion(const MipProjection *projection, MipItem item, int t)
{
    const MipField field = projection->field;
    const int direction =
        projection->direction == MIP_CHEQUERED ? (item.x + item.y) % 2 : projection->direction;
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
    motion.cost += TUNE(29, 4) * MIP_COST_ONE;
    return motion;
}

/* The motion of the pair before (side 0) or after, through a place in the frame that it shares. */
MIP_SHARED MipMotion mip_adjacent_motion(MipAdjacent adjacent, int side, MipVector place)
{
    return mip_motion_at(adjacent.field, !side, place);
}

/* Per duration of the drawn pair. */
MIP_SHARED MipVector mip_speed(MipMotion motion, int span)
{
    return mip_limit(
        mip_vector(motion.x * (1 << MIP_SPAN_BITS) / span, motion.y * (1 << MIP_SPAN_BITS) / span),
        2 * MIP_MAX_VECTOR);
}

/* From `first` over its span to `second` over its span; none if too great to be the same thing moving. */
MIP_SHARED MipVector mip_speed_change(MipVector first, MipVector second, int spans, int limit)
{
    const MipVector change = mip_subtract(second, first);
    if (mip_length(change) > limit)
        return mip_vector(0, 0);
    return mip_vector(change.x * (2 << MIP_SPAN_BITS) / spans, change.y * (2 << MIP_SPAN_BITS) / spans);
}

/* The acceleration at the earlier (side 0) or later frame. A second pair on that side shows how it changes.
 */
MIP_SHARED MipVector mip_end_acceleration(const MipProjectArgs *args, int side, MipVector centre, MipVector v)
{
    const MipAdjacent nearer = args->adjacent[side][0], farther = args->adjacent[side][1];
    const int sign = side ? 1 : -1, one = 1 << MIP_SPAN_BITS;
    const MipVector place = mip_travel(centre, v, (side << MIP_T_BITS) - args->t);
    const MipMotion next = mip_adjacent_motion(nearer, side, place);
    const MipVector speed = mip_speed(next, nearer.span);
    MipVector acceleration = mip_speed_change(v, speed, one + nearer.span, args->acceleration_limit);
    if (mip_continues(farther)) {
        const MipMotion last = mip_adjacent_motion(
            farther, side, mip_travel(place, mip_vector_of(next), sign * (1 << MIP_T_BITS)));
        const MipVector beyond = mip_speed_change(speed, mip_speed(last, farther.span),
                                                  nearer.span + farther.span, args->acceleration_limit);
        acceleration = mip_add(acceleration, mip_scale(mip_subtract(acceleration, beyond), TUNE(30, 3), 4));
    }
    return mip_times(acceleration, sign);
}

/* That of the cubic through the four frames; with one neighbour only, half of what that one shows. */
MIP_SHARED MipVector mip_acceleration(const MipProjectArgs *args, MipVector centre, MipVector v)
{
    const bool has_before = mip_continues(args->adjacent[0][0]),
               has_after = mip_continues(args->adjacent[1][0]);
    const MipVector none = mip_vector(0, 0);
    const MipVector before = has_before ? mip_end_acceleration(args, 0, centre, v) : none;
    const MipVector after = has_after ? mip_end_acceleration(args, 1, centre, v) : none;
    if (!has_before || !has_after)
        return mip_scale(mip_add(before, after), TUNE(31, 8), 4);
    const int span_before = args->adjacent[0][0].span,
              whole = span_before + args->adjacent[1][0].span + (1 << MIP_SPAN_BITS);
    const int share =
        (span_before * (1 << (MIP_T_BITS - MIP_SPAN_BITS)) + args->t) * (1 << MIP_SPAN_BITS) / whole;
    return mip_scale(mip_add(before, mip_scale(mip_subtract(after, before), share, MIP_T_BITS)), TUNE(32, 16),
                     4);
}

/* z: the projection. */
MIP_SHARED void mip_pass_course(const MipProjectArgs *args, MipItem item)
{
    const MipProjection *projection = &args->projections[item.z];
    const MipGrid grid = projection->field.grid;
    if (!mip_on_grid(grid, item))
        return;
    MipCourse course;
    course.motion = mip_projected_motion(projection, item, args->t);
    course.acceleration =
        mip_acceleration(args, mip_block_centre(grid, item.x, item.y), mip_vector_of(course.motion));
    projection->courses[mip_block_index(grid, 0, item.x, item.y)] = course;
}

MIP_SHARED MipVector mip_smooth_acceleration(const MipProjection *projection, MipItem item)
{
    MipVector rows[3];
    MIP_UNROLL
    for (int j = 0; j < 3; j++) {
        MipVector row[3];
        MIP_UNROLL
        for (int i = 0; i < 3; i++)
            row[i] = projection
                         ->courses[mip_block_index(projection->field.grid, 0, item.x + i - 1, item.y + j - 1)]
                         .acceleration;
        rows[j] = mip_median_vector(row[0], row[1], row[2]);
    }
    return mip_median_vector(rows[0], rows[1], rows[2]);
}

MIP_SHARED bool mip_touches_claims(const MipForeground *foreground, MipVector centre, MipVector offset,
                                   int reach)
{
    if (!foreground->notes)
        return false;
    const int shift = mip_picture_shift(foreground->grid);
    const MipVector middle = mip_add(centre, mip_whole_pixels(offset));
    bool touches = false;
    for (int row = (middle.y - reach) >> shift; row <= (middle.y + reach - 1) >> shift; row++) {
        for (int column = (middle.x - reach) >> shift; column <= (middle.x + reach - 1) >> shift; column++)
            touches |= mip_note(foreground, 0, column, row)->has_claims;
    }
    return touches;
}

MIP_SHARED MipPrediction mip_prediction(const MipProjectArgs *args, int reach, MipVector centre,
                                        MipVector earlier, MipVector later, int bias)
{
    earlier = mip_limit(earlier, INT16_MAX);
    later = mip_limit(later, INT16_MAX);
    const MipPrediction prediction = {(int16_t)earlier.x,
                                      (int16_t)earlier.y,
                                      (int16_t)later.x,
                                      (int16_t)later.y,
                                      mip_min(bias, MIP_MAX_BIAS),
                                      mip_touches_claims(&args->foreground, centre, earlier, reach) ||
                                          mip_touches_claims(&args->foreground, centre, later, reach)};
    return prediction;
}

/* Turns courses into predictions, and clears the bids. z: the projection. */
MIP_SHARED void mip_pass_predict(const MipProjectArgs *args, MipItem item)
{
    const MipProjection *projection = &args->projections[item.z];
    const MipGrid grid = projection->field.grid;
    if (!mip_on_grid(grid, item))
        return;
    const int index = mip_block_index(grid, 0, item.x, item.y), t = args->t;
    projection->winners[index] = projection->winners[mip_block_index(grid, 1, item.x, item.y)] = 0;

    const MipMotion motion = projection->courses[index].motion;
    const MipVector v = mip_vector_of(motion), centre = mip_block_centre(grid, item.x, item.y);
    /* The curve lags the straight line by a t (1 - t) / 2. What stands still between two frames stays. */
    const int bend = mip_length(v) ? t * ((1 << MIP_T_BITS) - t) >> (MIP_T_BITS - 1) : 0;
    MipVector offsets[2];
    offsets[0] = mip_scale(
        mip_subtract(mip_times(mip_smooth_acceleration(projection, item), bend), mip_times(v, 4 * t)), 1,
        MIP_T_BITS + 2);
    offsets[1] = mip_add(offsets[0], v);
    int bias = TUNE(33, MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT) +
               (args->adaptive ? motion.cost * TUNE(34, 16) / MIP_COST_ONE : 0);
    projection->inner[index] = mip_prediction(args, projection->reach, centre, offsets[0], offsets[1], bias);
    if (!projection->outer)
        return;

    bias += TUNE(35, 32);
    MIP_UNROLL
    for (int side = 0; side < 2; side++) {
        const MipAdjacent adjacent = args->adjacent[side][0];
        if (!(side ? args->outer->after : args->outer->before))
            continue;
        const MipMotion next =
            mip_adjacent_motion(adjacent, side, mip_add(centre, mip_whole_pixels(offsets[side])));
        /* Where the neighbouring pair disagrees, it has probably followed something else. */
        bias += mip_distance(mip_speed(next, adjacent.span), v) * TUNE(36, 16) >> 4;
        bias += next.cost * TUNE(37, 0) / MIP_COST_ONE;
        offsets[side] = mip_add(offsets[side], mip_times(mip_vector_of(next), side ? 1 : -1));
    }
    projection->outer[index] = mip_prediction(args, projection->reach, centre, offsets[0], offsets[1], bias);
}

#endif

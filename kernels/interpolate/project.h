/* From the motion of a pair to the predictions for one time t. An item is a block. */
#ifndef MIP_KERNELS_INTERPOLATE_PROJECT_H
#define MIP_KERNELS_INTERPOLATE_PROJECT_H

#include "kernels/interpolate/draw.h"

enum { MIP_MAX_PROJECTIONS = 3, MIP_CHEQUERED = 2, MIP_SPAN_BITS = 8 };

enum {
    MIP_GUESS_LEVELS = 4, /* added to the cost of a cell that no block reaches */
    MIP_USUAL_GAIN = 64,  /* leaves room for MIP_GAIN_PER_MARK */
    MIP_GAIN_PER_MARK = 24,
    /* The most that a block with a narrow window is from its four neighbours, in all. */
    MIP_NARROW_SPREAD = 32 * MIP_PIXEL,
};

typedef struct __attribute__((aligned(4))) MipShortVector {
    int16_t x, y;
} MipShortVector;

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
    int direction;     /* 0, 1, or MIP_CHEQUERED for each in turn */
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
    MipAdjacent adjacent[2][2]; /* [before, after][nearer, farther] */
    const MipPairFacts *facts;
    MipForeground foreground;
    uint32_t *objects; /* on its grid: the object that each block shows at t; zero between draws */
    MipOuterFrames *outer;
    uint32_t *units_taken;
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
    if (item.x + item.y + item.z == 0) {
        *args->outer = mip_outer_frames(args);
        *args->units_taken = 0;
    }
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
    motion.cost += MIP_GUESS_LEVELS * MIP_COST_ONE;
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

/* From `first` over its span to `second` over its span. */
MIP_SHARED MipVector mip_speed_change(MipVector first, MipVector second, int spans)
{
    const MipVector change = mip_subtract(second, first);
    return mip_vector(change.x * (2 << MIP_SPAN_BITS) / spans, change.y * (2 << MIP_SPAN_BITS) / spans);
}

MIP_SHARED MipShortVector mip_shorten(MipVector v)
{
    const MipVector limited = mip_limit(v, MIP_MAX_VECTOR);
    const MipShortVector shortened = {(int16_t)limited.x, (int16_t)limited.y};
    return shortened;
}

/* Follows the course into the pairs before (side 0) or after. */
MIP_SHARED void mip_follow_course(const MipProjectArgs *args, int side, MipVector centre, MipCourse *course)
{
    const MipAdjacent nearer = args->adjacent[side][0], farther = args->adjacent[side][1];
    if (!mip_continues(nearer))
        return;
    const int sign = side ? 1 : -1;
    const MipVector v = mip_vector_of(course->motion),
                    place = mip_travel(centre, v, (side << MIP_T_BITS) - args->t);
    const MipMotion next = mip_adjacent_motion(nearer, side, place);
    const MipVector speed = mip_speed(next, nearer.span);
    const MipVector acceleration = mip_speed_change(v, speed, (1 << MIP_SPAN_BITS) + nearer.span);
    course->curves[MIP_ACCELERATION + side] = mip_shorten(mip_times(acceleration, sign));
    if (!mip_continues(farther))
        return;
    const MipMotion last =
        mip_adjacent_motion(farther, side, mip_travel(place, mip_vector_of(next), sign * (1 << MIP_T_BITS)));
    const MipVector beyond =
        mip_speed_change(speed, mip_speed(last, farther.span), nearer.span + farther.span);
    course->curves[MIP_TREND + side] = mip_shorten(mip_times(mip_subtract(acceleration, beyond), sign));
}

/* z: the projection. */
MIP_SHARED void mip_pass_course(const MipProjectArgs *args, MipItem item)
{
    const MipProjection *projection = &args->projections[item.z];
    const MipGrid grid = projection->field.grid;
    if (!mip_on_grid(grid, item))
        return;
    MipCourse course = {mip_projected_motion(projection, item, args->t)};
    MIP_UNROLL
    for (int side = 0; side < 2; side++)
        mip_follow_course(args, side, mip_block_centre(grid, item.x, item.y), &course);
    projection->courses[mip_block_index(grid, 0, item.x, item.y)] = course;
}

/* The median of nine blocks `spacing` apart, as departures from `expected`. One that departs further than
 * `limit` has followed something else in the neighbouring pair, and counts as none. */
MIP_SHARED MipVector mip_median_departure(const MipProjection *projection, MipItem item, int curve,
                                          int spacing, MipVector expected, int limit)
{
    MipVector nine[9];
    MIP_FLATTEN
    for (int i = 0; i < 9; i++) {
        const int index = mip_block_index(projection->field.grid, 0, item.x + (i % 3 - 1) * spacing,
                                          item.y + (i / 3 - 1) * spacing);
        const MipShortVector found = projection->courses[index].curves[curve];
        nine[i] = mip_subtract(mip_vector(found.x, found.y), expected);
        if (mip_length(nine[i]) > limit)
            nine[i] = mip_vector(0, 0);
    }
    return mip_median_of_nine(nine);
}

/* Weights in 1/16. A camera's shake moves a wide area alike and may be violent. It also turns between frames
 * more sharply than a cubic does, which the trend shows, or else a greater weight allows for. An object's
 * own acceleration is trusted only while it is small. */
typedef struct MipCurveWeights {
    int shared, trend, own;
} MipCurveWeights;

MIP_SHARED MipCurveWeights mip_curve_weights(const MipProjectArgs *args, int side)
{
    const MipCurveWeights one_sided = {11, 0, 11}, with_trend = {16, 9, 16}, without_trend = {20, 0, 16};
    if (!mip_continues(args->adjacent[!side][0]))
        return one_sided;
    return mip_continues(args->adjacent[side][1]) ? with_trend : without_trend;
}

MIP_SHARED MipVector mip_end_acceleration(const MipProjectArgs *args, const MipProjection *projection,
                                          MipItem item, int side)
{
    const MipVector none = mip_vector(0, 0);
    if (!mip_continues(args->adjacent[side][0]))
        return none;
    const MipGrid grid = projection->field.grid;
    const MipCurveWeights weights = mip_curve_weights(args, side);
    const int wide = mip_max(mip_min(grid.columns, grid.rows) / 6, 1), limit = args->shake_limit;
    const MipVector shared =
        mip_median_departure(projection, item, MIP_ACCELERATION + side, wide, none, limit);
    const MipVector own =
        mip_median_departure(projection, item, MIP_ACCELERATION + side, 1, shared, limit * 3 / 8);
    const MipVector trend =
        weights.trend ? mip_median_departure(projection, item, MIP_TREND + side, wide, none, 2 * limit)
                      : none;
    return mip_scale(mip_add(mip_times(shared, weights.shared),
                             mip_add(mip_times(trend, weights.trend), mip_times(own, weights.own))),
                     1, 4);
}

/* That of the cubic through the four frames at their times, or what the only neighbour shows. */
MIP_SHARED MipVector mip_acceleration(const MipProjectArgs *args, const MipProjection *projection,
                                      MipItem item)
{
    const MipVector before = mip_end_acceleration(args, projection, item, 0),
                    after = mip_end_acceleration(args, projection, item, 1);
    if (!mip_continues(args->adjacent[0][0]) || !mip_continues(args->adjacent[1][0]))
        return mip_add(before, after);
    const int span_before = args->adjacent[0][0].span,
              whole = span_before + args->adjacent[1][0].span + (1 << MIP_SPAN_BITS);
    const int share =
        (span_before * (1 << (MIP_T_BITS - MIP_SPAN_BITS)) + args->t) * (1 << MIP_SPAN_BITS) / whole;
    return mip_add(before, mip_scale(mip_subtract(after, before), share, MIP_T_BITS));
}

MIP_SHARED bool mip_touches_claims(const MipForeground *foreground, MipVector centre, MipVector offset,
                                   int reach)
{
    const MipGrid grid = foreground->grid;
    const int shift = mip_picture_shift(grid);
    const MipVector middle = mip_add(centre, mip_whole_pixels(offset));
    const int left = mip_max((middle.x - reach) >> shift, 0),
              right = mip_min((middle.x + reach - 1) >> shift, grid.columns - 1);
    bool touches = false;
    for (int row = mip_max((middle.y - reach) >> shift, 0);
         row <= mip_min((middle.y + reach - 1) >> shift, grid.rows - 1); row++) {
        for (int column = left; column <= right; column++)
            touches |= foreground->notes[row * grid.columns + column].has_claims;
    }
    return touches;
}

/* A block's window on its way to being a prediction. */
typedef struct MipDraft {
    MipVector centre, v;
    MipVector offsets[2];
    int bias, gain;
} MipDraft;

MIP_SHARED MipPrediction mip_prediction(const MipForeground *foreground, int reach, MipDraft draft)
{
    const MipVector earlier = mip_limit(draft.offsets[0], INT16_MAX),
                    later = mip_limit(draft.offsets[1], INT16_MAX);
    const bool claimed = draft.gain && (mip_touches_claims(foreground, draft.centre, earlier, reach) ||
                                        mip_touches_claims(foreground, draft.centre, later, reach));
    const MipPrediction prediction = {(int16_t)earlier.x,
                                      (int16_t)earlier.y,
                                      (int16_t)later.x,
                                      (int16_t)later.y,
                                      mip_min(draft.bias, MIP_MAX_BIAS),
                                      claimed,
                                      (int16_t)draft.gain};
    return prediction;
}

/* The background matches itself across a thin limb as well as the limb does, and would outvote it. So a block
 * weighs more if it leads from marked pixels to marked pixels, against the motion of its surroundings. */
MIP_SHARED int mip_block_gain(const MipForeground *foreground, MipDraft draft)
{
    const int shift = mip_picture_shift(foreground->grid);
    int marked = UINT8_MAX;
    MIP_UNROLL
    for (int side = 0; side < 2; side++) {
        const MipVector place = mip_add(draft.centre, mip_whole_pixels(draft.offsets[side]));
        const int index = mip_block_index(foreground->grid, side, place.x >> shift, place.y >> shift);
        const MipNote note = foreground->notes[index];
        const bool parts =
            note.tracked || mip_distance(mip_noted_motion(foreground, index), draft.v) > 2 * MIP_PIXEL;
        marked = mip_min(marked, parts ? note.marked : 0);
    }
    return mip_min(MIP_USUAL_GAIN + marked * MIP_GAIN_PER_MARK, 1 << MIP_GAIN_BITS);
}

/* Carries the block on into the outer frames. They lessen noise and aliasing, but only where the motion is
 * steady to within a pixel; elsewhere the neighbouring pair has probably followed something else. */
MIP_SHARED MipDraft mip_outer_draft(const MipProjectArgs *args, MipDraft draft)
{
    int unsteadiness = 0;
    MIP_UNROLL
    for (int side = 0; side < 2; side++) {
        const MipAdjacent adjacent = args->adjacent[side][0];
        if (!(side ? args->outer->after : args->outer->before))
            continue;
        const MipMotion next =
            mip_adjacent_motion(adjacent, side, mip_add(draft.centre, mip_whole_pixels(draft.offsets[side])));
        unsteadiness = mip_max(unsteadiness, mip_distance(mip_speed(next, adjacent.span), draft.v));
        draft.offsets[side] = mip_add(draft.offsets[side], mip_times(mip_vector_of(next), side ? 1 : -1));
    }
    draft.bias += 2 * unsteadiness;
    draft.gain = unsteadiness > MIP_PIXEL ? 0 : MIP_USUAL_GAIN;
    return draft;
}

/* Narrow windows are cheap, but show as blocks where neighbours go very different ways. There, and only
 * there, a wide window takes over. Returns its share in 1/256. */
MIP_SHARED int mip_wide_share(const MipProjection *projection, MipItem item, MipVector v)
{
    const MipGrid grid = projection->field.grid;
    int apart = 0;
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const int beside = mip_block_index(grid, 0, item.x + mip_neighbour(i).x, item.y + mip_neighbour(i).y);
        apart += mip_distance(mip_vector_of(projection->courses[beside].motion), v);
    }
    return mip_clamp((apart >> grid.level) - MIP_NARROW_SPREAD, 0, 1 << MIP_GAIN_BITS);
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
    MipDraft draft = {mip_block_centre(grid, item.x, item.y), mip_vector_of(motion)};
    /* The curve lags the straight line by a t (1 - t) / 2. What stands still between two frames stays. */
    const int bend = mip_length(draft.v) ? t * ((1 << MIP_T_BITS) - t) >> (MIP_T_BITS - 1) : 0;
    draft.offsets[0] = mip_scale(
        mip_subtract(mip_times(mip_acceleration(args, projection, item), bend), mip_times(draft.v, 4 * t)), 1,
        MIP_T_BITS + 2);
    draft.offsets[1] = mip_add(draft.offsets[0], draft.v);
    /* A level of the block's cost counts as much as three of doubt. */
    draft.bias = (MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT) +
                 (args->adaptive ? motion.cost * (3 << MIP_DOUBT_SHIFT) / MIP_COST_ONE : 0);
    draft.gain = args->adaptive ? mip_block_gain(&args->foreground, draft) : MIP_USUAL_GAIN;
    if (projection->wide) {
        MipDraft wide = draft;
        wide.gain = draft.gain * mip_wide_share(projection, item, draft.v) >> MIP_GAIN_BITS;
        draft.gain -= wide.gain * 7 / 8;
        projection->wide[index] =
            mip_prediction(&args->foreground, MIP_MAX_OVERLAP << mip_picture_shift(grid) >> 1, wide);
    }
    projection->inner[index] = mip_prediction(&args->foreground, projection->reach, draft);
    if (projection->outer)
        projection->outer[index] =
            mip_prediction(&args->foreground, projection->reach, mip_outer_draft(args, draft));
}

#endif

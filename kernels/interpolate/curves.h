/* Curved motion: the acceleration of each block at time t, from the pairs before and after. */
#ifndef MIP_KERNELS_INTERPOLATE_CURVES_H
#define MIP_KERNELS_INTERPOLATE_CURVES_H

#include "kernels/interpolate/project.h"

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

/* Follows the course into the pairs before (side 0) or after. */
MIP_SHARED void mip_follow_course(const MipProjectArgs *args, int side, MipVector centre, MipCourse *course)
{
    const MipAdjacent nearer = args->adjacent[side][0], farther = args->adjacent[side][1];
    if (!mip_is_continuous(nearer.facts))
        return;
    const int sign = side ? 1 : -1;
    const MipVector v = mip_vector_of(course->motion),
                    place = mip_travel(centre, v, (side << MIP_T_BITS) - args->t);
    const MipMotion next = mip_adjacent_motion(nearer, side, place);
    const MipVector speed = mip_speed(next, nearer.span);
    const MipVector acceleration = mip_speed_change(v, speed, (1 << MIP_SPAN_BITS) + nearer.span);
    course->curves[MIP_ACCELERATION + side] = mip_shorten(mip_times(acceleration, sign));
    if (!mip_is_continuous(farther.facts))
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
        nine[i] = mip_subtract(mip_widen(projection->courses[index].curves[curve]), expected);
        if (mip_length(nine[i]) > limit)
            nine[i] = mip_vector(0, 0);
    }
    return mip_median_of_nine(nine);
}

#ifndef MIP_MEDIAN_DEPARTURE
#define MIP_MEDIAN_DEPARTURE mip_median_departure
#endif

/* Of the acceleration that a wide area shares, of its trend, and of a block's own departure from it. */
typedef struct MipCurveWeights {
    int shared, trend, own;
} MipCurveWeights;

MIP_SHARED MipCurveWeights mip_curve_weights(const MipProjectArgs *args, int side)
{
    const MipCurveWeights one_sided = {MIP_ONE_SIDED_WEIGHT, 0, MIP_ONE_SIDED_WEIGHT};
    const MipCurveWeights with_trend = {MIP_FULL_CURVE_WEIGHT, MIP_TREND_WEIGHT, MIP_FULL_CURVE_WEIGHT};
    const MipCurveWeights without_trend = {MIP_SHAKE_WEIGHT, 0, MIP_FULL_CURVE_WEIGHT};
    if (!mip_is_continuous(args->adjacent[!side][0].facts))
        return one_sided;
    return mip_is_continuous(args->adjacent[side][1].facts) ? with_trend : without_trend;
}

MIP_SHARED MipVector mip_end_acceleration(const MipProjectArgs *args, const MipProjection *projection,
                                          MipItem item, int side)
{
    const MipVector none = mip_vector(0, 0);
    if (!mip_is_continuous(args->adjacent[side][0].facts))
        return none;
    const MipGrid grid = projection->field.grid;
    const MipCurveWeights weights = mip_curve_weights(args, side);
    const int wide = mip_max(mip_min(grid.columns, grid.rows) / MIP_SHAKE_SPREAD, 1),
              limit = args->shake_limit;
    const MipVector shared =
        MIP_MEDIAN_DEPARTURE(projection, item, MIP_ACCELERATION + side, wide, none, limit);
    const MipVector own = MIP_MEDIAN_DEPARTURE(projection, item, MIP_ACCELERATION + side, 1, shared,
                                               limit * MIP_OWN_LIMIT_EIGHTHS / 8);
    const MipVector trend = weights.trend ? MIP_MEDIAN_DEPARTURE(projection, item, MIP_TREND + side, wide,
                                                                 none, MIP_TREND_LIMIT_TIMES * limit)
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
    if (!mip_is_continuous(args->adjacent[0][0].facts) || !mip_is_continuous(args->adjacent[1][0].facts))
        return mip_add(before, after);
    const int span_before = args->adjacent[0][0].span,
              whole = span_before + args->adjacent[1][0].span + (1 << MIP_SPAN_BITS);
    const int share =
        (span_before * (1 << (MIP_T_BITS - MIP_SPAN_BITS)) + args->t) * (1 << MIP_SPAN_BITS) / whole;
    return mip_add(before, mip_scale(mip_subtract(after, before), share, MIP_T_BITS));
}

#endif

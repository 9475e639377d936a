/* From the course of each block at time t to the predictions that compensation draws. */
#ifndef MIP_KERNELS_INTERPOLATE_PREDICT_H
#define MIP_KERNELS_INTERPOLATE_PREDICT_H

#include "kernels/interpolate/curves.h"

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
            touches |= foreground->covers[row * grid.columns + column].has_claims;
    }
    return touches;
}

/* A block's window on its way to being a prediction. */
typedef struct MipSketch {
    MipVector centre, v;
    MipVector offsets[2];
    int bias, gain;
} MipSketch;

MIP_SHARED MipPrediction mip_prediction(const MipForeground *foreground, int reach, MipSketch sketch)
{
    const MipVector earlier = mip_limit(sketch.offsets[0], INT16_MAX),
                    later = mip_limit(sketch.offsets[1], INT16_MAX);
    const bool claimed = sketch.gain && (mip_touches_claims(foreground, sketch.centre, earlier, reach) ||
                                         mip_touches_claims(foreground, sketch.centre, later, reach));
    const MipPrediction prediction = {(int16_t)earlier.x,
                                      (int16_t)earlier.y,
                                      (int16_t)later.x,
                                      (int16_t)later.y,
                                      mip_min(sketch.bias, MIP_MAX_BIAS),
                                      claimed,
                                      (int16_t)sketch.gain};
    return prediction;
}

/* The background matches itself across a thin limb as well as the limb does, and would outvote it. So a block
 * weighs more if it leads from marked pixels to marked pixels, against the motion of its surroundings. */
MIP_SHARED int mip_block_gain(const MipForeground *foreground, MipSketch sketch)
{
    const int shift = mip_picture_shift(foreground->grid);
    int marked = UINT8_MAX;
    MIP_UNROLL
    for (int side = 0; side < 2; side++) {
        const MipVector place = mip_add(sketch.centre, mip_whole_pixels(sketch.offsets[side]));
        const int index = mip_block_index(foreground->grid, side, place.x >> shift, place.y >> shift);
        const MipNote note = foreground->notes[index];
        const bool parts = note.tracked ||
                           mip_distance(mip_noted_motion(foreground, index), sketch.v) > MIP_LEAST_LIMB_SPEED;
        marked = mip_min(marked, parts ? note.marked : 0);
    }
    return mip_min(MIP_USUAL_GAIN + marked * MIP_GAIN_PER_MARK, 1 << MIP_GAIN_BITS);
}

/* Carries the block on into the outer frames. They lessen noise and aliasing, but only where the motion is
 * steady. */
MIP_SHARED MipSketch mip_outer_sketch(const MipProjectArgs *args, MipSketch sketch)
{
    int unsteadiness = 0;
    MIP_UNROLL
    for (int side = 0; side < 2; side++) {
        const MipAdjacent adjacent = args->adjacent[side][0];
        if (!(side ? args->outer->after : args->outer->before))
            continue;
        const MipMotion next = mip_adjacent_motion(
            adjacent, side, mip_add(sketch.centre, mip_whole_pixels(sketch.offsets[side])));
        unsteadiness = mip_max(unsteadiness, mip_distance(mip_speed(next, adjacent.span), sketch.v));
        sketch.offsets[side] = mip_add(sketch.offsets[side], mip_times(mip_vector_of(next), side ? 1 : -1));
    }
    sketch.bias += MIP_UNSTEADINESS_BIAS * unsteadiness;
    sketch.gain = unsteadiness > MIP_MOST_UNSTEADINESS ? 0 : MIP_USUAL_GAIN;
    return sketch;
}

/* Narrow windows are cheap, but show as blocks where neighbours go very different ways. There, and only
 * there, a wide window takes over. Returns its share in 1/256. */
MIP_SHARED int mip_wide_share(const MipProjection *projection, MipItem item, MipVector v)
{
    const MipGrid grid = projection->field.grid;
    int apart = 0;
    MIP_FLATTEN
    for (int i = 0; i < MIP_EDGE_NEIGHBOURS; i++) {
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
    MipSketch sketch = {mip_block_centre(grid, item.x, item.y), mip_vector_of(motion)};
    /* The curve lags the straight line by a t (1 - t) / 2. What stands still between two frames stays. */
    const int bend = mip_length(sketch.v) ? t * ((1 << MIP_T_BITS) - t) >> (MIP_T_BITS - 1) : 0;
    sketch.offsets[0] = mip_scale(
        mip_subtract(mip_times(mip_acceleration(args, projection, item), bend), mip_times(sketch.v, 4 * t)),
        1, MIP_T_BITS + 2);
    sketch.offsets[1] = mip_add(sketch.offsets[0], sketch.v);
    sketch.bias =
        (MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT) +
        (args->adaptive ? motion.cost * (MIP_DOUBT_PER_LEVEL << MIP_DOUBT_SHIFT) / MIP_COST_ONE : 0);
    sketch.gain = args->adaptive ? mip_block_gain(&args->foreground, sketch) : MIP_USUAL_GAIN;
    if (projection->wide) {
        MipSketch wide = sketch;
        wide.gain = sketch.gain * mip_wide_share(projection, item, sketch.v) >> MIP_GAIN_BITS;
        sketch.gain -= wide.gain * MIP_WIDE_TAKES_EIGHTHS / 8;
        projection->wide[index] =
            mip_prediction(&args->foreground, MIP_MAX_OVERLAP << mip_picture_shift(grid) >> 1, wide);
    }
    projection->inner[index] = mip_prediction(&args->foreground, projection->reach, sketch);
    if (projection->outer)
        projection->outer[index] =
            mip_prediction(&args->foreground, projection->reach, mip_outer_sketch(args, sketch));
}

#endif

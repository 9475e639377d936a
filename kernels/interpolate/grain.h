/* Keeping the grain. A mean of several samples has about half the noise of one, so grainy footage would pulse
 * at the source's rate. Where a drawn block differs from a source frame by no more than the pair's grain, it
 * takes that frame's detail, moved by whole pixels so that no filter softens it. */
#ifndef MIP_KERNELS_INTERPOLATE_GRAIN_H
#define MIP_KERNELS_INTERPOLATE_GRAIN_H

#include "kernels/interpolate/draw.h"

enum {
    MIP_GRAIN_BLOCK = 8, /* samples a side */
    MIP_GRAIN_AREA = MIP_GRAIN_BLOCK * MIP_GRAIN_BLOCK,
    MIP_GRAIN_PROBES = 16, /* blocks each way that are measured */
    MIP_COLOURS = 3,
};

/* For each colour component. Deviations are sums over a block of the distances from its mean. */
typedef struct MipGrain {
    int probes[MIP_GRAIN_PROBES * MIP_GRAIN_PROBES]; /* the deviations of the frames' difference */
    int deviation;                                   /* that which grain alone would have */
} MipGrain;

typedef struct MipGrainArgs {
    MipPictureView picture;
    MipSampling sampling;
    MipFrame frames[2];
    const MipPairFacts *facts;
    MipLayerSet windows;
    MipGrain *grain;
    int t;
} MipGrainArgs;

/* From the block with this corner into a frame, in 1/16 sample. */
MIP_SHARED MipVector mip_grain_offset(const MipGrainArgs *args, int component, MipVector corner, int side)
{
    const MipVector shift = mip_subsampling(args->sampling, component);
    const MipPrediction prediction =
        mip_prediction_at(&args->windows, mip_vector((corner.x + MIP_GRAIN_BLOCK / 2) * (1 << shift.x),
                                                     (corner.y + MIP_GRAIN_BLOCK / 2) * (1 << shift.y)));
    return mip_subsample_offset(side ? mip_vector(prediction.later_x, prediction.later_y)
                                     : mip_vector(prediction.earlier_x, prediction.earlier_y),
                                shift);
}

/* Takes the mean from this member's share of a block's values, and returns the deviation. */
MIP_SHARED_INLINE int mip_centre_block(int values[MIP_GRAIN_AREA], MipItem item)
{
    int sum = 0, deviation = 0;
    for (int i = 0; i < MIP_GRAIN_AREA / item.lanes; i++)
        sum += values[i];
    const int mean = mip_round_shift(mip_team_sum(item, sum), 6);
    for (int i = 0; i < MIP_GRAIN_AREA / item.lanes; i++) {
        values[i] -= mean;
        deviation += mip_abs(values[i]);
    }
    return mip_team_sum(item, deviation);
}

/* The place in a block of this member's ith value. In a team of up to eight, each member has whole rows. */
MIP_SHARED MipVector mip_grain_place(MipVector corner, MipItem item, int i)
{
    const int index = item.lane * (MIP_GRAIN_AREA / item.lanes) + i;
    return mip_add(corner, mip_vector(index % MIP_GRAIN_BLOCK, index / MIP_GRAIN_BLOCK));
}

/* An item is a probe, z its component. */
MIP_SHARED void mip_pass_probe_grain(const MipGrainArgs *args, MipItem item)
{
    const MipRect area = mip_area_in_component(args->facts->active, &args->frames[0], args->sampling, item.z);
    const MipVector corner = mip_vector(
        area.left + (area.right - area.left - MIP_GRAIN_BLOCK) * (2 * item.x + 1) / (2 * MIP_GRAIN_PROBES),
        area.top + (area.bottom - area.top - MIP_GRAIN_BLOCK) * (2 * item.y + 1) / (2 * MIP_GRAIN_PROBES));
    const MipVector offset = mip_grain_offset(args, item.z, corner, 0),
                    v = mip_subtract(mip_grain_offset(args, item.z, corner, 1), offset);
    const int depth = args->sampling.depth;
    int differences[MIP_GRAIN_AREA];
    for (int i = 0; i < MIP_GRAIN_AREA / item.lanes; i++) {
        const MipVector at = mip_add(mip_grain_place(corner, item, i), mip_whole_pixels(offset));
        differences[i] = mip_stored_sample(args->frames[0].planes[item.z], depth,
                                           mip_clamp(at.x, area.left, area.right - 1),
                                           mip_clamp(at.y, area.top, area.bottom - 1)) -
                         mip_filtered_sample(args->frames[1].planes[item.z], depth, area,
                                             mip_add(mip_times(at, MIP_PIXEL), v));
    }
    /* Grain changes from one sample to the next, and what wrong motion leaves is mostly smoother. */
    int steps = 0;
    for (int i = 1; i < MIP_GRAIN_AREA / item.lanes; i++)
        steps += i % MIP_GRAIN_BLOCK ? mip_abs(differences[i] - differences[i - 1]) : 0;
    const int deviation =
        mip_min(mip_centre_block(differences, item), mip_team_sum(item, steps) * MIP_GRAIN_STEP_QUARTERS / 4);
    if (item.lane == 0)
        args->grain[item.z].probes[item.y * MIP_GRAIN_PROBES + item.x] = deviation;
}

/* Wrong motion only adds to a probe, so the grain is what the quieter ones show. An item is a component. */
MIP_SHARED void mip_pass_gauge_grain(const MipGrainArgs *args, MipItem item)
{
    MipGrain *grain = &args->grain[item.z];
    const int count = (int)MIP_COUNT(grain->probes);
    const int coarsest = MIP_COARSEST_GRAIN * MIP_GRAIN_AREA << (args->sampling.depth - 8);
    int deviation = 0;
    for (int bit = coarsest / 2; bit; bit /= 2) {
        int quieter = 0;
        MIP_SHARE (i, item, 0, count)
            quieter += grain->probes[i] < deviation + bit;
        deviation += 100 * mip_team_sum(item, quieter) <= MIP_QUIET_PROBES * count ? bit : 0;
    }
    if (item.lane == 0)
        grain->deviation = deviation < coarsest - 1 ? deviation : 0;
}

/* Each block passes from the earlier frame's grain to the later one's at a time of its own, so that the
 * picture as a whole changes evenly. Neighbours' times are far apart. */
MIP_SHARED int mip_grain_side(MipItem item, int t)
{
    return ((item.x * 773 + item.y * 583) & (MIP_T_ONE - 1)) < t;
}

/* An item is a block, z its component. */
MIP_SHARED void mip_pass_restore_grain(const MipGrainArgs *args, MipItem item)
{
    const MipRect area = mip_area_in_component(args->facts->active, &args->frames[0], args->sampling, item.z);
    const MipVector corner = mip_vector(item.x * MIP_GRAIN_BLOCK, item.y * MIP_GRAIN_BLOCK);
    const int grain = args->grain[item.z].deviation, depth = args->sampling.depth;
    if (!grain || args->facts->cut || !mip_holds_square(area, corner, MIP_GRAIN_BLOCK))
        return;
    int side = mip_grain_side(item, args->t);
    side ^= !mip_holds_square(area,
                              mip_add(corner, mip_whole_pixels(mip_grain_offset(args, item.z, corner, side))),
                              MIP_GRAIN_BLOCK);
    const MipVector offset = mip_whole_pixels(mip_grain_offset(args, item.z, corner, side));
    if (!mip_holds_square(area, mip_add(corner, offset), MIP_GRAIN_BLOCK))
        return;
    const MipSurface source = args->frames[side].planes[item.z];
    int drawn[MIP_GRAIN_AREA], details[MIP_GRAIN_AREA];
    for (int i = 0; i < MIP_GRAIN_AREA / item.lanes; i++) {
        const MipVector at = mip_grain_place(corner, item, i);
        drawn[i] = mip_get_sample(&args->picture, depth, item.z, at.x, at.y);
        details[i] = mip_stored_sample(source, depth, at.x + offset.x, at.y + offset.y) - drawn[i];
    }
    /* What exceeds the grain is misplaced picture, so the share falls with the square, as in a Wiener filter.
     */
    const int ratio = mip_min(MIP_GRAIN_SIXTEENTHS * 16 * grain / mip_max(mip_centre_block(details, item), 1),
                              256),
              share = ratio * ratio >> 8, limit = mip_ceil_div(MIP_GRAIN_PEAK * grain, MIP_GRAIN_AREA);
    for (int i = 0; i < MIP_GRAIN_AREA / item.lanes; i++) {
        const MipVector at = mip_grain_place(corner, item, i);
        const int change = mip_clamp((details[i] * share + 128 - (details[i] < 0)) >> 8, -limit, limit);
        mip_put_sample(&args->picture, depth, item.z, at.x, at.y,
                       mip_clamp(drawn[i] + change, 0, (1 << depth) - 1));
    }
}

#endif

/* Changes of light between the frames of a pair: measuring them, undoing them, and whether that helps. */
#ifndef MIP_KERNELS_MOTION_FADES_H
#define MIP_KERNELS_MOTION_FADES_H

#include "kernels/motion/pan.h"

/* In 1/256 level. */
typedef struct MipLight {
    int mean, deviation;
} MipLight;

MIP_SHARED MipLight mip_light(const MipFrameFacts *facts, int pixels)
{
    const uint64_t count = (uint64_t)pixels, spread = facts->sum_of_squares * count - facts->sum * facts->sum;
    const MipLight light = {(int)((facts->sum << 8) / count),
                            mip_square_root((uint32_t)((spread / count << 16) / count))};
    return light;
}

/* `pixels` are those of the coarsest level. */
MIP_SHARED void mip_compare_light(const MipFrameFacts *const frames[2], int pixels, MipPairFacts *facts)
{
    const MipLight a = mip_light(frames[0], pixels), b = mip_light(frames[1], pixels);
    const int flatter = mip_min(a.deviation, b.deviation), richer = mip_max(a.deviation, b.deviation);
    facts->gain = mip_clamp((a.deviation + 1) * 256 / (b.deviation + 1), 256 / MIP_GREATEST_FADE_GAIN,
                            256 * MIP_GREATEST_FADE_GAIN);
    facts->offset = a.mean - (facts->gain * b.mean >> 8);
    facts->light_step = mip_max(mip_abs(a.mean - b.mean), richer - flatter);
    for (int i = 0; i < 2; i++) {
        const int64_t change = (int64_t)frames[0]->colour_sums[i] - (int64_t)frames[1]->colour_sums[i];
        facts->light_step = mip_max(facts->light_step, mip_abs((int)(change * 256 / pixels)));
    }
    facts->may_fade = mip_abs(a.mean - b.mean) + richer - flatter > MIP_LEAST_FADE;
    facts->blank =
        flatter < MIP_FLAT_DEVIATION && richer > MIP_FLAT_CONTRAST_RATIO * flatter + MIP_FLAT_DEVIATION;
}

typedef struct MipRelightArgs {
    MipSurface later[MIP_MAX_PYRAMID];
    uint8_t *relit[MIP_MAX_PYRAMID];
    int first_level;
    const MipPairFacts *facts;
} MipRelightArgs;

/* Applies gain and offset to the later frame's pyramid. An item is a whole row, z its level from the first.
 */
MIP_SHARED void mip_pass_relight(const MipRelightArgs *args, MipItem item)
{
    const int level = args->first_level + item.z;
    const MipSurface later = args->later[level];
    if (item.y >= later.height || !args->facts->may_fade)
        return;
    const int gain = args->facts->gain, offset = args->facts->offset;
    const uint8_t *__restrict from = mip_surface_row(later, item.y);
    uint8_t *__restrict to = args->relit[level] + later.stride * item.y;
    MIP_SHARE (x, item, 0, later.width)
        to[x] = (uint8_t)mip_clamp(mip_round_shift(gain * from[x] + offset, 8), 0, 255);
}

typedef struct MipProbeArgs {
    MipLevelPair pair;
    MipGrid grid;
    int radius;
} MipProbeArgs;

/* Sums the best costs of a coarse search, without (z = 0) and with gain and offset. A pan changes a
 * picture's mean too; only here does it show whether the light changed. An item is a block. */
MIP_SHARED void mip_pass_probe(const MipProbeArgs *args, MipItem item)
{
    if (!args->pair.facts->may_fade)
        return;
    MipMatcher matcher = mip_matcher(&args->pair, item.z, args->grid, 0, item.x, item.y);
    matcher.outside_difference = 0;
    const int side = 2 * args->radius + 1;
    uint64_t least = UINT64_MAX;
    MIP_SHARE (i, item, 0, side * side + 1) {
        const MipVector near =
            mip_times(mip_vector(i % side - args->radius, i / side - args->radius), MIP_PIXEL);
        const MipVector v = i < side * side ? near : mip_fast_pan(args->pair.facts, 0);
        const MipMatchArea area = mip_match_area(&matcher, v, 0);
        const int inside = area.width * area.height;
        const uint64_t cost = !inside || 2 * inside < matcher.side * matcher.side
                                  ? UINT64_MAX
                                  : (uint64_t)(MIP_MATCH_SAD(area) * MIP_COST_ONE / inside);
        least = cost < least ? cost : least;
    }
    least = mip_team_min(item, least);
    if (item.lane == 0 && least != UINT64_MAX)
        mip_atomic_add(&args->pair.facts->probe_costs[item.z], least);
}

#endif

/* Light and shadow that move over a scene. They change more levels than its texture has, so a search follows
 * them and would drag that texture along. A block therefore returns to the scene's own motion if that fits
 * clearly better once a plane is taken out of the differences. */
#ifndef MIP_KERNELS_MOTION_LIGHT_H
#define MIP_KERNELS_MOTION_LIGHT_H

#include "kernels/motion/match.h"
#include "kernels/motion/refine.h"

enum { MIP_SCENE_SAMPLES = 9 };

typedef struct MipUnlightArgs {
    MipRefineArgs refine;
    MipLevelPair pair;
    int samples[MIP_SCENE_SAMPLES]; /* indices of blocks, each in a column and a row of its own */
    int block_share;                /* of MIP_WHOLE_FIELD; 0 if an earlier pass has counted the lit blocks */
} MipUnlightArgs;

/* From the earlier frame. A few still samples are enough, because the light may cover most of the picture. */
MIP_SHARED MipVector mip_scene_motion(const MipUnlightArgs *args)
{
    MipVector samples[MIP_SCENE_SAMPLES];
    int still = 0;
    MIP_FLATTEN
    for (int i = 0; i < MIP_SCENE_SAMPLES; i++) {
        samples[i] = mip_vector_of(args->refine.searched.blocks[args->samples[i]]);
        still += mip_length(samples[i]) <= MIP_ALIKE_FRACTIONAL;
    }
    return still >= MIP_STILL_SAMPLES ? mip_vector(0, 0) : mip_median_of_nine(samples);
}

/* Mean squares in 1/16 of a squared level: of the plane that fits an area's differences best, and of the
 * rest. */
typedef struct MipResidue {
    int light, texture;
} MipResidue;

/* From each lane's share of the sums over `count` points each way. */
MIP_SHARED_INLINE MipResidue mip_residue(MipPlaneSums sums, MipVector count, MipItem item)
{
    const int64_t all = mip_team_sum(item, sums.plain), x = mip_team_sum(item, sums.across),
                  y = mip_team_sum(item, sums.down);
    const int points = count.x * count.y;
    const int light =
        (int)(16 * (all * all + 3 * x * x / (count.x * count.x - 1) + 3 * y * y / (count.y * count.y - 1)) /
              (points * points));
    const MipResidue residue = {light, 16 * mip_team_sum(item, sums.squares) / points - light};
    return residue;
}

/* Rows are read at the greatest width and in 16 bits, which makes each one vector on the CPU. */
MIP_SHARED_CALL MipResidue mip_full_residue(MipMatchArea area, MipItem item)
{
    enum { WIDTH = 16 };
    const uint16_t right = (uint16_t)area.fraction_x, left = MIP_PIXEL - right,
                   low = (uint16_t)area.fraction_y, high = MIP_PIXEL - low;
    MipPlaneSums sums = {0, 0, 0, 0};
    int16_t columns[WIDTH] = {0};
    MIP_SHARE (y, item, 0, area.height) {
        const uint8_t *a = area.a + y * area.stride, *upper = area.b + y * area.stride,
                      *lower = upper + area.stride;
        const int16_t place = (int16_t)(2 * y + 1 - area.height), width = (int16_t)area.width;
        MIP_KEEP_LOOP
        for (int16_t x = 0; x < (int16_t)WIDTH; x++) {
            const uint16_t b = (uint16_t)((left * upper[x] + right * upper[x + 1]) * high +
                                          (left * lower[x] + right * lower[x + 1]) * low + 128) >>
                               8;
            const int16_t d = (int16_t)((b - a[x]) & -(x < width));
            columns[x] = (int16_t)(columns[x] + d);
            sums.down += d * place;
            sums.squares += d * d;
        }
    }
    MIP_KEEP_LOOP
    for (int x = 0; x < WIDTH; x++) {
        sums.plain += columns[x];
        sums.across += columns[x] * (2 * x + 1 - area.width);
    }
    return mip_residue(sums, mip_vector(area.width, area.height), item);
}

MIP_SHARED bool mip_is_large_enough(MipMatchArea area)
{
    return mip_min(area.width, area.height) >= MIP_LEAST_LIT_SIDE;
}

/* Most blocks end with this look at a few whole pixels. */
MIP_SHARED bool mip_may_be_lit(MipMatchArea area, MipItem item)
{
    enum { POINTS = 4 };
    const int step = (mip_min(area.width, area.height) - 1) / (POINTS - 1);
#ifdef MIP_GLIMPSE_SUMS
    const MipPlaneSums sums = MIP_GLIMPSE_SUMS(area, step);
#else
    MipPlaneSums sums = {0, 0, 0, 0};
    MIP_SHARE (y, item, 0, POINTS) {
        MIP_FLATTEN
        for (int x = 0; x < POINTS; x++) {
            const int at = (y * area.stride + x) * step, d = area.b[at] - area.a[at];
            sums.plain += d;
            sums.across += d * (2 * x + 1 - POINTS);
            sums.down += d * (2 * y + 1 - POINTS);
            sums.squares += d * d;
        }
    }
#endif
    const MipResidue glimpse = mip_residue(sums, mip_vector(POINTS, POINTS), item);
    return glimpse.light > glimpse.texture + MIP_LIGHT_NOISE;
}

/* What the block's match at `scene` costs without the light, if it fits clearly better so than at `own`; else
 * -1. */
MIP_SHARED int mip_cost_under_light(const MipMatcher *matcher, MipVector scene, MipVector own, MipItem item)
{
    const MipMatchArea area = mip_match_area(matcher, scene, 0);
    if (!mip_is_large_enough(area) || !mip_may_be_lit(area, item))
        return -1;
    const MipResidue residue = mip_full_residue(area, item);
    if (residue.light < 2 * residue.texture)
        return -1;
    /* A vector beside the scene's fits as well if one frame is merely flat there, as happens at cuts. */
    const MipVector rivals[2] = {own, mip_add(scene, mip_vector(MIP_WRONG_VECTOR, MIP_WRONG_VECTOR))};
    bool compared = false;
    for (int i = 0; i < 2; i++) {
        const MipMatchArea rival = mip_match_area(matcher, rivals[i], 0);
        if (!mip_is_large_enough(rival))
            continue;
        if (8 * (residue.texture + MIP_LIGHT_NOISE) >
            (i ? MIP_WRONG_FIT_EIGHTHS : MIP_LIT_FIT_EIGHTHS) * mip_full_residue(rival, item).texture)
            return -1;
        compared = true;
    }
    if (!compared)
        return -1;
    return mip_square_root((uint32_t)mip_max(residue.texture, 0)) * (MIP_COST_ONE / 4);
}

MIP_SHARED void mip_unlight_block(const MipUnlightArgs *args, MipItem item, MipVector scene_motion)
{
    const MipField out = args->refine.out;
    MipPairFacts *facts = args->pair.facts;
    MipMotion motion = mip_refined(&args->refine, item);
    /* Light that covers the whole of a still scene leaves no samples of that, but poor matches. */
    const MipVector sampled = mip_times(scene_motion, item.z ? -1 : 1);
    const int count = 1 + (mip_length(sampled) && motion.cost > MIP_POOR_MATCH * MIP_COST_ONE);
    for (int i = 0; i < count; i++) {
        const MipVector scene = i ? mip_vector(0, 0) : sampled;
        if (mip_distance(scene, mip_vector_of(motion)) <= MIP_ALIKE_WHOLE)
            continue;
        MipMatcher matcher = mip_matcher(&args->pair, mip_is_fade(facts), out.grid, item.z, item.x, item.y);
        matcher.bilateral = out.bilateral;
        const int cost = mip_cost_under_light(&matcher, scene, mip_vector_of(motion), item);
        if (cost < 0)
            continue;
        motion = mip_motion(scene, cost);
        if (item.lane == 0)
            mip_atomic_add(&facts->lit_share, (uint64_t)args->block_share);
        break;
    }
    if (item.lane == 0)
        out.blocks[mip_block_index(out.grid, item.z, item.x, item.y)] = motion;
}

/* The last sub-pixel step of a field, and then the test for light. An item is a block, z its direction. */
MIP_SHARED void mip_pass_unlight(const MipUnlightArgs *args, MipItem item)
{
    mip_unlight_block(args, item, mip_scene_motion(args));
}

#endif

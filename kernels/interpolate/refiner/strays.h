/* Strays: things that move against the motion around them. They are searched without regard to their
 * neighbours, which finds the limbs and balls that the blocks' smoothness gives up. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_STRAYS_H
#define MIP_KERNELS_INTERPOLATE_REFINER_STRAYS_H

#include "kernels/interpolate/curves.h"
#include "kernels/interpolate/refiner/spot.h"

#ifndef MIP_SPOT_COST
#define MIP_SPOT_COST mip_spot_cost
#endif

typedef struct __attribute__((aligned(8))) MipStray {
    int16_t x, y;     /* as in mip_motion_at() */
    uint8_t strength; /* 0 for none */
    uint8_t cost;     /* in 1/4 level of a byte */
    bool is_lost;     /* the block at its place has another vector */
} MipStray;

typedef struct MipStrayArgs {
    MipStrayScene scene;
    MipShortVector *found; /* for each side and block, in pixels into the other frame */
    MipGrid stray_grid;    /* of half the blocks' side */
    MipStray *strays;      /* for each side */
} MipStrayArgs;

/* The search of one spot. Vectors are in pixels, into the other frame. */
typedef struct MipHunt {
    MipItem item;
    MipSpot spot;
    MipRect reach; /* of the vectors that stay within the bounds */
    MipVector around, best;
    int around_score, best_score;
} MipHunt;

MIP_SHARED MipVector mip_pixels_across(const MipStrayScene *scene, int side, MipVector motion)
{
    return mip_scale(motion, side ? -1 : 1, 4 + scene->grid.level);
}

/* Of the block at a place on the strays' level. */
MIP_SHARED MipVector mip_block_across(const MipStrayScene *scene, int side, MipVector place)
{
    const MipMotion motion = mip_motion_at(scene->motion, side, mip_times(place, 1 << scene->grid.level));
    return mip_pixels_across(scene, side, mip_vector_of(motion));
}

/* False if there is too little to look for around `centre`. */
MIP_SHARED_INLINE bool mip_begin_hunt(MipHunt *hunt, const MipStrayScene *scene, MipItem item,
                                      MipVector centre)
{
    const MipRect bounds = mip_stray_bounds(scene);
    if (bounds.right - bounds.left < MIP_SPOT || bounds.bottom - bounds.top < MIP_SPOT || scene->facts->cut)
        return false;
    const int left = mip_clamp(centre.x - MIP_SPOT / 2, bounds.left, bounds.right - MIP_SPOT),
              top = mip_clamp(centre.y - MIP_SPOT / 2, bounds.top, bounds.bottom - MIP_SPOT);
    int weight = 0;
    MIP_SHARE (y, item, top, top + MIP_SPOT) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_SPOT; x++)
            weight += (int)(mip_marked_row(scene, item.z, y)[left + x] >> MIP_MISFIT_SHIFT);
    }
    MipSpot *spot = &hunt->spot;
    spot->weight = mip_team_sum(item, weight);
    if (spot->weight < MIP_LEAST_SPOT)
        return false;
    MIP_UNROLL
    for (int y = 0; y < MIP_SPOT; y++) {
        spot->row_weights[y] = 0;
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_SPOT; x++) {
            spot->pixels[y][x] = mip_marked_row(scene, item.z, top + y)[left + x];
            spot->row_weights[y] += (int)(spot->pixels[y][x] >> MIP_MISFIT_SHIFT);
        }
    }
    spot->other = mip_marked_row(scene, !item.z, top) + left;
    spot->stride = scene->marked[0].stride / 4;
    const MipRect reach = {bounds.left - left, bounds.top - top, bounds.right - MIP_SPOT + 1 - left,
                           bounds.bottom - MIP_SPOT + 1 - top};
    const MipVector around = mip_pixels_across(
        scene, item.z,
        mip_motion_around(scene, scene->motion, item.z, mip_times(centre, 1 << scene->grid.level)));
    hunt->item = item;
    hunt->reach = reach;
    hunt->best = hunt->around = mip_vector(mip_clamp(around.x, reach.left, reach.right - 1),
                                           mip_clamp(around.y, reach.top, reach.bottom - 1));
    hunt->best_score = hunt->around_score = MIP_SPOT_COST(spot, hunt->around, INT32_MAX);
    return true;
}

MIP_SHARED int mip_detour(const MipHunt *hunt, MipVector v)
{
    return mip_distance(v, hunt->around) * hunt->spot.weight / MIP_STRAY_PIXELS_PER_LEVEL;
}

/* Vectors are ranked by score, then y and x, so their order does not matter. */
MIP_SHARED uint64_t mip_hunt_rank(int score, MipVector v)
{
    return (uint64_t)score << 32 | (uint64_t)(v.y + 32768) << 16 | (uint64_t)(v.x + 32768);
}

MIP_SHARED_INLINE uint64_t mip_try_stray(const MipHunt *hunt, uint64_t best_rank, MipVector v)
{
    const int detour = mip_detour(hunt, v), limit = (int)(best_rank >> 32) - detour;
    if (limit < 0 || !mip_contains(hunt->reach, v.x, v.y))
        return best_rank;
    const uint64_t rank = mip_hunt_rank(detour + MIP_SPOT_COST(&hunt->spot, v, limit), v);
    return rank < best_rank ? rank : best_rank;
}

MIP_SHARED void mip_take_best(MipHunt *hunt, uint64_t rank)
{
    rank = mip_team_min(hunt->item, rank);
    hunt->best_score = (int)(rank >> 32);
    hunt->best = mip_vector((int)(rank & 0xffff) - 32768, (int)(rank >> 16 & 0xffff) - 32768);
}

/* Every `step`th vector within `radius` steps of `centre`. */
MIP_SHARED_INLINE void mip_comb(MipHunt *hunt, MipVector centre, int radius, int step)
{
    const int side = 2 * radius + 1;
    uint64_t rank = mip_hunt_rank(hunt->best_score, hunt->best);
    MipVector place = mip_vector(hunt->item.lane, 0);
    MIP_SHARE (i, hunt->item, 0, side * side) {
        for (; place.x >= side; place.x -= side)
            place.y++;
        rank = mip_try_stray(
            hunt, rank, mip_add(centre, mip_times(mip_subtract(place, mip_vector(radius, radius)), step)));
        place.x += hunt->item.lanes;
    }
    mip_take_best(hunt, rank);
}

MIP_SHARED bool mip_has_good_match(const MipHunt *hunt)
{
    return hunt->best_score - mip_detour(hunt, hunt->best) <= MIP_GOOD_MATCH * hunt->spot.weight;
}

/* Searches far and wide, unless the block's own vector serves. An item is a block, z its side. */
MIP_SHARED void mip_pass_hunt(const MipStrayArgs *args, MipItem item)
{
    const MipStrayScene *scene = &args->scene;
    const MipVector centre = mip_vector(item.x * MIP_SPOT + MIP_SPOT / 2, item.y * MIP_SPOT + MIP_SPOT / 2);
    MipHunt hunt;
    hunt.best = mip_block_across(scene, item.z, centre);
    const MipVector own = hunt.best;
    if (mip_begin_hunt(&hunt, scene, item, centre)) {
        mip_comb(&hunt, own, 1, 1);
        const int last_step = hunt.spot.weight < MIP_BOLD_SPOT ? 2 : 3;
        for (int step = 2; step <= last_step && !mip_has_good_match(&hunt); step++) {
            mip_comb(&hunt, hunt.around, (step == 2 ? MIP_STRAY_REACH : MIP_BOLD_REACH) / step, step);
            mip_comb(&hunt, hunt.best, 1, 1);
        }
    }
    if (item.lane == 0)
        args->found[mip_block_index(scene->grid, item.z, item.x, item.y)] = mip_shorten(hunt.best);
}

/* Where a V through three costs has its point, in 1/16 pixel. That point cannot lie below zero. */
MIP_SHARED_INLINE int mip_fraction_along(const MipHunt *hunt, MipVector step, int cost)
{
    const MipVector before = mip_subtract(hunt->best, step), after = mip_add(hunt->best, step);
    if (!mip_contains(hunt->reach, before.x, before.y) || !mip_contains(hunt->reach, after.x, after.y))
        return 0;
    const int falling = MIP_SPOT_COST(&hunt->spot, before, INT32_MAX),
              rising = MIP_SPOT_COST(&hunt->spot, after, INT32_MAX);
    const int half = MIP_PIXEL / 2, slope = mip_max(mip_max(falling, rising) - cost, 1),
              most = mip_min(cost * MIP_PIXEL / slope, half);
    return mip_clamp((falling - rising) * half / slope, -most, most);
}

MIP_SHARED_INLINE MipStray mip_stray_of(const MipHunt *hunt, const MipStrayScene *scene, MipVector own)
{
    const int cost = hunt->best_score - mip_detour(hunt, hunt->best),
              gain = hunt->around_score - hunt->best_score;
    const MipVector fraction = mip_vector(mip_fraction_along(hunt, mip_vector(1, 0), cost),
                                          mip_fraction_along(hunt, mip_vector(0, 1), cost));
    const MipShortVector v = mip_shorten(mip_times(mip_add(mip_times(hunt->best, MIP_PIXEL), fraction),
                                                   (hunt->item.z ? -1 : 1) * (1 << scene->grid.level)));
    const MipStray stray = {
        v.x, v.y,
        (uint8_t)mip_clamp(mip_square_root((uint32_t)gain) * gain / hunt->around_score, 1, UINT8_MAX),
        (uint8_t)mip_min(cost / hunt->spot.weight, UINT8_MAX),
        mip_distance(hunt->best, own) > MIP_KNOWN_STRAY};
    return stray;
}

/* Spots that overlap by half choose among what the nine blocks around have found, and their vectors. An item
 * is a cell of the strays' grid, z its side. */
MIP_SHARED void mip_pass_pick_strays(const MipStrayArgs *args, MipItem item)
{
    const MipStrayScene *scene = &args->scene;
    const MipVector centre = mip_vector((2 * item.x + 1) * MIP_SPOT / 4, (2 * item.y + 1) * MIP_SPOT / 4);
    MipStray stray = {0, 0, 0, 0, false};
    MipHunt hunt;
    if (mip_begin_hunt(&hunt, scene, item, centre)) {
        uint64_t rank = mip_hunt_rank(hunt.best_score, hunt.best);
        MIP_SHARE (i, item, 0, 18) {
            const MipVector step = mip_vector(i % 3 - 1, i % 9 / 3 - 1);
            const MipShortVector found =
                args->found[mip_block_index(scene->grid, item.z, item.x / 2 + step.x, item.y / 2 + step.y)];
            rank = mip_try_stray(
                &hunt, rank,
                i < 9 ? mip_widen(found)
                      : mip_block_across(scene, item.z, mip_add(centre, mip_times(step, MIP_SPOT))));
        }
        mip_take_best(&hunt, rank);
        mip_comb(&hunt, hunt.best, 1, 1);
        if (hunt.best_score < hunt.around_score && mip_distance(hunt.best, hunt.around) > 1)
            stray = mip_stray_of(&hunt, scene, mip_block_across(scene, item.z, centre));
    }
    if (item.lane == 0)
        args->strays[mip_block_index(args->stray_grid, item.z, item.x, item.y)] = stray;
}

#endif

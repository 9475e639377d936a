/* A pixel's misfit says how badly the motion around it explains it. Background that is about to be covered is
 * explained by the frame on its other side, so what remains moves on its own. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_MISFITS_H
#define MIP_KERNELS_INTERPOLATE_REFINER_MISFITS_H

#include "kernels/common/bytes.h"
#include "kernels/interpolate/project.h"
#include "kernels/interpolate/refiner/tuning.h"

enum { MIP_SPOT = 8, MIP_TINTS = 2, MIP_MISFIT_SHIFT = 24 };

typedef struct MipTintArgs {
    MipFrame frames[4]; /* before, earlier, later, after */
    MipSampling sampling;
    int level;
    MipSurface tints[4][MIP_TINTS];
} MipTintArgs;

/* A frame's colour as two planes of bytes on one level: chroma, or red and blue against green. An item is a
 * stretch of a row; z: twice the frame, plus the tint. */
MIP_SHARED void mip_pass_tint(const MipTintArgs *args, MipItem item)
{
    const MipSampling sampling = args->sampling;
    const MipSurface tint = args->tints[item.z / 2][item.z % 2], green = args->frames[item.z / 2].planes[0],
                     plane = args->frames[item.z / 2].planes[1 + item.z % 2];
    const int level = args->level, depth = sampling.depth, y = item.y << level >> sampling.shift_y;
    uint8_t *__restrict to = mip_surface_row(tint, item.y);
    if (depth == 8 && !sampling.rgb && level == sampling.shift_x) {
        const uint8_t *__restrict from = mip_surface_row(plane, y);
        MIP_SHARE_STRETCH (x, item, tint.width)
            to[x] = from[x];
        return;
    }
    MIP_SHARE_STRETCH (x, item, tint.width) {
        int value = mip_stored_sample(plane, depth, x << level >> sampling.shift_x, y);
        if (sampling.rgb)
            value = (value - mip_stored_sample(green, depth, x << level, y) + (1 << depth)) / 2;
        to[x] = (uint8_t)mip_min(value >> (depth - 8), UINT8_MAX);
    }
}

/* A pair on the level where its strays are searched. */
typedef struct MipStrayScene {
    MipGrid grid; /* of blocks of MIP_SPOT */
    MipVector full_size;
    const MipPairFacts *facts;
    MipField motion;
    MipAdjacent adjacent[2]; /* before, after */
    const MipOuterFrames *outer;
    /* Of the earlier and later frame, in whole blocks. A pixel is a word: luma, the two tints, the misfit. */
    MipSurface marked[2];
} MipStrayScene;

MIP_SHARED bool mip_has_outer_frame(const MipStrayScene *scene, int side)
{
    return side ? scene->outer->after : scene->outer->before;
}

MIP_SHARED MipRect mip_stray_bounds(const MipStrayScene *scene)
{
    return mip_shrink_rect(scene->facts->active, scene->full_size, scene->grid.level, scene->grid.level);
}

MIP_SHARED const uint32_t *mip_marked_row(const MipStrayScene *scene, int side, int y)
{
    return (const uint32_t *)mip_surface_row(scene->marked[side], y);
}

/* The ith of nine places around one, at full size. */
MIP_SHARED MipVector mip_place_around(const MipStrayScene *scene, MipVector place, int i)
{
    return mip_add(place,
                   mip_times(mip_vector(i % 3 - 1, i / 3 - 1), MIP_AROUND_SPACING << scene->grid.level));
}

/* As mip_motion_at(), without anything as small as a limb. */
MIP_SHARED MipVector mip_motion_around(const MipStrayScene *scene, MipField field, int direction,
                                       MipVector place)
{
    MipVector nine[9];
    MIP_FLATTEN
    for (int i = 0; i < 9; i++)
        nine[i] = mip_vector_of(mip_motion_at(field, direction, mip_place_around(scene, place, i)));
    return mip_median_of_nine(nine);
}

typedef struct MipMisfitArgs {
    MipStrayScene scene;
    MipSurface colours[4][1 + MIP_TINTS]; /* luma and tints, of the frames before, earlier, later and after */
} MipMisfitArgs;

/* Lowers `least` to the greatest difference of each pixel from the frame at `target`. */
MIP_SHARED MipEight mip_explain_row(const MipEight own[1 + MIP_TINTS], const MipSurface *colours,
                                    MipVector target, MipEight least)
{
    MipEight beyond[1 + MIP_TINTS];
    MIP_FLATTEN
    for (int c = 0; c <= MIP_TINTS; c++) {
        const uint8_t *row = mip_surface_row(colours[c], target.y) + target.x;
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_SPOT; x++)
            beyond[c].at[x] = mip_beyond_range(own[c].at[x], row + x, colours[c].stride);
    }
    MIP_KEEP_LOOP
    for (int x = 0; x < MIP_SPOT; x++)
        least.at[x] = mip_lesser_byte(
            least.at[x],
            mip_greater_byte(beyond[0].at[x], mip_greater_byte(beyond[1].at[x], beyond[2].at[x])));
    return least;
}

MIP_SHARED bool mip_row_lies_inside(MipRect bounds, MipVector first)
{
    return mip_contains(bounds, first.x, first.y) && mip_contains(bounds, first.x + MIP_SPOT, first.y + 1);
}

/* Makes the marked frames. An item is a block, z its side. */
MIP_SHARED void mip_pass_misfit(const MipMisfitArgs *args, MipItem item)
{
    const MipStrayScene *scene = &args->scene;
    const int side = item.z, level = scene->grid.level, left = item.x * MIP_SPOT;
    const MipVector centre = mip_block_centre(scene->grid, item.x, item.y);
    const MipRect bounds = mip_stray_bounds(scene);
    const bool has_outer = mip_has_outer_frame(scene, side);
    const MipVector across = mip_times(mip_motion_around(scene, scene->motion, side, centre), side ? -1 : 1);
    const MipVector outwards =
        has_outer
            ? mip_times(mip_motion_around(scene, scene->adjacent[side].field, !side, centre), side ? 1 : -1)
            : across;
    MIP_SHARE (y, item, item.y * MIP_SPOT, mip_min((item.y + 1) * MIP_SPOT, scene->marked[side].height)) {
        MipEight own[1 + MIP_TINTS], least;
        MIP_FLATTEN
        for (int c = 0; c <= MIP_TINTS; c++)
            own[c] = *(const MipEight *)(mip_surface_row(args->colours[1 + side][c], y) + left);
        const MipVector inner = mip_vector(left + (across.x >> (4 + level)), y + (across.y >> (4 + level))),
                        outer =
                            mip_vector(left + (outwards.x >> (4 + level)), y + (outwards.y >> (4 + level)));
        least.all = mip_row_lies_inside(bounds, inner) ? UINT64_MAX : 0;
        if (least.all)
            least = mip_explain_row(own, args->colours[2 - side], inner, least);
        if (least.all && has_outer && mip_row_lies_inside(bounds, outer))
            least = mip_explain_row(own, args->colours[3 * side], outer, least);
        uint32_t *words = (uint32_t *)mip_surface_row(scene->marked[side], y) + left;
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_SPOT; x++) {
            const uint32_t misfit =
                mip_lesser_byte(mip_excess(least.at[x], MIP_MISFIT_NOISE - 1) / 2, MIP_MISFIT_CAP);
            words[x] = own[0].at[x] | (uint32_t)own[1].at[x] << 8 | (uint32_t)own[2].at[x] << 16 |
                       misfit << MIP_MISFIT_SHIFT;
        }
    }
}

#endif

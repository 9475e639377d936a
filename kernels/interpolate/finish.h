/* What goes over the compensated picture: overlays, small objects and black bars; or, at a cut, one
 * source frame in its place. An item is a block of the foreground grid. */
#ifndef MIP_KERNELS_INTERPOLATE_FINISH_H
#define MIP_KERNELS_INTERPOLATE_FINISH_H

#include "kernels/frame/frame.h"
#include "kernels/interpolate/composite.h"
#include "kernels/interpolate/project.h"

typedef struct MipFinishArgs {
    MipPictureView picture;
    MipClaimArgs claiming;
    uint32_t *objects;
    MipLayerSet background;
    int t, t_at_cut;
} MipFinishArgs;

/* How much of the pixel at `position` (1/16 pixel at full size) is marked, in 1/256. */
MIP_SHARED int mip_coverage(MipSurface marks, int level, MipVector position)
{
    const int x = ((position.x + MIP_PIXEL / 2) >> level) - MIP_PIXEL / 2,
              y = ((position.y + MIP_PIXEL / 2) >> level) - MIP_PIXEL / 2;
    int coverage = 0;
    MIP_UNROLL
    for (int i = 0; i < 4; i++) {
        const int share = (i % 2 ? x & 15 : MIP_PIXEL - (x & 15)) * (i / 2 ? y & 15 : MIP_PIXEL - (y & 15));
        coverage += mip_pixel(marks, (x >> 4) + i % 2, (y >> 4) + i / 2) ? share : 0;
    }
    return coverage;
}

MIP_SHARED void mip_put_blend(const MipFinishArgs *args, int component, int x, int y, int t)
{
    const int depth = args->claiming.sampling.depth;
    mip_put_sample(
        &args->picture, depth, component, x, y,
        mip_blend(mip_stored_sample(args->claiming.frames[MIP_EARLIER].planes[component], depth, x, y),
                  mip_stored_sample(args->claiming.frames[MIP_LATER].planes[component], depth, x, y), t));
}

MIP_SHARED_CALL void mip_draw_object(const MipFinishArgs *args, MipVector v, int x, int y)
{
    const MipSampling sampling = args->claiming.sampling;
    const MipVector offsets[2] = {mip_scale(v, -args->t, MIP_T_BITS),
                                  mip_add(mip_scale(v, -args->t, MIP_T_BITS), v)};
    int coverages[2];
    for (int i = 0; i < 2; i++) {
        const MipVector position = mip_add(mip_vector(x * MIP_PIXEL, y * MIP_PIXEL), offsets[i]),
                        pixel = mip_whole_pixels(position);
        if (!(mip_pixel(args->claiming.foreground.claims, pixel.x, pixel.y) >> i * MIP_CLAIM_BITS &
              MIP_CLAIM_FULL))
            return;
        coverages[i] =
            mip_coverage(args->claiming.foreground.marks[i], args->claiming.foreground.grid.level, position);
    }
    const int opacity = mip_max(coverages[0], coverages[1]) << (MIP_T_BITS - 8);
    for (int c = 0; c < sampling.components; c++) {
        if (!mip_begins_sample(sampling, c, x, y))
            continue;
        const MipVector shift = mip_subsampling(sampling, c), at = mip_vector(x >> shift.x, y >> shift.y);
        int samples[2];
        for (int i = 0; i < 2; i++) {
            const MipSurface plane = args->claiming.frames[MIP_EARLIER + i].planes[c];
            const MipRect whole = {0, 0, plane.width, plane.height};
            const MipVector offset = mip_subsample_offset(offsets[i], shift);
            samples[i] =
                mip_filtered_sample(plane, sampling.depth, whole, mip_add(mip_times(at, MIP_PIXEL), offset));
        }
        const int background = mip_get_sample(&args->picture, sampling.depth, c, at.x, at.y);
        mip_put_sample(&args->picture, sampling.depth, c, at.x, at.y,
                       mip_blend(background, mip_blend(samples[0], samples[1], args->t), opacity));
    }
}

MIP_SHARED MipRect mip_finished_pixels(const MipForeground *foreground, MipItem item)
{
    const int shift = mip_picture_shift(foreground->grid);
    const MipRect pixels = {item.x << shift, item.y << shift,
                            mip_min((item.x + 1) << shift, foreground->claims.width),
                            mip_min((item.y + 1) << shift, foreground->claims.height)};
    return pixels;
}

/* Whether neither a cut nor a bar can reach these pixels. */
MIP_SHARED bool mip_all_move(const MipPairFacts *facts, MipRect pixels)
{
    return !facts->cut && !mip_has_cut_inset(facts) && mip_contains(facts->active, pixels.left, pixels.top) &&
           mip_contains(facts->active, pixels.right - 1, pixels.bottom - 1);
}

MIP_SHARED bool mip_dismiss_finish(const MipFinishArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->claiming.foreground;
    const int index = mip_block_index(foreground->grid, 0, item.x, item.y);
    return !(args->objects[index] | foreground->covers[index].has_overlay) &&
           mip_all_move(args->claiming.pairs[MIP_EARLIER].facts, mip_finished_pixels(foreground, item));
}

MIP_SHARED void mip_pass_finish(const MipFinishArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->claiming.foreground;
    const MipSampling sampling = args->claiming.sampling;
    const int shift = mip_picture_shift(foreground->grid),
              index = mip_block_index(foreground->grid, 0, item.x, item.y);
    /* Only the team's first lane touches the bid, so that clearing it races with nobody. */
    uint32_t bid = 0;
    if (item.lane == 0) {
        bid = args->objects[index];
        args->objects[index] = 0;
    }
    bid = (uint32_t)mip_team_sum(item, (int)bid);

    const MipPairFacts *facts = args->claiming.pairs[MIP_EARLIER].facts;
    if (foreground->covers[index].has_overlay) {
        mip_draw_overlay(&args->picture, &args->claiming, item, args->background, args->t);
        mip_team_wait(item);
    }
    const MipRect pixels = mip_finished_pixels(foreground, item);
    if (!bid && mip_all_move(facts, pixels))
        return;

    const MipRect active = facts->active, chroma = mip_active_samples(&args->claiming, 1);
    MIP_SHARE (i, item, 0, (pixels.bottom - pixels.top) << shift) {
        const int x = pixels.left + (i & ((1 << shift) - 1)), y = pixels.top + (i >> shift);
        if (x >= pixels.right)
            continue;
        const bool cut = facts->cut || mip_contains(facts->cut_inset, x, y);
        const int t = cut ? args->t_at_cut : args->t;
        if (bid && !cut)
            mip_draw_object(args, mip_noted_motion(foreground, mip_bidder(bid)), x, y);
        const bool still = cut || !mip_contains(active, x, y);
        if (!still && mip_contains(chroma, x >> sampling.shift_x, y >> sampling.shift_y))
            continue;
        for (int c = 0; c < sampling.components; c++) {
            const MipVector by = mip_subsampling(sampling, c);
            if ((still || mip_is_chroma(c)) && mip_begins_sample(sampling, c, x, y))
                mip_put_blend(args, c, x >> by.x, y >> by.y, t);
        }
    }
}

#endif

/* Putting an overlay on the new frame. Wherever its matte touches a pixel or the samples that compensation
 * took for it, the ink is taken off the samples of all seen frames, and laid on again over their mean. */
#ifndef MIP_KERNELS_INTERPOLATE_COMPOSITE_H
#define MIP_KERNELS_INTERPOLATE_COMPOSITE_H

#include "kernels/interpolate/draw.h"
#include "kernels/interpolate/mattes.h"

/* One component of a block. Offsets are in 1/16 of its samples. */
typedef struct MipComposite {
    int component;
    int ink; /* at the picture's depth */
    MipRect area;
    const MipSurface *mattes;
    MipVector chroma_shift; /* log2 of the subsampling */
    MipPaths paths;         /* from a pixel of the new frame */
    int t;
    bool has_ink, coloured, fits_well; /* as in MipCover */
} MipComposite;

/* One of the two mattes, for the component's samples. */
MIP_SHARED_INLINE MipRun mip_matte_run(const MipComposite *composite, int which, MipVector start,
                                       MipVector offset)
{
    const MipSurface matte = composite->mattes[which];
    const MipVector shift = composite->chroma_shift;
    if (which == mip_is_chroma(composite->component) || !(shift.x | shift.y))
        return mip_bilinear_run(matte, 8, start, offset);
    MipRun opacity;
    if (which) {
        const MipVector first = mip_add(start, mip_whole_pixels(offset));
        for (int i = 0; i < MIP_RUN; i++)
            opacity.at[i] = mip_pixel(matte, (first.x + i) >> shift.x, first.y >> shift.y);
        return opacity;
    }
    /* The mean of two pixels of each sample, on its diagonal. */
    const MipVector first =
        mip_add(mip_vector(start.x << shift.x, start.y << shift.y),
                mip_whole_pixels(mip_vector(offset.x * (1 << shift.x), offset.y * (1 << shift.y))));
    for (int i = 0; i < MIP_RUN; i++)
        opacity.at[i] = (mip_pixel(matte, first.x + (i << shift.x), first.y) +
                         mip_pixel(matte, first.x + ((i + 1) << shift.x) - 1, first.y + shift.y)) /
                        2;
    return opacity;
}

/* Without an ink, nothing can be taken off or laid on in part. */
MIP_SHARED_INLINE MipRun mip_opacity(const MipComposite *composite, MipVector start, MipVector offset)
{
    MipRun opacity =
        mip_matte_run(composite, composite->coloured && mip_is_chroma(composite->component), start, offset);
    if (!composite->has_ink) {
        MIP_ALONG_RUN (i)
            opacity.at[i] = opacity.at[i] >= MIP_OPAQUE / 4 ? MIP_OPAQUE : 0;
    }
    return opacity;
}

/* At the place where a frame shows the run's backdrop. */
MIP_SHARED_INLINE MipRun mip_opacity_over_backdrop(const MipComposite *composite, MipVector start, int frame)
{
    const MipPaths *paths = &composite->paths;
    return mip_opacity(
        composite, start,
        mip_add(mip_subtract(paths->backdrop[frame], paths->overlay[frame]), paths->overlay[MIP_EARLIER]));
}

MIP_SHARED void mip_composite_run(const MipPictureView *picture, const MipClaimArgs *args,
                                  const MipComposite *composite, MipVector start, int length)
{
    const MipPaths *paths = &composite->paths;
    const int c = composite->component, depth = args->sampling.depth, ink = composite->ink;
    const MipRun own = mip_opacity(composite, start, paths->overlay[MIP_EARLIER]),
                 earlier = mip_opacity_over_backdrop(composite, start, MIP_EARLIER),
                 later = mip_opacity_over_backdrop(composite, start, MIP_LATER);
    const MipRun none = {{0}}, other = composite->coloured ? mip_matte_run(composite, !mip_is_chroma(c),
                                                                           start, paths->overlay[MIP_EARLIER])
                                                           : none;
    int any = 0;
    MIP_ALONG_RUN (i)
        any |= own.at[i] | other.at[i] | earlier.at[i] | later.at[i];
    if (!any)
        return;

    /* A sample's noise grows as the ink is taken off, so it weighs by the cube of its transparency. */
    MipRun depths = {{0}}, weights = {{0}};
    MIP_UNROLL
    for (int frame = 0; frame < MIP_SEEN_FRAMES; frame++) {
        if (frame < paths->first || frame > paths->last)
            continue;
        const int later_share = mip_clamp(mip_round_shift(composite->t, MIP_T_BITS - 4), 1, 15);
        const int share = frame == MIP_EARLIER ? 16 - later_share
                          : frame == MIP_LATER ? later_share
                                               : MIP_OUTER_SIXTEENTHS;
        const MipRun opacity = frame == MIP_EARLIER ? earlier
                               : frame == MIP_LATER ? later
                                                    : mip_opacity_over_backdrop(composite, start, frame),
                     samples = mip_filtered_run(args->frames[frame].planes[c], depth, start,
                                                paths->backdrop[frame]),
                     within = mip_run_within(composite->area, start, paths->backdrop[frame]);
        MIP_ALONG_RUN (i) {
            const int transparency = (MIP_OPAQUE - opacity.at[i]) * within.at[i],
                      weight = share * transparency * transparency >> 4;
            depths.at[i] += weight * (samples.at[i] - ink);
            weights.at[i] += weight * transparency;
        }
    }
    const MipRun first = mip_filtered_run(args->frames[MIP_EARLIER].planes[c], depth, start,
                                          paths->overlay[MIP_EARLIER]),
                 second = mip_filtered_run(args->frames[MIP_LATER].planes[c], depth, start,
                                           paths->overlay[MIP_LATER]);
    for (int i = 0; i < length; i++) {
        /* Each matte is blind where the backdrop is like the ink in its components, and then the other tells.
         * That of colour is too coarse to say which of its pixels are meant, so luma must be the ink's. */
        const int from_ink = mip_max(mip_abs(first.at[i] - ink), mip_abs(second.at[i] - ink)) >> (depth - 8);
        const bool opaque =
            own.at[i] > MIP_THICKEST_INK ||
            (mip_is_chroma(c) ? other.at[i] == MIP_OPAQUE
                              : 2 * other.at[i] > MIP_THICKEST_INK && from_ink <= MIP_STEADY_MARGIN);
        /* With one bare sample compensation has done well, and better than one vector that does not fit. */
        const int touched =
            composite->fits_well ? earlier.at[i] | later.at[i] : mip_min(earlier.at[i], later.at[i]);
        if (!opaque && !own.at[i] && !touched)
            continue;
        /* A backdrop that no frame shows is taken from the pixel's own place, which looks better than a third
         * letter. */
        int value = mip_blend(first.at[i], second.at[i], composite->t);
        if (!opaque && weights.at[i] >= MIP_LEAST_SIGHT * MIP_LEAST_SIGHT * MIP_LEAST_SIGHT / 2)
            value =
                ink + (int)mip_round_divide((int64_t)depths.at[i] * (MIP_OPAQUE - own.at[i]), weights.at[i]);
        mip_put_sample(picture, depth, c, start.x + i, start.y, mip_clamp(value, 0, (1 << depth) - 1));
    }
}

/* `background` has the predictions that compensation drew. */
MIP_SHARED void mip_draw_overlay(const MipPictureView *picture, const MipClaimArgs *args, MipItem item,
                                 MipLayerSet background, int t)
{
    const MipCover *cover = mip_cover(&args->foreground, item.x, item.y);
    const MipVector scroll = cover->scrolls ? mip_scroll(args->foreground.poll) : mip_vector(0, 0),
                    centre = mip_block_centre(args->foreground.grid, item.x, item.y);
    const MipPrediction drawn = mip_prediction_at(&background, centre);
    const MipPaths paths = mip_paths(args, item, scroll, cover->first, cover->last);
    /* The backdrop lags the straight line as much as the prediction does. */
    const MipVector lag = mip_add(mip_times(mip_vector(drawn.earlier_x, drawn.earlier_y), MIP_T_ONE - t),
                                  mip_times(mip_vector(drawn.later_x, drawn.later_y), t));
    const MipVector to_overlay = mip_scale(scroll, -t, MIP_T_BITS),
                    to_backdrop =
                        mip_scale(mip_subtract(lag, mip_times(paths.backdrop[MIP_LATER], t)), 1, MIP_T_BITS);
    for (int c = 0; c < args->sampling.components; c++) {
        const MipVector by = mip_subsampling(args->sampling, c);
        const bool has_ink = cover->has_ink && c != MIP_ALPHA;
        MipComposite composite = {c,
                                  has_ink ? cover->ink[c] << (args->sampling.depth - 8) : 0,
                                  mip_active_samples(args, c),
                                  args->foreground.mattes,
                                  mip_subsampling(args->sampling, 1),
                                  paths,
                                  t,
                                  has_ink,
                                  has_ink && cover->coloured,
                                  cover->fits_well};
        MIP_UNROLL
        for (int frame = 0; frame < MIP_SEEN_FRAMES; frame++) {
            composite.paths.overlay[frame] =
                mip_subsample_offset(mip_add(paths.overlay[frame], to_overlay), by);
            composite.paths.backdrop[frame] =
                mip_subsample_offset(mip_add(paths.backdrop[frame], to_backdrop), by);
        }
        const MipRuns runs = mip_block_runs(args, item, c, composite.area);
        MIP_SHARE (run, item, 0, runs.count) {
            const MipVector start = mip_run_start(runs, run);
            mip_composite_run(picture, args, &composite, start, mip_run_length(runs, start));
        }
    }
}

#endif

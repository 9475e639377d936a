/* An overlay's opacity at each pixel.
 *
 * Most overlays are one ink, laid on thickly or thinly: the smoothed edge of a letter is as translucent as a
 * watermark. Ink scales a pixel's depth, its distance from the ink's level, by its transparency. Each piece
 * of the backdrop is sighted in several frames at several places, and is deepest where it is bare. A pixel's
 * own depth against that gives its transparency.
 *
 * Of an overlay in several colours, such as outlined text, only the opaque pixels are found. */
#ifndef MIP_KERNELS_INTERPOLATE_MATTES_H
#define MIP_KERNELS_INTERPOLATE_MATTES_H

#include "kernels/interpolate/paths.h"

enum { MIP_MATTE_BITS = 6, MIP_OPAQUE = 1 << MIP_MATTE_BITS };

/* What one frame shows at a run of the overlay, and the others of the backdrop that lies there. In levels. */
typedef struct MipSighting {
    MipRun own;
    MipRun darkest, lightest; /* the own level included */
    MipRun nearest;           /* the least difference from it */
} MipSighting;

/* All zero for the frames that do not show the overlay. */
typedef struct MipSightings {
    MipSighting in[MIP_SEEN_FRAMES];
    int first, last;
} MipSightings;

MIP_SHARED_INLINE void mip_sight(const MipClaimArgs *args, const MipPaths *paths, int component,
                                 MipVector start, MipSightings *sightings)
{
    const MipVector shift = mip_subsampling(args->sampling, component);
    const MipRect area = mip_active_samples(args, component);
    const int depth = args->sampling.depth;
    sightings->first = paths->first;
    sightings->last = paths->last;
    MIP_UNROLL
    for (int from = 0; from < MIP_SEEN_FRAMES; from++) {
        MipSighting seen = {{{0}}};
        if (from >= paths->first && from <= paths->last) {
            seen.own = seen.darkest = seen.lightest =
                mip_bilinear_run(args->frames[from].planes[component], depth, start,
                                 mip_subsample_offset(paths->overlay[from], shift));
            MIP_ALONG_RUN (i)
                seen.nearest.at[i] = UINT8_MAX;
            MIP_UNROLL
            for (int to = 0; to < MIP_SEEN_FRAMES; to++) {
                if (to == from || to < paths->first || to > paths->last)
                    continue;
                const MipVector offset = mip_subsample_offset(
                    mip_add(paths->overlay[from], mip_subtract(paths->backdrop[to], paths->backdrop[from])),
                    shift);
                const MipRun other =
                                 mip_bilinear_run(args->frames[to].planes[component], depth, start, offset),
                             within = mip_run_within(area, start, offset);
                MIP_ALONG_RUN (i) {
                    const int difference = (other.at[i] - seen.own.at[i]) * within.at[i];
                    seen.darkest.at[i] = mip_min(seen.darkest.at[i], seen.own.at[i] + difference);
                    seen.lightest.at[i] = mip_max(seen.lightest.at[i], seen.own.at[i] + difference);
                    seen.nearest.at[i] =
                        mip_min(seen.nearest.at[i], within.at[i] ? mip_abs(difference) : UINT8_MAX);
                }
            }
            /* Without any sighting, nothing speaks against the backdrop. */
            MIP_ALONG_RUN (i)
                seen.nearest.at[i] = mip_min(seen.nearest.at[i], seen.lightest.at[i] - seen.darkest.at[i]);
        }
        sightings->in[from] = seen;
    }
}

MIP_SHARED_INLINE int mip_bare_depth(const MipSighting *seen, int i, int ink)
{
    const int low = seen->darkest.at[i] - ink, high = seen->lightest.at[i] - ink;
    return high + low > 0 ? high : low;
}

/* The sums of a least-squares fit of the own depths to the bare ones. */
typedef struct MipInkFit {
    MipRun products, squares, own_squares;
} MipInkFit;

/* A backdrop of the ink's level shows nothing, and the margin makes it count as bare. */
MIP_SHARED_INLINE MipInkFit mip_begin_fit(void)
{
    MipInkFit fit;
    MIP_ALONG_RUN (i)
        fit.own_squares.at[i] = fit.products.at[i] = fit.squares.at[i] = MIP_FIT_MARGIN;
    return fit;
}

MIP_SHARED_INLINE void mip_fit_ink(MipInkFit *fit, const MipSightings *sightings, int ink)
{
    MIP_UNROLL
    for (int frame = 0; frame < MIP_SEEN_FRAMES; frame++) {
        if (frame < sightings->first || frame > sightings->last)
            continue;
        const MipSighting *seen = &sightings->in[frame];
        MIP_ALONG_RUN (i) {
            const int bare = mip_bare_depth(seen, i, ink);
            fit->products.at[i] += (seen->own.at[i] - ink) * bare;
            fit->squares.at[i] += bare * bare;
            fit->own_squares.at[i] += (seen->own.at[i] - ink) * (seen->own.at[i] - ink);
        }
    }
}

/* 0 to MIP_OPAQUE, rounded. Long division, because no vector instruction divides. */
MIP_SHARED_INLINE MipRun mip_transparency(const MipInkFit *fit)
{
    MipRun quotient;
    MIP_ALONG_RUN (i) {
        const int divisor = fit->squares.at[i];
        int rest = fit->products.at[i] * MIP_OPAQUE + divisor / 2, bits = 0;
        MIP_FLATTEN
        for (int bit = MIP_MATTE_BITS; bit >= 0; bit--) {
            const int fits = rest >= divisor << bit;
            rest -= fits ? divisor << bit : 0;
            bits += fits ? 1 << bit : 0;
        }
        quotient.at[i] = bits;
    }
    return quotient;
}

/* How much a pixel changes along the overlay's path: within the pair, and to the more alike of the frames
 * around it. */
MIP_SHARED_INLINE int mip_change(const MipSightings *sightings, int i)
{
    const int earlier = sightings->in[MIP_EARLIER].own.at[i], later = sightings->in[MIP_LATER].own.at[i];
    const int before = mip_abs(sightings->in[MIP_BEFORE].own.at[i] - earlier),
              after = mip_abs(sightings->in[MIP_AFTER].own.at[i] - later);
    const int has_before = sightings->first == MIP_BEFORE, has_after = sightings->last == MIP_AFTER;
    return mip_max(mip_abs(earlier - later),
                   mip_min(has_before ? before : has_after * after, has_after ? after : has_before * before));
}

/* The same to the less alike. */
MIP_SHARED_INLINE int mip_greatest_change(const MipSightings *sightings, int i)
{
    int greatest = 0;
    MIP_FLATTEN
    for (int frame = 1; frame < MIP_SEEN_FRAMES; frame++) {
        const int change = mip_abs(sightings->in[frame].own.at[i] - sightings->in[frame - 1].own.at[i]);
        greatest = mip_max(greatest, frame > sightings->first && frame <= sightings->last ? change : 0);
    }
    return greatest;
}

/* How far a run of the earlier frame differs from the pixels two away on its diagonal, at most. */
MIP_SHARED_INLINE MipRun mip_contrast(const MipClaimArgs *args, const MipPaths *paths, MipVector start,
                                      MipRun own)
{
    MipRun contrast = {{0}};
    MIP_UNROLL
    for (int sign = -1; sign <= 1; sign += 2) {
        const MipVector offset = mip_times(mip_vector(MIP_EDGE_SPAN, MIP_EDGE_SPAN), sign * MIP_PIXEL);
        const MipRun beside = mip_bilinear_run(args->frames[MIP_EARLIER].planes[0], args->sampling.depth,
                                               start, mip_add(paths->overlay[MIP_EARLIER], offset));
        MIP_ALONG_RUN (i)
            contrast.at[i] = mip_max(contrast.at[i], mip_abs(beside.at[i] - own.at[i]));
    }
    return contrast;
}

/* Finds opaque pixels of whatever colour. One is opaque if it changes less than it differs from the most
 * alike sighting. The overlay may lie over some sightings too, so it also is if it changes far less than it
 * differs from the least alike; or over all, as when a pan is one letter a frame, so it is if it is crisp and
 * does not change at all. So is the flat inside of a shape, which is itself in all its sightings: no frame of
 * three or more changes it. Beside an ink only a second colour and those last cases are left to find. */
MIP_SHARED_INLINE MipRun mip_opaque_matte(const MipSightings *sightings, MipRun contrast, bool has_ink)
{
    const int frames = sightings->last - sightings->first + 1;
    MipRun matte;
    MIP_ALONG_RUN (i) {
        int nearest = 0, farthest = 0;
        MIP_FLATTEN
        for (int frame = 0; frame < MIP_SEEN_FRAMES; frame++) {
            const MipSighting *seen = &sightings->in[frame];
            nearest += seen->nearest.at[i];
            farthest +=
                mip_max(seen->lightest.at[i] - seen->own.at[i], seen->own.at[i] - seen->darkest.at[i]);
        }
        const int change = frames * mip_change(sightings, i), margin = frames * MIP_STEADY_MARGIN;
        const int is_print = (change <= frames * (MIP_STILL_NOISE + contrast.at[i] / MIP_EDGE_TOLERANCE)) &
                             (contrast.at[i] > MIP_CRISP_TIMES * MIP_EDGE_CONTRAST);
        const int is_solid = (frames > 2) & (contrast.at[i] <= MIP_SOLID_NOISE) &
                             (mip_greatest_change(sightings, i) <= MIP_SOLID_NOISE);
        const int opaque = is_print | is_solid |
                           (has_ink ? nearest > 2 * change + margin
                                    : (nearest > change + margin / 4) | (farthest > 6 * change + 2 * margin));
        matte.at[i] = opaque * MIP_OPAQUE;
    }
    return matte;
}

/* Ink that is fainter than `faintest`, or that explains less than half of the squared differences, is noise
 * or a wrong motion. Under thick ink the pixel itself is a better guess than the ink's mean. */
MIP_SHARED_INLINE MipRun mip_ink_matte(const MipInkFit *fit, int faintest)
{
    MipRun matte = mip_transparency(fit);
    MIP_ALONG_RUN (i) {
        const int transparency = matte.at[i], opacity = MIP_OPAQUE - transparency;
        const int twice = 2 * fit->products.at[i], squares = fit->squares.at[i];
        const int as_bare = fit->own_squares.at[i] - twice + squares,
                  as_inked =
                      fit->own_squares.at[i] -
                      ((twice - (squares * transparency >> MIP_MATTE_BITS)) * transparency >> MIP_MATTE_BITS);
        matte.at[i] = ((opacity >= faintest) & (2 * as_inked <= as_bare)) *
                      (opacity > MIP_THICKEST_INK ? MIP_OPAQUE : opacity);
    }
    return matte;
}

#endif

/* Pictures with alpha. Mixing their colours as they are would let the colour of transparent pixels, mostly
 * black, into the edges of what is visible. So colours are mixed premultiplied, and divided again at the end.
 * They are premultiplied about mid grey, as chroma needs, which also keeps black and white shapes apart from
 * the transparent ground. An item is a stretch of MIP_STRETCH samples of one row. */
#ifndef MIP_KERNELS_FRAME_ALPHA_H
#define MIP_KERNELS_FRAME_ALPHA_H

#include "kernels/frame/transfer.h"

typedef struct MipGaugeAlphaArgs {
    MipSurface alpha;
    int depth;
    MipFrameFacts *facts;
} MipGaugeAlphaArgs;

/* Finds a frame's greatest opacity and transparency. An item is a whole row. */
MIP_SHARED void mip_pass_gauge_alpha(const MipGaugeAlphaArgs *args, MipItem item)
{
    const int opaque = (1 << args->depth) - 1;
    int opacity = 0, transparency = 0;
    MIP_SHARE (x, item, 0, args->alpha.width) {
        const int alpha = mip_stored_sample(args->alpha, args->depth, x, item.y);
        opacity = mip_max(opacity, alpha);
        transparency = mip_max(transparency, opaque - alpha);
    }
    opacity = mip_team_max(item, opacity);
    transparency = mip_team_max(item, transparency);
    if (item.lane == 0) {
        mip_atomic_max(&args->facts->opacity, (uint32_t)opacity);
        mip_atomic_max(&args->facts->transparency, (uint32_t)transparency);
    }
}

/* The alpha of a stored frame or of the caller's picture; see MipPictureView. */
typedef struct MipAlphaView {
    MipPlane alpha;
    int step, shift;
    MipVector size;
} MipAlphaView;

/* The mean over the pixels that a sample covers. */
MIP_SHARED int mip_alpha_of_sample(MipAlphaView view, int depth, MipVector subsampling, int x, int y)
{
    int sum = 0;
    for (int j = 0; j < 1 << subsampling.y; j++) {
        const uint8_t *row = mip_row(view.alpha, mip_min((y << subsampling.y) + j, view.size.y - 1));
        for (int i = 0; i < 1 << subsampling.x; i++) {
            const int at = mip_min((x << subsampling.x) + i, view.size.x - 1) * view.step;
            sum += depth > 8 ? ((const MipCallerWord *)row)[at] >> view.shift : row[at];
        }
    }
    return mip_min(mip_round_shift(sum, subsampling.x + subsampling.y), (1 << depth) - 1);
}

/* Alpha as a share of 1 << depth, so that a shift can stand for the division. */
MIP_SHARED int mip_alpha_share(int alpha, int depth)
{
    return alpha + (alpha >> (depth - 1));
}

MIP_SHARED int mip_premultiplied(int colour, int alpha, int depth)
{
    const int grey = 1 << (depth - 1);
    return grey + (int)(((int64_t)(colour - grey) * mip_alpha_share(alpha, depth) + grey) >> depth);
}

/* For alpha above 0. */
MIP_SHARED int mip_unpremultiplied(int value, int alpha, int depth)
{
    const int grey = 1 << (depth - 1);
    const uint32_t share = (uint32_t)mip_alpha_share(alpha, depth);
    const uint32_t size = (((uint32_t)mip_min(mip_abs(value - grey), grey) << depth) + share / 2) / share;
    const int distance = size < (uint32_t)grey ? (int)size : grey;
    return mip_min(value < grey ? grey - distance : grey + distance, 2 * grey - 1);
}

typedef struct MipPremultiplyArgs {
    MipFrame frame, premultiplied;
    MipSampling sampling;
    const MipFrameFacts *facts;
} MipPremultiplyArgs;

/* z: the colour component. */
MIP_SHARED void mip_pass_premultiply(const MipPremultiplyArgs *args, MipItem item)
{
    const MipSurface plane = args->frame.planes[item.z], alpha = args->frame.planes[MIP_ALPHA];
    if (item.y >= plane.height)
        return;
    const int depth = args->sampling.depth;
    uint8_t *__restrict to = mip_surface_row(args->premultiplied.planes[item.z], item.y);
    if (!mip_alpha_matters(args->facts)) {
        mip_copy_stretch(to, mip_surface_row(plane, item.y), item, plane.width, depth);
        return;
    }
    const MipAlphaView view = {{alpha.data, alpha.stride}, 1, 0, {alpha.width, alpha.height}};
    const MipVector subsampling = mip_subsampling(args->sampling, item.z);
    MIP_SHARE_STRETCH (x, item, plane.width) {
        const int value = mip_premultiplied(mip_stored_sample(plane, depth, x, item.y),
                                            mip_alpha_of_sample(view, depth, subsampling, x, item.y), depth);
        if (depth > 8)
            ((uint16_t *)to)[x] = (uint16_t)value;
        else
            to[x] = (uint8_t)value;
    }
}

typedef struct MipUnpremultiplyArgs {
    MipPictureView picture; /* drawn from the premultiplied planes of the two frames */
    MipFrame frames[2];     /* as they were loaded */
    const MipFrameFacts *facts[2];
    MipSampling sampling;
    int t;
    const bool *cut;
    const MipRect *cut_inset;
    int t_at_cut;
} MipUnpremultiplyArgs;

/* Gives a drawn picture straight colours again. Premultiplying loses precision, and all of a transparent
 * pixel's colour. So where the plain blend of the two frames would have given the drawn value, it is taken,
 * which keeps still pixels exact. z: the component. */
MIP_SHARED void mip_pass_unpremultiply(const MipUnpremultiplyArgs *args, MipItem item)
{
    const MipSurface earlier = args->frames[0].planes[item.z], later = args->frames[1].planes[item.z];
    /* Beside a frame with nothing visible there is no motion to follow, and only the other has colours. */
    const bool one_is_empty = !args->facts[0]->opacity != !args->facts[1]->opacity;
    const bool premultiplied = mip_alpha_matters(args->facts[0]) || mip_alpha_matters(args->facts[1]);
    if (item.y >= earlier.height || !(one_is_empty || (premultiplied && item.z != MIP_ALPHA)))
        return;
    const int t_of_colour = !one_is_empty ? args->t : args->facts[0]->opacity ? 0 : MIP_T_ONE;
    const int t = item.z == MIP_ALPHA ? args->t : t_of_colour;
    const bool cut = *args->cut;
    const MipRect cut_inset = *args->cut_inset;
    const int depth = args->sampling.depth;
    const MipPictureView *picture = &args->picture;
    const MipSurface alpha = args->frames[0].planes[MIP_ALPHA];
    const MipAlphaView view = {
        picture->planes[MIP_ALPHA], picture->steps[MIP_ALPHA], picture->shift, {alpha.width, alpha.height}};
    const MipVector subsampling = mip_subsampling(args->sampling, item.z);
    MIP_SHARE_STRETCH (x, item, earlier.width) {
        const bool held = cut || mip_contains(cut_inset, x << subsampling.x, item.y << subsampling.y);
        int colour = mip_blend(mip_stored_sample(earlier, depth, x, item.y),
                               mip_stored_sample(later, depth, x, item.y), held ? args->t_at_cut : t);
        const int opacity =
            held || one_is_empty ? 0 : mip_alpha_of_sample(view, depth, subsampling, x, item.y);
        const int drawn = mip_get_sample(picture, depth, item.z, x, item.y);
        if (opacity && mip_premultiplied(colour, opacity, depth) != drawn)
            colour = mip_unpremultiplied(drawn, opacity, depth);
        mip_put_sample(picture, depth, item.z, x, item.y, colour);
    }
}

#endif

/* 8-bit luma, and its halvings. An item is a stretch of MIP_STRETCH samples of one row. */
#ifndef MIP_KERNELS_FRAME_PYRAMID_H
#define MIP_KERNELS_FRAME_PYRAMID_H

#include "kernels/frame/frame.h"
#include "kernels/frame/halver.h"
#include "kernels/frame/tuning.h"

#ifndef MIP_HALVE_WITHIN
#define MIP_HALVE_WITHIN mip_halve_within
#endif

typedef struct MipLumaArgs {
    MipFrame frame;
    MipSampling sampling;
    MipSurface luma;
    const MipFrameFacts *facts;
} MipLumaArgs;

/* The 8-bit luma on which motion is estimated, for formats that do not store one. What is transparent shows a
 * white ground, and the rest is dimmed so that a shape of any colour stands out from that. */
MIP_SHARED void mip_pass_luma(const MipLumaArgs *args, MipItem item)
{
    const MipFrame frame = args->frame;
    const int depth = args->sampling.depth;
    const bool rgb = args->sampling.rgb;
    uint8_t *__restrict to = mip_surface_row(args->luma, item.y);
    MIP_SHARE_STRETCH (x, item, frame.planes[0].width) {
        const int first = mip_stored_sample(frame.planes[0], depth, x, item.y);
        const int eighths = rgb ? 5 * first + 2 * mip_stored_sample(frame.planes[1], depth, x, item.y) +
                                      mip_stored_sample(frame.planes[2], depth, x, item.y)
                                : 8 * first;
        to[x] = (uint8_t)mip_min(mip_round_shift(eighths, depth - 5), 255);
    }
    if (!mip_alpha_matters(args->facts))
        return;
    const int light = 256 - (int)(args->facts->transparency >> (depth - 8)) * MIP_GROUND_CONTRAST / 255;
    MIP_SHARE_STRETCH (x, item, frame.planes[0].width) {
        const int alpha =
            mip_min(mip_stored_sample(frame.planes[MIP_ALPHA], depth, x, item.y) >> (depth - 8), 255);
        to[x] = (uint8_t)(255 - mip_round_shift((255 * 256 - light * to[x]) * (alpha + (alpha >> 7)), 16));
    }
}

typedef struct MipHalveArgs {
    MipSurface fine, coarse;
    /* Taps of 2 3 3 3 3 2 rather than 0 2 6 6 2 0. They wipe out fences and grilles before these come near
     * the limit of resolution, where whole-pixel matching would lock to the wrong period. */
    bool soft;
} MipHalveArgs;

/* The next level of the pyramid. */
MIP_SHARED void mip_pass_halve(const MipHalveArgs *args, MipItem item)
{
    const MipSurface fine = args->fine;
    const MipHalver sharp = {{NULL}, 0, 2, 6}, soft = {{NULL}, 2, 3, 3};
    MipHalver halver = args->soft ? soft : sharp;
    MIP_UNROLL
    for (int i = 0; i < MIP_HALVING_TAPS; i++)
        halver.rows[i] = mip_surface_row(fine, mip_clamp(2 * item.y + i - 2, 0, fine.height - 1));
    uint8_t *__restrict to = mip_surface_row(args->coarse, item.y);
    const int width = args->coarse.width, first = item.x * MIP_STRETCH;
    MIP_HALVE_WITHIN(&halver, to, item, mip_max(first, 1), mip_min(first + MIP_STRETCH, width - 2));
    MIP_SHARE (edge, item, 0, item.x == 0 ? 3 : 0) {
        const int x = edge ? width - edge : 0;
        to[x] = mip_halve_pixel(&halver, x, true, fine.width - 1);
    }
}

#endif

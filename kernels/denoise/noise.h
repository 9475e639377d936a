/* What is known of a frame's noise, and of the frames around it that may be used. */
#ifndef MIP_KERNELS_DENOISE_NOISE_H
#define MIP_KERNELS_DENOISE_NOISE_H

#include "kernels/denoise/block.h"
#include "kernels/denoise/tuning.h"
#include "kernels/motion/field.h"

enum {
    MIP_DENOISED = MIP_ALPHA, /* the components that are filtered */
    MIP_SHADES = 16,          /* of brightness, each with noise of its own */
    MIP_SHADE_LEVEL = 2,      /* of the pyramid: there the brightness is nearly free of noise */
    MIP_MOST_NEIGHBOURS = 3,  /* frames on each side */
    MIP_SIDE_BEFORE = 0,
    MIP_SIDE_AFTER = 1,

    MIP_SIGMA_BITS = 4,  /* coefficients are weighed in units of 1/16 of their noise's RMS, */
    MIP_FAR_SIGMAS = 32, /* and all beyond this many count alike */
    MIP_INVERSE_BITS = 20,
    MIP_RESTORE_BITS = 8,
};

/* A coarse level of a frame's luma. */
typedef struct MipShading {
    MipSurface luma;
    int level;
} MipShading;

/* At a pixel of the frame. */
MIP_SHARED int mip_shade_at(MipShading shading, MipVector pixel)
{
    return mip_pixel(shading.luma, pixel.x >> shading.level, pixel.y >> shading.level) / (256 / MIP_SHADES);
}

MIP_SHARED MipVector mip_pixel_of_sample(MipVector sample, MipVector subsampling)
{
    return mip_vector(sample.x * (1 << subsampling.x), sample.y * (1 << subsampling.y));
}

/* A component's measurements in one frame. */
typedef struct MipNoiseTally {
    uint64_t probes[MIP_SHADES];
    uint64_t sums[MIP_SHADES][MIP_DCT_AREA]; /* of the sizes of their differences' coefficients */
} MipNoiseTally;

/* Brings each coefficient of a block to units of its noise, and back. Without noise, all is zero. */
typedef struct MipNoiseScale {
    int limit[MIP_DCT_AREA];
    int inverse[MIP_DCT_AREA];
    int restore[MIP_DCT_AREA]; /* divided by the square of the transform's gain */
} MipNoiseScale;

typedef struct MipNoiseProfile {
    MipNoiseScale scales[MIP_DENOISED][MIP_SHADES];
    int variances[MIP_DENOISED]; /* over the picture, at the working depth */
} MipNoiseProfile;

/* The pairs that lead away from a frame on each side, nearest first. NULL ends them. */
typedef struct MipSurroundings {
    const MipPairFacts *pairs[2][MIP_MOST_NEIGHBOURS];
} MipSurroundings;

/* How many frames on a side show the same shot throughout these pixels. */
MIP_SHARED int mip_neighbours_in_shot(const MipSurroundings *around, int side, MipRect pixels)
{
    int count = 0;
    for (; count < MIP_MOST_NEIGHBOURS && around->pairs[side][count]; count++) {
        const MipPairFacts *facts = around->pairs[side][count];
        const MipRect inset = facts->cut_inset;
        if (facts->cut || (mip_max(inset.left, pixels.left) < mip_min(inset.right, pixels.right) &&
                           mip_max(inset.top, pixels.top) < mip_min(inset.bottom, pixels.bottom)))
            break;
    }
    return count;
}

/* The same, whatever happens in a part of the picture. */
MIP_SHARED int mip_neighbours_before_cut(const MipSurroundings *around, int side)
{
    const MipRect nowhere = {0, 0, 0, 0};
    return mip_neighbours_in_shot(around, side, nowhere);
}

#endif

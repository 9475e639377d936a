/* What becomes of a pixel. Every format is seen as a luma and two colour signals, u and v: its chroma, or the
 * first and the third component of RGB less green. A curve turns luma into a level, and a mix turns u and v
 * into a tint for each component. A sample of the result is its tint plus, unless it is chroma, the level. */
#ifndef MIP_KERNELS_ENHANCE_ARITHMETIC_H
#define MIP_KERNELS_ENHANCE_ARITHMETIC_H

#include "kernels/frame/frame.h"

enum {
    MIP_LEVEL_BITS = 16, /* a level is a sample of the result, shifted up to fill this many bits */
    MIP_LUMA_WEIGHT_BITS = 16,
    MIP_SHARPEN_BITS = 8,
    /* Of the fraction of tints and of the factors, which are below 64. At depth 8 the sums fit 32 bits. */
    MIP_NARROW_MIX_BITS = 16,
    MIP_WIDE_MIX_BITS = 24,
};

typedef struct MipMix {
    int32_t of_u, of_v;
    int64_t offset; /* with a half, for the rounding */
} MipMix;

/* The components of packed RGB are in the order of memory, so blue may be the first. */
typedef struct MipEnhanceArgs {
    MipPictureView source, result;
    MipSampling sampling;
    int width, height;
    const uint16_t *curve;    /* the level for each luma */
    uint32_t luma_weights[3]; /* of RGB; they add up to 1 */
    MipMix mixes[3];
    int32_t level_factor; /* from levels to the unit of tints */
    int sharpen;          /* at most 10 */
} MipEnhanceArgs;

MIP_SHARED int mip_greatest_sample(const MipEnhanceArgs *args)
{
    return (1 << args->sampling.depth) - 1;
}

MIP_SHARED int mip_weighted_luma(const uint32_t weights[3], int first, int green, int third)
{
    return (int)((weights[0] * (uint32_t)first + weights[1] * (uint32_t)green + weights[2] * (uint32_t)third +
                  (1u << (MIP_LUMA_WEIGHT_BITS - 1))) >>
                 MIP_LUMA_WEIGHT_BITS);
}

/* Three lumas, one above the other. */
typedef struct MipLumaColumn {
    int sum, least, greatest;
} MipLumaColumn;

MIP_SHARED MipLumaColumn mip_luma_column(int above, int own, int below)
{
    const MipLumaColumn column = {above + 2 * own + below, mip_min(mip_min(above, below), own),
                                  mip_max(mip_max(above, below), own)};
    return column;
}

/* Adds what a blur of 1 2 1 each way would take, but stays within the neighbours' range. The detail is at
 * most 12 * 65535, so the product fits. */
MIP_SHARED int mip_sharpened(int luma, MipLumaColumn left, MipLumaColumn own, MipLumaColumn right, int amount)
{
    const int detail = 16 * luma - (left.sum + 2 * own.sum + right.sum);
    return mip_clamp(luma + mip_round_shift(detail * amount, 4 + MIP_SHARPEN_BITS),
                     mip_min(mip_min(left.least, right.least), own.least),
                     mip_max(mip_max(left.greatest, right.greatest), own.greatest));
}

MIP_SHARED_INLINE int64_t mip_tint(bool deep, MipMix mix, int u, int v)
{
    return deep ? mix.offset + (int64_t)mix.of_u * u + (int64_t)mix.of_v * v
                : (int)mix.offset + mix.of_u * u + mix.of_v * v;
}

/* A sample of the result, before it is clipped. The wide sum is shifted without its sign, for which AVX2 has
 * an instruction; the bits that are kept are the same. */
MIP_SHARED_INLINE int mip_tinted(bool deep, int64_t tint, int level, int32_t level_factor)
{
    return deep ? (int)((uint64_t)(tint + (int64_t)level * level_factor) >> MIP_WIDE_MIX_BITS)
                : ((int)tint + level * level_factor) >> MIP_NARROW_MIX_BITS;
}

#endif

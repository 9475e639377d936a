/* Motion blur: summing sub-frames as light, and turning the sums back into samples. Light is the square of
 * red, green and blue, with its sign. That is near enough to the curves of displays, needs no table, and
 * returns a pixel that does not change exactly. */
#ifndef MIP_KERNELS_INTERPOLATE_SHUTTER_H
#define MIP_KERNELS_INTERPOLATE_SHUTTER_H

#include <math.h>

#include "kernels/frame/frame.h"

/* Colours are below 2^19, and alpha weighs up to 2^8, so with these weights the sums stay below 2^62. */
enum { MIP_MOST_EXPOSURE = 65535, MIP_LIGHT_BITS = 16, MIP_PRIMARIES = 3 };

typedef struct MipAlphaSum {
    uint32_t alpha, weight; /* the weight is that of the pixel's colours */
} MipAlphaSum;

/* Rows of `width` entries, one for each pixel. */
typedef struct MipLightSums {
    int64_t *light[MIP_PRIMARIES]; /* only the first for grey */
    MipAlphaSum *alpha;            /* NULL without alpha */
    MipSampling sampling;
    int width, height;
    int black; /* of luma or grey, with MIP_LIGHT_BITS */
} MipLightSums;

typedef struct MipTriple {
    int parts[MIP_PRIMARIES];
} MipTriple;

MIP_SHARED bool mip_sums_yuv(const MipLightSums *sums)
{
    return sums->sampling.components >= MIP_PRIMARIES && !sums->sampling.rgb;
}

/* Four times red, green and blue, by a matrix of small numbers between those of BT.601 and BT.709. */
MIP_SHARED MipTriple mip_primaries_of(const MipLightSums *sums, int luma, int blue, int red)
{
    const int y = 4 * (luma - sums->black), u = blue - (1 << (MIP_LIGHT_BITS - 1)),
              v = red - (1 << (MIP_LIGHT_BITS - 1));
    const MipTriple colour = {{y + 6 * v, y - u - 2 * v, y + 7 * u}};
    return colour;
}

/* Its exact inverse, times MIP_YUV_SCALE. */
enum { MIP_YUV_SCALE = 248 };
MIP_SHARED MipTriple mip_yuv_of(const MipLightSums *sums, MipTriple primaries)
{
    const int green = primaries.parts[1], red = primaries.parts[0] - green, blue = primaries.parts[2] - green;
    const int grey = MIP_YUV_SCALE << (MIP_LIGHT_BITS - 1);
    const MipTriple colour = {{62 * green + 14 * red + 6 * blue + MIP_YUV_SCALE * sums->black,
                               grey + 32 * blue - 8 * red, grey + 32 * red - 4 * blue}};
    return colour;
}

typedef struct MipExposeArgs {
    MipLightSums sums;
    MipFrame frame;
    int weight;
    bool is_first; /* the sums hold nothing yet */
} MipExposeArgs;

MIP_SHARED_INLINE int mip_exposed_sample(const MipExposeArgs *args, int depth, int component, int x, int y)
{
    const MipVector shift = mip_subsampling(args->sums.sampling, component);
    return mip_min(mip_stored_sample(args->frame.planes[component], depth, x >> shift.x, y >> shift.y),
                   (1 << depth) - 1);
}

MIP_SHARED_INLINE void mip_expose_stretch(const MipExposeArgs *args, MipItem item, int depth, int colours)
{
    const MipExposeArgs own = *args; /* no store can change a copy */
    const MipLightSums *sums = &own.sums;
    MIP_SHARE_STRETCH (x, item, sums->width) {
        const int at = item.y * sums->width + x;
        int weight = own.weight;
        if (sums->alpha) {
            const int alpha = mip_exposed_sample(&own, depth, MIP_ALPHA, x, item.y);
            /* A pixel that is transparent throughout keeps its colour. */
            weight *= 1 + (alpha >> (depth - 8));
            const MipAlphaSum none = {0, 0}, before = own.is_first ? none : sums->alpha[at];
            const MipAlphaSum after = {before.alpha + (uint32_t)own.weight * (uint32_t)alpha,
                                       before.weight + (uint32_t)weight};
            sums->alpha[at] = after;
        }
        MipTriple colour = {{0, 0, 0}};
        MIP_FLATTEN
        for (int c = 0; c < colours; c++)
            colour.parts[c] = mip_exposed_sample(&own, depth, c, x, item.y) << (MIP_LIGHT_BITS - depth);
        if (mip_sums_yuv(sums))
            colour = mip_primaries_of(sums, colour.parts[0], colour.parts[1], colour.parts[2]);
        else
            colour.parts[0] -= sums->black;
        MIP_FLATTEN
        for (int c = 0; c < colours; c++)
            sums->light[c][at] = (own.is_first ? 0 : sums->light[c][at]) +
                                 (int64_t)colour.parts[c] * mip_abs(colour.parts[c]) * weight;
    }
}

/* Adds a sub-frame. An item is a stretch of a row of pixels. */
MIP_SHARED void mip_pass_expose(const MipExposeArgs *args, MipItem item)
{
    const MipSampling sampling = args->sums.sampling;
    if (sampling.components < MIP_PRIMARIES)
        mip_expose_stretch(args, item, sampling.depth, 1);
    else if (sampling.depth == 8)
        mip_expose_stretch(args, item, 8, MIP_PRIMARIES);
    else
        mip_expose_stretch(args, item, sampling.depth, MIP_PRIMARIES);
}

typedef struct MipDevelopArgs {
    MipLightSums sums;
    MipPictureView picture;
    int weight; /* of all sub-frames */
} MipDevelopArgs;

/* The whole root of the mean, with its sign. The float is off by less than one, so the result is exact. */
MIP_SHARED int mip_mean_colour(int64_t light, uint32_t weight)
{
    const int64_t size = light < 0 ? -light : light;
    int64_t root = (int64_t)sqrtf((float)size / (float)weight);
    root -= root * root * weight > size;
    root += (root + 1) * (root + 1) * weight <= size;
    return (int)(light < 0 ? -root : root);
}

/* From a sum of `count` values with MIP_LIGHT_BITS. */
MIP_SHARED void mip_put_developed(const MipDevelopArgs *args, int component, MipVector at, int sum, int count)
{
    const int depth = args->sums.sampling.depth;
    const uint32_t divisor = (uint32_t)count << (MIP_LIGHT_BITS - depth);
    mip_put_sample(&args->picture, depth, component, at.x, at.y,
                   /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every sample covers a pixel */
                   mip_min((int)(((uint32_t)mip_max(sum, 0) + divisor / 2) / divisor), (1 << depth) - 1));
}

/* An item is a stretch of a row of chroma samples, each with the pixels that it covers. */
MIP_SHARED void mip_pass_develop(const MipDevelopArgs *args, MipItem item)
{
    const MipLightSums *sums = &args->sums;
    const int colours = mip_min(sums->sampling.components, MIP_PRIMARIES);
    const int scale = mip_sums_yuv(sums) ? (int)MIP_YUV_SCALE : 1;
    const MipVector shift = mip_subsampling(sums->sampling, 1);
    MIP_SHARE_STRETCH (column, item, mip_ceil_div(sums->width, 1 << shift.x)) {
        int shared[MIP_PRIMARIES] = {0, 0, 0}, pixels = 0;
        for (int y = item.y << shift.y; y < mip_min((item.y + 1) << shift.y, sums->height); y++) {
            for (int x = column << shift.x; x < mip_min((column + 1) << shift.x, sums->width); x++) {
                const int at = y * sums->width + x;
                const uint32_t whole = (uint32_t)args->weight,
                               weight = sums->alpha ? sums->alpha[at].weight : whole;
                MipTriple colour = {{0, 0, 0}};
                MIP_FLATTEN
                for (int c = 0; c < MIP_PRIMARIES; c++)
                    colour.parts[c] = c < colours ? mip_mean_colour(sums->light[c][at], weight) : 0;
                if (mip_sums_yuv(sums))
                    colour = mip_yuv_of(sums, colour);
                else
                    colour.parts[0] += sums->black;
                mip_put_developed(args, 0, mip_vector(x, y), colour.parts[0], scale);
                if (sums->alpha)
                    mip_put_sample(&args->picture, sums->sampling.depth, MIP_ALPHA, x, y,
                                   (int)((sums->alpha[at].alpha + whole / 2) / whole));
                shared[1] += colour.parts[1];
                shared[2] += colour.parts[2];
                pixels++;
            }
        }
        MIP_FLATTEN
        for (int c = 1; c < MIP_PRIMARIES; c++) {
            if (c < colours)
                mip_put_developed(args, c, mip_vector(column, item.y), shared[c], scale * pixels);
        }
    }
}

#endif

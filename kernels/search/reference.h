/* A reference picture prepared for sampling: H.264's half-pixel grid as four planes with margins. Any
 * quarter-pixel sample is the rounded mean of two grid samples. A few pixels outside the picture every plane
 * is constant along the way out, so clamping a block's corner gives the same as clamping each pixel. */
#ifndef MIP_KERNELS_SEARCH_REFERENCE_H
#define MIP_KERNELS_SEARCH_REFERENCE_H

#include "kernels/search/area.h"

enum {
    MIP_REFERENCE_PLANES = 4,  /* bit 0: half a pixel to the right; bit 1: half a pixel down */
    MIP_REFERENCE_SETTLED = 4, /* from this far outside, the six taps see only the edge */
    MIP_REFERENCE_MARGIN = 24, /* pixels that the planes have on each side, at least */
    MIP_PREPARE_THREADS = 128,
    MIP_PREPARE_ROWS = 8, /* of one thread */
};

typedef struct MipSearchReference {
    uint8_t *origin;        /* pixel (0, 0) of the first plane; rows are aligned to 8 bytes there */
    int stride, plane_size; /* bytes; all four planes stay below 2^31 */
    int width, height;      /* of the picture */
    int span;               /* samples in a row, margins included; a multiple of 32 */
} MipSearchReference;

typedef struct MipSearchPrepareArgs {
    MipSearchSamples picture;
    MipSearchReference grid;
    bool whole_only; /* just the first plane */
} MipSearchPrepareArgs;

/* The two blocks whose rounded mean is a prediction. They are the same at a grid position. */
typedef struct MipReferencePair {
    const uint8_t *first, *second;
} MipReferencePair;

MIP_SHARED int mip_six_taps(int a, int b, int c, int d, int e, int f)
{
    return a + f - 5 * (b + e) + 20 * (c + d);
}

/* A sum of taps along one axis, or along both, as a sample that is still to be clipped. */
MIP_SHARED int mip_round_one_axis(int sum)
{
    return (sum + 16) >> 5;
}

MIP_SHARED int mip_round_two_axes(int sum)
{
    return (sum + 512) >> 10;
}

/* Where a block of up to 16 pixels that starts at `position` is read, along an axis of `size` pixels. */
MIP_SHARED int mip_reference_clamp(int position, int size)
{
    return mip_clamp(position, -MIP_MACROBLOCK - MIP_REFERENCE_SETTLED, size + MIP_REFERENCE_SETTLED);
}

/* A block with its corner at (x, y) half pixels. */
MIP_SHARED const uint8_t *mip_reference_block(const MipSearchReference *grid, int x, int y)
{
    const int plane = (x & 1) + 2 * (y & 1);
    return grid->origin +
           (plane * grid->plane_size + mip_reference_clamp(y >> 1, grid->height) * grid->stride +
            mip_reference_clamp(x >> 1, grid->width));
}

/* The block at pixel (x, y), moved by a vector. Of the two diagonals between the surrounding grid samples,
 * this takes the one whose ends are half in exactly one axis; where the samples coincide, either will do. */
MIP_SHARED MipReferencePair mip_reference_pair(const MipSearchReference *grid, int x, int y,
                                               MipSearchVector vector)
{
    const int left = 2 * x + (vector.x >> 1), right = left + (vector.x & 1);
    const int top = 2 * y + (vector.y >> 1), bottom = top + (vector.y & 1);
    const bool falling = (left ^ top) & 1;
    const MipReferencePair pair = {mip_reference_block(grid, falling ? left : right, top),
                                   mip_reference_block(grid, falling ? right : left, bottom)};
    return pair;
}

#endif

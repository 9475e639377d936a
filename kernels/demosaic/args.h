/* One frame's work, as the host describes it to both backends.
 *
 * Every pattern is treated alike. Tiles start at `first_row`, which is chosen so that their top left sample
 * is a colour site (red or blue): sample (x, y) of a tile is then a colour site if x + y is even, and
 * green otherwise. Whether red or blue comes first only matters when pixels are stored. */
#ifndef MIP_KERNELS_DEMOSAIC_ARGS_H
#define MIP_KERNELS_DEMOSAIC_ARGS_H

#include "kernels/common/geometry.h"

typedef struct MipDemosaicLevels {
    bool active;
    int black;
    uint32_t scales[2][2]; /* times 65536, by the parity of y and x in a tile */
} MipDemosaicLevels;

enum { MIP_MATRIX_BITS = 12 };

typedef struct MipDemosaicMatrix {
    bool active;
    int factors[3][3]; /* in the order of the result's components; a row's magnitudes stay below 2^15 */
} MipDemosaicMatrix;

typedef struct MipDemosaicArgs {
    MipPlane mosaic;
    MipPlane result[3]; /* only the first unless planar */
    int width, height;
    int first_row; /* 0 or -1 */
    int depth, maximum;
    MipDemosaicLevels levels;

    int channels; /* samples of a pixel in one plane of the result: 1, 3 or 4 */
    bool swapped; /* the colour of a tile's even rows is the result's third component, not its first */
    int result_depth, result_maximum;
    int ratio_whole, ratio_rest; /* result_maximum = ratio_whole * maximum + ratio_rest */

    /* The extras. On the GPU they have kernels of their own, so that frames without them pay nothing. */
    bool mipi;
    int unused_bits; /* below each sample */
    MipDemosaicMatrix matrix;
    const uint16_t *curve; /* NULL, or the result's sample for each value of 0..maximum */
} MipDemosaicArgs;

/* The tiles of the kernels. */
enum {
    MIP_LINEAR_TILE_WIDTH = 128,
    MIP_LINEAR_TILE_HEIGHT = 32,
    MIP_LINEAR_THREADS = 128,
    MIP_HQ_TILE_WIDTH = 64,
    MIP_HQ_TILE_HEIGHT = 48,
    MIP_HQ_THREADS = 384,
    MIP_HQ_SHARED_BYTES = 64 << 10,
};

/* How far away the samples lie that a pixel depends on. */
enum { MIP_LINEAR_HALO = 2, MIP_HQ_HALO = 16 };

/* mip_row() in one instruction: a picture's stride fits 32 bits. */
MIP_SHARED uint8_t *mip_demosaic_row(MipPlane plane, int y)
{
    return plane.data + (int64_t)(int32_t)plane.stride * y;
}

/* Reflects about the first and the last sample, which keeps the colour. `size` is at least 2. */
MIP_SHARED int mip_bayer_mirror(int position, int size)
{
    while (position < 0 || position >= size)
        position = position < 0 ? -position : 2 * (size - 1) - position;
    return position;
}

#endif

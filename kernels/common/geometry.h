/* Planes, vectors and rectangles. */
#ifndef MIP_KERNELS_COMMON_GEOMETRY_H
#define MIP_KERNELS_COMMON_GEOMETRY_H

#include "kernels/common/integers.h"

enum { MIP_PIXEL = 16 }; /* vector units in a pixel */

/* Rows of samples in the memory that the backend computes in. */
typedef struct MipPlane {
    uint8_t *data;
    int64_t stride; /* bytes; may be negative */
} MipPlane;

MIP_SHARED uint8_t *mip_row(MipPlane plane, int y)
{
    return plane.data + plane.stride * y;
}

typedef struct MipVector {
    int x, y;
} MipVector;

/* Right and bottom are one past the end. */
typedef struct MipRect {
    int left, top, right, bottom;
} MipRect;

MIP_SHARED MipVector mip_vector(int x, int y)
{
    const MipVector vector = {x, y};
    return vector;
}

MIP_SHARED MipVector mip_add(MipVector a, MipVector b)
{
    return mip_vector(a.x + b.x, a.y + b.y);
}

MIP_SHARED MipVector mip_subtract(MipVector a, MipVector b)
{
    return mip_vector(a.x - b.x, a.y - b.y);
}

MIP_SHARED MipVector mip_times(MipVector v, int factor)
{
    return mip_vector(v.x * factor, v.y * factor);
}

/* The eight neighbours: the edges, then the corners. */
enum { MIP_EDGE_NEIGHBOURS = 4, MIP_NEIGHBOURS = 8 };
MIP_TABLE int8_t mip_neighbours[MIP_NEIGHBOURS][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                                      {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

MIP_SHARED MipVector mip_neighbour(int i)
{
    return mip_vector(mip_neighbours[i][0], mip_neighbours[i][1]);
}

MIP_SHARED MipVector mip_scale(MipVector v, int factor, int bits)
{
    return mip_vector(mip_round_shift(v.x * factor, bits), mip_round_shift(v.y * factor, bits));
}

MIP_SHARED MipVector mip_whole_pixels(MipVector v)
{
    return mip_scale(v, 1, 4);
}

MIP_SHARED MipVector mip_limit(MipVector v, int limit)
{
    return mip_vector(mip_clamp(v.x, -limit, limit), mip_clamp(v.y, -limit, limit));
}

MIP_SHARED int mip_length(MipVector v)
{
    return mip_abs(v.x) + mip_abs(v.y);
}

MIP_SHARED int mip_distance(MipVector a, MipVector b)
{
    return mip_length(mip_subtract(a, b));
}

MIP_SHARED MipVector mip_median_vector(MipVector a, MipVector b, MipVector c)
{
    return mip_vector(mip_median(a.x, b.x, c.x), mip_median(a.y, b.y, c.y));
}

/* Of each three, then of those: near enough to the true median, and much cheaper. */
MIP_SHARED MipVector mip_median_of_nine(const MipVector nine[9])
{
    return mip_median_vector(mip_median_vector(nine[0], nine[1], nine[2]),
                             mip_median_vector(nine[3], nine[4], nine[5]),
                             mip_median_vector(nine[6], nine[7], nine[8]));
}

MIP_SHARED bool mip_contains(MipRect rect, int x, int y)
{
    return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

MIP_SHARED bool mip_holds_square(MipRect rect, MipVector corner, int side)
{
    return (corner.x >= rect.left) & (corner.y >= rect.top) & (corner.x + side <= rect.right) &
           (corner.y + side <= rect.bottom);
}

/* The samples of a subsampled plane that lie wholly within `rect`; the picture's own edges stay edges. */
MIP_SHARED MipRect mip_shrink_rect(MipRect rect, MipVector size, int shift_x, int shift_y)
{
    const int round_x = (1 << shift_x) - 1, round_y = (1 << shift_y) - 1;
    MipRect shrunk = {(rect.left + round_x) >> shift_x, (rect.top + round_y) >> shift_y,
                      (rect.right + (rect.right == size.x ? round_x : 0)) >> shift_x,
                      (rect.bottom + (rect.bottom == size.y ? round_y : 0)) >> shift_y};
    shrunk.right = mip_max(shrunk.right, 1);
    shrunk.bottom = mip_max(shrunk.bottom, 1);
    shrunk.left = mip_min(shrunk.left, shrunk.right - 1);
    shrunk.top = mip_min(shrunk.top, shrunk.bottom - 1);
    return shrunk;
}

#endif

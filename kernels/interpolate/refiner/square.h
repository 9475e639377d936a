/* The 4x4 bytes of a cell, and what the evidence measures of them. A GPU takes a row at a time, and the CPU's
 * compiler all sixteen. A header that has faster ways defines the macros of evidence.h and comes before it.
 */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_SQUARE_H
#define MIP_KERNELS_INTERPOLATE_REFINER_SQUARE_H

#include "kernels/common/bytes.h"
#include "kernels/warp/sampler.h"

enum { MIP_CELL_AREA = MIP_PATCH * MIP_PATCH };

typedef union __attribute__((aligned(16))) MipSquare {
#ifdef MIP_IN_KERNEL
    uint32_t rows[MIP_PATCH];
#else
    uint32_t __attribute__((vector_size(MIP_CELL_AREA))) rows; /* so that it is put together in a register */
#endif
    uint8_t at[MIP_CELL_AREA];
} MipSquare;

MIP_SHARED MipSquare mip_square_of(const uint32_t rows[MIP_PATCH])
{
    const MipSquare square = {{rows[0], rows[1], rows[2], rows[3]}};
    return square;
}

/* For a square that lies within a stored plane. */
MIP_SHARED MipSquare mip_load_square(MipSurface plane, MipVector corner)
{
    uint32_t rows[MIP_PATCH];
    MIP_FLATTEN
    for (int y = 0; y < MIP_PATCH; y++) {
#ifdef MIP_IN_KERNEL
        const uint32_t *words = (const uint32_t *)mip_surface_row(plane, corner.y + y) + (corner.x >> 2);
        rows[y] = __funnelshift_r(__ldg(words), __ldg(words + 1), 8 * corner.x);
#else
        __builtin_memcpy(&rows[y], mip_surface_row(plane, corner.y + y) + corner.x, MIP_PATCH);
#endif
    }
    return mip_square_of(rows);
}

/* Coordinates clamp at the edges. */
MIP_SHARED MipSquare mip_square_at(MipSurface plane, MipVector corner)
{
    const MipRect whole = {0, 0, plane.width, plane.height};
    if (mip_holds_square(whole, corner, MIP_PATCH))
        return mip_load_square(plane, corner);
    MipSquare square = {{0, 0, 0, 0}};
    MIP_UNROLL
    for (int i = 0; i < MIP_CELL_AREA; i++)
        square.rows[i / 4] |= (uint32_t)mip_pixel(plane, corner.x + i % 4, corner.y + i / 4) << 8 * (i % 4);
    return square;
}

/* The definition; each backend has a faster way. */
MIP_SHARED MipSquare mip_filtered_square(MipSurface plane, MipRect area, MipVector corner, MipVector offset)
{
    MipSquare square = {{0, 0, 0, 0}};
    for (int i = 0; i < MIP_CELL_AREA; i++) {
        const MipVector at = mip_times(mip_add(corner, mip_vector(i % 4, i / 4)), MIP_PIXEL);
        square.rows[i / 4] |= (uint32_t)mip_filtered_sample(plane, 8, area, mip_add(at, offset))
                              << 8 * (i % 4);
    }
    return square;
}

MIP_SHARED MipSquare mip_square_distances(MipSquare a, MipSquare b)
{
    MipSquare distances;
#ifdef MIP_IN_KERNEL
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++)
        distances.rows[y] = __vabsdiffu4(a.rows[y], b.rows[y]);
#else
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_CELL_AREA; i++)
        distances.at[i] = mip_byte_distance(a.at[i], b.at[i]);
#endif
    return distances;
}

/* mip_excess() of each pixel. */
MIP_SHARED MipSquare mip_square_excess(MipSquare a, MipSquare b)
{
    MipSquare excess;
#ifdef MIP_IN_KERNEL
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++)
        excess.rows[y] = __vsubus4(a.rows[y], b.rows[y]);
#else
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_CELL_AREA; i++)
        excess.at[i] = mip_excess(a.at[i], b.at[i]);
#endif
    return excess;
}

/* Halves are rounded up. */
MIP_SHARED MipSquare mip_square_mean(MipSquare a, MipSquare b)
{
    MipSquare mean;
#ifdef MIP_IN_KERNEL
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++)
        mean.rows[y] = __vavgu4(a.rows[y], b.rows[y]);
#else
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_CELL_AREA; i++)
        mean.at[i] = (uint8_t)((a.at[i] + b.at[i] + 1) >> 1);
#endif
    return mean;
}

MIP_SHARED MipSquare mip_square_halved(MipSquare square)
{
    MIP_FLATTEN
    for (int y = 0; y < MIP_PATCH; y++)
        square.rows[y] = square.rows[y] >> 1 & 0x7f7f7f7f;
    return square;
}

/* Of each byte, rounded down. */
MIP_SHARED uint32_t mip_mean_bytes(uint32_t a, uint32_t b)
{
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f);
}

/* Four values that are not negative, as bytes that saturate. */
MIP_SHARED uint32_t mip_four_bytes(int a, int b, int c, int d)
{
#ifdef MIP_IN_KERNEL
    return mip_pack_bytes(a, b, c, d);
#else
    return (uint32_t)mip_min(a, 255) | (uint32_t)mip_min(b, 255) << 8 | (uint32_t)mip_min(c, 255) << 16 |
           (uint32_t)mip_min(d, 255) << 24;
#endif
}

/* Twice the mean distance in each quarter. */
MIP_SHARED uint32_t mip_quarter_distances(MipSquare a, MipSquare b)
{
    const MipSquare distances = mip_square_distances(a, b);
    int sums[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const uint32_t upper = distances.rows[i / 2 * 2], lower = distances.rows[i / 2 * 2 + 1];
#ifdef MIP_IN_KERNEL
        const uint32_t half = 0x0101u << 16 * (i % 2);
        sums[i] = (int)__dp4a(upper, half, __dp4a(lower, half, 0u));
#else
        const uint32_t even = 0x00ff00ff,
                       both = (upper & even) + (upper >> 8 & even) + (lower & even) + (lower >> 8 & even);
        sums[i] = (int)(both >> 16 * (i % 2) & 0xffff);
#endif
    }
    return mip_four_bytes(sums[0] >> 1, sums[1] >> 1, sums[2] >> 1, sums[3] >> 1);
}

MIP_SHARED MipSquare mip_square_transposed(MipSquare square)
{
    MipSquare transposed;
#ifdef MIP_IN_KERNEL
    MIP_UNROLL
    for (unsigned x = 0; x < MIP_PATCH; x++)
        transposed.rows[x] =
            __byte_perm(__byte_perm(square.rows[0], square.rows[1], 0x40 + 0x11 * x),
                        __byte_perm(square.rows[2], square.rows[3], 0x40 + 0x11 * x), 0x5410);
#else
    for (int i = 0; i < MIP_CELL_AREA; i++)
        transposed.at[i] = square.at[i % MIP_PATCH * MIP_PATCH + i / MIP_PATCH];
#endif
    return transposed;
}

/* In 1/4 pixel of a level: how far `v` goes beyond `from` rightwards, leftwards, downwards and upwards. */
MIP_SHARED uint32_t mip_departure(MipVector v, MipVector from, int level)
{
    const MipVector by = mip_subtract(v, from);
    return mip_four_bytes(mip_max(by.x, 0) >> (2 + level), mip_max(-by.x, 0) >> (2 + level),
                          mip_max(by.y, 0) >> (2 + level), mip_max(-by.y, 0) >> (2 + level));
}

MIP_SHARED int mip_square_sad(MipSquare square, uint8_t level)
{
    int sum = 0;
#ifdef MIP_IN_KERNEL
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++)
        sum = (int)mip_sad4(square.rows[y], level * 0x01010101u, (uint32_t)sum);
#else
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_CELL_AREA; i++)
        sum += mip_abs(square.at[i] - level);
#endif
    return sum;
}

/* The sum of the distances from the mean. */
MIP_SHARED int mip_square_texture(MipSquare square)
{
    return mip_square_sad(square, (uint8_t)(mip_square_sad(square, 0) / MIP_CELL_AREA));
}

#endif

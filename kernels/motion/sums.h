/* The two sums over a matching area that motion estimation spends its time in, and their definition.
 * A header that has faster ways defines MIP_MATCH_SAD and MIP_MATCH_MOMENTS and comes before match.h. */
#ifndef MIP_KERNELS_MOTION_SUMS_H
#define MIP_KERNELS_MOTION_SUMS_H

#include "kernels/motion/field.h"

/* Two rectangles of 1 to 16 pixels a side in stored planes; `b` is displaced further by a fraction. */
typedef struct MipMatchArea {
    const uint8_t *a, *b;
    int stride;
    int width, height;
    int fraction_x, fraction_y; /* 0..15 */
} MipMatchArea;

/* With g the central difference of a + b, undivided, and d = b - a: sums of gx gx, gx gy, gy gy, gx d, gy d.
 */
typedef struct MipMoments {
    int xx, xy, yy, xd, yd;
} MipMoments;

/* Sums of the differences d: of d, d x, d y and d d, with x and y in half points from the middle. */
typedef struct MipPlaneSums {
    int plain, across, down, squares;
} MipPlaneSums;

MIP_SHARED void mip_add_moments(MipMoments *sums, int gx, int gy, int d)
{
    sums->xx += gx * gx;
    sums->xy += gx * gy;
    sums->yy += gy * gy;
    sums->xd += gx * d;
    sums->yd += gy * d;
}

/* Bilinear, rounded to 8 bits. */
MIP_SHARED int mip_displaced_sample(MipMatchArea area, int x, int y)
{
    const uint8_t *upper = area.b + y * area.stride + x, *lower = upper + area.stride;
    const int right = area.fraction_x, left = MIP_PIXEL - right;
    return ((left * upper[0] + right * upper[1]) * (MIP_PIXEL - area.fraction_y) +
            (left * lower[0] + right * lower[1]) * area.fraction_y + 128) >>
           8;
}

MIP_SHARED int mip_match_sad(MipMatchArea area)
{
    const bool whole = !(area.fraction_x | area.fraction_y);
    int sum = 0;
    for (int y = 0; y < area.height; y++) {
        const uint8_t *a = area.a + y * area.stride, *b = area.b + y * area.stride;
        for (int x = 0; x < area.width; x++)
            sum += mip_abs(a[x] - (whole ? b[x] : mip_displaced_sample(area, x, y)));
    }
    return sum;
}

/* Over the area less its outermost pixels. Each member of the team returns its own share. */
MIP_SHARED MipMoments mip_match_moments(MipMatchArea area, MipItem item)
{
    int16_t both[16][16];
    for (int y = 0; y < area.height; y++) {
        for (int x = 0; x < area.width; x++)
            both[y][x] = (int16_t)(area.a[y * area.stride + x] + mip_displaced_sample(area, x, y));
    }
    MipMoments sums = {0, 0, 0, 0, 0};
    MIP_SHARE (y, item, 1, area.height - 1) {
        for (int x = 1; x < area.width - 1; x++) {
            const int gx = both[y][x + 1] - both[y][x - 1], gy = both[y + 1][x] - both[y - 1][x];
            const int d = both[y][x] - 2 * area.a[y * area.stride + x];
            mip_add_moments(&sums, gx, gy, d);
        }
    }
    return sums;
}

#endif

/* The two sums over a matching window that motion estimation spends its time in, and their definition.
 * A file that has faster ways defines MIP_WINDOW_SAD and MIP_WINDOW_MOMENTS before it includes match.h. */
#ifndef MIP_KERNELS_INTERPOLATE_WINDOW_H
#define MIP_KERNELS_INTERPOLATE_WINDOW_H

#include "kernels/interpolate/motion.h"

/* Two rectangles of 1 to 16 pixels a side in stored planes; `b` is displaced further by a fraction. */
typedef struct MipWindow {
    const uint8_t *a, *b;
    int stride;
    int width, height;
    int fraction_x, fraction_y; /* 0..15 */
} MipWindow;

/* With g the central difference of a + b, undivided, and d = b - a: sums of gx gx, gx gy, gy gy, gx d, gy d.
 */
typedef struct MipMoments {
    int xx, xy, yy, xd, yd;
} MipMoments;

MIP_SHARED void mip_add_moments(MipMoments *sums, int gx, int gy, int d)
{
    sums->xx += gx * gx;
    sums->xy += gx * gy;
    sums->yy += gy * gy;
    sums->xd += gx * d;
    sums->yd += gy * d;
}

/* Bilinear, rounded to 8 bits. */
MIP_SHARED int mip_window_b(MipWindow window, int x, int y)
{
    const uint8_t *upper = window.b + y * window.stride + x, *lower = upper + window.stride;
    const int right = window.fraction_x, left = MIP_PIXEL - right;
    return ((left * upper[0] + right * upper[1]) * (MIP_PIXEL - window.fraction_y) +
            (left * lower[0] + right * lower[1]) * window.fraction_y + 128) >>
           8;
}

MIP_SHARED int mip_window_sad(MipWindow window)
{
    const bool whole = !(window.fraction_x | window.fraction_y);
    int sum = 0;
    for (int y = 0; y < window.height; y++) {
        const uint8_t *a = window.a + y * window.stride, *b = window.b + y * window.stride;
        for (int x = 0; x < window.width; x++)
            sum += mip_abs(a[x] - (whole ? b[x] : mip_window_b(window, x, y)));
    }
    return sum;
}

/* Over the window less its outermost pixels. Each member of the team returns its own share. */
MIP_SHARED MipMoments mip_window_moments(MipWindow window, MipItem item)
{
    int16_t both[16][16];
    for (int y = 0; y < window.height; y++) {
        for (int x = 0; x < window.width; x++)
            both[y][x] = (int16_t)(window.a[y * window.stride + x] + mip_window_b(window, x, y));
    }
    MipMoments sums = {0, 0, 0, 0, 0};
    MIP_SHARE (y, item, 1, window.height - 1) {
        for (int x = 1; x < window.width - 1; x++) {
            const int gx = both[y][x + 1] - both[y][x - 1], gy = both[y + 1][x] - both[y - 1][x];
            const int d = both[y][x] - 2 * window.a[y * window.stride + x];
            mip_add_moments(&sums, gx, gy, d);
        }
    }
    return sums;
}

#endif

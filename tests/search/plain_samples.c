#include <stdlib.h>

#include "tests/search/plain.h"

static const int taps[6] = {1, -5, 20, 20, -5, 1};

int plain_clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

uint16_t plain_saturated(int value)
{
    return (uint16_t)plain_clamp(value, 0, 65535);
}

int plain_pixel(const MotioninterpPicture *picture, int component, int x, int y)
{
    const int shift = component > 0;
    x = plain_clamp(x, 0, ((int)picture->width - 1) >> shift);
    y = plain_clamp(y, 0, ((int)picture->height - 1) >> shift);
    if (component > 0 && picture->format == MOTIONINTERP_FORMAT_NV12)
        return ((const uint8_t *)picture->data[1])[y * picture->stride[1] + 2 * x + component - 1];
    return ((const uint8_t *)picture->data[component])[y * picture->stride[component] + x];
}

static int filtered(const MotioninterpPicture *picture, int x, int y, int step_x, int step_y)
{
    int sum = 0;
    for (int i = 0; i < 6; i++)
        sum += taps[i] * plain_pixel(picture, 0, x + (i - 2) * step_x, y + (i - 2) * step_y);
    return sum;
}

/* (x, y) in quarter pixels, both even. */
static int grid_sample(const MotioninterpPicture *picture, int x, int y)
{
    const int half_x = x % 4 != 0, half_y = y % 4 != 0;
    if (!half_x && !half_y)
        return plain_pixel(picture, 0, x >> 2, y >> 2);
    if (half_x != half_y)
        return plain_clamp((filtered(picture, x >> 2, y >> 2, half_x, half_y) + 16) >> 5, 0, 255);
    int sum = 0;
    for (int i = 0; i < 6; i++)
        sum += taps[i] * filtered(picture, x >> 2, (y >> 2) + i - 2, 1, 0);
    return plain_clamp((sum + 512) >> 10, 0, 255);
}

static int quarter_sample(const MotioninterpPicture *picture, int x, int y)
{
    const int odd_x = x % 2 != 0, odd_y = y % 2 != 0;
    if (!odd_x && !odd_y)
        return grid_sample(picture, x, y);
    if (odd_x != odd_y)
        return (grid_sample(picture, x - odd_x, y - odd_y) + grid_sample(picture, x + odd_x, y + odd_y) +
                1) >>
               1;
    int sum = 1;
    for (int corner_y = y - 1; corner_y <= y + 1; corner_y += 2) {
        for (int corner_x = x - 1; corner_x <= x + 1; corner_x += 2) {
            if ((corner_x % 4 != 0) != (corner_y % 4 != 0))
                sum += grid_sample(picture, corner_x, corner_y);
        }
    }
    return sum >> 1;
}

PlainSquare plain_source(const MotioninterpPicture *picture, int component, int x, int y, int size)
{
    PlainSquare square;
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++)
            square.at[row][column] = plain_pixel(picture, component, x + column, y + row);
    }
    return square;
}

PlainSquare plain_prediction(const MotioninterpPicture *picture, int x, int y, int size, int vx, int vy)
{
    PlainSquare square;
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++)
            square.at[row][column] = quarter_sample(picture, 4 * (x + column) + vx, 4 * (y + row) + vy);
    }
    return square;
}

static int sad(int r[4][4])
{
    int sum = 0;
    for (int i = 0; i < 16; i++)
        sum += abs(r[i / 4][i % 4]);
    return sum;
}

/* The magnitudes of all outputs but the first. */
static int details(int a, int b, int c, int d)
{
    return abs(a - b + c - d) + abs(a + b - c - d) + abs(a - b - c + d);
}

static int haar(int r[4][4])
{
    int fine = 0, first[4];
    for (int i = 0; i < 4; i++) {
        const int x = i % 2 * 2, y = i / 2 * 2;
        first[i] = r[y][x] + r[y][x + 1] + r[y + 1][x] + r[y + 1][x + 1];
        fine += details(r[y][x], r[y][x + 1], r[y + 1][x], r[y + 1][x + 1]);
    }
    const int coarse =
        abs(first[0] + first[1] + first[2] + first[3]) + details(first[0], first[1], first[2], first[3]);
    return (2 * fine + coarse + 2) >> 2;
}

static int hadamard(int r[4][4])
{
    static const int m[4][4] = {{1, 1, 1, 1}, {1, 1, -1, -1}, {1, -1, -1, 1}, {1, -1, 1, -1}};
    int sum = 0;
    for (int u = 0; u < 4; u++) {
        int row[4];
        for (int x = 0; x < 4; x++)
            row[x] = m[u][0] * r[0][x] + m[u][1] * r[1][x] + m[u][2] * r[2][x] + m[u][3] * r[3][x];
        for (int v = 0; v < 4; v++)
            sum += abs(row[0] * m[v][0] + row[1] * m[v][1] + row[2] * m[v][2] + row[3] * m[v][3]);
    }
    return sum / 2;
}

int plain_distortion(uint32_t metric, const PlainSquare *source, const PlainSquare *prediction, int size)
{
    int sum = 0;
    for (int y = 0; y < size; y += 4) {
        for (int x = 0; x < size; x += 4) {
            int r[4][4];
            for (int i = 0; i < 16; i++)
                r[i / 4][i % 4] = source->at[y + i / 4][x + i % 4] - prediction->at[y + i / 4][x + i % 4];
            sum += metric == MOTIONINTERP_SEARCH_SAD    ? sad(r)
                   : metric == MOTIONINTERP_SEARCH_HAAR ? haar(r)
                                                        : hadamard(r);
        }
    }
    return sum;
}

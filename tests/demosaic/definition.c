#include "tests/demosaic/definition.h"

#include <math.h>
#include <stdlib.h>

enum { HALO = 16, RED = 0, GREEN = 1, BLUE = 2, DIRECTIONS = 4 };

/* Right, left, down, up. The axis of direction e is e / 2. */
static const int step_x[DIRECTIONS] = {1, -1, 0, 0}, step_y[DIRECTIONS] = {0, 0, 1, -1};

/* The letters of the definition. Those from d to w exist for each axis or direction, V for each component. */
typedef enum Letter {
    LETTER_m,
    LETTER_d,
    LETTER_g = LETTER_d + 2,
    LETTER_w = LETTER_g + 2,
    LETTER_D = LETTER_w + DIRECTIONS,
    LETTER_Y,
    LETTER_G8,
    LETTER_G,
    LETTER_A,
    LETTER_V,
    LETTER_COUNT = LETTER_V + 3,
} Letter;

/* Every letter at one site. Its neighbours are `pitch` sites a row away. */
typedef struct Site {
    int64_t value[LETTER_COUNT];
    int colour;
} Site;

typedef struct Place {
    Site *site;
    int pitch;
    int64_t unit, maximum;
} Place;

int bayer_colour(uint32_t pattern, int x, int y)
{
    static const int colours[][4] = {
        [MOTIONINTERP_BAYER_RGGB] = {RED, GREEN, GREEN, BLUE},
        [MOTIONINTERP_BAYER_GRBG] = {GREEN, RED, BLUE, GREEN},
        [MOTIONINTERP_BAYER_GBRG] = {GREEN, BLUE, RED, GREEN},
        [MOTIONINTERP_BAYER_BGGR] = {BLUE, GREEN, GREEN, RED},
    };
    return colours[pattern][(y & 1) * 2 + (x & 1)];
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static Place moved(Place p, int x, int y)
{
    p.site += y * p.pitch + x;
    return p;
}

static int64_t at(Place p, int letter, int x, int y)
{
    return moved(p, x, y).site->value[letter];
}

static int64_t toward(Place p, int letter, int e, int distance)
{
    return at(p, letter, distance * step_x[e], distance * step_y[e]);
}

static int64_t corners(Place p, int letter, int x, int y)
{
    return at(p, letter, x, y) + at(p, letter, -x, y) + at(p, letter, x, -y) + at(p, letter, -x, -y);
}

static int64_t laplacian(Place p, int letter)
{
    int64_t sum = 4 * at(p, letter, 0, 0);
    for (int e = 0; e < DIRECTIONS; e++)
        sum -= toward(p, letter, e, 2);
    return sum;
}

static int64_t mix(Place p, int letter, int distance)
{
    int64_t sum = 128;
    for (int e = 0; e < DIRECTIONS; e++)
        sum += at(p, LETTER_w + e, 0, 0) * toward(p, letter, e, distance);
    return sum >> 8;
}

static void step_1(Place p)
{
    for (int axis = 0; axis < 2; axis++) {
        const int e = 2 * axis;
        const int64_t d =
            2 * (toward(p, LETTER_m, e, 1) + toward(p, LETTER_m, e, -1) - at(p, LETTER_m, 0, 0)) -
            toward(p, LETTER_m, e, 2) - toward(p, LETTER_m, e, -2);
        p.site->value[LETTER_d + axis] = p.site->colour == GREEN ? -d : d;
    }
}

static void step_2(Place p)
{
    for (int axis = 0; axis < 2; axis++) {
        const int e = 2 * axis;
        p.site->value[LETTER_g + axis] =
            llabs(toward(p, LETTER_d + axis, e, 1) - toward(p, LETTER_d + axis, e, -1)) +
            llabs(toward(p, LETTER_m, e, 1) - toward(p, LETTER_m, e, -1));
    }
}

static void step_3(Place p)
{
    int64_t c[DIRECTIONS], q[DIRECTIONS], total = 0, lack = 256;
    int lowest = 0;
    for (int e = 0; e < DIRECTIONS; e++) {
        c[e] = 4 * p.unit;
        for (int i = 0; i < 9; i++)
            c[e] += at(p, LETTER_g + e / 2, 2 * step_x[e] + i % 3 - 1, 2 * step_y[e] + i / 3 - 1);
        if (c[e] < c[lowest])
            lowest = e;
    }
    for (int e = 0; e < DIRECTIONS; e++) {
        q[e] = (256 * c[lowest] / c[e]) * (256 * c[lowest] / c[e]);
        total += q[e];
    }
    for (int e = 0; e < DIRECTIONS; e++) {
        p.site->value[LETTER_w + e] = 256 * q[e] / total;
        lack -= p.site->value[LETTER_w + e];
    }
    p.site->value[LETTER_w + lowest] += lack;
}

static void step_4(Place p)
{
    int64_t sum = 128;
    for (int e = 0; e < DIRECTIONS; e++)
        sum +=
            at(p, LETTER_w + e, 0, 0) * (at(p, LETTER_d + e / 2, 0, 0) + toward(p, LETTER_d + e / 2, e, 1));
    p.site->value[LETTER_D] = sum >> 8;
    p.site->value[LETTER_Y] = 8 * at(p, LETTER_m, 0, 0) + (sum >> 8);
}

static void step_5(Place p)
{
    int64_t *value = p.site->value;
    value[LETTER_G8] = 8 * value[LETTER_m];
    if (p.site->colour != GREEN) {
        int64_t c = 0, e = 64 * p.unit;
        for (int i = 0; i < 25; i += 2) {
            c += llabs(laplacian(moved(p, i % 5 - 2, i / 5 - 2), LETTER_D));
            e += llabs(laplacian(moved(p, i % 5 - 2, i / 5 - 2), LETTER_Y));
        }
        const int64_t t = clamp(24 - 48 * c / e, 0, 12);
        value[LETTER_G8] = clamp(value[LETTER_Y] + ((t * (mix(p, LETTER_D, 2) - value[LETTER_D]) + 8) >> 4),
                                 0, 8 * p.maximum);
    }
    value[LETTER_G] = (value[LETTER_G8] + 4) >> 3;
    value[LETTER_V + GREEN] = value[LETTER_G8];
}

static void step_6(Place p)
{
    if (p.site->colour == GREEN)
        return;
    int64_t a = 16 * p.unit, b = 16 * p.unit;
    for (int i = 0; i < 9; i++) {
        const Place same = moved(p, i % 3 * 2 - 2, i / 3 * 2 - 2);
        const int64_t green = laplacian(same, LETTER_G);
        a += ((green > 0) - (green < 0)) * laplacian(same, LETTER_m);
        b += llabs(green);
    }
    p.site->value[LETTER_A] = 16 * clamp(a, 0, b) / b;
}

static int64_t predict(Place p, int letter, int factor)
{
    return (factor * (10 * corners(p, letter, 1, 1) - corners(p, letter, 1, 3) - corners(p, letter, 3, 1)) +
            16) >>
           5;
}

static void step_7(Place p)
{
    if (p.site->colour == GREEN)
        return;
    int64_t *value = p.site->value;
    const int64_t k = (corners(p, LETTER_A, 1, 1) + 2) >> 2;
    value[LETTER_V + p.site->colour] = 8 * value[LETTER_m];
    value[LETTER_V + RED + BLUE - p.site->colour] =
        clamp(predict(p, LETTER_m, 8) + ((k * (value[LETTER_G8] - predict(p, LETTER_G8, 1)) + 8) >> 4), 0,
              8 * p.maximum);
}

static void step_8(Place p)
{
    if (p.site->colour != GREEN)
        return;
    for (int e = 0; e < DIRECTIONS; e += 2) {
        const int colour = moved(p, step_x[e], step_y[e]).site->colour;
        const int64_t k = (toward(p, LETTER_A, e, 1) + toward(p, LETTER_A, e, -1) + 1) >> 1;
        p.site->value[LETTER_V + colour] =
            mix(p, LETTER_V + colour, 1) + ((k * (at(p, LETTER_G8, 0, 0) - mix(p, LETTER_G8, 1)) + 8) >> 4);
    }
}

static int64_t linear_component(Place p, int wanted, bool mhc)
{
    const int64_t c = at(p, LETTER_m, 0, 0), x = corners(p, LETTER_m, 1, 1);
    const int64_t h1 = at(p, LETTER_m, 1, 0) + at(p, LETTER_m, -1, 0),
                  h2 = at(p, LETTER_m, 2, 0) + at(p, LETTER_m, -2, 0);
    const int64_t v1 = at(p, LETTER_m, 0, 1) + at(p, LETTER_m, 0, -1),
                  v2 = at(p, LETTER_m, 0, 2) + at(p, LETTER_m, 0, -2);
    if (wanted == p.site->colour)
        return c;
    if (wanted == GREEN)
        return mhc ? (8 * c + 4 * (h1 + v1) - 2 * (h2 + v2) + 8) >> 4 : (h1 + v1 + 2) >> 2;
    if (p.site->colour != GREEN)
        return mhc ? (12 * c + 4 * x - 3 * (h2 + v2) + 8) >> 4 : (x + 2) >> 2;
    if (wanted == moved(p, 1, 0).site->colour)
        return mhc ? (10 * c + 8 * h1 - 2 * h2 - 2 * x + v2 + 8) >> 4 : (h1 + 1) >> 1;
    return mhc ? (10 * c + 8 * v1 - 2 * v2 - 2 * x + h2 + 8) >> 4 : (v1 + 1) >> 1;
}

static void run_hq(Place origin, int width, int height)
{
    static const struct {
        void (*step)(Place);
        int margin;
    } steps[] = {{step_1, 14}, {step_2, 13}, {step_3, 10}, {step_4, 10},
                 {step_5, 6},  {step_6, 2},  {step_7, 1},  {step_8, 0}};
    for (size_t i = 0; i < MIP_COUNT(steps); i++) {
        for (int y = -steps[i].margin; y < height + steps[i].margin; y++) {
            for (int x = -steps[i].margin; x < width + steps[i].margin; x++)
                steps[i].step(moved(origin, x, y));
        }
    }
}

static int mirror(int position, int size)
{
    const int period = 2 * (size - 1), phase = abs(position) % period;
    return phase < size ? phase : period - phase;
}

static int64_t levelled(int64_t sample, int colour, const MotioninterpSensorLevels *levels, int64_t maximum)
{
    const double gains[] = {levels->red_gain, levels->green_gain, levels->blue_gain};
    const int64_t range = (levels->white_level ? levels->white_level : maximum) - levels->black_level;
    const int64_t scale =
        llround((gains[colour] != 0 ? gains[colour] : 1) * (double)maximum * 65536 / (double)range);
    return clamp(((clamp(sample, 0, maximum) - levels->black_level) * scale + 32768) >> 16, 0, maximum);
}

static int64_t mixed(const float row[3], const int64_t values[3], int64_t maximum)
{
    const double a = row[RED], b = row[GREEN], c = row[BLUE];
    const int64_t first = llround(4096 * a), two = llround(4096 * (a + b)), all = llround(4096 * (a + b + c));
    return clamp((first * values[RED] + (two - first) * values[GREEN] + (all - two) * values[BLUE] + 2048) >>
                     12,
                 0, maximum);
}

static int64_t encoded(int64_t value, uint32_t curve, int64_t maximum, int64_t result_maximum)
{
    if (curve == MOTIONINTERP_CURVE_LINEAR)
        return (value * result_maximum + (maximum >> 1)) / maximum;
    const double x = (double)value / (double)maximum;
    return llround((double)result_maximum * (x > 0.0031308 ? 1.055 * pow(x, 1 / 2.4) - 0.055 : 12.92 * x));
}

static void write_pixel(Place p, const MotioninterpDemosaicOptions *options, const float *matrix,
                        const MotioninterpPicture *result, int x, int y)
{
    const int64_t result_maximum = (1 << result->depth) - 1;
    int64_t values[3];
    for (int c = RED; c <= BLUE; c++)
        values[c] = clamp(options->method == MOTIONINTERP_DEMOSAIC_HQ
                              ? (p.site->value[LETTER_V + c] + 4) >> 3
                              : linear_component(p, c, options->method == MOTIONINTERP_DEMOSAIC_MHC),
                          0, p.maximum);
    for (int c = RED; c <= BLUE; c++) {
        const int64_t value = matrix ? mixed(matrix + 3 * c, values, p.maximum) : values[c];
        test_set_sample(result, c, x, y, (int)encoded(value, options->curve, p.maximum, result_maximum));
    }
    if (mip_format(result->format)->component_count == 4)
        test_set_sample(result, 3, x, y, (int)result_maximum);
}

void define_demosaic(const MotioninterpDemosaicOptions *options, const MotioninterpSensorLevels *levels,
                     const float *matrix, const MotioninterpPicture *mosaic,
                     const MotioninterpPicture *result)
{
    const int width = (int)mosaic->width, height = (int)mosaic->height, pitch = width + 2 * HALO;
    Site *sites = calloc((size_t)pitch * (size_t)(height + 2 * HALO), sizeof *sites);
    require(sites != NULL);
    const Place origin = {sites + HALO * pitch + HALO, pitch, 1 << (mosaic->depth - 8),
                          (1 << mosaic->depth) - 1};
    for (int y = -HALO; y < height + HALO; y++) {
        for (int x = -HALO; x < width + HALO; x++) {
            Site *site = moved(origin, x, y).site;
            site->colour = bayer_colour(options->pattern, x, y);
            site->value[LETTER_m] = levelled(test_sample(mosaic, 0, mirror(x, width), mirror(y, height)),
                                             site->colour, levels, origin.maximum);
        }
    }
    if (options->method == MOTIONINTERP_DEMOSAIC_HQ)
        run_hq(origin, width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            write_pixel(moved(origin, x, y), options, matrix, result, x, y);
    }
    free(sites);
}

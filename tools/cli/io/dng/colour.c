/* From a DNG's colour fields to a white balance and a matrix. */
#include <math.h>

#include "io/dng/parts.h"

typedef struct Matrix {
    double at[3][3];
} Matrix;

/* IEC 61966-2-1. */
static const Matrix xyz_from_srgb = {
    {{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}}};

/* How far an EXIF light source is from sRGB's white: D65; other daylight; anything else; tungsten. */
static int distance_from_d65(uint32_t light)
{
    enum {
        DAYLIGHT = 1,
        TUNGSTEN = 3,
        FLASH = 4,
        FINE = 9,
        SHADE = 11,
        LIGHT_A = 17,
        D55 = 20,
        D65 = 21,
        D50 = 23,
        STUDIO = 24
    };
    if (light == D65)
        return 0;
    if (light == DAYLIGHT || light == FLASH || (light >= FINE && light <= SHADE) ||
        (light >= D55 && light <= D50))
        return 1;
    return light == TUNGSTEN || light == LIGHT_A || light == STUDIO ? 3 : 2;
}

/* What the sensor's red, green and blue make of X, Y and Z. All zero if the file does not say. */
static Matrix sensor_from_xyz(TiffDirectory first, const uint32_t planes[3])
{
    const TiffField one = tiff_field(first, TAG_COLOR_MATRIX_1), two = tiff_field(first, TAG_COLOR_MATRIX_2);
    const bool takes_two =
        two.count && (!one.count || distance_from_d65(tiff_get(first, TAG_CALIBRATION_ILLUMINANT_2, 0)) <=
                                        distance_from_d65(tiff_get(first, TAG_CALIBRATION_ILLUMINANT_1, 0)));
    const TiffField balance = tiff_field(first, TAG_ANALOG_BALANCE);
    Matrix matrix = {0};
    for (uint32_t i = 0; i < 9; i++)
        matrix.at[planes[i / 3]][i % 3] =
            tiff_number(balance, i / 3, 1) * tiff_number(takes_two ? two : one, i, 0);
    return matrix;
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Without a white of its own, the shot is taken to be in D65. The least gain is 1, so that what the sensor
 * has clipped stays white. */
static void find_gains(TiffDirectory first, const uint32_t planes[3], const Matrix *from_xyz, Sensor *sensor)
{
    const TiffField stated = tiff_field(first, TAG_AS_SHOT_NEUTRAL),
                    xy = tiff_field(first, TAG_AS_SHOT_WHITE_XY);
    const double x = tiff_number(xy, 0, 0.3127), y = tiff_number(xy, 1, 0.3290), white[] = {x, y, 1 - x - y};
    double neutral[3];
    for (uint32_t i = 0; i < 3; i++)
        neutral[planes[i]] = stated.count ? tiff_number(stated, i, 0) : dot(from_xyz->at[planes[i]], white);
    const double most = fmax(neutral[0], fmax(neutral[1], neutral[2]));
    const double least = fmin(neutral[0], fmin(neutral[1], neutral[2]));
    for (int c = 0; least > 0 && most / least <= MOTIONINTERP_MAX_GAIN && c < 3; c++)
        sensor->gains[c] = (float)(most / neutral[c]);
}

static double cofactor(const Matrix *m, int y, int x)
{
    const int down = (y + 1) % 3, up = (y + 2) % 3, right = (x + 1) % 3, left = (x + 2) % 3;
    return m->at[down][right] * m->at[up][left] - m->at[down][left] * m->at[up][right];
}

/* The inverse of what the sensor makes of sRGB, after a balance under which white is white to both. */
static void find_matrix(const Matrix *from_xyz, Sensor *sensor)
{
    Matrix from_srgb = {0};
    for (int y = 0; y < 3; y++) {
        for (int i = 0; i < 9; i++)
            from_srgb.at[y][i % 3] += from_xyz->at[y][i / 3] * xyz_from_srgb.at[i / 3][i % 3];
        const double white = dot(from_srgb.at[y], (double[]){1, 1, 1});
        for (int x = 0; x < 3; x++)
            from_srgb.at[y][x] /= white;
    }
    const double determinant =
        dot(from_srgb.at[0],
            (double[]){cofactor(&from_srgb, 0, 0), cofactor(&from_srgb, 0, 1), cofactor(&from_srgb, 0, 2)});
    sensor->has_matrix = isnormal(determinant);
    for (int i = 0; sensor->has_matrix && i < 9; i++)
        sensor->matrix[i] = (float)(cofactor(&from_srgb, i % 3, i / 3) / determinant);
}

void dng_find_colours(TiffDirectory first, const uint32_t planes[3], Sensor *sensor)
{
    const Matrix from_xyz = sensor_from_xyz(first, planes);
    find_gains(first, planes, &from_xyz, sensor);
    find_matrix(&from_xyz, sensor);
}

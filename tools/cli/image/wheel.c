#include "image/wheel.h"

#include <math.h>

#include "console/report.h"

/* A step from the middle of the table changes a colour by about one level. */
enum { RADIUS = 255, SIDE = 2 * RADIUS + 1, BINS_A_PIXEL = 4, BINS = 2048 * BINS_A_PIXEL };

struct Wheel {
    uint8_t colours[SIDE][SIDE][3];
    uint64_t lengths[BINS], measured;
};

/* The hues between red, yellow, green, cyan, blue and magenta are spaced as the eye tells them apart. */
static void colour_at(int x, int y, uint8_t colour[3])
{
    static const struct {
        uint8_t step, rgb[3];
    } corners[] = {{0, {1, 0, 0}},  {15, {1, 1, 0}}, {21, {0, 1, 0}}, {25, {0, 1, 1}},
                   {36, {0, 0, 1}}, {49, {1, 0, 1}}, {55, {1, 0, 0}}};
    const double turn = atan2(y, x) / (2 * M_PI), step = 54 * (turn < 0 ? turn + 1 : turn);
    int i = 0;
    while (step >= corners[i + 1].step)
        i++;
    const double part = (step - corners[i].step) / (corners[i + 1].step - corners[i].step),
                 saturation = fmin(hypot(x, y) / RADIUS, 1);
    for (int c = 0; c < 3; c++) {
        const double full = corners[i].rgb[c] + part * (corners[i + 1].rgb[c] - corners[i].rgb[c]);
        colour[c] = (uint8_t)lround(255 * (1 - saturation * (1 - full)));
    }
}

Wheel *wheel_create(void)
{
    Wheel *wheel = allocate(1, sizeof *wheel);
    for (int y = 0; wheel && y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++)
            colour_at(x - RADIUS, y - RADIUS, wheel->colours[y][x]);
    }
    return wheel;
}

static float length_of(const float *vector)
{
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1]);
}

void wheel_measure(Wheel *wheel, const float *vectors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float bin = BINS_A_PIXEL * length_of(vectors + 2 * i);
        wheel->lengths[bin < BINS ? (int)bin : BINS - 1]++;
    }
    wheel->measured += count;
}

double wheel_usual_length(const Wheel *wheel)
{
    int bins = 0;
    for (uint64_t within = 0; within < wheel->measured - wheel->measured / 100; bins++)
        within += wheel->lengths[bins];
    return (double)bins / BINS_A_PIXEL;
}

void wheel_paint(const Wheel *wheel, const MotioninterpPicture *picture, const float *vectors, double scale)
{
    const float full = (float)scale;
    for (uint32_t y = 0; y < picture->height; y++) {
        uint8_t *pixel = (uint8_t *)picture->data[0] + y * picture->stride[0];
        for (uint32_t x = 0; x < picture->width; x++, vectors += 2) {
            const float length = length_of(vectors), steps = RADIUS / (length > full ? length : full);
            const uint8_t *colour = wheel->colours[(int)(vectors[1] * steps + (RADIUS + 0.5F))]
                                                  [(int)(vectors[0] * steps + (RADIUS + 0.5F))];
            for (int c = 0; c < 3; c++)
                *pixel++ = length > full ? colour[c] * 3 / 4 : colour[c];
        }
    }
}

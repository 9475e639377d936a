/* Lengths are in picture heights, with y downwards. Each layer paints over the ones behind it. */
#include "image/scene.h"

#include <math.h>

#include "image/samples.h"

#define PI 3.14159265F

typedef struct Colour {
    float r, g, b;
} Colour;

typedef struct Point {
    float x, y;
} Point;

typedef struct Moment {
    float time;
    float sharpness; /* 1 / the width of an edge */
    Point ball, ball_turn, sail_turn;
} Moment;

/* What a column of pixels has in common. */
typedef struct Column {
    float x;
    float hill_top;
    float house_x, house_top; /* from the middle of the nearest house; the top of its wall */
    Colour house;
} Column;

static const float cloud_speed = 0.03F, hill_speed = 0.07F, house_speed = 0.2F, meadow_speed = 0.36F;
static const float horizon = 0.74F, house_spacing = 0.42F, house_half_width = 0.13F, ball_radius = 0.095F;

static float clamp01(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static float greater(float a, float b)
{
    return a > b ? a : b;
}

/* floorf() is a library call on baseline x86-64. */
static int round_down(float value)
{
    const int truncated = (int)value;
    return truncated - (value < (float)truncated);
}

static float random_at(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9E3779B1U ^ (uint32_t)y * 0x85EBCA77U;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    return (float)(bits >> 16) / 65535;
}

static float noise(float x, float y)
{
    const int column = round_down(x), row = round_down(y);
    float u = x - (float)column, v = y - (float)row;
    u *= u * (3 - 2 * u);
    v *= v * (3 - 2 * v);
    return (random_at(column, row) * (1 - u) + random_at(column + 1, row) * u) * (1 - v) +
           (random_at(column, row + 1) * (1 - u) + random_at(column + 1, row + 1) * u) * v;
}

static Colour mix(Colour a, Colour b, float share)
{
    return (Colour){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share};
}

static Colour shade(Colour colour, float light)
{
    return (Colour){colour.r * light, colour.g * light, colour.b * light};
}

/* How much of a pixel a shape covers, from the distance to its edge, which is negative inside. */
static float cover(const Moment *moment, float distance)
{
    return clamp01(0.5F - distance * moment->sharpness);
}

static float box(Point at, float half_width, float half_height)
{
    return greater(fabsf(at.x) - half_width, fabsf(at.y) - half_height);
}

/* The offset from the middle of the cell of size `period` that `value` lies in. */
static float repeat(float value, float period)
{
    return value - ((float)round_down(value / period) + 0.5F) * period;
}

static Point turned(Point at, Point turn)
{
    return (Point){at.x * turn.x + at.y * turn.y, at.y * turn.x - at.x * turn.y};
}

static Colour landscape(const Moment *moment, const Column *column, float y)
{
    const float hill_cover = cover(moment, column->hill_top - y);
    Colour colour = mix((Colour){0.25F, 0.5F, 0.88F}, (Colour){0.76F, 0.87F, 0.96F}, y / horizon);
    if (hill_cover < 1) {
        const float x = column->x + cloud_speed * moment->time;
        const float cloud = 0.75F * noise(3 * x, 8 * y) + 0.25F * noise(14 * x, 26 * y);
        colour = mix(colour, (Colour){1, 1, 1}, clamp01(4 * (cloud - 0.55F)));
    }
    if (hill_cover == 0)
        return colour;
    const float x = column->x + hill_speed * moment->time;
    return mix(colour, shade((Colour){0.3F, 0.48F, 0.42F}, 0.8F + 0.4F * noise(60 * x, 70 * y)), hill_cover);
}

static Colour paint_windmill(Colour colour, const Moment *moment, Point at)
{
    const Point hub = {at.x + hill_speed * moment->time - 1.4F, at.y - 0.27F};
    if (fabsf(hub.x) > 0.22F)
        return colour;
    const float tower = box((Point){hub.x, hub.y - 0.23F}, 0.018F + 0.09F * hub.y, 0.25F);
    colour = mix(colour, shade((Colour){0.92F, 0.89F, 0.82F}, 0.9F - 3 * hub.x), cover(moment, tower));
    Point sail = turned(hub, moment->sail_turn);
    if (fabsf(sail.y) > fabsf(sail.x))
        sail = (Point){sail.y, -sail.x};
    const Colour cloth = shade((Colour){0.5F, 0.28F, 0.16F}, 0.7F + 0.6F * noise(70 * sail.x, 70 * sail.y));
    return mix(colour, cloth, cover(moment, box(sail, 0.2F, 0.004F + 0.11F * fabsf(sail.x))));
}

static Colour paint_house(Colour colour, const Moment *moment, const Column *column, float y)
{
    const float x = column->house_x, down = y - column->house_top;
    if (fabsf(x) > house_half_width + 0.03F || down < -0.12F)
        return colour;
    const float grain = 0.9F + 0.2F * noise(110 * x, 160 * y);
    const float pane = box((Point){repeat(x + 0.04F, 0.08F), repeat(down, 0.075F)}, 0.018F, 0.021F);
    const float window = greater(pane, fabsf(x) - 0.12F);
    Colour wall = mix(shade(column->house, grain), (Colour){1, 1, 1}, cover(moment, window - 0.005F));
    wall = mix(wall, (Colour){0.12F, 0.18F, 0.28F}, cover(moment, window));
    colour = mix(colour, wall, cover(moment, greater(fabsf(x) - house_half_width, -down)));
    const float roof = greater(down, 0.85F * (0.62F * fabsf(x) - 0.095F - down));
    return mix(colour, shade((Colour){0.56F, 0.2F, 0.15F}, grain * grain), cover(moment, roof));
}

static Colour meadow(const Moment *moment, Point at)
{
    const float nearness = (at.y - horizon) / (1 - horizon);
    const float x = at.x + (house_speed + (meadow_speed - house_speed) * nearness) * moment->time;
    const Colour grass =
        mix((Colour){0.24F, 0.46F, 0.14F}, (Colour){0.55F, 0.66F, 0.22F}, noise(9 * x, 30 * at.y));
    return shade(grass, 0.78F + 0.4F * noise(70 * x, 110 * at.y));
}

static Colour paint_ball(Colour colour, const Moment *moment, Point at)
{
    const Point offset = {at.x - moment->ball.x, at.y - moment->ball.y};
    if (box(offset, ball_radius, ball_radius) > 0.01F)
        return colour;
    const Point spun = turned(offset, moment->ball_turn);
    const float radius = sqrtf(spun.x * spun.x + spun.y * spun.y), right = cover(moment, -spun.x);
    const Colour white = {0.98F, 0.97F, 0.94F};
    Colour skin =
        mix(mix((Colour){0.9F, 0.14F, 0.12F}, white, right),
            mix((Colour){1, 0.8F, 0.1F}, (Colour){0.1F, 0.3F, 0.85F}, right), cover(moment, -spun.y));
    skin = mix(skin, (Colour){0.1F, 0.1F, 0.12F}, cover(moment, radius - 0.02F));
    return mix(colour, shade(skin, 0.88F - 0.9F * (offset.x + offset.y)),
               cover(moment, radius - ball_radius));
}

static Colour colour_at(const Moment *moment, const Column *column, float y)
{
    const Point at = {column->x, y};
    const float meadow_cover = cover(moment, horizon - y);
    Colour colour = {0};
    if (meadow_cover < 1)
        colour = paint_house(paint_windmill(landscape(moment, column, y), moment, at), moment, column, y);
    if (meadow_cover > 0)
        colour = mix(colour, meadow(moment, at), meadow_cover);
    colour = paint_ball(colour, moment, at);
    return (Colour){clamp01(colour.r), clamp01(colour.g), clamp01(colour.b)};
}

static Column column_at(const Moment *moment, float x)
{
    const float hill_x = x + hill_speed * moment->time, street_x = x + house_speed * moment->time;
    const int house = round_down(street_x / house_spacing);
    return (Column){
        .x = x,
        .hill_top = 0.36F + 0.2F * noise(2.2F * hill_x, 0) + 0.03F * noise(13 * hill_x, 5),
        .house_x = repeat(street_x, house_spacing),
        .house_top = horizon - 0.16F - 0.075F * (float)(random_at(house, 1) > 0.55F),
        .house = {0.7F + 0.28F * random_at(house, 2), 0.6F + 0.3F * random_at(house, 3),
                  0.45F + 0.4F * random_at(house, 4)},
    };
}

static Moment moment_at(float time, int height)
{
    const float across = 0.85F - 0.6F * cosf(0.45F * PI * time), spin = 3.5F * across, sails = 0.7F * time;
    return (Moment){time,
                    (float)height / 1.5F,
                    {across, 0.84F - 0.5F * fabsf(cosf(0.5F * PI * time))},
                    {cosf(spin), sinf(spin)},
                    {cosf(sails), sinf(sails)}};
}

static float luma_of(Colour colour)
{
    return 0.2126F * colour.r + 0.7152F * colour.g + 0.0722F * colour.b;
}

VideoInfo scene_info(uint32_t width, uint32_t height)
{
    return (VideoInfo){MOTIONINTERP_FORMAT_YUV420,
                       8,
                       width,
                       height,
                       .aspect = {1, 1},
                       .range = RANGE_LIMITED,
                       .siting = SITING_CENTRE,
                       .matrix = MATRIX_BT709,
                       .primaries = 1,
                       .transfer = 1};
}

/* Draws the 2x2 pixels of one chroma sample. */
static void draw_quad(const Component *yuv, const Moment *moment, const Column columns[2], int x, int y)
{
    Colour mean = {0};
    for (int i = 0; i < 4; i++) {
        const int row = 2 * y + i / 2;
        const Colour colour = colour_at(moment, &columns[i % 2], ((float)row + 0.5F) / (float)yuv[0].height);
        sample_put(&yuv[0], 2 * x + i % 2, row, (unsigned)(16.5F + 219 * luma_of(colour)));
        mean = mix(mean, colour, 1 / (float)(i + 1));
    }
    sample_put(&yuv[1], x, y, (unsigned)(128.5F + 224 * (mean.b - luma_of(mean)) / 1.8556F));
    sample_put(&yuv[2], x, y, (unsigned)(128.5F + 224 * (mean.r - luma_of(mean)) / 1.5748F));
}

void scene_draw(const MotioninterpPicture *picture, double seconds)
{
    enum { STRIP = 32 }; /* chroma samples: a strip's rows fill whole cache lines */
    Component yuv[MAX_COMPONENTS];
    picture_components(picture, yuv);
    const Moment moment = moment_at((float)seconds, yuv[0].height);
    for (int left = 0; left < yuv[1].width; left += STRIP) {
        Column columns[2 * STRIP];
        for (int i = 0; i < 2 * STRIP; i++)
            columns[i] = column_at(&moment, ((float)(2 * left + i) + 0.5F) / (float)yuv[0].height);
        for (int y = 0; y < yuv[1].height; y++) {
            for (int i = 0; i < STRIP && left + i < yuv[1].width; i++)
                draw_quad(yuv, &moment, &columns[2 * i], left + i, y);
        }
    }
}

#include "tests/interpolate/graphics.h"

#include <math.h>

/* In heights of a letter. */
#define LETTER_WIDTH 0.55
#define LETTER_PITCH 0.93
#define LINE_PITCH 2.0

/* The distance from a place to the line from (x0, y0) to (x1, y1). */
static double from_line(double x, double y, const double line[4])
{
    const double dx = line[2] - line[0], dy = line[3] - line[1];
    const double along = fmin(fmax(((x - line[0]) * dx + (y - line[1]) * dy) / (dx * dx + dy * dy), 0), 1);
    return hypot(x - line[0] - along * dx, y - line[1] - along * dy);
}

/* Letters are three or four of these strokes. */
static double from_text(const Graphic *graphic, double x, double y)
{
    static const double strokes[][4] = {{0, 0, 0, 1},
                                        {LETTER_WIDTH, 0, LETTER_WIDTH, 1},
                                        {0, 0, LETTER_WIDTH, 0},
                                        {0, 0.5, LETTER_WIDTH, 0.5},
                                        {0, 1, LETTER_WIDTH, 1},
                                        {0, 0, LETTER_WIDTH, 1},
                                        {0, 1, LETTER_WIDTH, 0}};
    static const uint8_t alphabet[] = {0x0b, 0x1d, 0x23, 0x15, 0x54, 0x0d, 0x13, 0x60, 0x11, 0x17, 0x1e};
    x /= graphic->size;
    y /= graphic->size;
    const int letter = mip_clamp((int)lround((x - LETTER_WIDTH / 2) / LETTER_PITCH), 0, graphic->letters - 1),
              line = mip_clamp((int)lround((y - 0.5) / LINE_PITCH), 0, graphic->lines - 1);
    const int chosen =
        alphabet[(size_t)(letter * letter * 3 + letter * 5 + line * 7 + letter / 4) % MIP_COUNT(alphabet)];
    double least = INFINITY;
    for (size_t i = 0; i < MIP_COUNT(strokes); i++) {
        if (chosen >> i & 1)
            least = fmin(least, from_line(x - letter * LETTER_PITCH, y - line * LINE_PITCH, strokes[i]));
    }
    return least * graphic->size;
}

/* How far the centre of a pixel is inside the graphic, without its outline; negative outside. */
static double depth_at(const Graphic *graphic, int column, int row, double time)
{
    const double x = column + 0.5 - graphic->x - graphic->speed_x * time,
                 y = row + 0.5 - graphic->y - graphic->speed_y * time, size = graphic->size;
    if (graphic->kind == GRAPHIC_TEXT)
        return graphic->stroke / 2 - from_text(graphic, x, y);
    if (graphic->kind == GRAPHIC_CROSSHAIR)
        return graphic->stroke / 2 -
               from_line(fmax(fabs(x), fabs(y)), fmin(fabs(x), fabs(y)), (double[]){4, 0, size, 0});
    const double head = fmin(fmin(x, (y - x) * M_SQRT1_2), (0.8 * size - y - x / 3) * 0.95);
    return fmax(head, graphic->stroke / 2 -
                          from_line(x, y, (double[]){size / 5, size / 2, size * 0.4, size * 0.95}));
}

static double covered(double depth)
{
    return fmin(fmax(depth + 0.5, 0), 1);
}

bool graphic_is_near(const Graphic *graphic, int x, int y, double time, double margin)
{
    const bool is_text = graphic->kind == GRAPHIC_TEXT;
    const double across = x - graphic->x - graphic->speed_x * time,
                 down = y - graphic->y - graphic->speed_y * time,
                 first = graphic->kind == GRAPHIC_CROSSHAIR ? -graphic->size : 0,
                 width = graphic->size * (is_text ? graphic->letters * LETTER_PITCH : 1),
                 height = graphic->size * (is_text ? graphic->lines * LINE_PITCH - 1 : 1);
    return across >= first - margin && across < width + margin && down >= first - margin &&
           down < height + margin;
}

static bool may_cover(const Graphic *graphic, int x, int y, double time)
{
    return graphic_is_near(graphic, x, y, time, graphic->stroke + graphic->outline + 4);
}

double graphic_coverage(const Graphic *graphic, int x, int y, double time)
{
    return may_cover(graphic, x, y, time) ? covered(depth_at(graphic, x, y, time) + graphic->outline) : 0;
}

/* In BT.601, unless the picture is RGB. */
static double level_of(const MipFormat *format, int component, const int rgb[3])
{
    static const double to_yuv[3][4] = {
        {0.257, 0.504, 0.098, 16}, {-0.148, -0.291, 0.439, 128}, {0.439, -0.368, -0.071, 128}};
    const double *row = to_yuv[component];
    return format->rgb ? rgb[component] : row[0] * rgb[0] + row[1] * rgb[1] + row[2] * rgb[2] + row[3];
}

/* A subsampled sample gets the mean of its pixels, which thins the colour of a thin stroke. */
static void paint_component(const Graphic *graphic, double time, const MotioninterpPicture *picture,
                            int component)
{
    const MipFormat *format = mip_format(picture->format);
    const int shift_x = format->components[component].shift_x,
              shift_y = format->components[component].shift_y, pixels = 1 << (shift_x + shift_y),
              scale = 1 << (picture->depth - 8);
    const double ink = scale *
                       level_of(format, component, (int[]){graphic->red, graphic->green, graphic->blue}),
                 black = scale * level_of(format, component, (int[]){0, 0, 0}),
                 opacity = 1 - graphic->transparency;
    for (int y = 0; y < mip_subsampled((int)picture->height, shift_y); y++) {
        for (int x = 0; x < mip_subsampled((int)picture->width, shift_x); x++) {
            if (!may_cover(graphic, x << shift_x, y << shift_y, time))
                continue;
            const int behind = test_sample(picture, component, x, y);
            double change = 0;
            for (int i = 0; i < pixels; i++) {
                const double depth = depth_at(graphic, (x << shift_x) + i % (1 << shift_x),
                                              (y << shift_y) + (i >> shift_x), time);
                change +=
                    covered(depth + graphic->outline) * (black - behind) + covered(depth) * (ink - black);
            }
            test_set_sample(picture, component, x, y, behind + (int)lround(opacity * change / pixels));
        }
    }
}

void graphic_paint(const Graphic *graphic, double time, const MotioninterpPicture *picture)
{
    for (int c = 0; c < mip_min(mip_format(picture->format)->component_count, 3); c++)
        paint_component(graphic, time, picture, c);
}

void cartoon_paint(MipRect place, int level, const MotioninterpPicture *picture)
{
    const MipRect inside = {place.left + CARTOON_OUTLINE, place.top + CARTOON_OUTLINE,
                            place.right - CARTOON_OUTLINE, place.bottom - CARTOON_OUTLINE};
    const MipFormat *format = mip_format(picture->format);
    const MipRect eye = {place.left + 12, place.top + 12, place.left + 18, place.top + 18};
    for (int y = place.top; y < place.bottom; y++) {
        for (int x = place.left; x < place.right; x++) {
            const bool is_skin = mip_contains(inside, x, y) && !mip_contains(eye, x, y);
            const int skin[] = {level, 165, 95}, line[] = {16, 128, 128};
            for (int c = 0; c < (format->component_count < 3 ? 1 : 3); c++)
                test_set_sample(picture, c, x >> format->components[c].shift_x,
                                y >> format->components[c].shift_y,
                                (is_skin ? skin : line)[c] << (picture->depth - 8));
        }
    }
}

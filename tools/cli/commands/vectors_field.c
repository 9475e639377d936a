#include "commands/vectors_field.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "image/samples.h"

/* At 8 bits, as Y, U, V and as R, G, B. */
typedef struct Colour {
    uint8_t yuv[3], rgb[3];
} Colour;

/* The shadow keeps a line visible on a bright picture, and the dot tells its two ends apart. */
static const Colour shadow = {{16, 128, 128}, {0, 0, 0}};
static const Colour line = {{210, 16, 146}, {255, 255, 0}};
static const Colour dot = {{235, 128, 128}, {255, 255, 255}};

typedef struct Pen {
    Component components[MAX_COMPONENTS];
    unsigned values[MAX_COMPONENTS];
    int count;
} Pen;

void field_print(const VectorField *field, int64_t frame)
{
    for (int row = 0; row < field->rows; row++) {
        for (int column = 0; column < field->columns; column++) {
            const int index = row * field->stride + column;
            (void)printf("%" PRId64 ",%d,%d,%d,%d,%d\n", frame, column * field->block_size,
                         row * field->block_size, field->vectors[index].x, field->vectors[index].y,
                         field->distortions[index]);
        }
    }
}

static Pen pen_for(const MotioninterpPicture *picture, const VideoInfo *info, Colour colour)
{
    Pen pen;
    pen.count = picture_components(picture, pen.components);
    const unsigned white = video_maxval(info);
    for (int i = 0; i < 3; i++) {
        pen.values[i] =
            format_is_rgb(info->format) ? colour.rgb[i] * white / 255 : colour.yuv[i] * (white + 1) / 256;
    }
    pen.values[3] = white;
    return pen;
}

static void plot(const Pen *pen, int x, int y)
{
    if (x < 0 || y < 0 || x >= pen->components[0].width || y >= pen->components[0].height)
        return;
    for (int i = 0; i < pen->count; i++) {
        const Component *component = &pen->components[i];
        sample_put(component, x >> component->shift_x, y >> component->shift_y, pen->values[i]);
    }
}

static void draw_line(const Pen *pen, int x, int y, MotioninterpVector vector)
{
    const int longer = abs(vector.x) > abs(vector.y) ? abs(vector.x) : abs(vector.y);
    const int steps = (longer + 2) / 4;
    plot(pen, x, y);
    for (int i = 1; i <= steps; i++) {
        const double part = i / (4.0 * steps);
        plot(pen, x + (int)lround(vector.x * part), y + (int)lround(vector.y * part));
    }
}

/* With `whole` false, only the starting points. */
static void draw_layer(const VectorField *field, Pen pen, int offset, bool whole)
{
    const int size = field->block_size;
    for (int row = 0; row < field->rows; row++) {
        for (int column = 0; column < field->columns; column++)
            draw_line(&pen, column * size + size / 2 + offset, row * size + size / 2 + offset,
                      whole ? field->vectors[row * field->stride + column] : (MotioninterpVector){0, 0});
    }
}

void field_draw(const VectorField *field, const MotioninterpPicture *picture, const VideoInfo *info)
{
    draw_layer(field, pen_for(picture, info, shadow), 1, true);
    draw_layer(field, pen_for(picture, info, line), 0, true);
    draw_layer(field, pen_for(picture, info, dot), 0, false);
}

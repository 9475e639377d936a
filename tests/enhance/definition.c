#include "tests/enhance/definition.h"

#include <math.h>

typedef MotioninterpEnhancerOptions Options;

/* Red, green and blue in luma. */
static const double shares[][3] = {
    [0] = {0.2126, 0.7152, 0.0722},
    [MOTIONINTERP_MATRIX_BT601] = {0.299, 0.587, 0.114},
    [MOTIONINTERP_MATRIX_BT709] = {0.2126, 0.7152, 0.0722},
    [MOTIONINTERP_MATRIX_BT2020] = {0.2627, 0.678, 0.0593},
};

typedef struct Scale {
    double black, luma, middle, chroma, greatest;
} Scale;

static Scale scale_of(const Options *options, bool output)
{
    const uint32_t range = output && options->output_range ? options->output_range : options->input_range;
    const bool limited =
        range ? range == MOTIONINTERP_COLOUR_RANGE_LIMITED
              : !mip_format(options->format)->rgb && options->format != MOTIONINTERP_FORMAT_GRAY;
    const double unit = pow(2, options->depth - 8), greatest = 256 * unit - 1;
    return limited ? (Scale){16 * unit, 219 * unit, 128 * unit, 224 * unit, greatest}
                   : (Scale){0, greatest, 128 * unit, greatest, greatest};
}

typedef struct Pixel {
    double y, u, v;
} Pixel;

static Pixel from_rgb(const double rgb[3], const double share[3])
{
    const double y = share[0] * rgb[0] + share[1] * rgb[1] + share[2] * rgb[2];
    return (Pixel){y, 0.5 * (rgb[2] - y) / (1 - share[2]), 0.5 * (rgb[0] - y) / (1 - share[0])};
}

static void to_rgb(Pixel pixel, const double share[3], double rgb[3])
{
    rgb[0] = pixel.y + 2 * (1 - share[0]) * pixel.v;
    rgb[2] = pixel.y + 2 * (1 - share[2]) * pixel.u;
    rgb[1] = (pixel.y - share[0] * rgb[0] - share[2] * rgb[2]) / share[1];
}

static Pixel read_pixel(const Options *options, const MotioninterpPicture *source, int x, int y)
{
    const MipFormat *format = mip_format(options->format);
    const Scale scale = scale_of(options, false);
    x = mip_clamp(x, 0, (int)options->width - 1);
    y = mip_clamp(y, 0, (int)options->height - 1);
    double values[3] = {0};
    for (int c = 0; c < mip_min(format->component_count, 3); c++) {
        const MotioninterpComponent place = format->components[c];
        const double sample =
            fmin(test_sample(source, c, x >> place.shift_x, y >> place.shift_y), scale.greatest);
        values[c] = c == 0 || format->rgb ? (sample - scale.black) / scale.luma
                                          : (sample - scale.middle) / scale.chroma;
    }
    return format->rgb ? from_rgb(values, shares[options->input_matrix])
                       : (Pixel){values[0], values[1], values[2]};
}

static double sharpened(const Options *options, const MotioninterpPicture *source, int x, int y)
{
    const double own = read_pixel(options, source, x, y).y;
    double blur = 0, least = own, greatest = own;
    for (int i = 0; i < 9 && options->sharpen; i++) {
        const int dx = i % 3 - 1, dy = i / 3 - 1;
        const double luma = read_pixel(options, source, x + dx, y + dy).y;
        blur += luma * (dx ? 0.25 : 0.5) * (dy ? 0.25 : 0.5);
        least = fmin(least, luma);
        greatest = fmax(greatest, luma);
    }
    return fmin(fmax(own + 2 * options->sharpen * (own - blur), least), greatest);
}

double defined_sample(const Options *options, const MotioninterpPicture *source, int component, int x, int y,
                      double luma_error)
{
    if (component == 3)
        return test_sample(source, component, x, y);
    const MipFormat *format = mip_format(options->format);
    const Scale scale = scale_of(options, true);
    x <<= format->components[component].shift_x;
    y <<= format->components[component].shift_y;

    double luma = sharpened(options, source, x, y) + luma_error / scale_of(options, false).luma;
    luma = (1 + options->contrast_change) * (luma - 0.5) + 0.5 + options->brightness;
    if (luma > 0 && options->gamma)
        luma = pow(luma, 1 / options->gamma);
    luma = fmin(fmax(luma, -scale.black / scale.luma), (scale.greatest - scale.black) / scale.luma);

    Pixel pixel = read_pixel(options, source, x, y);
    const double length = hypot(pixel.u, pixel.v) * (1 + options->saturation_change),
                 angle = atan2(pixel.v, pixel.u) + options->hue * M_PI / 180;
    double rgb[3];
    to_rgb((Pixel){luma, length * cos(angle), length * sin(angle)}, shares[options->input_matrix], rgb);
    pixel = from_rgb(rgb, shares[options->output_matrix ? options->output_matrix : options->input_matrix]);

    const double sample = format->rgb ? scale.black + scale.luma * rgb[component]
                          : component == 0
                              ? scale.black + scale.luma * pixel.y
                              : scale.middle + scale.chroma * (component == 1 ? pixel.u : pixel.v);
    return fmin(fmax(sample, 0), scale.greatest);
}

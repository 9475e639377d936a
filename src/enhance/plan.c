#include "enhance/plan.h"

#include <math.h>

#include "core/options.h"

typedef MotioninterpEnhancerOptions Options;

/* The blur of 3x3 is half as wide in variance as that of FFmpeg's unsharp, whose amounts people know. */
enum { DETAIL_PER_SHARPEN = 2 };

/* In samples. */
typedef struct Range {
    int black, luma, chroma; /* the last two are extents */
} Range;

static Range range_of(uint32_t range, uint32_t depth)
{
    const int greatest = (1 << depth) - 1, unit = 1 << (depth - 8);
    return range == MOTIONINTERP_COLOUR_RANGE_FULL ? (Range){0, greatest, greatest}
                                                   : (Range){16 * unit, 219 * unit, 224 * unit};
}

void mip_enhance_curve(const Options *options, uint16_t *curve)
{
    const Range from = range_of(options->input_range, options->depth),
                to = range_of(options->output_range, options->depth);
    const int greatest = (1 << options->depth) - 1, unit = 1 << (MIP_LEVEL_BITS - options->depth);
    for (int sample = 0; sample <= greatest; sample++) {
        const double luma = (double)(sample - from.black) / from.luma;
        const double moved = luma + options->contrast_change * (luma - 0.5) + options->brightness;
        const double bent = moved > 0 ? pow(moved, 1 / options->gamma) : moved;
        curve[sample] = (uint16_t)lround(fmin(fmax(to.black + bent * to.luma, 0), greatest) * unit);
    }
}

/* The shares of red and blue in luma. */
typedef struct Weights {
    double red, blue;
} Weights;

static const Weights matrices[] = {
    [MOTIONINTERP_MATRIX_BT601] = {0.299, 0.114},
    [MOTIONINTERP_MATRIX_BT709] = {0.2126, 0.0722},
    [MOTIONINTERP_MATRIX_BT2020] = {0.2627, 0.0593},
};

/* R, G, B, or Y, U, V. */
typedef struct Colour {
    double at[3];
} Colour;

static Colour to_yuv(Colour rgb, Weights weights)
{
    const double luma =
        weights.red * rgb.at[0] + (1 - weights.red - weights.blue) * rgb.at[1] + weights.blue * rgb.at[2];
    return (Colour){
        {luma, (rgb.at[2] - luma) / (2 - 2 * weights.blue), (rgb.at[0] - luma) / (2 - 2 * weights.red)}};
}

/* Of a colour whose luma is 0. */
static Colour to_rgb(Colour yuv, Weights weights)
{
    const double red = yuv.at[2] * (2 - 2 * weights.red), blue = yuv.at[1] * (2 - 2 * weights.blue);
    return (Colour){
        {red, -(weights.red * red + weights.blue * blue) / (1 - weights.red - weights.blue), blue}};
}

static Colour turned(const Options *options, Colour yuv)
{
    const double angle = options->hue * 2 * M_PI / MIP_FULL_CIRCLE,
                 saturation = 1 + options->saturation_change;
    return (Colour){{0, saturation * (cos(angle) * yuv.at[1] - sin(angle) * yuv.at[2]),
                     saturation * (sin(angle) * yuv.at[1] + cos(angle) * yuv.at[2])}};
}

/* Which of R, G, B is the component of MipEnhanceArgs, and the other way round. */
static int colour_of(const MipFormat *format, int component)
{
    return format->components[0].offset && component < MIP_ALPHA ? 2 - component : component;
}

/* What one step of u (0) or v (1) adds to each component of the result. */
static Colour response(const Options *options, int signal)
{
    const MipFormat *format = mip_format(options->format);
    const Weights in = matrices[options->input_matrix], out = matrices[options->output_matrix];
    const Range from = range_of(options->input_range, options->depth),
                to = range_of(options->output_range, options->depth);
    Colour step = {{0}}, added;
    if (format->rgb) {
        step.at[colour_of(format, 2 * signal)] = (double)to.luma / from.luma;
        const Colour rgb = to_rgb(turned(options, to_yuv(step, in)), in);
        for (int c = 0; c < 3; c++)
            added.at[c] = rgb.at[colour_of(format, c)];
        return added;
    }
    step.at[1 + signal] = 1.0 / from.chroma;
    added = to_yuv(to_rgb(turned(options, step), in), out);
    return (Colour){{added.at[0] * to.luma, added.at[1] * to.chroma, added.at[2] * to.chroma}};
}

static MipMix plan_mix(const Options *options, int component, int bits)
{
    const int32_t of_u = (int32_t)lround(ldexp(response(options, 0).at[component], bits)),
                  of_v = (int32_t)lround(ldexp(response(options, 1).at[component], bits));
    const int64_t one = 1 << bits,
                  no_colour = mip_format(options->format)->rgb ? 0 : 1 << (options->depth - 1);
    return (MipMix){of_u, of_v, one / 2 + no_colour * ((component ? one : 0) - of_u - of_v)};
}

static MipEnhanceArgs plan_args(const Options *options)
{
    const MipFormat *format = mip_format(options->format);
    const int depth = (int)options->depth, mix_bits = depth > 8 ? MIP_WIDE_MIX_BITS : MIP_NARROW_MIX_BITS;
    MipEnhanceArgs args = {
        .sampling = {format->component_count, depth, (int)format->components[1].shift_x,
                     (int)format->components[1].shift_y, format->rgb},
        .width = (int)options->width,
        .height = (int)options->height,
        .level_factor = 1 << (mix_bits - (MIP_LEVEL_BITS - depth)),
        .sharpen = (int)lround(ldexp(DETAIL_PER_SHARPEN * options->sharpen, MIP_SHARPEN_BITS)),
    };
    const Weights weights = matrices[options->input_matrix];
    args.luma_weights[colour_of(format, 0)] = (uint32_t)lround(ldexp(weights.red, MIP_LUMA_WEIGHT_BITS));
    args.luma_weights[colour_of(format, 2)] = (uint32_t)lround(ldexp(weights.blue, MIP_LUMA_WEIGHT_BITS));
    args.luma_weights[1] = (1u << MIP_LUMA_WEIGHT_BITS) - args.luma_weights[0] - args.luma_weights[2];
    for (int c = 0; c < 3; c++)
        args.mixes[c] = plan_mix(options, c, mix_bits);
    return args;
}

static bool is_neutral(const Options *options)
{
    const bool keeps_colour = mip_format(options->format)->component_count == 1 ||
                              (!options->saturation_change && !fmod(options->hue, MIP_FULL_CIRCLE));
    return keeps_colour && !options->brightness && !options->contrast_change && options->gamma == 1 &&
           !options->sharpen && !options->auto_contrast && options->input_range == options->output_range &&
           options->input_matrix == options->output_matrix;
}

MipEnhancePlan mip_enhance_plan(const Options *options)
{
    const Range from = range_of(options->input_range, options->depth);
    return (MipEnhancePlan){
        .shape = {options->format, options->depth, options->width, options->height},
        .neutral = is_neutral(options),
        .auto_contrast = options->auto_contrast,
        .black = from.black,
        .white = from.black + from.luma,
        .args = plan_args(options),
    };
}

MipPictureView mip_enhance_view(const MipEnhancePlan *plan, const MipRegion *picture)
{
    const MipFormat *format = mip_format(plan->shape.format);
    MipPictureView view = {.shift = mip_sample_shift(format, plan->shape.depth)};
    for (int c = 0; c < format->component_count; c++) {
        const MotioninterpComponent component = format->components[colour_of(format, c)];
        view.planes[c] = picture->planes[component.plane];
        view.planes[c].data += component.offset * mip_sample_bytes(plan->shape.depth);
        view.steps[c] = (int)component.step;
    }
    return view;
}

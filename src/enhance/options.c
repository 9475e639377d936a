#include "enhance/options.h"

#include "core/picture.h"

typedef MotioninterpEnhancerOptions Options;
#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpEnhancerOptions, sharpen)

#define FIELD(name) #name, offsetof(Options, name)
#define FACTOR(name) #name, offsetof(Options, name##_change), MIP_KEY_FACTOR
#define RANGES MIP_KEY_CHOICE, 1, 2, 1, "limited, full"
#define MATRICES MIP_KEY_CHOICE, 1, 3, 1, "bt601, bt709, bt2020"

/* The keys of FFmpeg's eq come first and in its order. */
static const MipKey keys[] = {
    {FACTOR(contrast), .least = -MOTIONINTERP_MAX_CONTRAST, .most = MOTIONINTERP_MAX_CONTRAST,
     .help = "Contrast; 1 by default, and below 0 a negative"},
    {FIELD(brightness), MIP_KEY_NUMBER, .least = -1, .most = 1, .help = "Brightness; 0 by default"},
    {FACTOR(saturation), .least = 0, .most = MOTIONINTERP_MAX_SATURATION,
     .help = "Saturation; 1 by default, and 0 is grey"},
    {FIELD(gamma), MIP_KEY_NUMBER, .least = 1.0 / MOTIONINTERP_MAX_GAMMA, .most = MOTIONINTERP_MAX_GAMMA,
     .help = "Gamma; 1 by default, and more is brighter"},
    {FIELD(hue), MIP_KEY_NUMBER, .least = -MIP_FULL_CIRCLE, .most = MIP_FULL_CIRCLE,
     .help = "Degrees by which colours are turned, red towards yellow; 0 by default"},
    {FIELD(sharpen), MIP_KEY_NUMBER, .least = 0, .most = MOTIONINTERP_MAX_SHARPEN,
     .help = "How much fine detail is added; 0 by default, and 1 is distinct"},
    {FIELD(auto_contrast), MIP_KEY_SWITCH, 0, 1,
     .help = "Stretch each shot towards black and white; off by default"},
    {FIELD(input_range), RANGES, .help = "The range of the source; by default as its pictures are described"},
    {FIELD(output_range), RANGES, .help = "The range of the result; by default the source's"},
    {FIELD(input_matrix), MATRICES, .help = "The colour matrix of the source; output_matrix needs it"},
    {FIELD(output_matrix), MATRICES, .help = "The colour matrix of the result; by default the source's"},
};
const MipOptionTable mip_enhancer_keys = {keys, MIP_COUNT(keys), "eq"};

MotioninterpStatus motioninterp_enhancer_options_parse(MotioninterpEnhancerOptions *options, const char *text,
                                                       MotioninterpMessage *error)
{
    return mip_options_parse(&mip_enhancer_keys, OPTIONS_TYPE, options, &(Options){0}, text, error);
}

static MotioninterpStatus settle_colour(MotioninterpContext *context, Options *options)
{
    const MipFormat *format = mip_format(options->format);
    const bool yuv = !format->rgb && format->component_count > 1;
    if (yuv && options->output_matrix && !options->input_matrix)
        return mip_fail(
            context, MOTIONINTERP_ERR_ARGUMENT,
            "output_matrix is given without input_matrix; a wrong guess would shift every colour");
    if (!options->input_matrix)
        options->input_matrix = MOTIONINTERP_MATRIX_BT709;
    if (!options->output_matrix || !yuv)
        options->output_matrix = options->input_matrix;
    if (!options->input_range)
        options->input_range = yuv ? MOTIONINTERP_COLOUR_RANGE_LIMITED : MOTIONINTERP_COLOUR_RANGE_FULL;
    if (!options->output_range)
        options->output_range = options->input_range;
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_enhance_options(MotioninterpContext *context, const Options *theirs, Options *ours)
{
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, ours, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    MipShape shape = {ours->format, ours->depth, ours->width, ours->height};
    status = mip_shape_check(context, "the options", &shape);
    if (status == MOTIONINTERP_OK)
        status = mip_options_check(context, &mip_enhancer_keys, ours);
    ours->depth = shape.depth;
    ours->gamma = ours->gamma ? ours->gamma : 1;
    return status == MOTIONINTERP_OK ? settle_colour(context, ours) : status;
}

#include "commands/commands.h"
#include "commands/filtering.h"
#include "image/samples.h"

typedef struct Arguments {
    Order order;
    MotioninterpEnhancerOptions options; /* but for those below */
    double contrast, saturation;
    bool auto_contrast;
    uint32_t input_matrix, output_matrix; /* as in VideoInfo */
} Arguments;

/* ColourRange counts like the library's. */
static const Choice ranges[] = {{"limited", RANGE_LIMITED}, {"full", RANGE_FULL}, {0}};
static const Choice matrices[] = {
    {"bt601", MATRIX_BT601}, {"bt709", MATRIX_BT709}, {"bt2020", MATRIX_BT2020}, {0}};

/* 0 if the library does not know it. */
static uint32_t library_matrix(uint32_t matrix)
{
    return matrix == MATRIX_BT601    ? MOTIONINTERP_MATRIX_BT601
           : matrix == MATRIX_BT709  ? MOTIONINTERP_MATRIX_BT709
           : matrix == MATRIX_BT2020 ? MOTIONINTERP_MATRIX_BT2020
                                     : 0;
}

static bool check(const void *opaque)
{
    const Arguments *arguments = opaque;
    return !arguments->order.compares || !(arguments->options.output_range || arguments->output_matrix) ||
           fail_usage(
               "the two sides of --compare share one range and one matrix, so it cannot go with --output-%s",
               arguments->output_matrix ? "matrix" : "range");
}

static bool choose_matrices(const Arguments *arguments, const char *name,
                            MotioninterpEnhancerOptions *options, VideoInfo *output)
{
    if (!format_has_chroma(output->format)) {
        if (arguments->input_matrix || arguments->output_matrix)
            return fail_usage("%s is %s, which has no matrix; leave out --%s-matrix", name,
                              format_is_rgb(output->format) ? "RGB" : "grey",
                              arguments->output_matrix ? "output" : "input");
        return true;
    }
    output->matrix = arguments->input_matrix ? arguments->input_matrix : output->matrix;
    if (!arguments->output_matrix)
        return true;
    if (!(options->input_matrix = library_matrix(video_matrix(output))))
        return fail(
            "the matrix of %s (code %u of H.273) is none of BT.601, BT.709 and BT.2020, and cannot be "
            "converted; if it is stated wrongly, give --input-matrix",
            name, output->matrix);
    if (!output->matrix)
        note("%s states no matrix, and is taken for %s by its size; --input-matrix says otherwise.", name,
             video_matrix(output) == MATRIX_BT709 ? "BT.709" : "BT.601");
    options->output_matrix = library_matrix(arguments->output_matrix);
    output->matrix = arguments->output_matrix;
    return true;
}

static bool choose_ranges(const char *name, MotioninterpEnhancerOptions *options, VideoInfo *output)
{
    const ColourRange named = options->output_range ? options->output_range : options->input_range;
    options->input_range = options->input_range ? options->input_range : video_range(output);
    if (!format_is_rgb(output->format)) {
        output->range = named ? named : output->range;
        return true;
    }
    if (options->output_range == RANGE_LIMITED)
        return fail_usage("%s is RGB, which files hold only in the full range; leave out --output-range",
                          name);
    options->output_range = RANGE_FULL;
    return true;
}

static Stage *make_stage(MotioninterpContext *context, const VideoInfo *info, const void *options)
{
    return enhancing_stage(context, info, options);
}

static bool convert(const void *opaque, Conversion *conversion)
{
    const Arguments *arguments = opaque;
    const char *name = video_reader_name(conversion->route.reader);
    MotioninterpEnhancerOptions options = arguments->options;
    options.contrast_change = arguments->contrast - 1;
    options.saturation_change = arguments->saturation - 1;
    options.auto_contrast = arguments->auto_contrast;
    VideoInfo output = conversion->route.chain.info;
    if (!choose_matrices(arguments, name, &options, &output) || !choose_ranges(name, &options, &output) ||
        !filtering_add_stage(conversion, make_stage, &options, options.sharpen > 0 || options.output_matrix))
        return false;
    output.maxval = conversion->route.chain.info.maxval;
    return filtering_run(conversion, &output, false);
}

bool command_enhance(int argc, char **argv)
{
    Arguments arguments = {.options = MOTIONINTERP_ENHANCER_OPTIONS(), .contrast = 1, .saturation = 1};
    MotioninterpEnhancerOptions *chosen = &arguments.options;
    const Option options[] = {
        {"brightness", "B",
         "Added to luma, from -1 to 1, which is all the way from black to white: -0.05 or -5%.",
         .number = &chosen->brightness, .min = -1, .max = 1, .form = NUMBER_SHARE},
        {"contrast", "C", "A factor around mid grey, up to 10: 1.2 or 120%. Below 0, a negative. Default: 1.",
         .number = &arguments.contrast, .min = -MOTIONINTERP_MAX_CONTRAST, .max = MOTIONINTERP_MAX_CONTRAST,
         .form = NUMBER_FACTOR},
        {"saturation", "S", "A factor, up to 10; 0 is grey. Default: 1.", .number = &arguments.saturation,
         .max = MOTIONINTERP_MAX_SATURATION, .form = NUMBER_FACTOR},
        {"hue", "DEGREES", "Turn the colours; positive angles turn red towards yellow.",
         .number = &chosen->hue, .min = -360, .max = 360, .form = NUMBER_DEGREES},
        {"gamma", "G", "From 0.1 to 10; above 1, the middle tones get brighter. Default: 1.",
         .number = &chosen->gamma, .min = 1.0 / MOTIONINTERP_MAX_GAMMA, .max = MOTIONINTERP_MAX_GAMMA,
         .form = NUMBER_FACTOR},
        {"sharpen", "S", "Sharpen without halos, up to 5; 1 is distinct.", .number = &chosen->sharpen,
         .max = MOTIONINTERP_MAX_SHARPEN, .form = NUMBER_SHARE},
        {"auto-contrast", NULL, "Stretch each shot towards black and white.",
         .flag = &arguments.auto_contrast},
        {"output-range", NULL, "Convert to this range of levels, and state it.",
         .integer = &chosen->output_range, .choices = ranges},
        {"output-matrix", NULL, "Convert to this colour matrix, and state it.",
         .integer = &arguments.output_matrix, .choices = matrices},
        {"input-range", NULL, "The input's real range, if it states none or a wrong one.",
         .integer = &chosen->input_range, .choices = ranges},
        {"input-matrix", NULL, "The input's real matrix, likewise.", .integer = &arguments.input_matrix,
         .choices = matrices},
        KEPT_FIELDS_OPTION(&arguments.order),
        ORDER_OPTIONS(&arguments.order),
        {0},
    };
    const Usage usage = {
        .synopsis = "enhance IN OUT [options]",
        .description = "Adjusts the tones, colours and sharpness of a video, and converts its range and\n"
                       "matrix. Each frame keeps its time. Sound, subtitles and chapters carry over.\n",
        .examples = "  motioninterp enhance dull.mp4 bright.mp4 --auto-contrast --saturation 115%\n"
                    "  motioninterp enhance in.mkv out.mkv --brightness -0.05 --gamma 1.2 --sharpen 0.8\n"
                    "  motioninterp enhance screen.mp4 tv.mp4 --output-range limited --output-matrix bt709\n",
        .options = options,
    };
    return filtering_command(&arguments.order, usage, argc, argv, check, convert, &arguments);
}

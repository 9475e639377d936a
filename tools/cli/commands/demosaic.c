#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "commands/commands.h"
#include "console/progress.h"
#include "io/formats.h"
#include "pipeline/overlap.h"

typedef struct Arguments {
    CommonOptions common;
    const char *in, *out;
    MotioninterpDemosaicOptions options;
    MotioninterpSensorLevels levels;
    bool rescales; /* an option was given that is defined against full scale */
} Arguments;

typedef struct Run {
    MotioninterpContext *context;
    MotioninterpDemosaic *demosaic;
    VideoReader *reader;
    VideoWriter *writer;
    VideoInfo output;
    int64_t frames;
    bool input_failed;
} Run;

static const Choice patterns[] = {
    {"rggb", MOTIONINTERP_BAYER_RGGB},
    {"grbg", MOTIONINTERP_BAYER_GRBG},
    {"gbrg", MOTIONINTERP_BAYER_GBRG},
    {"bggr", MOTIONINTERP_BAYER_BGGR},
    {0},
};
static const Choice methods[] = {
    {"bilinear", MOTIONINTERP_DEMOSAIC_BILINEAR},
    {"mhc", MOTIONINTERP_DEMOSAIC_MHC},
    {"hq", MOTIONINTERP_DEMOSAIC_HQ},
    {0},
};
static const Choice layouts[] = {
    {"rgb", MOTIONINTERP_FORMAT_RGB},
    {"rgba", MOTIONINTERP_FORMAT_RGBA},
    {"bgra", MOTIONINTERP_FORMAT_BGRA},
    {"planar", MOTIONINTERP_FORMAT_RGB_PLANAR},
    {0},
};

static bool parse_gains(const char *text, void *target)
{
    MotioninterpSensorLevels *levels = target;
    float *const gains[] = {&levels->red_gain, &levels->green_gain, &levels->blue_gain};
    const char *at = text;
    for (size_t i = 0; i < COUNT(gains); i++) {
        char *end;
        *gains[i] = strtof(at, &end);
        const bool in_range = *gains[i] >= 1.0f / MOTIONINTERP_MAX_GAIN && *gains[i] <= MOTIONINTERP_MAX_GAIN;
        if (!in_range || *end != (i + 1 < COUNT(gains) ? ',' : '\0'))
            return fail_usage("--gains takes three numbers from 1/%d to %d, such as 2.1,1,1.6, not '%s'",
                              MOTIONINTERP_MAX_GAIN, MOTIONINTERP_MAX_GAIN, text);
        at = end + 1;
    }
    return true;
}

static void read_arguments(Arguments *arguments, int argc, char **argv)
{
    const Option options[] = {
        {"pattern", NULL, "The colours of the top left 2x2 samples, row by row. Required.",
         .integer = &arguments->options.pattern, .choices = patterns},
        {"method", NULL, "Speed against picture quality. Default: hq.", .integer = &arguments->options.method,
         .choices = methods},
        {"black-level", "N", "The sample value of no light. Default: 0.",
         .integer = &arguments->levels.black_level, .max = UINT16_MAX, .given = &arguments->rescales},
        {"white-level", "N", "The sample value at which the sensor clips. Default: the input's maximum.",
         .integer = &arguments->levels.white_level, .min = 1, .max = UINT16_MAX,
         .given = &arguments->rescales},
        {"gains", "R,G,B", "White balance: a factor for each colour. Default: 1,1,1.", .parse = parse_gains,
         .target = &arguments->levels, .given = &arguments->rescales},
        {"output-depth", "BITS", "Bits a sample of the output, 8 to 16. Default: those of the input.",
         .integer = &arguments->options.output_depth, .min = 8, .max = 16, .given = &arguments->rescales},
        {"layout", NULL, "The order of samples in raw output. Default: rgb, or what the extension says.",
         .integer = &arguments->options.output_format, .choices = layouts},
        {0},
    };
    const Usage usage = {
        .synopsis = "demosaic IN OUT --pattern rggb|grbg|gbrg|bggr [options]",
        .description = "Makes colour pictures from the raw frames of a Bayer sensor. IN is grey: PGM,\n"
                       "mono Y4M, raw frames, an image or numbered images. OUT is PPM, raw frames, images\n"
                       "or a video file. - is standard input or output.\n",
        .examples = "  motioninterp demosaic shot.pgm shot.ppm --pattern rggb\n"
                    "  motioninterp demosaic take.raw out/%04d.png --pattern grbg --size 4096x2160 \\\n"
                    "      --depth 12 --black-level 256 --gains 2.1,1,1.6 --output-depth 16\n",
        .options = options,
        .operands = {{"IN", &arguments->in}, {"OUT", &arguments->out}},
    };
    arguments->common.input.format = MOTIONINTERP_FORMAT_GRAY;
    arguments->common.input.turning = TURN_NEVER; /* turning the mosaic would change its pattern */
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT | TAKES_OUTPUT, &arguments->common, argc, argv);
}

static uint32_t layout_by_extension(const char *path)
{
    for (const Choice *layout = layouts; layout->name; layout++) {
        if (strcasecmp(file_extension(path), layout->name) == 0)
            return layout->value;
    }
    return MOTIONINTERP_FORMAT_RGB;
}

/* Completes the job's options from the input, and describes the output. */
static bool plan(Arguments *arguments, Run *run)
{
    const VideoInfo *source = video_reader_info(run->reader);
    if (source->format != MOTIONINTERP_FORMAT_GRAY)
        return fail(
            "%s is in colour (%s), but a Bayer mosaic has one sample a pixel: give a PGM, a mono Y4M, "
            "a grey image or raw frames",
            video_reader_name(run->reader), motioninterp_format_name(source->format));
    MotioninterpDemosaicOptions *options = &arguments->options;
    options->width = source->width;
    options->height = source->height;
    options->depth = source->depth;
    if (!options->output_depth)
        options->output_depth = source->depth;
    if (!options->output_format)
        options->output_format = layout_by_extension(arguments->out);
    if (arguments->rescales && !arguments->levels.white_level)
        arguments->levels.white_level = video_maxval(source);

    run->output = *source;
    run->output.format = options->output_format;
    run->output.depth = options->output_depth;
    run->output.maxval = arguments->rescales ? 0 : source->maxval;
    run->output.range = RANGE_FULL;
    run->output.matrix = MATRIX_UNKNOWN;
    return true;
}

static bool create_job(const Arguments *arguments, Run *run)
{
    run->context = context_open(&arguments->common.context);
    if (!run->context || !library_ok(run->context, motioninterp_demosaic_create(
                                                       run->context, &arguments->options, &run->demosaic)))
        return false;
    return motioninterp_demosaic_set_levels(run->demosaic, &arguments->levels) == MOTIONINTERP_OK ||
           fail_usage("%s", motioninterp_context_error(run->context));
}

static bool demosaic_frames(Run *run, ReadAhead *ahead, WriteBehind *behind)
{
    progress_start(run->output.frames);
    for (;;) {
        if (!read_ahead_is_ready(ahead) && !write_behind_flush(behind))
            return false;
        const MotioninterpPicture *mosaic;
        const ReadResult read = read_ahead_next(ahead, &mosaic, NULL);
        if (read != READ_FRAME) {
            run->input_failed = read == READ_FAILED;
            return run->frames > 0 ||
                   (!run->input_failed && fail("%s has no frames", video_reader_name(run->reader)));
        }
        const MotioninterpPicture *result = write_behind_picture(behind);
        if (!result || !library_ok(run->context, motioninterp_demosaic_run(run->demosaic, mosaic, result)) ||
            !write_behind_submit(behind, NULL))
            return false;
        progress_update(++run->frames);
    }
}

static bool convert(Run *run)
{
    WriteBehind *behind = write_behind_start(run->context, run->writer, &run->output);
    /* Holding two lets a frame travel to the GPU while the one before is in work. */
    ReadAhead *ahead = behind ? read_ahead_start(run->context, run->reader, 2) : NULL;
    const bool converted = ahead && demosaic_frames(run, ahead, behind);
    read_ahead_stop(ahead);
    return write_behind_stop(behind) && converted;
}

static bool write_output(Arguments *arguments, Run *run)
{
    arguments->common.output.copy_streams = true;
    run->writer = video_writer_open(arguments->out, &run->output, &arguments->common.output, run->reader);
    const bool ready = run->writer && create_job(arguments, run);
    const double started = seconds_now();
    if (!video_writer_close(run->writer, ready && convert(run)))
        return false;
    const double seconds = seconds_now() - started;
    note("%" PRId64 " %s of %ux%u at %u bits; %s backend, %s; %.2f s, %.1f frames a second", run->frames,
         run->frames == 1 ? "frame" : "frames", run->output.width, run->output.height, run->output.depth,
         context_backend_name(run->context), context_describe(run->context).name, seconds,
         (double)run->frames / seconds);
    if (run->input_failed)
        warning("the output has only the frames before the fault in the input");
    return !run->input_failed;
}

bool command_demosaic(int argc, char **argv)
{
    Arguments arguments = {.options = MOTIONINTERP_DEMOSAIC_OPTIONS(),
                           .levels = MOTIONINTERP_SENSOR_LEVELS()};
    read_arguments(&arguments, argc, argv);
    if (!arguments.options.pattern)
        return fail_usage("give --pattern rggb, grbg, gbrg or bggr: the colours of the sensor's top left 2x2 "
                          "samples, which the input does not state");
    if (!arguments_place_start_number(&arguments.common, arguments.in, arguments.out))
        return false;
    Run run = {.reader = video_reader_open(arguments.in, &arguments.common.input)};
    const bool written = run.reader && plan(&arguments, &run) && write_output(&arguments, &run);
    motioninterp_demosaic_destroy(run.demosaic);
    motioninterp_context_destroy(run.context);
    video_reader_close(run.reader);
    return written;
}

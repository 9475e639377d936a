#include <inttypes.h>
#include <string.h>

#include "args/rational.h"
#include "commands/commands.h"
#include "console/progress.h"
#include "image/comparison.h"
#include "io/container.h"
#include "pipeline/retime.h"
#include "pipeline/settings.h"

/* Far above any display and any slow motion, so that a slip of the finger does not fill the disk. */
enum { GREATEST_RATE = 100000, GREATEST_FACTOR = 10000 };

typedef struct Arguments {
    CommonOptions common;
    const char *in, *out;
    const char *fps;
    MotioninterpRational factor, slow;
    bool dedupe, allow_interlaced, has_range;
    RetimeJob job;
} Arguments;

static bool parse_range(const char *text, void *target)
{
    RetimeJob *job = target;
    const char *at = text;
    job->count = 0;
    if (scan_integer(&at, INT64_MAX / 8, &job->first) && *at++ == ':' &&
        (!*at || (scan_integer(&at, INT64_MAX / 8, &job->count) && job->count > 0 && !*at)))
        return true;
    return fail_usage("--range takes FIRST:COUNT with a count above 0, or FIRST: for all the rest, not '%s'",
                      text);
}

static void read_arguments(Arguments *arguments, int argc, char **argv)
{
    RetimeJob *job = &arguments->job;
    const Option options[] = {
        {"fps", "RATE",
         "Output frames a second, up to 100000: 60, 60000/1001, or 59.94, which means the same.",
         .text = &arguments->fps},
        {"factor", "K", "K times the frame rate: 2, 2.5 or 5/2, up to 10000.", .parse = parse_factor,
         .target = &arguments->factor},
        {"slow", "K", "Slow motion: K times as long at the same frame rate, without sound.",
         .parse = parse_factor, .target = &arguments->slow},
        {"preset", NULL, "Speed against picture quality. Default: balanced.", .integer = &job->options.preset,
         .choices = presets},
        {"set", "KEY=VALUE:...",
         "Settings on top of the preset, with the names and values of FFmpeg's minterpolate.",
         .parse = parse_settings, .target = &job->options},
        {"dedupe", NULL, "Replace repeated frames by real in-between frames.", .flag = &arguments->dedupe},
        {"range", "FIRST:COUNT",
         "Only these output frames, counted from 0, without sound. Ranges join into exactly the "
         "frames of a whole run.",
         .parse = parse_range, .target = job, .given = &arguments->has_range},
        {"compare", NULL, "Write the source (left) and the result (right) side by side.",
         .flag = &job->compare},
        ALLOW_INTERLACED_OPTION(&arguments->allow_interlaced),
        {0},
    };
    const Usage usage = {
        .synopsis = "interpolate IN OUT (--fps RATE | --factor K | --slow K) [options]",
        .description = "Changes the frame rate by following the motion between frames. IN and OUT are\n"
                       "video files, Y4M, raw frames or numbered images; - is standard input or output.\n"
                       "Sound, subtitles, chapters and colour tags carry over.\n",
        .examples = "  motioninterp interpolate holiday.mp4 smooth.mp4 --fps 60\n"
                    "  motioninterp interpolate jump.mov slow.mp4 --slow 4 --preset best\n"
                    "  motioninterp interpolate anime.mkv out.mkv --factor 2 --dedupe --encoder libx265\n"
                    "  motioninterp interpolate in/%04d.png out/%04d.png --factor 2\n"
                    "  ffmpeg -i in.mp4 -f yuv4mpegpipe - | motioninterp interpolate - out.y4m --fps 50\n",
        .options = options,
        .operands = {{"IN", &arguments->in}, {"OUT", &arguments->out}},
    };
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT | TAKES_OUTPUT, &arguments->common, argc, argv);
    job->options.dedupe |= arguments->dedupe;
}

static bool check_rate(MotioninterpRational rate)
{
    return rate.num <= (int64_t)GREATEST_RATE * rate.den ||
           fail_usage("%.10g frames a second are too many; the greatest output rate is %d",
                      rational_value(rate), GREATEST_RATE);
}

static bool check_factor(double factor)
{
    return factor <= GREATEST_FACTOR ||
           fail_usage("%.10g output frames for each source frame are too many; the greatest factor is %d",
                      factor, GREATEST_FACTOR);
}

static MotioninterpRational given_multiple(const Arguments *arguments)
{
    return arguments->slow.num ? arguments->slow : arguments->factor;
}

static bool check_rate_options(Arguments *arguments)
{
    MotioninterpRational *rate = &arguments->job.options.output_rate;
    const int given = (arguments->fps != NULL) + (rate->num != 0) + (arguments->factor.num != 0) +
                      (arguments->slow.num != 0);
    if (given != 1)
        return fail_usage("give %s of --fps RATE, --factor K and --slow K%s", given ? "only one" : "one",
                          rate->num ? "; fps= in --set counts as --fps" : "");
    if (given_multiple(arguments).num)
        return check_factor(rational_value(given_multiple(arguments)));
    if ((arguments->fps && !parse_rate(arguments->fps, rate)) || !check_rate(*rate))
        return false;
    if (1001 % rate->den == 0 && rate->den > 1 && !(arguments->fps && strchr(arguments->fps, '/')))
        note("%.5g fps is taken as %" PRId64 "/1001.", rational_value(*rate),
             (int64_t)rate->num * (1001 / rate->den));
    return true;
}

/* Sets the interpolator's clock, and the rate that the output states. */
static bool choose_rates(Arguments *arguments, const VideoInfo *source)
{
    RetimeJob *job = &arguments->job;
    MotioninterpInterpolatorOptions *options = &job->options;
    const char *name = video_reader_name(job->reader);
    options->time_base = source->time_base;
    options->input_rate = source->rate;
    if (options->output_rate.num) {
        job->output.rate = options->output_rate;
        if (source->rate.num)
            return check_factor(rational_value(options->output_rate) / rational_value(source->rate));
        return source->time_base.num ||
               fail_usage(
                   "%s states no frame rate: give the input rate with --input-rate RATE, or use --factor K",
                   name);
    }
    /* Any rate gives the same frames; this one keeps `max_gap` meaningful. */
    if (!source->rate.num)
        options->input_rate = (MotioninterpRational){ASSUMED_RATE, 1};
    const MotioninterpRational multiple = given_multiple(arguments);
    if (!rational_multiply(options->input_rate, multiple, &options->output_rate))
        return fail_usage("%d/%d times the %d/%d fps of %s is no fraction of 32-bit numbers; give --fps",
                          multiple.num, multiple.den, options->input_rate.num, options->input_rate.den, name);
    if (!source->rate.num || arguments->slow.num)
        return true;
    job->output.rate = options->output_rate;
    return check_rate(job->output.rate);
}

static bool open_output(Arguments *arguments)
{
    RetimeJob *job = &arguments->job;
    const VideoInfo *source = video_reader_info(job->reader);
    job->output = *source;
    settings_take_shape(&job->options, source);
    if (!check_progressive(job->reader, arguments->allow_interlaced) ||
        (job->compare && !comparison_info(source, &job->output)) || !choose_rates(arguments, source))
        return false;
    if (source->interlace != '?')
        job->output.interlace = 'p';

    OutputOptions output = arguments->common.output;
    output.first_frame = job->first;
    output.ends_early = job->count > 0;
    output.copy_streams = !arguments->slow.num && !arguments->has_range && !arguments->common.input.rate.num;
    job->writer = video_writer_open(arguments->out, &job->output, &output, job->reader);
    if (job->writer && !output.copy_streams && container_has_other_streams(job->reader))
        note("Sound, subtitles and chapters are left out: %s.",
             arguments->has_range ? "add them when you join the ranges"
                                  : "they would not keep time with the picture");
    return job->writer != NULL;
}

static void summarise(const Arguments *arguments, const RetimeResult *result, double seconds)
{
    MotioninterpContext *context = arguments->job.context;
    note("%" PRId64 " frames in, %" PRId64 " out; cuts: %" PRId64 ", repeats: %" PRId64
         "; %s backend, %s; %.2f s, %.1f frames a second",
         result->read, result->written, result->cuts, result->repeats, context_backend_name(context),
         context_describe(context).name, seconds, (double)result->written / seconds);
    if (arguments->has_range && result->written == 0)
        warning("the range starts after the end of the output, so it has no frames");
}

static bool convert(Arguments *arguments)
{
    RetimeJob *job = &arguments->job;
    job->context = context_open(&arguments->common.context);
    const double started = seconds_now();
    RetimeResult result = {0};
    const bool kept = video_writer_close(job->writer, job->context && retime(job, &result));
    if (kept)
        summarise(arguments, &result, seconds_now() - started);
    if (kept && result.input_failed)
        warning("the output has only the %" PRId64 " frames that could be made from the readable input",
                result.written);
    motioninterp_context_destroy(job->context);
    return kept && !result.input_failed;
}

bool command_interpolate(int argc, char **argv)
{
    Arguments arguments = {.job.options = MOTIONINTERP_INTERPOLATOR_OPTIONS()};
    read_arguments(&arguments, argc, argv);
    if (!check_rate_options(&arguments) ||
        !arguments_place_start_number(&arguments.common, arguments.in, arguments.out))
        return false;
    if (!arguments.job.compare && container_holds_rotation(arguments.out, &arguments.common.output))
        arguments.common.input.turning = TURN_UNLESS_RESTATED;
    arguments.job.reader = video_reader_open(arguments.in, &arguments.common.input);
    const bool converted = arguments.job.reader && open_output(&arguments) && convert(&arguments);
    video_reader_close(arguments.job.reader);
    return converted;
}

#include "commands/interpolate_request.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "args/rational.h"
#include "pipeline/settings.h"

enum {
    /* Far above any display and any slow motion, so that a slip of the finger does not fill the disk. */
    GREATEST_RATE = 100000,
    GREATEST_FACTOR = 10000,
    GREATEST_SOUND_FACTOR = 100,
};

static const Choice sound_modes[] = {
    {"drop", SOUND_DROP}, {"stretch", SOUND_STRETCH}, {"tape", SOUND_TAPE}, {0}};

/* What is typed, and needs another look. */
typedef struct Typed {
    const char *fps;
    bool dedupe, has_shutter;
    double shutter;
} Typed;

static bool parse(Request *request, Typed *typed, int argc, char **argv)
{
    const Option options[] = {
        {"fps", "RATE",
         "Output frames a second, up to 100000: 60, 60000/1001, or 59.94, which means the same.",
         .text = &typed->fps},
        {"factor", "K", "K times the frame rate: 2, 2.5 or 5/2, up to 10000.", .parse = parse_factor,
         .target = &request->factor},
        {"slow", "K", "Slow motion: K times as long.", .parse = parse_factor, .target = &request->slow},
        {"ramp", "T=SPEED,...", "The speed at times of the source, changing evenly between them: 0=1,2=0.25.",
         .parse = parse_ramp, .target = &request->speeds, .given = &request->has_ramp},
        {"audio", NULL,
         "At another speed, sound is left out (the default), keeps its pitch, or changes it as a tape does.",
         .integer = &request->sound, .choices = sound_modes, .given = &request->has_sound_mode},
        {"shutter", "DEGREES", "Motion blur, as by a shutter of up to 360 degrees; film has 180.",
         .number = &typed->shutter, .max = 360, .given = &typed->has_shutter},
        {"loop", NULL, "Draw from the last frame into the first.", .flag = &request->loops},
        {"preset", NULL, "Speed against picture quality. Default: balanced.",
         .integer = &request->options.preset, .choices = presets},
        {"set", "KEY=VALUE:...",
         "Settings on top of the preset, with the names and values of FFmpeg's minterpolate.",
         .parse = parse_settings, .target = &request->options},
        {"dedupe", NULL,
         "Replace repeated frames and drawings by real in-between frames. --set takes max_repeats (3) and "
         "repeat_threshold (0.6).",
         .flag = &typed->dedupe},
        {"cuts", "FILE", "The first frames of shots, as numbers from 0 or as times, in place of detection.",
         .text = &request->cuts_path},
        {"write-cuts", "FILE", "Write the cuts in that form.", .text = &request->found_cuts_path},
        {"denoise", NULL, "Remove noise first, as the command denoise does.", .flag = &request->denoises},
        {"deinterlace", NULL, "Look for fields although the input is not flagged interlaced.",
         .flag = &request->deinterlaces},
        {"allow-interlaced", NULL, "Treat interlaced video as whole frames instead of deinterlacing it.",
         .flag = &request->allows_interlaced},
        ORDER_OPTIONS(&request->order),
        {0},
    };
    const Usage usage = {
        .synopsis = "interpolate IN OUT (--fps RATE | --factor K | --slow K | ...) [options]",
        .description = "Changes the frame rate or the speed by following the motion between frames. IN\n"
                       "and OUT are video files, Y4M, raw frames or numbered images; - is standard input\n"
                       "or output. Sound, subtitles, chapters and colour tags carry over. Interlaced\n"
                       "video is deinterlaced first, and telecined film gets its own frames back.\n",
        .examples = "  motioninterp interpolate holiday.mp4 smooth.mp4 --fps 60\n"
                    "  motioninterp interpolate jump.mov slow.mp4 --slow 4 --fps 60 --audio stretch\n"
                    "  motioninterp interpolate run.mp4 ramp.mp4 --start 8 --ramp 10=1,11=0.25\n"
                    "  motioninterp interpolate game.mkv film.mkv --fps 24 --shutter 180\n"
                    "  motioninterp interpolate anime.mkv out.mkv --factor 2 --dedupe --encoder libx265\n"
                    "  motioninterp interpolate dvd.vob smooth.mkv --fps 60 --denoise\n"
                    "  motioninterp interpolate clips/*.mp4 --output-dir smooth --fps 60\n"
                    "  motioninterp interpolate in/%04d.png out/%04d.png --factor 2\n"
                    "  ffmpeg -i in.mp4 -f yuv4mpegpipe - | motioninterp interpolate - out.y4m --fps 50\n",
        .options = options,
    };
    return order_read(&request->order, usage, argc, argv);
}

static bool check_cut_files(const Request *request)
{
    const OperandList *files = &request->order.files;
    if (request->order.output_dir)
        return (!request->cuts_path && !request->found_cuts_path) ||
               fail_usage("a list of cuts belongs to one input, and cannot go with --output-dir");
    if (request->cuts_path && strcmp(request->cuts_path, "-") == 0 && strcmp(files->texts[0], "-") == 0)
        return fail_usage("the video and --cuts cannot both come from standard input");
    return !request->found_cuts_path || strcmp(request->found_cuts_path, files->texts[1]) != 0 ||
           fail_usage("the video and --write-cuts cannot both go to %s", files->texts[1]);
}

bool check_output_rate(MotioninterpRational rate)
{
    return rate.num <= (int64_t)GREATEST_RATE * rate.den ||
           fail_usage("%.10g frames a second are too many; the greatest output rate is %d",
                      rational_value(rate), GREATEST_RATE);
}

bool check_factor(double factor)
{
    return factor <= GREATEST_FACTOR ||
           fail_usage("%.10g output frames for each source frame are too many; the greatest factor is %d",
                      factor, GREATEST_FACTOR);
}

static bool is_trimmed(const Request *request)
{
    return request->order.start > 0 || isfinite(request->order.end);
}

static bool check_rate(Request *request, const char *fps)
{
    MotioninterpRational *rate = &request->options.output_rate;
    const int given = (fps != NULL) + (rate->num != 0) + (request->factor.num != 0);
    if (given > 1)
        return fail_usage("give only one of --fps RATE and --factor K%s",
                          rate->num ? "; fps= in --set counts as --fps" : "");
    if (request->factor.num)
        return check_factor(rational_value(request->factor));
    if (!given)
        return request->slow.num || request->has_ramp || request->options.shutter > 0 ||
               request->options.dedupe || request->denoises || request->deinterlaces || is_trimmed(request) ||
               request->found_cuts_path ||
               fail_usage("give one of --fps RATE, --factor K, --slow K and --ramp T=SPEED,...");
    if ((fps && !parse_rate(fps, rate)) || !check_output_rate(*rate))
        return false;
    if (1001 % rate->den == 0 && rate->den > 1 && !(fps && strchr(fps, '/')))
        note("%.5g fps is taken as %" PRId64 "/1001.", rational_value(*rate),
             (int64_t)rate->num * (1001 / rate->den));
    return true;
}

static bool check_times(Request *request)
{
    if (request->has_ramp && request->slow.num)
        return fail_usage("give only one of --slow and --ramp; a ramp states its speeds itself");
    if (!request->has_ramp)
        speeds_set_constant(&request->speeds, request->slow.num ? 1 / rational_value(request->slow) : 1);
    return !request->slow.num || check_factor(rational_value(request->slow));
}

static bool check_sound(Request *request)
{
    const Speeds *speeds = &request->speeds;
    if (!request->has_sound_mode)
        request->sound = speeds_are_normal(speeds) ? SOUND_KEEP : SOUND_DROP;
    if (request->sound == SOUND_KEEP || request->sound == SOUND_DROP)
        return true;
    if (request->order.range || request->order.common.input.rate.num)
        return fail_usage("with %s the output has no sound, so --audio cannot keep it",
                          request->order.range ? "--range" : "--input-rate");
    return (speeds->slowest * GREATEST_SOUND_FACTOR >= 1 && speeds->fastest <= GREATEST_SOUND_FACTOR) ||
           fail_usage("sound can follow speeds from 1/%d to %d; leave out --audio", GREATEST_SOUND_FACTOR,
                      GREATEST_SOUND_FACTOR);
}

static bool read_cuts(Request *request)
{
    if (request->cuts_path && !cut_list_read(request->cuts_path, &request->cuts))
        return false;
    if (request->cuts_path)
        request->options.scd = MOTIONINTERP_SCD_NONE;
    request->order.common.input.numbers_frames = request->cuts.frames.count || request->found_cuts_path;
    return true;
}

bool request_read(Request *request, int argc, char **argv)
{
    request->options = (MotioninterpInterpolatorOptions)MOTIONINTERP_INTERPOLATOR_OPTIONS();
    Typed typed = {0};
    if (!parse(request, &typed, argc, argv))
        return false;
    request->options.dedupe |= typed.dedupe;
    if (typed.has_shutter)
        request->options.shutter = typed.shutter;
    if (request->deinterlaces && request->allows_interlaced)
        return fail_usage(
            "give only one of --deinterlace and --allow-interlaced, which takes frames as they are");
    return check_cut_files(request) && check_rate(request, typed.fps) && check_times(request) &&
           check_sound(request) && read_cuts(request);
}

void request_free(Request *request)
{
    order_free(&request->order);
    cut_list_free(&request->cuts);
}

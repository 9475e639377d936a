#include "motioninterp_options.h"

#include <math.h>

#include <libavutil/bprint.h>
#include <libavutil/parseutils.h>
#include <motioninterp/motioninterp.h>

#include "motioninterp_compat.h"

/* FFmpeg lists a filter's options without running any of its code, so these tables repeat what
 * motioninterp_filter_option() says. tests/bindings/ffmpeg compares the two. */

#define FLAGS (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_FILTERING_PARAM)
/* clang-format off */
#define OPTION(name, type, unset, least, most, unit, help) \
    {#name, help, offsetof(Options, name), AV_OPT_TYPE_##type, {unset}, least, most, FLAGS, unit}
#define CHOICE(name, last, help) OPTION(name, INT, .i64 = UNSET, UNSET, last, #name, help)
#define SWITCH(name, help) OPTION(name, BOOL, .i64 = UNSET, UNSET, 1, NULL, help)
#define INTEGER(name, most, help) OPTION(name, INT, .i64 = UNSET, UNSET, most, NULL, help)
#define NUMBER(name, most, help) OPTION(name, DOUBLE, .dbl = NAN, 0, most, NULL, help)
#define WORD(name, word, value, help) {word, help, 0, AV_OPT_TYPE_CONST, {.i64 = (value)}, 0, 0, FLAGS, #name}

#define BACKEND_OPTIONS \
    OPTION(backend, INT, .i64 = MOTIONINTERP_BACKEND_AUTO, 0, MOTIONINTERP_BACKEND_CUDA, "backend", \
           "Where software frames are processed; all give the same bytes"), \
    WORD(backend, "auto", MOTIONINTERP_BACKEND_AUTO, "CUDA if it works, else the CPU"), \
    WORD(backend, "cpu", MOTIONINTERP_BACKEND_CPU, "with as many threads as -filter_threads or threads allows"), \
    WORD(backend, "cuda", MOTIONINTERP_BACKEND_CUDA, "never falls back"), \
    OPTION(device, INT, .i64 = 0, 0, INT_MAX, NULL, "The GPU for software frames; CUDA frames stay on theirs")
/* clang-format on */

const AVOption ff_motioninterp_interpolator_options[] = {
    OPTION(fps, STRING, .str = "60", 0, 0, NULL, "Output frames a second"),
    CHOICE(mi_mode, 2, "How new frames are made: by repeating, by blending, or by motion (the default)"),
    WORD(mi_mode, "dup", 0, "the nearer source frame"),
    WORD(mi_mode, "blend", 1, "a cross-fade"),
    WORD(mi_mode, "mci", 2, "drawn along the motion"),
    CHOICE(mc_mode, 1,
           "Overlapped blocks with fixed weights, or weighted by how well they match (the default)"),
    WORD(mc_mode, "obmc", 0, "fixed weights"),
    WORD(mc_mode, "aobmc", 1, "adaptive weights"),
    CHOICE(me_mode, 1, "Search from each frame into the other (the default), or from the middle into both"),
    WORD(me_mode, "bidir", 0, "from each frame"),
    WORD(me_mode, "bilat", 1, "from the middle"),
    CHOICE(me, 9, "The whole-pixel search; by default, small exhaustive windows down a pyramid"),
    WORD(me, "esa", 1, "exhaustive"),
    WORD(me, "tss", 2, "three-step"),
    WORD(me, "tdls", 3, "2D logarithmic"),
    WORD(me, "ntss", 4, "new three-step"),
    WORD(me, "fss", 5, "four-step"),
    WORD(me, "ds", 6, "diamond"),
    WORD(me, "hexbs", 7, "hexagon"),
    WORD(me, "epzs", 8, "enhanced predictive zonal"),
    WORD(me, "umh", 9, "uneven multi-hexagon"),
    INTEGER(mb_size, 16, "Block size in pixels; by default it grows with the picture"),
    INTEGER(search_param, MOTIONINTERP_MAX_SEARCH_PARAM,
            "Reach of the whole-pixel search in pixels; without me it selects epzs"),
    SWITCH(vsbmc, "Split blocks at motion boundaries"),
    CHOICE(scd, 2,
           "Find scene cuts by the plain difference of the frames, or by what motion cannot explain (the "
           "default)"),
    WORD(scd, "none", 0, "there are no cuts"),
    WORD(scd, "fdiff", 1, "by the difference; the default with dup, blend or scd_threshold"),
    WORD(scd, "motion", 2, "by what motion cannot explain"),
    NUMBER(scd_threshold, 100, "The difference in percent at which fdiff sees a cut; 10 by default"),
    CHOICE(preset, 2, "Speed against picture quality; balanced by default"),
    WORD(preset, "balanced", 0, NULL),
    WORD(preset, "fast", 1, NULL),
    WORD(preset, "best", 2, NULL),
    INTEGER(levels, 10, "Most pyramid levels; by default all that fit"),
    INTEGER(subpel, 16, "Vector steps in a pixel; 16 by default"),
    SWITCH(lookahead, "Wait for later frames and follow curved motion"),
    SWITCH(dedupe, "Replace repeated frames by in-between frames; off by default"),
    NUMBER(max_gap, INFINITY,
           "Seconds beyond which two frames are not mixed; by default 2, or four frames if that is longer"),
    NUMBER(shutter, 360, "Motion blur as a shutter angle in degrees; 0 by default"),
    INTEGER(max_repeats, MOTIONINTERP_MAX_REPEATS,
            "For dedupe, the longest run of repeats that is replaced; 3 by default"),
    NUMBER(repeat_threshold, 100, "For dedupe, by how many percent a repeat may differ; 0.6 by default"),
    SWITCH(cadence, "For dedupe, give even times back to film that was padded by repeats; on by default"),
    BACKEND_OPTIONS,
    {0},
};

const AVOption ff_motioninterp_denoiser_options[] = {
    NUMBER(sigma, MOTIONINTERP_MAX_SIGMA, "The RMS of the noise in 8-bit levels; by default it is measured"),
    NUMBER(strength, MOTIONINTERP_MAX_DENOISE_STRENGTH,
           "The noise counts as this many times as strong; 1 by default"),
    CHOICE(preset, 2, "Speed against picture quality; best by default"),
    WORD(preset, "fast", 1, NULL),
    WORD(preset, "best", 2, NULL),
    BACKEND_OPTIONS,
    {0},
};

const AVOption ff_motioninterp_deinterlacer_options[] = {
    CHOICE(mode, 2, "What the source holds: interlaced video (the default), telecined film, or either"),
    WORD(mode, "video", MOTIONINTERP_DEINTERLACE_VIDEO, "each field shows an instant of its own"),
    WORD(mode, "film", MOTIONINTERP_DEINTERLACE_FILM, "inverse telecine of 3:2 or 2:2"),
    WORD(mode, "auto", MOTIONINTERP_DEINTERLACE_AUTO, "either or both, at a variable rate"),
    CHOICE(rate, 1, "Make a frame of each field (the default) or of each source frame"),
    WORD(rate, "field", MOTIONINTERP_RATE_FIELD, "twice the source's rate"),
    WORD(rate, "frame", MOTIONINTERP_RATE_FRAME, "the source's rate"),
    CHOICE(order, 2, "Which field is the earlier; by default, as each frame is flagged"),
    WORD(order, "auto", 0, "as flagged; in the mode video, progressive frames stay as they are"),
    WORD(order, "top", 1, "in all frames"),
    WORD(order, "bottom", 2, "in all frames"),
    CHOICE(preset, 2, "Speed against picture quality; best by default"),
    WORD(preset, "fast", 1, NULL),
    WORD(preset, "best", 2, NULL),
    CHOICE(pulldown, 3,
           "What film and auto assume where too little moves to tell; by default 32, or 22 below 27 frames "
           "a second"),
    WORD(pulldown, "auto", 0, "by the source's rate"),
    WORD(pulldown, "32", 1, "film at 4/5 of the source's rate"),
    WORD(pulldown, "22", 2, "film at the source's rate"),
    WORD(pulldown, "none", 3, "video"),
    BACKEND_OPTIONS,
    {0},
};

/* printf's %f would follow the locale of the program that libavfilter is in. */
static void append_number(AVBPrint *text, const char *name, double value)
{
    enum { MILLION = 1000000 };
    const double endless = 1e9; /* only max_gap gets there, after 30 years */
    if (value >= endless) {
        av_bprintf(text, "%s=inf:", name);
    } else if (!isnan(value)) {
        const long long millionths = llround(value * MILLION);
        av_bprintf(text, "%s=%lld.%06lld:", name, millionths / MILLION, millionths % MILLION);
    }
}

/* The library numbers the choices as the tables do. */
char *ff_motioninterp_settings(const Options *options)
{
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (const AVOption *option = options->class->option; option->name; option++) {
        const void *value = (const char *)options + option->offset;
        if (option->offset < (int)offsetof(Options, preset))
            continue;
        if (option->type == AV_OPT_TYPE_DOUBLE)
            append_number(&text, option->name, *(const double *)value);
        else if (*(const int *)value != UNSET)
            av_bprintf(&text, "%s=%d:", option->name, *(const int *)value);
    }
    char *settings = NULL;
    if (av_bprint_is_complete(&text))
        av_bprint_finalize(&text, &settings);
    else
        av_bprint_finalize(&text, NULL);
    return settings;
}

int ff_motioninterp_parse_rate(void *log, const char *text, AVRational *rate)
{
    MotioninterpRational ours;
    MotioninterpMessage error;
    if (motioninterp_rate_parse(text, &ours, &error) == MOTIONINTERP_OK) {
        *rate = (AVRational){ours.num, ours.den};
        return 0;
    }
    if (text && av_parse_video_rate(rate, text) >= 0)
        return 0;
    av_log(log, AV_LOG_ERROR, "fps: %s\n", error.text);
    return AVERROR(EINVAL);
}

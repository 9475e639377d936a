#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands/adm_report.h"
#include "commands/commands.h"
#include "console/progress.h"
#include "image/samples.h"
#include "pipeline/overlap.h"

enum { REFERENCE, DISTORTED, CLIPS };

typedef struct Scoring {
    const char *paths[CLIPS];
    CommonOptions common;
    MotioninterpAdmOptions options;
    AdmReport report;

    VideoReader *readers[CLIPS];
    ReadAhead *ahead[CLIPS];
    MotioninterpContext *context;
    MotioninterpAdm *adm;
} Scoring;

enum { MODEL_V0, MODEL_V1 };

static const Choice models[] = {{"v0", MODEL_V0}, {"v1", MODEL_V1}, {0}};
static const Choice csf_modes[] = {{"0", MOTIONINTERP_ADM_CSF_FORMULA},
                                   {"2", MOTIONINTERP_ADM_CSF_TABLE_2},
                                   {"3", MOTIONINTERP_ADM_CSF_TABLE_3},
                                   {0}};

/* libvmaf keeps six digits of an option, so the same command line gives the same scores only if we do. */
static double given_or(double given, double otherwise)
{
    if (isnan(given))
        return otherwise;
    char text[32];
    (void)snprintf(text, sizeof text, "%g", (float)given);
    return strtod(text, NULL);
}

static void apply_model(MotioninterpAdmOptions *options, uint32_t model, bool has_csf_mode)
{
    const MotioninterpAdmOptions v0 = {.noise_weight = 0.03125, .detail_weight = 0.5};
    const MotioninterpAdmOptions v1 = {MOTIONINTERP_ADM_VMAF_V1};
    const MotioninterpAdmOptions *base = model == MODEL_V1 ? &v1 : &v0;
    options->csf_mode = has_csf_mode ? options->csf_mode : base->csf_mode;
    options->view_distance = given_or(options->view_distance, base->view_distance);
    options->gain_limit = given_or(options->gain_limit, base->gain_limit);
    options->noise_weight = given_or(options->noise_weight, base->noise_weight);
    options->detail_weight = given_or(options->detail_weight, base->detail_weight);
    options->adm3_floor = given_or(options->adm3_floor, base->adm3_floor);
}

static bool parse(Scoring *scoring, int argc, char **argv)
{
    MotioninterpAdmOptions *adm = &scoring->options;
    *adm = (MotioninterpAdmOptions)MOTIONINTERP_ADM_OPTIONS(.aim = 1, .literal_weights = 1);
    adm->view_distance = adm->gain_limit = adm->noise_weight = adm->detail_weight = adm->adm3_floor = NAN;
    bool json = false, csv = false, has_csf_mode = false;
    uint32_t model = MODEL_V0;
    const Option options[] = {
        {"json", NULL, "Print every frame's scores and their means, in libvmaf's layout.", .flag = &json},
        {"csv", NULL, "Print a line of scores for every frame.", .flag = &csv},
        {"model", NULL, "Take the defaults below from this generation of VMAF models. Default: v0.",
         .integer = &model, .choices = models},
        {"gain-limit", "G",
         "How far enhanced contrast counts as detail, 1 to 100. Default: 100; v1 and NEG: 1.",
         .number = &adm->gain_limit, .min = 1, .max = 100},
        {"view-dist", "D", "The viewer's distance in display heights, 0.75 to 24. Default: 3.",
         .number = &adm->view_distance, .min = 0.75, .max = 24},
        {"display-height", "H", "In pixels, up to 4320; D times H must be at least 3240. Default: 1080.",
         .integer = &adm->display_height, .min = 1, .max = 4320},
        {"csf-mode", NULL, "Contrast sensitivity by formula (0) or from a table. Default: 0; v1: 2.",
         .integer = &adm->csf_mode, .choices = csf_modes, .given = &has_csf_mode},
        {"noise-weight", "W", "Added to both sides of each ratio, 0 to 1500. Default: 0.03125; v1: 0.02.",
         .number = &adm->noise_weight, .max = 1500},
        {"detail-weight", "W", "The share of adm2 in adm3, 0 to 1. Default: 0.5; v1: 0.7.",
         .number = &adm->detail_weight, .max = 1},
        {"adm3-floor", "F", "The least adm3, 0 to 1. Default: 0; v1: 0.5.", .number = &adm->adm3_floor,
         .max = 1},
        {0},
    };
    const Usage usage = {
        .synopsis = "adm REF DIS [options]",
        .description = "Measures how much of the detail of REF survives in DIS, frame by frame, from\n"
                       "luma. adm2 is 1 if all of it does; aim is 0 if nothing visible was added; adm3\n"
                       "combines them. The scores equal those of libvmaf 3.2.0's scalar code.\n",
        .examples = "  motioninterp adm master.y4m encoded.mp4\n"
                    "  motioninterp adm master.y4m encoded.mp4 --model v1 --json > scores.json\n",
        .options = options,
        .operands = {{"REF", &scoring->paths[REFERENCE]}, {"DIS", &scoring->paths[DISTORTED]}},
    };
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT, &scoring->common, argc, argv);
    apply_model(adm, model, has_csf_mode);
    scoring->report.style = json ? ADM_JSON : csv ? ADM_CSV : ADM_SUMMARY;
    if (json && csv)
        return fail_usage("give --json or --csv, not both");
    if (strcmp(scoring->paths[REFERENCE], "-") == 0 && strcmp(scoring->paths[DISTORTED], "-") == 0)
        return fail_usage("only one of REF and DIS can be standard input");
    return true;
}

static bool check_clip(const VideoReader *reader)
{
    const VideoInfo *info = video_reader_info(reader);
    if (format_is_rgb(info->format))
        return fail("%s is RGB, and ADM reads luma: convert it to YUV or grey first",
                    video_reader_name(reader));
    if (info->width < MOTIONINTERP_ADM_MIN_SIDE || info->height < MOTIONINTERP_ADM_MIN_SIDE)
        return fail("%s is %ux%u, and ADM needs at least %dx%d pixels", video_reader_name(reader),
                    info->width, info->height, MOTIONINTERP_ADM_MIN_SIDE, MOTIONINTERP_ADM_MIN_SIDE);
    return true;
}

/* Luma is seen as a grey picture, so the clips' chroma may differ. Only P010 and its like store it otherwise.
 */
static uint32_t luma_format(const VideoInfo *info)
{
    return info->format == MOTIONINTERP_FORMAT_NV12 && info->depth > 8 ? info->format
                                                                       : MOTIONINTERP_FORMAT_GRAY;
}

static bool check_match(VideoReader *const readers[CLIPS])
{
    const VideoInfo *a = video_reader_info(readers[REFERENCE]), *b = video_reader_info(readers[DISTORTED]);
    const char *a_name = video_reader_name(readers[REFERENCE]),
               *b_name = video_reader_name(readers[DISTORTED]);
    if (a->width != b->width || a->height != b->height || a->depth != b->depth ||
        luma_format(a) != luma_format(b))
        return fail("the clips do not match: %s is %ux%u %s at %u bits, but %s is %ux%u %s at %u bits",
                    a_name, a->width, a->height, motioninterp_format_name(a->format), a->depth, b_name,
                    b->width, b->height, motioninterp_format_name(b->format), b->depth);
    if (video_maxval(a) != video_maxval(b))
        return fail("the clips do not match: white is %u in %s, but %u in %s", video_maxval(a), a_name,
                    video_maxval(b), b_name);
    if (a->rate.den && b->rate.den &&
        (int64_t)a->rate.num * b->rate.den != (int64_t)b->rate.num * a->rate.den)
        warning("%s has %.6g frames a second and %s has %.6g; frames are paired by number, not by time",
                a_name, (double)a->rate.num / a->rate.den, b_name, (double)b->rate.num / b->rate.den);
    return true;
}

static bool open_clips(Scoring *scoring)
{
    for (int i = 0; i < CLIPS; i++) {
        scoring->readers[i] = video_reader_open(scoring->paths[i], &scoring->common.input);
        if (!scoring->readers[i] || !check_clip(scoring->readers[i]))
            return false;
    }
    return check_match(scoring->readers);
}

static bool start_scorer(Scoring *scoring)
{
    const VideoInfo *info = video_reader_info(scoring->readers[REFERENCE]);
    scoring->options.format = luma_format(info);
    scoring->options.depth = info->depth;
    scoring->options.width = info->width;
    scoring->options.height = info->height;
    scoring->context = context_open(&scoring->common.context);
    if (!scoring->context)
        return false;
    const MotioninterpStatus status =
        motioninterp_adm_create(scoring->context, &scoring->options, &scoring->adm);
    if (status == MOTIONINTERP_ERR_ARGUMENT) /* the clips are checked, so the options contradict each other */
        return fail_usage("%s", motioninterp_context_error(scoring->context));
    if (!library_ok(scoring->context, status))
        return false;
    for (int i = 0; i < CLIPS; i++) {
        scoring->ahead[i] = read_ahead_start(scoring->context, scoring->readers[i], 1);
        if (!scoring->ahead[i])
            return false;
    }
    progress_start(info->frames);
    return true;
}

static ReadResult read_pair(Scoring *scoring, int64_t frame, MotioninterpPicture pair[CLIPS])
{
    ReadResult results[CLIPS];
    for (int i = 0; i < CLIPS; i++) {
        const MotioninterpPicture *picture;
        results[i] = read_ahead_next(scoring->ahead[i], &picture, NULL);
        if (results[i] == READ_END && frame == 0)
            fail("%s has no frames", video_reader_name(scoring->readers[i]));
        if (results[i] == READ_FAILED || (results[i] == READ_END && frame == 0))
            return READ_FAILED;
        if (results[i] == READ_FRAME) {
            pair[i] = *picture;
            pair[i].format = scoring->options.format;
        }
    }
    if (results[REFERENCE] == results[DISTORTED])
        return results[REFERENCE];
    const int shorter = results[REFERENCE] == READ_END ? REFERENCE : DISTORTED;
    warning("%s ends after %" PRId64 " frame%s; the rest of %s is not scored",
            video_reader_name(scoring->readers[shorter]), frame, frame == 1 ? "" : "s",
            video_reader_name(scoring->readers[!shorter]));
    return READ_END;
}

static MotioninterpStatus report_oldest(Scoring *scoring)
{
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    const MotioninterpStatus status = motioninterp_adm_pull(scoring->adm, &scores);
    if (status == MOTIONINTERP_OK) {
        if (scoring->report.style != ADM_SUMMARY && isatty(STDOUT_FILENO))
            progress_erase();
        adm_report_frame(&scoring->report, &scores);
        progress_update(scoring->report.frames);
    }
    return status;
}

static bool queue_pair(Scoring *scoring, const MotioninterpPicture pair[CLIPS])
{
    MotioninterpStatus status = motioninterp_adm_push(scoring->adm, &pair[REFERENCE], &pair[DISTORTED]);
    if (status == MOTIONINTERP_AGAIN && (status = report_oldest(scoring)) == MOTIONINTERP_OK)
        status = motioninterp_adm_push(scoring->adm, &pair[REFERENCE], &pair[DISTORTED]);
    return library_ok(scoring->context, status);
}

/* The frames before a damaged one are still reported. If the output cannot be written, main() says so. */
static bool score_clips(Scoring *scoring)
{
    ReadResult result = READ_END;
    MotioninterpPicture pair[CLIPS];
    for (int64_t frame = 0; !ferror(stdout) && (result = read_pair(scoring, frame, pair)) == READ_FRAME;
         frame++) {
        if (!queue_pair(scoring, pair))
            return false;
    }
    MotioninterpStatus status = MOTIONINTERP_OK;
    while (status == MOTIONINTERP_OK)
        status = report_oldest(scoring);
    return result != READ_FAILED && library_ok(scoring->context, status);
}

bool command_adm(int argc, char **argv)
{
    Scoring scoring = {0};
    const bool succeeded = parse(&scoring, argc, argv) && open_clips(&scoring) && start_scorer(&scoring) &&
                           score_clips(&scoring);
    progress_erase();
    adm_report_finish(&scoring.report);
    motioninterp_adm_destroy(scoring.adm);
    for (int i = 0; i < CLIPS; i++) {
        read_ahead_stop(scoring.ahead[i]);
        video_reader_close(scoring.readers[i]);
    }
    motioninterp_context_destroy(scoring.context);
    return succeeded;
}

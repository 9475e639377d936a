#include "commands/adm_request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/formats.h"
#include "pipeline/pairing_rule.h"

enum { MODEL_V0, MODEL_V1 };

static const Choice models[] = {{"v0", MODEL_V0}, {"v1", MODEL_V1}, {0}};
static const Choice pairings[] = {
    {"auto", PAIR_AUTO}, {"time", PAIR_TIME}, {"timestamp", PAIR_TIMESTAMP}, {"number", PAIR_NUMBER}, {0}};
static const Choice csf_modes[] = {{"0", MOTIONINTERP_ADM_CSF_FORMULA},
                                   {"2", MOTIONINTERP_ADM_CSF_TABLE_2},
                                   {"3", MOTIONINTERP_ADM_CSF_TABLE_3},
                                   {0}};

static const MotioninterpAdmOptions v0 = {.display_height = 1080,
                                          .view_distance = 3,
                                          .gain_limit = 100,
                                          .noise_weight = 0.03125,
                                          .detail_weight = 0.5};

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
    const MotioninterpAdmOptions v1 = {MOTIONINTERP_ADM_VMAF_V1};
    const MotioninterpAdmOptions *base = model == MODEL_V1 ? &v1 : &v0;
    options->csf_mode = has_csf_mode ? options->csf_mode : base->csf_mode;
    options->view_distance = given_or(options->view_distance, v0.view_distance);
    options->gain_limit = given_or(options->gain_limit, base->gain_limit);
    options->noise_weight = given_or(options->noise_weight, base->noise_weight);
    options->detail_weight = given_or(options->detail_weight, base->detail_weight);
    options->adm3_floor = given_or(options->adm3_floor, base->adm3_floor);
}

static bool check_files(const AdmRequest *request, const char *synopsis)
{
    const OperandList *clips = &request->clips;
    if (clips->count < 2)
        return fail_usage("%s is missing: motioninterp %s", clips->count ? "DIS" : "REF", synopsis);
    size_t piped = 0;
    for (size_t i = 0; i < clips->count; i++)
        piped += strcmp(clips->texts[i], "-") == 0;
    if (piped > 1)
        return fail_usage("only one of the clips can be standard input");
    if (!request->plot)
        return true;
    if (!request->plot[0] || strcmp(request->plot, "-") == 0 || strcmp(request->plot, "/dev/stdout") == 0)
        return fail_usage("--plot needs the name of a file; standard output takes the scores");
    const char *extension = file_extension(request->plot);
    return !extension[0] || strcasecmp(extension, "svg") == 0 ||
           fail_usage("--plot writes SVG, and '%s' names another kind of file", request->plot);
}

bool adm_request_parse(AdmRequest *request, int argc, char **argv)
{
    request->clips.texts = (const char **)allocate((size_t)argc, sizeof *request->clips.texts);
    if (!request->clips.texts)
        return false;
    MotioninterpAdmOptions *adm = &request->options;
    *adm = (MotioninterpAdmOptions)MOTIONINTERP_ADM_OPTIONS(.aim = 1, .literal_weights = 1,
                                                            .display_height = v0.display_height);
    adm->view_distance = adm->gain_limit = adm->noise_weight = adm->detail_weight = adm->adm3_floor = NAN;
    bool json = false, csv = false, has_csf_mode = false;
    uint32_t model = MODEL_V0;
    const Option options[] = {
        {"json", NULL, "Print every frame's scores and their means, in libvmaf's layout.", .flag = &json},
        {"csv", NULL, "Print a line of scores for every frame.", .flag = &csv},
        {"psnr", NULL, "Add PSNR to the CSV of a single DIS. All other output has it anyway.",
         .flag = &request->asks_for_psnr},
        {"plot", "FILE", "Draw adm2 and PSNR over time, as SVG.", .text = &request->plot},
        {"overwrite", NULL, "Replace a plot that exists.", 'y', .flag = &request->common.output.overwrite},
        {"pair", NULL,
         "Pair frames by the time since each clip's first, by their timestamps as stated, or by number. "
         "Default: by time, unless a clip has no rate or may hold the same frames under another; "
         "at a changed rate, the most similar frame near that time.",
         .integer = &request->pairing, .choices = pairings},
        {"ignore-tags", NULL, "Take the clips' ranges and matrices for the same, whatever they state.",
         .flag = &request->ignores_tags},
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
        .synopsis = "adm REF DIS... [options]",
        .description = "Measures how much of the detail of REF survives in each DIS, frame by frame,\n"
                       "from luma. adm2 is 1 if all of it does; aim is 0 if nothing visible was added;\n"
                       "adm3 combines them. The scores equal those of libvmaf 3.2.0's scalar code, and\n"
                       "PSNR stands beside them. Each DIS is brought to the size, depth, range and\n"
                       "matrix of REF.\n",
        .examples = "  motioninterp adm master.mov 1080p.mp4 720p.mp4 360p.mp4 --plot ladder.svg\n"
                    "  motioninterp adm master.y4m encoded.mp4 --model v1 --json > scores.json\n",
        .options = options,
        .list = &request->clips,
    };
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT | TAKES_DECODER, &request->common, argc, argv);
    apply_model(adm, model, has_csf_mode);
    request->style = json ? ADM_JSON : csv ? ADM_CSV : ADM_SUMMARY;
    return json && csv ? fail_usage("give --json or --csv, not both") : check_files(request, usage.synopsis);
}

void adm_request_suffix(const AdmRequest *request, char suffix[ADM_SUFFIX_BYTES])
{
    const MotioninterpAdmOptions *options = &request->options;
    /* In the alphabetical order of libvmaf's full names for them. */
    const struct {
        const char *alias;
        double value, usual;
    } settings[] = {
        {"csf", options->csf_mode, v0.csf_mode},
        {"dlmw", options->detail_weight, v0.detail_weight},
        {"egl", options->gain_limit, v0.gain_limit},
        {"min", options->adm3_floor, v0.adm3_floor},
        {"nw", options->noise_weight, v0.noise_weight},
        {"nvd", options->view_distance, v0.view_distance},
        {"rdh", options->display_height, v0.display_height},
    };
    suffix[0] = '\0';
    for (size_t i = 0; i < COUNT(settings); i++) {
        const size_t used = strlen(suffix);
        if (settings[i].value != settings[i].usual)
            (void)snprintf(suffix + used, ADM_SUFFIX_BYTES - used, "_%s_%g", settings[i].alias,
                           settings[i].value);
    }
}

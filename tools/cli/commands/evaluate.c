#include "commands/commands.h"
#include "console/progress.h"
#include "image/fields.h"
#include "pipeline/evaluation.h"
#include "pipeline/overlap.h"
#include "pipeline/settings.h"

typedef struct Arguments {
    CommonOptions common;
    const char *clip;
    MotioninterpInterpolatorOptions settings;
    uint32_t factor, limit;
    bool one_preset, json, allow_interlaced;
} Arguments;

static void read_arguments(Arguments *arguments, int argc, char **argv)
{
    const Option options[] = {
        {"factor", "K", "Keep every K-th frame and rebuild the others. Default: 2.",
         .integer = &arguments->factor, .min = 2, .max = 16},
        {"frames", "N", "Read only the first N frames. Default: all.", .integer = &arguments->limit, .min = 3,
         .max = UINT32_MAX},
        {"preset", NULL, "Try only this preset.", .integer = &arguments->settings.preset, .choices = presets,
         .given = &arguments->one_preset},
        {"set", "KEY=VALUE:...", "Settings on top of each preset, as for interpolate.",
         .parse = parse_settings, .target = &arguments->settings},
        {"json", NULL, "Print JSON instead of a table.", .flag = &arguments->json},
        {"allow-interlaced", NULL, "Treat interlaced video as whole frames instead of refusing it.",
         .flag = &arguments->allow_interlaced},
        {0},
    };
    const Usage usage = {
        .synopsis = "evaluate CLIP [options]",
        .description = "Drops frames of CLIP, rebuilds them with each preset and with plain blending, and\n"
                       "prints how close each comes to the dropped frames (PSNR, ADM) and how fast it is.\n",
        .examples = "  motioninterp evaluate holiday.mp4 --frames 200\n"
                    "  motioninterp evaluate clip.y4m --factor 4 --json\n",
        .options = options,
        .operands = {{"CLIP", &arguments->clip}},
    };
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT, &arguments->common, argc, argv);
}

static bool check_progressive(const VideoReader *reader, bool allowed)
{
    if (allowed || !is_interlaced(video_reader_info(reader)->interlace))
        return true;
    fail("%s is interlaced, and moving its two fields as one picture would smear them. Deinterlace it first:",
         video_reader_name(reader));
    advise("  motioninterp deinterlace IN - | motioninterp evaluate -");
    return advise("or give --allow-interlaced to go on anyway.");
}

static void enter_contestants(Evaluation *evaluation, const Arguments *arguments)
{
    evaluation->contestants[evaluation->count++] = contestant_blend();
    for (const Choice *preset = presets; preset->name; preset++) {
        if (arguments->one_preset && preset->value != arguments->settings.preset)
            continue;
        Contestant *contestant = &evaluation->contestants[evaluation->count++];
        *contestant = (Contestant){preset->name, arguments->settings};
        contestant->options.preset = preset->value;
    }
}

static bool evaluate(Evaluation *evaluation, const Arguments *arguments, VideoReader *reader)
{
    ReadAhead *ahead = evaluation_start(evaluation)
                           ? read_ahead_start(evaluation->context, reader, 1, ACCESS_BY_HOST)
                           : NULL;
    const int64_t limit = arguments->limit ? arguments->limit : INT64_MAX, length = evaluation->info.frames;
    progress_start(length && length < limit ? length : arguments->limit);
    bool is_sound = ahead != NULL;
    ReadResult read = READ_FRAME;
    const MotioninterpPicture *picture;
    while (is_sound && evaluation->added < limit &&
           (read = read_ahead_next(ahead, &picture, NULL)) == READ_FRAME) {
        is_sound = evaluation_add(evaluation, picture);
        progress_update(evaluation->added);
    }
    read_ahead_stop(ahead);
    if (!is_sound || !evaluation_finish(evaluation))
        return false;
    (arguments->json ? evaluation_print_json : evaluation_print_table)(evaluation);
    return read != READ_FAILED;
}

bool command_evaluate(int argc, char **argv)
{
    Arguments arguments = {.settings = MOTIONINTERP_INTERPOLATOR_OPTIONS(), .factor = 2};
    read_arguments(&arguments, argc, argv);
    VideoReader *reader = video_reader_open(arguments.clip, &arguments.common.input);
    Evaluation evaluation = {.factor = arguments.factor};
    bool evaluated = reader && check_progressive(reader, arguments.allow_interlaced) &&
                     (evaluation.context = context_open(&arguments.common.context));
    if (evaluated) {
        evaluation.info = *video_reader_info(reader);
        enter_contestants(&evaluation, &arguments);
        evaluated = evaluate(&evaluation, &arguments, reader);
    }
    evaluation_free(&evaluation);
    motioninterp_context_destroy(evaluation.context);
    video_reader_close(reader);
    return evaluated;
}

#include "commands/commands.h"
#include "commands/filtering.h"

typedef struct Arguments {
    Order order;
    MotioninterpDenoiserOptions options;
    bool has_sigma;
} Arguments;

static Stage *make_stage(MotioninterpContext *context, const VideoInfo *info, const void *options)
{
    return denoising_stage(context, info, options);
}

/* To the library, 0 would mean the default. */
static bool convert(const void *opaque, Conversion *conversion)
{
    const Arguments *arguments = opaque;
    const MotioninterpDenoiserOptions *options = &arguments->options;
    if (options->strength == 0 || (arguments->has_sigma && options->sigma == 0))
        note(
            "%s 0 removes no noise, so the frames stay as they are; leave it out to have the noise measured.",
            options->strength == 0 ? "--strength" : "--sigma");
    else if (!filtering_add_stage(conversion, make_stage, options, true))
        return false;
    return filtering_run(conversion, &conversion->route.chain.info, false);
}

bool command_denoise(int argc, char **argv)
{
    Arguments arguments = {.options = MOTIONINTERP_DENOISER_OPTIONS(.strength = 1)};
    const Option options[] = {
        {"sigma", "LEVELS",
         "The RMS of the noise, in 8-bit levels at any depth, up to 50. Default: measured in each frame.",
         .number = &arguments.options.sigma, .max = MOTIONINTERP_MAX_SIGMA, .given = &arguments.has_sigma},
        {"strength", "S",
         "The noise counts as S times as strong, up to 4: 0.7 or 70% keeps some grain. Default: 1.",
         .number = &arguments.options.strength, .max = MOTIONINTERP_MAX_DENOISE_STRENGTH,
         .form = NUMBER_FACTOR},
        STAGE_PRESET_OPTION(&arguments.options.preset),
        KEPT_FIELDS_OPTION(&arguments.order),
        ORDER_OPTIONS(&arguments.order),
        {0},
    };
    const Usage usage = {
        .synopsis = "denoise IN OUT [options]",
        .description = "Measures the noise of a video, and removes it along the motion. Each frame keeps\n"
                       "its time. Sound, subtitles, chapters and colour tags carry over.\n",
        .examples = "  motioninterp denoise night.mp4 clean.mp4\n"
                    "  motioninterp denoise film.mkv test.mkv --strength 70% --start 60 --end 65 --compare\n"
                    "  motioninterp denoise in/%04d.png out/%04d.png --sigma 8\n",
        .options = options,
    };
    return filtering_command(&arguments.order, usage, argc, argv, NULL, convert, &arguments);
}

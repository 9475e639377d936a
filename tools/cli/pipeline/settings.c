#include "pipeline/settings.h"

#include <string.h>

const Choice presets[PRESET_COUNT + 1] = {
    {"fast", MOTIONINTERP_PRESET_FAST},
    {"balanced", MOTIONINTERP_PRESET_BALANCED},
    {"best", MOTIONINTERP_PRESET_BEST},
    {0},
};

bool parse_settings(const char *text, void *target)
{
    MotioninterpMessage error;
    return motioninterp_interpolator_options_parse(target, text, &error) == MOTIONINTERP_OK ||
           fail_usage("--set: %s", error.text);
}

void settings_take_shape(MotioninterpInterpolatorOptions *options, const VideoInfo *info)
{
    options->format = info->format;
    options->depth = info->depth;
    options->width = info->width;
    options->height = info->height;
    options->full_range = video_is_full_range(info);
}

bool check_progressive(const VideoReader *reader, bool allowed)
{
    const char interlace = video_reader_info(reader)->interlace;
    if (allowed || !interlace || !strchr("tbm", interlace))
        return true;
    fail("%s is interlaced, and moving its two fields as one picture would smear them. Deinterlace it first:",
         video_reader_name(reader));
    advise("  ffmpeg -i IN -vf bwdif -c:v ffv1 -c:a copy progressive.mkv");
    return advise("or give --allow-interlaced to go on anyway.");
}

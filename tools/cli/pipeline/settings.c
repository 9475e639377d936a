#include "pipeline/settings.h"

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
    TAKE_SHAPE(options, info);
    options->full_range = video_is_full_range(info);
}

bool check_fields_are_rows(const VideoReader *reader)
{
    return !video_reader_info(reader)->has_turned_fields ||
           fail("%s is interlaced and rotated, and turning it upright would make columns of its fields; "
                "write MP4 "
                "or MOV without --compare, which state the rotation again",
                video_reader_name(reader));
}

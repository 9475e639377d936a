/* The interpolator's settings, as the commands that use it take them. */
#ifndef CLI_PIPELINE_SETTINGS_H
#define CLI_PIPELINE_SETTINGS_H

#include "args/options.h"
#include "io/video.h"

/* From the fastest to the best. */
enum { PRESET_COUNT = 3 };
extern const Choice presets[PRESET_COUNT + 1];

/* An Option.parse for --set; `target` is a MotioninterpInterpolatorOptions. */
bool parse_settings(const char *text, void *target);

/* Copies the format, depth, size and range. */
void settings_take_shape(MotioninterpInterpolatorOptions *options, const VideoInfo *info);

/* Refuses interlaced video, with advice, unless it is `allowed`. */
bool check_progressive(const VideoReader *reader, bool allowed);
#define ALLOW_INTERLACED_OPTION(allowed)                                                            \
    {                                                                                               \
        "allow-interlaced", NULL, "Treat interlaced video as whole frames instead of refusing it.", \
            .flag = (allowed)                                                                       \
    }

#endif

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

/* Refuses interlaced video that its reader has turned by a right angle. */
bool check_fields_are_rows(const VideoReader *reader);

#endif

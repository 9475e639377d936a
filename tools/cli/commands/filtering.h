/* What `denoise`, `deinterlace` and `enhance` share: each leads a video through one stage. */
#ifndef CLI_COMMANDS_FILTERING_H
#define CLI_COMMANDS_FILTERING_H

#include "commands/conversion.h"

#define STAGE_PRESET_OPTION(preset)                                                               \
    {                                                                                             \
        "preset", NULL, "Speed against picture quality. Default: best.", .integer = (preset),     \
                                                                         .choices = stage_presets \
    }
#define FIELD_ORDER_OPTION(order, help)                                                           \
    {                                                                                             \
        "order", NULL, help, .integer = &(order)->common.input.interlace, .choices = field_orders \
    }
#define KEPT_FIELDS_OPTION(order) \
    FIELD_ORDER_OPTION(           \
        order,                    \
        "The input is interlaced, with this field first, whatever it says. Interlaced video stays so.")
extern const Choice stage_presets[], field_orders[];

/* As order_read() and order_carry_out() in one. `check`, which may be NULL, runs between them. */
bool filtering_command(Order *order, Usage usage, int argc, char **argv, bool (*check)(const void *opaque),
                       bool (*convert)(const void *opaque, Conversion *conversion), const void *opaque);

/* Adds a stage that gives a frame for each frame. If it `mixes_rows`, the fields of interlaced video get one
 * each. */
typedef Stage *StageMaker(MotioninterpContext *context, const VideoInfo *info, const void *options);
bool filtering_add_stage(Conversion *conversion, StageMaker *make, const void *options, bool mixes_rows);

/* Writes what comes out of the chain, as `output` describes it. `counts_periods` is as in Selection. */
bool filtering_run(Conversion *conversion, const VideoInfo *output, bool counts_periods);

#endif

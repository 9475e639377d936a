/* A job's options as a table, which serves both option strings and the checks at creation. */
#ifndef MIP_CORE_OPTIONS_H
#define MIP_CORE_OPTIONS_H

#include <motioninterp/filter.h>

#include "core/context.h"

typedef enum MipKeyType {
    MIP_KEY_CHOICE,       /* one of `names`, or FFmpeg's number for it */
    MIP_KEY_SWITCH,       /* `low` is off, `high` is on */
    MIP_KEY_INTEGER,      /* low..high */
    MIP_KEY_POWER_OF_TWO, /* low..high; text is rounded up, as by FFmpeg */
    MIP_KEY_RATE,
    MIP_KEY_PERCENT, /* a double; a typed 0 is stored as -1, since 0 means the default */
    MIP_KEY_SECONDS, /* a double, positive or infinite */
    MIP_KEY_DEGREES, /* a double, 0 to 360 */
    MIP_KEY_AMOUNT,  /* a double, above 0 and up to `most` */
    MIP_KEY_NUMBER,  /* a double, least..most */
    MIP_KEY_FACTOR,  /* likewise, but stored less 1 in the field NAME_change, so that 0 is neutral */
} MipKeyType;

typedef struct MipKey {
    const char *name;
    size_t offset;
    MipKeyType type;
    uint32_t low, high;    /* the field's values, apart from 0 */
    uint32_t first_number; /* what stands for the first of `names` in a string */
    const char *names;     /* of low..high */
    double least, most;
    const char *help; /* as in MotioninterpOptionInfo */
} MipKey;

enum { MIP_TYPED_ZERO_PERCENT = -1, MIP_FULL_CIRCLE = 360 };

typedef struct MipOptionTable {
    const MipKey *keys; /* in the order of values that are given without a key */
    size_t count;
    const char *filter_name; /* which may stand before the options, as in an FFmpeg filter graph, or NULL */
} MipOptionTable;

/* The whole of a public parser: applies "key=value:key=value" to the caller's struct, unless it fails. `copy`
 * is room for such a struct. */
MotioninterpStatus mip_options_parse(const MipOptionTable *table, MipStructType type, void *theirs,
                                     void *copy, const char *text, MotioninterpMessage *error);

/* Checks that each choice, switch, integer, amount and number is 0 or within its bounds. */
MotioninterpStatus mip_options_check(MotioninterpContext *context, const MipOptionTable *table,
                                     const void *options);

/* Checks that each is {0, 0} or positive. */
MotioninterpStatus mip_rates_check(MotioninterpContext *context, MotioninterpRational time_base,
                                   MotioninterpRational input_rate, MotioninterpRational output_rate);

MotioninterpOptionInfo mip_option_describe(const MipKey *key);

#endif

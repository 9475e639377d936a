/* One table of the options serves both the option strings and the checks at creation. */
#include "interpolate/options.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/abi.h"
#include "core/picture.h"
#include "interpolate/text.h"

typedef MotioninterpInterpolatorOptions Options;
#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpInterpolatorOptions, decision_opaque)

typedef enum KeyType {
    KEY_CHOICE,       /* one of `names`, or FFmpeg's number for it */
    KEY_SWITCH,       /* `low` is off, `high` is on */
    KEY_INTEGER,      /* low..high */
    KEY_POWER_OF_TWO, /* low..high; text is rounded up, as by FFmpeg */
    KEY_RATE,
    KEY_PERCENT,
    KEY_SECONDS,
} KeyType;

typedef struct Key {
    const char *name;
    size_t offset;
    KeyType type;
    uint32_t low, high;    /* the field's values, apart from 0 */
    uint32_t first_number; /* what stands for the first of `names` in a string */
    const char *names;     /* of low..high */
} Key;

#define FIELD(name) #name, offsetof(Options, name)

/* FFmpeg's keys come first and in its order, which is the order of values that are given without a key. */
static const Key keys[] = {
    {"fps", offsetof(Options, output_rate), KEY_RATE},
    {FIELD(mi_mode), KEY_CHOICE, 1, 3, 0, "dup, blend, mci"},
    {FIELD(mc_mode), KEY_CHOICE, 1, 2, 0, "obmc, aobmc"},
    {FIELD(me_mode), KEY_CHOICE, 1, 2, 0, "bidir, bilat"},
    {FIELD(me), KEY_CHOICE, 1, 9, 1, "esa, tss, tdls, ntss, fss, ds, hexbs, epzs, umh"},
    {FIELD(mb_size), KEY_POWER_OF_TWO, 4, 16},
    {FIELD(search_param), KEY_INTEGER, 4, MOTIONINTERP_MAX_SEARCH_PARAM},
    {FIELD(vsbmc), KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON},
    {FIELD(scd), KEY_CHOICE, 1, 3, 0, "none, fdiff, motion"},
    {FIELD(scd_threshold), KEY_PERCENT},
    {FIELD(preset), KEY_CHOICE, 0, 2, 0, "balanced, fast, best"},
    {FIELD(levels), KEY_INTEGER, 1, 10},
    {FIELD(subpel), KEY_POWER_OF_TWO, 1, 16},
    {FIELD(lookahead), KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON},
    {FIELD(dedupe), KEY_SWITCH, 0, 1},
    {FIELD(max_gap), KEY_SECONDS},
};

static MipText whole_text(const char *text)
{
    return mip_text_trim((MipText){text, strlen(text)});
}

/* The place of `word` in a list with commas, or -1. */
static int find_word(MipText word, const char *list)
{
    MipText rest = whole_text(list), item;
    for (int place = 0; rest.length > 0; place++) {
        char name[16];
        mip_text_split(&rest, ',', &item);
        (void)snprintf(name, sizeof name, "%.*s", MIP_TEXT_ARGS(item));
        if (mip_text_is(word, name))
            return place;
    }
    return -1;
}

static bool read_integer(MipText text, uint32_t low, uint32_t high, uint32_t *value)
{
    int64_t millionths;
    if (!mip_text_millionths(text, &millionths) || millionths % MIP_MILLION != 0 ||
        millionths / MIP_MILLION < low || millionths / MIP_MILLION > high)
        return false;
    *value = (uint32_t)(millionths / MIP_MILLION);
    return true;
}

static bool read_choice(const Key *key, MipText text, uint32_t *value)
{
    const int place = find_word(text, key->names);
    uint32_t number = key->first_number + (uint32_t)place;
    if (place < 0 &&
        !read_integer(text, key->first_number, key->first_number + key->high - key->low, &number))
        return false;
    *value = key->low + number - key->first_number;
    return true;
}

static bool read_switch(const Key *key, MipText text, uint32_t *value)
{
    const bool on = find_word(text, "1, on, true, yes, y, enable, enabled") >= 0;
    *value = on ? key->high : key->low;
    return on || find_word(text, "0, off, false, no, n, disable, disabled") >= 0;
}

static bool read_power_of_two(const Key *key, MipText text, uint32_t *value)
{
    if (!read_integer(text, key->low, key->high, value))
        return false;
    while (*value & (*value - 1))
        ++*value;
    return true;
}

static bool read_percent(MipText text, double *value)
{
    int64_t millionths;
    if (!mip_text_millionths(text, &millionths))
        return false;
    *value = millionths ? (double)millionths / MIP_MILLION : MOTIONINTERP_SCD_THRESHOLD_ZERO;
    return *value <= 100;
}

static bool read_seconds(MipText text, double *value)
{
    int64_t millionths = 0;
    *value = mip_text_millionths(text, &millionths) ? (double)millionths / MIP_MILLION : 0;
    if (mip_text_is(text, "inf"))
        *value = INFINITY;
    return *value > 0;
}

static MotioninterpStatus refuse_value(const Key *key, MipText text, MotioninterpMessage *error)
{
    MotioninterpMessage valid;
    if (key->type == KEY_CHOICE)
        mip_format_message(&valid, "one of %s", key->names);
    else if (key->type == KEY_SWITCH)
        mip_format_message(&valid, "0 or 1");
    else if (key->type == KEY_PERCENT)
        mip_format_message(&valid, "a number from 0 to 100");
    else if (key->type == KEY_SECONDS)
        mip_format_message(&valid, "a positive number of seconds, or inf");
    else
        mip_format_message(&valid, "a whole number from %u to %u", key->low, key->high);
    return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "%s cannot be '%.*s'; give %s", key->name,
                      MIP_TEXT_ARGS(text), valid.text);
}

static MotioninterpStatus set_value(Options *options, const Key *key, MipText text,
                                    MotioninterpMessage *error)
{
    void *field = (char *)options + key->offset;
    bool valid = false;
    switch (key->type) {
    case KEY_RATE:
        return mip_text_rate(text, field, error);
    case KEY_CHOICE:
        valid = read_choice(key, text, field);
        break;
    case KEY_SWITCH:
        valid = read_switch(key, text, field);
        break;
    case KEY_INTEGER:
        valid = read_integer(text, key->low, key->high, field);
        break;
    case KEY_POWER_OF_TWO:
        valid = read_power_of_two(key, text, field);
        break;
    case KEY_PERCENT:
        valid = read_percent(text, field);
        break;
    case KEY_SECONDS:
        valid = read_seconds(text, field);
        break;
    }
    return valid ? MOTIONINTERP_OK : refuse_value(key, text, error);
}

static const Key *find_key(MipText name)
{
    for (size_t i = 0; i < MIP_COUNT(keys); i++) {
        if (mip_text_is(name, keys[i].name))
            return &keys[i];
    }
    return NULL;
}

static MotioninterpStatus refuse_key(MipText name, MotioninterpMessage *error)
{
    char list[256];
    size_t length = 0;
    for (size_t i = 0; i < MIP_COUNT(keys); i++)
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "", keys[i].name);
    return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                      "'%.*s' is no option; write key=value:key=value with the keys %s", MIP_TEXT_ARGS(name),
                      list);
}

static MipText without_filter_name(MipText text)
{
    MipText rest = text, head;
    mip_text_split(&rest, '=', &head);
    return mip_text_is(head, "minterpolate") ? rest : text;
}

static MotioninterpStatus apply(Options *options, MipText rest, MotioninterpMessage *error)
{
    MotioninterpStatus status = MOTIONINTERP_OK;
    size_t next_unnamed = 0;
    while (rest.length > 0 && status == MOTIONINTERP_OK) {
        MipText value, name;
        mip_text_split(&rest, ':', &value);
        if (value.length == 0)
            continue;
        const bool has_value = mip_text_split(&value, '=', &name);
        const Key *key = find_key(name);
        if (key) {
            status = set_value(options, key, value, error);
            next_unnamed = MIP_COUNT(keys);
        } else if (has_value || next_unnamed == MIP_COUNT(keys) ||
                   set_value(options, &keys[next_unnamed++], name, NULL) != MOTIONINTERP_OK) {
            status = refuse_key(name, error);
        }
    }
    return status;
}

MotioninterpStatus motioninterp_interpolator_options_parse(MotioninterpInterpolatorOptions *options,
                                                           const char *text, MotioninterpMessage *error)
{
    if (!text)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the text is NULL");
    Options ours;
    MotioninterpStatus status = mip_struct_read(OPTIONS_TYPE, &ours, options, error);
    if (status == MOTIONINTERP_OK)
        status = apply(&ours, without_filter_name(whole_text(text)), error);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(OPTIONS_TYPE, options, &ours);
    return status;
}

static MotioninterpStatus check_integers(MotioninterpContext *context, const Options *options)
{
    for (const Key *key = keys; key < keys + MIP_COUNT(keys); key++) {
        uint32_t value;
        memcpy(&value, (const char *)options + key->offset, sizeof value);
        if (key->high == 0 || value == 0)
            continue;
        const bool power = key->type == KEY_POWER_OF_TWO;
        if (value < key->low || value > key->high || (power && (value & (value - 1))))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s is %u; it must be %s%s%u to %u%s%s",
                            key->name, value, key->low ? "0 or " : "", power ? "a power of two from " : "",
                            key->low, key->high, key->names ? ": " : "", key->names ? key->names : "");
    }
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_rates(MotioninterpContext *context, Options *options)
{
    const MotioninterpRational values[] = {options->time_base, options->input_rate, options->output_rate};
    static const char *const names[] = {"time_base", "input_rate", "output_rate"};
    for (size_t i = 0; i < MIP_COUNT(values); i++) {
        if ((values[i].num || values[i].den) && (values[i].num <= 0 || values[i].den <= 0))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s is %d/%d; both numbers must be positive",
                            names[i], values[i].num, values[i].den);
    }
    if (!options->time_base.num)
        options->time_base = (MotioninterpRational){options->input_rate.den, options->input_rate.num};
    if (options->time_base.num && !options->output_rate.num)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "output_rate is not given");
    if (options->output_rate.num && !options->time_base.num)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "output_rate needs input_rate or time_base too");
    if (!(options->max_gap >= 0))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "max_gap is %g; it must be 0 or more seconds",
                        options->max_gap);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_cut_detection(MotioninterpContext *context, Options *options)
{
    const double threshold = options->scd_threshold;
    if (!(threshold >= 0 && threshold <= 100) && threshold != MOTIONINTERP_SCD_THRESHOLD_ZERO)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "scd_threshold is %g; it must be 0 to 100",
                        threshold);
    const bool has_motion = options->mi_mode == 0 || options->mi_mode == MOTIONINTERP_MI_MCI;
    if (options->scd == MOTIONINTERP_SCD_MOTION && !has_motion)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "scd=motion needs mi_mode=mci; with dup and blend, scd is fdiff or none");
    if (options->scd == 0 && (threshold != 0 || !has_motion))
        options->scd = MOTIONINTERP_SCD_FDIFF;
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_options_import(MotioninterpContext *context, const Options *theirs, Options *ours)
{
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, ours, theirs);
    MipShape shape = {ours->format, ours->depth, ours->width, ours->height};
    if (status == MOTIONINTERP_OK)
        status = mip_shape_check(context, "the interpolator", &shape);
    ours->depth = shape.depth;
    if (status == MOTIONINTERP_OK)
        status = check_integers(context, ours);
    if (status == MOTIONINTERP_OK)
        status = check_rates(context, ours);
    return status == MOTIONINTERP_OK ? check_cut_detection(context, ours) : status;
}

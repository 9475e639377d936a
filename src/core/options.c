#include "core/options.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "kernels/common/integers.h"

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
    if (!mip_text_millionths(text, '.', &millionths) || millionths % MIP_MILLION != 0 ||
        millionths / MIP_MILLION < low || millionths / MIP_MILLION > high)
        return false;
    *value = (uint32_t)(millionths / MIP_MILLION);
    return true;
}

static bool read_choice(const MipKey *key, MipText text, uint32_t *value)
{
    const int place = find_word(text, key->names);
    uint32_t number = key->first_number + (uint32_t)place;
    if (place < 0 &&
        !read_integer(text, key->first_number, key->first_number + key->high - key->low, &number))
        return false;
    *value = key->low + number - key->first_number;
    return true;
}

static bool read_switch(const MipKey *key, MipText text, uint32_t *value)
{
    const bool on = find_word(text, "1, on, true, yes, y, enable, enabled") >= 0;
    *value = on ? key->high : key->low;
    return on || find_word(text, "0, off, false, no, n, disable, disabled") >= 0;
}

static bool read_power_of_two(const MipKey *key, MipText text, uint32_t *value)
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
    if (!mip_text_millionths(text, '.', &millionths))
        return false;
    *value = millionths ? (double)millionths / MIP_MILLION : MIP_TYPED_ZERO_PERCENT;
    return *value <= 100;
}

static bool read_seconds(MipText text, double *value)
{
    int64_t millionths = 0;
    *value = mip_text_millionths(text, '.', &millionths) ? (double)millionths / MIP_MILLION : 0;
    if (mip_text_is(text, "inf"))
        *value = INFINITY;
    return *value > 0;
}

static bool read_degrees(MipText text, double *value)
{
    int64_t millionths;
    if (!mip_text_millionths(text, '.', &millionths))
        return false;
    *value = (double)millionths / MIP_MILLION;
    return *value <= MIP_FULL_CIRCLE;
}

static bool read_amount(const MipKey *key, MipText text, double *value)
{
    int64_t millionths;
    if (!mip_text_millionths(text, '.', &millionths))
        return false;
    *value = (double)millionths / MIP_MILLION;
    return *value > 0 && *value <= key->most;
}

static bool is_number(const MipKey *key)
{
    return key->type == MIP_KEY_NUMBER || key->type == MIP_KEY_FACTOR;
}

static bool read_number(const MipKey *key, MipText text, double *value)
{
    const bool negative = text.length > 0 && text.start[0] == '-';
    const size_t sign = negative || (text.length > 0 && text.start[0] == '+');
    int64_t millionths;
    if (!mip_text_millionths((MipText){text.start + sign, text.length - sign}, '.', &millionths))
        return false;
    const double number = (double)(negative ? -millionths : millionths) / MIP_MILLION;
    *value = number - (key->type == MIP_KEY_FACTOR);
    return number >= key->least && number <= key->most;
}

static MotioninterpStatus refuse_value(const MipKey *key, MipText text, MotioninterpMessage *error)
{
    MotioninterpMessage valid;
    if (key->type == MIP_KEY_CHOICE)
        mip_format_message(&valid, "one of %s", key->names);
    else if (key->type == MIP_KEY_SWITCH)
        mip_format_message(&valid, "0 or 1");
    else if (key->type == MIP_KEY_PERCENT)
        mip_format_message(&valid, "a number from 0 to 100");
    else if (key->type == MIP_KEY_SECONDS)
        mip_format_message(&valid, "a positive number of seconds, or inf");
    else if (key->type == MIP_KEY_DEGREES)
        mip_format_message(&valid, "an angle from 0 to %d", MIP_FULL_CIRCLE);
    else if (key->type == MIP_KEY_AMOUNT)
        mip_format_message(&valid, "a number above 0 and up to %g", key->most);
    else if (is_number(key))
        mip_format_message(&valid, "a number from %g to %g", key->least, key->most);
    else
        mip_format_message(&valid, "a whole number from %u to %u", key->low, key->high);
    return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "%s cannot be '%.*s'; give %s", key->name,
                      MIP_TEXT_ARGS(text), valid.text);
}

static MotioninterpStatus set_value(void *options, const MipKey *key, MipText text,
                                    MotioninterpMessage *error)
{
    void *field = (char *)options + key->offset;
    bool valid = false;
    switch (key->type) {
    case MIP_KEY_RATE:
        return mip_text_rate(text, field, error);
    case MIP_KEY_CHOICE:
        valid = read_choice(key, text, field);
        break;
    case MIP_KEY_SWITCH:
        valid = read_switch(key, text, field);
        break;
    case MIP_KEY_INTEGER:
        valid = read_integer(text, key->low, key->high, field);
        break;
    case MIP_KEY_POWER_OF_TWO:
        valid = read_power_of_two(key, text, field);
        break;
    case MIP_KEY_PERCENT:
        valid = read_percent(text, field);
        break;
    case MIP_KEY_SECONDS:
        valid = read_seconds(text, field);
        break;
    case MIP_KEY_DEGREES:
        valid = read_degrees(text, field);
        break;
    case MIP_KEY_AMOUNT:
        valid = read_amount(key, text, field);
        break;
    case MIP_KEY_NUMBER:
    case MIP_KEY_FACTOR:
        valid = read_number(key, text, field);
        break;
    }
    return valid ? MOTIONINTERP_OK : refuse_value(key, text, error);
}

static const MipKey *find_key(const MipOptionTable *table, MipText name)
{
    for (size_t i = 0; i < table->count; i++) {
        if (mip_text_is(name, table->keys[i].name))
            return &table->keys[i];
    }
    return NULL;
}

static MotioninterpStatus refuse_key(const MipOptionTable *table, MipText name, MotioninterpMessage *error)
{
    char list[256];
    size_t length = 0;
    for (size_t i = 0; i < table->count; i++)
        length +=
            (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "", table->keys[i].name);
    return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                      "'%.*s' is no option; write key=value:key=value with the keys %s", MIP_TEXT_ARGS(name),
                      list);
}

static MipText without_filter_name(const MipOptionTable *table, MipText text)
{
    MipText rest = text, head;
    mip_text_split(&rest, '=', &head);
    return table->filter_name && mip_text_is(head, table->filter_name) ? rest : text;
}

static MotioninterpStatus apply(const MipOptionTable *table, void *options, const char *text,
                                MotioninterpMessage *error)
{
    if (!text)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the text is NULL");
    MipText rest = without_filter_name(table, whole_text(text));
    MotioninterpStatus status = MOTIONINTERP_OK;
    size_t next_unnamed = 0;
    while (rest.length > 0 && status == MOTIONINTERP_OK) {
        MipText value, name;
        mip_text_split(&rest, ':', &value);
        if (value.length == 0)
            continue;
        const bool has_value = mip_text_split(&value, '=', &name);
        const MipKey *key = find_key(table, name);
        if (key) {
            status = set_value(options, key, value, error);
            next_unnamed = table->count;
        } else if (has_value || next_unnamed == table->count ||
                   set_value(options, &table->keys[next_unnamed++], name, NULL) != MOTIONINTERP_OK) {
            status = refuse_key(table, name, error);
        }
    }
    return status;
}

MotioninterpStatus mip_options_parse(const MipOptionTable *table, MipStructType type, void *theirs,
                                     void *copy, const char *text, MotioninterpMessage *error)
{
    MotioninterpStatus status = mip_struct_read(type, copy, theirs, error);
    if (status == MOTIONINTERP_OK)
        status = apply(table, copy, text, error);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(type, theirs, copy);
    return status;
}

static MotioninterpStatus check_number(MotioninterpContext *context, const MipKey *key, const void *field)
{
    double value;
    memcpy(&value, field, sizeof value);
    const bool factor = key->type == MIP_KEY_FACTOR;
    const double least = key->least - factor, most = key->most - factor;
    if (value != 0 && !(value >= least && value <= most))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s%s is %g; it must be %s%g to %g", key->name,
                        factor ? "_change" : "", value, least > 0 ? "0 or " : "", least, most);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_integer(MotioninterpContext *context, const MipKey *key, const void *field)
{
    uint32_t value;
    memcpy(&value, field, sizeof value);
    const bool power = key->type == MIP_KEY_POWER_OF_TWO;
    if (value && (value < key->low || value > key->high || (power && (value & (value - 1)))))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s is %u; it must be %s%s%u to %u%s%s",
                        key->name, value, key->low ? "0 or " : "", power ? "a power of two from " : "",
                        key->low, key->high, key->names ? ": " : "", key->names ? key->names : "");
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_options_check(MotioninterpContext *context, const MipOptionTable *table,
                                     const void *options)
{
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (const MipKey *key = table->keys; key < table->keys + table->count && status == MOTIONINTERP_OK;
         key++) {
        const void *field = (const char *)options + key->offset;
        if (key->type == MIP_KEY_AMOUNT || is_number(key))
            status = check_number(context, key, field);
        else if (key->high)
            status = check_integer(context, key, field);
    }
    return status;
}

MotioninterpStatus mip_rates_check(MotioninterpContext *context, MotioninterpRational time_base,
                                   MotioninterpRational input_rate, MotioninterpRational output_rate)
{
    const MotioninterpRational values[] = {time_base, input_rate, output_rate};
    static const char *const names[] = {"time_base", "input_rate", "output_rate"};
    for (size_t i = 0; i < MIP_COUNT(values); i++) {
        if ((values[i].num || values[i].den) && (values[i].num <= 0 || values[i].den <= 0))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s is %d/%d; both numbers must be positive",
                            names[i], values[i].num, values[i].den);
    }
    return MOTIONINTERP_OK;
}

MotioninterpOptionInfo mip_option_describe(const MipKey *key)
{
    const double least_positive = 1.0 / MIP_MILLION;
    const struct {
        MotioninterpOptionType type;
        double least, most;
    } by_type[] = {
        [MIP_KEY_CHOICE] = {MOTIONINTERP_OPTION_CHOICE},
        [MIP_KEY_SWITCH] = {MOTIONINTERP_OPTION_SWITCH, 0, 1},
        [MIP_KEY_INTEGER] = {MOTIONINTERP_OPTION_INTEGER, key->low, key->high},
        [MIP_KEY_POWER_OF_TWO] = {MOTIONINTERP_OPTION_INTEGER, key->low, key->high},
        [MIP_KEY_RATE] = {MOTIONINTERP_OPTION_RATE},
        [MIP_KEY_PERCENT] = {MOTIONINTERP_OPTION_NUMBER, 0, 100},
        [MIP_KEY_SECONDS] = {MOTIONINTERP_OPTION_NUMBER, least_positive, INFINITY},
        [MIP_KEY_DEGREES] = {MOTIONINTERP_OPTION_NUMBER, 0, MIP_FULL_CIRCLE},
        [MIP_KEY_AMOUNT] = {MOTIONINTERP_OPTION_NUMBER, least_positive, key->most},
        [MIP_KEY_NUMBER] = {MOTIONINTERP_OPTION_NUMBER, key->least, key->most},
        [MIP_KEY_FACTOR] = {MOTIONINTERP_OPTION_NUMBER, key->least, key->most},
    };
    return (MotioninterpOptionInfo){.type = by_type[key->type].type,
                                    .name = key->name,
                                    .help = key->help,
                                    .choices = key->names,
                                    .least = by_type[key->type].least,
                                    .most = by_type[key->type].most};
}

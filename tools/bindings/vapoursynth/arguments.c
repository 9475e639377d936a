#include "arguments.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_VALUE = 64, MILLION = 1000000 };

/* vs-rife calls the device `device_index`. */
static const struct {
    const char *argument, *key;
    MotioninterpOptionType type;
} context_options[] = {
    {"backend", "backend", MOTIONINTERP_OPTION_CHOICE},
    {"device_index", "device", MOTIONINTERP_OPTION_INTEGER},
    {"threads", "threads", MOTIONINTERP_OPTION_INTEGER},
};
enum { CONTEXT_OPTIONS = sizeof context_options / sizeof *context_options };

__attribute__((format(printf, 2, 3))) static void append(Text *text, const char *format, ...)
{
    const size_t length = strlen(text->text);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text->text + length, sizeof text->text - length, format, values);
    va_end(values);
}

static bool find_option(const Function *function, uint32_t index, MotioninterpOptionInfo *option)
{
    *option = (MotioninterpOptionInfo)MOTIONINTERP_OPTION_INFO();
    return function->kind &&
           motioninterp_filter_option(function->kind, index, option, NULL) == MOTIONINTERP_OK;
}

static void declare(Text *signature, const char *name, MotioninterpOptionType type)
{
    const bool is_integer = type == MOTIONINTERP_OPTION_SWITCH || type == MOTIONINTERP_OPTION_INTEGER;
    append(signature, "%s:%s:opt;", name,
           is_integer                           ? "int"
           : type == MOTIONINTERP_OPTION_NUMBER ? "float"
                                                : "data");
}

Text arguments_signature(const Function *function)
{
    Text signature = {""};
    for (int i = 0; i < MOST_CLIPS && function->clips[i]; i++)
        append(&signature, "%s:vnode;", function->clips[i]);
    append(&signature, "%s", function->arguments);
    MotioninterpOptionInfo option;
    for (uint32_t i = 0; find_option(function, i, &option); i++)
        declare(&signature, option.name, option.type);
    for (int i = 0; i < CONTEXT_OPTIONS; i++)
        declare(&signature, context_options[i].argument, context_options[i].type);
    return signature;
}

bool arguments_has(const Node *node, const VSMap *arguments, const char *name)
{
    return node->vs->mapNumElements(arguments, name) > 0;
}

int64_t arguments_integer(const Node *node, const VSMap *arguments, const char *name, int64_t otherwise)
{
    return arguments_has(node, arguments, name) ? node->vs->mapGetInt(arguments, name, 0, NULL) : otherwise;
}

/* printf would write the locale's comma. What is no ordinary number is left for the library to judge. */
static void append_number(Text *settings, double value)
{
    if (!(fabs(value) < 1e12)) {
        append(settings, "%g", value);
        return;
    }
    const int64_t millionths = llround(fabs(value) * MILLION);
    append(settings, "%s%" PRId64, value < 0 ? "-" : "", millionths / MILLION);
    int places = 6, fraction = (int)(millionths % MILLION);
    for (; fraction && fraction % 10 == 0; fraction /= 10)
        places--;
    if (fraction)
        append(settings, ".%0*d", places, fraction);
}

static bool append_setting(Node *node, const VSMap *arguments, const char *name, const char *key,
                           Text *settings)
{
    const VSAPI *vs = node->vs;
    if (!arguments_has(node, arguments, name))
        return true;
    append(settings, "%s=", key);
    if (vs->mapGetType(arguments, name) == ptInt) {
        append(settings, "%" PRId64, vs->mapGetInt(arguments, name, 0, NULL));
    } else if (vs->mapGetType(arguments, name) == ptFloat) {
        append_number(settings, vs->mapGetFloat(arguments, name, 0, NULL));
    } else {
        const char *value = vs->mapGetData(arguments, name, 0, NULL);
        const int length = vs->mapGetDataSize(arguments, name, 0, NULL);
        if (length > LONGEST_VALUE || (int)strcspn(value, ":=") != length)
            return node_fail(node, "%s cannot be '%.*s'; give one value, without ':' or '='", name,
                             LONGEST_VALUE, value);
        append(settings, "%s", value);
    }
    append(settings, ":");
    return true;
}

bool arguments_settings(Node *node, const VSMap *arguments, Text *settings)
{
    MotioninterpOptionInfo option;
    for (uint32_t i = 0; find_option(node->function, i, &option); i++) {
        if (!append_setting(node, arguments, option.name, option.name, settings))
            return false;
    }
    MotioninterpMessage error;
    return motioninterp_filter_check(node->function->kind, settings->text, &error) == MOTIONINTERP_OK ||
           node_fail(node, "%s", error.text);
}

bool arguments_open_context(Node *node, const VSMap *arguments)
{
    Text settings = {""};
    for (int i = 0; i < CONTEXT_OPTIONS; i++) {
        if (!append_setting(node, arguments, context_options[i].argument, context_options[i].key, &settings))
            return false;
    }
    MotioninterpContextOptions options = MOTIONINTERP_CONTEXT_OPTIONS();
    MotioninterpMessage error;
    return (motioninterp_context_options_parse(&options, settings.text, &error) == MOTIONINTERP_OK &&
            motioninterp_context_create(&options, &node->context, &error) == MOTIONINTERP_OK) ||
           node_fail(node, "%s", error.text);
}

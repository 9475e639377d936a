#include "settings.h"

/* Most defaults depend on the preset or the picture, so each option has a value that leaves it out. */
enum { UNSET = -1 };

enum { BACKEND = 1, DEVICE, THREADS, FIRST_OPTION };

static const GParamFlags flags = G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING;

/* Of all properties, from id 1 on. */
static GPtrArray *specs;

static bool describe_option(guint id, MotioninterpOptionInfo *option)
{
    *option = (MotioninterpOptionInfo)MOTIONINTERP_OPTION_INFO();
    return motioninterp_filter_option(MOTIONINTERP_FILTER_INTERPOLATOR, id - FIRST_OPTION, option, NULL) ==
           MOTIONINTERP_OK;
}

/* Declaring. */

static GType switch_type(void)
{
    static const GEnumValue values[] = {
        {UNSET, "default", "default"}, {FALSE, "off", "false"}, {TRUE, "on", "true"}, {0}};
    static GType type;
    if (!type)
        type = g_enum_register_static("GstMotioninterpSwitch", values);
    return type;
}

/* The words are numbered from `first` on. */
static GType choice_type(const char *name, const char *choices, int first)
{
    g_auto(GStrv) words = g_strsplit(choices, ", ", 0);
    GEnumValue *values = g_new0(GEnumValue, g_strv_length(words) + 1); /* the type keeps them for good */
    for (int i = 0; words[i]; i++) {
        const char *word = g_intern_string(words[i]);
        values[i] = (GEnumValue){first + i, word, word};
    }
    g_autoptr(GString) type_name = g_string_new("GstMotioninterp");
    for (const char *letter = name; *letter; letter++) {
        if (*letter != '_')
            g_string_append_c(type_name,
                              letter == name || letter[-1] == '_' ? g_ascii_toupper(*letter) : *letter);
    }
    return g_enum_register_static(g_intern_string(type_name->str), values);
}

/* GObject turns the underscores of a name into dashes. */
static GParamSpec *option_spec(const MotioninterpOptionInfo *option)
{
    const char *name = option->name;
    g_autofree gchar *help = NULL, *choices = NULL;
    switch (option->type) {
    case MOTIONINTERP_OPTION_CHOICE:
        choices = g_strconcat("default, ", option->choices, NULL);
        return g_param_spec_enum(name, name, option->help, choice_type(name, choices, UNSET), UNSET, flags);
    case MOTIONINTERP_OPTION_SWITCH:
        return g_param_spec_enum(name, name, option->help, switch_type(), UNSET, flags);
    case MOTIONINTERP_OPTION_INTEGER:
        help = g_strdup_printf("%s (from %d; %d = default)", option->help, (int)option->least, UNSET);
        return g_param_spec_int(name, name, help, UNSET, (int)option->most, UNSET, flags);
    case MOTIONINTERP_OPTION_NUMBER:
        help = g_strdup_printf("%s (%d = default)", option->help, UNSET);
        return g_param_spec_double(name, name, help, UNSET, option->most, UNSET, flags);
    default:
        /* As a fraction, 59.94 would be 2997/50 and not 60000/1001. */
        help =
            g_strconcat(option->help, ", such as 60, 59.94 or 60000/1001 (null = as downstream asks)", NULL);
        return g_param_spec_string(name, name, help, NULL, flags);
    }
}

void settings_install(GObjectClass *object_class)
{
    specs = g_ptr_array_new();
    g_ptr_array_add(specs,
                    g_param_spec_enum("backend", "backend",
                                      "Where frames are made; auto is CUDA if it works, else the CPU",
                                      choice_type("backend", "auto, cpu, cuda", MOTIONINTERP_BACKEND_AUTO),
                                      MOTIONINTERP_BACKEND_AUTO, flags));
    g_ptr_array_add(specs,
                    g_param_spec_uint("device", "device", "The CUDA device's index", 0, G_MAXINT, 0, flags));
    g_ptr_array_add(specs, g_param_spec_uint("threads", "threads", "CPU threads (0 = one for each core)", 0,
                                             MOTIONINTERP_MAX_THREADS, 0, flags));
    MotioninterpOptionInfo option;
    for (guint id = FIRST_OPTION; describe_option(id, &option); id++)
        g_ptr_array_add(specs, option_spec(&option));
    for (guint i = 0; i < specs->len; i++)
        g_object_class_install_property(object_class, i + 1, specs->pdata[i]);
}

/* Keeping values. */

static GValue *value_of(const Settings *settings, guint id)
{
    return &g_array_index(settings->values, GValue, id - 1);
}

void settings_init(Settings *settings)
{
    *settings = (Settings){g_array_new(FALSE, TRUE, sizeof(GValue))};
    g_array_set_clear_func(settings->values, (GDestroyNotify)g_value_unset);
    g_array_set_size(settings->values, specs->len);
    for (guint i = 0; i < specs->len; i++)
        g_param_value_set_default(specs->pdata[i], value_of(settings, i + 1));
}

void settings_clear(Settings *settings)
{
    g_array_unref(settings->values);
}

void settings_get(const Settings *settings, guint id, GValue *value)
{
    g_value_copy(value_of(settings, id), value);
}

static bool read_rate(const GValue *value, MotioninterpRational *rate, MotioninterpMessage *error)
{
    const char *text = g_value_get_string(value);
    *rate = (MotioninterpRational){0, 0};
    return !text || !*text || motioninterp_rate_parse(text, rate, error) == MOTIONINTERP_OK;
}

bool settings_set(Settings *settings, guint id, const GValue *value)
{
    if (g_param_values_cmp(specs->pdata[id - 1], value, value_of(settings, id)) == 0)
        return false;
    g_value_copy(value, value_of(settings, id));
    MotioninterpRational rate;
    if (G_VALUE_HOLDS_STRING(value) && read_rate(value, &rate, NULL))
        settings->rate = rate;
    return true;
}

/* Handing them to the library. */

static double number_of(const GValue *value)
{
    if (G_VALUE_HOLDS_ENUM(value))
        return g_value_get_enum(value);
    return G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_double(value);
}

static void append_option(GString *text, const MotioninterpOptionInfo *option, const GValue *value)
{
    g_string_append_printf(text, "%s%s=", text->len ? ":" : "", option->name);
    if (option->type == MOTIONINTERP_OPTION_CHOICE) {
        GEnumClass *choices = g_type_class_peek(G_VALUE_TYPE(value));
        g_string_append(text, g_enum_get_value(choices, g_value_get_enum(value))->value_nick);
        return;
    }
    char digits[DBL_MAX_10_EXP + sizeof "-1.000000"];
    const char *format = option->type == MOTIONINTERP_OPTION_NUMBER ? "%.6f" : "%.0f";
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, format, number_of(value)));
}

bool settings_request(const Settings *settings, Request *request, MotioninterpMessage *error)
{
    *request =
        (Request){MOTIONINTERP_CONTEXT_OPTIONS(.backend = g_value_get_enum(value_of(settings, BACKEND)),
                                               .device = g_value_get_uint(value_of(settings, DEVICE)),
                                               .threads = g_value_get_uint(value_of(settings, THREADS)))};
    g_autoptr(GString) text = g_string_new("");
    MotioninterpOptionInfo option;
    for (guint id = FIRST_OPTION; describe_option(id, &option); id++) {
        const GValue *value = value_of(settings, id);
        /* The rate reaches the library by way of the caps. */
        if (option.type == MOTIONINTERP_OPTION_RATE) {
            if (!read_rate(value, &(MotioninterpRational){0}, error))
                return false;
        } else if (number_of(value) != UNSET) {
            append_option(text, &option, value);
            request->has_shutter |= g_str_equal(option.name, "shutter") && number_of(value) > 0;
        }
    }
    if (motioninterp_filter_check(MOTIONINTERP_FILTER_INTERPOLATOR, text->str, error) != MOTIONINTERP_OK)
        return false;
    request->text = g_strdup(text->str);
    return true;
}

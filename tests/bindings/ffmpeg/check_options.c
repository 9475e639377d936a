/* Fails where the filters' option tables differ from what the library says of its options. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <libavfilter/avfilter.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <motioninterp/motioninterp.h>

typedef union JobOptions {
    unsigned char bytes[512];
    MotioninterpInterpolatorOptions interpolator;
    MotioninterpDenoiserOptions denoiser;
    MotioninterpDeinterlacerOptions deinterlacer;
} JobOptions;

static bool parse(MotioninterpFilterKind kind, const char *text, JobOptions *options)
{
    *options = (JobOptions){{0}};
    options->interpolator.struct_size = sizeof *options;
    return (kind == MOTIONINTERP_FILTER_INTERPOLATOR
                ? motioninterp_interpolator_options_parse(&options->interpolator, text, NULL)
            : kind == MOTIONINTERP_FILTER_DENOISER
                ? motioninterp_denoiser_options_parse(&options->denoiser, text, NULL)
                : motioninterp_deinterlacer_options_parse(&options->deinterlacer, text, NULL)) ==
           MOTIONINTERP_OK;
}

/* The filters hand a choice on by its number. */
static bool means_its_number(MotioninterpFilterKind kind, const AVOption *word)
{
    char by_word[64], by_number[64];
    (void)snprintf(by_word, sizeof by_word, "%s=%s", word->unit, word->name);
    (void)snprintf(by_number, sizeof by_number, "%s=%d", word->unit, (int)word->default_val.i64);
    JobOptions a, b;
    return parse(kind, by_word, &a) && parse(kind, by_number, &b) &&
           !memcmp(a.bytes, b.bytes, sizeof a.bytes);
}

static const char *fault_in_choices(MotioninterpFilterKind kind, const AVOption *option, const char *choices)
{
    char list[256] = "";
    const AVOption *word = option + 1;
    for (; word->type == AV_OPT_TYPE_CONST && word->name; word++) {
        av_strlcatf(list, sizeof list, "%s%s", *list ? ", " : "", word->name);
        if (strcmp(word->unit, option->unit) != 0 || !means_its_number(kind, word))
            return "the numbers of its choices";
    }
    return strcmp(list, choices) != 0                        ? "its choices"
           : option->max != (double)word[-1].default_val.i64 ? "its range"
                                                             : NULL;
}

static const char *fault_in(MotioninterpFilterKind kind, const AVOption *option,
                            const MotioninterpOptionInfo *info)
{
    static const enum AVOptionType types[] = {[MOTIONINTERP_OPTION_CHOICE] = AV_OPT_TYPE_INT,
                                              [MOTIONINTERP_OPTION_SWITCH] = AV_OPT_TYPE_BOOL,
                                              [MOTIONINTERP_OPTION_INTEGER] = AV_OPT_TYPE_INT,
                                              [MOTIONINTERP_OPTION_NUMBER] = AV_OPT_TYPE_DOUBLE,
                                              [MOTIONINTERP_OPTION_RATE] = AV_OPT_TYPE_STRING};
    if (strcmp(option->name, info->name) != 0)
        return "its place";
    if (option->type != types[info->type])
        return "its type";
    if (strcmp(option->help, info->help) != 0)
        return "its help";
    if (info->type == MOTIONINTERP_OPTION_RATE)
        return NULL;
    if (info->type == MOTIONINTERP_OPTION_NUMBER ? !isnan(option->default_val.dbl)
                                                 : option->default_val.i64 != -1)
        return "its default";
    if (info->type == MOTIONINTERP_OPTION_CHOICE)
        return fault_in_choices(kind, option, info->choices);
    return option->min > info->least || option->max != info->most ? "its range" : NULL;
}

static bool check(const char *filter, MotioninterpFilterKind kind)
{
    const AVOption *option = avfilter_get_by_name(filter)->priv_class->option;
    MotioninterpOptionInfo info = MOTIONINTERP_OPTION_INFO();
    for (uint32_t i = 0; motioninterp_filter_option(kind, i, &info, NULL) == MOTIONINTERP_OK; i++) {
        const char *fault = fault_in(kind, option, &info);
        if (fault) {
            printf("%s: the option %s differs from the library's in %s\n", filter, info.name, fault);
            return false;
        }
        while ((++option)->type == AV_OPT_TYPE_CONST)
            continue;
    }
    if (strcmp(option->name, "backend") != 0)
        printf("%s: the library has no option %s\n", filter, option->name);
    return strcmp(option->name, "backend") == 0;
}

int main(void)
{
    const int agreeing = check("libmotioninterp", MOTIONINTERP_FILTER_INTERPOLATOR) +
                         check("libmotioninterp_denoise", MOTIONINTERP_FILTER_DENOISER) +
                         check("libmotioninterp_deinterlace", MOTIONINTERP_FILTER_DEINTERLACER);
    return agreeing != 3;
}

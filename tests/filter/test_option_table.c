/* What bindings are told about the options is what the parsers take. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/pictures.h"

static bool takes(MotioninterpFilterKind kind, const MotioninterpOptionInfo *option, const char *value)
{
    char text[128];
    (void)snprintf(text, sizeof text, "%s=%s", option->name, value);
    return motioninterp_filter_check(kind, text, NULL) == MOTIONINTERP_OK;
}

static bool takes_number(MotioninterpFilterKind kind, const MotioninterpOptionInfo *option, double value)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%.*f", option->type == MOTIONINTERP_OPTION_NUMBER ? 6 : 0, value);
    return takes(kind, option, text);
}

static bool takes_just_its_values(MotioninterpFilterKind kind, const MotioninterpOptionInfo *option)
{
    if (option->type == MOTIONINTERP_OPTION_RATE)
        return takes(kind, option, "60000/1001");
    if (option->type == MOTIONINTERP_OPTION_CHOICE) {
        char words[128], *rest = words;
        (void)snprintf(words, sizeof words, "%s", option->choices);
        bool all = true;
        for (const char *word; (word = strtok_r(rest, ", ", &rest));)
            all &= takes(kind, option, word);
        return all;
    }
    const double step = option->type == MOTIONINTERP_OPTION_NUMBER ? 1e-6 : 1;
    return takes_number(kind, option, option->least) && takes_number(kind, option, option->most) &&
           !takes_number(kind, option, option->least - step) &&
           (isinf(option->most) || !takes_number(kind, option, option->most + step));
}

static void each_option_takes_the_values_that_it_states(void **state)
{
    (void)state;
    static const struct {
        MotioninterpFilterKind kind;
        uint32_t count;
        const char *first;
    } jobs[] = {{MOTIONINTERP_FILTER_DEINTERLACER, 5, "mode"},
                {MOTIONINTERP_FILTER_DENOISER, 3, "sigma"},
                {MOTIONINTERP_FILTER_ENHANCER, 11, "contrast"},
                {MOTIONINTERP_FILTER_INTERPOLATOR, 20, "fps"}};
    for (size_t i = 0; i < MIP_COUNT(jobs); i++) {
        MotioninterpOptionInfo option = MOTIONINTERP_OPTION_INFO();
        for (uint32_t index = 0; index < jobs[i].count; index++) {
            assert_int_equal(motioninterp_filter_option(jobs[i].kind, index, &option, NULL), MOTIONINTERP_OK);
            if (index == 0)
                assert_string_equal(option.name, jobs[i].first);
            assert_true(option.help && option.help[0]);
            assert_int_equal(option.choices != NULL, option.type == MOTIONINTERP_OPTION_CHOICE);
            if (!takes_just_its_values(jobs[i].kind, &option) || takes(jobs[i].kind, &option, "plenty"))
                fail_msg("%s takes other values than it states", option.name);
        }
        assert_int_equal(motioninterp_filter_option(jobs[i].kind, jobs[i].count, &option, NULL),
                         MOTIONINTERP_END);
    }
}

static void unknown_kinds_and_keys_are_named(void **state)
{
    (void)state;
    MotioninterpMessage error;
    MotioninterpOptionInfo option = MOTIONINTERP_OPTION_INFO();
    assert_int_equal(motioninterp_filter_option(0, 0, &option, &error), MOTIONINTERP_ERR_ARGUMENT);
    assert_string_equal(error.text, "kind 0 is no MotioninterpFilterKind");
    assert_int_equal(motioninterp_filter_check(5, "", &error), MOTIONINTERP_ERR_ARGUMENT);
    assert_string_equal(error.text, "kind 5 is no MotioninterpFilterKind");
    assert_int_equal(motioninterp_filter_check(MOTIONINTERP_FILTER_DENOISER, "fps=60", &error),
                     MOTIONINTERP_ERR_ARGUMENT);
    assert_non_null(strstr(error.text, "sigma, strength, preset"));
    assert_int_equal(motioninterp_filter_check(MOTIONINTERP_FILTER_DENOISER, NULL, NULL), MOTIONINTERP_OK);
}

static void a_context_is_chosen_by_text(void **state)
{
    (void)state;
    MotioninterpMessage error;
    MotioninterpContextOptions options = MOTIONINTERP_CONTEXT_OPTIONS(.threads = 5, .cpu_level = 1);
    assert_int_equal(motioninterp_context_options_parse(&options, "CUDA:device=3", NULL), MOTIONINTERP_OK);
    assert_true(options.backend == MOTIONINTERP_BACKEND_CUDA && options.device == 3 && options.threads == 5 &&
                options.cpu_level == 1);
    assert_int_equal(motioninterp_context_options_parse(&options, "threads=0:backend=gpu", &error),
                     MOTIONINTERP_ERR_ARGUMENT);
    assert_string_equal(error.text, "backend cannot be 'gpu'; give one of auto, cpu, cuda");
    assert_int_equal(options.threads, 5);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest option_table[] = {
        cmocka_unit_test(each_option_takes_the_values_that_it_states),
        cmocka_unit_test(unknown_kinds_and_keys_are_named),
        cmocka_unit_test(a_context_is_chosen_by_text),
    };
    return RUN_SUITE(option_table, argc, argv);
}

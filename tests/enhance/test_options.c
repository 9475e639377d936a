/* The enhancer's options, typed and in the struct, and the one argument that only it checks. */
#include <math.h>
#include <string.h>

#include "tests/enhance/cases.h"

typedef MotioninterpEnhancerOptions Options;

static void text_has_the_scales_and_order_of_eq(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        Options expected;
    } cases[] = {
        {"eq=1.5:-0.25:0:2",
         {.contrast_change = 0.5, .brightness = -0.25, .saturation_change = -1, .gamma = 2}},
        {"contrast=1:saturation=1.0:brightness=-0:hue=+0", {0}},
        {" Contrast = -10 : HUE='-360' : gamma=.1", {.contrast_change = -11, .hue = -360, .gamma = 0.1}},
        {"sharpen=5:auto_contrast=yes", {.sharpen = 5, .auto_contrast = 1}},
        {"input_range=full:output_range=limited:input_matrix=BT601:output_matrix=bt2020",
         {.input_range = MOTIONINTERP_COLOUR_RANGE_FULL,
          .output_range = MOTIONINTERP_COLOUR_RANGE_LIMITED,
          .input_matrix = MOTIONINTERP_MATRIX_BT601,
          .output_matrix = MOTIONINTERP_MATRIX_BT2020}},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        Options expected = cases[i].expected;
        expected.struct_size = sizeof expected;
        const Options parsed = enhance_options((MipShape){0}, cases[i].text);
        assert_memory_equal(&parsed, &expected, sizeof parsed);
    }
}

static void bad_text_is_named_and_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"hue=10:brightness=20", "brightness cannot be '20'; give a number from -1 to 1"},
        {"saturation=-1", "from 0 to 10"},
        {"gamma=0", "from 0.1 to 10"},
        {"contrast=1,5", "contrast cannot be '1,5'"},
        {"hue=--5", "hue cannot be '--5'"},
        {"hue=-", "hue cannot be '-'"},
        {"sharpen=", "sharpen cannot be ''"},
        {"gamma=nan", "gamma cannot be 'nan'"},
        {"input_matrix=709", "one of bt601, bt709, bt2020"},
        {"gamma_r=2", "'gamma_r' is no option"},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const Options untouched = MOTIONINTERP_ENHANCER_OPTIONS();
        Options options = untouched;
        MotioninterpMessage error;
        assert_int_equal(motioninterp_enhancer_options_parse(&options, cases[i][0], &error),
                         MOTIONINTERP_ERR_ARGUMENT);
        if (!strstr(error.text, cases[i][1]))
            fail_msg("'%s' lacks '%s'", error.text, cases[i][1]);
        assert_memory_equal(&options, &untouched, sizeof options);
    }
}

static void bad_fields_are_named(void **state)
{
    (void)state;
    static const struct {
        Options options;
        const char *words;
    } cases[] = {
        {{.brightness = NAN}, "brightness is nan"},
        {{.contrast_change = 9.5}, "contrast_change is 9.5; it must be -11 to 9"},
        {{.saturation_change = -1.5}, "saturation_change is -1.5; it must be -1 to 9"},
        {{.gamma = 0.05}, "gamma is 0.05; it must be 0 or 0.1 to 10"},
        {{.hue = INFINITY}, "hue is inf"},
        {{.sharpen = -1}, "sharpen is -1"},
        {{.auto_contrast = 2}, "auto_contrast is 2"},
        {{.output_range = 3}, "output_range is 3"},
        {{.input_matrix = 9}, "input_matrix is 9"},
        {{.output_matrix = MOTIONINTERP_MATRIX_BT709}, "without input_matrix"},
        {{.depth = 17}, "depth 17"},
        {{.format = 99}, "format 99"},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        Options options = cases[i].options;
        options.struct_size = sizeof options;
        options.width = options.height = 8;
        MotioninterpEnhancer *enhancer;
        assert_refused(test_context(), motioninterp_enhancer_create(test_context(), &options, &enhancer),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
        assert_null(enhancer);
    }
}

static void a_run_in_place_is_refused(void **state)
{
    (void)state;
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 4, 4};
    const Options options = enhance_options(shape, "sharpen=1");
    MotioninterpEnhancer *enhancer = enhancer_for(test_context(), &options);
    TestPicture picture = test_picture_host(shape);
    assert_refused(test_context(), motioninterp_enhancer_run(enhancer, &picture.view, &picture.view),
                   MOTIONINTERP_ERR_ARGUMENT, "the same picture");
    motioninterp_enhancer_destroy(enhancer);
    test_picture_destroy(&picture);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest enhance_options[] = {
        cmocka_unit_test(text_has_the_scales_and_order_of_eq),
        cmocka_unit_test(bad_text_is_named_and_changes_nothing),
        cmocka_unit_test(bad_fields_are_named),
        cmocka_unit_test(a_run_in_place_is_refused),
    };
    return RUN_SUITE(enhance_options, argc, argv);
}

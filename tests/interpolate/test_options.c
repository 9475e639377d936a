/* Option strings, frame rates, and the checks at creation. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/pictures.h"

typedef MotioninterpInterpolatorOptions Options;
#define OPTIONS(...) ((Options)MOTIONINTERP_INTERPOLATOR_OPTIONS(__VA_ARGS__))

static void assert_parses(const char *text, Options expected)
{
    Options options = OPTIONS(.width = 0);
    MotioninterpMessage error;
    if (motioninterp_interpolator_options_parse(&options, text, &error) != MOTIONINTERP_OK)
        fail_msg("%s: %s", text, error.text);
    assert_memory_equal(&options, &expected, sizeof options);
}

static void every_minterpolate_option_is_read(void **state)
{
    (void)state;
    const Options expected =
        OPTIONS(.output_rate = {60000, 1001}, .mi_mode = MOTIONINTERP_MI_MCI,
                .mc_mode = MOTIONINTERP_MC_AOBMC, .me_mode = MOTIONINTERP_ME_MODE_BIDIR,
                .me = MOTIONINTERP_ME_UMH, .mb_size = 8, .search_param = 64, .vsbmc = MOTIONINTERP_TOGGLE_ON,
                .scd = MOTIONINTERP_SCD_FDIFF, .scd_threshold = 7.5);
    assert_parses("fps=60000/1001:mi_mode=mci:mc_mode=aobmc:me_mode=bidir:me=umh:mb_size=8:search_param=64:"
                  "vsbmc=1:scd=fdiff:scd_threshold=7.5",
                  expected);
    assert_parses("59.94:2:1:0:9:5:64:true:1:7.50", expected);
    assert_parses(
        "minterpolate='59.94:mci: mc_mode = aobmc :me_mode=0:ME=UMH:mb_size=8:search_param=64:vsbmc=on:"
        "scd=1:scd_threshold=7.5:'",
        expected);
}

static void every_choice_has_its_value(void **state)
{
    (void)state;
    static const char *const searches[] = {"esa", "tss", "tdls", "ntss", "fss", "ds", "hexbs", "epzs", "umh"};
    for (uint32_t i = 0; i < MIP_COUNT(searches); i++) {
        char text[32];
        (void)snprintf(text, sizeof text, "me=%s", searches[i]);
        assert_parses(text, OPTIONS(.me = MOTIONINTERP_ME_ESA + i));
    }
    assert_parses("", OPTIONS(.width = 0));
    assert_parses("mi_mode=0:scd=0:vsbmc=0",
                  OPTIONS(.mi_mode = MOTIONINTERP_MI_DUP, .scd = MOTIONINTERP_SCD_NONE,
                          .vsbmc = MOTIONINTERP_TOGGLE_OFF));
    assert_parses("mi_mode=blend:mc_mode=obmc:me_mode=bilat",
                  OPTIONS(.mi_mode = MOTIONINTERP_MI_BLEND, .mc_mode = MOTIONINTERP_MC_OBMC,
                          .me_mode = MOTIONINTERP_ME_MODE_BILAT));
    assert_parses("preset=best:levels=1:subpel=4:lookahead=no:dedupe=yes:max_gap=.25:scd=motion",
                  OPTIONS(.preset = MOTIONINTERP_PRESET_BEST, .levels = 1, .subpel = 4,
                          .lookahead = MOTIONINTERP_TOGGLE_OFF, .dedupe = 1, .max_gap = 0.25,
                          .scd = MOTIONINTERP_SCD_MOTION));
    assert_parses("shutter=172.8:max_repeats=7:repeat_threshold=0:cadence=off",
                  OPTIONS(.shutter = 172.8, .max_repeats = 7,
                          .repeat_threshold = MOTIONINTERP_REPEAT_THRESHOLD_ZERO,
                          .cadence = MOTIONINTERP_TOGGLE_OFF));
    assert_parses("preset=best:preset=fast:max_gap=inf:scd_threshold=0",
                  OPTIONS(.preset = MOTIONINTERP_PRESET_FAST, .max_gap = INFINITY,
                          .scd_threshold = MOTIONINTERP_SCD_THRESHOLD_ZERO));
}

static void bad_strings_list_what_is_valid(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"levels=2:mode=mci", "'mode' is no option"},
        {"nonsense", "fps, mi_mode, mc_mode, me_mode, me, mb_size, search_param, vsbmc, scd, scd_threshold, "
                     "preset, levels, subpel, lookahead, dedupe, max_gap, shutter, max_repeats, "
                     "repeat_threshold, cadence"},
        {"me=esa:60", "'60' is no option"},
        {"me=full", "esa, tss, tdls, ntss, fss, ds, hexbs, epzs, umh"},
        {"me=0", "me cannot be '0'"},
        {"me", "me cannot be ''"},
        {"mi_mode=3", "dup, blend, mci"},
        {"mb_size=32", "4 to 16"},
        {"search_param=257", "4 to 256"},
        {"search_param=8.5", "whole number"},
        {"levels=99999999999999999999999", "1 to 10"},
        {"vsbmc=2", "0 or 1"},
        {"scd_threshold=7,5", "0 to 100"},
        {"scd_threshold=100.1", "0 to 100"},
        {"max_gap=0", "positive"},
        {"shutter=361", "an angle from 0 to 360"},
        {"max_repeats=31", "1 to 30"},
        {"fps=0", "no frame rate"},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const Options original = OPTIONS(.width = 7);
        Options options = original;
        MotioninterpMessage error;
        assert_int_equal(motioninterp_interpolator_options_parse(&options, cases[i][0], &error),
                         MOTIONINTERP_ERR_ARGUMENT);
        if (!strstr(error.text, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error.text);
        assert_memory_equal(&options, &original, sizeof options);
    }
}

static void rates_are_exact(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        MotioninterpRational rate;
    } cases[] = {
        {"60", {60, 1}},
        {"60.000", {60, 1}},
        {"60fps", {60, 1}},
        {"60 FPS", {60, 1}},
        {"50p", {50, 1}},
        {"144 Hz", {144, 1}},
        {"30000/1001fps", {30000, 1001}},
        {".5", {1, 2}},
        {"12,5", {25, 2}},
        {"0,125", {1, 8}},
        {"59,94", {60000, 1001}},
        {"23,976 fps", {24000, 1001}},
        {"12.5", {25, 2}},
        {"120/4", {30, 1}},
        {"30000:1001", {30000, 1001}},
        {"2997/100", {2997, 100}},
        {"59.94", {60000, 1001}},
        {"23.976", {24000, 1001}},
        {"23.98", {24000, 1001}},
        {"29.97", {30000, 1001}},
        {"29.970", {30000, 1001}},
        {"119.88", {120000, 1001}},
        {"47.952", {48000, 1001}},
        {"14.985", {15000, 1001}},
        {"23.976023976023978", {24000, 1001}},
        {"29.96", {749, 25}},
        {"59.9", {599, 10}},
        {"0.99", {99, 100}},
        {" ntsc ", {30000, 1001}},
        {"PAL", {25, 1}},
        {"ntsc-film", {24000, 1001}},
        {"2147483647", {INT32_MAX, 1}},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpRational rate = {0, 0};
        assert_int_equal(motioninterp_rate_parse(cases[i].text, &rate, NULL), MOTIONINTERP_OK);
        if (rate.num != cases[i].rate.num || rate.den != cases[i].rate.den)
            fail_msg("%s gave %d/%d", cases[i].text, rate.num, rate.den);
    }
    static const char *const bad[] = {"",       ".",       "0",        "-25",   "1/0",
                                      "25/",    "1/2/3",   "fps",      "50i",   "1,000",
                                      "12,500", "1,000.5", "25,50,60", "1.2.3", "2147483648"};
    for (size_t i = 0; i < MIP_COUNT(bad); i++) {
        MotioninterpRational rate;
        MotioninterpMessage error;
        assert_int_equal(motioninterp_rate_parse(bad[i], &rate, &error), MOTIONINTERP_ERR_ARGUMENT);
        assert_non_null(strstr(error.text, bad[i]));
    }
}

static void creation_names_the_bad_field(void **state)
{
    (void)state;
    const struct {
        Options options;
        const char *words;
    } cases[] = {
        {OPTIONS(.format = 99), "format 99"},
        {OPTIONS(.depth = 17), "depth 17"},
        {OPTIONS(.preset = 3), "preset is 3"},
        {OPTIONS(.mi_mode = 4), "mi_mode is 4"},
        {OPTIONS(.me = 10), "me is 10"},
        {OPTIONS(.search_param = 3), "search_param is 3"},
        {OPTIONS(.search_param = UINT32_MAX), "4 to 256"},
        {OPTIONS(.mb_size = 12), "mb_size is 12"},
        {OPTIONS(.levels = 11), "levels is 11"},
        {OPTIONS(.subpel = 3), "subpel is 3"},
        {OPTIONS(.lookahead = 3), "lookahead is 3"},
        {OPTIONS(.me_mode = 3), "me_mode is 3"},
        {OPTIONS(.mc_mode = 3), "mc_mode is 3"},
        {OPTIONS(.vsbmc = 3), "vsbmc is 3"},
        {OPTIONS(.scd = 4), "scd is 4"},
        {OPTIONS(.scd = MOTIONINTERP_SCD_MOTION, .mi_mode = MOTIONINTERP_MI_BLEND), "needs mi_mode=mci"},
        {OPTIONS(.dedupe = 2), "dedupe is 2"},
        {OPTIONS(.scd_threshold = 101), "scd_threshold is 101"},
        {OPTIONS(.scd_threshold = NAN), "scd_threshold is nan"},
        {OPTIONS(.max_gap = -2), "max_gap is -2"},
        {OPTIONS(.shutter = NAN), "shutter is nan"},
        {OPTIONS(.shutter = 400), "shutter is 400"},
        {OPTIONS(.full_range = 2), "full_range is 2"},
        {OPTIONS(.max_repeats = 31), "max_repeats is 31"},
        {OPTIONS(.repeat_threshold = 101), "repeat_threshold is 101"},
        {OPTIONS(.cadence = 3), "cadence is 3"},
        {OPTIONS(.time_base = {1, 0}), "time_base is 1/0"},
        {OPTIONS(.input_rate = {-25, 1}), "input_rate is -25/1"},
        {OPTIONS(.input_rate = {25, 1}), "output_rate is not given"},
        {OPTIONS(.output_rate = {25, 1}), "needs input_rate or time_base"},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        Options options = cases[i].options;
        options.width = options.height = 16;
        MotioninterpInterpolator *interpolator = (void *)&options;
        assert_refused(test_context(),
                       motioninterp_interpolator_create(test_context(), &options, &interpolator),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
        assert_null(interpolator);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest options[] = {
        cmocka_unit_test(every_minterpolate_option_is_read), cmocka_unit_test(every_choice_has_its_value),
        cmocka_unit_test(bad_strings_list_what_is_valid),    cmocka_unit_test(rates_are_exact),
        cmocka_unit_test(creation_names_the_bad_field),
    };
    return RUN_SUITE(options, argc, argv);
}

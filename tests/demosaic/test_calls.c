/* The calls: defaults, refusals and queued work. */
#include <math.h>

#include "tests/demosaic/cases.h"

static const MotioninterpDemosaicOptions plain =
    MOTIONINTERP_DEMOSAIC_OPTIONS(.width = 38, .height = 10, .depth = 12, .pattern = MOTIONINTERP_BAYER_GRBG,
                                  .output_format = MOTIONINTERP_FORMAT_RGB, .output_depth = 12);

static MotioninterpDemosaic *create(const MotioninterpDemosaicOptions *options)
{
    MotioninterpDemosaic *demosaic = NULL;
    assert_ok(test_context(), motioninterp_demosaic_create(test_context(), options, &demosaic));
    return demosaic;
}

static void assert_runs_with(MotioninterpDemosaic *demosaic, Settings settings)
{
    TestRandom random = {1};
    TestPicture mosaic = make_mosaic(&plain, CONTENT_SCENE, &random);
    TestPicture result = test_picture_host(result_shape(&plain));
    assert_ok(test_context(), motioninterp_demosaic_run(demosaic, &mosaic.view, &result.view));
    assert_as_defined(&plain, settings, &mosaic, &result);
    test_picture_destroy(&result);
    test_picture_destroy(&mosaic);
}

static void the_defaults_are_hq_and_rgb_at_the_same_depth(void **state)
{
    (void)state;
    const MotioninterpDemosaicOptions least =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = plain.width, .height = plain.height, .depth = plain.depth,
                                      .pattern = plain.pattern);
    MotioninterpDemosaic *demosaic = create(&least);
    assert_runs_with(demosaic, (Settings){0});
    motioninterp_demosaic_destroy(demosaic);
}

static void bad_options_are_named(void **state)
{
    (void)state;
    static const struct {
        size_t field;
        uint32_t value;
        const char *words;
    } cases[] = {
        {offsetof(MotioninterpDemosaicOptions, struct_size), 4, "struct_size"},
        {offsetof(MotioninterpDemosaicOptions, width), 1, "2x2"},
        {offsetof(MotioninterpDemosaicOptions, height), 0, "38x0"},
        {offsetof(MotioninterpDemosaicOptions, height), 16385, "16384"},
        {offsetof(MotioninterpDemosaicOptions, depth), 17, "the mosaic: depth 17"},
        {offsetof(MotioninterpDemosaicOptions, pattern), 0, "MOTIONINTERP_BAYER_RGGB"},
        {offsetof(MotioninterpDemosaicOptions, pattern), 5, "pattern is 5"},
        {offsetof(MotioninterpDemosaicOptions, method), 3, "method 3"},
        {offsetof(MotioninterpDemosaicOptions, output_format), MOTIONINTERP_FORMAT_NV12, "RGB_PLANAR"},
        {offsetof(MotioninterpDemosaicOptions, output_format), MOTIONINTERP_FORMAT_RGBA_PLANAR, "RGB_PLANAR"},
        {offsetof(MotioninterpDemosaicOptions, output_format), 99, "output_format 99"},
        {offsetof(MotioninterpDemosaicOptions, output_depth), 7, "the output: depth 7"},
        {offsetof(MotioninterpDemosaicOptions, packing), 3, "packing 3"},
        {offsetof(MotioninterpDemosaicOptions, curve), 2, "curve 2"},
    };
    MotioninterpContext *context = test_context();
    MotioninterpDemosaic *const good = create(&plain);
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpDemosaicOptions options = plain;
        *(uint32_t *)((uint8_t *)&options + cases[i].field) = cases[i].value;
        MotioninterpDemosaic *demosaic = good;
        assert_refused(context, motioninterp_demosaic_create(context, &options, &demosaic),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
        assert_null(demosaic);
    }
    motioninterp_demosaic_destroy(good);
}

static void a_packing_takes_only_its_depths_and_widths(void **state)
{
    (void)state;
    static const struct {
        uint32_t packing, depth, width;
        const char *words;
    } cases[] = {
        {MOTIONINTERP_PACKING_HIGH_BITS, 0, 38, "9 to 16, not 8"},
        {MOTIONINTERP_PACKING_MIPI, 14, 38, "10 or 12, not 14"},
        {MOTIONINTERP_PACKING_MIPI, 12, 10923, "has 16386 bytes"},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpDemosaicOptions options = plain;
        options.packing = cases[i].packing;
        options.depth = cases[i].depth;
        options.width = cases[i].width;
        assert_refused(
            test_context(),
            motioninterp_demosaic_create(test_context(), &options, &(MotioninterpDemosaic *){NULL}),
            MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
    }
}

static void null_is_refused(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    MotioninterpDemosaic *demosaic = NULL;
    assert_int_equal(motioninterp_demosaic_create(NULL, &plain, &demosaic), MOTIONINTERP_ERR_ARGUMENT);
    assert_refused(context, motioninterp_demosaic_create(context, NULL, &demosaic), MOTIONINTERP_ERR_ARGUMENT,
                   "NULL");
    assert_refused(context, motioninterp_demosaic_create(context, &plain, NULL), MOTIONINTERP_ERR_ARGUMENT,
                   "NULL");
    assert_int_equal(motioninterp_demosaic_set_levels(NULL, NULL), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_demosaic_set_matrix(NULL, NULL), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_demosaic_run(NULL, NULL, NULL), MOTIONINTERP_ERR_ARGUMENT);
    motioninterp_demosaic_destroy(NULL);
}

static void wrong_pictures_leave_the_result_alone(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    MotioninterpDemosaic *demosaic = create(&plain);
    TestRandom random = {2};
    TestPicture mosaic = make_mosaic(&plain, CONTENT_NOISE, &random);
    TestPicture result = test_picture_host(result_shape(&plain)),
                untouched = test_picture_host(result_shape(&plain));
    MotioninterpPicture wrong = mosaic.view;
    wrong.depth = 10;
    assert_refused(context, motioninterp_demosaic_run(demosaic, &wrong, &result.view),
                   MOTIONINTERP_ERR_FORMAT, "the mosaic is 38x10 gray at 10 bits");
    wrong = result.view;
    wrong.height = 8;
    assert_refused(context, motioninterp_demosaic_run(demosaic, &mosaic.view, &wrong),
                   MOTIONINTERP_ERR_FORMAT, "the result is 38x8");
    assert_refused(context, motioninterp_demosaic_run(demosaic, NULL, &result.view),
                   MOTIONINTERP_ERR_ARGUMENT, "the mosaic");
    assert_true(test_pictures_equal(&result, &untouched));
    assert_runs_with(demosaic, (Settings){0});
    test_picture_destroy(&untouched);
    test_picture_destroy(&result);
    test_picture_destroy(&mosaic);
    motioninterp_demosaic_destroy(demosaic);
}

static void bad_levels_leave_the_earlier_ones_in_force(void **state)
{
    (void)state;
    const struct {
        MotioninterpSensorLevels levels;
        const char *words;
    } cases[] = {
        {MOTIONINTERP_SENSOR_LEVELS(.black_level = 4095), "black level 4095"},
        {MOTIONINTERP_SENSOR_LEVELS(.black_level = 300, .white_level = 200), "white level 200"},
        {MOTIONINTERP_SENSOR_LEVELS(.white_level = 4096), "12 bits"},
        {MOTIONINTERP_SENSOR_LEVELS(.red_gain = -1), "red gain"},
        {MOTIONINTERP_SENSOR_LEVELS(.green_gain = NAN), "green gain"},
        {MOTIONINTERP_SENSOR_LEVELS(.blue_gain = 257), "blue gain 257"},
        {{.struct_size = 0}, "struct_size"},
    };
    MotioninterpContext *context = test_context();
    MotioninterpDemosaic *demosaic = create(&plain);
    const MotioninterpSensorLevels good = MOTIONINTERP_SENSOR_LEVELS(.black_level = 256, .red_gain = 1.9f);
    assert_ok(context, motioninterp_demosaic_set_levels(demosaic, &good));
    for (size_t i = 0; i < MIP_COUNT(cases); i++)
        assert_refused(context, motioninterp_demosaic_set_levels(demosaic, &cases[i].levels),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
    assert_runs_with(demosaic, (Settings){&good});
    assert_ok(context, motioninterp_demosaic_set_levels(demosaic, NULL));
    assert_runs_with(demosaic, (Settings){0});
    motioninterp_demosaic_destroy(demosaic);
}

static void a_bad_matrix_leaves_the_earlier_one_in_force(void **state)
{
    (void)state;
    static const struct {
        float matrix[9];
        const char *words;
    } cases[] = {
        {{4, -2, -2}, "row for red is 4, -2, -2"},
        {{1, 0, 0, 0, INFINITY}, "row for green"},
        {{1, 0, 0, 0, 1, 0, 0, 0, NAN}, "row for blue"},
    };
    static const float good[] = {0, 0, 1, 0, 1, 0, 1, 0, 0};
    MotioninterpContext *context = test_context();
    MotioninterpDemosaic *demosaic = create(&plain);
    assert_ok(context, motioninterp_demosaic_set_matrix(demosaic, good));
    for (size_t i = 0; i < MIP_COUNT(cases); i++)
        assert_refused(context, motioninterp_demosaic_set_matrix(demosaic, cases[i].matrix),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
    assert_runs_with(demosaic, (Settings){.matrix = good});
    assert_ok(context, motioninterp_demosaic_set_matrix(demosaic, NULL));
    assert_runs_with(demosaic, (Settings){0});
    motioninterp_demosaic_destroy(demosaic);
}

static void queue_frames_in(MotioninterpMemory memory)
{
    enum { FRAMES = 5 };
    MotioninterpContext *context = test_context();
    MotioninterpDemosaic *demosaic = create(&plain);
    TestRandom random = {3};
    TestPicture mosaics[FRAMES], inputs[FRAMES], results[FRAMES];
    MotioninterpSensorLevels levels[FRAMES];
    float matrices[FRAMES][9] = {{0}};
    for (int i = 0; i < FRAMES; i++) {
        mosaics[i] = make_mosaic(&plain, CONTENT_SCENE, &random);
        inputs[i] = test_picture_clone(context, &mosaics[i], (TestLayout){.memory = memory});
        results[i] = test_picture_create(context, result_shape(&plain), (TestLayout){.memory = memory});
        levels[i] = (MotioninterpSensorLevels)MOTIONINTERP_SENSOR_LEVELS(.blue_gain = 1 + (float)i / 8);
        matrices[i][0] = matrices[i][4] = matrices[i][8] = 1 - (float)i / 8;
    }
    const EmulatorControl *emulator = test_emulator();
    const long waits = emulator ? emulator->host_waits : 0;
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(context, motioninterp_demosaic_set_levels(demosaic, &levels[i]));
        assert_ok(context, motioninterp_demosaic_set_matrix(demosaic, matrices[i]));
        assert_ok(context, motioninterp_demosaic_run(demosaic, &inputs[i].view, &results[i].view));
    }
    if (emulator)
        assert_int_equal(emulator->host_waits, waits);
    for (int i = 0; i < FRAMES; i++) {
        assert_as_defined(&plain, (Settings){&levels[i], matrices[i]}, &mosaics[i], &results[i]);
        test_picture_destroy(&results[i]);
        test_picture_destroy(&inputs[i]);
        test_picture_destroy(&mosaics[i]);
    }
    motioninterp_demosaic_destroy(demosaic);
}

static void queued_frames_keep_their_own_levels_and_matrix(void **state)
{
    (void)state;
    queue_frames_in(MOTIONINTERP_MEMORY_DEVICE);
    queue_frames_in(MOTIONINTERP_MEMORY_PINNED);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest demosaic_calls[] = {
        cmocka_unit_test(the_defaults_are_hq_and_rgb_at_the_same_depth),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(a_packing_takes_only_its_depths_and_widths),
        cmocka_unit_test(null_is_refused),
        cmocka_unit_test(wrong_pictures_leave_the_result_alone),
        cmocka_unit_test(bad_levels_leave_the_earlier_ones_in_force),
        cmocka_unit_test(a_bad_matrix_leaves_the_earlier_one_in_force),
        cmocka_unit_test(queued_frames_keep_their_own_levels_and_matrix),
    };
    return RUN_SUITE(demosaic_calls, argc, argv);
}

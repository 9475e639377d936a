/* The pixels: every backend against the plain loops, and against what needs no definition. */
#include <math.h>

#include "tests/demosaic/cases.h"

static const uint32_t formats[] = {MOTIONINTERP_FORMAT_RGB, MOTIONINTERP_FORMAT_RGBA,
                                   MOTIONINTERP_FORMAT_BGRA, MOTIONINTERP_FORMAT_RGB_PLANAR,
                                   MOTIONINTERP_FORMAT_BGR};

static const Settings plain;

/* Half of the depths are 8, and half of the results keep theirs. */
static MotioninterpDemosaicOptions random_options(uint32_t method, int width, int height, TestRandom *random)
{
    MotioninterpDemosaicOptions options =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = (uint32_t)width, .height = (uint32_t)height, .method = method);
    options.pattern = (uint32_t)test_random_range(random, 1, PATTERN_COUNT);
    options.output_format = formats[test_random(random) % MIP_COUNT(formats)];
    options.depth = (uint32_t)mip_max(8, test_random_range(random, 1, 16));
    options.output_depth =
        test_random(random) % 2 ? options.depth : (uint32_t)mip_max(8, test_random_range(random, 1, 16));
    return options;
}

static void check_case(const MotioninterpDemosaicOptions *options, Settings settings, Content content,
                       TestRandom *random)
{
    TestPicture mosaic = make_mosaic(options, content, random);
    TestPicture result = run_demosaic(test_context(), options, settings, &mosaic, random);
    assert_as_defined(options, settings, &mosaic, &result);
    test_picture_destroy(&result);
    if (test_backend() == TEST_CPU) {
        result = run_demosaic(reference_context(), options, settings, &mosaic, random);
        assert_as_defined(options, settings, &mosaic, &result);
        test_picture_destroy(&result);
    }
    test_picture_destroy(&mosaic);
}

static Content random_content(TestRandom *random)
{
    return (Content)(test_random(random) % CONTENT_COUNT);
}

static void every_method_pattern_depth_and_format(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (uint32_t i = 0; i < METHOD_COUNT * PATTERN_COUNT * MIP_COUNT(formats) * 9; i++) {
        const int width = test_random_range(&random, 2, 40), height = test_random_range(&random, 2, 12);
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, width, height, &random);
        options.pattern = 1 + i / METHOD_COUNT % PATTERN_COUNT;
        options.output_format = formats[i / METHOD_COUNT / PATTERN_COUNT % MIP_COUNT(formats)];
        options.depth = 8 + i / METHOD_COUNT / PATTERN_COUNT / MIP_COUNT(formats);
        check_case(&options, plain, random_content(&random), &random);
    }
}

static void tiny_pictures_mirror_many_times(void **state)
{
    (void)state;
    TestRandom random = {2};
    for (uint32_t i = 0; i < METHOD_COUNT * 6 * 6; i++) {
        const MotioninterpDemosaicOptions options = random_options(
            i % METHOD_COUNT, 2 + (int)(i / METHOD_COUNT % 6), 2 + (int)(i / METHOD_COUNT / 6), &random);
        check_case(&options, plain, CONTENT_NOISE, &random);
    }
}

/* Around the tiles of the kernels, 128x32 and 64x48, and of the CPU, 4096x24 and 158x96. */
static void tiles_join_without_a_seam(void **state)
{
    (void)state;
    static const int sizes[][2] = {{127, 31}, {128, 32},  {129, 33},  {64, 48}, {65, 49},   {158, 96},
                                   {159, 97}, {261, 100}, {4097, 25}, {3, 200}, {16384, 2}, {2, 1000}};
    TestRandom random = {3};
    for (uint32_t i = 0; i < METHOD_COUNT * MIP_COUNT(sizes); i++) {
        const int *size = sizes[i / METHOD_COUNT];
        const MotioninterpDemosaicOptions options =
            random_options(i % METHOD_COUNT, size[0], size[1], &random);
        check_case(&options, plain, i % 2 ? CONTENT_SCENE : CONTENT_NOISE, &random);
    }
}

/* Rows this long take the kernels' and the SIMD code's fast stores. */
static void long_rows_in_every_layout(void **state)
{
    (void)state;
    TestRandom random = {4};
    for (uint32_t i = 0; i < METHOD_COUNT * MIP_COUNT(formats) * 2; i++) {
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, 257 + (int)i, 5, &random);
        options.output_format = formats[i / METHOD_COUNT % MIP_COUNT(formats)];
        options.output_depth = i / METHOD_COUNT / MIP_COUNT(formats) ? 16 : 8;
        check_case(&options, plain, CONTENT_NOISE, &random);
    }
}

static void every_content_at_the_depths_where_sums_are_tightest(void **state)
{
    (void)state;
    static const uint32_t depths[] = {8, 10, 12, 16};
    const int side = test_backend() == TEST_GPU ? 250 : 72;
    TestRandom random = {5};
    for (uint32_t i = 0; i < METHOD_COUNT * CONTENT_COUNT * MIP_COUNT(depths); i++) {
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, 2 * side, side, &random);
        options.depth = options.output_depth = depths[i / METHOD_COUNT / CONTENT_COUNT];
        check_case(&options, plain, (Content)(i / METHOD_COUNT % CONTENT_COUNT), &random);
    }
}

static void choose_packing(MotioninterpDemosaicOptions *options, uint32_t kind, TestRandom *random)
{
    options->packing = kind % 3 ? MOTIONINTERP_PACKING_MIPI : MOTIONINTERP_PACKING_HIGH_BITS;
    options->depth = kind % 3 ? 8 + 2 * (kind % 3) : (uint32_t)test_random_range(random, 9, 16);
}

/* Every length of a row's last group and last run, in rows within a tile and across several. */
static void packed_samples_give_the_same_pixels(void **state)
{
    (void)state;
    static const int widths[] = {2, 40, 310};
    TestRandom random = {11};
    for (uint32_t i = 0; i < METHOD_COUNT * 3 * 8 * MIP_COUNT(widths); i++) {
        const uint32_t n = i / METHOD_COUNT / 3;
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, widths[n / 8] + (int)(n % 8),
                                                             test_random_range(&random, 2, 6), &random);
        choose_packing(&options, i / METHOD_COUNT, &random);
        check_case(&options, plain, CONTENT_NOISE, &random);
    }
}

/* A site's own colour passes unchanged, so a mosaic of every value tries the conversion on each. */
static void convert_every_value(MotioninterpCurve curve, uint32_t step)
{
    TestRandom random = {6};
    for (uint32_t i = 0; i < 9 * 9; i += step) {
        const uint32_t depth = 8 + i / 9;
        MotioninterpDemosaicOptions options =
            random_options(MOTIONINTERP_DEMOSAIC_BILINEAR, 128, 1 << (depth - 7), &random);
        options.depth = depth;
        options.output_depth = 8 + i % 9;
        options.curve = curve;
        TestPicture mosaic = make_mosaic(&options, CONTENT_FAINT, &random);
        for (int value = 0; value < 1 << depth; value++)
            test_set_sample(&mosaic.view, 0, value % 128, value / 128, value);
        TestPicture result = run_demosaic(test_context(), &options, plain, &mosaic, &random);
        assert_as_defined(&options, plain, &mosaic, &result);
        test_picture_destroy(&result);
        test_picture_destroy(&mosaic);
    }
}

static void every_value_converts_to_every_depth(void **state)
{
    (void)state;
    convert_every_value(MOTIONINTERP_CURVE_LINEAR, 1);
    convert_every_value(MOTIONINTERP_CURVE_SRGB, 8);
}

static float random_gain(TestRandom *random)
{
    static const float special[] = {0, 1, MOTIONINTERP_MAX_GAIN, 1.0f / MOTIONINTERP_MAX_GAIN};
    const uint32_t choice = test_random(random) % 12;
    return choice < MIP_COUNT(special) ? special[choice] : (float)test_random_range(random, 500, 3000) / 1000;
}

static void levels_apply_to_each_colour(void **state)
{
    (void)state;
    TestRandom random = {7};
    for (uint32_t i = 0; i < 120; i++) {
        const int width = test_random_range(&random, 2, 200), height = test_random_range(&random, 2, 20);
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, width, height, &random);
        const bool narrowest = i % 10 == 0;
        options.depth = narrowest ? 16 : options.depth;
        const int maximum = (1 << options.depth) - 1;
        MotioninterpSensorLevels levels =
            MOTIONINTERP_SENSOR_LEVELS(.black_level = (uint32_t)test_random_range(&random, 0, maximum / 4));
        if (i % 2 == 0)
            levels.white_level = narrowest ? levels.black_level + 1
                                           : (uint32_t)test_random_range(&random, maximum / 2, maximum);
        levels.red_gain = random_gain(&random);
        levels.green_gain = random_gain(&random);
        levels.blue_gain = random_gain(&random);
        check_case(&options, (Settings){&levels}, random_content(&random), &random);
    }
}

/* The magnitudes of a row come near their limit, also with one sign. */
static void random_matrix(float matrix[9], TestRandom *random)
{
    const int kind = test_random_range(random, 0, 3);
    for (int i = 0; i < 9; i++) {
        const float small = (float)test_random_range(random, -1000, 1000) / 1500;
        matrix[i] = kind == 0   ? 2.6665f
                    : kind == 1 ? copysignf(2.6665f, small)
                                : small + (i % 4 ? 0.0f : 1.5f);
    }
}

static void matrix_and_curve_go_with_every_layout_and_packing(void **state)
{
    (void)state;
    const MotioninterpSensorLevels levels = MOTIONINTERP_SENSOR_LEVELS(.black_level = 9, .red_gain = 1.3f);
    TestRandom random = {12};
    for (uint32_t i = 0; i < METHOD_COUNT * MIP_COUNT(formats) * 8; i++) {
        const int width = test_random_range(&random, 2, 200), height = test_random_range(&random, 2, 9);
        const uint32_t variant = i / METHOD_COUNT / MIP_COUNT(formats);
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, width, height, &random);
        options.output_format = formats[i / METHOD_COUNT % MIP_COUNT(formats)];
        options.curve = variant % 2;
        if (variant >= 6)
            options.depth = 16;
        else if (variant >= 2)
            choose_packing(&options, test_random(&random), &random);
        float matrix[9];
        random_matrix(matrix, &random);
        check_case(&options, (Settings){variant % 3 ? NULL : &levels, matrix}, random_content(&random),
                   &random);
    }
}

static TestPicture result_on_host(const MotioninterpDemosaicOptions *options, Settings settings,
                                  const TestPicture *mosaic, TestRandom *random)
{
    TestPicture result = run_demosaic(test_context(), options, settings, mosaic, random);
    const TestPicture host = test_picture_host(result_shape(options));
    assert_ok(test_context(), motioninterp_picture_copy(test_context(), &host.view, &result.view));
    test_picture_destroy(&result);
    return host;
}

static void assert_flat_colour(uint32_t depth, uint32_t curve, Settings settings, const int raw[3],
                               const int expected[3])
{
    TestRandom random = {8};
    for (uint32_t i = 0; i < METHOD_COUNT * PATTERN_COUNT; i++) {
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, 21, 9, &random);
        options.pattern = 1 + i / METHOD_COUNT;
        options.depth = options.output_depth = depth;
        options.curve = curve;
        TestPicture mosaic = make_mosaic(&options, CONTENT_FAINT, &random);
        for (int n = 0; n < 21 * 9; n++)
            test_set_sample(&mosaic.view, 0, n % 21, n / 21,
                            raw[bayer_colour(options.pattern, n % 21, n / 21)]);
        TestPicture result = result_on_host(&options, settings, &mosaic, &random);
        for (int n = 0; n < 21 * 9 * 3; n++)
            assert_int_equal(test_sample(&result.view, n % 3, n / 3 % 21, n / 3 / 21), expected[n % 3]);
        test_picture_destroy(&result);
        test_picture_destroy(&mosaic);
    }
}

/* The range from black to white is a third of full scale, so the gains come to 4, 2 and 12; blue clips. */
static void a_flat_colour_comes_back_white_balanced(void **state)
{
    (void)state;
    const MotioninterpSensorLevels levels =
        MOTIONINTERP_SENSOR_LEVELS(.black_level = 64, .white_level = 64 + 341, .red_gain = 4.0f / 3,
                                   .green_gain = 2.0f / 3, .blue_gain = 4);
    assert_flat_colour(10, MOTIONINTERP_CURVE_LINEAR, (Settings){&levels},
                       (int[]){64 + 100, 64 + 400, 64 + 150}, (int[]){400, 800, 1023});
}

/* Rounded one by one, the last row's factors would add up to 4095/4096. */
static void a_matrix_mixes_by_rows_and_keeps_grey(void **state)
{
    (void)state;
    const Settings settings = {.matrix =
                                   (float[]){1.5f, -0.25f, -0.25f, 0, 0, 1, 1.0f / 3, 1.0f / 3, 1.0f / 3}};
    assert_flat_colour(10, MOTIONINTERP_CURVE_LINEAR, settings, (int[]){400, 300, 200},
                       (int[]){475, 200, 300});
    const int white[] = {65535, 65535, 65535};
    assert_flat_colour(16, MOTIONINTERP_CURVE_LINEAR, settings, white, white);
}

/* As commonly tabulated: 18% grey is 118, and half the light 188. */
static void the_curve_is_that_of_srgb(void **state)
{
    (void)state;
    assert_flat_colour(8, MOTIONINTERP_CURVE_SRGB, plain, (int[]){46, 128, 255}, (int[]){118, 188, 255});
}

enum { RINGS_SIDE = 96 };

/* Tinted rings that get finer outwards. */
static int rings(int component, int x, int y)
{
    return (int)lround(110 + 15 * component + 90 * cos((x * x + y * y) / 160.0));
}

static double error_on_rings(uint32_t method, TestRandom *random)
{
    MotioninterpDemosaicOptions options = random_options(method, RINGS_SIDE, RINGS_SIDE, random);
    options.depth = options.output_depth = 8;
    TestPicture mosaic = make_mosaic(&options, CONTENT_FAINT, random);
    for (int n = 0; n < RINGS_SIDE * RINGS_SIDE; n++) {
        const int x = n % RINGS_SIDE, y = n / RINGS_SIDE;
        test_set_sample(&mosaic.view, 0, x, y, rings(bayer_colour(options.pattern, x, y), x, y));
    }
    TestPicture result = result_on_host(&options, plain, &mosaic, random);
    double squares = 0;
    for (int n = 0; n < RINGS_SIDE * RINGS_SIDE * 3; n++) {
        const int x = n / 3 % RINGS_SIDE, y = n / 3 / RINGS_SIDE;
        squares += pow(test_sample(&result.view, n % 3, x, y) - rings(n % 3, x, y), 2);
    }
    test_picture_destroy(&result);
    test_picture_destroy(&mosaic);
    return squares;
}

static void each_method_is_3_db_better_than_the_one_below(void **state)
{
    (void)state;
    TestRandom random = {9};
    const double mhc = error_on_rings(MOTIONINTERP_DEMOSAIC_MHC, &random);
    assert_true(2 * mhc < error_on_rings(MOTIONINTERP_DEMOSAIC_BILINEAR, &random));
    assert_true(2 * error_on_rings(MOTIONINTERP_DEMOSAIC_HQ, &random) < mhc);
}

/* Too large for the plain loops, so against portable C, which the tests above hold to them. */
static void whole_frames_equal_portable_c(void **state)
{
    (void)state;
    static const float matrix[] = {1.7f, -0.6f, -0.1f, -0.2f, 1.6f, -0.4f, 0.1f, -0.7f, 1.6f};
    const bool large = test_backend() == TEST_GPU;
    TestRandom random = {10};
    for (uint32_t i = 0; i < METHOD_COUNT * (large ? 5 : 3); i++) {
        const bool has_extras = i >= METHOD_COUNT * 2;
        const int width = !large       ? 640
                          : has_extras ? 2028
                                       : 4096,
                  height = !large       ? 360
                           : has_extras ? 760
                                        : 2160;
        MotioninterpDemosaicOptions options = random_options(i % METHOD_COUNT, width, height, &random);
        options.depth = options.output_depth = i % 2 ? 16 : 8;
        options.output_format = i % 2 ? MOTIONINTERP_FORMAT_RGB : MOTIONINTERP_FORMAT_RGBA;
        Settings settings = plain;
        if (has_extras) {
            choose_packing(&options, i / METHOD_COUNT, &random);
            options.curve = MOTIONINTERP_CURVE_SRGB;
            settings.matrix = matrix;
        }
        TestPicture mosaic = make_mosaic(&options, CONTENT_SCENE, &random);
        TestPicture result = run_demosaic(test_context(), &options, settings, &mosaic, &random);
        TestPicture expected = run_demosaic(reference_context(), &options, settings, &mosaic, &random);
        assert_true(test_pictures_equal(&result, &expected));
        test_picture_destroy(&expected);
        test_picture_destroy(&result);
        test_picture_destroy(&mosaic);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest demosaic[] = {
        cmocka_unit_test(every_method_pattern_depth_and_format),
        cmocka_unit_test(tiny_pictures_mirror_many_times),
        cmocka_unit_test(tiles_join_without_a_seam),
        cmocka_unit_test(long_rows_in_every_layout),
        cmocka_unit_test(every_content_at_the_depths_where_sums_are_tightest),
        cmocka_unit_test(packed_samples_give_the_same_pixels),
        cmocka_unit_test(every_value_converts_to_every_depth),
        cmocka_unit_test(levels_apply_to_each_colour),
        cmocka_unit_test(matrix_and_curve_go_with_every_layout_and_packing),
        cmocka_unit_test(a_flat_colour_comes_back_white_balanced),
        cmocka_unit_test(a_matrix_mixes_by_rows_and_keeps_grey),
        cmocka_unit_test(the_curve_is_that_of_srgb),
        cmocka_unit_test(each_method_is_3_db_better_than_the_one_below),
        cmocka_unit_test(whole_frames_equal_portable_c),
    };
    return RUN_SUITE(demosaic, argc, argv);
}

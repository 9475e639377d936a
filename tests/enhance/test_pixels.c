/* What the enhancer makes of a picture, on every backend. */
#include <math.h>

#include "tests/enhance/cases.h"
#include "tests/enhance/definition.h"

typedef MotioninterpEnhancerOptions Options;

static const TestLayout on_device = {MOTIONINTERP_MEMORY_DEVICE};

/* Any bytes at all, so that deep samples exceed their depth and P010 has its unused bits set. */
static void fill_bytes(const TestPicture *picture, TestRandom *random)
{
    const MipRegion region = mip_picture_region(&picture->view);
    for (int plane = 0; plane < region.plane_count; plane++) {
        for (int y = 0; y < region.rows[plane]; y++) {
            for (size_t x = 0; x < region.row_bytes[plane]; x++)
                mip_row(region.planes[plane], y)[x] = (uint8_t)test_random(random);
        }
    }
}

static TestPicture noise(MipShape shape, TestRandom *random)
{
    const TestPicture picture = test_picture_host(shape);
    test_fill_noise(&picture.view, random);
    return picture;
}

/* Black, the greatest value and nothing between: the sums are at their bounds. */
static void push_to_extremes(const TestPicture *picture)
{
    const MotioninterpPicture *view = &picture->view;
    const MipFormat *format = mip_format(view->format);
    for (int c = 0; c < format->component_count; c++) {
        for (int y = 0; y < mip_subsampled((int)view->height, (int)format->components[c].shift_y); y++) {
            for (int x = 0; x < mip_subsampled((int)view->width, (int)format->components[c].shift_x); x++)
                test_set_sample(view, c, x, y, test_sample(view, c, x, y) % 2 * ((1 << view->depth) - 1));
        }
    }
}

/* How far the luma that enters the curve may be from the true one, in samples: it is rounded once for RGB,
 * whose weights have 16 bits, and once after sharpening, which magnifies the first error. */
static double luma_tolerance(const Options *options)
{
    const double of_rgb = mip_format(options->format)->rgb ? 0.5 + ldexp(1, (int)options->depth - 16) : 0;
    return options->sharpen ? 0.5 + of_rgb * (1 + 3 * options->sharpen) : of_rgb;
}

static void assert_defined(const Options *options, const char *settings, const TestPicture *source,
                           const TestPicture *result)
{
    const MipFormat *format = mip_format(options->format);
    /* The last rounding, that of the curve to 16 bits, and that of the factors. */
    const double rounding = 0.5 + ldexp(0.5, (int)options->depth - 16) + 0.005,
                 error = luma_tolerance(options);
    for (int c = 0; c < format->component_count; c++) {
        for (int y = 0; y < mip_subsampled((int)options->height, (int)format->components[c].shift_y); y++) {
            for (int x = 0; x < mip_subsampled((int)options->width, (int)format->components[c].shift_x);
                 x++) {
                const double one = defined_sample(options, &source->view, c, x, y, -error),
                             other = defined_sample(options, &source->view, c, x, y, error);
                const int got = test_sample(&result->view, c, x, y);
                if (got < fmin(one, other) - rounding || got > fmax(one, other) + rounding)
                    fail_msg("%s, %u bits, %s: component %d at %d,%d is %d, not %.3f to %.3f", format->name,
                             options->depth, settings, c, x, y, got, one, other);
            }
        }
    }
}

static const char *const all_settings[] = {
    "brightness=0.1",
    "contrast=1.4:brightness=-0.05",
    "contrast=-1",
    "gamma=2.2",
    "gamma=0.1:contrast=10:brightness=-1",
    "saturation=1.5:hue=-40",
    "input_range=limited:output_range=full",
    "input_range=full:output_range=limited:gamma=0.8",
    "input_matrix=bt601:output_matrix=bt709:contrast=0.9",
    "input_matrix=bt2020:output_matrix=bt601:input_range=limited:output_range=full:saturation=10:hue=135",
    "sharpen=0.75",
    "sharpen=5:gamma=1.2:saturation=0.5:input_matrix=bt709:output_matrix=bt2020",
};

static void every_format_meets_the_definition(void **state)
{
    (void)state;
    static const uint32_t depths[] = {8, 10, 16};
    TestRandom random = {1};
    for (uint32_t format = 0; mip_format(format); format++) {
        for (size_t i = 0; i < MIP_COUNT(depths) * MIP_COUNT(all_settings); i++) {
            const MipShape shape = {format, depths[i % MIP_COUNT(depths)], 19, 5};
            const char *settings = all_settings[i / MIP_COUNT(depths)];
            const Options options = enhance_options(shape, settings);
            TestPicture source = noise(shape, &random);
            if ((i + format) % 4 == 0)
                push_to_extremes(&source);
            TestPicture result = enhanced(test_context(), &options, &source, on_device);
            assert_defined(&options, settings, &source, &result);
            test_picture_destroy(&source);
            test_picture_destroy(&result);
        }
    }
}

static void assert_equals_scalar_c(MipShape shape, const char *settings, TestRandom *random)
{
    const Options options = enhance_options(shape, settings);
    TestPicture source = noise(shape, random);
    if (test_random(random) % 4 == 0)
        fill_bytes(&source, random);
    TestPicture expected = enhanced(reference_context(), &options, &source, (TestLayout){0}),
                result = enhanced(test_context(), &options, &source, test_random_layout(random));
    if (!test_pictures_equal(&result, &expected))
        fail_msg("%s, %u bits, %ux%u, %s", mip_format(shape.format)->name, shape.depth, shape.width,
                 shape.height, settings);
    test_picture_destroy(&source);
    test_picture_destroy(&expected);
    test_picture_destroy(&result);
}

static const char *const busy_settings[] = {
    "1.2:0.05:1.3:1.1:20:input_matrix=bt601:output_matrix=bt709",
    "1.2:0.05:1.3:1.1:20:1.5:input_matrix=bt601:output_matrix=bt709",
    "gamma=1.3:auto_contrast=1",
};

static void every_size_depth_and_layout_equals_scalar_c(void **state)
{
    (void)state;
    TestRandom random = {2};
    for (uint32_t format = 0; mip_format(format); format++) {
        for (int i = 0; i < 12; i++) {
            const MipShape shape = {format, (uint32_t)(i % 2 ? test_random_range(&random, 9, 16) : 8),
                                    (uint32_t)test_random_range(&random, 1, i < 6 ? 4 : 70),
                                    (uint32_t)test_random_range(&random, 1, i < 6 ? 3 : 40)};
            assert_equals_scalar_c(shape, busy_settings[i / 2 % 3], &random);
        }
    }
}

/* The CPU cuts such a picture into strips and bands, and the GPU into several blocks. */
static void a_wide_picture_has_no_seams(void **state)
{
    (void)state;
    TestRandom random = {3};
    static const MipShape shapes[] = {{MOTIONINTERP_FORMAT_YUV420, 8, 1025, 17},
                                      {MOTIONINTERP_FORMAT_BGRA, 10, 2051, 2}};
    for (size_t i = 0; i < MIP_COUNT(shapes); i++) {
        const Options options = enhance_options(shapes[i], busy_settings[1]);
        TestPicture source = noise(shapes[i], &random),
                    result = enhanced(test_context(), &options, &source, on_device);
        assert_defined(&options, busy_settings[1], &source, &result);
        test_picture_destroy(&source);
        test_picture_destroy(&result);
    }
    for (size_t i = 0; i < MIP_COUNT(busy_settings) && test_backend() == TEST_GPU; i++)
        assert_equals_scalar_c((MipShape){MOTIONINTERP_FORMAT_NV12, 10, 3840, 2160}, busy_settings[i],
                               &random);
}

static void neutral_options_return_every_byte(void **state)
{
    (void)state;
    static const char *const neutral[] = {
        "", "1:0:1:1:0:0:0",
        "hue=360:input_range=full:output_range=full:input_matrix=bt601:output_matrix=bt601"};
    TestRandom random = {4};
    for (uint32_t format = 0; mip_format(format); format++) {
        for (size_t i = 0; i < 2 * MIP_COUNT(neutral); i++) {
            const MipShape shape = {format, i % 2 ? 10 : 8, 21, 3};
            const Options options = enhance_options(shape, neutral[i / 2]);
            TestPicture source = test_picture_host(shape);
            fill_bytes(&source, &random);
            TestPicture result = enhanced(test_context(), &options, &source, test_random_layout(&random));
            assert_true(test_pictures_equal(&result, &source));
            test_picture_destroy(&source);
            test_picture_destroy(&result);
        }
    }
}

static void no_saturation_is_exactly_grey_and_leaves_luma(void **state)
{
    (void)state;
    TestRandom random = {5};
    for (int i = 0; i < 4; i++) {
        const bool rgb = i / 2;
        const MipShape shape = {rgb ? MOTIONINTERP_FORMAT_RGB : MOTIONINTERP_FORMAT_YUV444, i % 2 ? 16 : 8,
                                300, 1};
        const Options options = enhance_options(shape, "saturation=0");
        TestPicture source = noise(shape, &random),
                    result = enhanced(test_context(), &options, &source, on_device);
        for (int x = 0; x < (int)shape.width; x++) {
            const int first = test_sample(&result.view, 0, x, 0);
            assert_true(rgb || first == test_sample(&source.view, 0, x, 0));
            for (int c = 1; c < 3; c++)
                assert_int_equal(test_sample(&result.view, c, x, 0), rgb ? first : 1 << (shape.depth - 1));
        }
        test_picture_destroy(&source);
        test_picture_destroy(&result);
    }
}

/* The first two are full red as the standards' colour bars have it, rounded on both sides. */
static void known_colours_come_out_as_published(void **state)
{
    (void)state;
    static const struct {
        uint32_t format, depth;
        const char *settings;
        int from[3], to[3];
    } cases[] = {
        {MOTIONINTERP_FORMAT_YUV444,
         10,
         "input_matrix=bt601:output_matrix=bt709",
         {326, 361, 960},
         {250, 409, 960}},
        {MOTIONINTERP_FORMAT_YUV444,
         10,
         "input_matrix=bt709:output_matrix=bt2020",
         {250, 409, 960},
         {294, 387, 960}},
        {MOTIONINTERP_FORMAT_YUV444, 8, "output_range=full", {235, 72, 240}, {255, 64, 255}},
        {MOTIONINTERP_FORMAT_YUV444, 8, "gamma=3", {16, 128, 128}, {16, 128, 128}},
        {MOTIONINTERP_FORMAT_YUV444, 8, "hue=90", {81, 90, 240}, {81, 16, 90}},
        {MOTIONINTERP_FORMAT_BGRA, 8, "saturation=0", {255, 0, 0}, {54, 54, 54}},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const MipShape shape = {cases[i].format, cases[i].depth, 1, 1};
        const Options options = enhance_options(shape, cases[i].settings);
        TestPicture source = test_picture_host(shape);
        for (int c = 0; c < 3; c++)
            test_set_sample(&source.view, c, 0, 0, cases[i].from[c]);
        TestPicture result = enhanced(test_context(), &options, &source, on_device);
        const int slack = options.output_matrix != 0;
        for (int c = 0; c < 3; c++)
            assert_in_range(test_sample(&result.view, c, 0, 0), cases[i].to[c] - slack,
                            cases[i].to[c] + slack);
        test_picture_destroy(&source);
        test_picture_destroy(&result);
    }
}

static void a_soft_edge_gets_steeper_and_no_halo(void **state)
{
    (void)state;
    static const int soft[] = {60, 60, 60, 64, 90, 150, 176, 180, 180, 180},
                     sharp[] = {60, 60, 60, 60, 73, 167, 180, 180, 180, 180};
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, MIP_COUNT(soft), 1};
    const Options options = enhance_options(shape, "sharpen=1");
    TestPicture source = test_picture_host(shape);
    for (int x = 0; x < (int)shape.width; x++)
        test_set_sample(&source.view, 0, x, 0, soft[x]);
    TestPicture result = enhanced(test_context(), &options, &source, on_device);
    for (int x = 0; x < (int)shape.width; x++)
        assert_int_equal(test_sample(&result.view, 0, x, 0), sharp[x]);
    test_picture_destroy(&source);
    test_picture_destroy(&result);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest enhance[] = {
        cmocka_unit_test(every_format_meets_the_definition),
        cmocka_unit_test(every_size_depth_and_layout_equals_scalar_c),
        cmocka_unit_test(a_wide_picture_has_no_seams),
        cmocka_unit_test(neutral_options_return_every_byte),
        cmocka_unit_test(no_saturation_is_exactly_grey_and_leaves_luma),
        cmocka_unit_test(known_colours_come_out_as_published),
        cmocka_unit_test(a_soft_edge_gets_steeper_and_no_halo),
    };
    return RUN_SUITE(enhance, argc, argv);
}

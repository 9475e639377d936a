/* What a filter adds to its job. The suites under core/ run the jobs themselves through it. */
#include "tests/support/pictures.h"

enum { WIDTH = 37, HEIGHT = 18 };

#define OPTIONS(job, ...) \
    MOTIONINTERP_FILTER_OPTIONS(MOTIONINTERP_FILTER_##job, .width = WIDTH, .height = HEIGHT, __VA_ARGS__)

static void the_timing_is_that_of_the_pulled_frames(void **state)
{
    (void)state;
    static const struct {
        MotioninterpFilterOptions options;
        MotioninterpRational time_base, rate;
    } cases[] = {
        {OPTIONS(DENOISER, .depth = 8)},
        {OPTIONS(DENOISER, .input_rate = {25, 1}, .output_rate = {60, 1}), {1, 25}, {25, 1}},
        {OPTIONS(ENHANCER, .time_base = {1, 1000}), {1, 1000}},
        {OPTIONS(DEINTERLACER, .input_rate = {25, 1}), {1, 50}, {50, 1}},
        {OPTIONS(DEINTERLACER, .input_rate = {30, 1}, .settings = "film"), {1, 120}, {24, 1}},
        {OPTIONS(INTERPOLATOR, .input_rate = {24, 1}, .output_rate = {60, 1}), {1, 24}, {60, 1}},
        {OPTIONS(INTERPOLATOR, .time_base = {1, 90000}, .output_rate = {60, 1}, .settings = "fps=ntsc"),
         {1, 90000},
         {30000, 1001}},
    };
    MotioninterpContext *context = test_context();
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpFilter *filter;
        MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING();
        assert_ok(context, motioninterp_filter_create(context, &cases[i].options, &filter));
        assert_ok(context, motioninterp_filter_timing(filter, &timing));
        assert_memory_equal(&timing.time_base, &cases[i].time_base, sizeof timing.time_base);
        assert_memory_equal(&timing.rate, &cases[i].rate, sizeof timing.rate);
        for (MotioninterpFilterKind kind = 0; kind <= MOTIONINTERP_FILTER_INTERPOLATOR + 1; kind++)
            assert_int_equal(motioninterp_filter_job(filter, kind) != NULL, kind == cases[i].options.kind);
        motioninterp_filter_destroy(filter);
    }
}

static void bad_options_are_named(void **state)
{
    (void)state;
    static const struct {
        MotioninterpFilterOptions options;
        const char *words;
    } cases[] = {
        {MOTIONINTERP_FILTER_OPTIONS(.width = 8, .height = 8), "kind 0"},
        {OPTIONS(DENOISER, .settings = "sigma=99"), "sigma cannot be '99'"},
        {OPTIONS(DENOISER, .input_rate = {25, 0}), "input_rate is 25/0"},
        {OPTIONS(ENHANCER, .full_range = 2), "full_range is 2"},
        {OPTIONS(ENHANCER, .format = 99), "format 99"},
        {OPTIONS(DEINTERLACER, .depth = 8), "input_rate"},
        {OPTIONS(INTERPOLATOR, .input_rate = {25, 1}), "output_rate is not given"},
    };
    MotioninterpContext *context = test_context();
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpFilter *filter;
        assert_refused(context, motioninterp_filter_create(context, &cases[i].options, &filter),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
        assert_null(filter);
    }
}

/* The second frame that is made of two. It destroys the filter. */
static TestPicture result_of(MotioninterpContext *context, MotioninterpFilter *filter,
                             const TestPicture sources[2])
{
    TestPicture result = test_picture_host(mip_picture_shape(&sources[0].view));
    for (int i = 0; i < 2; i++)
        assert_ok(context, motioninterp_filter_push(filter, &sources[i].view, i, NULL));
    assert_ok(context, motioninterp_filter_flush(filter));
    for (int i = 0; i < 2; i++)
        assert_ok(context, motioninterp_filter_pull(filter, &result.view, NULL));
    motioninterp_filter_destroy(filter);
    return result;
}

static void the_range_reaches_the_jobs_that_use_it(void **state)
{
    (void)state;
    static const struct {
        MotioninterpFilterOptions options;
        int first, second, expected;
    } cases[] = {
        {OPTIONS(ENHANCER, .settings = "output_range=full"), 16, 16, 0},
        {OPTIONS(ENHANCER, .settings = "output_range=full", .full_range = 1), 16, 16, 16},
        {OPTIONS(ENHANCER, .settings = "output_range=full", .format = MOTIONINTERP_FORMAT_GRAY), 16, 16, 0},
        {OPTIONS(ENHANCER, .settings = "output_range=full", .format = MOTIONINTERP_FORMAT_BGR), 16, 16, 16},
        {OPTIONS(ENHANCER, .settings = "input_range=full:output_range=full"), 16, 16, 16},
#define BLURRED                                                \
    .format = MOTIONINTERP_FORMAT_GRAY, .input_rate = {25, 1}, \
    .settings = "fps=50:mi_mode=dup:scd=none:shutter=360"
        /* Half of the light, at a gamma of 2. */
        {OPTIONS(INTERPOLATOR, BLURRED), 16, 116, 87},
        {OPTIONS(INTERPOLATOR, BLURRED, .full_range = 1), 16, 116, 83},
    };
    MotioninterpContext *context = test_context();
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const MipShape shape = {cases[i].options.format, 8, WIDTH, HEIGHT};
        TestPicture sources[] = {test_picture_host(shape), test_picture_host(shape)};
        for (int n = 0; n < 2; n++) {
            test_fill_noise(&sources[n].view, &(TestRandom){1});
            test_set_sample(&sources[n].view, 0, 0, 0, n ? cases[i].second : cases[i].first);
        }
        MotioninterpFilter *filter;
        assert_ok(context, motioninterp_filter_create(context, &cases[i].options, &filter));
        TestPicture result = result_of(context, filter, sources);
        assert_in_range(test_sample(&result.view, 0, 0, 0), mip_max(cases[i].expected - 1, 0),
                        cases[i].expected + 1);
        test_picture_destroy(&result);
        test_picture_destroy(&sources[0]);
        test_picture_destroy(&sources[1]);
    }
}

/* The same samples in another layout. */
static TestPicture rearranged(const TestPicture *source, MotioninterpFormat format)
{
    MipShape shape = mip_picture_shape(&source->view);
    shape.format = format;
    const TestPicture result = test_picture_host(shape);
    for (int c = 0; c < mip_format(format)->component_count; c++) {
        const int width = mip_subsampled(WIDTH, (int)mip_format(format)->components[c].shift_x);
        for (int i = 0; i < width * HEIGHT; i++)
            test_set_sample(&result.view, c, i % width, i / width,
                            test_sample(&source->view, c, i % width, i / width));
    }
    return result;
}

static void assert_same_picture(MotioninterpFilterKind kind, const char *settings, MipShape shape,
                                MotioninterpFormat twin)
{
    MotioninterpContext *context = test_context(), *reference = reference_context();
    TestPicture plain[2], other[2];
    for (int i = 0; i < 2; i++) {
        plain[i] = test_picture_host(shape);
        test_fill_noise(&plain[i].view, &(TestRandom){(uint64_t)i});
        other[i] = rearranged(&plain[i], twin);
    }
    TestPicture results[3] = {
        result_of(reference, test_filter(reference, kind, shape, settings), plain),
        result_of(context, test_filter(context, kind, mip_picture_shape(&other[0].view), settings), other)};
    results[2] = rearranged(&results[0], twin);
    assert_true(test_pictures_equal(&results[1], &results[2]));
    for (int i = 0; i < 2; i++) {
        test_picture_destroy(&plain[i]);
        test_picture_destroy(&other[i]);
    }
    for (int i = 0; i < 3; i++)
        test_picture_destroy(&results[i]);
}

/* Hosts hand over what they have, and are promised the program's bytes. */
static void the_layout_does_not_change_the_picture(void **state)
{
    (void)state;
    static const MotioninterpFormat twins[][2] = {
        {MOTIONINTERP_FORMAT_RGB, MOTIONINTERP_FORMAT_BGR},
        {MOTIONINTERP_FORMAT_RGBA, MOTIONINTERP_FORMAT_RGBA_PLANAR},
        {MOTIONINTERP_FORMAT_YUV422, MOTIONINTERP_FORMAT_NV16},
        {MOTIONINTERP_FORMAT_YUV444, MOTIONINTERP_FORMAT_YUV444_MSB},
    };
    static const char *const settings[] = {
        [MOTIONINTERP_FILTER_DEINTERLACER] = "preset=fast",
        [MOTIONINTERP_FILTER_DENOISER] = "preset=fast:sigma=40",
        [MOTIONINTERP_FILTER_ENHANCER] = "hue=30:gamma=1.3:sharpen=1",
        [MOTIONINTERP_FILTER_INTERPOLATOR] = "scd=none",
    };
    for (MotioninterpFilterKind kind = MOTIONINTERP_FILTER_DEINTERLACER; kind < MIP_COUNT(settings); kind++) {
        for (size_t i = 0; i < MIP_COUNT(twins); i++) {
            for (uint32_t depth = 8; depth <= 10; depth += 2)
                assert_same_picture(kind, settings[kind], (MipShape){twins[i][0], depth, WIDTH, HEIGHT},
                                    twins[i][1]);
        }
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest filter[] = {
        cmocka_unit_test(the_timing_is_that_of_the_pulled_frames),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(the_range_reaches_the_jobs_that_use_it),
        cmocka_unit_test(the_layout_does_not_change_the_picture),
    };
    return RUN_SUITE(filter, argc, argv);
}

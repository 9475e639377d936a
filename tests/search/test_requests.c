/* The search's calls: what they refuse, what they count, and runs that follow each other. */
#include <string.h>

#include "tests/support/pictures.h"

enum { WIDTH = 40, HEIGHT = 20, MACROBLOCKS = 6, UNTOUCHED = 0x1234 };

typedef struct Fixture {
    MotioninterpSearch *search;
    TestPicture picture;
    uint16_t output[MACROBLOCKS * 32];
    MotioninterpSearchRequest valid;
} Fixture;

static const MotioninterpSearchOptions options =
    MOTIONINTERP_SEARCH_OPTIONS(.width = WIDTH, .height = HEIGHT);

static void open_fixture(Fixture *fixture)
{
    assert_ok(test_context(), motioninterp_search_create(test_context(), &options, &fixture->search));
    fixture->picture = test_picture_host((MipShape){MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT});
    for (size_t i = 0; i < MIP_COUNT(fixture->output); i++)
        fixture->output[i] = UNTOUCHED;
    fixture->valid =
        (MotioninterpSearchRequest)MOTIONINTERP_SEARCH_REQUEST(.source = &fixture->picture.view,
                                                               .reference = &fixture->picture.view,
                                                               .costs = fixture->output);
}

static void close_fixture(Fixture *fixture)
{
    for (size_t i = 0; i < MIP_COUNT(fixture->output); i++)
        assert_int_equal(fixture->output[i], UNTOUCHED);
    test_picture_destroy(&fixture->picture);
    motioninterp_search_destroy(fixture->search);
}

/* The fixture's valid request, with some fields changed, must be refused. */
#define assert_run_refused(fixture, status, words, ...)                                               \
    do {                                                                                              \
        MotioninterpSearchRequest r = (fixture).valid;                                                \
        __VA_ARGS__;                                                                                  \
        assert_refused(test_context(), motioninterp_search_run((fixture).search, &r), status, words); \
    } while (0)
#define assert_bad_argument(fixture, words, ...) \
    assert_run_refused(fixture, MOTIONINTERP_ERR_ARGUMENT, words, __VA_ARGS__)

static void bad_settings_are_named(void **state)
{
    (void)state;
    Fixture f;
    open_fixture(&f);
    assert_bad_argument(f, "struct_size", r.struct_size = 8);
    assert_bad_argument(f, "metric 3", r.metric = 3);
    assert_bad_argument(f, "block_size 12", r.block_size = 12);
    assert_bad_argument(f, "precision 3", r.precision = MOTIONINTERP_SEARCH_TWO_PIXELS);
    assert_bad_argument(f, "range_x 33", r.range_x = 33);
    assert_bad_argument(f, "range_y 4294967295", r.range_y = UINT32_MAX);
    assert_bad_argument(f, "layout 2", r.layout = 2);
    assert_bad_argument(f, "penalty 4", r.penalty = 4);
    assert_bad_argument(f, "cost_precision 4", r.cost_precision = 4);
    assert_bad_argument(f, "predictor_count 9", r.predictor_count = 9);
    assert_bad_argument(f, "skip_count 9", r.skip_count = 9);
    assert_bad_argument(f, "skip_block_size 4", r.skip_block_size = 4);
    assert_bad_argument(f, "skip_weight 65", r.skip_weight = 65);
    assert_bad_argument(f, "intra_chroma 2", r.intra_chroma = 2);
    assert_bad_argument(f, "(40, 0)", r.region_x = WIDTH);
    assert_bad_argument(f, "40x20 picture", r.region_y = 1, r.region_height = HEIGHT);
    assert_bad_argument(f, "not inside", r.region_x = 2, r.region_width = UINT32_MAX);
    assert_bad_argument(f, "input_memory 2", r.input_memory = MOTIONINTERP_MEMORY_PINNED);
    if (test_backend() == TEST_CPU)
        assert_bad_argument(f, "needs a CUDA context", r.output_memory = MOTIONINTERP_MEMORY_DEVICE);
    close_fixture(&f);
}

static void missing_inputs_are_named(void **state)
{
    (void)state;
    Fixture f;
    open_fixture(&f);
    const MotioninterpSearchCounts counts[MACROBLOCKS] = {0};
    const uint8_t directions[MACROBLOCKS] = {0};
    assert_bad_argument(f, "source", r.source = NULL);
    assert_bad_argument(f, "reference", r.reference = NULL);
    assert_bad_argument(f, "counts is NULL", r.predictor_count = MOTIONINTERP_SEARCH_PER_MACROBLOCK);
    assert_bad_argument(f, "counts is given", r.counts = counts);
    f.valid.skip_distortions = f.output + MACROBLOCKS;
    assert_bad_argument(f, "skip_vectors is NULL", r.skip_count = 1);
    assert_bad_argument(f, "skip_directions is NULL", r.skip_backward = r.source);
    assert_bad_argument(f, "skip_backward is NULL", r.skip_directions = directions);
    assert_refused(test_context(), motioninterp_search_run(f.search, NULL), MOTIONINTERP_ERR_ARGUMENT,
                   "NULL");
    assert_int_equal(motioninterp_search_run(NULL, &f.valid), MOTIONINTERP_ERR_ARGUMENT);
    close_fixture(&f);
}

static void unsuitable_pictures_are_named(void **state)
{
    (void)state;
    Fixture f;
    open_fixture(&f);
    MotioninterpPicture other = f.picture.view;
    MotioninterpIntraModes modes[MACROBLOCKS];
    other.width--;
    assert_run_refused(f, MOTIONINTERP_ERR_FORMAT, "reference is 39x20", r.reference = &other);
    other = (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_RGB, .width = WIDTH,
                                                      .height = HEIGHT, .data = {f.picture.view.data[0]});
    assert_run_refused(f, MOTIONINTERP_ERR_FORMAT, "YUV or grey", r.source = &other);
    other.format = MOTIONINTERP_FORMAT_GRAY;
    other.depth = 10;
    assert_run_refused(f, MOTIONINTERP_ERR_FORMAT, "at 10 bits", r.source = &other);
    other.depth = 8;
    f.valid.intra_chroma = 1;
    f.valid.intra_modes = modes;
    assert_run_refused(f, MOTIONINTERP_ERR_FORMAT, "yuv420 or nv12", r.source = &other);
    assert_bad_argument(f, "even corner", r.region_y = 3);
    close_fixture(&f);
}

static void creation_needs_a_size(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    MotioninterpSearch *search = NULL;
    const MotioninterpSearchOptions flat = MOTIONINTERP_SEARCH_OPTIONS(.width = 16);
    assert_refused(context, motioninterp_search_create(context, &flat, &search), MOTIONINTERP_ERR_ARGUMENT,
                   "16x0");
    assert_refused(context, motioninterp_search_create(context, NULL, &search), MOTIONINTERP_ERR_ARGUMENT,
                   "NULL");
    assert_refused(context, motioninterp_search_create(context, &options, NULL), MOTIONINTERP_ERR_ARGUMENT,
                   "NULL");
    assert_int_equal(motioninterp_search_create(NULL, &options, &search), MOTIONINTERP_ERR_ARGUMENT);
    assert_null(search);
    motioninterp_search_destroy(NULL);
}

static void the_grid_covers_partial_macroblocks(void **state)
{
    (void)state;
    Fixture f;
    open_fixture(&f);
    const MotioninterpSearchRequest request = MOTIONINTERP_SEARCH_REQUEST(.block_size = 4, .region_y = 4);
    const MotioninterpSearchGrid expected = {sizeof expected, 3, 1, 3, 12, 4, 48};
    MotioninterpSearchGrid grid = {.struct_size = sizeof grid};
    assert_ok(test_context(), motioninterp_search_grid(f.search, &request, &grid));
    assert_memory_equal(&grid, &expected, sizeof grid);
    assert_refused(test_context(), motioninterp_search_grid(f.search, &request, NULL),
                   MOTIONINTERP_ERR_ARGUMENT, "NULL");
    close_fixture(&f);
}

/* Run i compares black with the grey level i, from pinned memory into device memory where there is any. */
static void queued_runs_do_not_wait_or_mix(void **state)
{
    (void)state;
    enum { RUNS = 5 };
    MotioninterpContext *context = test_context();
    Fixture f;
    open_fixture(&f);
    TestPicture pictures[RUNS], outputs[RUNS];
    for (int i = 0; i < RUNS; i++) {
        memset(f.picture.view.data[0], i, WIDTH * HEIGHT);
        pictures[i] =
            test_picture_clone(context, &f.picture, (TestLayout){.memory = MOTIONINTERP_MEMORY_PINNED});
        outputs[i] = test_picture_create(context, (MipShape){MOTIONINTERP_FORMAT_GRAY, 16, MACROBLOCKS, 1},
                                         (TestLayout){.memory = MOTIONINTERP_MEMORY_DEVICE});
    }
    const long waits = test_emulator() ? test_emulator()->host_waits : 0;
    for (int i = 0; i < RUNS; i++) {
        const MotioninterpSearchRequest request =
            MOTIONINTERP_SEARCH_REQUEST(.source = &pictures[0].view, .reference = &pictures[i].view,
                                        .range_x = 1, .distortions = outputs[i].view.data[0],
                                        .output_memory = outputs[i].view.memory);
        assert_ok(context, motioninterp_search_run(f.search, &request));
    }
    if (test_emulator())
        assert_int_equal(test_emulator()->host_waits, waits);
    for (int i = 0; i < RUNS; i++) {
        TestPicture result = test_picture_clone(reference_context(), &outputs[i], (TestLayout){0});
        for (int m = 0; m < MACROBLOCKS; m++)
            assert_int_equal(test_sample(&result.view, 0, m, 0), 256 * i);
        test_picture_destroy(&result);
        test_picture_destroy(&outputs[i]);
        test_picture_destroy(&pictures[i]);
    }
    close_fixture(&f);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest requests[] = {
        cmocka_unit_test(bad_settings_are_named),
        cmocka_unit_test(missing_inputs_are_named),
        cmocka_unit_test(unsuitable_pictures_are_named),
        cmocka_unit_test(creation_needs_a_size),
        cmocka_unit_test(the_grid_covers_partial_macroblocks),
        cmocka_unit_test(queued_runs_do_not_wait_or_mix),
    };
    return RUN_SUITE(requests, argc, argv);
}

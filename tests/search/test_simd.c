/* The search's SIMD routines against their C twins, and the proof that a job calls them. */
#include <string.h>

#include "search/cpu.h"
#include "search/job.h"
#include "tests/support/pictures.h"

enum { SIDE = 32, KINDS = 5 };

static MotioninterpSearch *create_job(MotioninterpContext *context)
{
    const MotioninterpSearchOptions options = MOTIONINTERP_SEARCH_OPTIONS(.width = SIDE, .height = SIDE);
    MotioninterpSearch *search = NULL;
    assert_ok(context, motioninterp_search_create(context, &options, &search));
    return search;
}

static MipSearchRoutines routines_of(MotioninterpContext *context)
{
    MotioninterpSearch *search = create_job(context);
    const MipSearchRoutines routines = ((const MipCpuSearch *)search->backend)->routines;
    motioninterp_search_destroy(search);
    return routines;
}

/* The routines that a job of the context under test has. Skips the test without SIMD. */
static MipSearchRoutines simd_routines(void)
{
    if (test_backend() != TEST_CPU || test_context()->cpu_level == MOTIONINTERP_CPU_SCALAR)
        skip();
    return routines_of(test_context());
}

/* Noise; 0 or 255; nearly flat; and the two ends of the range, chosen by `high`. */
static void fill(void *bytes, size_t count, int kind, bool high, TestRandom *random)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t noise = test_random(random);
        const uint32_t values[KINDS] = {noise, noise & 1 ? 255 : 0, noise % 50 == 0, high ? 255 : 0,
                                        high ? 0 : 255};
        ((uint8_t *)bytes)[i] = (uint8_t)values[kind % KINDS];
    }
}

static void measures_equal_their_twins(void **state)
{
    (void)state;
    const MipSearchRoutines simd = simd_routines();
    TestRandom random = {1};
    for (int i = 0; i < 3000; i++) {
        enum { STRIDE = 19 };
        MipBlockPixels source;
        uint8_t prediction[15 * STRIDE + 16];
        fill(&source, sizeof source, i, true, &random);
        fill(prediction, sizeof prediction, i, false, &random);
        for (int k = 0; i % 2 && i % KINDS == 1 && k < 256; k++)
            prediction[k / 16 * STRIDE + k % 16] = 255 - source.rows[k / 16][k % 16];
        uint32_t expected[MIP_CELLS], actual[MIP_CELLS];
        mip_search_routines_c.measure[i % MIP_METRICS](&source, prediction, STRIDE, expected);
        simd.measure[i % MIP_METRICS](&source, prediction, STRIDE, actual);
        assert_memory_equal(actual, expected, sizeof actual);
    }
}

static void random_window(MipWindow *window, int kind, TestRandom *random)
{
    const int reach = test_random(random) % 4 ? 140 : 32000;
    MipRanking ranking = {.penalty = test_random_range(random, 0, 3)};
    ranking.centre.x = (int16_t)test_random_range(random, -reach, reach);
    ranking.centre.y = (int16_t)test_random_range(random, -reach, reach);
    fill(window->pixels, sizeof window->pixels, kind, false, random);
    window->columns = 1 + 2 * test_random_range(random, 0, 32);
    window->rows = 1 + 2 * test_random_range(random, 0, 32);
    for (int i = 0; i < MIP_MAX_WINDOW; i++) {
        window->column_ranks[i] = mip_rank_of_x(ranking, 4 * i - 128);
        window->row_ranks[i] = mip_rank_of_y(ranking, 4 * i - 128);
    }
}

static void the_scan_equals_its_twin(void **state)
{
    (void)state;
    const MipSearchRoutines simd = simd_routines();
    TestRandom random = {2};
    for (int i = 0; i < 150; i++) {
        MipBlockPixels source;
        MipRank expected[MIP_CELLS], actual[MIP_CELLS];
        fill(&source, sizeof source, i, true, &random);
        for (int k = 0; k < MIP_CELLS; k++)
            expected[k] = actual[k] = MIP_RANK_WORST;
        /* The second window starts with the results of the first. */
        for (int k = 0; k < 2; k++) {
            MipWindow window;
            random_window(&window, i, &random);
            mip_search_routines_c.scan_sad(&source, &window, 4 << i % 3, expected);
            simd.scan_sad(&source, &window, 4 << i % 3, actual);
            assert_memory_equal(actual, expected, sizeof actual);
        }
    }
}

static void the_filter_equals_its_twin(void **state)
{
    (void)state;
    enum { LONGEST = 608 };
    const MipSearchRoutines simd = simd_routines();
    TestRandom random = {3};
    for (int i = 0; i < 190; i++) {
        uint8_t input[6][LONGEST + 5], output[2][3][LONGEST] = {0};
        const uint8_t *rows[6];
        /* Rows at the ends of the range follow the taps' signs, for the greatest and least sums. */
        for (int y = 0; y < 6; y++) {
            fill(input[y], sizeof input[y], i, y != 1 && y != 4, &random);
            for (int x = 1; i % 2 && x < LONGEST; x += 3)
                input[y][x] ^= 255;
            rows[y] = input[y] + 2;
        }
        const int count = 32 * (1 + i % (LONGEST / 32));
        mip_search_routines_c.filter_row(rows, (uint8_t *[]){output[0][0], output[0][1], output[0][2]},
                                         count);
        simd.filter_row(rows, (uint8_t *[]){output[1][0], output[1][1], output[1][2]}, count);
        assert_memory_equal(output[1], output[0], sizeof output[0]);
    }
}

static void the_level_chooses_the_routines(void **state)
{
    (void)state;
    const MipSearchRoutines scalar = routines_of(reference_context());
    assert_memory_equal(&scalar, &mip_search_routines_c, sizeof scalar);
    const MipSearchRoutines simd = simd_routines();
    for (int metric = 0; metric < MIP_METRICS; metric++)
        assert_true(simd.measure[metric] != scalar.measure[metric]);
    assert_true(simd.scan_sad != scalar.scan_sad);
    assert_true(simd.filter_row != scalar.filter_row);
}

static struct {
    int measures, scans, filters;
} calls;

static void count_measure(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                          uint32_t *cells)
{
    calls.measures++;
    mip_search_routines_c.measure[MIP_METRIC_SAD](source, prediction, stride, cells);
}

static void count_scan(const MipBlockPixels *source, const MipWindow *window, int block_size, MipRank *best)
{
    calls.scans++;
    mip_search_routines_c.scan_sad(source, window, block_size, best);
}

static void count_filter(const uint8_t *const rows[6], uint8_t *const halves[3], int count)
{
    calls.filters++;
    mip_search_routines_c.filter_row(rows, halves, count);
}

/* With the test above, this shows that a job on a SIMD level runs SIMD code. */
static void a_run_calls_the_chosen_routines(void **state)
{
    (void)state;
    TestPicture picture = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE});
    MotioninterpSearch *search = create_job(reference_context());
    for (uint32_t metric = 0; metric < MIP_METRICS; metric++) {
        MipSearchRoutines *routines = &((MipCpuSearch *)search->backend)->routines;
        *routines = (MipSearchRoutines){.scan_sad = count_scan, .filter_row = count_filter};
        routines->measure[metric] = count_measure;
        memset(&calls, 0, sizeof calls);
        uint16_t costs[4];
        const MotioninterpSearchRequest request =
            MOTIONINTERP_SEARCH_REQUEST(.metric = metric, .source = &picture.view, .reference = &picture.view,
                                        .costs = costs, .range_x = 1);
        assert_ok(reference_context(), motioninterp_search_run(search, &request));
        assert_int_equal(calls.filters, SIDE + 2 * MIP_GRID_MARGIN);
        assert_int_equal(calls.scans, metric == MIP_METRIC_SAD ? 4 : 0);
        assert_int_equal(calls.measures, 4 * (2 * MIP_NEIGHBOURS + (metric == MIP_METRIC_SAD ? 0 : 9)));
    }
    motioninterp_search_destroy(search);
    test_picture_destroy(&picture);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest simd[] = {
        cmocka_unit_test(measures_equal_their_twins),      cmocka_unit_test(the_scan_equals_its_twin),
        cmocka_unit_test(the_filter_equals_its_twin),      cmocka_unit_test(the_level_chooses_the_routines),
        cmocka_unit_test(a_run_calls_the_chosen_routines),
    };
    return RUN_SUITE(simd, argc, argv);
}

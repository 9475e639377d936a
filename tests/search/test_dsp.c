/* The search's SIMD functions against their C twins, and the proof that a job calls them. */
#include <string.h>

#include "search/dsp.h"
#include "tests/support/dsp.h"
#include "tests/support/wrap.h"

enum { SIDE = 32, KINDS = 5 };

static MotioninterpSearch *create_job(MotioninterpContext *context)
{
    const MotioninterpSearchOptions options = MOTIONINTERP_SEARCH_OPTIONS(.width = SIDE, .height = SIDE);
    MotioninterpSearch *search = NULL;
    assert_ok(context, motioninterp_search_create(context, &options, &search));
    return search;
}

static MipSearchDsp plain;
static const MipSearchDsp *replacement; /* for the next job's table */

WRAP(MipSearchDsp, mip_search_dsp, (MotioninterpCpuLevel level))
{
    return replacement ? *replacement : real_mip_search_dsp(level);
}

static MipSearchDsp simd_table(void)
{
    return real_mip_search_dsp(test_simd_level());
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
    const MipSearchDsp simd = simd_table();
    TestRandom random = {1};
    for (int i = 0; i < 3000; i++) {
        enum { STRIDE = 19 };
        MipBlockPixels source;
        uint8_t prediction[15 * STRIDE + 16];
        fill(&source, sizeof source, i, true, &random);
        fill(prediction, sizeof prediction, i, false, &random);
        for (int k = 0; i % 2 && i % KINDS == 1 && k < 256; k++)
            prediction[k / 16 * STRIDE + k % 16] = 255 - source.rows[k / 16][k % 16];
        uint32_t expected[MIP_SEARCH_CELLS], actual[MIP_SEARCH_CELLS];
        plain.measure[i % MIP_METRICS](&source, prediction, STRIDE, expected);
        simd.measure[i % MIP_METRICS](&source, prediction, STRIDE, actual);
        assert_memory_equal(actual, expected, sizeof actual);
    }
}

static void random_window(MipSearchWindow *window, int kind, TestRandom *random)
{
    const int reach = test_random(random) % 4 ? 140 : 32000;
    MipRanking ranking = {.penalty = test_random_range(random, 0, 3)};
    ranking.centre.x = (int16_t)test_random_range(random, -reach, reach);
    ranking.centre.y = (int16_t)test_random_range(random, -reach, reach);
    fill(window->pixels, sizeof window->pixels, kind, false, random);
    window->columns = 1 + 2 * test_random_range(random, 0, 32);
    window->rows = 1 + 2 * test_random_range(random, 0, 32);
    for (int i = 0; i < MIP_SEARCH_MAX_WINDOW; i++) {
        window->column_ranks[i] = mip_rank_of_x(ranking, 4 * i - 128);
        window->row_ranks[i] = mip_rank_of_y(ranking, 4 * i - 128);
    }
}

static void the_scan_equals_its_twin(void **state)
{
    (void)state;
    const MipSearchDsp simd = simd_table();
    TestRandom random = {2};
    for (int i = 0; i < 150; i++) {
        MipBlockPixels source;
        MipRank expected[MIP_SEARCH_CELLS], actual[MIP_SEARCH_CELLS];
        fill(&source, sizeof source, i, true, &random);
        for (int k = 0; k < MIP_SEARCH_CELLS; k++)
            expected[k] = actual[k] = MIP_RANK_WORST;
        /* The second window starts with the results of the first. */
        for (int k = 0; k < 2; k++) {
            MipSearchWindow window;
            random_window(&window, i, &random);
            plain.scan_sad(&source, &window, 4 << i % 3, expected);
            simd.scan_sad(&source, &window, 4 << i % 3, actual);
            assert_memory_equal(actual, expected, sizeof actual);
        }
    }
}

static void the_filter_equals_its_twin(void **state)
{
    (void)state;
    enum { LONGEST = 608 };
    const MipSearchDsp simd = simd_table();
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
        plain.filter_row(rows, (uint8_t *[]){output[0][0], output[0][1], output[0][2]}, count);
        simd.filter_row(rows, (uint8_t *[]){output[1][0], output[1][1], output[1][2]}, count);
        assert_memory_equal(output[1], output[0], sizeof output[0]);
    }
}

static struct {
    int measures, scans, filters;
} calls;

static void count_measure(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                          uint32_t *cells)
{
    calls.measures++;
    plain.measure[MIP_METRIC_SAD](source, prediction, stride, cells);
}

static void count_scan(const MipBlockPixels *source, const MipSearchWindow *window, int block_size,
                       MipRank *best)
{
    calls.scans++;
    plain.scan_sad(source, window, block_size, best);
}

static void count_filter(const uint8_t *const rows[6], uint8_t *const halves[3], int count)
{
    calls.filters++;
    plain.filter_row(rows, halves, count);
}

static void a_run_calls_the_table(void **state)
{
    (void)state;
    TestPicture picture = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE});
    for (uint32_t metric = 0; metric < MIP_METRICS; metric++) {
        MipSearchDsp counting = {.scan_sad = count_scan, .filter_row = count_filter};
        counting.measure[metric] = count_measure;
        replacement = &counting;
        MotioninterpSearch *search = create_job(reference_context());
        replacement = NULL;
        memset(&calls, 0, sizeof calls);
        uint16_t costs[4];
        const MotioninterpSearchRequest request =
            MOTIONINTERP_SEARCH_REQUEST(.metric = metric, .source = &picture.view, .reference = &picture.view,
                                        .costs = costs, .range_x = 1);
        assert_ok(reference_context(), motioninterp_search_run(search, &request));
        assert_int_equal(calls.filters, SIDE + 2 * MIP_REFERENCE_MARGIN);
        assert_int_equal(calls.scans, metric == MIP_METRIC_SAD ? 4 : 0);
        assert_int_equal(calls.measures,
                         4 * (2 * MIP_SEARCH_NEIGHBOURS + (metric == MIP_METRIC_SAD ? 0 : 9)));
        motioninterp_search_destroy(search);
    }
    test_picture_destroy(&picture);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest search_dsp[] = {
        cmocka_unit_test(measures_equal_their_twins),
        cmocka_unit_test(the_scan_equals_its_twin),
        cmocka_unit_test(the_filter_equals_its_twin),
        cmocka_unit_test(a_run_calls_the_table),
    };
    plain = real_mip_search_dsp(MOTIONINTERP_CPU_SCALAR);
    return RUN_SUITE(search_dsp, argc, argv);
}

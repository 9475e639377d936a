/* The block search against the plain loops, and against answers that are known without them. */
#include <string.h>

#include "tests/search/cases.h"

static uint32_t pick(TestRandom *random, int low, int high)
{
    return (uint32_t)test_random_range(random, low, high);
}

static uint32_t pick_or_zero(TestRandom *random, int high)
{
    const uint32_t value = pick(random, 0, high);
    return value ? value : MOTIONINTERP_SEARCH_ZERO;
}

static uint32_t pick_count(TestRandom *random)
{
    return pick(random, 0, 2) ? pick(random, 0, 8) : MOTIONINTERP_SEARCH_PER_MACROBLOCK;
}

static int rounds(int count)
{
    return test_backend() == TEST_GPU ? 3 * count : count;
}

/* Every setting at random, with a small window. */
static Case random_case(TestRandom *random, int outputs, int greatest_side)
{
    static const int reaches[] = {0, 3, 12, 90, 400};
    Case result = {.outputs = outputs};
    result.width = test_random_range(random, 1, greatest_side);
    result.height = test_random_range(random, 1, greatest_side);
    result.format = (MotioninterpFormat)pick(random, MOTIONINTERP_FORMAT_YUV420, MOTIONINTERP_FORMAT_NV12);
    result.content = (Content)pick(random, 0, CONTENTS - 1);
    result.reach = reaches[pick(random, 0, MIP_COUNT(reaches) - 1)];
    result.predictors = pick(random, 0, 3);
    result.own_skip_source = pick(random, 0, 1);
    result.own_skip_forward = pick(random, 0, 1);
    result.two_references = pick(random, 0, 1);

    MotioninterpSearchRequest *settings = &result.settings;
    settings->metric = pick(random, 0, 2);
    settings->block_size = 4u << pick(random, 0, 2);
    settings->precision = pick(random, 0, 2);
    settings->range_x = pick_or_zero(random, 4);
    settings->range_y = pick_or_zero(random, 4);
    settings->layout = pick(random, 0, 1);
    settings->penalty = pick(random, 0, 3);
    settings->cost_precision = pick(random, 0, 3);
    settings->predictor_count = pick_count(random);
    settings->skip_count = pick_count(random);
    settings->skip_block_size = 8 * pick(random, 0, 2);
    settings->skip_weight = pick(random, 0, 3) ? pick(random, 0, 64) : MOTIONINTERP_SEARCH_ZERO;
    if (pick(random, 0, 1)) {
        settings->region_x = pick(random, 0, result.width / 2);
        settings->region_y = pick(random, 0, result.height / 2);
        settings->region_width = pick(random, 0, result.width - (int)settings->region_x);
        settings->region_height = pick(random, 0, result.height - (int)settings->region_y);
    }
    return result;
}

static void add_chroma(Case *description, TestRandom *random)
{
    description->format = pick(random, 0, 1) ? MOTIONINTERP_FORMAT_NV12 : MOTIONINTERP_FORMAT_YUV420;
    description->settings.intra_chroma = 1;
    description->settings.region_x &= ~1u;
    description->settings.region_y &= ~1u;
}

static void motion_with_any_settings(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (int i = 0; i < rounds(150); i++) {
        const Case description = random_case(&random, WANT_MOTION, 45);
        check_case(&description, &random);
    }
}

static void motion_at_every_range(void **state)
{
    (void)state;
    TestRandom random = {2};
    for (uint32_t i = 0; i < (uint32_t)rounds(3 * 32); i++) {
        Case description = random_case(&random, WANT_MOTION, 20);
        description.settings.metric = i % 11 ? MOTIONINTERP_SEARCH_SAD : pick(&random, 1, 2);
        description.settings.block_size = 4u << i % 3;
        description.settings.range_x = 1 + i % 32;
        description.settings.range_y = 1 + (i * 13 + i / 32) % 32;
        description.settings.predictor_count = pick(&random, 1, 2);
        check_case(&description, &random);
    }
}

static void motion_in_the_default_and_the_greatest_window(void **state)
{
    (void)state;
    TestRandom random = {3};
    check_case(&(Case){.width = 40, .height = 33, .content = CONTENT_WAVES, .outputs = WANT_VECTORS},
               &random);
    for (uint32_t i = 0; i < 9; i++) {
        const Case description = {.settings = {.metric = i / 3, .block_size = 4u << i % 3, .range_x = 32},
                                  .width = 80,
                                  .height = 16,
                                  .outputs = WANT_MOTION};
        check_case(&description, &random);
    }
}

/* Few candidates and no differences: the order of ties and the penalty alone decide. */
static void ties_and_penalties_around_distant_predictors(void **state)
{
    (void)state;
    TestRandom random = {4};
    for (int i = 0; i < rounds(60); i++) {
        Case description = random_case(&random, WANT_MOTION, 40);
        description.content = i % 2 ? CONTENT_PATTERN : CONTENT_FLAT;
        description.predictors = true;
        check_case(&description, &random);
    }
}

static void skip_checks_with_any_settings(void **state)
{
    (void)state;
    TestRandom random = {5};
    for (int i = 0; i < rounds(150); i++) {
        const Case description = random_case(&random, WANT_SKIP, 45);
        check_case(&description, &random);
    }
}

static void intra_with_any_settings(void **state)
{
    (void)state;
    TestRandom random = {6};
    for (int i = 0; i < rounds(150); i++) {
        Case description = random_case(&random, WANT_INTRA, 66);
        if (i % 4)
            add_chroma(&description, &random);
        check_case(&description, &random);
    }
}

static void every_subset_of_the_outputs(void **state)
{
    (void)state;
    TestRandom random = {7};
    for (int outputs = 0; outputs <= WANT_ALL; outputs++) {
        Case description = random_case(&random, outputs, 30);
        if (pick(&random, 0, 1))
            add_chroma(&description, &random);
        check_case(&description, &random);
    }
}

static void tiny_and_very_long_pictures(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1}, {2, 1}, {3, 5}, {4, 4}, {5, 1}, {7, 2}, {16384, 1}, {1, 16384}};
    TestRandom random = {8};
    for (size_t i = 0; i < MIP_COUNT(sizes); i++) {
        Case description = random_case(&random, WANT_ALL, 1);
        description.content = CONTENT_NOISE;
        description.width = sizes[i][0];
        description.height = sizes[i][1];
        description.settings.region_x = (uint32_t)mip_max(description.width - 20, 0);
        description.settings.region_y = (uint32_t)mip_max(description.height - 20, 0);
        description.settings.region_width = description.settings.region_height = 0;
        add_chroma(&description, &random);
        check_case(&description, &random);
    }
}

static void large_pictures_equal_the_scalar_code(void **state)
{
    (void)state;
    TestRandom random = {9};
    const bool gpu = test_backend() == TEST_GPU;
    for (uint32_t i = 0; i < (gpu ? 5u : 1u); i++) {
        Case description = random_case(&random, WANT_ALL, 1);
        description.large = true;
        description.content = CONTENT_WAVES;
        description.width = gpu ? 1920 - (int)i : 530;
        description.height = gpu ? 1080 : 50;
        description.reach = 40;
        description.settings = (MotioninterpSearchRequest){.metric = i < 3 ? 0 : i - 2,
                                                           .block_size = 16u >> i % 3,
                                                           .range_x = i ? 3 : 16,
                                                           .range_y = i ? 2 : 12,
                                                           .predictor_count = 2,
                                                           .skip_count = 3};
        add_chroma(&description, &random);
        check_case(&description, &random);
    }
}

enum { SIDE = 48, MIDDLE = 4 };

typedef struct Pair {
    uint8_t samples[2][SIDE][SIDE];
    MotioninterpVector vectors[9];
    uint16_t distortions[9], costs[9];
} Pair;

/* Searches samples[0] in samples[1]. */
static void search_pair(Pair *pair, MotioninterpSearchRequest request)
{
    MotioninterpPicture pictures[2];
    for (int i = 0; i < 2; i++)
        pictures[i] =
            (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE,
                                                      .height = SIDE, .data = {pair->samples[i]});
    request.struct_size = sizeof request;
    request.source = &pictures[0];
    request.reference = &pictures[1];
    request.vectors = pair->vectors;
    request.distortions = pair->distortions;
    request.costs = pair->costs;
    const MotioninterpSearchOptions options = MOTIONINTERP_SEARCH_OPTIONS(.width = SIDE, .height = SIDE);
    MotioninterpSearch *search = NULL;
    assert_ok(test_context(), motioninterp_search_create(test_context(), &options, &search));
    assert_ok(test_context(), motioninterp_search_run(search, &request));
    motioninterp_search_destroy(search);
}

/* The filter reproduces a slope exactly, so a skip check measures how far along it a vector leads. */
static void all_sixteen_fractions_lie_on_a_slope(void **state)
{
    (void)state;
    Pair pair = {0};
    for (int y = 13; y < 36; y++) {
        for (int x = 13; x < 36; x++)
            pair.samples[0][y][x] = pair.samples[1][y][x] = (uint8_t)(4 * (x - 13) + 4 * (y - 13));
    }
    for (int fraction = 0; fraction < 16; fraction++) {
        MotioninterpVector vectors[9 * 8] = {
            [MIDDLE * 8] = {(int16_t)(fraction % 4), (int16_t)(fraction / 4)}};
        uint16_t distortions[9 * 8];
        search_pair(&pair, (MotioninterpSearchRequest){.range_x = 1,
                                                       .skip_count = 1,
                                                       .skip_vectors = vectors,
                                                       .skip_distortions = distortions});
        assert_int_equal(distortions[MIDDLE * 8], 256 * (fraction % 4 + fraction / 4));
        assert_int_equal(distortions[MIDDLE * 8 + 1], MOTIONINTERP_SEARCH_NO_DISTORTION);
    }
}

static void a_known_shift_has_a_known_vector_and_cost(void **state)
{
    (void)state;
    TestRandom random = {10};
    Pair pair;
    for (int i = 0; i < SIDE * SIDE; i++)
        pair.samples[0][i / SIDE][i % SIDE] = pair.samples[1][(i / SIDE + SIDE - 2) % SIDE][(i + 1) % SIDE] =
            (uint8_t)test_random(&random);
    /* (4, -8) is (3, -70) from this predictor, which costs 23 + 78. */
    const MotioninterpVector predictors[9 * 8] = {[MIDDLE * 8] = {1, 62}};
    search_pair(&pair, (MotioninterpSearchRequest){.range_x = 20,
                                                   .penalty = MOTIONINTERP_SEARCH_PENALTY_NORMAL,
                                                   .predictors = predictors,
                                                   .predictor_count = 1});
    assert_int_equal(pair.vectors[MIDDLE].x, 4);
    assert_int_equal(pair.vectors[MIDDLE].y, -8);
    assert_int_equal(pair.distortions[MIDDLE], 0);
    assert_int_equal(pair.costs[MIDDLE], 101);
}

static void the_greatest_distortions_saturate(void **state)
{
    (void)state;
    Pair pair;
    for (int i = 0; i < 2 * SIDE * SIDE; i++)
        pair.samples[i % 2][i / 2 / SIDE][i / 2 % SIDE] =
            (i / 2 % 4 == 3) ^ (i / 2 / SIDE % 4 == 3) ^ i % 2 ? 255 : 0;
    MotioninterpSearchRequest request = {.range_x = MOTIONINTERP_SEARCH_ZERO,
                                         .precision = MOTIONINTERP_SEARCH_WHOLE_PIXEL};
    search_pair(&pair, request);
    assert_int_equal(pair.distortions[MIDDLE], 256 * 255);
    request.metric = MOTIONINTERP_SEARCH_HADAMARD;
    search_pair(&pair, request);
    assert_int_equal(pair.distortions[MIDDLE], 65535);
    assert_int_equal(pair.costs[MIDDLE], 65535);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest search[] = {
        cmocka_unit_test(motion_with_any_settings),
        cmocka_unit_test(motion_at_every_range),
        cmocka_unit_test(motion_in_the_default_and_the_greatest_window),
        cmocka_unit_test(ties_and_penalties_around_distant_predictors),
        cmocka_unit_test(skip_checks_with_any_settings),
        cmocka_unit_test(intra_with_any_settings),
        cmocka_unit_test(every_subset_of_the_outputs),
        cmocka_unit_test(tiny_and_very_long_pictures),
        cmocka_unit_test(large_pictures_equal_the_scalar_code),
        cmocka_unit_test(all_sixteen_fractions_lie_on_a_slope),
        cmocka_unit_test(a_known_shift_has_a_known_vector_and_cost),
        cmocka_unit_test(the_greatest_distortions_saturate),
    };
    return RUN_SUITE(search, argc, argv);
}

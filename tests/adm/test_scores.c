/* ADM against libvmaf's figures, and every backend against scalar C. */
#include <math.h>
#include <stdlib.h>

#include "tests/adm/pairs.h"

typedef struct Expected {
    PairRecipe recipe;
    struct {
        double gain_limit, view_distance;
        uint32_t display_height, csf_mode;
        double noise_weight, detail_weight, adm3_floor;
    } settings;
    uint64_t reference_sum, distorted_sum;
    double adm2, scales[MOTIONINTERP_ADM_SCALES], aim, adm3;
} Expected;

static const Expected expected_scores[] = {
#include "tests/adm/libvmaf_scores.inc"
};

static const struct {
    PairRecipe recipe;
    MipAdmPairSums sums;
} expected_sums[] = {
#include "tests/adm/libvmaf_sums.inc"
};

static const MotioninterpAdmOptions with_aim = {.aim = 1};

static uint64_t luma_sum(const MotioninterpPicture *picture)
{
    uint64_t sum = 0;
    for (int y = 0; y < (int)picture->height; y++) {
        for (int x = 0; x < (int)picture->width; x++)
            sum += (uint64_t)test_sample(picture, 0, x, y);
    }
    return sum;
}

static bool meets(MotioninterpContext *context, const Pair *pair, const Expected *expected, bool aim)
{
    const MotioninterpAdmOptions settings = {.aim = aim,
                                             .gain_limit = expected->settings.gain_limit,
                                             .view_distance = expected->settings.view_distance,
                                             .display_height = expected->settings.display_height,
                                             .csf_mode = expected->settings.csf_mode,
                                             .literal_weights = 1,
                                             .noise_weight = expected->settings.noise_weight,
                                             .detail_weight = expected->settings.detail_weight,
                                             .adm3_floor = expected->settings.adm3_floor};
    MotioninterpAdmScores wanted = {
        .adm2 = expected->adm2, .aim = aim ? expected->aim : NAN, .adm3 = aim ? expected->adm3 : NAN};
    for (int i = 0; i < MOTIONINTERP_ADM_SCALES; i++)
        wanted.scales[i] = expected->scales[i];
    const MotioninterpAdmScores scores = pair_score(context, pair, settings);
    return scores_equal(&scores, &wanted) && scores.has_aim == aim;
}

static void check_case(const Expected *expected)
{
    Pair pair = pair_create(expected->recipe);
    assert_int_equal(luma_sum(&pair.reference.view), expected->reference_sum);
    assert_int_equal(luma_sum(&pair.distorted.view), expected->distorted_sum);
    const bool met = meets(test_context(), &pair, expected, true) &&
                     meets(test_context(), &pair, expected, false) &&
                     (test_backend() != TEST_CPU || meets(reference_context(), &pair, expected, true));
    if (!met)
        print_recipe(expected->recipe);
    assert_true(met);
    pair_destroy(&pair);
}

static void check_cases_between(uint32_t least_pixels, uint32_t most_pixels)
{
    int checked = 0;
    for (size_t i = 0; i < MIP_COUNT(expected_scores); i++) {
        const uint32_t pixels = expected_scores[i].recipe.width * expected_scores[i].recipe.height;
        if (pixels >= least_pixels && pixels <= most_pixels) {
            check_case(&expected_scores[i]);
            checked++;
        }
    }
    assert_true(checked > 0);
}

static uint32_t most_small_pixels(void)
{
    return test_backend() == TEST_EMULATED ? 322 * 242 : 576 * 324;
}

static void small_pairs_score_as_in_libvmaf(void **state)
{
    (void)state;
    check_cases_between(0, most_small_pixels());
}

static void large_pairs_score_as_in_libvmaf(void **state)
{
    (void)state;
    if (test_backend() != TEST_GPU && !getenv("MOTIONINTERP_TEST_LARGE")) {
        print_message("pairs up to 4K run on a GPU, or with MOTIONINTERP_TEST_LARGE=1\n");
        skip();
    }
    check_cases_between(most_small_pixels() + 1, UINT32_MAX);
}

/* These are small enough for the scored region to reach every border, and their widths leave one column
 * after the last whole vector. Pooling would hide a small slip; the sums do not. */
static void sums_up_to_the_borders_equal_libvmafs(void **state)
{
    (void)state;
    for (size_t i = 0; i < MIP_COUNT(expected_sums); i++) {
        Pair pair = pair_create(expected_sums[i].recipe);
        const MipAdmPairSums sums = pair_measure(test_context(), &pair, with_aim);
        const MipAdmPairSums defined = pair_measure(reference_context(), &pair, with_aim);
        assert_true(sums_equal(&sums, &expected_sums[i].sums));
        assert_true(sums_equal(&defined, &expected_sums[i].sums));
        pair_destroy(&pair);
    }
}

static void check_against_definition(PairRecipe recipe, MotioninterpAdmOptions settings, TestLayout reference,
                                     TestLayout distorted)
{
    Pair pair = pair_create(recipe);
    Pair placed = pair_clone(test_context(), &pair, reference, distorted);
    const MipAdmPairSums sums = pair_measure(test_context(), &placed, settings);
    const MipAdmPairSums defined = pair_measure(reference_context(), &pair, settings);
    const bool equal = sums_equal(&sums, &defined);
    if (!equal)
        print_recipe(recipe);
    assert_true(equal);
    pair_destroy(&placed);
    pair_destroy(&pair);
}

static void rows_that_span_several_tiles_are_rounded_once(void **state)
{
    (void)state;
    const TestLayout plain = {0};
    check_against_definition((PairRecipe){2500, 34, 8, FAINT, 1}, with_aim, plain, plain);
}

/* The widths cover each remainder of each vector length, and the seam between two tiles. */
static void the_last_column_is_folded_at_every_width(void **state)
{
    (void)state;
    const TestLayout plain = {0};
    const MotioninterpAdmOptions fractional_gain = {.gain_limit = 1.3};
    for (uint32_t width = 33; width <= 264; width += width == 66 ? 174 : 1)
        check_against_definition(
            (PairRecipe){width, 33, width % 4 < 2 ? 8 : 16, width % 3 ? BINARY : CONTRAST, width},
            fractional_gain, plain, plain);
}

/* Both strides are aligned, so that kernels read the pictures where they lie. */
static void each_picture_has_its_own_stride(void **state)
{
    (void)state;
    const TestLayout narrow = {MOTIONINTERP_MEMORY_DEVICE, .padding = 16};
    const TestLayout wide = {MOTIONINTERP_MEMORY_DEVICE, .padding = 208, .bottom_up = true};
    for (uint32_t depth = 8; depth <= 10; depth += 2) {
        const PairRecipe recipe = {64, 40, depth, NOISE, 1, .format = MOTIONINTERP_FORMAT_GRAY};
        check_against_definition(recipe, with_aim, narrow, wide);
        check_against_definition(recipe, with_aim, wide, narrow);
    }
}

/* With a noise weight of 0, one restored sum and one energy sum, a scale's score is a quotient of two
 * roots. The energy is held fixed, so that every root of the sweep shows. */
static void pooling_takes_roots_with_powf(void **state)
{
    (void)state;
    const MotioninterpAdmOptions options =
        MOTIONINTERP_ADM_OPTIONS(.width = 64, .height = 64, .literal_weights = 1);
    MipAdmPlan plan;
    assert_ok(reference_context(), mip_adm_plan(reference_context(), &options, &plan));
    MipAdmPairSums sums = {0};
    sums.scales[3].of[MIP_ADM_ENERGY][MIP_ADM_H] = 1 << 19; /* 1 in the units of a band of 4x4 */
    const double energy = powf((float)pow(plan.sensitivity[3][MIP_ADM_H], 3), 1.0f / 3);
    for (uint64_t value = 1; value < 20000; value++) {
        sums.scales[3].of[MIP_ADM_RESTORED][MIP_ADM_H] = value << 32;
        require(mip_adm_pool(&plan, &sums).scales[3] == powf((float)value, 1.0f / 3) / energy);
    }
}

static MotioninterpAdmOptions random_settings(TestRandom *random)
{
    const double gains[] = {0, 1, test_random_range(random, 2, 99),
                            test_random_range(random, 1000, 3000) / 1000.0};
    MotioninterpAdmOptions settings = {.aim = test_random(random) % 2};
    settings.gain_limit = gains[test_random(random) % MIP_COUNT(gains)];
    if (test_random(random) % 4 == 0)
        settings.csf_mode = MOTIONINTERP_ADM_CSF_TABLE_2;
    else if (test_random(random) % 2)
        settings.view_distance = test_random_range(random, 300, 2400) / 100.0;
    return settings;
}

static void random_pairs_equal_the_definition(void **state)
{
    (void)state;
    const int counts[] = {[TEST_CPU] = 150, [TEST_EMULATED] = 60, [TEST_GPU] = 400};
    const int longest = test_backend() == TEST_GPU ? 1400 : 600;
    TestRandom random = {5};
    for (int i = 0; i < counts[test_backend()]; i++) {
        PairRecipe recipe = {
            .kind = (PairKind)(i % PAIR_KINDS), .seed = (uint32_t)i, .frame = test_random(&random) % 2};
        recipe.width = (uint32_t)test_random_range(&random, 33, i % 3 ? longest : 100);
        recipe.height = (uint32_t)test_random_range(&random, 33, i % 3 ? longest / 5 : longest);
        recipe.depth = (uint32_t)mip_max(8, test_random_range(&random, 4, 16));
        recipe.format = (MotioninterpFormat)test_random_range(&random, 0, MOTIONINTERP_FORMAT_NV12);
        const MotioninterpAdmOptions settings = random_settings(&random);
        const TestLayout reference = test_random_layout(&random);
        check_against_definition(recipe, settings, reference, test_random_layout(&random));
    }
}

static void set_bits(const MotioninterpPicture *picture, uint16_t bits)
{
    for (uint32_t y = 0; y < picture->height; y++) {
        uint16_t *row = (uint16_t *)(void *)((uint8_t *)picture->data[0] + y * picture->stride[0]);
        for (uint32_t x = y % 3; x < picture->width; x += 3)
            row[x] |= bits;
    }
}

static void only_the_value_bits_of_luma_count(void **state)
{
    (void)state;
    PairRecipe recipe = {150, 50, 10, SHARPEN, 1};
    Pair clean = pair_create(recipe);
    const MipAdmPairSums expected = pair_measure(reference_context(), &clean, with_aim);
    for (recipe.format = 0; recipe.format <= MOTIONINTERP_FORMAT_NV12; recipe.format++) {
        Pair pair = pair_create(recipe);
        set_bits(&pair.distorted.view, recipe.format == MOTIONINTERP_FORMAT_NV12 ? 0x003f : 0xfc00);
        const MipAdmPairSums sums = pair_measure(test_context(), &pair, with_aim);
        const MipAdmPairSums defined = pair_measure(reference_context(), &pair, with_aim);
        assert_true(sums_equal(&sums, &expected) && sums_equal(&defined, &expected));
        pair_destroy(&pair);
    }
    pair_destroy(&clean);
}

static void the_longest_sides_equal_the_definition(void **state)
{
    (void)state;
    const TestLayout plain = {0};
    check_against_definition((PairRecipe){MOTIONINTERP_MAX_SIDE, 33, 16, CHECKER, 1}, with_aim, plain, plain);
    if (test_backend() != TEST_EMULATED)
        check_against_definition((PairRecipe){33, MOTIONINTERP_MAX_SIDE, 8, STRIPES, 1}, with_aim, plain,
                                 plain);
}

static void a_reference_without_energy_has_no_aim(void **state)
{
    (void)state;
    Pair pair = pair_create((PairRecipe){40, 40, 8, FLAT, 1});
    const MotioninterpAdmScores scores =
        pair_score(test_context(), &pair, (MotioninterpAdmOptions){.aim = 1, .literal_weights = 1});
    const MotioninterpAdmScores expected = {
        .adm2 = 1, .scales = {NAN, NAN, NAN, NAN}, .aim = NAN, .adm3 = NAN};
    assert_true(scores_equal(&scores, &expected));
    pair_destroy(&pair);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest adm_scores[] = {
        cmocka_unit_test(small_pairs_score_as_in_libvmaf),
        cmocka_unit_test(large_pairs_score_as_in_libvmaf),
        cmocka_unit_test(sums_up_to_the_borders_equal_libvmafs),
        cmocka_unit_test(rows_that_span_several_tiles_are_rounded_once),
        cmocka_unit_test(the_last_column_is_folded_at_every_width),
        cmocka_unit_test(each_picture_has_its_own_stride),
        cmocka_unit_test(pooling_takes_roots_with_powf),
        cmocka_unit_test(random_pairs_equal_the_definition),
        cmocka_unit_test(only_the_value_bits_of_luma_count),
        cmocka_unit_test(the_longest_sides_equal_the_definition),
        cmocka_unit_test(a_reference_without_energy_has_no_aim),
    };
    return RUN_SUITE(adm_scores, argc, argv);
}

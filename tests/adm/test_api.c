/* The scorer's queue, options and refusals. */
#include <math.h>

#include "tests/adm/pairs.h"

enum { PAIRS = 7 };

/* Pairs of one shape that all score differently. */
typedef struct Clip {
    Pair pairs[PAIRS];
    MotioninterpAdmScores expected[PAIRS];
} Clip;

static Clip clip_create(MotioninterpAdmOptions settings)
{
    Clip clip;
    TestRandom random = {3};
    for (uint32_t i = 0; i < PAIRS; i++) {
        Pair pair = pair_create((PairRecipe){70, 50, 8, i % 2 ? NOISE : SHARPEN, i});
        clip.expected[i] = pair_score(reference_context(), &pair, settings);
        const TestLayout layout = test_random_layout(&random);
        clip.pairs[i] = pair_clone(test_context(), &pair, layout, test_random_layout(&random));
        pair_destroy(&pair);
    }
    return clip;
}

static void clip_destroy(Clip *clip)
{
    for (int i = 0; i < PAIRS; i++)
        pair_destroy(&clip->pairs[i]);
}

static MotioninterpStatus push(MotioninterpAdm *adm, const Pair *pair)
{
    return motioninterp_adm_push(adm, &pair->reference.view, &pair->distorted.view);
}

static MotioninterpStatus score(MotioninterpAdm *adm, const Pair *pair, MotioninterpAdmScores *scores)
{
    return motioninterp_adm_score(adm, &pair->reference.view, &pair->distorted.view, scores);
}

static void exercise_queue(const Clip *clip, uint32_t length, TestRandom *random)
{
    MotioninterpAdm *adm = scorer_create(test_context(), &clip->pairs[0],
                                         (MotioninterpAdmOptions){.aim = 1, .queue_length = length});
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    uint32_t pushed = 0, pulled = 0;
    for (int call = 0; call < 120; call++) {
        const int choice = test_random_range(random, 0, 9), pushes = call / 30 % 2 ? 3 : 7;
        if (choice == 9) {
            assert_ok(test_context(), score(adm, &clip->pairs[call % PAIRS], &scores));
            assert_true(scores_equal(&scores, &clip->expected[call % PAIRS]));
        } else if (choice < pushes) {
            const bool fits = pushed - pulled < length;
            assert_int_equal(push(adm, &clip->pairs[pushed % PAIRS]),
                             fits ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN);
            pushed += fits;
        } else if (pulled == pushed) {
            assert_int_equal(motioninterp_adm_pull(adm, &scores), MOTIONINTERP_AGAIN);
        } else {
            assert_ok(test_context(), motioninterp_adm_pull(adm, &scores));
            assert_true(scores_equal(&scores, &clip->expected[pulled++ % PAIRS]));
        }
    }
    assert_true(pulled > length);
    motioninterp_adm_destroy(adm);
}

static void any_order_of_calls_gives_each_pair_its_scores(void **state)
{
    (void)state;
    Clip clip = clip_create((MotioninterpAdmOptions){.aim = 1});
    TestRandom random = {1};
    const uint32_t lengths[] = {1, 2, 5, 16};
    for (size_t i = 0; i < MIP_COUNT(lengths); i++)
        exercise_queue(&clip, lengths[i], &random);
    clip_destroy(&clip);
}

static void pictures_can_be_overwritten_while_their_scores_are_queued(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Clip clip = clip_create((MotioninterpAdmOptions){0});
    MotioninterpAdm *adm = scorer_create(context, &clip.pairs[0], (MotioninterpAdmOptions){0});
    MotioninterpPicture reused[2];
    for (int i = 0; i < 2; i++) {
        const uint32_t memory =
            i || test_backend() == TEST_CPU ? MOTIONINTERP_MEMORY_PINNED : MOTIONINTERP_MEMORY_DEVICE;
        reused[i] = (MotioninterpPicture)MOTIONINTERP_PICTURE(.width = 70, .height = 50, .memory = memory);
        assert_ok(context, motioninterp_picture_alloc(context, &reused[i]));
    }
    for (int i = 0; i < PAIRS; i++) {
        assert_ok(context, motioninterp_picture_copy(context, &reused[0], &clip.pairs[i].reference.view));
        assert_ok(context, motioninterp_picture_copy(context, &reused[1], &clip.pairs[i].distorted.view));
        assert_ok(context, motioninterp_adm_push(adm, &reused[0], &reused[1]));
    }
    for (int i = 0; i < 2; i++)
        motioninterp_picture_free(&reused[i]);
    for (int i = 0; i < PAIRS; i++) {
        MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
        assert_ok(context, motioninterp_adm_pull(adm, &scores));
        assert_true(scores_equal(&scores, &clip.expected[i]));
    }
    motioninterp_adm_destroy(adm);
    clip_destroy(&clip);
}

/* Scores the frame halfway between the pair against its first picture, with no wait in between. */
static MotioninterpAdmScores score_interpolated(MotioninterpContext *context, const Pair *host)
{
    const TestLayout device = {MOTIONINTERP_MEMORY_DEVICE};
    Pair sources = pair_clone(context, host, device, device);
    TestPicture between = test_picture_clone(context, &host->reference, device);
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = between.view.width, .height = between.view.height,
                                          .scd = MOTIONINTERP_SCD_NONE);
    MotioninterpInterpolator *interpolator;
    assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
    MotioninterpAdm *adm = scorer_create(context, host, (MotioninterpAdmOptions){0});
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    assert_ok(context, motioninterp_interpolator_between(interpolator, &sources.reference.view,
                                                         &sources.distorted.view, 0.5, &between.view));
    assert_ok(context, motioninterp_adm_score(adm, &sources.reference.view, &between.view, &scores));
    motioninterp_adm_destroy(adm);
    motioninterp_interpolator_destroy(interpolator);
    test_picture_destroy(&between);
    pair_destroy(&sources);
    return scores;
}

static void an_interpolated_frame_is_scored_where_it_lies(void **state)
{
    (void)state;
    Pair pair = pair_create((PairRecipe){64, 64, 8, BLUR});
    const MotioninterpAdmScores scores = score_interpolated(test_context(), &pair);
    const MotioninterpAdmScores expected = score_interpolated(reference_context(), &pair);
    assert_true(scores_equal(&scores, &expected) && scores.adm2 < 0.99);
    pair_destroy(&pair);
}

static void a_pushed_device_pair_costs_one_launch_and_no_wait(void **state)
{
    (void)state;
    const EmulatorControl *emulator = test_emulator();
    if (!emulator) {
        print_message("only the emulated driver counts calls\n");
        skip();
        return;
    }
    const TestLayout device = {MOTIONINTERP_MEMORY_DEVICE};
    Pair host = pair_create((PairRecipe){64, 40, 8, NOISE, .format = MOTIONINTERP_FORMAT_GRAY});
    Pair pair = pair_clone(test_context(), &host, device, device);
    MotioninterpAdm *adm = scorer_create(test_context(), &pair, (MotioninterpAdmOptions){0});
    const EmulatorControl before = *emulator;
    for (int i = 0; i < 16; i++)
        assert_ok(test_context(), push(adm, &pair));
    assert_int_equal(push(adm, &pair), MOTIONINTERP_AGAIN);
    assert_int_equal(emulator->host_waits, before.host_waits);
    assert_int_equal(emulator->live_objects, before.live_objects);
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    assert_ok(test_context(), motioninterp_adm_pull(adm, &scores));
    assert_ok(test_context(), motioninterp_context_wait(test_context()));
    assert_int_equal(emulator->launches, before.launches + 16);
    motioninterp_adm_destroy(adm);
    pair_destroy(&pair);
    pair_destroy(&host);
}

static void zero_means_the_documented_default(void **state)
{
    (void)state;
    Pair pair = pair_create((PairRecipe){64, 64, 8, CONTRAST, 1});
    const MotioninterpAdmOptions spelled_out = {.aim = 1,
                                                .display_height = 1080,
                                                .view_distance = 3,
                                                .gain_limit = 100,
                                                .noise_weight = 0.03125,
                                                .detail_weight = 0.5};
    const MotioninterpAdmScores expected = pair_score(test_context(), &pair, spelled_out);
    const MotioninterpAdmScores scores =
        pair_score(test_context(), &pair, (MotioninterpAdmOptions){.aim = 1});
    assert_true(scores_equal(&scores, &expected));

    const MotioninterpAdmScores literal =
        pair_score(test_context(), &pair, (MotioninterpAdmOptions){.aim = 1, .literal_weights = 1});
    assert_true(literal.adm2 != scores.adm2 && literal.adm3 == 1 - literal.aim);
    pair_destroy(&pair);
}

static void bad_options_are_refused_by_name(void **state)
{
    (void)state;
    static const struct {
        MotioninterpAdmOptions options;
        const char *words;
    } cases[] = {
        {{.width = 32}, "at least 33x33 pixels, not 32x33"},
        {{.height = 32}, "not 33x32"},
        {{.width = 16385}, "16385"},
        {{.depth = 17}, "depth 17"},
        {{.format = MOTIONINTERP_FORMAT_RGBA}, "luma"},
        {{.aim = 2}, "aim 2"},
        {{.literal_weights = 2}, "literal_weights 2"},
        {{.queue_length = 4097}, "queue length 4097"},
        {{.csf_mode = 1}, "CSF mode 1"},
        {{.csf_mode = 2, .view_distance = 4}, "no table for display height 1080 at view distance 4"},
        {{.display_height = 4321}, "display height 4321"},
        {{.display_height = 720}, "times display height 720 must be at least 3240"},
        {{.view_distance = 0.7}, "view distance 0.7"},
        {{.view_distance = INFINITY}, "view distance inf"},
        {{.gain_limit = 0.99}, "gain limit 0.99"},
        {{.gain_limit = 101}, "gain limit 101"},
        {{.gain_limit = NAN}, "gain limit nan"},
        {{.noise_weight = -1}, "noise weight -1"},
        {{.detail_weight = 1.5}, "detail weight 1.5"},
        {{.adm3_floor = 2}, "floor 2"},
    };
    MotioninterpContext *context = test_context();
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpAdmOptions options = cases[i].options;
        options.struct_size = sizeof options;
        options.width = options.width ? options.width : 33;
        options.height = options.height ? options.height : 33;
        MotioninterpAdm *adm = (MotioninterpAdm *)&options;
        assert_refused(context, motioninterp_adm_create(context, &options, &adm), MOTIONINTERP_ERR_ARGUMENT,
                       cases[i].words);
        assert_null(adm);
    }
}

static void a_refused_call_changes_nothing(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Pair pair = pair_create((PairRecipe){40, 40, 8, NOISE});
    MotioninterpAdm *adm = scorer_create(context, &pair, (MotioninterpAdmOptions){0});
    const MotioninterpPicture *good = &pair.reference.view;
    MotioninterpPicture narrow = *good, deep = *good;
    narrow.width--;
    deep.depth = 10;
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES(), unsized = {0};
    assert_ok(context, push(adm, &pair));

    assert_refused(context, motioninterp_adm_push(adm, good, &narrow), MOTIONINTERP_ERR_FORMAT,
                   "distorted picture is 39x40");
    assert_refused(context, motioninterp_adm_score(adm, &deep, good, &scores), MOTIONINTERP_ERR_FORMAT,
                   "at 10 bits");
    assert_refused(context, motioninterp_adm_push(adm, NULL, good), MOTIONINTERP_ERR_ARGUMENT,
                   "reference picture");
    assert_refused(context, score(adm, &pair, NULL), MOTIONINTERP_ERR_ARGUMENT, "MotioninterpAdmScores");
    assert_refused(context, motioninterp_adm_pull(adm, &unsized), MOTIONINTERP_ERR_ARGUMENT,
                   "MotioninterpAdmScores");
    assert_true(scores.adm2 == 0);

    const MotioninterpAdmScores expected = pair_score(context, &pair, (MotioninterpAdmOptions){0});
    assert_ok(context, motioninterp_adm_pull(adm, &scores));
    assert_true(scores_equal(&scores, &expected));
    assert_int_equal(motioninterp_adm_pull(adm, &scores), MOTIONINTERP_AGAIN);
    motioninterp_adm_destroy(adm);
    pair_destroy(&pair);
}

static void null_handles_are_refused(void **state)
{
    (void)state;
    const MotioninterpAdmOptions options = MOTIONINTERP_ADM_OPTIONS(.width = 33, .height = 33);
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    MotioninterpAdm *adm;
    assert_int_equal(motioninterp_adm_create(NULL, &options, &adm), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_adm_create(test_context(), NULL, &adm), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_adm_create(test_context(), &options, NULL), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_adm_score(NULL, NULL, NULL, &scores), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_adm_push(NULL, NULL, NULL), MOTIONINTERP_ERR_ARGUMENT);
    assert_int_equal(motioninterp_adm_pull(NULL, &scores), MOTIONINTERP_ERR_ARGUMENT);
    motioninterp_adm_destroy(NULL);
}

static void any_thread_count_gives_the_same_sums(void **state)
{
    (void)state;
    Pair pair = pair_create((PairRecipe){100, 700, 8, BINARY});
    const MotioninterpAdmOptions settings = {.aim = 1};
    const MipAdmPairSums expected = pair_measure(reference_context(), &pair, settings);
    for (uint32_t threads = 1; threads < 40; threads = 2 * threads + 1) {
        const MotioninterpContextOptions options =
            MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = threads);
        MotioninterpContext *context;
        require(motioninterp_context_create(&options, &context, NULL) == MOTIONINTERP_OK);
        const MipAdmPairSums sums = pair_measure(context, &pair, settings);
        assert_true(sums_equal(&sums, &expected));
        motioninterp_context_destroy(context);
    }
    pair_destroy(&pair);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest adm_api[] = {
        cmocka_unit_test(any_order_of_calls_gives_each_pair_its_scores),
        cmocka_unit_test(pictures_can_be_overwritten_while_their_scores_are_queued),
        cmocka_unit_test(an_interpolated_frame_is_scored_where_it_lies),
        cmocka_unit_test(a_pushed_device_pair_costs_one_launch_and_no_wait),
        cmocka_unit_test(zero_means_the_documented_default),
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(a_refused_call_changes_nothing),
        cmocka_unit_test(null_handles_are_refused),
        cmocka_unit_test(any_thread_count_gives_the_same_sums),
    };
    return RUN_SUITE(adm_api, argc, argv);
}

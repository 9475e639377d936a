/* The deinterlacer's calls, times and ranges. The filler's suites judge its pictures. */
#include <string.h>

#include "tests/deinterlace/woven.h"

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 48, 32};
static const Scene pan = {.seed = 1, .grain = 6, .pan_x = 3, .pan_y = 1};

static Woven woven_pan(MipShape of, int count, const char *fields)
{
    Clip instants = clip_of_scene(&pan, of, count);
    const Woven source = woven_of(&instants, fields);
    clip_destroy(&instants);
    return source;
}

static void assert_rational(MotioninterpRational value, int num, int den)
{
    assert_int_equal(value.num, num);
    assert_int_equal(value.den, den);
}

static void assert_timestamps(const Restored *result, const int64_t *expected, int count)
{
    assert_int_equal(result->count, count);
    for (int i = 0; i < count; i++)
        assert_int_equal(result->infos[i].timestamp, expected[i]);
}

#define assert_times(result, ...) \
    assert_timestamps(result, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* `parities` has a digit for each frame. */
static void assert_keeps_fields(const Restored *result, const Woven *source, const char *parities)
{
    assert_int_equal(result->count, strlen(parities));
    for (int i = 0; i < result->count; i++) {
        const TestPicture *frame = &source->clip.frames[result->infos[i].tag];
        assert_true(fields_equal(&result->frames[i], frame, parities[i] - '0'));
        assert_false(fields_equal(&result->frames[i], frame, '1' - parities[i]));
    }
}

static void each_field_becomes_a_frame(void **state)
{
    (void)state;
    Woven source = woven_pan(shape, 6, "ab cd ef");
    const Restored *result = restore(&source, (Run){0});
    assert_string_equal(result->kinds, "DDDDDD");
    assert_keeps_fields(result, &source, "010101");
    for (int i = 0; i < 6; i++) {
        assert_int_equal(result->infos[i].index, i);
        assert_int_equal(result->infos[i].tag, i / 2);
        assert_true(result->infos[i].position == i % 2 * 0.5);
    }
    assert_rational(result->timing.time_base, 1001, 60000);
    assert_rational(result->timing.rate, 60000, 1001);
    assert_int_equal(result->findings.video, 3);

    const Restored *by_frame = restore(&source, (Run){.settings = "rate=frame"});
    assert_times(by_frame, 0, 1, 2);
    assert_rational(by_frame->timing.rate, 30000, 1001);
    for (size_t i = 0; i < 3; i++)
        assert_true(test_pictures_equal(&by_frame->frames[i], &result->frames[2 * i]));
    clip_destroy(&source.clip);
}

static void the_order_follows_the_hints_unless_it_is_given(void **state)
{
    (void)state;
    Woven source = woven_pan(shape, 8, "ab cd ef gh");
    source.hints[1].field_order = source.hints[2].field_order = MOTIONINTERP_FIELDS_BOTTOM_FIRST;
    source.hints[3].field_order = MOTIONINTERP_FIELDS_UNKNOWN;
    assert_keeps_fields(restore(&source, (Run){0}), &source, "01101001");
    source.hints[0].field_order = MOTIONINTERP_FIELDS_PROGRESSIVE;
    assert_keeps_fields(restore(&source, (Run){.settings = "order=bottom"}), &source, "10101010");
    clip_destroy(&source.clip);
}

static void progressive_frames_pass_through_at_a_constant_rate(void **state)
{
    (void)state;
    Woven source = woven_pan(shape, 7, "ab cc dd ee fg");
    source.hints[1].field_order = MOTIONINTERP_FIELDS_PROGRESSIVE;
    source.hints[3].field_order = MOTIONINTERP_FIELDS_PROGRESSIVE;
    const Restored *result = restore(&source, (Run){0});
    assert_string_equal(result->kinds, "DDSHDDSHDD");
    assert_times(result, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assert_true(test_pictures_equal(&result->frames[2], &source.clip.frames[1]));
    assert_true(test_pictures_equal(&result->frames[3], &source.clip.frames[1]));
    assert_string_equal(restore(&source, (Run){.settings = "rate=frame"})->kinds, "DSDSD");

    source.hints[1].fields = source.hints[3].fields = 3;
    memcpy(source.clip.timestamps, (int64_t[]){0, 2, 5, 7, 10}, 5 * sizeof(int64_t));
    result = restore(&source, (Run){.time_base = {1001, 60000}, .skips = true});
    assert_string_equal(result->kinds, "DDSHHSHSHHDD");
    assert_times(result, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22);
    clip_destroy(&source.clip);
}

static void fields_share_the_time_until_the_next_frame(void **state)
{
    (void)state;
    Woven source = woven_pan(shape, 2, "ab ab ab ab ab");
    Run run = {.time_base = {1, 1000}, .input_rate = {25, 1}, .skips = true};
    memcpy(source.clip.timestamps, (int64_t[]){-100, -60, -10, 110, 150}, 5 * sizeof(int64_t));
    source.hints[4].duration = 30;
    assert_times(restore(&source, run), -200, -160, -120, -70, -20, 20, 220, 260, 300, 330);

    /* Frames that all come later than the stated rate are not taken for gaps, once that shows. */
    memcpy(source.clip.timestamps, (int64_t[]){0, 80, 160, 240, 320}, 5 * sizeof(int64_t));
    source.hints[4].duration = 0;
    assert_times(restore(&source, run), 0, 40, 160, 240, 320, 400, 480, 560, 640, 720);

    /* Ticks of a nanosecond cannot be divided within 32 bits, and need not be. */
    run.time_base.den = 1000000000;
    for (int i = 0; i < 5; i++)
        source.clip.timestamps[i] = i * 40000000;
    const Restored *result = restore(&source, run);
    assert_int_equal(result->timing.subdivision, 1);
    assert_int_equal(result->infos[9].timestamp, 180000000);
    clip_destroy(&source.clip);
}

static void rounded_timestamps_meet_the_frames_of_an_interpolator(void **state)
{
    (void)state;
    Woven source = woven_pan(shape, 12, "aa bb bc cd dd ee ff fg gh hh ii jj jk kl ll");
    for (int i = 0; i < source.clip.count; i++)
        source.clip.timestamps[i] = ((i + 7) * 1001 + 15) / 30;
    for (int film = 0; film < 2; film++) {
        const Restored *result = restore(
            &source, (Run){.settings = film ? "film" : "video", .time_base = {1, 1000}, .skips = true});
        const MotioninterpInterpolatorOptions options =
            MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = shape.width, .height = shape.height,
                                              .mi_mode = MOTIONINTERP_MI_BLEND, .scd = MOTIONINTERP_SCD_NONE,
                                              .time_base = result->timing.time_base,
                                              .input_rate = result->timing.rate,
                                              .output_rate = result->timing.rate);
        MotioninterpInterpolator *interpolator = NULL;
        assert_ok(test_context(), motioninterp_interpolator_create(test_context(), &options, &interpolator));
        TestPicture picture =
            test_picture_clone(reference_context(), &source.clip.frames[0], (TestLayout){0});
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        int count = 0;
        for (int i = 0; i <= result->count; i++) {
            assert_ok(test_context(), i < result->count
                                          ? motioninterp_interpolator_push(interpolator, &picture.view,
                                                                           result->infos[i].timestamp, NULL)
                                          : motioninterp_interpolator_flush(interpolator));
            for (; motioninterp_interpolator_pull(interpolator, &picture.view, &info) == MOTIONINTERP_OK;
                 count++)
                assert_int_equal(info.kind, MOTIONINTERP_FRAME_SOURCE);
        }
        assert_int_equal(count, film ? 12 : 30);
        test_picture_destroy(&picture);
        motioninterp_interpolator_destroy(interpolator);
    }
    clip_destroy(&source.clip);
}

static void nothing_crosses_a_gap_a_forced_cut_or_a_change_of_order(void **state)
{
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        Woven whole = woven_pan(shape, 8, "ab cd ef gh"), end = woven_pan(shape, 8, "ef gh");
        for (int i = 0; i < 2; i++) {
            whole.clip.timestamps[2 + i] += kind == 0;
            whole.hints[2 + i].field_order = end.hints[i].field_order =
                kind == 1 ? MOTIONINTERP_FIELDS_BOTTOM_FIRST : MOTIONINTERP_FIELDS_TOP_FIRST;
        }
        whole.hints[2].cut = kind == 2 ? MOTIONINTERP_CUT_FORCE : MOTIONINTERP_CUT_DETECT;
        const Restored *result = restore(&whole, (Run){0}), *alone = restore(&end, (Run){0});
        assert_true(test_pictures_equal(&result->frames[4], &alone->frames[0]));
        assert_true(test_pictures_equal(&result->frames[5], &alone->frames[1]));
        clip_destroy(&whole.clip);
        clip_destroy(&end.clip);
    }
}

static void assert_same_frame(const Restored *a, int i, const Restored *b, int j)
{
    assert_memory_equal(&a->infos[i], &b->infos[j], sizeof a->infos[i]);
    assert_true(!a->frames[i].context || test_pictures_equal(&a->frames[i], &b->frames[j]));
}

/* A part of it after any seek equals that part of the whole. */
static void check_range(const Woven *source, Run run, int64_t first, int64_t count)
{
    const Restored *whole =
        restore(source, (Run){reference_context(), run.settings, run.time_base, .skips = run.skips});
    MotioninterpRange range =
        MOTIONINTERP_RANGE(.origin = source->clip.timestamps[0], .first = first, .count = count);
    run.range = &range;
    const Restored *part = restore(source, run);
    int found = 0;
    for (int i = 0; i < whole->count; i++) {
        if (whole->infos[i].index < first || (count && whole->infos[i].index >= first + count))
            continue;
        require(found < part->count);
        assert_same_frame(part, found++, whole, i);
    }
    assert_int_equal(part->count, found);
}

static void ranges_have_the_bytes_of_a_whole_run(void **state)
{
    (void)state;
    Woven source = woven_pan(shape, 20, "ab cd ef gh ij kl mn op qr st");
    TestRandom random = {1};
    check_range(&source, (Run){.random = &random}, 15, 3);
    check_range(&source, (Run){.settings = "preset=best:rate=frame"}, 8, 0);
    clip_destroy(&source.clip);
    source = woven_pan(shape, 34,
                       "aa bb bc cd dd ee ff fg gh hh ii jj jk kl ll mm nn no op pp qq rr rs st tt uu vv vw"
                       "yz zz AB CD EF GH");
    check_range(&source, (Run){.settings = "auto", .random = &random}, 104, 24);
    clip_destroy(&source.clip);
}

/* Stretches of 3:2, 2:2, video and stills, with edits, flags, lost frames and hurried ones. */
static Woven random_source(const Clip *instants, TestRandom *random)
{
    static const char *const cycles[] = {"1010010100", "1010101010", "0101010101", "1111111111",
                                         "0000000000"};
    Woven source = {0};
    int instant = 0;
    int64_t time = 0;
    while (source.clip.count < CLIP_FRAMES) {
        const char *cycle = cycles[test_random_range(random, 0, 7) % 5];
        const int order = test_random_range(random, 0, 9), pace = test_random_range(random, 0, 7);
        for (int at = 2 * test_random_range(random, 0, 4), left = test_random_range(random, 1, 14);
             left > 0 && source.clip.count < CLIP_FRAMES; left--) {
            char fields[3] = {0};
            for (int i = 0; i < 2; i++, at++)
                fields[i] = (char)('a' + (instant += cycle[at % 10] - '0') % instants->count);
            woven_add(&source, instants, fields,
                      order < 4 ? (MotioninterpFieldOrder)order : MOTIONINTERP_FIELDS_TOP_FIRST);
            source.clip.timestamps[source.clip.count - 1] = time;
            source.hints[source.clip.count - 1].fields = pace == 1 ? 2 + left % 2 : 0;
            time += test_random_range(random, 0, 30) == 0 ? 100
                    : pace                                ? 33 + (source.clip.count % 3 == 0)
                                                          : 1;
        }
    }
    return source;
}

static void ranges_are_exact_whatever_the_cadence(void **state)
{
    (void)state;
    static const char *const modes[] = {"film", "auto", "auto:rate=frame:pulldown=none", "video"};
    Clip instants = clip_of_scene(&pan, (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, 32, 16}, 26);
    TestRandom random = {2};
    for (int round = 0; round < (test_backend() == TEST_EMULATED ? 2 : 60); round++) {
        Woven source = random_source(&instants, &random);
        const Run run = {
            .settings = modes[round % 4], .time_base = {1, 1000}, .random = &random, .skips = true};
        for (int i = 0; i < 3; i++) {
            const int64_t first = source.clip.timestamps[test_random_range(&random, 24, CLIP_FRAMES - 1)] *
                                  (round % 4 < 3 ? 4 : 2);
            check_range(&source, run, first + test_random_range(&random, 0, 60),
                        test_random_range(&random, 0, 900));
        }
        clip_destroy(&source.clip);
    }
    clip_destroy(&instants);
}

static void frames_come_within_the_latency(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Woven source = woven_pan(shape, 2, "ab");
    const MotioninterpPicture *frame = &source.clip.frames[0].view;
    for (int film = 0; film < 2; film++) {
        MotioninterpDeinterlacer *deinterlacer =
            deinterlacer_for(shape, (Run){.settings = film ? "film" : "video"});
        uint32_t latency = 0;
        assert_ok(context, motioninterp_deinterlacer_latency(deinterlacer, &latency));
        assert_int_equal(latency, film ? 12 : 1);
        for (int round = 0; round < 2; round++) {
            int pushed = 0;
            for (; motioninterp_deinterlacer_skip(deinterlacer, NULL) == MOTIONINTERP_AGAIN; pushed++)
                assert_ok(context, motioninterp_deinterlacer_push(deinterlacer, frame, pushed, NULL));
            assert_int_equal(pushed, latency + 1);
            while (motioninterp_deinterlacer_push(deinterlacer, frame, pushed, NULL) == MOTIONINTERP_OK)
                require(++pushed < CLIP_FRAMES);
            assert_ok(context, motioninterp_deinterlacer_reset(deinterlacer));
        }
        assert_ok(context, motioninterp_deinterlacer_flush(deinterlacer));
        assert_int_equal(motioninterp_deinterlacer_skip(deinterlacer, NULL), MOTIONINTERP_END);
        motioninterp_deinterlacer_destroy(deinterlacer);
    }
    clip_destroy(&source.clip);
}

static void bad_options_and_timestamps_are_refused(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    static const struct {
        MotioninterpRational time_base, input_rate;
        uint32_t order;
        const char *words;
    } cases[] = {
        {{1, 1000}, {0, 0}, 0, "input_rate is not given"},
        {{0, 0}, {25, -1}, 0, "input_rate is 25/-1"},
        {{0, 5}, {25, 1}, 0, "time_base is 0/5"},
        {{0, 0}, {INT32_MAX, 1}, 0, "2/1 of that, is no fraction of 32-bit numbers"},
        {{10001, INT32_MAX}, {25, 1}, 0, "1/2 of that, is no fraction of 32-bit numbers"},
        {{0, 0}, {25, 1}, MOTIONINTERP_FIELDS_PROGRESSIVE, "order is 3"},
    };
    MotioninterpDeinterlacer *deinterlacer = NULL;
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const MotioninterpDeinterlacerOptions options =
            MOTIONINTERP_DEINTERLACER_OPTIONS(.width = 8, .height = 8, .time_base = cases[i].time_base,
                                              .input_rate = cases[i].input_rate, .order = cases[i].order);
        assert_refused(context, motioninterp_deinterlacer_create(context, &options, &deinterlacer),
                       MOTIONINTERP_ERR_ARGUMENT, cases[i].words);
    }
    Woven source = woven_pan(shape, 2, "ab");
    const MotioninterpPicture *frame = &source.clip.frames[0].view;
    deinterlacer = deinterlacer_for(shape, (Run){0});
    assert_refused(context, motioninterp_deinterlacer_push(deinterlacer, frame, INT64_MAX / 2 + 1, NULL),
                   MOTIONINTERP_ERR_TIMESTAMP, "does not fit");
    assert_ok(context, motioninterp_deinterlacer_push(deinterlacer, frame, INT64_MAX / 2, NULL));
    assert_refused(context, motioninterp_deinterlacer_push(deinterlacer, frame, 0, NULL),
                   MOTIONINTERP_ERR_TIMESTAMP, "not later");
    assert_ok(context, motioninterp_deinterlacer_flush(deinterlacer));
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    for (int64_t before = 1; before >= 0; before--) {
        assert_ok(context, motioninterp_deinterlacer_skip(deinterlacer, &info));
        assert_int_equal(info.timestamp, INT64_MAX - before);
    }
    motioninterp_deinterlacer_destroy(deinterlacer);
    clip_destroy(&source.clip);
}

static void option_strings_are_parsed(void **state)
{
    (void)state;
    MotioninterpDeinterlacerOptions options = MOTIONINTERP_DEINTERLACER_OPTIONS();
    MotioninterpMessage error;
    assert_int_equal(motioninterp_deinterlacer_options_parse(&options, "auto:frame:bottom:best:22", &error),
                     MOTIONINTERP_OK);
    assert_int_equal(options.mode, MOTIONINTERP_DEINTERLACE_AUTO);
    assert_int_equal(options.rate, MOTIONINTERP_RATE_FRAME);
    assert_int_equal(options.order, MOTIONINTERP_FIELDS_BOTTOM_FIRST);
    assert_int_equal(options.preset, MOTIONINTERP_PRESET_BEST);
    assert_int_equal(options.pulldown, MOTIONINTERP_PULLDOWN_2_2);
    assert_int_equal(motioninterp_deinterlacer_options_parse(&options, "order=tff", &error),
                     MOTIONINTERP_ERR_ARGUMENT);
    assert_non_null(strstr(error.text, "auto, top, bottom"));
}

#define test(function) cmocka_unit_test_teardown(function, forget_results)

int main(int argc, char **argv)
{
    const struct CMUnitTest deinterlace[] = {
        test(each_field_becomes_a_frame),
        test(the_order_follows_the_hints_unless_it_is_given),
        test(progressive_frames_pass_through_at_a_constant_rate),
        test(fields_share_the_time_until_the_next_frame),
        test(rounded_timestamps_meet_the_frames_of_an_interpolator),
        test(nothing_crosses_a_gap_a_forced_cut_or_a_change_of_order),
        test(ranges_have_the_bytes_of_a_whole_run),
        test(ranges_are_exact_whatever_the_cadence),
        test(frames_come_within_the_latency),
        test(bad_options_and_timestamps_are_refused),
        test(option_strings_are_parsed),
    };
    return RUN_SUITE(deinterlace, argc, argv);
}

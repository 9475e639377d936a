/* When frames come out and what they are. Flat frames are blended, so a level tells the time. */
#include <math.h>

#include "tests/interpolate/film.h"

#define RATE(num, den) ((MotioninterpRational){num, den})
#define NOT_GIVEN RATE(0, 0)

static int ramp_level(int frame)
{
    return frame * 37 % 256;
}

/* Frames at `rate`, from number `first`, stamped in `ticks` a second as a container rounds them. */
static Film stamped_ramp(int count, MotioninterpRational rate, int64_t ticks, int first)
{
    Film film = {0};
    for (int i = 0; i < count; i++)
        film_add(&film, (2 * (first + i) * ticks * rate.den + rate.num) / (2 * rate.num), FLAT_SHOT,
                 ramp_level(i));
    return film;
}

static Film ramp(int count)
{
    return stamped_ramp(count, RATE(1, 1), 1, 0);
}

static Take run(FilmOptions options, const Film *film)
{
    Projector *projector = projector_open(options, true);
    const Take take = *projector_run(projector, film);
    projector_close(projector);
    return take;
}

static FilmOptions clocked(int ticks, MotioninterpRational input_rate, MotioninterpRational output_rate)
{
    FilmOptions options = film_blend_options(input_rate, output_rate);
    options.time_base = RATE(1, ticks);
    return options;
}

static void assert_levels(const Take *take, const int *levels, int count)
{
    assert_int_equal(take->count, count);
    for (int i = 0; i < count; i++)
        assert_int_equal(take->frames[i].level, levels[i]);
}
#define ASSERT_LEVELS(take, ...) \
    assert_levels(take, (const int[]){__VA_ARGS__}, (int)MIP_COUNT(((const int[]){__VA_ARGS__})))
#define LEVELS(...) film_of_levels((const int[]){__VA_ARGS__}, (int)MIP_COUNT(((const int[]){__VA_ARGS__})))

static void twice_the_rate_gives_twice_the_frames(void **state)
{
    (void)state;
    static const int counts[] = {0, 1, 2, 3, 10};
    for (uint32_t preset = 0; preset <= MOTIONINTERP_PRESET_BEST; preset++) {
        const FilmOptions options =
            MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = 8, .height = 2, .preset = preset,
                                              .input_rate = {25, 1}, .output_rate = {50, 1});
        for (size_t i = 0; i < MIP_COUNT(counts); i++) {
            const Film film = ramp(counts[i]);
            assert_int_equal(run(options, &film).count, 2 * counts[i]);
        }
    }
}

/* The plain definition, for frames 0..last. */
static void assert_frame_by_the_rules(const TakeFrame *frame, int64_t n, int64_t num, int64_t den, int last)
{
    const int earlier = (int)(n * num / den);
    const int64_t rest = n * num % den;
    const int a = earlier == last ? 0 : (int)((2048 * rest + den) / (2 * den));
    const uint32_t kind = rest == 0         ? MOTIONINTERP_FRAME_SOURCE
                          : earlier == last ? MOTIONINTERP_FRAME_HELD
                                            : MOTIONINTERP_FRAME_INTERPOLATED;
    assert_int_equal(frame->level,
                     ((1024 - a) * ramp_level(earlier) + a * ramp_level(earlier + 1) + 512) >> 10);
    assert_int_equal(frame->info.kind, kind);
    assert_int_equal(frame->info.index, n);
    assert_int_equal(frame->info.tag, earlier);
    assert_int_equal(frame->info.timestamp, (2 * n * num + den) / (2 * den));
    if (earlier != last)
        assert_true(fabs(frame->info.position - (double)rest / (double)den) < 1e-12);
}

static void constant_rates_follow_the_definition(void **state)
{
    (void)state;
    static const struct {
        MotioninterpRational in, out;
        int frames, expected;
    } cases[] = {
        {{24000, 1001}, {60000, 1001}, 48, 120},
        {{24000, 1001}, {60, 1}, 48, 121},
        {{60, 1}, {50, 1}, 31, 26},
        {{60, 1}, {24, 1}, 31, 13},
        {{25, 1}, {25, 1}, 5, 5},
        {{1000, 1}, {2400, 1}, 20, 48},
        {{1000, 1}, {30, 1}, 150, 5},
        {{1, 10}, {1, 3}, 4, 14},
        {{2047, 1}, {2048, 1}, 4, 5},
        {{INT32_MAX, INT32_MAX - 1}, {INT32_MAX - 2, INT32_MAX / 2}, 1, 2},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const Film film = ramp(cases[i].frames);
        const Take take = run(film_blend_options(cases[i].in, cases[i].out), &film);
        assert_int_equal(take.count, cases[i].expected);
        for (int n = 0; n < take.count && film.count > 1; n++)
            assert_frame_by_the_rules(&take.frames[n], n, (int64_t)cases[i].in.num * cases[i].out.den,
                                      (int64_t)cases[i].in.den * cases[i].out.num, film.count - 1);
    }
}

static void three_hours_do_not_drift(void **state)
{
    (void)state;
    enum { SOURCE_FRAMES = 259200, OUTPUT_FRAMES = 648648 };
    Projector *projector = projector_open(film_blend_options(RATE(24000, 1001), RATE(60, 1)), false);
    /* The clock is the same code on all backends, so only the CPU plays it all. */
    MotioninterpRange range =
        MOTIONINTERP_RANGE(.first = test_backend() == TEST_CPU ? 0 : OUTPUT_FRAMES - 100);
    assert_ok(test_context(), motioninterp_interpolator_seek(projector->interpolator, &range));
    int64_t n = range.first;
    for (int i = mip_max(0, (int)range.start_timestamp - (int)range.preroll); i <= SOURCE_FRAMES; i++) {
        film_paint(&projector->in, (FilmFrame){.position = ramp_level(i)});
        assert_ok(test_context(),
                  i < SOURCE_FRAMES
                      ? motioninterp_interpolator_push(
                            projector->interpolator, &projector->in, i,
                            &(MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.tag = (uint64_t)i))
                      : motioninterp_interpolator_flush(projector->interpolator));
        projector->take.count = 0;
        projector_drain(projector);
        for (int k = 0; k < projector->take.count; k++)
            assert_frame_by_the_rules(&projector->take.frames[k], n++, 24000, 60060, SOURCE_FRAMES - 1);
    }
    assert_int_equal(n, OUTPUT_FRAMES);
    projector_close(projector);
}

static void source_frames_come_out_untouched_and_at_once(void **state)
{
    (void)state;
    Film film = {0};
    for (int i = 0; i < 5; i++)
        film_add(&film, 100 + i, 1, 3 * i);
    FilmOptions options = MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = 32, .height = 16, .input_rate = {24, 1},
                                                            .output_rate = {48, 1});
    for (; options.preset <= MOTIONINTERP_PRESET_FAST; options.preset++) {
        Projector *projector = projector_open(options, false);
        const Take *take = projector_run(projector, &film);
        for (int i = 0; i < film.count; i++) {
            film_paint(&projector->in, film.frames[i]);
            assert_int_equal(take->frames[2 * i].hash, film_hash(&projector->in));
            assert_int_equal(take->frames[2 * i].info.timestamp, 100 + i);
            assert_int_equal(take->frames[2 * i].pushed, i ? take->frames[2 * i - 1].pushed : 1);
            if (options.preset == MOTIONINTERP_PRESET_FAST)
                assert_int_equal(take->frames[2 * i].pushed, i + 1);
        }
        projector_close(projector);
    }
}

static void the_input_rate_restores_rounded_timestamps(void **state)
{
    (void)state;
    static const MotioninterpRational inputs[] = {{24000, 1001}, {30, 1}, {60000, 1001}};
    for (size_t i = 0; i < MIP_COUNT(inputs); i++) {
        for (int first = 0; first < 6; first++) {
            const Film exact = ramp(14 + first), rounded = stamped_ramp(exact.count, inputs[i], 1000, first);
            const Take expected = run(film_blend_options(inputs[i], RATE(60000, 1001)), &exact);
            const Take got = run(clocked(1000, inputs[i], RATE(60000, 1001)), &rounded);
            assert_same_frames(&expected, &got);
        }
    }
}

static void rounded_timestamps_snap_to_output_times(void **state)
{
    (void)state;
    Projector *projector = projector_open(clocked(1000, NOT_GIVEN, RATE(60000, 1001)), false);
    for (int count = 2; count <= 48; count += 2) {
        const Film film = stamped_ramp(count, RATE(24000, 1001), 1000, 0);
        const Take *take = projector_run(projector, &film);
        assert_int_equal(take->count, count * 5 / 2);
        for (int n = 0; n < take->count; n++)
            assert_int_equal(take->frames[n].info.kind == MOTIONINTERP_FRAME_SOURCE, n % 5 == 0);
    }
    projector_close(projector);
}

static void exact_clocks_do_not_snap(void **state)
{
    (void)state;
    static const struct {
        int ticks, rate, stated, out;
    } cases[] = {{25, 25, 0, 60}, {100, 25, 0, 61}, {1000, 1000, 0, 2400}, {1000, 25, 25, 61}};
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const MotioninterpRational rate = {cases[i].rate, 1}, out = {cases[i].out, 1};
        const Film counted = ramp(30), stamped = stamped_ramp(30, rate, cases[i].ticks, 0);
        const Take expected = run(film_blend_options(rate, out), &counted);
        const Take got = run(clocked(cases[i].ticks, cases[i].stated ? rate : NOT_GIVEN, out), &stamped);
        assert_same_frames(&expected, &got);
    }
}

static void a_variable_rate_gives_even_change(void **state)
{
    (void)state;
    static const int times[] = {0, 30, 40, 110, 115, 170, 200};
    Film film = {0};
    for (size_t i = 0; i < MIP_COUNT(times); i++)
        film_add(&film, times[i] - 77, FLAT_SHOT, times[i]);
    const Take take = run(clocked(1000, NOT_GIVEN, RATE(40, 1)), &film);
    ASSERT_LEVELS(&take, 0, 25, 50, 75, 100, 125, 150, 175, 200, 200);
    assert_int_equal(take.frames[1].info.timestamp, 25 - 77);
}

static void a_lone_frame_lasts_one_input_frame(void **state)
{
    (void)state;
    const Film film = LEVELS(9);
    assert_int_equal(run(clocked(90000, RATE(24, 1), RATE(60, 1)), &film).count, 3);
    assert_int_equal(run(clocked(90000, NOT_GIVEN, RATE(60, 1)), &film).count, 1);
}

static void the_last_frame_lasts_as_long_as_it_says(void **state)
{
    (void)state;
    static const struct {
        MotioninterpRational rate;
        int ticks, frames, duration, expected;
    } cases[] = {
        {{10, 1}, 100, 4, 300, 198}, /* a GIF that rests on its last frame */
        {{10, 1}, 100, 4, 2, 20},    /* or hardly shows it */
        {{10, 1}, 100, 1, 50, 30},          {{30, 1}, 1000, 30, 34, 60}, /* rounding up adds no frame */
        {{24000, 1001}, 1000, 48, 41, 121},                              /* and rounding down takes none */
    };
    TestRandom random = {1};
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        Film film = stamped_ramp(cases[i].frames, cases[i].rate, cases[i].ticks, 0);
        for (int n = 0; n < film.count; n++)
            film.frames[n].duration = n + 1 < film.count ? 7777 : cases[i].duration;
        Projector *projector = projector_open(clocked(cases[i].ticks, cases[i].rate, RATE(60, 1)), false);
        const Take *take = projector_run(projector, &film);
        assert_int_equal(take->count, cases[i].expected);
        assert_int_equal(take->frames[take->count - 1].level, ramp_level(film.count - 1));
        projector_check_ranges(projector, &film, 40, &random);
        projector_close(projector);
    }
}

static void impossible_durations_are_refused(void **state)
{
    (void)state;
    Film film = ramp(1);
    Projector *projector = projector_open(film_blend_options(RATE(1, 1), RATE(60, 1)), false);
    film.frames[0].duration = -1;
    assert_refused(test_context(), projector_push(projector, &film, 0), MOTIONINTERP_ERR_ARGUMENT,
                   "is -1 ticks, which is negative");
    film.frames[0].duration = INT64_MAX;
    assert_refused(test_context(), projector_push(projector, &film, 0), MOTIONINTERP_ERR_ARGUMENT,
                   "too long");
    projector_close(projector);
}

static void refused_pushes_leave_the_stream_usable(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Projector *projector = projector_open(film_blend_options(RATE(25, 1), RATE(50, 1)), false);
    MotioninterpInterpolator *interpolator = projector->interpolator;
    const Film film = LEVELS(10, 20, 40);
    assert_ok(context, projector_push(projector, &film, 0));
    assert_ok(context, projector_push(projector, &film, 1));
    assert_refused(context, projector_push(projector, &film, 1), MOTIONINTERP_ERR_TIMESTAMP, "timestamp 1 ");
    assert_refused(context, projector_push(projector, &film, 0), MOTIONINTERP_ERR_TIMESTAMP, "timestamp 0 ");
    assert_refused(context, motioninterp_interpolator_push(interpolator, &projector->in, INT64_MAX, NULL),
                   MOTIONINTERP_ERR_TIMESTAMP, "too far");
    MotioninterpPicture other = projector->in;
    other.width--;
    assert_refused(context, motioninterp_interpolator_push(interpolator, &other, 2, NULL),
                   MOTIONINTERP_ERR_FORMAT, "7x2");
    assert_refused(context, motioninterp_interpolator_pull(interpolator, &other, NULL),
                   MOTIONINTERP_ERR_FORMAT, "7x2");
    other = projector->in;
    other.depth = 10;
    assert_refused(context, motioninterp_interpolator_push(interpolator, &other, 2, NULL),
                   MOTIONINTERP_ERR_FORMAT, "10 bits");
    projector_drain(projector);
    assert_ok(context, projector_push(projector, &film, 2));
    assert_ok(context, motioninterp_interpolator_flush(interpolator));
    assert_ok(context, motioninterp_interpolator_flush(interpolator));
    assert_refused(context, motioninterp_interpolator_push(interpolator, &projector->in, 3, NULL),
                   MOTIONINTERP_ERR_STATE, "flush");
    assert_int_equal(projector_drain(projector), MOTIONINTERP_END);
    ASSERT_LEVELS(&projector->take, 10, 15, 20, 30, 40, 40);
    ASSERT_LEVELS(projector_run(projector, &film), 10, 15, 20, 30, 40, 40);
    projector_close(projector);
}

static void timestamps_may_lie_anywhere(void **state)
{
    (void)state;
    static const int64_t origins[] = {INT64_MIN, -1, INT64_MAX - 2};
    for (size_t i = 0; i < MIP_COUNT(origins); i++) {
        Film film = {0};
        film_add(&film, origins[i], FLAT_SHOT, 10);
        film_add(&film, origins[i] + 2, FLAT_SHOT, 30);
        const Take take = run(clocked(50, NOT_GIVEN, RATE(50, 1)), &film);
        ASSERT_LEVELS(&take, 10, 20, 30, 30);
        assert_true(take.frames[3].info.timestamp == (origins[i] < 0 ? origins[i] + 3 : INT64_MAX));
    }
}

static void a_gap_is_held(void **state)
{
    (void)state;
    Film film = LEVELS(10, 20, 200, 210);
    film.frames[2].timestamp = 180;
    film.frames[3].timestamp = 181;
    FilmOptions options = clocked(1, NOT_GIVEN, RATE(2, 1));
    const Take take = run(options, &film);
    assert_int_equal(take.count, 364);
    for (int n = 3; n < 360; n++)
        assert_true(take.frames[n].level == 20 && take.frames[n].info.kind == MOTIONINTERP_FRAME_HELD);
    assert_int_equal(take.frames[361].level, 205);
    options.max_gap = 179;
    assert_int_equal(run(options, &film).frames[181].level, 110);
}

static void cuts_can_be_forced_and_forbidden(void **state)
{
    (void)state;
    Film film = LEVELS(0, 4, 204, 208, 0, 4);
    film.frames[1].hint = MOTIONINTERP_CUT_FORCE;
    film.frames[4].hint = MOTIONINTERP_CUT_FORBID;
    FilmOptions options = film_blend_options(RATE(1, 1), RATE(4, 1));
    options.scd = 0;
    const Take take = run(options, &film);
    ASSERT_LEVELS(&take, 0, 0, 0, 4, 4, 4, 4, 204, 204, 205, 206, 207, 208, 156, 104, 52, 0, 1, 2, 3, 4, 4, 4,
                  4);
    assert_int_equal(take.frames[6].info.kind, MOTIONINTERP_FRAME_HELD_AT_CUT);
    assert_true(take.frames[6].info.tag == 1 && take.frames[7].info.tag == 2);
    assert_int_equal(take.decision_count, film.count);
    for (int i = 0; i < film.count; i++) {
        assert_true(take.decisions[i].timestamp == i && take.decisions[i].tag == (uint64_t)i);
        assert_int_equal(take.decisions[i].cut, i == 1 || i == 2);
    }
}

static void a_threshold_of_zero_cuts_everywhere(void **state)
{
    (void)state;
    const Film film = LEVELS(0, 2, 4);
    FilmOptions options = film_blend_options(RATE(1, 1), RATE(2, 1));
    assert_int_equal(motioninterp_interpolator_options_parse(&options, "scd=fdiff:scd_threshold=0", NULL), 0);
    const Take take = run(options, &film);
    ASSERT_LEVELS(&take, 0, 0, 2, 2, 4, 4);
}

static void dup_takes_the_nearer_frame(void **state)
{
    (void)state;
    const Film film = LEVELS(1, 2);
    FilmOptions options = film_blend_options(RATE(1, 1), RATE(4, 1));
    options.mi_mode = MOTIONINTERP_MI_DUP;
    const Take take = run(options, &film);
    ASSERT_LEVELS(&take, 1, 1, 1, 2, 2, 2, 2, 2);
    assert_true(take.frames[2].info.tag == 0 && take.frames[3].info.tag == 1);
}

static Take deduped(const Film *film, int factor)
{
    FilmOptions options = film_blend_options(RATE(24, 1), RATE(24 * factor, 1));
    options.dedupe = 1;
    return run(options, film);
}

static void up_to_three_repeats_are_replaced(void **state)
{
    (void)state;
    const Film film = LEVELS(0, 20, 20, 20, 80, 80, 120, 120, 120, 120, 200);
    const Take take = deduped(&film, 1);
    ASSERT_LEVELS(&take, 0, 20, 40, 60, 80, 100, 120, 140, 160, 180, 200);
    assert_int_equal(take.decision_count, film.count);
    for (int i = 1; i < film.count; i++) {
        assert_int_equal(take.decisions[i].timestamp, i);
        assert_int_equal(take.decisions[i].repeat, film.frames[i].position == film.frames[i - 1].position);
    }
}

static void stills_and_final_repeats_are_kept(void **state)
{
    (void)state;
    const Film film = LEVELS(20, 20, 20, 20, 20, 60, 60, 60, 60, 60, 60, 60, 100, 100);
    const Take take = deduped(&film, 1);
    ASSERT_LEVELS(&take, 20, 20, 20, 20, 20, 60, 60, 60, 60, 60, 60, 60, 100, 100);
    for (int i = 0; i < film.count; i++)
        assert_true(take.frames[i].info.kind == MOTIONINTERP_FRAME_SOURCE && !take.decisions[i].repeat);
}

static void dedupe_leaves_cuts_in_place(void **state)
{
    (void)state;
    Film film = LEVELS(20, 20, 20, 200, 200, 100);
    film.frames[3].hint = film.frames[4].hint = MOTIONINTERP_CUT_FORCE;
    const Take take = deduped(&film, 3);
    ASSERT_LEVELS(&take, 20, 20, 20, 20, 20, 20, 20, 20, 200, 200, 200, 200, 200, 167, 133, 100, 100, 100);
    assert_true(take.decisions[4].cut && !take.decisions[4].repeat);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest timing[] = {
        cmocka_unit_test(twice_the_rate_gives_twice_the_frames),
        cmocka_unit_test(constant_rates_follow_the_definition),
        cmocka_unit_test(three_hours_do_not_drift),
        cmocka_unit_test(source_frames_come_out_untouched_and_at_once),
        cmocka_unit_test(the_input_rate_restores_rounded_timestamps),
        cmocka_unit_test(rounded_timestamps_snap_to_output_times),
        cmocka_unit_test(exact_clocks_do_not_snap),
        cmocka_unit_test(a_variable_rate_gives_even_change),
        cmocka_unit_test(a_lone_frame_lasts_one_input_frame),
        cmocka_unit_test(the_last_frame_lasts_as_long_as_it_says),
        cmocka_unit_test(impossible_durations_are_refused),
        cmocka_unit_test(refused_pushes_leave_the_stream_usable),
        cmocka_unit_test(timestamps_may_lie_anywhere),
        cmocka_unit_test(a_gap_is_held),
        cmocka_unit_test(cuts_can_be_forced_and_forbidden),
        cmocka_unit_test(a_threshold_of_zero_cuts_everywhere),
        cmocka_unit_test(dup_takes_the_nearer_frame),
        cmocka_unit_test(up_to_three_repeats_are_replaced),
        cmocka_unit_test(stills_and_final_repeats_are_kept),
        cmocka_unit_test(dedupe_leaves_cuts_in_place),
    };
    return RUN_SUITE(timing, argc, argv);
}

/* Frames at times that the caller names, in a stream and in any order, with the real analysis and drawing.
 * test_timeline.c tries the same logic on thousands of sources. */
#include <math.h>

#include "tests/interpolate/film.h"
#include "tests/interpolate/measures.h"

enum { WIDTH = 64, HEIGHT = 48 };

static FilmOptions options_with(const char *settings)
{
    FilmOptions options = MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = WIDTH, .height = HEIGHT,
                                                            .input_rate = {24, 1}, .output_rate = {60, 1});
    require(motioninterp_interpolator_options_parse(&options, settings, NULL) == MOTIONINTERP_OK);
    return options;
}

static MotioninterpMoment at(int64_t timestamp, double frames)
{
    return (MotioninterpMoment)MOTIONINTERP_MOMENT(.timestamp = timestamp, .frames = frames);
}

/* A shaky pan with a repeat and a cut. */
static Film shaky_film(void)
{
    static const int positions[] = {0, 3, 4, 9, 9, 12, 17, 19, 2, 6, 7, 12};
    Film film = {0};
    for (int i = 0; i < (int)MIP_COUNT(positions); i++)
        film_add(&film, i, i < 8 ? 1 : 2, positions[i]);
    return film;
}

static const char *const settings[] = {"me=epzs:fps=36",     "preset=balanced",
                                       "preset=best",        "preset=fast:dedupe=1",
                                       "shutter=270:fps=10", "mi_mode=blend:shutter=360"};

static void moments_on_the_grid_have_its_bytes(void **state)
{
    (void)state;
    const Film film = shaky_film();
    for (size_t i = 0; i < cases(MIP_COUNT(settings)); i++) {
        Projector *projector = projector_open(options_with(settings[i]), false);
        const Take whole = *projector_run(projector, &film);
        MotioninterpMoment moments[TAKE_FRAMES];
        for (int n = 0; n <= whole.count; n++)
            moments[n] = at(0, n);
        assert_same_frames(&whole, projector_run_at(projector, &film, moments, whole.count + 1));
        projector_close(projector);
    }
}

static void random_access_has_the_bytes_of_the_stream(void **state)
{
    (void)state;
    const Film film = shaky_film();
    TestRandom random = {1};
    for (size_t i = 0; i < cases(MIP_COUNT(settings)); i++) {
        FilmOptions options = options_with(settings[i]);
        Projector *stream = projector_open(options, false);
        const Take *whole = projector_run(stream, &film);
        options.source_frames = film.count;
        for (options.shuffle = 1; options.shuffle <= 8; options.shuffle *= 8) {
            Projector *server = projector_open(options, false);
            assert_same_frames(whole, projector_serve(server, &film, whole->count, 16, &random));
            projector_close(server);
        }
        projector_close(stream);
    }
}

/* A player that speeds up from a standstill to three times the speed, on a display whose clock wanders. */
static void a_frame_at_any_time_shows_the_scene_at_that_time(void **state)
{
    (void)state;
    enum { FRAMES = 12, T0 = 90000, TICKS_A_FRAME = 3750 };
    const Scene scene = {.seed = 3, .pan_x = 5, .pan_y = -2, .grain = 5};
    const MipShape shape = gray(WIDTH + 2 * BORDER, HEIGHT + 2 * BORDER);
    MotioninterpContext *context = test_context();
    const FilmOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = shape.format, .width = shape.width,
                                          .height = shape.height, .time_base = {1, 90000},
                                          .output_rate = {60, 1});
    MotioninterpInterpolator *interpolator;
    assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
    TestPicture out = test_picture_host(shape), source = test_picture_host(shape),
                truth = test_picture_host(shape);
    int pushed = 0;
    for (int n = 0; n < 16; n++) {
        const MotioninterpMoment moment = at(T0 + 140 * n * n, 0.012 * n);
        const double time = (double)(moment.timestamp - T0) / TICKS_A_FRAME + moment.frames * 24 / 60;
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        while (motioninterp_interpolator_pull_at(interpolator, &moment, &out.view, &info) ==
               MOTIONINTERP_AGAIN) {
            require(pushed < FRAMES);
            scene_paint(&scene, pushed, &source.view);
            assert_ok(context, motioninterp_interpolator_push(interpolator, &source.view,
                                                              T0 + TICKS_A_FRAME * pushed++, NULL));
        }
        scene_paint(&scene, time, &truth.view);
        assert_true(is_at_least("dB", picture_psnr(&out, &truth, 0, BORDER), 44));
        assert_true(fabs(info.position - fmod(time, 1)) < 1e-6);
        assert_int_equal(info.timestamp, llround(T0 + time * TICKS_A_FRAME));
    }
    motioninterp_interpolator_destroy(interpolator);
    test_picture_destroy(&out);
    test_picture_destroy(&source);
    test_picture_destroy(&truth);
}

static Projector *open_on_levels(Film *film, int64_t source_frames)
{
    static const int levels[] = {0, 100, 200, 100, 0, 100, 200, 100, 0, 100, 200, 100};
    *film = film_of_levels(levels, MIP_COUNT(levels));
    FilmOptions options = film_blend_options((MotioninterpRational){10, 1}, (MotioninterpRational){20, 1});
    options.source_frames = source_frames;
    return projector_open(options, false);
}

static void a_stream_may_pause_but_not_go_back(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Film film;
    Projector *projector = open_on_levels(&film, 0);
    const Take *take = &projector->take;
    assert_int_equal(projector_pull_at(projector, at(0, 0)), MOTIONINTERP_AGAIN);
    for (int i = 0; i < 3; i++)
        assert_ok(context, projector_push(projector, &film, i));
    const MotioninterpMoment before_all = at(0, -1), too_early = at(0, 0.4);
    assert_refused(
        context,
        motioninterp_interpolator_pull_at(projector->interpolator, &before_all, &projector->out, NULL),
        MOTIONINTERP_ERR_TIMESTAMP, "0.05 s before the first source frame");
    assert_ok(context, projector_pull_at(projector, at(0, 0.5)));
    assert_ok(context, projector_pull_at(projector, at(1, -1.5)));
    assert_refused(
        context,
        motioninterp_interpolator_pull_at(projector->interpolator, &too_early, &projector->out, NULL),
        MOTIONINTERP_ERR_TIMESTAMP, "reset or seek");
    assert_ok(context, projector_pull(projector));
    assert_ok(context, projector_pull_at(projector, at(1, 1.6)));
    static const int levels[] = {25, 25, 50, 180};
    for (int n = 0; n < 4; n++)
        assert_int_equal(take->frames[n].level, levels[n]);
    assert_int_equal(take->frames[3].info.index, 3);
    projector_close(projector);
}

static void bad_moments_are_refused_and_change_nothing(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Film film;
    Projector *projector = open_on_levels(&film, 0);
    assert_ok(context, projector_push(projector, &film, 0));
    const struct {
        MotioninterpMoment moment;
        MotioninterpStatus status;
        const char *words;
    } bad[] = {
        {at(0, NAN), MOTIONINTERP_ERR_ARGUMENT, "not a finite number"},
        {at(0, INFINITY), MOTIONINTERP_ERR_ARGUMENT, "not a finite number"},
        {MOTIONINTERP_MOMENT(.speed = -1), MOTIONINTERP_ERR_ARGUMENT, "speed is -1"},
        {MOTIONINTERP_MOMENT(.speed = 10001), MOTIONINTERP_ERR_ARGUMENT, "speed is 10001"},
        {at(0, 1e300), MOTIONINTERP_ERR_TIMESTAMP, "cannot be timed"},
        {at(INT64_MAX, 0), MOTIONINTERP_ERR_TIMESTAMP, "cannot be timed"},
        {at(INT64_MIN, 0), MOTIONINTERP_ERR_TIMESTAMP, "before the first source frame"},
        {{.struct_size = 8}, MOTIONINTERP_ERR_ARGUMENT, "struct_size"},
    };
    for (size_t i = 0; i < MIP_COUNT(bad); i++)
        assert_refused(
            context,
            motioninterp_interpolator_pull_at(projector->interpolator, &bad[i].moment, &projector->out, NULL),
            bad[i].status, bad[i].words);
    assert_refused(context,
                   motioninterp_interpolator_pull_at(projector->interpolator, NULL, &projector->out, NULL),
                   MOTIONINTERP_ERR_ARGUMENT, "NULL");
    assert_refused(context, motioninterp_interpolator_latency(projector->interpolator, NULL),
                   MOTIONINTERP_ERR_ARGUMENT, "NULL");
    const MotioninterpMoment first = at(0, 0);
    assert_refused(context,
                   motioninterp_interpolator_needs(projector->interpolator, &first,
                                                   &(MotioninterpNeeds)MOTIONINTERP_NEEDS()),
                   MOTIONINTERP_ERR_STATE, "without source_frames");
    assert_ok(context, projector_pull(projector));
    assert_int_equal(projector->take.frames[0].info.index, 0);
    projector_close(projector);
}

static MotioninterpNeeds needs_of(const Projector *projector, double frames)
{
    const MotioninterpMoment moment = at(0, frames);
    MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
    assert_ok(test_context(), motioninterp_interpolator_needs(projector->interpolator, &moment, &needs));
    return needs;
}

static void a_server_is_told_what_is_missing(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    const Film film = shaky_film();
    FilmOptions options = options_with("fps=48");
    options.source_frames = film.count;
    Projector *projector = projector_open(options, false);
    static const struct {
        double frames;
        int first, count;
    } expected[] = {{0, 0, 1}, {1, 0, 3}, {10, 5, 1}, {11, 3, 5}, {21, 8, 4}, {23.5, 9, 3}};
    for (size_t i = 0; i < MIP_COUNT(expected); i++) {
        const MotioninterpNeeds needs = needs_of(projector, expected[i].frames);
        assert_int_equal(needs.first, expected[i].first);
        assert_int_equal(needs.count, expected[i].count);
        assert_int_equal(needs.missing, needs.first);
    }
    static const int pushes[] = {7, 3, 5, 4, 6}, missing[] = {3, 4, 4, 6, -1};
    for (size_t i = 0; i < MIP_COUNT(pushes); i++) {
        assert_ok(context, projector_push(projector, &film, pushes[i]));
        assert_int_equal(needs_of(projector, 11).missing, missing[i]);
    }
    assert_ok(context, motioninterp_interpolator_reset(projector->interpolator));
    assert_int_equal(needs_of(projector, 11).missing, 3);
    const MotioninterpMoment beyond = at(film.count, 0);
    assert_int_equal(motioninterp_interpolator_needs(projector->interpolator, &beyond,
                                                     &(MotioninterpNeeds)MOTIONINTERP_NEEDS()),
                     MOTIONINTERP_END);
    projector_close(projector);
}

static void descriptions_are_those_of_sharp_frames_and_disturb_nothing(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    const Film film = shaky_film();
    for (size_t i = 0; i < cases(MIP_COUNT(settings)); i++) {
        FilmOptions options = options_with(settings[i]), sharp_options = options;
        sharp_options.shutter = 0;
        Projector *stream = projector_open(options, false), *sharp = projector_open(sharp_options, false);
        const Take *whole = projector_run(stream, &film), *expected = projector_run(sharp, &film);
        options.source_frames = film.count;
        Projector *server = projector_open(options, false);
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        for (int n = whole->count - 1; n >= 0; n--) {
            const MotioninterpMoment moment = at(0, n);
            while (motioninterp_interpolator_describe_at(server->interpolator, &moment, &info) ==
                   MOTIONINTERP_AGAIN)
                assert_ok(context, projector_push(server, &film, (int)needs_of(server, n).missing));
            assert_memory_equal(&info, &expected->frames[n].info, sizeof info);
            assert_ok(context, projector_pull_at(server, moment));
            assert_int_equal(server->take.frames[server->take.count - 1].hash, whole->frames[n].hash);
        }
        const MotioninterpMoment beyond = at(film.count, 0);
        assert_int_equal(motioninterp_interpolator_describe_at(server->interpolator, &beyond, &info),
                         MOTIONINTERP_END);
        assert_refused(context, motioninterp_interpolator_describe_at(stream->interpolator, &beyond, &info),
                       MOTIONINTERP_ERR_STATE, "without source_frames");
        projector_close(server);
        projector_close(sharp);
        projector_close(stream);
    }
}

static void random_access_refuses_what_it_cannot_do(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    FilmOptions options = options_with("shutter=360");
    options.source_frames = 1000;
    Projector *projector = projector_open(options, false);
    MotioninterpInterpolator *interpolator = projector->interpolator;
    assert_refused(context, motioninterp_interpolator_push(interpolator, &projector->in, 1000, NULL),
                   MOTIONINTERP_ERR_TIMESTAMP, "0 to 999");
    assert_refused(context, motioninterp_interpolator_pull(interpolator, &projector->out, NULL),
                   MOTIONINTERP_ERR_STATE, "pull_at");
    assert_refused(context,
                   motioninterp_interpolator_seek(interpolator, &(MotioninterpRange)MOTIONINTERP_RANGE()),
                   MOTIONINTERP_ERR_STATE, "pull_at");
    const MotioninterpMoment fast = MOTIONINTERP_MOMENT(.timestamp = 500, .speed = 100);
    assert_refused(context, motioninterp_interpolator_pull_at(interpolator, &fast, &projector->out, NULL),
                   MOTIONINTERP_ERR_ARGUMENT, "can be held");
    projector_close(projector);

    options.format = MOTIONINTERP_FORMAT_GRAY;
    FilmOptions bad[] = {options, options, options, options, options};
    static const char *const words[] = {"no time_base", "negative", "shuffle is 65", "too long",
                                        "the limit is 32"};
    bad[0].time_base = (MotioninterpRational){1, 1000};
    bad[1].source_frames = -1;
    bad[2].shuffle = MOTIONINTERP_MAX_SHUFFLE + 1;
    bad[3].source_frames = INT64_MAX;
    bad[4].output_rate = (MotioninterpRational){1, 2};
    for (size_t i = 0; i < MIP_COUNT(bad); i++)
        assert_refused(context, motioninterp_interpolator_create(context, &bad[i], &interpolator),
                       MOTIONINTERP_ERR_ARGUMENT, words[i]);
}

static void the_latency_is_that_of_the_preset(void **state)
{
    (void)state;
    static const char *const presets[] = {"preset=fast", "preset=balanced", "preset=best", "lookahead=0"};
    static const uint32_t expected[] = {1, 2, 3, 1};
    const Film film = shaky_film();
    for (size_t i = 0; i < cases(MIP_COUNT(presets)); i++) {
        Projector *projector = projector_open(options_with(presets[i]), false);
        uint32_t latency;
        assert_ok(test_context(), motioninterp_interpolator_latency(projector->interpolator, &latency));
        assert_int_equal(latency, expected[i]);
        assert_int_equal(projector_run(projector, &film)->frames[1].pushed, 1 + latency);
        projector_close(projector);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest moments[] = {
        cmocka_unit_test(moments_on_the_grid_have_its_bytes),
        cmocka_unit_test(random_access_has_the_bytes_of_the_stream),
        cmocka_unit_test(a_frame_at_any_time_shows_the_scene_at_that_time),
        cmocka_unit_test(a_stream_may_pause_but_not_go_back),
        cmocka_unit_test(bad_moments_are_refused_and_change_nothing),
        cmocka_unit_test(a_server_is_told_what_is_missing),
        cmocka_unit_test(descriptions_are_those_of_sharp_frames_and_disturb_nothing),
        cmocka_unit_test(random_access_refuses_what_it_cannot_do),
        cmocka_unit_test(the_latency_is_that_of_the_preset),
    };
    return RUN_SUITE(moments, argc, argv);
}

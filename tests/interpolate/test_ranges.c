/* Ranges of real frames, the stateless call and the motion read-out. */
#include <math.h>
#include <string.h>

#include "tests/interpolate/film.h"

enum { WIDTH = 64, HEIGHT = 48, PAN = 4 };

static Projector *open_with(const char *text)
{
    FilmOptions options = MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = WIDTH, .height = HEIGHT,
                                                            .time_base = {1, 1000}, .output_rate = {30, 1});
    assert_int_equal(motioninterp_interpolator_options_parse(&options, text, NULL), MOTIONINTERP_OK);
    return projector_open(options, true);
}

/* An uneven pan with repeats, a cut after repeats, and a gap. */
static Film eventful_film(void)
{
    static const FilmFrame frames[] = {
        {0, 1, 0},    {42, 1, 2},  {83, 1, 5},   {125, 1, 5},  {167, 1, 9},  {190, 1, 12},  {250, 1, 14},
        {292, 1, 14}, {334, 2, 0}, {375, 2, -3}, {417, 2, -5}, {590, 2, -9}, {626, 2, -11}, {667, 2, -14},
    };
    Film film = {0};
    for (size_t i = 0; i < MIP_COUNT(frames); i++)
        film_add(&film, frames[i].timestamp, frames[i].shot, frames[i].position);
    return film;
}

static void ranges_join_into_the_whole_run(void **state)
{
    (void)state;
    static const char *const settings[] = {
        "max_gap=0.15:dedupe=1",
        "max_gap=0.15:preset=fast:me=epzs:scd=fdiff",
        "max_gap=0.15:preset=best",
        "max_gap=0.15:preset=fast",
        "max_gap=0.15:me=epzs:scd=fdiff:dedupe=1",
        "max_gap=0.15:me=umh:me_mode=bilat",
        "max_gap=0.15:mi_mode=blend",
    };
    const bool slow = test_backend() == TEST_EMULATED;
    const Film film = eventful_film();
    TestRandom random = {1};
    for (size_t i = 0; i < (slow ? 4 : MIP_COUNT(settings)); i++) {
        Projector *projector = open_with(settings[i]);
        projector_check_ranges(projector, &film, slow ? 12 : 2, &random);
        assert_int_equal(projector->take.count, 22);
        /* Without the repeat before it, the plain difference of this pan hides the cut. */
        assert_true(projector->take.decisions[8].cut || strstr(settings[i], "fdiff:dedupe"));
        projector_close(projector);
    }
}

static void a_range_stops_at_the_end_of_the_source(void **state)
{
    (void)state;
    const Film film = eventful_film();
    Projector *projector = open_with("mi_mode=blend");
    projector_run_range(projector, &film, 20, INT64_MAX, NULL);
    assert_int_equal(projector->take.count, 2);
    projector_run_range(projector, &film, 22, 5, NULL);
    projector_run_range(projector, &film, 1000, 0, NULL);
    assert_int_equal(projector->take.count, 2);
    projector_close(projector);
}

static void bad_ranges_are_refused(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    const Film film = eventful_film();
    Projector *projector = open_with("mi_mode=blend");
    MotioninterpInterpolator *interpolator = projector->interpolator;
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = 1, .first = -1);
    assert_refused(context, motioninterp_interpolator_seek(interpolator, &range), MOTIONINTERP_ERR_ARGUMENT,
                   "first -1");
    range.first = INT64_MAX;
    assert_refused(context, motioninterp_interpolator_seek(interpolator, &range), MOTIONINTERP_ERR_ARGUMENT,
                   "too far");
    range.first = 4;
    assert_ok(context, motioninterp_interpolator_seek(interpolator, &range));
    assert_int_equal(range.start_timestamp, 134);
    assert_refused(context, projector_push(projector, &film, 0), MOTIONINTERP_ERR_TIMESTAMP,
                   "before the origin");
    assert_refused(context, projector_push(projector, &film, 4), MOTIONINTERP_ERR_TIMESTAMP, "starts at 134");
    assert_ok(context, projector_push(projector, &film, 3));
    projector_close(projector);
}

static TestPicture painted(int shot, int position)
{
    const TestPicture picture = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, WIDTH, HEIGHT});
    film_paint(&picture.view, (FilmFrame){.shot = shot, .position = position});
    return picture;
}

static uint64_t between(Projector *projector, const TestPicture *earlier, const TestPicture *later, double t)
{
    assert_ok(test_context(),
              motioninterp_interpolator_between(projector->interpolator, earlier ? &earlier->view : NULL,
                                                later ? &later->view : NULL, t, &projector->out));
    return film_hash(&projector->out);
}

static void between_equals_a_stream_of_two_frames(void **state)
{
    (void)state;
    Film film = {0};
    film_add(&film, 0, 1, 0);
    film_add(&film, 100, 1, PAN);
    TestPicture a = painted(1, 0), b = painted(1, PAN), other = painted(2, 0);
    Projector *projector = open_with("");
    const Take take = *projector_run(projector, &film);
    assert_int_equal(between(projector, &a, &b, 0), film_hash(&a.view));
    assert_int_equal(between(projector, NULL, NULL, 1.0 / 3), take.frames[1].hash);
    assert_int_equal(between(projector, NULL, NULL, 2.0 / 3), take.frames[2].hash);
    assert_int_equal(between(projector, NULL, NULL, 1), film_hash(&b.view));
    assert_int_equal(between(projector, &a, &other, 0.5), film_hash(&a.view));
    assert_int_equal(between(projector, NULL, NULL, 0.51), film_hash(&other.view));
    assert_ok(test_context(),
              motioninterp_interpolator_between(projector->interpolator, &a.view, &b.view, 1.0 / 3, &a.view));
    assert_int_equal(film_hash(&a.view), take.frames[1].hash);
    projector_close(projector);
    test_picture_destroy(&a);
    test_picture_destroy(&b);
    test_picture_destroy(&other);
}

static void between_does_not_disturb_the_stream(void **state)
{
    (void)state;
    Film film = eventful_film();
    film.count = 4;
    TestPicture a = painted(3, 0), b = painted(3, PAN);
    Projector *projector = open_with("me=epzs:scd=fdiff:scd_threshold=50");
    const uint64_t alone = between(projector, &a, &b, 0.5);
    const Take undisturbed = *projector_run(projector, &film);
    assert_ok(test_context(), motioninterp_interpolator_reset(projector->interpolator));
    projector->take.count = 0;
    for (int i = 0; i < film.count; i++) {
        assert_ok(test_context(), projector_push(projector, &film, i));
        assert_int_equal(between(projector, &a, &b, 0.5), alone);
        projector_drain(projector);
    }
    assert_ok(test_context(), motioninterp_interpolator_flush(projector->interpolator));
    projector_drain(projector);
    assert_same_frames(&undisturbed, &projector->take);
    projector_close(projector);
    test_picture_destroy(&a);
    test_picture_destroy(&b);
}

static void without_rates_only_between_works(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    const MotioninterpRational none = {0, 0};
    Projector *projector = projector_open(film_blend_options(none, none), false);
    MotioninterpInterpolator *interpolator = projector->interpolator;
    const MotioninterpPicture *in = &projector->in, *out = &projector->out;
    MotioninterpRange range = MOTIONINTERP_RANGE(.first = 0);
    assert_refused(context, motioninterp_interpolator_push(interpolator, in, 0, NULL), MOTIONINTERP_ERR_STATE,
                   "output_rate");
    assert_int_equal(motioninterp_interpolator_pull(interpolator, out, NULL), MOTIONINTERP_ERR_STATE);
    assert_int_equal(motioninterp_interpolator_seek(interpolator, &range), MOTIONINTERP_ERR_STATE);
    assert_refused(context, motioninterp_interpolator_between(interpolator, NULL, NULL, 0.5, out),
                   MOTIONINTERP_ERR_ARGUMENT, "no earlier call");
    assert_refused(context, motioninterp_interpolator_between(interpolator, in, in, NAN, out),
                   MOTIONINTERP_ERR_ARGUMENT, "t is nan");
    film_paint(in, (FilmFrame){.position = 100});
    film_paint(out, (FilmFrame){.position = 200});
    assert_ok(context, motioninterp_interpolator_between(interpolator, in, out, 0.25, out));
    assert_int_equal(test_sample(out, 0, 0, 0), 125);
    projector_close(projector);
}

static void the_motion_of_a_pan_is_read_out(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Film film = {0};
    for (int i = 0; i < 3; i++)
        film_add(&film, 100 * i, 1, PAN * i);
    Projector *projector = open_with("preset=fast");
    MotioninterpInterpolator *interpolator = projector->interpolator;
    MotioninterpMotionField field = {.struct_size = sizeof field};
    assert_ok(context, motioninterp_interpolator_motion(interpolator, &field));
    assert_true(field.block_size == 8 && field.columns == WIDTH / 8 && field.rows == HEIGHT / 8);

    MotioninterpBlockMotion blocks[HEIGHT / 8][WIDTH / 8];
    field.blocks = blocks[0];
    assert_refused(context, motioninterp_interpolator_motion(interpolator, &field), MOTIONINTERP_ERR_ARGUMENT,
                   "capacity is 0");
    field.capacity = field.columns * field.rows;
    assert_ok(context, projector_push(projector, &film, 0));
    assert_ok(context, projector_push(projector, &film, 1));
    assert_ok(context, projector_pull(projector));
    assert_refused(context, motioninterp_interpolator_motion(interpolator, &field), MOTIONINTERP_ERR_STATE,
                   "a copy");
    assert_ok(context, projector_pull(projector));
    for (; field.backward < 2; field.backward++) {
        assert_ok(context, motioninterp_interpolator_motion(interpolator, &field));
        assert_true(mip_abs(blocks[3][4].x - 16 * PAN) <= 1 && mip_abs(blocks[3][4].y) <= 1);
        assert_in_range(blocks[3][4].error, 0, 16);
    }
    field.backward = 0;
    assert_ok(context, projector_push(projector, &film, 2));
    assert_int_equal(motioninterp_interpolator_motion(interpolator, &field), MOTIONINTERP_ERR_STATE);
    projector_close(projector);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest ranges[] = {
        cmocka_unit_test(ranges_join_into_the_whole_run),
        cmocka_unit_test(a_range_stops_at_the_end_of_the_source),
        cmocka_unit_test(bad_ranges_are_refused),
        cmocka_unit_test(between_equals_a_stream_of_two_frames),
        cmocka_unit_test(between_does_not_disturb_the_stream),
        cmocka_unit_test(without_rates_only_between_works),
        cmocka_unit_test(the_motion_of_a_pan_is_read_out),
    };
    return RUN_SUITE(ranges, argc, argv);
}

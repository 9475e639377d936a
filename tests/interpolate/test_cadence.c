/* Film that was shown unevenly moves evenly again, and so does a figure that is drawn on twos. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/interpolate/film.h"
#include "tests/interpolate/graphics.h"
#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

enum { WIDTH = 160, HEIGHT = 96, LEVEL_STEP = 8 };

/* 3:2 by flags, from a long frame or a short one. Film frame n has n steps of grey. */
static Film flagged_film(int ticks_a_second, int phase, int count)
{
    Film film = {0};
    for (int n = 0, fields = 0; n < count; n++) {
        film_add(&film, llround(fields * 1001.0 * ticks_a_second / 60000), FLAT_SHOT, n * LEVEL_STEP);
        fields += (int)(film.frames[n].fields = 3 - (n + phase) % 2);
    }
    return film;
}

static void soft_telecine_gives_the_frames_of_the_film(void **state)
{
    (void)state;
    static const MotioninterpRational stated[] = {
        {30000, 1001}, {24000, 1001}, {60000, 1001}, {307, 12}, {0, 0}};
    for (size_t i = 0; i < cases(4 * MIP_COUNT(stated)); i++) {
        FilmOptions options = film_blend_options(stated[i / 4], (MotioninterpRational){48000, 1001});
        options.time_base = (MotioninterpRational){1, i % 2 ? 1000 : 90000};
        const Film film = flagged_film(options.time_base.den, (int)i / 2 % 2, 25);
        Projector *projector = projector_open(options, false);
        const Take *take = projector_run(projector, &film);
        assert_int_equal(take->count, 2 * film.count);
        for (int n = 0; n < take->count - 1; n++) {
            assert_int_equal(take->frames[n].level, n * LEVEL_STEP / 2);
            assert_int_equal(take->frames[n].info.kind,
                             n % 2 ? MOTIONINTERP_FRAME_INTERPOLATED : MOTIONINTERP_FRAME_SOURCE);
        }
        projector_check_ranges(projector, &film, 3, &(TestRandom){i});
        projector_close(projector);
    }
}

/* Without the flags, uneven timestamps may be the truth; and some muxers have evened them already. */
static void only_flags_that_fit_the_timestamps_move_frames(void **state)
{
    (void)state;
    FilmOptions options =
        film_blend_options((MotioninterpRational){24000, 1001}, (MotioninterpRational){60000, 1001});
    options.time_base = (MotioninterpRational){1, 120000};
    Projector *projector = projector_open(options, false);
    Film unflagged = flagged_film(120000, 0, 10), even = unflagged;
    for (int n = 0; n < even.count; n++) {
        unflagged.frames[n].fields = 0;
        even.frames[n].timestamp = 5005 * n;
    }
    assert_int_equal(projector_run(projector, &unflagged)->frames[8].level, 3 * LEVEL_STEP);
    const Take *take = projector_run(projector, &even);
    for (int n = 0; n < 23; n++)
        assert_int_equal(take->frames[n].level, lround(n * LEVEL_STEP * 0.4));
    projector_close(projector);
}

/* Source frame n shows the film frame of its time, or with `phase` of a little later. */
static Film padded_film(int film_rate, int rate, int phase, int count)
{
    Film film = {0};
    for (int n = 0; n < count; n++)
        film_add(&film, n, FLAT_SHOT, (n * film_rate + phase) / rate * LEVEL_STEP);
    return film;
}

static Projector *open_deduping(int rate, int output_rate, const char *settings)
{
    FilmOptions options =
        film_blend_options((MotioninterpRational){rate, 1}, (MotioninterpRational){output_rate, 1});
    options.dedupe = 1;
    require(motioninterp_interpolator_options_parse(&options, settings, NULL) == MOTIONINTERP_OK);
    return projector_open(options, true);
}

static int uneven_steps(const Take *take, int step)
{
    int uneven = 0;
    for (int n = 3; n < take->count - 3; n++)
        uneven += take->frames[n].level - take->frames[n - 1].level != step;
    return uneven;
}

static void padded_film_gets_its_own_frames_back(void **state)
{
    (void)state;
    static const int rates[][2] = {{24, 30}, {25, 30}, {24, 60}, {30, 50}, {20, 30}, {18, 24}, {20, 24}};
    for (size_t i = 0; i < cases(MIP_COUNT(rates)); i++) {
        const int film_rate = rates[i][0], rate = rates[i][1];
        Projector *projector = open_deduping(rate, 2 * film_rate, "");
        for (int phase = 0; phase < rate; phase += 2) {
            const Film film = padded_film(film_rate, rate, phase, 30);
            const Take *take = projector_run(projector, &film);
            assert_int_equal(take->count, 30 * 2 * film_rate / rate);
            assert_int_equal(uneven_steps(take, LEVEL_STEP / 2), 0);
            for (int n = 4; n < take->count - 4; n += 2)
                assert_int_equal(take->frames[n].info.kind, MOTIONINTERP_FRAME_SOURCE);
        }
        projector_close(projector);
    }
}

static void the_cadence_can_be_turned_off(void **state)
{
    (void)state;
    Projector *projector = open_deduping(30, 30, "cadence=0");
    const Film film = padded_film(24, 30, 0, 30);
    const Take *take = projector_run(projector, &film);
    for (int n = 2; n < film.count; n += n % 5 == 0 ? 2 : 1) {
        assert_int_equal(take->frames[n].level, film.frames[n].position);
        assert_int_equal(take->frames[n].pushed, n + 1);
    }
    projector_close(projector);
}

/* A recorder that misses every fifth frame repeats the one before, and the others are on time. */
static void repeats_in_place_of_lost_frames_move_nothing(void **state)
{
    (void)state;
    Film film = {0};
    for (int n = 0; n < 30; n++)
        film_add(&film, n, FLAT_SHOT, (n - (n % 5 == 2)) * LEVEL_STEP);
    Projector *projector = open_deduping(30, 30, "");
    assert_int_equal(uneven_steps(projector_run(projector, &film), LEVEL_STEP), 0);
    projector_close(projector);
}

static int repeats_in(const Film *film, const char *settings)
{
    Projector *projector = open_deduping(30, 30, settings);
    const Take *take = projector_run(projector, film);
    int repeats = 0;
    for (int i = 0; i < take->decision_count; i++)
        repeats += take->decisions[i].repeat;
    projector_close(projector);
    return repeats;
}

static void the_longest_run_is_an_option(void **state)
{
    (void)state;
    static const int runs[] = {1, 3, 4, 11, MOTIONINTERP_MAX_REPEATS};
    for (size_t i = 0; i < MIP_COUNT(runs); i++) {
        char enough[32], one_less[32];
        (void)snprintf(enough, sizeof enough, "max_repeats=%d", runs[i]);
        (void)snprintf(one_less, sizeof one_less, runs[i] > 1 ? "max_repeats=%d" : "dedupe=%d", runs[i] - 1);
        const Film film = padded_film(1, runs[i] + 1, 0, 2 * (runs[i] + 1) + 1);
        assert_int_equal(repeats_in(&film, enough), 2 * runs[i]);
        assert_int_equal(repeats_in(&film, one_less), 0);
        assert_int_equal(repeats_in(&film, ""), runs[i] <= 3 ? 2 * runs[i] : 0);
    }
}

static void the_threshold_is_an_option(void **state)
{
    (void)state;
    static const int levels[] = {20, 20, 60, 61, 100, 104, 140};
    const Film film = film_of_levels(levels, MIP_COUNT(levels));
    assert_int_equal(repeats_in(&film, "repeat_threshold=0"), 1);
    assert_int_equal(repeats_in(&film, ""), 2);
    assert_int_equal(repeats_in(&film, "repeat_threshold=0.6"), 2);
    assert_int_equal(repeats_in(&film, "repeat_threshold=2"), 3);
}

static void draw_figure(const TestPicture *picture, int left, int height)
{
    cartoon_paint((MipRect){left, 20, left + 36, 20 + height}, 225, &picture->view);
}

static const Scene backdrop = {.seed = 4, .pan_x = -3, .level = 110, .contrast = 70, .grain = 4};

static Clip animation(MipShape shape, int count, int hold, int speed, int height)
{
    Clip clip = clip_of_scene(&backdrop, shape, count);
    for (int n = 0; n < count; n++)
        draw_figure(&clip.frames[n], 20 + n / hold * hold * speed, height);
    return clip;
}

/* The mean place of its skin, below the eye. */
static double figure_centre(const TestPicture *picture)
{
    double sum = 0, count = 0;
    FOR_EACH_PIXEL (picture) {
        const bool is_skin = y >= 44 && y < 68 && test_sample(&picture->view, 0, x, y) > 205;
        sum += is_skin * x;
        count += is_skin;
    }
    require(count > 28 * 24);
    return sum / count;
}

static bool above_figure(const Scene *scene, MipShape shape, int x, int y, double time)
{
    (void)scene, (void)time;
    return y < 8 && x >= BORDER && x < (int)shape.width - BORDER;
}

static void a_figure_on_twos_or_threes_glides(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        int hold, speed;
    } trials[] = {{"dedupe=1", 2, 4},
                  {"dedupe=1", 3, 2},
                  {"dedupe=1:preset=best", 2, 6},
                  {"dedupe=1:preset=fast", 2, 2}};
    const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT};
    for (size_t i = 0; i < cases(MIP_COUNT(trials)); i++) {
        const int count = 3 * trials[i].hold + 1;
        Clip source = animation(shape, count, trials[i].hold, trials[i].speed, 56);
        codec_damage_clip(&source, 6);
        Clip result = clip_interpolate(test_context(), &source, trials[i].settings, 2, NULL), truth = {0};
        for (int n = 0; n < 2 * count - 1; n++) {
            draw_figure(clip_add(&truth, &backdrop, shape, n / 2.0), 20 + n * trials[i].speed / 2, 56);
            assert_true(fabs(figure_centre(&result.frames[n]) - figure_centre(&truth.frames[n])) <= 0.5);
            assert_true(is_at_least(
                "the backdrop", region_psnr(above_figure, &backdrop, &result.frames[n], &truth.frames[n], 0),
                40));
        }
        clip_destroy(&truth);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void only_a_large_figure_that_holds_its_poses_costs_frames(void **state)
{
    (void)state;
    const MipShape deep = {MOTIONINTERP_FORMAT_NV12, 10, WIDTH, HEIGHT};
    assert_int_equal(clip_dropped_frames(test_context(), animation(deep, 5, 2, 4, 56)), 1 << 1 | 1 << 3);
    assert_int_equal(clip_dropped_frames(test_context(), animation(deep, 5, 1, 4, 56)), 0);
    assert_int_equal(clip_dropped_frames(test_context(), animation(deep, 6, 5, 4, 56)), 0);
    /* As low as a running counter. */
    assert_int_equal(clip_dropped_frames(test_context(), animation(gray(WIDTH / 2, 3 * HEIGHT), 5, 2, 4, 24)),
                     0);
}

static void the_last_frame_of_a_shot_stays(void **state)
{
    (void)state;
    Clip source = animation(gray(WIDTH, HEIGHT), 4, 2, 4, 56);
    clip_add(&source, &(Scene){.seed = 9}, gray(WIDTH, HEIGHT), 0);
    assert_int_equal(clip_dropped_frames(test_context(), source), 1 << 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cadence[] = {
        cmocka_unit_test(soft_telecine_gives_the_frames_of_the_film),
        cmocka_unit_test(only_flags_that_fit_the_timestamps_move_frames),
        cmocka_unit_test(padded_film_gets_its_own_frames_back),
        cmocka_unit_test(the_cadence_can_be_turned_off),
        cmocka_unit_test(repeats_in_place_of_lost_frames_move_nothing),
        cmocka_unit_test(the_longest_run_is_an_option),
        cmocka_unit_test(the_threshold_is_an_option),
        cmocka_unit_test(a_figure_on_twos_or_threes_glides),
        cmocka_unit_test(only_a_large_figure_that_holds_its_poses_costs_frames),
        cmocka_unit_test(the_last_frame_of_a_shot_stays),
    };
    return RUN_SUITE(cadence, argc, argv);
}

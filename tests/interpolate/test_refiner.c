/* What `best` adds to `balanced`: solid outlines, limbs that stay, even motion and grain. */
#include <math.h>

#include "tests/interpolate/measures.h"

enum { WIDTH = 208, HEIGHT = 128, FRAMES = 4, JUDGED_PAIR = 1, RIM = 6 };

static const MipShape colour = {MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT};

static bool near_outline(const Scene *scene, MipShape shape, int x, int y, double time)
{
    return is_inside(shape, x, y, BORDER) && fabs(scene_figure_depth(scene, x + 0.5, y + 0.5, time)) < RIM;
}

static bool on_figure(const Scene *scene, MipShape shape, int x, int y, double time)
{
    return is_inside(shape, x, y, BORDER) && scene_figure_depth(scene, x + 0.5, y + 0.5, time) > 0;
}

/* The least over the new frames of the judged pair. */
static double worst_psnr(const Scene *scene, Region region, const char *settings, int factor)
{
    Clip source = clip_of_scene(scene, colour, FRAMES);
    Clip result = clip_interpolate(test_context(), &source, settings, factor, NULL);
    Scene clean = *scene;
    clean.noise = 0;
    double worst = INFINITY;
    for (int step = 1; step < factor; step++) {
        const double time = JUDGED_PAIR + (double)step / factor;
        worst = fmin(worst, region_psnr(region, scene, &result.frames[JUDGED_PAIR * factor + step],
                                        clip_add(&source, &clean, colour, time), time));
    }
    clip_destroy(&result);
    clip_destroy(&source);
    return worst;
}

static void assert_gain(const Scene *scenes, size_t count, Region region, double least_gain)
{
    bool all_pass = true;
    for (const Scene *scene = scenes; scene < scenes + count; scene++) {
        const int factor = 4;
        all_pass &= is_at_least("the gain over balanced",
                                worst_psnr(scene, region, "preset=best", factor) -
                                    worst_psnr(scene, region, "", factor),
                                least_gain);
    }
    assert_true(all_pass);
}

static void outlines_have_less_halo_at_every_time(void **state)
{
    (void)state;
    static const Scene scenes[] = {
        {1, 1, .figure = {48, 64, 70, 64, .speed_x = 14, .level = 190, .contrast = 40}},
        {2, 2, .pan_x = -9,
         .figure = {36, 70, 90, 60, .speed_x = 4, .speed_y = 3, .level = 60, .contrast = 30}},
        {3, 0, 8, .pan_y = 5,
         .figure = {60, 40, 130, 70, .speed_x = -12, .speed_y = -4, .level = 128, .contrast = 90}},
    };
    assert_gain(scenes, MIP_COUNT(scenes), near_outline, 0.5);
}

/* They are too long or too many for the tracker of small objects. */
static void thin_fast_limbs_stay(void **state)
{
    (void)state;
    static const Scene scenes[] = {
        {4, 1,
         .figure = {6, 70, 60, 64, .speed_x = 20, .speed_y = 3, .level = 215, .contrast = 60, .pitch = 67}},
        {5, 2, .pan_x = 6,
         .figure = {5, 90, 150, 64, .speed_x = -16, .level = 35, .contrast = 40, .pitch = 75}},
        {6, 1, 8, .pan_x = -3,
         .figure = {4, 200, 100, 64, .speed_x = 14, .level = 225, .contrast = 30, .pitch = 58}},
    };
    assert_gain(scenes, 2, on_figure, 2);
    /* This one gains nothing, and must not be lost. */
    assert_gain(scenes + 2, 1, on_figure, -2);
}

/* The figure has the luma of the ground, so only its tint shows where it goes. */
static void a_thing_that_differs_only_in_colour_is_followed(void **state)
{
    (void)state;
    enum { SIDE = 12, SPEED = 20, LEFT = 60, TOP = 56, TINT = 200 };
    const Scene ground = {7, 1, 8, .level = 128, .contrast = 20};
    Clip source = clip_of_scene(&ground, colour, FRAMES);
    for (int i = 0; i < FRAMES * SIDE * SIDE / 4; i++) {
        const int frame = i / (SIDE * SIDE / 4), x = (LEFT + SPEED * frame) / 2 + i % (SIDE / 2),
                  y = TOP / 2 + i / (SIDE / 2) % (SIDE / 2);
        test_set_sample(&source.frames[frame].view, 2, x, y, TINT);
    }
    Clip result = clip_interpolate(test_context(), &source, "preset=best", 2, NULL);
    const int x = (LEFT + SPEED * (2 * JUDGED_PAIR + 1) / 2 + SIDE / 2) / 2;
    const int tint = test_sample(&result.frames[2 * JUDGED_PAIR + 1].view, 2, x, (TOP + SIDE / 2) / 2);
    assert_true(is_at_least("the tint halfway", tint, TINT - 12));
    clip_destroy(&result);
    clip_destroy(&source);
}

/* The deviation of a component from the scene without its noise, in 8-bit levels. */
static double grain_of(const TestPicture *picture, const TestPicture *clean, int component)
{
    return 255 / pow(10, picture_psnr(picture, clean, component, BORDER) / 20);
}

static void grain_is_as_strong_in_new_frames(void **state)
{
    (void)state;
    static const struct {
        Scene scene;
        MotioninterpFormat format;
        uint32_t depth;
    } films[] = {
        {{8, 6, 12, .pan_x = 2.5, .pan_y = 1.5}, MOTIONINTERP_FORMAT_YUV420, 8},
        {{9, 14, 12}, MOTIONINTERP_FORMAT_YUV420, 10},
        {{10, 4, 20, .pan_x = -3.3}, MOTIONINTERP_FORMAT_RGB, 16},
    };
    bool all_pass = true;
    for (size_t i = 0; i < MIP_COUNT(films); i++) {
        const MipShape shape = {films[i].format, films[i].depth, WIDTH, HEIGHT};
        const int factor = 4;
        Scene clean = films[i].scene;
        clean.noise = 0;
        Clip source = clip_of_scene(&films[i].scene, shape, FRAMES);
        Clip result = clip_interpolate(test_context(), &source, "preset=best", factor, NULL);
        double of_source[3];
        for (int step = 0; step < factor; step++) {
            const TestPicture *truth = clip_add(&source, &clean, shape, JUDGED_PAIR + (double)step / factor);
            for (int c = 0; c < 3; c++) {
                const double grain = grain_of(&result.frames[JUDGED_PAIR * factor + step], truth, c);
                of_source[c] = step ? of_source[c] : grain;
                all_pass &= is_at_least("the share of the grain", grain / of_source[c], c ? 0.75 : 0.88) &
                            is_at_least("its inverse", of_source[c] / grain, 0.95);
            }
        }
        clip_destroy(&result);
        clip_destroy(&source);
    }
    assert_true(all_pass);
}

/* A slow-motion frame must not jump: its error differs little from that of the frames beside it. */
static double unsteadiness(const Scene *scene, const char *settings)
{
    enum { FACTOR = 8 };
    Clip source = clip_of_scene(scene, colour, 2);
    Clip result = clip_interpolate(test_context(), &source, settings, FACTOR, NULL);
    Clip truth = {0};
    for (int step = 0; step <= FACTOR; step++)
        clip_add(&truth, scene, colour, (double)step / FACTOR);
    double sum = 0;
    for (int step = 1; step < FACTOR; step++) {
        FOR_EACH_PIXEL (&truth.frames[0]) {
            int bend = 0;
            for (int i = -1; i <= 1; i++)
                bend += (i ? 1 : -2) * (test_sample(&result.frames[step + i].view, 0, x, y) -
                                        test_sample(&truth.frames[step + i].view, 0, x, y));
            sum += bend * bend;
        }
    }
    clip_destroy(&truth);
    clip_destroy(&result);
    clip_destroy(&source);
    return sqrt(sum);
}

static void slow_motion_is_about_as_steady_as_without_the_network(void **state)
{
    (void)state;
    const Scene scene = {11, .pan_x = -4,
                         .figure = {30, 70, 90, 64, .speed_x = 13, .level = 200, .contrast = 40}};
    assert_true(is_at_least("steadiness against balanced",
                            unsteadiness(&scene, "") / unsteadiness(&scene, "preset=best"), 0.95));
}

/* Strays are searched once for a pair, and between() puts every pair in the same slots. */
static void a_new_pair_in_the_same_slots_gets_its_own_strays(void **state)
{
    (void)state;
    const Scene scene = {12, .figure = {6, 70, 40, 64, .speed_x = 24, .level = 215, .contrast = 15}};
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = colour.format, .width = WIDTH, .height = HEIGHT,
                                          .preset = MOTIONINTERP_PRESET_BEST);
    MotioninterpContext *context = test_context();
    Clip source = clip_of_scene(&scene, colour, 3), results = clip_of_scene(&scene, colour, 2);
    for (int first = 0; first < 2; first++) {
        MotioninterpInterpolator *interpolator;
        assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
        for (int pair = first; pair < 2; pair++)
            assert_ok(context, motioninterp_interpolator_between(interpolator, &source.frames[pair].view,
                                                                 &source.frames[pair + 1].view, 0.5,
                                                                 &results.frames[first].view));
        motioninterp_interpolator_destroy(interpolator);
    }
    assert_true(test_pictures_equal(&results.frames[0], &results.frames[1]));
    clip_destroy(&results);
    clip_destroy(&source);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest refiner[] = {
        cmocka_unit_test(outlines_have_less_halo_at_every_time),
        cmocka_unit_test(thin_fast_limbs_stay),
        cmocka_unit_test(a_thing_that_differs_only_in_colour_is_followed),
        cmocka_unit_test(grain_is_as_strong_in_new_frames),
        cmocka_unit_test(slow_motion_is_about_as_steady_as_without_the_network),
        cmocka_unit_test(a_new_pair_in_the_same_slots_gets_its_own_strays),
    };
    return RUN_SUITE(refiner, argc, argv);
}

/* The picture on hard footage, against the true frames. The emulator runs the first case of each kind. */
#include <math.h>
#include <stdlib.h>

#include "tests/interpolate/measures.h"

static const char *const presets[] = {"preset=balanced", "preset=best", "preset=fast"};
static const MipShape small = {MOTIONINTERP_FORMAT_GRAY, 8, 224, 128};

#define assert_at_least(value, least) check_at_least(#value, value, least, __LINE__)

static void check_at_least(const char *what, double value, double least, int line)
{
    if (!is_at_least(what, value, least))
        _fail(__FILE__, line);
}

/* A figure of merit for a new frame. */
typedef double (*Measure)(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time);

/* The lowest figure among the new frames of a run, those of the first and last pair included. */
static double worst_of(const Scene *scene, MipShape shape, const char *settings, int factor, Measure measure)
{
    Clip source = clip_of_scene(scene, shape, 4);
    Clip result = clip_interpolate(test_context(), &source, settings, factor, NULL);
    TestPicture truth = test_picture_host(shape);
    double worst = INFINITY;
    for (int i = 1; i < (source.count - 1) * factor; i++) {
        if (i % factor == 0)
            continue;
        assert_int_equal(result.kinds[i], MOTIONINTERP_FRAME_INTERPOLATED);
        scene_paint(scene, (double)i / factor, &truth.view);
        worst = fmin(worst, measure(scene, &result.frames[i], &truth, (double)i / factor));
    }
    test_picture_destroy(&truth);
    clip_destroy(&result);
    clip_destroy(&source);
    return worst;
}

static double inner_psnr(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time)
{
    (void)scene, (void)time;
    return picture_psnr(got, truth, 0, BORDER);
}

static double chroma_psnr(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time)
{
    (void)scene, (void)time;
    return fmin(picture_psnr(got, truth, 1, 4), picture_psnr(got, truth, 2, 4));
}

static double border_psnr(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time)
{
    return region_psnr(shown_border, scene, got, truth, time);
}

/* Minus the size of the error in mean luma. */
static double brightness(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time)
{
    (void)scene, (void)time;
    double sum = 0;
    FOR_EACH_PIXEL (got)
        sum += error_at(got, truth, x, y);
    return -fabs(sum) / got->view.width / got->view.height;
}

static void equal_and_flat_frames_stay_exact(void **state)
{
    (void)state;
    const Scene scenes[] = {{.seed = 1, .text_stroke = 1}, {.level = 0.001}, {.level = 256}, {.level = 77.3}};
    for (size_t i = 0; i < MIP_COUNT(scenes) * cases(3); i++) {
        const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, i % 3 == 1 ? 16 : 8, 70, 50};
        Clip source = clip_of_scene(&scenes[i % MIP_COUNT(scenes)], shape, 3);
        Clip result = clip_interpolate(test_context(), &source, presets[i / MIP_COUNT(scenes)], 3, NULL);
        for (int j = 0; j < result.count; j++)
            assert_true(test_pictures_equal(&result.frames[j], &source.frames[0]));
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void pans_keep_their_brightness(void **state)
{
    (void)state;
    const Scene full_range = {.seed = 2, .level = 128, .contrast = 150, .pan_x = 3.3, .pan_y = 0.4};
    for (size_t i = 0; i < cases(6); i++)
        assert_at_least(worst_of(&full_range, small, presets[i % 3], 2 + (int)i / 3, brightness), -0.1);
}

static void whole_pixel_pans_are_rebuilt_to_the_edges(void **state)
{
    (void)state;
    const struct {
        MipShape shape;
        Scene scene;
    } pans[] = {
        {small, {.seed = 3, .pan_x = 14}},
        {small, {.seed = 4, .pan_x = -2, .pan_y = 6, .grain = 1.5}},
        {gray(320, 180), {.seed = 5, .pan_x = -20, .pan_y = -10, .grain = 8}},
        {gray(480, 200), {.seed = 6, .pan_x = 30, .grain = 1}},
        {gray(320, 190), {.seed = 7, .pan_y = 20, .level = 60, .contrast = 30}},
    };
    for (size_t i = 0; i < cases(3 * MIP_COUNT(pans)); i++) {
        assert_at_least(worst_of(&pans[i / 3].scene, pans[i / 3].shape, presets[i % 3], 2, inner_psnr), 45);
        assert_at_least(worst_of(&pans[i / 3].scene, pans[i / 3].shape, presets[i % 3], 2, border_psnr), 35);
    }
}

static void chroma_moves_with_luma_in_every_format(void **state)
{
    (void)state;
    const Scene pan = {.seed = 8, .pan_x = 6.5, .pan_y = -3, .grain = 12};
    for (uint32_t format = 0; format < cases(TEST_FORMATS); format++) {
        if (format != MOTIONINTERP_FORMAT_GRAY)
            assert_at_least(worst_of(&pan, (MipShape){format, 8, 128, 96}, "", 3, chroma_psnr), 44);
    }
}

/* Rounding to 8 bits would allow 59 dB at the most. */
static void deep_samples_keep_their_precision(void **state)
{
    (void)state;
    const Scene pan = {.seed = 9, .pan_x = 4, .pan_y = 2};
    for (uint32_t i = 0; i < cases(3); i++)
        assert_at_least(
            worst_of(&pan, (MipShape){MOTIONINTERP_FORMAT_NV12, 16 - 3 * i, 128, 96}, "", 2, inner_psnr), 65);
}

static double share_of_text_in_place(const Scene *scene, const TestPicture *got, const TestPicture *truth,
                                     double time)
{
    (void)time;
    double good = 0, count = 0;
    FOR_EACH_PIXEL (got) {
        if (scene_has_text(scene, mip_picture_shape(&got->view), x, y)) {
            good += abs(error_at(got, truth, x, y)) <= 4;
            count++;
        }
    }
    return good / count;
}

static void text_stays_put_over_a_pan(void **state)
{
    (void)state;
    const Scene scenes[] = {
        {.seed = 10, .text_stroke = 1, .pan_x = 20},
        {.seed = 11, .text_stroke = 2, .pan_x = -20},
        {.seed = 12, .text_stroke = 2, .pan_x = 7, .pan_y = 12, .noise = 1},
        {.seed = 13, .text_stroke = 2, .pan_x = 20, .level = 80, .contrast = 25, .grain = 8},
        {.seed = 14, .text_stroke = 1, .pan_y = -5, .level = 150, .contrast = 100},
    };
    for (size_t i = 0; i < cases(3 * MIP_COUNT(scenes)); i++) {
        assert_at_least(worst_of(&scenes[i / 3], gray(320, 144), presets[i % 3], 2, share_of_text_in_place),
                        0.98);
        assert_at_least(worst_of(&scenes[i / 3], gray(320, 144), presets[i % 3], 2, inner_psnr), 28);
    }
}

/* Minus the first error in the bars, or the PSNR of the rows beside them. */
static double bars_psnr(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time)
{
    FOR_EACH_PIXEL (got) {
        if (mip_min(y, (int)got->view.height - 1 - y) < scene->bar_height && error_at(got, truth, x, y))
            return -abs(error_at(got, truth, x, y));
    }
    return region_psnr(beside_bars, scene, got, truth, time);
}

static void letterbox_bars_stay_black_and_do_not_leak(void **state)
{
    (void)state;
    const Scene scenes[] = {{.seed = 15, .bar_height = 13, .pan_y = 6},
                            {.seed = 16, .bar_height = 21, .pan_y = -2.6, .grain = 5}};
    for (size_t i = 0; i < cases(3 * MIP_COUNT(scenes)); i++)
        assert_at_least(worst_of(&scenes[i / 3], small, presets[i % 3], 3, bars_psnr), 38);
}

/* Bars that enter the picture are seen in one frame only, so its sides are left out. */
static double share_unbroken(const Scene *scene, const TestPicture *got, const TestPicture *truth,
                             double time)
{
    (void)time;
    double good = 0, count = 0;
    FOR_EACH_PIXEL (got) {
        const bool counts = x >= scene->pan_x && x < got->view.width - scene->pan_x;
        good += counts && abs(error_at(got, truth, x, y)) <= 32;
        count += counts;
    }
    return good / count;
}

static void fences_move_as_one(void **state)
{
    (void)state;
    static const int fences[][2] = {{8, 13}, {8, 5},   {8, 20}, {10, 10}, {11, 17},
                                    {12, 7}, {13, 20}, {16, 9}, {16, 18}};
    for (size_t i = 0; i < cases(3 * MIP_COUNT(fences)); i++) {
        const int *fence = fences[i / 3];
        const Scene scene = {
            .seed = (int)i, .fence_period = fence[0], .pan_x = fence[1], .level = 150, .contrast = 60};
        assert_at_least(worst_of(&scene, gray(320, 128), presets[i % 3], 2, share_unbroken),
                        i % 3 == 2 ? 0.995 : 0.998);
    }
}

/* One less the wrong pixels, whether of a missing ball or of a ghost, as a share of the ball's own. */
static double ball_intact(const Scene *scene, const TestPicture *got, const TestPicture *truth, double time)
{
    (void)time;
    const MipShape shape = mip_picture_shape(&got->view);
    double wrong = 0;
    FOR_EACH_PIXEL (got)
        wrong += is_inside(shape, x, y, 8) && abs(error_at(got, truth, x, y)) > 32;
    return 1 - wrong / (M_PI / 4 * scene->ball_size * scene->ball_size);
}

static void a_fast_ball_is_neither_gone_nor_doubled(void **state)
{
    (void)state;
    const Scene scenes[] = {
        {.seed = 17, .ball_size = 12, .ball_x = 70, .ball_y = 61, .ball_speed_x = 20, .ball_level = 240},
        {.seed = 18,
         .ball_size = 12,
         .ball_x = 150,
         .ball_y = 35,
         .ball_speed_x = -14,
         .ball_speed_y = 14,
         .ball_level = 15,
         .pan_x = 3,
         .noise = 2},
        {.seed = 19,
         .ball_size = 7,
         .ball_x = 50,
         .ball_y = 80,
         .ball_speed_x = 26,
         .ball_speed_y = -5,
         .ball_level = 220,
         .level = 90,
         .contrast = 40},
        {.seed = 20,
         .ball_size = 18,
         .ball_x = 60,
         .ball_y = 50,
         .ball_speed_x = 23,
         .ball_speed_y = 6,
         .ball_level = 235,
         .grain = 8},
        {.ball_size = 12, .ball_x = 70, .ball_y = 64, .ball_speed_x = 20, .ball_level = 200, .level = 100},
    };
    /* The network draws a softer rim than the tracker does. */
    for (size_t i = 0; i < cases(2 * MIP_COUNT(scenes)); i++)
        assert_at_least(worst_of(&scenes[i / 2], small, presets[i % 2], 2 + (int)i % 2, ball_intact),
                        i % 2 ? 0.75 : 0.9);
    if (test_backend() != TEST_EMULATED)
        assert_at_least(worst_of(&scenes[0], gray(720, 720), "", 2, ball_intact), 0.7);
}

/* Minus the greatest error further than a frame's travel from the ball. */
static double away_from_ball(const Scene *scene, const TestPicture *got, const TestPicture *truth,
                             double time)
{
    int worst = 0;
    FOR_EACH_PIXEL (got) {
        if (hypot(x - scene->ball_x - scene->ball_speed_x * time, y - scene->ball_y) >
            scene->ball_size / 2 + scene->ball_speed_x)
            worst = mip_max(worst, abs(error_at(got, truth, x, y)));
    }
    return -worst;
}

static void a_flat_background_is_untouched(void **state)
{
    (void)state;
    for (size_t i = 0; i < cases(6); i++) {
        const Scene scene = {.level = i < 3 ? 90 : 16,
                             .ball_size = 40,
                             .ball_x = 80,
                             .ball_y = 60,
                             .ball_speed_x = 9,
                             .ball_level = 200};
        assert_at_least(worst_of(&scene, small, presets[i % 3], 2, away_from_ball), 0);
    }
}

static void cuts_hold_the_nearer_frame(void **state)
{
    (void)state;
    const Scene shots[] = {
        {.seed = 30, .level = 28, .contrast = 10, .pan_x = 2, .noise = 1},
        {.seed = 31, .level = 28, .contrast = 10, .pan_y = 3, .noise = 1},
        {.seed = 32, .pan_x = 14, .text_stroke = 2, .bar_height = 12},
        {.seed = 33, .pan_x = -4, .text_stroke = 2, .bar_height = 12},
        {.level = 16},
        {.seed = 34, .grain = 10},
        {.seed = 35, .grain = 10, .pan_y = 1},
    };
    Clip source = {0};
    for (size_t i = 0; i < 2 * MIP_COUNT(shots); i++)
        clip_add(&source, &shots[i / 2], small, (double)(i % 2));
    for (size_t preset = 0; preset < cases(3); preset++) {
        Clip result = clip_interpolate(test_context(), &source, presets[preset], 3, NULL);
        for (int i = 0; i < 3 * (source.count - 1); i++) {
            const bool at_cut = i % 3 && i / 3 % 2;
            assert_int_equal(result.kinds[i] == MOTIONINTERP_FRAME_HELD_AT_CUT, at_cut);
            assert_true(!at_cut || test_pictures_equal(&result.frames[i], &source.frames[(i + 1) / 3]));
        }
        clip_destroy(&result);
    }
    clip_destroy(&source);
}

/* Unrelated frames, with cut detection off, leave every vector wrong. Adds up the squared steps between
 * neighbouring pixels of the frame between them, by their place in a block. */
static void add_steps_between_shots(Scene shot, const char *settings, double steps[BLOCK])
{
    Clip source = clip_of_scene(&shot, small, 1);
    shot.seed++;
    clip_add(&source, &shot, small, 0);
    Clip result = clip_interpolate(test_context(), &source, settings, 2, NULL);
    const TestPicture *middle = &result.frames[1];
    FOR_EACH_PIXEL (middle) {
        if (!is_inside(small, x, y, BORDER))
            continue;
        const int here = test_sample(&middle->view, 0, x, y);
        steps[x % BLOCK] += pow(here - test_sample(&middle->view, 0, x - 1, y), 2);
        steps[y % BLOCK] += pow(here - test_sample(&middle->view, 0, x, y - 1), 2);
    }
    clip_destroy(&result);
    clip_destroy(&source);
}

/* Broken blocks would show as greater steps on the grid of whole and half blocks than within them. */
static void hopeless_motion_shows_no_block_edges(void **state)
{
    (void)state;
    static const char *const settings[] = {"scd=none", "preset=best:scd=none", "preset=fast:scd=none"};
    for (size_t i = 0; i < cases(MIP_COUNT(settings)); i++) {
        double steps[BLOCK] = {0}, on_grid = 0, within = 0;
        add_steps_between_shots((Scene){.seed = 36, .grain = 7}, settings[i], steps);
        for (int place = 0; place < BLOCK; place += BLOCK / 2) {
            on_grid += steps[place];
            within += (steps[place + 1] + steps[place + 2] + steps[place + 3]) / 3;
        }
        assert_at_least(within / on_grid, 0.75);
    }
}

/* Its narrow windows alone would leave no edges, but a quilt: steep at some places of a block, flat at
 * others. */
static void fast_widens_its_windows_in_hopeless_motion(void **state)
{
    (void)state;
    double steps[BLOCK] = {0}, least = INFINITY, greatest = 0;
    for (size_t pair = 0; pair < cases(4); pair++)
        add_steps_between_shots((Scene){.seed = 36 + 2 * (int)pair, .grain = 14}, "preset=fast:scd=none",
                                steps);
    for (int place = 0; place < BLOCK; place++) {
        least = fmin(least, steps[place]);
        greatest = fmax(greatest, steps[place]);
    }
    assert_at_least(least / greatest, 0.7);
}

static void fades_get_the_brightness_between_without_warping(void **state)
{
    (void)state;
    const Scene fades[] = {{.seed = 40, .fade = 0.15, .pan_x = 6},
                           {.seed = 41, .fade = 0.04, .grain = 12},
                           {.seed = 42, .fade = 1.0 / 3, .grain = 6},
                           {.seed = 43, .fade = -0.1, .pan_y = 4, .level = 70, .contrast = 40}};
    for (size_t i = 0; i < cases(3 * MIP_COUNT(fades)); i++)
        assert_at_least(worst_of(&fades[i / 3], small, presets[i % 3], 2, inner_psnr), 45);
}

/* Next to the flash a frame is held, and the frames beyond do not take their light from it. */
static void flashes_warp_nothing(void **state)
{
    (void)state;
    const Scene pan = {.seed = 44, .pan_x = 4};
    for (size_t i = 0; i < cases(6); i++) {
        const Scene flash = {.level = i % 2 ? 16 : 250};
        Clip source = {0};
        for (int time = 0; time < 5; time++)
            clip_add(&source, time == 2 ? &flash : &pan, small, time);
        Clip result = clip_interpolate(test_context(), &source, presets[i / 2], 2, NULL);
        assert_true(test_pictures_equal(&result.frames[3], &source.frames[1]));
        assert_true(test_pictures_equal(&result.frames[5], &source.frames[2]));
        assert_at_least(picture_psnr(&result.frames[1], clip_add(&source, &pan, small, 0.5), 0, 16), 45);
        assert_at_least(picture_psnr(&result.frames[7], clip_add(&source, &pan, small, 3.5), 0, 16), 45);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* The lowest PSNR of output frames first..last, which stand at whole times. Takes the source over. */
static double worst_at_whole_times(const Scene *scene, Clip source, const char *settings, int first, int last)
{
    Clip result = clip_interpolate(test_context(), &source, settings, 1, NULL);
    require(result.count > last);
    double worst = INFINITY;
    for (int i = first; i <= last; i++)
        worst = fmin(worst, picture_psnr(&result.frames[i], clip_add(&source, scene, small, i), 0, 16));
    clip_destroy(&result);
    clip_destroy(&source);
    return worst;
}

static void curved_motion_is_followed_at_uneven_times(void **state)
{
    (void)state;
    static const int times[] = {0, 2, 5, 6, 10, 12, 13};
    const Scene scene = {.seed = 45, .pan_x = -3, .acceleration_x = 0.6, .grain = 5};
    for (size_t preset = 0; preset < cases(2); preset++) {
        Clip source = {0};
        for (size_t i = 0; i < MIP_COUNT(times); i++) {
            clip_add(&source, &scene, small, times[i]);
            source.timestamps[i] = times[i];
        }
        assert_at_least(worst_at_whole_times(&scene, source, presets[preset], 2, 12), 42);
    }
}

static void noisy_repeats_become_even_motion(void **state)
{
    (void)state;
    static const int shown[] = {0, 1, 1, 1, 4, 4, 6, 6, 8};
    const Scene clean = {.seed = 46, .pan_x = 2, .grain = 4},
                noisy = {.seed = 46, .pan_x = 2, .grain = 4, .noise = 4};
    Clip source = {0};
    for (size_t i = 0; i < MIP_COUNT(shown); i++)
        clip_add(&source, &noisy, small, shown[i]);
    assert_at_least(worst_at_whole_times(&clean, source, "dedupe=1", 0, 8), 39);
}

static void a_moving_cursor_is_no_repeat(void **state)
{
    (void)state;
    const Scene desk = {
        .seed = 47, .ball_size = 4, .ball_x = 50, .ball_y = 50, .ball_speed_x = 3, .ball_level = 255};
    static const int shown[] = {0, 1, 2, 12};
    Clip source = {0};
    for (size_t i = 0; i < MIP_COUNT(shown); i++)
        clip_add(&source, &desk, small, shown[i]);
    /* A frame that differs in earnest ends the run, for the last frames of a stream are kept in any case. */
    clip_add(&source, &(Scene){.seed = 47, .pan_x = 3}, small, 1);
    Clip result = clip_interpolate(test_context(), &source, "dedupe=1", 1, NULL);
    for (int i = 0; i < source.count; i++)
        assert_int_equal(result.kinds[i], MOTIONINTERP_FRAME_SOURCE);
    clip_destroy(&result);
    clip_destroy(&source);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest footage[] = {
        cmocka_unit_test(equal_and_flat_frames_stay_exact),
        cmocka_unit_test(pans_keep_their_brightness),
        cmocka_unit_test(whole_pixel_pans_are_rebuilt_to_the_edges),
        cmocka_unit_test(chroma_moves_with_luma_in_every_format),
        cmocka_unit_test(deep_samples_keep_their_precision),
        cmocka_unit_test(text_stays_put_over_a_pan),
        cmocka_unit_test(letterbox_bars_stay_black_and_do_not_leak),
        cmocka_unit_test(fences_move_as_one),
        cmocka_unit_test(a_fast_ball_is_neither_gone_nor_doubled),
        cmocka_unit_test(a_flat_background_is_untouched),
        cmocka_unit_test(cuts_hold_the_nearer_frame),
        cmocka_unit_test(hopeless_motion_shows_no_block_edges),
        cmocka_unit_test(fast_widens_its_windows_in_hopeless_motion),
        cmocka_unit_test(fades_get_the_brightness_between_without_warping),
        cmocka_unit_test(flashes_warp_nothing),
        cmocka_unit_test(curved_motion_is_followed_at_uneven_times),
        cmocka_unit_test(noisy_repeats_become_even_motion),
        cmocka_unit_test(a_moving_cursor_is_no_repeat),
    };
    return RUN_SUITE(footage, argc, argv);
}

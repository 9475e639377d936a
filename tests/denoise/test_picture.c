/* What the denoiser does to generated scenes, whose clean frames are known. */
#include <math.h>

#include "tests/denoise/clips.h"

enum { WIDTH = 128, HEIGHT = 96, FRAMES = 5, MIDDLE = FRAMES / 2 };
static const Scene pan = {.seed = 1, .grain = 8, .contrast = 60, .pan_x = 1.5, .pan_y = -0.6};
static const char *const fast = "preset=fast";

typedef struct Trial {
    Clip clean, noisy, result;
    MotioninterpNoise noise;
} Trial;

/* Takes both clips over. */
static Trial try_noisy(Clip clean, Clip noisy, const char *settings)
{
    Trial trial = {clean, noisy, .noise = MOTIONINTERP_NOISE(.sigma = {0})};
    trial.result = clip_denoise(&noisy, (DenoiseRun){settings, .noise = &trial.noise});
    return trial;
}

static Trial try_clip(Clip clean, Noise noise, const char *settings)
{
    return try_noisy(clean, clip_with_noise(&clean, noise), settings);
}

static Clip gray_clip(const Scene *scene, int count)
{
    return clip_of_scene(scene, gray(WIDTH, HEIGHT), count);
}

static double gain(const Trial *trial, int component)
{
    return clip_psnr(&trial->result, &trial->clean, component) -
           clip_psnr(&trial->noisy, &trial->clean, component);
}

static void end_trial(Trial *trial)
{
    clip_destroy(&trial->clean);
    clip_destroy(&trial->noisy);
    clip_destroy(&trial->result);
}

/* In luma. Ends the trial. */
static double final_gain(Trial trial)
{
    const double decibels = gain(&trial, 0);
    end_trial(&trial);
    return decibels;
}

static void assert_near(double measured, double truth, double share)
{
    assert_float_equal(measured, truth, share * truth);
}

static void each_component_is_measured_and_cleaned_at_any_depth(void **state)
{
    (void)state;
    static const MipShape shapes[] = {{MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT},
                                      {MOTIONINTERP_FORMAT_RGB, 16, WIDTH, HEIGHT}};
    const Noise noise = {{10, 5, 7}};
    for (size_t i = 0; i < MIP_COUNT(shapes); i++) {
        Trial trial = try_clip(clip_of_scene(&pan, shapes[i], FRAMES), noise, fast);
        for (int c = 0; c < 3; c++) {
            assert_near(trial.noise.sigma[c], noise.sigmas[c], 0.1);
            assert_true(is_at_least("gain", gain(&trial, c), 6));
        }
        end_trial(&trial);
    }
}

static void best_beats_fast_and_strength_scales(void **state)
{
    (void)state;
    const Noise noise = white_noise(10);
    const double of_fast = final_gain(try_clip(gray_clip(&pan, FRAMES), noise, fast));
    assert_true(is_at_least("best", final_gain(try_clip(gray_clip(&pan, FRAMES), noise, "")), of_fast + 0.3));
    assert_float_equal(final_gain(try_clip(gray_clip(&pan, FRAMES), noise, "10:1:fast")), of_fast, 0.3);
    Trial halved = try_clip(gray_clip(&pan, FRAMES), noise, "20:0.25:fast"),
          told = try_clip(gray_clip(&pan, FRAMES), noise, "5:1:fast");
    assert_near(halved.noise.sigma[0], 20, 0.01);
    assert_float_equal(gain(&halved, 0), gain(&told, 0), 0.05);
    assert_true(is_at_least("the right sigma", of_fast, gain(&told, 0) + 2));
    end_trial(&halved);
    end_trial(&told);
}

static void the_spectrum_and_the_brightness_of_noise_count(void **state)
{
    (void)state;
    const Noise coarse = {{8}, .coarse = true};
    assert_true(is_at_least("coarse", final_gain(try_clip(gray_clip(&pan, FRAMES), coarse, fast)),
                            final_gain(try_clip(gray_clip(&pan, FRAMES), coarse, "8:1:fast")) + 1));
    const Scene halves = {.grain = 8,
                          .level = 60,
                          .contrast = 20,
                          .pan_y = 1,
                          .figure = {WIDTH, 4 * HEIGHT, 0, 0, .level = 190, .contrast = 20}};
    const Noise shot = {{4}, .dark_boost = 2};
    assert_true(is_at_least("by brightness", final_gain(try_clip(gray_clip(&halves, FRAMES), shot, fast)),
                            final_gain(try_clip(gray_clip(&halves, FRAMES), shot, "9:1:fast")) + 1));
}

static void clean_pictures_stay(void **state)
{
    (void)state;
    Trial moving = try_clip(gray_clip(&(Scene){.pan_x = 1.5, .pan_y = 0.5}, FRAMES), white_noise(0), "");
    assert_true(is_at_least("fine texture", clip_psnr(&moving.result, &moving.clean, 0), 48));
    end_trial(&moving);
    Trial still = try_clip(gray_clip(&(Scene){.grain = 1}, FRAMES), white_noise(0), "");
    assert_clip_within(&still.result, &still.clean, 0);
    end_trial(&still);
}

static void faint_noise_in_bars_does_not_hide_that_of_the_picture(void **state)
{
    (void)state;
    Scene letterbox = pan;
    letterbox.bar_height = HEIGHT / 4;
    Clip clean = gray_clip(&letterbox, FRAMES), noisy = clip_with_noise(&clean, white_noise(6));
    TestRandom random = {1};
    for (int i = 0; i < FRAMES; i++) {
        FOR_EACH_PIXEL (&clean.frames[i]) {
            if (y < letterbox.bar_height || y >= HEIGHT - letterbox.bar_height)
                test_set_sample(&noisy.frames[i].view, 0, x, y,
                                test_sample(&clean.frames[i].view, 0, x, y) + !(test_random(&random) % 16));
        }
    }
    Trial trial = try_noisy(clean, noisy, fast);
    assert_near(trial.noise.sigma[0], 6, 0.15);
    end_trial(&trial);
}

static void a_lone_or_frozen_frame_is_filtered_within_itself(void **state)
{
    (void)state;
    Trial lone = try_clip(gray_clip(&pan, 1), white_noise(10), "");
    assert_near(lone.noise.sigma[0], 10, 0.15);
    assert_true(is_at_least("lone", gain(&lone, 0), 4));
    end_trial(&lone);

    lone = try_clip(gray_clip(&pan, 1), white_noise(10), "sigma=10");
    const TestPicture frame = lone.noisy.frames[0];
    Clip frozen =
        clip_denoise(&(Clip){{frame, frame, frame}, {0, 1, 2}, .count = 3}, (DenoiseRun){"sigma=10"});
    assert_clip_within(&lone.result, &frozen, 1);
    clip_destroy(&frozen);
    end_trial(&lone);
}

static void nothing_crosses_a_cut(void **state)
{
    (void)state;
    enum { CUT = 3 };
    for (int forced = 0; forced < 2; forced++) {
        Clip clean = gray_clip(&pan, CUT);
        for (int i = CUT; i < 2 * CUT; i++)
            clip_add(&clean, forced ? &pan : &(Scene){.seed = 9, .grain = 8, .pan_x = -2},
                     gray(WIDTH, HEIGHT), i);
        Clip noisy = clip_with_noise(&clean, white_noise(10));
        Clip whole = clip_denoise(&noisy, (DenoiseRun){"", .forced_cut = forced * CUT});
        for (int first = 0; first < noisy.count; first += CUT) {
            const TestPicture *frames = &noisy.frames[first];
            Clip shot = clip_denoise(&(Clip){{frames[0], frames[1], frames[2]}, {0, 1, 2}, .count = CUT},
                                     (DenoiseRun){""});
            assert_clip_within(&shot, &whole, first);
            clip_destroy(&shot);
        }
        clip_destroy(&clean);
        clip_destroy(&noisy);
        clip_destroy(&whole);
    }
}

/* Motion explains nothing of it, which must not make every frame a shot of its own. */
static void noise_on_a_bare_wall_is_averaged_over_time(void **state)
{
    (void)state;
    const Scene wall = {.grain = 8, .contrast = 4};
    const Noise coarse = {{15}, .coarse = true};
    Trial trial = try_clip(gray_clip(&wall, FRAMES), coarse, fast);
    assert_near(trial.noise.sigma[0], 15, 0.15);
    assert_true(is_at_least("wall", final_gain(trial), 10));
}

/* The mean error in a square of a frame. */
static double bias(const Trial *trial, int frame, int left, int top, int side)
{
    double sum = 0;
    for (int y = top; y < top + side; y++) {
        for (int x = left; x < left + side; x++)
            sum += test_sample(&trial->result.frames[frame].view, 0, x, y) -
                   test_sample(&trial->clean.frames[frame].view, 0, x, y);
    }
    return sum / (side * side);
}

static void what_shows_in_one_frame_stays_there(void **state)
{
    (void)state;
    enum { SIDE = 8, LEFT = 51, TOP = 42, STEP = 24 };
    Clip clean = gray_clip(&pan, FRAMES);
    for (int y = TOP; y < TOP + SIDE; y++) {
        for (int x = LEFT; x < LEFT + SIDE; x++)
            test_set_sample(&clean.frames[MIDDLE].view, 0, x, y,
                            test_sample(&clean.frames[MIDDLE].view, 0, x, y) + STEP);
    }
    Trial trial = try_clip(clean, white_noise(6), "");
    for (int frame = 0; frame < FRAMES; frame++)
        assert_true(is_at_least("ghost", STEP / 8.0, fabs(bias(&trial, frame, LEFT, TOP, SIDE))));
    end_trial(&trial);
}

static void a_fade_keeps_its_light_and_loses_its_noise(void **state)
{
    (void)state;
    Scene fade = pan;
    fade.fade = 0.05;
    Trial trial = try_clip(gray_clip(&fade, FRAMES), white_noise(8), "");
    for (int frame = 0; frame < FRAMES; frame++)
        assert_true(is_at_least("light", 0.6, fabs(bias(&trial, frame, 0, 0, HEIGHT))));
    assert_near(trial.noise.sigma[0], 8, 0.1);
    assert_true(is_at_least("fade", final_gain(trial), 7));
}

static void alpha_is_copied(void **state)
{
    (void)state;
    Scene speckled = pan;
    speckled.noise = 10;
    Trial trial = try_clip(clip_of_scene(&speckled, (MipShape){MOTIONINTERP_FORMAT_BGRA, 8, 32, 24}, 2),
                           white_noise(0), "sigma=6");
    assert_true(clip_psnr(&trial.result, &trial.noisy, 3) == 99);
    assert_true(clip_psnr(&trial.result, &trial.noisy, 0) < 40);
    end_trial(&trial);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest denoise_picture[] = {
        cmocka_unit_test(each_component_is_measured_and_cleaned_at_any_depth),
        cmocka_unit_test(best_beats_fast_and_strength_scales),
        cmocka_unit_test(the_spectrum_and_the_brightness_of_noise_count),
        cmocka_unit_test(clean_pictures_stay),
        cmocka_unit_test(faint_noise_in_bars_does_not_hide_that_of_the_picture),
        cmocka_unit_test(a_lone_or_frozen_frame_is_filtered_within_itself),
        cmocka_unit_test(nothing_crosses_a_cut),
        cmocka_unit_test(noise_on_a_bare_wall_is_averaged_over_time),
        cmocka_unit_test(what_shows_in_one_frame_stays_there),
        cmocka_unit_test(a_fade_keeps_its_light_and_loses_its_noise),
        cmocka_unit_test(alpha_is_copied),
    };
    return RUN_SUITE(denoise_picture, argc, argv);
}

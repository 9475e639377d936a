/* Every backend gives the bytes of scalar C, for every option, format, size and layout. */
#include <stdio.h>
#include <string.h>

#include "tests/interpolate/scene.h"

static TestRandom generator = {11};

/* Something for every pass to do: a curved pan, bars, still text and a small fast object. */
static const Scene busy = {.seed = 1,
                           .pan_x = 5.3,
                           .pan_y = -1.6,
                           .acceleration_x = 1.1,
                           .noise = 1,
                           .text_stroke = 1,
                           .bar_height = 3,
                           .ball_size = 7,
                           .ball_x = 60,
                           .ball_y = 14,
                           .ball_speed_x = -11,
                           .ball_speed_y = 2,
                           .ball_level = 250};

static void assert_equal_output(Clip source, const char *settings, int factor)
{
    Clip expected = clip_interpolate(reference_context(), &source, settings, factor, NULL);
    Clip got = clip_interpolate(test_context(), &source, settings, factor, &generator);
    assert_int_equal(got.count, expected.count);
    assert_int_equal(got.count, source.count * factor);
    for (int i = 0; i < got.count; i++) {
        const MotioninterpPicture *view = &got.frames[i].view;
        if (got.kinds[i] != expected.kinds[i] || !test_pictures_equal(&got.frames[i], &expected.frames[i]))
            fail_msg("frame %d of %ux%u %s at %u bits with '%s'", i, view->width, view->height,
                     motioninterp_format_name(view->format), view->depth, settings);
        if (got.kinds[i] == MOTIONINTERP_FRAME_SOURCE)
            assert_true(test_pictures_equal(&got.frames[i], &source.frames[i / factor]));
    }
    clip_destroy(&got);
    clip_destroy(&expected);
    clip_destroy(&source);
}

static MipShape yuv420(uint32_t width, uint32_t height)
{
    return (MipShape){MOTIONINTERP_FORMAT_YUV420, 8, width, height};
}

/* The emulator is slow; the others get pictures with more levels and more blocks. */
static MipShape usual_shape(void)
{
    return test_backend() == TEST_EMULATED ? yuv420(75, 50) : yuv420(171, 102);
}

static const char *const presets[] = {"preset=fast", "preset=balanced", "preset=best"};

static void each_preset(void **state)
{
    (void)state;
    for (size_t i = 0; i < MIP_COUNT(presets); i++)
        assert_equal_output(clip_of_scene(&busy, yuv420(133, 98), 7), presets[i], 3);
}

static void each_format_and_depth(void **state)
{
    (void)state;
    static const uint32_t deep[] = {10, 12, 16, 9, 14};
    for (uint32_t format = 0; motioninterp_format_name(format); format++) {
        MipShape shape = usual_shape();
        shape.format = format;
        assert_equal_output(clip_of_scene(&busy, shape, 3), presets[format % 3], 2);
        for (uint32_t i = 0; i < (test_backend() == TEST_GPU ? MIP_COUNT(deep) : 1); i++) {
            shape.depth = deep[(format + 4 + i) % MIP_COUNT(deep)];
            assert_equal_output(clip_of_scene(&busy, shape, 3), presets[(format + 1 + i) % 3], 2);
        }
        assert_equal_output(clip_of_scene(&busy, shape, 2),
                            format % 2 ? "mi_mode=blend" : "mi_mode=dup:scd=fdiff", 3);
    }
}

static const char *pick(const char *const *choices, size_t count)
{
    return choices[test_random(&generator) % count];
}

#define PICK(...) pick((const char *const[]){__VA_ARGS__}, MIP_COUNT(((const char *const[]){__VA_ARGS__})))

static void each_search_with_random_options(void **state)
{
    (void)state;
    static const char *const searches[] = {"esa", "tss", "tdls", "ntss", "fss", "ds", "hexbs", "epzs", "umh"};
    for (size_t i = 0; i < MIP_COUNT(searches) * (test_backend() == TEST_GPU ? 12 : 2); i++) {
        const char *const values[] = {PICK("fast", "balanced", "best"),
                                      PICK("4", "8", "16"),
                                      PICK("4", "7", "12"),
                                      PICK("1", "2", "10"),
                                      PICK("1", "2", "4", "16"),
                                      PICK("0", "1"),
                                      PICK("bidir", "bilat"),
                                      PICK("obmc", "aobmc"),
                                      PICK("0", "1"),
                                      PICK("none", "fdiff", "motion")};
        char settings[300];
        (void)snprintf(
            settings, sizeof settings,
            "me=%s:preset=%s:mb_size=%s:search_param=%s:levels=%s:subpel=%s:lookahead=%s:me_mode=%s:"
            "mc_mode=%s:vsbmc=%s:scd=%s",
            searches[i % MIP_COUNT(searches)], values[0], values[1], values[2], values[3], values[4],
            values[5], values[6], values[7], values[8], values[9]);
        assert_equal_output(clip_of_scene(&busy, usual_shape(), 3), settings, 2);
    }
}

static void each_mode_of_the_presets_search(void **state)
{
    (void)state;
    static const char *const settings[] = {"me_mode=bilat:vsbmc=1", "mb_size=16:levels=1",
                                           "mb_size=16:preset=best", "mb_size=4:mc_mode=obmc",
                                           "subpel=1:preset=fast:lookahead=1"};
    for (size_t i = 0; i < MIP_COUNT(settings); i++)
        assert_equal_output(clip_of_scene(&busy, usual_shape(), 3), settings[i], 2);
}

/* Noise over the whole range overshoots the filters and leaves every choice close. */
static void noise_at_tiny_and_odd_sizes(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1},   {2, 2},   {1, 19},  {300, 1}, {3, 5},
                                        {33, 17}, {16, 16}, {65, 33}, {257, 7}};
    for (size_t i = 0; i < 2 * MIP_COUNT(sizes); i++) {
        const MipShape shape = {test_random(&generator) % TEST_FORMATS, i % 2 ? 8 : 16, sizes[i / 2][0],
                                sizes[i / 2][1]};
        Clip clip = clip_of_scene(&busy, shape, 4);
        for (int j = 0; j < clip.count; j++)
            test_fill_noise(&clip.frames[j].view, &generator);
        assert_equal_output(clip, PICK("preset=fast:scd=none", "scd=none", "preset=best:scd=none"), 2);
    }
}

static void fades_cuts_and_repeats(void **state)
{
    (void)state;
    const Scene fading = {.seed = 2, .pan_x = 3, .fade = 0.25, .bar_width = 5},
                other = {.seed = 3, .pan_y = 4};
    for (int dedupe = 0; dedupe < 2; dedupe++) {
        Clip clip = clip_of_scene(&fading, usual_shape(), 5);
        for (int i = 0; i < 5; i++)
            clip_add(&clip, &other, usual_shape(), i - i % 2);
        assert_equal_output(clip, dedupe ? "dedupe=1" : "preset=best", 2);
    }
}

/* Blocks of 16 and 32 pixels, and on a GPU teams of eight, come only with size. The emulator meets such
 * blocks in the suite `pinned`. */
static void large_pictures(void **state)
{
    (void)state;
    const Scene scene = {.seed = 4,
                         .pan_x = 21.4,
                         .pan_y = 6,
                         .text_stroke = 2,
                         .bar_width = 9,
                         .ball_size = 14,
                         .ball_x = 200,
                         .ball_y = 100,
                         .ball_speed_x = -9,
                         .ball_speed_y = 17,
                         .ball_level = 250};
    if (test_backend() == TEST_EMULATED) {
        assert_equal_output(clip_of_scene(&scene, yuv420(424, 320), 2), "preset=fast", 2);
        return;
    }
    assert_equal_output(clip_of_scene(&scene, (MipShape){MOTIONINTERP_FORMAT_NV12, 10, 1500, 1443}, 2), "",
                        2);
    if (test_backend() == TEST_CPU) {
        assert_equal_output(clip_of_scene(&scene, yuv420(730, 722), 2), "preset=fast", 2);
        return;
    }
    for (size_t i = 0; i < MIP_COUNT(presets); i++)
        assert_equal_output(clip_of_scene(&scene, yuv420(1280, 722), 4), presets[i], 2);
    assert_equal_output(clip_of_scene(&scene, yuv420(853, 479), 3), "", 2);
    assert_equal_output(clip_of_scene(&scene, yuv420(MOTIONINTERP_MAX_SIDE, 50), 2), "", 2);
    assert_equal_output(clip_of_scene(&scene, yuv420(50, MOTIONINTERP_MAX_SIDE), 2), "", 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest equality[] = {
        cmocka_unit_test(each_preset),
        cmocka_unit_test(each_format_and_depth),
        cmocka_unit_test(each_search_with_random_options),
        cmocka_unit_test(each_mode_of_the_presets_search),
        cmocka_unit_test(noise_at_tiny_and_odd_sizes),
        cmocka_unit_test(fades_cuts_and_repeats),
        cmocka_unit_test(large_pictures),
    };
    return RUN_SUITE(equality, argc, argv);
}

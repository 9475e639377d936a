/* Every backend fills with the bytes of scalar C, in any order, and those bytes do not change unnoticed. */
#include <inttypes.h>
#include <stdlib.h>

#include "tests/deinterlace/filler/filling.h"

static TestRandom generator = {17};

static const Scene busy = {.seed = 1,
                           .grain = 1.5,
                           .pan_x = 2.3,
                           .pan_y = -0.7,
                           .acceleration_x = 0.4,
                           .text_stroke = 1,
                           .bar_height = 4,
                           .figure = {14, 11, 30, 14, -4, 1.5, .level = 170, .contrast = 60}};

/* Takes the clip over. Returns the hash of the frames. */
static uint64_t assert_equal_fills(Clip truth, MotioninterpPreset preset, int first_parity)
{
    Clip expected = clip_filled(reference_context(), &truth, (Filling){preset, first_parity});
    Clip got = clip_filled(test_context(), &truth, (Filling){preset, first_parity, .random = &generator});
    uint64_t hash = 0;
    for (int i = 0; i < truth.count; i++) {
        const MotioninterpPicture *view = &got.frames[i].view;
        if (!test_pictures_equal(&got.frames[i], &expected.frames[i]))
            fail_msg("field %d of %ux%u %s at %u bits, preset %d", i, view->width, view->height,
                     motioninterp_format_name(view->format), view->depth, preset);
        hash = test_hash_picture(hash, view);
    }
    clip_destroy(&got);
    clip_destroy(&expected);
    clip_destroy(&truth);
    return hash;
}

/* More fields than the filler keeps, and a cut. */
static void the_picture_is_pinned(void **state)
{
    (void)state;
    static const uint64_t pinned[PRESET_COUNT] = {0xe39e494f94267a97, 0x9a5eb30fe0452b7a};
    uint64_t hashes[PRESET_COUNT];
    for (int i = 0; i < PRESET_COUNT; i++) {
        const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 70, 50};
        Clip clip = clip_of_scene(&busy, shape, 7);
        for (int time = 0; time < 4; time++)
            clip_add(&clip, &(Scene){.seed = 2, .pan_y = 1.25}, shape, time);
        hashes[i] = assert_equal_fills(clip, fill_presets[i], 0);
    }
    if (hashes[0] != pinned[0] || hashes[1] != pinned[1])
        fail_msg("the hashes are {0x%016" PRIx64 ", 0x%016" PRIx64 "}", hashes[0], hashes[1]);
}

static void each_format_and_depth(void **state)
{
    (void)state;
    static const uint32_t deep[] = {10, 16, 12, 9, 14};
    for (uint32_t format = 0; motioninterp_format_name(format); format++) {
        for (uint32_t i = 0; i < 2; i++) {
            const MipShape shape = {format, i ? deep[format % MIP_COUNT(deep)] : 8, 27, 13};
            assert_equal_fills(clip_of_scene(&busy, shape, 3), fill_presets[(format + i) % 2],
                               (int)format / 2 % 2);
        }
    }
}

static void tiny_and_odd_sizes(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {2, 2},  {1, 19}, {3, 3},  {8, 8},
                                        {9, 4}, {64, 1}, {65, 5}, {259, 2}};
    for (size_t i = 0; i < MIP_COUNT(sizes); i++) {
        const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, i % 3 ? 8 : 10, sizes[i][0], sizes[i][1]};
        for (int preset = 0; preset < PRESET_COUNT; preset++)
            assert_equal_fills(clip_of_scene(&(Scene){.seed = 3, .pan_x = 1.5}, shape, 3),
                               fill_presets[preset], preset);
    }
}

/* First as a whole, and then but for a ball. */
static void a_picture_that_stands_still(void **state)
{
    (void)state;
    for (int i = 0; i < PRESET_COUNT; i++) {
        const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, i ? 8 : 12, 40, 16};
        const Scene scene = {.seed = 4, .ball_size = 5, .ball_x = 6, .ball_y = 6, .ball_speed_x = 2};
        Clip clip = {0};
        for (int field = 0; field < 7; field++)
            clip_add(&clip, &scene, shape, mip_max(field - 3, 0));
        assert_equal_fills(clip, fill_presets[i], i);
    }
}

/* With cuts forbidden, wild vectors lead far outside, and every sum is as large as it gets. */
static void noise_over_the_whole_range(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * PRESET_COUNT; i++) {
        Clip truth = {0};
        while (truth.count < 5)
            test_fill_noise(
                &clip_add(&truth, &busy, (MipShape){MOTIONINTERP_FORMAT_GRAY, i < 2 ? 8 : 16, 40, 26}, 0)
                     ->view,
                &generator);
        const Filling filling = {fill_presets[i % 2], .forbids_cuts = true};
        Clip expected = clip_filled(reference_context(), &truth, filling),
             got = clip_filled(test_context(), &truth, filling);
        for (int field = 0; field < truth.count; field++)
            assert_true(test_pictures_equal(&got.frames[field], &expected.frames[field]));
        clip_destroy(&got);
        clip_destroy(&expected);
        clip_destroy(&truth);
    }
}

/* There the search ends on a smaller level. */
static void a_large_picture(void **state)
{
    (void)state;
    if (test_backend() != TEST_GPU && !getenv("MOTIONINTERP_TEST_LARGE")) {
        print_message("it runs on a GPU, or with MOTIONINTERP_TEST_LARGE=1\n");
        skip();
    }
    const MipShape shape = {MOTIONINTERP_FORMAT_NV12, 8, 738, 722};
    for (int i = 0; i < PRESET_COUNT; i++)
        assert_equal_fills(clip_of_scene(&busy, shape, 3), fill_presets[i], i);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest filler_equality[] = {
        cmocka_unit_test(the_picture_is_pinned),      cmocka_unit_test(each_format_and_depth),
        cmocka_unit_test(tiny_and_odd_sizes),         cmocka_unit_test(a_picture_that_stands_still),
        cmocka_unit_test(noise_over_the_whole_range), cmocka_unit_test(a_large_picture),
    };
    return RUN_SUITE(filler_equality, argc, argv);
}

/* Pans at the limit of the search, on footage that a codec has damaged. The emulator runs the first case of
 * each kind. */
#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 384, 216};

static void assert_followed(const Scene *scene, const char *settings)
{
    Clip source = clip_of_scene(scene, shape, 3), truth = {0};
    codec_damage_clip(&source, 10);
    Clip result = clip_interpolate(test_context(), &source, settings, 2, NULL);
    for (int i = 1; i < 4; i += 2) {
        assert_int_equal(result.kinds[i], MOTIONINTERP_FRAME_INTERPOLATED);
        assert_true(is_at_least(
            settings, picture_psnr(&result.frames[i], clip_add(&truth, scene, shape, i / 2.0), 0, 40), 37));
    }
    clip_destroy(&result);
    clip_destroy(&truth);
    clip_destroy(&source);
}

static void a_pan_of_a_sixth_of_the_width_is_followed(void **state)
{
    (void)state;
    const Scene pans[] = {
        {.seed = 1, .pan_x = 64, .grain = 4},
        {.seed = 2, .pan_x = -77, .pan_y = 9, .grain = 4},
        {.seed = 3, .pan_y = 64, .grain = 6},
        {.seed = 4, .pan_x = 70, .bar_height = 25, .level = 60, .contrast = 40},
    };
    for (size_t i = 0; i < cases(2 * MIP_COUNT(pans)); i++)
        assert_followed(&pans[i / 2], i % 2 ? "preset=fast" : "preset=balanced");
}

static void published_searches_follow_motion_of_up_to_twice_their_range(void **state)
{
    (void)state;
    static const char *const settings[] = {"me_mode=bidir:search_param=16", "me=esa:search_param=16",
                                           "me=esa:me_mode=bilat:search_param=16", "me=tss:search_param=16",
                                           "me=hexbs:search_param=16"};
    for (size_t i = 0; i < cases(MIP_COUNT(settings)); i++)
        assert_followed(&(Scene){.seed = 5, .pan_x = 27, .pan_y = -18, .grain = 4}, settings[i]);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest pans[] = {
        cmocka_unit_test(a_pan_of_a_sixth_of_the_width_is_followed),
        cmocka_unit_test(published_searches_follow_motion_of_up_to_twice_their_range),
    };
    return RUN_SUITE(pans, argc, argv);
}

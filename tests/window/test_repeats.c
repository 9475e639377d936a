/* What `dedupe` takes for a repeat, on footage that a codec has damaged. The emulator runs the first case of
 * each kind. */
#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

enum { WIDTH = 160, HEIGHT = 96 };

static const MipShape shapes[] = {
    {MOTIONINTERP_FORMAT_YUVA420, 8, WIDTH, HEIGHT}, {MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT},
    {MOTIONINTERP_FORMAT_NV12, 10, WIDTH, HEIGHT},   {MOTIONINTERP_FORMAT_RGB, 8, WIDTH, HEIGHT},
    {MOTIONINTERP_FORMAT_BGRA, 16, WIDTH, HEIGHT},
};

static unsigned dropped_after_coding(Clip source)
{
    codec_damage_clip(&source, 5);
    return clip_dropped_frames(test_context(), source);
}

static Clip pan_through(const double *places, size_t count, MipShape shape, int noise)
{
    Clip source = {0};
    for (size_t i = 0; i < count; i++)
        clip_add(&source, &(Scene){.seed = 1, .pan_x = 1, .noise = noise}, shape, places[i]);
    return source;
}

static void noisy_repeats_are_found(void **state)
{
    (void)state;
    static const double places[] = {0, 0, 3, 3, 3, 6, 9, 9, 12};
    for (size_t i = 0; i < cases(MIP_COUNT(shapes)); i++)
        assert_int_equal(dropped_after_coding(pan_through(places, MIP_COUNT(places), shapes[i], 2)),
                         1 << 1 | 1 << 3 | 1 << 4 | 1 << 7);
}

static void a_change_of_colour_or_alpha_is_no_repeat(void **state)
{
    (void)state;
    static const double places[] = {0, 0, 4};
    for (size_t i = 0; i < cases(MIP_COUNT(shapes)); i++) {
        /* Luma hardly shows the third component: V, or blue. */
        for (int c = 2; c < mip_format(shapes[i].format)->component_count; c++) {
            Clip source = pan_through(places, MIP_COUNT(places), shapes[i], 2);
            const MotioninterpPicture *changed = &source.frames[1].view;
            for (int n = 0; n < 8 * 8; n++)
                test_set_sample(changed, c, 20 + n % 8, 20 + n / 8, 0);
            assert_int_equal(dropped_after_coding(source), 0);
        }
    }
}

/* A camera that comes almost to rest, and sets off again. */
static void very_slow_motion_is_no_repeat(void **state)
{
    (void)state;
    static const double places[] = {0, 2, 2.3, 2.6, 5, 5.3, 8};
    for (size_t i = 0; i < cases(MIP_COUNT(shapes)); i++)
        assert_int_equal(dropped_after_coding(pan_through(places, MIP_COUNT(places), shapes[i], 0)), 0);
}

/* Its steps lie on both sides of what passes for noise. */
static void a_slow_fade_is_no_repeat(void **state)
{
    (void)state;
    static const double levels[] = {100, 101.3, 103.1, 104.4, 106.2};
    Clip source = {0};
    for (size_t i = 0; i < MIP_COUNT(levels); i++)
        clip_add(&source, &(Scene){.seed = 2, .level = levels[i], .contrast = 60}, shapes[1], 0);
    assert_int_equal(dropped_after_coding(source), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest repeats[] = {
        cmocka_unit_test(noisy_repeats_are_found),
        cmocka_unit_test(a_change_of_colour_or_alpha_is_no_repeat),
        cmocka_unit_test(very_slow_motion_is_no_repeat),
        cmocka_unit_test(a_slow_fade_is_no_repeat),
    };
    return RUN_SUITE(repeats, argc, argv);
}

/* Black bars that a codec has damaged. The emulator runs the first case of each kind. */
#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

enum { WIDTH = 224, HEIGHT = 144, FRAMES = 3, WHITE = 235 };

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT};

static void write_in_lower_bar(const TestPicture *picture)
{
    FOR_EACH_PIXEL (picture) {
        if (y >= HEIGHT - 14 && y < HEIGHT - 5 && x > 40 && x < 180 && x % 7 < 2)
            test_set_sample(&picture->view, 0, x, y, WHITE);
    }
}

/* In the bars there is nothing but the source's ringing, and beside them no black. */
static void assert_no_leak(const Scene *scene, const Clip *source, const TestPicture *got, int pair)
{
    const MipRect active = {scene->bar_width, scene->bar_height, WIDTH - scene->bar_width,
                            HEIGHT - scene->bar_height};
    TestPicture truth = test_picture_host(shape);
    scene_paint(scene, pair + 0.5, &truth.view);
    int wrong = 0;
    FOR_EACH_PIXEL (got) {
        const int twice =
            error_at(got, &source->frames[pair], x, y) + error_at(got, &source->frames[pair + 1], x, y);
        if (mip_contains(active, x, y))
            wrong += mip_abs(error_at(got, &truth, x, y)) > 40;
        else
            assert_in_range(twice, 0, 1);
    }
    assert_in_range(wrong, 0, 10);
    test_picture_destroy(&truth);
}

static void ringing_and_subtitles_do_not_end_a_bar(void **state)
{
    (void)state;
    const struct {
        Scene scene;
        bool subtitle;
    } bars[] = {
        {{.seed = 1, .bar_height = 21, .pan_y = 8, .level = 150, .contrast = 110}, true},
        {{.seed = 2, .bar_height = 19, .pan_y = -10, .level = 150, .contrast = 110}, false},
        {{.seed = 3, .bar_width = 29, .pan_x = 12, .level = 150, .contrast = 110}, false},
        {{.seed = 4, .bar_height = 5, .pan_y = 6, .level = 150, .contrast = 110}, false},
    };
    for (size_t i = 0; i < cases(2 * MIP_COUNT(bars)); i++) {
        Clip source = clip_of_scene(&bars[i / 2].scene, shape, FRAMES);
        for (int n = 0; n < FRAMES && bars[i / 2].subtitle; n++)
            write_in_lower_bar(&source.frames[n]);
        codec_damage_clip(&source, 24);
        Clip result = clip_interpolate(test_context(), &source, i % 2 ? "preset=fast" : "", 2, NULL);
        for (int n = 0; n < FRAMES - 1; n++)
            assert_no_leak(&bars[i / 2].scene, &source, &result.frames[2 * n + 1], n);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* Its lines are mostly black, and a wide lit figure below it has a straight edge. */
static void a_ball_on_a_black_ground_is_in_no_bar(void **state)
{
    (void)state;
    const Scene scene = {
        .level = 16,
        .ball_size = 20,
        .ball_x = 60,
        .ball_y = 16,
        .ball_speed_x = 8,
        .ball_level = 220,
        .figure = {.width = WIDTH, .height = 60, .x = WIDTH / 2.0, .y = 63, .level = 150, .contrast = 60}};
    Clip source = clip_of_scene(&scene, shape, FRAMES), truth = {0};
    codec_damage_clip(&source, 10);
    Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
    clip_add(&truth, &scene, shape, 0.5);
    FOR_EACH_PIXEL (&truth.frames[0])
        assert_in_range(mip_abs(error_at(&result.frames[1], &truth.frames[0], x, y)), 0, 64);
    clip_destroy(&result);
    clip_destroy(&truth);
    clip_destroy(&source);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest bars[] = {
        cmocka_unit_test(ringing_and_subtitles_do_not_end_a_bar),
        cmocka_unit_test(a_ball_on_a_black_ground_is_in_no_bar),
    };
    return RUN_SUITE(bars, argc, argv);
}

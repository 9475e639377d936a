/* Cuts that leave part of the picture as it is, on footage that a codec has damaged. The emulator runs the
 * first case of each kind. */
#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

enum { WIDTH = 320, HEIGHT = 192, FRAMES = 4, CUT_AT = 2, CODEC_STEP = 10 };

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT};
static const char *const presets[] = {"preset=balanced", "preset=fast"};

/* `inner` within the rectangle and `outer` around it. */
static TestPicture *add_inset(Clip *clip, const Scene *outer, const Scene *inner, MipRect rect, double time)
{
    TestPicture *picture = clip_add(clip, outer, shape, time), inset = test_picture_host(shape);
    scene_paint(inner, time, &inset.view);
    FOR_EACH_PIXEL (picture) {
        for (int c = 0; c < 3 && mip_contains(rect, x, y); c++)
            test_set_sample(&picture->view, c, x >> !!c, y >> !!c,
                            test_sample(&inset.view, c, x >> !!c, y >> !!c));
    }
    test_picture_destroy(&inset);
    return picture;
}

static Scene shot(int seed)
{
    return (Scene){.seed = seed, .pan_x = -3, .pan_y = 1, .grain = 4};
}

static Clip with_cut_in(const Scene *outer, MipRect rect, int seed)
{
    Clip source = {0};
    for (int i = 0; i < FRAMES; i++) {
        const Scene inner = shot(seed + (i >= CUT_AT));
        add_inset(&source, outer, &inner, rect, i);
    }
    codec_damage_clip(&source, CODEC_STEP);
    return source;
}

static bool are_equal_in(const TestPicture *a, const TestPicture *b, MipRect rect)
{
    bool equal = true;
    FOR_EACH_PIXEL (a) {
        for (int c = 0; c < 3 && mip_contains(rect, x & ~1, y & ~1); c++)
            equal &= test_sample(&a->view, c, x >> !!c, y >> !!c) ==
                         test_sample(&b->view, c, x >> !!c, y >> !!c) ||
                     !mip_contains(rect, x, y);
    }
    return equal;
}

static void a_cut_behind_a_banner_is_a_cut(void **state)
{
    (void)state;
    static const MipRect shown[] = {{0, 0, WIDTH, 139}, {0, 21, 277, HEIGHT - 30}};
    const Scene banner = {.seed = 1, .text_stroke = 3, .level = 70, .contrast = 60};
    for (size_t i = 0; i < cases(2 * MIP_COUNT(shown)); i++) {
        Clip source = with_cut_in(&banner, shown[i / 2], 10 + 2 * (int)i);
        Clip result = clip_interpolate(test_context(), &source, presets[i % 2], 2, NULL);
        for (int n = 1; n < FRAMES; n++)
            assert_int_equal(result.kinds[2 * n - 1] == MOTIONINTERP_FRAME_HELD_AT_CUT, n == CUT_AT);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* Of the pixels away from the rectangle and the border, those within 16 levels of the truth. */
static double share_right_around(const TestPicture *got, const TestPicture *truth, MipRect rect)
{
    const MipRect near = {rect.left - BORDER, rect.top - BORDER, rect.right + BORDER, rect.bottom + BORDER};
    double right = 0, count = 0;
    FOR_EACH_PIXEL (got) {
        const bool counts = is_inside(shape, x, y, BORDER) && !mip_contains(near, x, y);
        right += counts && mip_abs(error_at(got, truth, x, y)) <= 16;
        count += counts;
    }
    return right / count;
}

static void an_inset_cuts_while_its_surroundings_go_on(void **state)
{
    (void)state;
    static const struct {
        MipRect rect;
        double pan;
    } insets[] = {{{171, 23, 291, 95}, 9},
                  {{37, 90, 144, 161}, 0},
                  {{WIDTH / 2, 0, WIDTH, HEIGHT}, -7},
                  {{0, 110, 130, HEIGHT}, 6}};
    for (size_t i = 0; i < cases(2 * MIP_COUNT(insets)); i++) {
        const Scene outer = {.seed = 2, .pan_x = insets[i / 2].pan, .grain = 4};
        const MipRect rect = insets[i / 2].rect;
        Clip source = with_cut_in(&outer, rect, 20 + 2 * (int)i), truth = {0};
        Clip result = clip_interpolate(test_context(), &source, presets[i % 2], 3, NULL);
        for (int n = 1; n < 3 * (FRAMES - 1); n++) {
            if (n % 3 == 0)
                continue;
            assert_int_equal(result.kinds[n], MOTIONINTERP_FRAME_INTERPOLATED);
            assert_int_equal(are_equal_in(&result.frames[n], &source.frames[(n + 1) / 3], rect),
                             n / 3 + 1 == CUT_AT);
            assert_true(is_at_least(
                "the share that is right",
                share_right_around(&result.frames[n], clip_add(&truth, &outer, shape, n / 3.0), rect), 0.99));
        }
        clip_destroy(&truth);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* Mixing rounds translucent colours, and the held part must not show that. Its edges split chroma samples. */
static void a_translucent_inset_is_held_exactly(void **state)
{
    (void)state;
    enum { ALPHA = 3, OPACITY = 180 };
    const MipRect rect = {171, 23, 291, 95};
    Clip opaque = with_cut_in(&(Scene){.seed = 2, .pan_x = 9, .grain = 4}, rect, 20), source = {0};
    for (int n = 0; n < FRAMES; n++) {
        const TestPicture *picture =
            clip_add(&source, &(Scene){0}, (MipShape){MOTIONINTERP_FORMAT_YUVA420, 8, WIDTH, HEIGHT}, 0);
        FOR_EACH_PIXEL (picture) {
            for (int c = 0; c < ALPHA; c++)
                test_set_sample(&picture->view, c, x >> !!c, y >> !!c,
                                test_sample(&opaque.frames[n].view, c, x >> !!c, y >> !!c));
            test_set_sample(&picture->view, ALPHA, x, y, OPACITY);
        }
    }
    Clip result = clip_interpolate(test_context(), &source, "", 3, NULL);
    for (int n = 3 * CUT_AT - 2; n < 3 * CUT_AT; n++) {
        assert_int_equal(result.kinds[n], MOTIONINTERP_FRAME_INTERPOLATED);
        assert_true(are_equal_in(&result.frames[n], &source.frames[(n + 1) / 3], rect));
    }
    clip_destroy(&result);
    clip_destroy(&source);
    clip_destroy(&opaque);
}

/* A disc whose texture is new in every frame, like flames or spray. */
static void a_wild_region_without_straight_edges_is_not_held(void **state)
{
    (void)state;
    enum { RADIUS = 55 };
    const MipRect middle = {WIDTH / 2 - 10, HEIGHT / 2 - 10, WIDTH / 2 + 10, HEIGHT / 2 + 10};
    for (size_t i = 0; i < cases(4); i++) {
        Clip source = clip_of_scene(&(Scene){.seed = 3, .pan_x = 2.0 * (double)i}, shape, FRAMES), wild = {0};
        for (int n = 0; n < FRAMES; n++) {
            const TestPicture *texture = clip_add(&wild, &(Scene){.seed = 40 + n}, shape, 0);
            FOR_EACH_PIXEL (texture) {
                if ((x - WIDTH / 2) * (x - WIDTH / 2) + (y - HEIGHT / 2) * (y - HEIGHT / 2) < RADIUS * RADIUS)
                    test_set_sample(&source.frames[n].view, 0, x, y, test_sample(&texture->view, 0, x, y));
            }
        }
        codec_damage_clip(&source, CODEC_STEP);
        Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
        for (int n = 0; n < FRAMES - 1; n++)
            assert_false(are_equal_in(&result.frames[2 * n + 1], &source.frames[n], middle));
        clip_destroy(&result);
        clip_destroy(&wild);
        clip_destroy(&source);
    }
}

/* The noise votes for a cut, and the post's edge is straight. */
static void a_post_before_a_noisy_flat_ground_is_not_held(void **state)
{
    (void)state;
    const Scene scene = {
        .noise = 2,
        .pan_x = -4,
        .grain = 8,
        .level = 128,
        .contrast = 5,
        .figure = {.width = 6, .height = 48, .x = 60, .y = 72, .speed_x = 16, .level = 40, .contrast = 10}};
    Clip source = clip_of_scene(&scene, (MipShape){shape.format, 8, 224, 144}, FRAMES);
    Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
    for (int n = 0; n < FRAMES - 1; n++)
        assert_false(are_equal_in(&result.frames[2 * n + 1], &source.frames[n], (MipRect){180, 60, 200, 80}));
    clip_destroy(&result);
    clip_destroy(&source);
}

static void add_flat_frame(Clip *clip, const int yuv[3], int bar_height)
{
    const TestPicture *picture = clip_add(clip, &(Scene){.bar_height = bar_height}, shape, 0);
    FOR_EACH_PIXEL (picture) {
        for (int c = 0; c < 3 && y >= bar_height && y < HEIGHT - bar_height; c++)
            test_set_sample(&picture->view, c, x >> !!c, y >> !!c, yuv[c]);
    }
    codec_damage(picture, CODEC_STEP);
}

static void a_great_step_between_flat_frames_is_a_cut(void **state)
{
    (void)state;
    static const struct {
        int from[3], to[3], bar_height;
        bool cut;
    } steps[] = {
        {{80, 90, 240}, {80, 100, 70}, 0, true},
        {{16, 128, 128}, {235, 128, 128}, 0, true},
        {{70, 128, 128}, {190, 128, 128}, 22, true},
        {{100, 120, 140}, {125, 110, 150}, 0, false},
    };
    for (size_t i = 0; i < cases(MIP_COUNT(steps)); i++) {
        Clip source = {0};
        add_flat_frame(&source, steps[i].from, steps[i].bar_height);
        add_flat_frame(&source, steps[i].to, steps[i].bar_height);
        Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
        assert_int_equal(result.kinds[1] == MOTIONINTERP_FRAME_HELD_AT_CUT, steps[i].cut);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void a_pan_beyond_the_range_is_no_cut(void **state)
{
    (void)state;
    Clip source = clip_of_scene(&(Scene){.seed = 4, .pan_x = 40, .grain = 5}, shape, 2);
    codec_damage_clip(&source, CODEC_STEP);
    Clip result = clip_interpolate(test_context(), &source, "me=ds:search_param=4", 2, NULL);
    assert_int_equal(result.kinds[1], MOTIONINTERP_FRAME_INTERPOLATED);
    clip_destroy(&result);
    clip_destroy(&source);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cuts[] = {
        cmocka_unit_test(a_cut_behind_a_banner_is_a_cut),
        cmocka_unit_test(an_inset_cuts_while_its_surroundings_go_on),
        cmocka_unit_test(a_translucent_inset_is_held_exactly),
        cmocka_unit_test(a_wild_region_without_straight_edges_is_not_held),
        cmocka_unit_test(a_post_before_a_noisy_flat_ground_is_not_held),
        cmocka_unit_test(a_great_step_between_flat_frames_is_a_cut),
        cmocka_unit_test(a_pan_beyond_the_range_is_no_cut),
    };
    return RUN_SUITE(cuts, argc, argv);
}

/* Shapes on a transparent ground, against the true frames. The emulator runs the first case of each kind. */
#include <math.h>
#include <stdlib.h>

#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

enum { WIDTH = 160, HEIGHT = 96, RADIUS = 27, ALPHA = 3, TEXTURED = -1 };

static const double speed = 11;

static const MipShape shapes[] = {
    {MOTIONINTERP_FORMAT_YUVA420, 8, WIDTH, HEIGHT},          {MOTIONINTERP_FORMAT_RGBA, 8, WIDTH, HEIGHT},
    {MOTIONINTERP_FORMAT_YUVA444, 10, WIDTH, HEIGHT},         {MOTIONINTERP_FORMAT_BGRA, 16, WIDTH, HEIGHT},
    {MOTIONINTERP_FORMAT_YUVA422, 12, WIDTH - 1, HEIGHT - 1},
};

static int full_scale(const TestPicture *picture)
{
    return (1 << picture->view.depth) - 1;
}

static MotioninterpComponent place_of(const TestPicture *picture, int component)
{
    return mip_format(picture->view.format)->components[component];
}

/* Of the sample that covers a pixel, on the 8-bit scale. */
static double level_at(const TestPicture *picture, int component, int x, int y)
{
    const MotioninterpComponent place = place_of(picture, component);
    return 255.0 * test_sample(&picture->view, component, x >> place.shift_x, y >> place.shift_y) /
           full_scale(picture);
}

static void set_level(const TestPicture *picture, int component, int x, int y, double level)
{
    const MotioninterpComponent place = place_of(picture, component);
    test_set_sample(&picture->view, component, x >> place.shift_x, y >> place.shift_y,
                    (int)lround(level * full_scale(picture) / 255));
}

/* A disc of one level in all components, or TEXTURED. Samples that are wholly transparent are 0. */
static TestPicture *add_disc(Clip *clip, MipShape shape, int fill, double time)
{
    const Scene surface = {.seed = 1, .level = 190, .contrast = 50, .grain = 6, .pan_x = speed};
    TestPicture *picture = clip_add(clip, &(Scene){.level = 0.001}, shape, time);
    TestPicture colours = test_picture_host(shape);
    scene_paint(&surface, time, &colours.view);
    FOR_EACH_PIXEL (picture) {
        const double alpha = fmin(fmax(RADIUS - hypot(x - 45 - speed * time, y - 47), 0), 1);
        set_level(picture, ALPHA, x, y, 255 * alpha);
        for (int c = 0; c < ALPHA && alpha > 0; c++)
            set_level(picture, c, x, y, fill == TEXTURED ? level_at(&colours, c, x, y) : fill);
    }
    test_picture_destroy(&colours);
    return picture;
}

typedef double (*Measure)(const TestPicture *got, const TestPicture *truth);

/* The greatest figure among the new frames. */
static double worst_of(MipShape shape, int fill, const char *settings, Measure measure)
{
    enum { FRAMES = 4, FACTOR = 3 };
    Clip source = {0}, truth = {0};
    for (int i = 0; i < FRAMES; i++)
        add_disc(&source, shape, fill, i);
    codec_damage_clip(&source, 4);
    Clip result = clip_interpolate(test_context(), &source, settings, FACTOR, NULL);
    double worst = 0;
    for (int i = 0; i <= (FRAMES - 1) * FACTOR; i++) {
        if (i % FACTOR)
            worst =
                fmax(worst, measure(&result.frames[i], add_disc(&truth, shape, fill, (double)i / FACTOR)));
        else
            assert_true(test_pictures_equal(&result.frames[i], &source.frames[i / FACTOR]));
    }
    clip_destroy(&truth);
    clip_destroy(&result);
    clip_destroy(&source);
    return worst;
}

static double share_of_wrong_alpha(const TestPicture *got, const TestPicture *truth)
{
    int wrong = 0;
    FOR_EACH_PIXEL (got)
        wrong += fabs(level_at(got, ALPHA, x, y) - level_at(truth, ALPHA, x, y)) > 64;
    return wrong / (M_PI * RADIUS * RADIUS);
}

static void a_shape_of_any_colour_moves(void **state)
{
    (void)state;
    static const int fills[] = {0, 255, 128, TEXTURED};
    for (size_t i = 0; i < cases(MIP_COUNT(fills) * MIP_COUNT(shapes)); i++) {
        const double wrong = worst_of(shapes[i % MIP_COUNT(shapes)], fills[i / MIP_COUNT(shapes)],
                                      i % 3 == 2 ? "preset=fast" : "", share_of_wrong_alpha);
        assert_true(is_at_least("the share of right alpha", 1 - wrong, 0.99));
    }
}

/* By how much the rim's mean colour is off, in the worst component. */
static double fringe(const TestPicture *got, const TestPicture *truth)
{
    double worst = 0;
    for (int c = 0; c < ALPHA; c++) {
        double sum = 0, count = 0;
        FOR_EACH_PIXEL (got) {
            const double alpha = level_at(got, ALPHA, x, y);
            if (alpha > 32 && alpha < 224 && level_at(truth, ALPHA, x, y) > 0) {
                sum += level_at(got, c, x, y) - level_at(truth, c, x, y);
                count++;
            }
        }
        require(count > RADIUS);
        worst = fmax(worst, fabs(sum / count));
    }
    return worst;
}

static void the_rim_keeps_the_colour_of_the_shape(void **state)
{
    (void)state;
    for (size_t i = 0; i < cases(2 * MIP_COUNT(shapes)); i++)
        assert_true(is_at_least("minus the fringe",
                                -worst_of(shapes[i / 2], i % 2 ? 230 : TEXTURED, "", fringe), -5));
}

/* Even the colours of transparent pixels. */
static void stills_and_cuts_are_exact(void **state)
{
    (void)state;
    TestRandom random = {5};
    for (size_t i = 0; i < cases(MIP_COUNT(shapes)); i++) {
        Clip source = {0};
        for (int n = 0; n < 3; n++) {
            const Scene shot = {.seed = n / 2, .level = 128, .contrast = 250};
            clip_add(&source, &shot, shapes[i], 0);
        }
        Clip result = clip_interpolate(test_context(), &source, "", 3, &random);
        for (int n = 0; n < result.count; n++)
            assert_true(test_pictures_equal(&result.frames[n], &source.frames[n < 5 ? 0 : 2]));
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void a_shape_fades_into_an_empty_frame_in_its_own_colour(void **state)
{
    (void)state;
    for (size_t i = 0; i < cases(MIP_COUNT(shapes)); i++) {
        Clip source = {0};
        const TestPicture *shown = add_disc(&source, shapes[i], TEXTURED, 0);
        add_disc(&source, shapes[i], TEXTURED, -WIDTH);
        Clip result = clip_interpolate(test_context(), &source, "scd=none", 2, NULL);
        FOR_EACH_PIXEL (shown) {
            assert_true(fabs(level_at(&result.frames[1], ALPHA, x, y) - level_at(shown, ALPHA, x, y) / 2) <
                        1);
            assert_true(level_at(&result.frames[1], 0, x, y) == level_at(shown, 0, x, y));
        }
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void alpha_that_is_full_or_unused_changes_no_colour(void **state)
{
    (void)state;
    static const uint32_t formats[][2] = {{MOTIONINTERP_FORMAT_YUV420, MOTIONINTERP_FORMAT_YUVA420},
                                          {MOTIONINTERP_FORMAT_RGB, MOTIONINTERP_FORMAT_BGRA},
                                          {MOTIONINTERP_FORMAT_YUV444, MOTIONINTERP_FORMAT_YUVA444}};
    const Scene scene = {.seed = 2, .pan_x = 5.3, .pan_y = -1.6, .text_stroke = 1, .bar_height = 5};
    for (uint32_t i = 0; i < cases(2 * MIP_COUNT(formats)); i++) {
        const uint32_t depth = 8 + i / 2 * 4, alpha = i % 2 ? 0 : 255;
        Clip plain = clip_of_scene(&scene, (MipShape){formats[i / 2][0], depth, WIDTH, HEIGHT}, 3);
        Clip source = clip_of_scene(&scene, (MipShape){formats[i / 2][1], depth, WIDTH, HEIGHT}, 3);
        for (int n = 0; n < source.count; n++) {
            FOR_EACH_PIXEL (&source.frames[n])
                set_level(&source.frames[n], ALPHA, x, y, alpha);
        }
        Clip expected = clip_interpolate(reference_context(), &plain, "", 2, NULL);
        Clip got = clip_interpolate(test_context(), &source, "", 2, NULL);
        for (int n = 0; n < got.count; n++) {
            FOR_EACH_PIXEL (&got.frames[n]) {
                for (int c = 0; c <= ALPHA; c++)
                    assert_true(level_at(&got.frames[n], c, x, y) ==
                                (c == ALPHA ? alpha : level_at(&expected.frames[n], c, x, y)));
            }
        }
        clip_destroy(&got);
        clip_destroy(&expected);
        clip_destroy(&source);
        clip_destroy(&plain);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest alpha[] = {
        cmocka_unit_test(a_shape_of_any_colour_moves),
        cmocka_unit_test(the_rim_keeps_the_colour_of_the_shape),
        cmocka_unit_test(stills_and_cuts_are_exact),
        cmocka_unit_test(a_shape_fades_into_an_empty_frame_in_its_own_colour),
        cmocka_unit_test(alpha_that_is_full_or_unused_changes_no_colour),
    };
    return RUN_SUITE(alpha, argc, argv);
}

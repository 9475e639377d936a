/* Motion blur, against the mean light of many true frames. Sources have 25 frames a second. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/interpolate/measures.h"

enum { WIDTH = 128, HEIGHT = 80, BLACK = 16, WHITE = 235, TRUE_FRAMES = 48 };

static Clip blurred(const Clip *source, const char *settings)
{
    return clip_interpolate(test_context(), source, settings, 1, NULL);
}

/* A camera with a gamma of 2.2, whose shutter is open from one time to another. */
static TestPicture true_exposure(const Scene *scene, MipShape shape, double from, double to)
{
    TestPicture picture = test_picture_host(shape);
    double *light = calloc((size_t)shape.width * shape.height, sizeof *light);
    require(light);
    for (int i = 0; i < TRUE_FRAMES; i++) {
        scene_paint(scene, from + (to - from) * (i + 0.5) / TRUE_FRAMES, &picture.view);
        FOR_EACH_PIXEL (&picture)
            light[y * shape.width + x] +=
                pow(fmax(test_sample(&picture.view, 0, x, y) - BLACK, 0), 2.2) / TRUE_FRAMES;
    }
    FOR_EACH_PIXEL (&picture)
        test_set_sample(&picture.view, 0, x, y,
                        BLACK + (int)lround(pow(light[y * shape.width + x], 1 / 2.2)));
    free(light);
    return picture;
}

static void blur_is_that_of_a_camera(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        Scene scene;
        int frame;
        double from, to, least;
    } trials[] = {
        {"shutter=180:fps=10", {.seed = 1, .pan_x = 6, .pan_y = 1}, 1, 1.875, 3.125, 46},
        {"shutter=360", {.seed = 2, .pan_x = -9, .pan_y = 4}, 3, 2.5, 3.5, 46},
        {"shutter=360:fps=5:preset=fast", {.seed = 3, .pan_x = 3, .pan_y = -1}, 1, 2.5, 7.5, 46},
        {"shutter=90:fps=60", {.seed = 4, .pan_x = 12}, 7, 2.8646, 2.9688, 44},
        {"shutter=270:fps=10:preset=best",
         {.seed = 5, .pan_x = 2, .acceleration_x = 1},
         1,
         1.5625,
         3.4375,
         46},
        {"shutter=180:fps=10",
         {.seed = 6, .figure = {30, 36, 30, 40, .speed_x = 7, .level = 190, .contrast = 40}},
         1,
         1.875,
         3.125,
         38},
    };
    const MipShape shape = gray(WIDTH, HEIGHT);
    for (size_t i = 0; i < cases(MIP_COUNT(trials)); i++) {
        Clip source = clip_of_scene(&trials[i].scene, shape, (int)trials[i].to + 3);
        Clip result = blurred(&source, trials[i].settings);
        TestPicture truth = true_exposure(&trials[i].scene, shape, trials[i].from, trials[i].to);
        assert_int_equal(result.kinds[trials[i].frame], MOTIONINTERP_FRAME_BLURRED);
        assert_true(is_at_least(trials[i].settings,
                                picture_psnr(&result.frames[trials[i].frame], &truth, 0, BORDER),
                                trials[i].least));
        test_picture_destroy(&truth);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* A lamp of one pixel that passes with a dark picture leaves an even streak, and no row of dots. */
static void a_fast_point_of_light_leaves_no_steps(void **state)
{
    (void)state;
    static const int speeds[] = {7, 30, 61, 130};
    for (size_t i = 0; i < cases(MIP_COUNT(speeds)); i++) {
        const int speed = speeds[i], width = mip_max(8 * speed, WIDTH), row = HEIGHT / 2;
        const Scene scene = {.seed = 1, .pan_x = speed, .level = 40, .contrast = 24, .grain = 6};
        Clip source = clip_of_scene(&scene, gray((uint32_t)width, (uint32_t)mip_max(HEIGHT, 2 * speed)), 3);
        Clip unlit = blurred(&source, "shutter=360");
        for (int n = 0; n < source.count; n++)
            test_set_sample(&source.frames[n].view, 0, width / 2 + (n - 1) * speed, row, WHITE);
        Clip lit = blurred(&source, "shutter=360");
        const double expected = (WHITE - BLACK) * (WHITE - BLACK) / (double)speed;
        for (int x = width / 2 - speed / 2 + 2; x <= width / 2 + speed / 2 - 2; x++) {
            const double light = pow(test_sample(&lit.frames[1].view, 0, x, row) - BLACK, 2) -
                                 pow(test_sample(&unlit.frames[1].view, 0, x, row) - BLACK, 2);
            /* Sampling between pixels spreads the point, and its square then keeps about four fifths. */
            assert_in_range(lround(100 * light / expected), 55, 110);
        }
        clip_destroy(&lit);
        clip_destroy(&unlit);
        clip_destroy(&source);
    }
}

static void fill(const TestPicture *picture, const int *values)
{
    const MipFormat *format = mip_format(picture->view.format);
    for (int c = 0; c < format->component_count; c++) {
        FOR_EACH_PIXEL (picture)
            test_set_sample(&picture->view, c, x >> format->components[c].shift_x,
                            y >> format->components[c].shift_y, values[c]);
    }
}

/* A long exposure, whose first half sees one colour and whose second the other. */
static void mix_colours(uint32_t format, const int *first, const int *second, int *mixed)
{
    Clip source = clip_of_scene(&(Scene){0}, (MipShape){format, 8, 4, 2}, 60);
    for (int n = 0; n < source.count; n++)
        fill(&source.frames[n], n < source.count / 2 ? first : second);
    Clip result = blurred(&source, "mi_mode=dup:scd=none:shutter=360:fps=50/59");
    for (int c = 0; c < mip_format(format)->component_count; c++)
        mixed[c] = test_sample(&result.frames[1].view, c, 1, 0);
    clip_destroy(&result);
    clip_destroy(&source);
}

static void colours_add_as_light(void **state)
{
    (void)state;
    static const struct {
        uint32_t format;
        int first[4], second[4], mixed[4], slack;
    } trials[] = {
        /* Red and green of BT.709 make a yellow of 71%. */
        {MOTIONINTERP_FORMAT_YUV420, {63, 102, 240}, {173, 42, 26}, {160, 49, 135}, 5},
        {MOTIONINTERP_FORMAT_GRAY, {16}, {235}, {171}, 2},
        {MOTIONINTERP_FORMAT_RGB, {255, 0, 60}, {0, 255, 60}, {180, 180, 60}, 3},
        /* What is transparent gives no light. */
        {MOTIONINTERP_FORMAT_RGBA, {200, 90, 0, 255}, {0, 255, 0, 0}, {200, 90, 0, 128}, 4},
    };
    for (size_t i = 0; i < cases(MIP_COUNT(trials)); i++) {
        int mixed[4] = {0};
        mix_colours(trials[i].format, trials[i].first, trials[i].second, mixed);
        for (int c = 0; c < mip_format(trials[i].format)->component_count; c++)
            assert_in_range(abs(mixed[c] - trials[i].mixed[c]), 0, trials[i].slack);
    }
}

static MipShape nth_shape(uint32_t format, TestRandom *random)
{
    static const uint32_t depths[] = {8, 10, 16};
    return (MipShape){format, depths[format % 3], (uint32_t)test_random_range(random, 1, 40),
                      (uint32_t)test_random_range(random, 1, 30)};
}

/* Noise has every extreme, and colours that no display shows. */
static void what_stands_still_keeps_its_bytes(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (uint32_t format = 1; mip_format(format); format++) {
        Clip source = clip_of_scene(&(Scene){0}, nth_shape(format, &random), 3);
        for (int n = 0; n < source.count; n++)
            test_fill_noise(&source.frames[n].view, &(TestRandom){format});
        Clip result =
            clip_interpolate(test_context(), &source, "shutter=360:fps=20:mi_mode=blend", 1, &random);
        assert_int_equal(result.kinds[1], MOTIONINTERP_FRAME_BLURRED);
        assert_true(test_pictures_equal(&result.frames[1], &source.frames[0]));
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void backends_agree_in_every_format(void **state)
{
    (void)state;
    static const char *const settings[] = {"shutter=200:fps=15", "shutter=360:fps=20:mi_mode=blend:scd=none",
                                           "shutter=100:preset=best", "shutter=180:me_mode=bilat:vsbmc=1"};
    TestRandom random = {2};
    for (uint32_t format = 1; mip_format(format); format++) {
        Clip source = clip_of_scene(&(Scene){.seed = (int)format, .pan_x = 3, .noise = 3},
                                    nth_shape(format, &random), 3);
        for (int n = 0; n < source.count && format % 4 == 1; n++)
            test_fill_noise(&source.frames[n].view, &random);
        Clip expected = clip_interpolate(reference_context(), &source, settings[format % 4], 1, NULL);
        Clip got = clip_interpolate(test_context(), &source, settings[format % 4], 1, &random);
        assert_int_equal(got.count, expected.count);
        for (int n = 0; n < got.count; n++)
            assert_true(test_pictures_equal(&got.frames[n], &expected.frames[n]));
        clip_destroy(&got);
        clip_destroy(&expected);
        clip_destroy(&source);
    }
}

typedef enum Break { BREAK_CUT, BREAK_GAP, BREAK_INSET } Break;

/* A dark shot, and from frame 3 on a bright one: everywhere, or on the right of a picture that goes on. */
static Clip two_shots(Break kind, MipShape shape)
{
    const Scene dark = {.seed = 1, .pan_x = 3, .level = 60, .contrast = 34},
                bright = {.seed = 2, .pan_y = 2, .level = 190, .contrast = 34};
    Clip clip = clip_of_scene(&dark, shape, 6);
    TestPicture other = test_picture_host(shape);
    for (int n = 3; n < clip.count; n++) {
        scene_paint(&bright, n, &other.view);
        clip.timestamps[n] += kind == BREAK_GAP;
        FOR_EACH_PIXEL (&other) {
            if (kind != BREAK_INSET || x >= (int)shape.width / 2)
                test_set_sample(&clip.frames[n].view, 0, x, y, test_sample(&other.view, 0, x, y));
        }
    }
    test_picture_destroy(&other);
    return clip;
}

static void no_exposure_has_two_shots(void **state)
{
    (void)state;
    static const char *const settings[] = {"shutter=360:fps=9", "shutter=360:fps=11", "shutter=360:fps=40"};
    const MipShape shape = gray(2 * WIDTH, 2 * HEIGHT);
    static const double rates[] = {9, 11, 40};
    for (size_t i = 0; i < cases(3 * MIP_COUNT(settings)); i++) {
        const Break kind = (Break)(i / 3);
        char text[64];
        (void)snprintf(text, sizeof text, "%s%s", settings[i % 3],
                       kind == BREAK_GAP ? ":max_gap=0.06:scd=none" : "");
        Clip source = two_shots(kind, shape), result = blurred(&source, text);
        for (int n = 0; n < result.count; n++) {
            const double time = n * 25 / rates[i % 3];
            const bool is_bright = kind == BREAK_GAP ? time >= 4 : time > 2.5;
            FOR_EACH_PIXEL (&result.frames[n]) {
                if (x >= WIDTH + BORDER)
                    assert_in_range(test_sample(&result.frames[n].view, 0, x, y), is_bright ? 150 : 20,
                                    is_bright ? 230 : 100);
            }
        }
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* The display of a game stays readable while the view turns. */
static void text_that_stands_still_stays_sharp(void **state)
{
    (void)state;
    const Scene scene = {.seed = 7, .pan_x = 8, .text_stroke = 2};
    const MipShape shape = gray(WIDTH + 64, HEIGHT + 16);
    Clip source = clip_of_scene(&scene, shape, 5), result = blurred(&source, "shutter=180:fps=10");
    int strokes = 0, spoilt = 0;
    FOR_EACH_PIXEL (&result.frames[1]) {
        strokes += scene_has_text(&scene, shape, x, y);
        spoilt +=
            scene_has_text(&scene, shape, x, y) && error_at(&result.frames[1], &source.frames[0], x, y) > 12;
    }
    assert_true(strokes > 100 && 50 * spoilt < strokes);
    clip_destroy(&result);
    clip_destroy(&source);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest shutter[] = {
        cmocka_unit_test(blur_is_that_of_a_camera),
        cmocka_unit_test(a_fast_point_of_light_leaves_no_steps),
        cmocka_unit_test(colours_add_as_light),
        cmocka_unit_test(what_stands_still_keeps_its_bytes),
        cmocka_unit_test(backends_agree_in_every_format),
        cmocka_unit_test(no_exposure_has_two_shots),
        cmocka_unit_test(text_that_stands_still_stays_sharp),
    };
    return RUN_SUITE(shutter, argc, argv);
}

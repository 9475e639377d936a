/* Things that stand still or scroll over a moving picture, in colour and after a codec's damage. */
#include "tests/interpolate/graphics.h"
#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

#include <stdlib.h>

enum { WIDTH = 256, HEIGHT = 144, SOURCE_FRAMES = 4, CODEC_STEP = 10, WRONG_LEVELS = 24, MARGIN = 12 };

#define WHITE .red = 255, .green = 255, .blue = 255
#define RED .red = 230, .green = 30, .blue = 30
#define YELLOW .red = 255, .green = 230
#define CYAN .red = 40, .green = 200, .blue = 255
#define SUBTITLE .x = 40, .y = 112, .size = 13, .stroke = 2, .letters = 15, .lines = 1
#define LOGO .x = 60, .y = 24, .size = 28, .stroke = 4, .letters = 5, .lines = 1
#define CREDITS .x = 70, .y = 44, .size = 12, .stroke = 2, .letters = 11, .lines = 4

typedef struct Trial {
    const char *name;
    Scene scene;
    Graphic graphic;
    /* Percentages of wrong pixels: of the graphic's, and of the others within MARGIN of it. */
    double most_wrong, most_wrong_around;
    int factor;           /* 0 means 2 */
    MipShape shape;       /* without a width, 8-bit 4:2:0 of WIDTH by HEIGHT */
    const char *settings; /* NULL for the defaults */
} Trial;

static MipShape shape_of(const Trial *trial)
{
    return trial->shape.width ? trial->shape : (MipShape){MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT};
}

static const TestPicture *add_frame(Clip *clip, const Trial *trial, double time)
{
    const TestPicture *frame = clip_add(clip, &trial->scene, shape_of(trial), time);
    graphic_paint(&trial->graphic, time, &frame->view);
    return frame;
}

static Clip damaged_source(const Trial *trial)
{
    Clip source = {0};
    for (int time = 0; time < SOURCE_FRAMES; time++)
        add_frame(&source, trial, time);
    codec_damage_clip(&source, CODEC_STEP);
    return source;
}

/* In any colour component. */
static bool is_wrong(const TestPicture *got, const TestPicture *truth, int x, int y)
{
    const MipFormat *format = mip_format(got->view.format);
    bool wrong = false;
    for (int c = 0; c < mip_min(format->component_count, 3); c++) {
        const int column = x >> format->components[c].shift_x, row = y >> format->components[c].shift_y;
        wrong |= abs(test_sample(&got->view, c, column, row) - test_sample(&truth->view, c, column, row)) >
                 WRONG_LEVELS << (got->view.depth - 8);
    }
    return wrong;
}

static bool passes(const Trial *trial)
{
    const int factor = trial->factor ? trial->factor : 2;
    Clip source = damaged_source(trial), truths = {0};
    Clip result =
        clip_interpolate(test_context(), &source, trial->settings ? trial->settings : "", factor, NULL);
    double wrong[2] = {0}, all[2] = {0};
    for (int i = 1; i < (SOURCE_FRAMES - 1) * factor; i++) {
        if (i % factor == 0)
            continue;
        const double time = (double)i / factor;
        const TestPicture *truth = add_frame(&truths, trial, time);
        FOR_EACH_PIXEL (truth) {
            if (!graphic_is_near(&trial->graphic, x, y, time, MARGIN))
                continue;
            const bool around = graphic_coverage(&trial->graphic, x, y, time) <= 0.8;
            wrong[around] += is_wrong(&result.frames[i], truth, x, y);
            all[around]++;
        }
    }
    clip_destroy(&truths);
    clip_destroy(&result);
    clip_destroy(&source);
    const double on = 100 * wrong[0] / all[0], around = 100 * wrong[1] / all[1];
    const bool good = on <= trial->most_wrong && around <= trial->most_wrong_around;
    if (!good)
        print_error("%s: %.1f%% of it and %.1f%% around it are wrong\n", trial->name, on, around);
    return good;
}

/* Names every trial that falls short. The emulator runs the first. */
static void run_trials(const Trial *trials, size_t count)
{
    bool all_pass = true;
    for (size_t i = 0; i < cases(count); i++)
        all_pass &= passes(&trials[i]);
    assert_true(all_pass);
}

static void coloured_text_stays_put(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"red", {.seed = 1, .pan_x = -22, .pan_y = -2}, {SUBTITLE, RED}, 5, 3},
        {"yellow, in thirds", {.seed = 2, .pan_x = 17.3, .pan_y = 1.4}, {SUBTITLE, YELLOW}, 5, 3, 3},
        {"cyan over a tilt", {.seed = 3, .pan_y = -9, .grain = 5}, {SUBTITLE, CYAN}, 5, 3},
        {"over a slow pan", {.seed = 4, .pan_x = 3.5}, {SUBTITLE, YELLOW}, 5, 3},
        {"of the picture's own luma",
         {.seed = 5, .pan_x = 14, .level = 105, .contrast = 30},
         {SUBTITLE, RED},
         5,
         3},
        {"with an outline", {.seed = 6, .pan_x = 15, .pan_y = 3}, {SUBTITLE, YELLOW, .outline = 1.5}, 8, 16},
        {"in RGB",
         {.seed = 7, .pan_x = 18},
         {SUBTITLE, RED},
         8,
         8,
         .shape = {MOTIONINTERP_FORMAT_RGB, 8, WIDTH, HEIGHT}},
        {"in 10 bits",
         {.seed = 8, .pan_x = 18},
         {SUBTITLE, CYAN},
         10,
         8,
         .shape = {MOTIONINTERP_FORMAT_NV12, 10, WIDTH, HEIGHT}},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void crosshairs_and_pointers_stay_whole(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"a green crosshair",
         {.seed = 10, .pan_x = 20, .pan_y = 2},
         {GRAPHIC_CROSSHAIR, 128, 72, 12, 2, .green = 255},
         20,
         2},
        {"a red crosshair",
         {.seed = 11, .pan_x = -8, .pan_y = 5},
         {GRAPHIC_CROSSHAIR, 125, 69, 10, 2, RED},
         10,
         2,
         3},
        {"a pointer",
         {.seed = 12, .pan_x = 12, .pan_y = -4},
         {GRAPHIC_POINTER, 100, 60, 17, 2, 1, WHITE},
         5,
         5},
        {"a pointer at 720 lines",
         {.seed = 13, .pan_x = -26, .grain = 6},
         {GRAPHIC_POINTER, 403, 301, 17, 2, 1, WHITE},
         10,
         12,
         .shape = {MOTIONINTERP_FORMAT_YUV420, 8, 800, 720}},
        {"a pointer with the fast preset",
         {.seed = 14, .pan_x = 12},
         {GRAPHIC_POINTER, 100, 60, 17, 2, 1, WHITE},
         5,
         15,
         .settings = "preset=fast"},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void credits_and_tickers_scroll(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"credits over a pan", {.seed = 20, .pan_x = 12, .pan_y = 2}, {CREDITS, WHITE, .speed_y = -4}, 5, 10},
        {"credits over a still", {.seed = 21}, {CREDITS, WHITE, .speed_y = -6}, 5, 8, 3},
        {"credits by fractions of a pixel",
         {.seed = 22, .pan_x = -9},
         {CREDITS, YELLOW, .speed_y = -2.6},
         10,
         10},
        {"a ticker", {.seed = 23, .pan_x = 7, .pan_y = -3}, {SUBTITLE, WHITE, .speed_x = -8}, 5, 5},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void translucent_logos_stay_put(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"half white", {.seed = 30, .pan_x = -18, .pan_y = -2}, {LOGO, WHITE, .transparency = 0.5}, 15, 8},
        {"half black, in thirds",
         {.seed = 31, .pan_x = 13.4, .pan_y = 3.7},
         {LOGO, .transparency = 0.5},
         15,
         5,
         3},
        {"a third white",
         {.seed = 32, .pan_x = 16, .level = 90, .contrast = 80},
         {LOGO, WHITE, .transparency = 0.67},
         15,
         5},
        {"three quarters white", {.seed = 33, .pan_x = 16}, {LOGO, WHITE, .transparency = 0.25}, 5, 5},
    };
    run_trials(trials, MIP_COUNT(trials));
}

/* The scene beside a large figure stands still while its surroundings move, as an overlay does. */
static MipRect cartoon_at(int speed, int halves)
{
    return (MipRect){50 + speed * halves / 2, 10, 126 + speed * halves / 2, 134};
}

/* Its inside fits the backdrop's motion as well as its own, and has about the backdrop's luma. */
static void no_backdrop_shows_through_a_flat_figure(void **state)
{
    (void)state;
    static const int speeds[] = {16, 0, 8};
    const Scene scene = {.seed = 40, .pan_x = -8, .level = 150, .contrast = 30, .grain = 2};
    for (size_t i = 0; i < cases(MIP_COUNT(speeds)); i++) {
        Clip source = clip_of_scene(&scene, shape_of(&(Trial){0}), SOURCE_FRAMES);
        for (int n = 0; n < source.count; n++)
            cartoon_paint(cartoon_at(speeds[i], 2 * n), 175, &source.frames[n].view);
        codec_damage_clip(&source, CODEC_STEP / 3.0);
        Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
        int wrong = 0;
        for (int n = 1; n < 2 * SOURCE_FRAMES - 1; n += 2) {
            const MipRect place = cartoon_at(speeds[i], n),
                          belly = {place.left + 5, 44, place.right - 5, 129};
            FOR_EACH_PIXEL (&result.frames[n])
                wrong += mip_contains(belly, x, y) &&
                         (abs(test_sample(&result.frames[n].view, 0, x, y) - 175) > 12 ||
                          abs(test_sample(&result.frames[n].view, 1, x / 2, y / 2) - 165) > 12);
        }
        assert_in_range(wrong, 0, 70); /* of 17,000 */
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

static void a_still_scene_is_no_overlay(void **state)
{
    (void)state;
    const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, WIDTH, HEIGHT};
    const Scene scene = {
        .seed = 40, .grain = 5, .figure = {60, 200, 110, 72, .speed_x = 6, .level = 150, .contrast = 80}};
    Clip source = clip_of_scene(&scene, shape, SOURCE_FRAMES);
    codec_damage_clip(&source, CODEC_STEP);
    Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
    const double psnr = picture_psnr(&result.frames[3], clip_add(&source, &scene, shape, 1.5), 0, BORDER);
    assert_true(is_at_least("PSNR", psnr, 40.6));
    clip_destroy(&result);
    clip_destroy(&source);
}

/* Two white shapes that have only a corner in common, as a shirt has on the two sides of a tree. Halfway
 * between them there is nothing in either frame, and the corner alone must not appear there. */
static void a_piece_of_something_is_no_object(void **state)
{
    (void)state;
    const MipShape shape = gray(WIDTH, HEIGHT);
    const Scene scene = {.seed = 50, .level = 80, .contrast = 40};
    for (int take = 0; take < (int)cases(BLOCK); take++) {
        const int left = 96 + take, top = 56 + take * 3 % BLOCK, leap = 28;
        Clip source = clip_of_scene(&scene, shape, 2);
        FOR_EACH_PIXEL (&source.frames[0]) {
            if (mip_contains((MipRect){left, top, left + 6, top + 12}, x, y))
                test_set_sample(&source.frames[0].view, 0, x, y, 240);
            if (mip_contains((MipRect){left + leap, top, left + leap + 6, top + 12}, x, y) ||
                mip_contains((MipRect){left + leap, top - 10, left + leap + 14, top}, x, y))
                test_set_sample(&source.frames[1].view, 0, x, y, 240);
        }
        Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
        int white = 0;
        FOR_EACH_PIXEL (&result.frames[1])
            white +=
                x >= left + 8 && x < left + leap - 2 && test_sample(&result.frames[1].view, 0, x, y) > 220;
        assert_int_equal(white, 0);
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

/* Sizes that cut blocks and runs short, and overlays that reach the edges. */
static void backends_agree_on_overlays(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {.scene = {.seed = 60, .pan_x = 11.3, .pan_y = -2.6},
         .graphic = {.x = 2, .y = 50, .size = 13, .stroke = 2, .letters = 11, .lines = 1, RED},
         .shape = {MOTIONINTERP_FORMAT_YUV420, 8, 133, 67},
         .settings = ""},
        {.scene = {.seed = 61, .pan_x = -9.5, .bar_height = 5},
         .graphic =
             {.x = 30, .y = 8, .size = 12, .stroke = 2, .letters = 7, .lines = 4, YELLOW, .speed_y = -3.4},
         .shape = {MOTIONINTERP_FORMAT_YUVA444, 12, 139, 91},
         .settings = ""},
        {.scene = {.seed = 62, .pan_x = 13},
         .graphic = {.x = 10,
                     .y = 10,
                     .size = 28,
                     .stroke = 4,
                     .letters = 4,
                     .lines = 1,
                     WHITE,
                     .transparency = 0.5},
         .shape = {MOTIONINTERP_FORMAT_YUV411, 16, 125, 61},
         .settings = "vsbmc=1"},
        {.scene = {.seed = 63, .pan_x = 7, .pan_y = 4},
         .graphic =
             {.x = 10, .y = 20, .size = 13, .stroke = 2, .outline = 1.5, .letters = 8, .lines = 1, CYAN},
         .shape = {MOTIONINTERP_FORMAT_RGB, 8, 117, 59},
         .settings = "preset=fast"},
    };
    TestRandom random = {60};
    for (const Trial *trial = trials; trial < trials + MIP_COUNT(trials); trial++) {
        Clip source = damaged_source(trial);
        Clip expected = clip_interpolate(reference_context(), &source, trial->settings, 3, NULL),
             got = clip_interpolate(test_context(), &source, trial->settings, 3, &random);
        assert_int_equal(got.count, expected.count);
        for (int i = 0; i < got.count; i++)
            assert_true(test_pictures_equal(&got.frames[i], &expected.frames[i]));
        clip_destroy(&got);
        clip_destroy(&expected);
        clip_destroy(&source);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest overlays[] = {
        cmocka_unit_test(coloured_text_stays_put),
        cmocka_unit_test(crosshairs_and_pointers_stay_whole),
        cmocka_unit_test(credits_and_tickers_scroll),
        cmocka_unit_test(translucent_logos_stay_put),
        cmocka_unit_test(a_still_scene_is_no_overlay),
        cmocka_unit_test(a_piece_of_something_is_no_object),
        cmocka_unit_test(no_backdrop_shows_through_a_flat_figure),
        cmocka_unit_test(backends_agree_on_overlays),
    };
    return RUN_SUITE(overlays, argc, argv);
}

/* The flow against true motion, and its confidence against its errors. */
#include <math.h>

#include "tests/flow/fields.h"
#include "tests/interpolate/scene.h"

static const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 192, 128};

/* Of the pixels of a field, or of some of them. */
typedef struct Tally {
    double pixels, right, error, confidence;
} Tally;

typedef struct Score {
    Tally all, sure, unsure;
} Score;

static void count(Tally *tally, double error, int confidence)
{
    tally->pixels++;
    tally->right += error < 1;
    tally->error += error;
    tally->confidence += confidence;
}

static void score_pixel(Score *score, const TestField *field, int x, int y, double true_x, double true_y)
{
    const float *v = test_vector_at(field, x, y);
    const double error = hypot(v[0] - true_x, v[1] - true_y);
    const int confidence = test_confidence_at(field, x, y);
    count(&score->all, error, confidence);
    count(confidence >= 224 ? &score->sure : &score->unsure, error, confidence);
}

static void assert_error_below(const char *name, const Score *score, double bound)
{
    const double error = score->all.error / score->all.pixels;
    print_message("%s: %.3f pixels\n", name, error);
    require(error < bound);
}

/* Both directions. */
static Score score_scene(const Scene *scene, MipShape size)
{
    Clip clip = clip_of_scene(scene, size, 2);
    TestFlow flow = test_flow_of(test_context(), clip.frames, NULL);
    Score score = {0};
    for (int time = 0; time < 2; time++) {
        const double sign = time ? -1 : 1;
        for (int y = 0; y < (int)size.height; y++) {
            for (int x = 0; x < (int)size.width; x++) {
                const bool in_front = scene->figure.width > 0 && scene_figure_depth(scene, x, y, time) > 0;
                score_pixel(&score, &flow.fields[time], x, y,
                            sign * (in_front ? scene->figure.speed_x : scene->pan_x),
                            sign * (in_front ? scene->figure.speed_y : scene->pan_y));
            }
        }
    }
    test_flow_destroy(&flow);
    clip_destroy(&clip);
    return score;
}

static void pans_and_figures(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        Scene scene;
        double bound;
    } cases[] = {
        {"still", {.seed = 1}, 1e-9},
        {"creeping", {.seed = 2, .pan_x = 0.15, .pan_y = -0.1}, 0.01},
        {"slow", {.seed = 3, .pan_x = 2.3, .pan_y = 1.6}, 0.01},
        {"fast", {.seed = 4, .pan_x = -21.4, .pan_y = 6.8}, 0.01},
        {"a fence", {.seed = 15, .pan_x = 3.4, .pan_y = 0.5, .fence_period = 12}, 0.04},
        {"soft", {.seed = 5, .pan_x = 3.7, .grain = 12, .noise = 1}, 0.04},
        {"noisy", {.seed = 6, .pan_x = 3.3, .pan_y = -2.5, .noise = 16}, 0.07},
        {"fading", {.seed = 7, .pan_x = -4.6, .pan_y = 1.2, .fade = 0.2}, 0.02},
        {"a figure", {.seed = 8, .pan_x = 1.5, .figure = {60, 50, 90.5, 60.5, -6.3, 3.4, 0, 150, 70}}, 0.16},
        {"a fast figure", {.seed = 9, .figure = {36, 36, 70.5, 60.5, 24, 8, 0, 128, 90}}, 0.32},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const Score score = score_scene(&cases[i].scene, shape);
        assert_error_below(cases[i].name, &score, cases[i].bound);
    }
}

/* More than a third of the picture leaves it, and only the rest can be followed. */
static void a_far_pan(void **state)
{
    (void)state;
    const Score score = score_scene(&(Scene){.seed = 14, .pan_x = 70.5, .grain = 6}, shape);
    require(score.sure.pixels > 0.55 * score.all.pixels);
    require(score.sure.right > 0.999 * score.sure.pixels);
}

/* Its cells are twice as large, and its vectors are scaled. */
static void a_large_picture(void **state)
{
    (void)state;
    const Scene scene = {.seed = 10,
                         .grain = 5,
                         .pan_x = 11.3,
                         .pan_y = -4.7,
                         .figure = {200, 160, 300.5, 400.5, -9, 5.5, 0, 150, 70}};
    const Score score = score_scene(&scene, (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, 720, 720});
    assert_error_below("720 lines", &score, 0.2);
}

typedef struct Warp {
    const char *name;
    double zoom, turn, ripple;
    double shade; /* the share of the light that the later picture lacks at its right edge */
    bool repeats; /* the texture has two waves only */
    double bound;
} Warp;

typedef struct Shift {
    double x, y;
} Shift;

static Shift warp_at(const Warp *warp, int x, int y)
{
    const double u = x - shape.width / 2.0, v = y - shape.height / 2.0;
    return (Shift){2.4 + warp->zoom * u - warp->turn * v + warp->ripple * sin(y / 24.0),
                   -1.3 + warp->zoom * v + warp->turn * u + warp->ripple * cos(x / 30.0)};
}

/* Waves of many lengths and directions, which can be had at any place. */
static double waves(const Warp *warp, double x, double y)
{
    if (warp->repeats)
        return 128 + 40 * sin(0.31 * x) + 40 * sin(0.19 * y);
    double level = 128;
    for (int i = 0; i < 16; i++)
        level += 10 * sin((x * cos(2.4 * i) + y * sin(2.4 * i)) * pow(0.82, i) + i * i);
    return fmin(fmax(level, 0), 255);
}

/* The errors include the pixels that leave the picture. */
static void smooth_motion(void **state)
{
    (void)state;
    static const Warp warps[] = {{"a zoom", .zoom = 0.06, .bound = 0.045},
                                 {"a turn", .turn = 0.08, .bound = 0.045},
                                 {"ripples", .ripple = 1.5, .bound = 0.11},
                                 {"a pattern", .repeats = true, .bound = 0.02},
                                 {"uneven light", .zoom = -0.01, .shade = 0.3, .bound = 0.025}};
    for (const Warp *warp = warps; warp < warps + MIP_COUNT(warps); warp++) {
        TestPicture pictures[] = {test_picture_host(shape), test_picture_host(shape)};
        const int width = (int)shape.width, pixels = width * (int)shape.height;
        for (int i = 0; i < pixels; i++) {
            const int x = i % width, y = i / width;
            const Shift v = warp_at(warp, x, y);
            test_set_sample(&pictures[0].view, 0, x, y, (int)lround(waves(warp, x + v.x, y + v.y)));
            test_set_sample(&pictures[1].view, 0, x, y,
                            (int)lround(waves(warp, x, y) * (1 - warp->shade * x / width)));
        }
        TestFlow flow = test_flow_of(test_context(), pictures, NULL);
        Score score = {0};
        for (int i = 0; i < pixels; i++) {
            const Shift v = warp_at(warp, i % width, i / width);
            score_pixel(&score, &flow.fields[0], i % width, i / width, v.x, v.y);
        }
        assert_error_below(warp->name, &score, warp->bound);
        test_flow_destroy(&flow);
        for (int i = 0; i < 2; i++)
            test_picture_destroy(&pictures[i]);
    }
}

static void confidence_tells_the_wrong_vectors(void **state)
{
    (void)state;
    const Scene scene = {
        .seed = 11, .noise = 3, .pan_x = 3.5, .figure = {30, 70, 90.5, 60.5, -7.3, 4.4, 0, 128, 90, 64}};
    const Score score = score_scene(&scene, shape);
    const double wrong = score.all.pixels - score.all.right;
    print_message("%.0f%% are sure; of the wrong %.1f%%, %.0f%% are unsure\n",
                  100 * score.sure.pixels / score.all.pixels, 100 * wrong / score.all.pixels,
                  100 * (score.unsure.pixels - score.unsure.right) / wrong);
    require(score.sure.pixels > 0.5 * score.all.pixels);
    require(score.unsure.pixels - score.unsure.right > 0.7 * wrong);
}

static void nothing_is_sure_without_evidence(void **state)
{
    (void)state;
    static const Scene pairs[][2] = {{{.seed = 12}, {.seed = 13}}, {{.level = 90}, {.level = 90}}};
    for (size_t i = 0; i < MIP_COUNT(pairs); i++) {
        Clip clip = {0};
        for (int time = 0; time < 2; time++)
            clip_add(&clip, &pairs[i][time], shape, 0);
        TestFlow flow = test_flow_of(test_context(), clip.frames, NULL);
        Score score = {0};
        for (uint32_t n = 0; n < shape.width * shape.height; n++)
            score_pixel(&score, &flow.fields[0], (int)(n % shape.width), (int)(n / shape.width), 0, 0);
        print_message("the mean confidence is %.0f\n", score.all.confidence / score.all.pixels);
        require(score.all.confidence < 64 * score.all.pixels);
        require(score.sure.pixels < 0.02 * score.all.pixels);
        test_flow_destroy(&flow);
        clip_destroy(&clip);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest flow_accuracy[] = {
        cmocka_unit_test(pans_and_figures),
        cmocka_unit_test(a_far_pan),
        cmocka_unit_test(a_large_picture),
        cmocka_unit_test(smooth_motion),
        cmocka_unit_test(confidence_tells_the_wrong_vectors),
        cmocka_unit_test(nothing_is_sure_without_evidence),
    };
    return RUN_SUITE(flow_accuracy, argc, argv);
}

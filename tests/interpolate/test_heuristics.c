/* A scene for each heuristic of the interpolator, on which the picture is clearly worse without it. Each
 * bound lies about halfway between the PSNR with the heuristic and without. The heuristics that bars, fences,
 * balls, text and fades cannot do without are held by test_footage.c. */
#include "tests/interpolate/measures.h"

typedef struct Trial {
    const char *heuristic;
    Region region;
    double least_psnr;    /* the mean over the judged frames of all takes */
    Scene scene;          /* its figure's y counts from the middle row */
    const char *settings; /* NULL for the defaults */
    int outer_pairs;      /* before and after the judged pairs */
    bool between_cuts;    /* the first and the last frame are of another shot */
} Trial;

/* What happens to a figure depends on how it lies on the blocks, so it gets a take for each place in one. */
enum { WIDTH = 224, HEIGHT = 144, JUDGED_PAIRS = 3, TAKES = 3 };

static double psnr_of_take(const Trial *trial, int take)
{
    const MipShape shape = gray(WIDTH, HEIGHT);
    Scene scene = trial->scene;
    scene.seed = 1 + take;
    scene.figure.x += take * 3 % BLOCK;
    scene.figure.y += HEIGHT / 2.0 + take * 5 % BLOCK;
    Clip source = {0};
    const int last = JUDGED_PAIRS + 2 * trial->outer_pairs;
    for (int time = 0; time <= last; time++) {
        const Scene other_shot = {.seed = 100 + take};
        clip_add(&source, trial->between_cuts && (time == 0 || time == last) ? &other_shot : &scene, shape,
                 time);
    }
    Clip result = clip_interpolate(test_context(), &source, trial->settings ? trial->settings : "", 2, NULL);

    scene.noise = scene.text_noise = 0;
    double sum = 0;
    for (int pair = trial->outer_pairs; pair < trial->outer_pairs + JUDGED_PAIRS; pair++) {
        const double time = pair + 0.5;
        sum += region_psnr(trial->region, &scene, &result.frames[2 * pair + 1],
                           clip_add(&source, &scene, shape, time), time);
    }
    clip_destroy(&result);
    clip_destroy(&source);
    return sum / JUDGED_PAIRS;
}

/* Names every heuristic that falls short. The emulator runs the first take of the first trial. */
static void run_trials(const Trial *trials, size_t count)
{
    bool all_pass = true;
    for (const Trial *trial = trials; trial < trials + cases(count); trial++) {
        const int takes = (int)cases(trial->scene.figure.width > 0 ? BLOCK : TAKES);
        double sum = 0;
        for (int take = 0; take < takes; take++)
            sum += psnr_of_take(trial, take);
        all_pass &= is_at_least(trial->heuristic, sum / takes, trial->least_psnr);
    }
    assert_true(all_pass);
}

static bool interior(const Scene *scene, MipShape shape, int x, int y, double time)
{
    (void)scene, (void)time;
    return is_inside(shape, x, y, BORDER);
}

static bool on_figure(const Scene *scene, MipShape shape, int x, int y, double time)
{
    return is_inside(shape, x, y, BORDER) && scene_figure_depth(scene, x + 0.5, y + 0.5, time) > 0;
}

static bool on_text(const Scene *scene, MipShape shape, int x, int y, double time)
{
    (void)time;
    return scene_has_text(scene, shape, x, y);
}

static bool between_strokes(const Scene *scene, MipShape shape, int x, int y, double time)
{
    return scene_in_text_line(scene, shape, x, y) && !on_text(scene, shape, x, y, time);
}

static bool around_text(const Scene *scene, MipShape shape, int x, int y, double time)
{
    return interior(scene, shape, x, y, time) && !scene_in_text_line(scene, shape, x, y);
}

static void bars_and_light_are_told_from_motion(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"a dimmed line at the bars", beside_bars, 32, {.bar_height = 13, .dimmed_lines = 1, .pan_y = -2.6}},
        {"three dimmed lines at the bars",
         beside_bars,
         27,
         {.bar_height = 18, .dimmed_lines = 3, .pan_x = 3, .pan_y = 6}},
        /* Something bright that enters changes the mean and the deviation as a fade would. */
        {"the probe for fades",
         interior,
         52,
         {.pan_x = 16,
          .grain = 30,
          .level = 128,
          .contrast = 60,
          .figure = {.width = 60, .height = 200, .x = -20, .speed_x = 18, .level = 230, .contrast = 20}}},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void the_search_finds_fine_motion(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"the sub-pixel step", interior, 50, {.pan_x = 2.5, .pan_y = 0.6}},
        {"the search on split blocks",
         on_figure,
         25,
         {.pan_x = -2,
          .figure = {.width = 12, .height = 16, .speed_x = 5, .level = 128, .contrast = 90, .pitch = 40}},
         "vsbmc=1"},
        /* The coarse levels see only the posts, and hand their motion down to the faint wall between them. */
        {"zero as a candidate",
         interior,
         38,
         {.noise = 2,
          .level = 128,
          .contrast = 20,
          .figure = {.width = 24,
                     .height = 200,
                     .speed_x = 12,
                     .speed_y = 4,
                     .level = 210,
                     .contrast = 90,
                     .pitch = 70}}},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void thin_things_stay_in_front(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"the gain from marks",
         on_figure,
         33.3,
         {.grain = 8,
          .level = 90,
          .contrast = 5,
          .figure = {.width = 8, .height = 48, .x = 60, .speed_x = 8, .level = 210, .contrast = 10}}},
        {"the worst match wins a cell",
         on_figure,
         20.5,
         {.noise = 2,
          .level = 128,
          .contrast = 20,
          .figure = {.width = 6,
                     .height = 48,
                     .x = 60,
                     .speed_x = 20,
                     .speed_y = 4,
                     .level = 210,
                     .contrast = 90,
                     .pitch = 70}}},
        {"the cost of a guess",
         on_figure,
         20.8,
         {.level = 128,
          .contrast = 20,
          .figure =
              {.width = 6, .height = 90, .x = 60, .speed_x = 18, .level = 40, .contrast = 90, .pitch = 80}}},
        {"the doubt from a block's cost",
         on_figure,
         33.3,
         {.noise = 2,
          .pan_x = -4,
          .grain = 8,
          .level = 128,
          .contrast = 5,
          .figure = {.width = 6, .height = 48, .x = 60, .speed_x = 16, .level = 40, .contrast = 10}}},
        {"the doubt of a lone sample",
         on_figure,
         21,
         {.pan_x = 2,
          .grain = 8,
          .level = 128,
          .contrast = 50,
          .figure =
              {.width = 6, .height = 16, .x = 60, .speed_x = 6, .speed_y = 4, .level = 40, .contrast = 10}}},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void what_blocks_can_follow_stays_whole(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"the doubt from differences",
         on_figure,
         40,
         {.pan_x = 2,
          .figure = {.width = 24, .height = 48, .x = 60, .speed_x = 6, .level = 210, .contrast = 90}}},
        {"the chequer of directions",
         interior,
         34,
         {.pan_x = -8,
          .grain = 8,
          .level = 90,
          .contrast = 50,
          .figure = {.width = 40, .height = 200, .x = 60, .speed_x = 11, .level = 210, .contrast = 40}},
         "preset=fast"},
        {"an object's marks agree",
         on_figure,
         40,
         {.level = 90,
          .contrast = 20,
          .figure = {.width = 24, .height = 16, .x = 60, .speed_x = 4, .level = 210, .contrast = 90}}},
        {"an object stands alone",
         interior,
         54.3,
         {.grain = 8,
          .level = 90,
          .contrast = 5,
          .figure =
              {.width = 16, .height = 24, .x = 60, .speed_x = 4, .speed_y = 4, .level = 40, .contrast = 10}}},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void curves_follow_the_camera_and_objects(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"one-sided acceleration",
         interior,
         41,
         {.pan_x = -4, .acceleration_x = 3},
         "preset=fast",
         .outer_pairs = 1},
        {"the weight of shake",
         interior,
         42,
         {.grain = 4, .shake = 5, .shake_period = 4.5},
         .outer_pairs = 1},
        {"the weight of the trend",
         interior,
         37,
         {.grain = 4, .shake = 4, .shake_period = 3.3},
         "preset=best",
         .outer_pairs = 2},
        {"a block's own acceleration",
         on_figure,
         38,
         {.figure = {.width = 24,
                     .height = 24,
                     .x = 80,
                     .speed_x = -6,
                     .acceleration_x = 3,
                     .level = 140,
                     .contrast = 90}},
         .outer_pairs = 1},
        /* At the outline, the neighbouring pairs show the background's motion. */
        {"the limits of acceleration",
         on_figure,
         48,
         {.pan_x = -12,
          .grain = 8,
          .figure = {.width = 48, .height = 200, .x = 60, .speed_x = 8, .level = 210, .contrast = 40}},
         .outer_pairs = 1},
        {"no curve across a cut", interior, 45, {.pan_x = 3}, .outer_pairs = 1, .between_cuts = true},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void outer_frames_help_only_where_they_fit(void **state)
{
    (void)state;
    static const Trial trials[] = {
        {"outer layers", interior, 39, {.noise = 8, .pan_x = 2.3, .grain = 6}, .outer_pairs = 1},
        {"no outer layers in a fade", interior, 51.5, {.pan_x = 3, .fade = 0.25, .fade_start = 2}},
        {"no outer layers in unsteady motion",
         on_figure,
         43.3,
         {.pan_x = -2,
          .grain = 8,
          .level = 128,
          .contrast = 50,
          .figure = {.width = 48, .height = 90, .x = 30, .speed_x = 24, .level = 210, .contrast = 40}},
         .outer_pairs = 1},
        {"no outer samples from beyond the picture",
         shown_border,
         58,
         {.pan_x = 6, .pan_y = 8},
         .outer_pairs = 1},
    };
    run_trials(trials, MIP_COUNT(trials));
}

static void overlays_keep_to_their_strokes(void **state)
{
    (void)state;
    static const Trial trials[] = {
        /* The pan is one letter a frame, so strokes hide the same background in both frames. */
        {"background that both frames hide",
         between_strokes,
         23,
         {.text_stroke = 2, .pan_x = 16, .level = 80, .contrast = 40}},
        {"an outer frame confirms an overlay",
         around_text,
         37,
         {.text_stroke = 2, .pan_y = 8, .level = 128, .contrast = 130}},
        {"the tolerance at sharp edges",
         on_text,
         36,
         {.text_stroke = 2, .text_noise = 4, .pan_x = 11, .pan_y = 5, .level = 80, .contrast = 40}},
    };
    run_trials(trials, MIP_COUNT(trials));
}

/* As in animation: the curve through the frames around the pause would swing back and forth in it. */
static void a_pause_stays_still(void **state)
{
    (void)state;
    static const int shown[] = {0, 1, 1, 1, 2};
    for (size_t take = 0; take < cases(TAKES); take++) {
        const Scene scene = {.seed = 1 + (int)take, .pan_x = 6, .pan_y = 2};
        Clip source = {0};
        for (size_t i = 0; i < MIP_COUNT(shown); i++)
            clip_add(&source, &scene, gray(96, 64), shown[i]);
        Clip result = clip_interpolate(test_context(), &source, "", 2, NULL);
        assert_true(test_pictures_equal(&result.frames[3], &source.frames[1]));
        assert_true(test_pictures_equal(&result.frames[5], &source.frames[1]));
        clip_destroy(&result);
        clip_destroy(&source);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest heuristics[] = {
        cmocka_unit_test(bars_and_light_are_told_from_motion),
        cmocka_unit_test(the_search_finds_fine_motion),
        cmocka_unit_test(thin_things_stay_in_front),
        cmocka_unit_test(what_blocks_can_follow_stays_whole),
        cmocka_unit_test(curves_follow_the_camera_and_objects),
        cmocka_unit_test(outer_frames_help_only_where_they_fit),
        cmocka_unit_test(overlays_keep_to_their_strokes),
        cmocka_unit_test(a_pause_stays_still),
    };
    return RUN_SUITE(heuristics, argc, argv);
}

/* Each named search visits the points that define it, and the exhaustive one equals brute force. */
#include <stdlib.h>
#include <string.h>

#include "kernels/motion/sums.h"
#include "tests/interpolate/scene.h"

/* The searches run on a bowl with its bottom at `target`, and leave their footprints in `visited`. */
enum { REACH = 32, SIDE = 2 * REACH + 1, STRIDE = 256 };
static bool visited[SIDE][SIDE];
static MipVector target;
static int floor_cost;

static int bowl_sad(MipMatchArea area)
{
    const int offset = (int)(area.b - area.a) + REACH * STRIDE + REACH;
    const MipVector at = {offset % STRIDE - REACH, offset / STRIDE - REACH}, away = mip_subtract(at, target);
    visited[at.y + REACH][at.x + REACH] = true;
    return floor_cost + away.x * away.x + away.y * away.y;
}

#define MIP_MATCH_SAD bowl_sad
#define MIP_MATCH_MOMENTS mip_match_moments
#include "kernels/motion/estimate.h"

static uint8_t plane[STRIDE * STRIDE];

static void run_on_bowl(MipMethod method, int range, MipVector bottom, int least_cost)
{
    memset(visited, 0, sizeof visited);
    target = bottom;
    floor_cost = least_cost;
    MipEstimate search = {
        .item = {.lanes = 1},
        .matcher = {plane, plane, STRIDE, {0, 0, STRIDE, STRIDE}, {100, 100}, 8, 1 << 12},
        .limit = range * MIP_PIXEL,
        .best_score = MIP_NO_SCORE,
    };
    mip_try_list(&search, &(MipVector){0, 0}, 1);
    mip_run_method(&search, method, range);
    assert_int_equal(search.best.x, bottom.x * MIP_PIXEL);
    assert_int_equal(search.best.y, bottom.y * MIP_PIXEL);
}

/* Footprints are drawn with the origin as 'o', and rows separated by '/'. */
static void assert_footprints(const char *drawing)
{
    const int width = (int)strcspn(drawing, "/") + 1, origin = (int)strcspn(drawing, "o");
    bool expected[SIDE][SIDE] = {{false}};
    for (int i = 0; drawing[i]; i++)
        expected[i / width - origin / width + REACH][i % width - origin % width + REACH] =
            drawing[i] == 'x' || drawing[i] == 'o';
    for (int i = 0; i < SIDE * SIDE; i++) {
        if (visited[i / SIDE][i % SIDE] != expected[i / SIDE][i % SIDE])
            fail_msg("(%d, %d) was %s", i % SIDE - REACH, i / SIDE - REACH,
                     visited[i / SIDE][i % SIDE] ? "visited" : "missed");
    }
}

static const MipVector centre = {0, 0};
enum { POOR = 1000 };

static void three_step_halves_its_square(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_TSS, 7, (MipVector){6, 0}, POOR);
    assert_footprints("x...x...x.../"
                      "............/"
                      "......x.x.x./"
                      ".........xxx/"
                      "x...o.x.xxxx/"
                      ".........xxx/"
                      "......x.x.x./"
                      "............/"
                      "x...x...x...");
}

static void logarithmic_search_keeps_its_step_while_it_moves(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_TDLS, 4, (MipVector){4, 0}, POOR);
    assert_footprints("..x.x.x/"
                      ".....xx/"
                      "x.o.xxx/"
                      ".....xx/"
                      "..x.x.x");
}

static void new_three_step_stops_early_near_the_centre(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_NTSS, 7, (MipVector){1, 0}, POOR);
    assert_footprints("x...x...x/"
                      "........./"
                      "........./"
                      "...xxxx../"
                      "x..xoxx.x/"
                      "...xxxx../"
                      "........./"
                      "........./"
                      "x...x...x");
    run_on_bowl(MIP_METHOD_NTSS, 7, (MipVector){-7, 5}, POOR);
}

static void four_step_walks_by_two(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_FSS, 7, (MipVector){2, 0}, POOR);
    assert_footprints("x.x.x.x/"
                      "...xxx./"
                      "x.oxxxx/"
                      "...xxx./"
                      "x.x.x.x");
}

static void diamond_search_goes_from_large_to_small(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_DS, 7, (MipVector){2, 0}, POOR);
    assert_footprints("..x.x../"
                      ".x.xxx./"
                      "x.oxxxx/"
                      ".x.xxx./"
                      "..x.x..");
}

static void hexagon_search_adds_three_points_a_move(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_HEXBS, 7, (MipVector){2, 0}, POOR);
    assert_footprints(".x.x.x./"
                      "....x../"
                      "x.oxxxx/"
                      "....x../"
                      ".x.x.x.");
}

static void zonal_search_descends_unless_its_predictor_is_good(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_EPZS, 7, (MipVector){2, 0}, POOR);
    assert_footprints(".xxx./"
                      "xoxxx/"
                      ".xxx.");
    run_on_bowl(MIP_METHOD_EPZS, 7, centre, 0);
    assert_footprints("o");
}

static void zonal_search_tries_its_spatial_and_temporal_predictors(void **state)
{
    (void)state;
    /* Whole pixels, for the 3x3 blocks around the one that searches. */
    static const int first_pass[9][2] = {{9, 9}, {-2, -2}, {3, -1}, {1, 2}, {-3, 0},
                                         {9, 9}, {9, 9},   {9, 9},  {9, 9}};
    static const int pair_before[9][2] = {{9, 9}, {0, -2}, {9, 9},  {-3, 2}, {2, 1},
                                          {3, 2}, {9, 9},  {-1, 1}, {9, 9}};
    MipMotion fields[3][9];
    for (int i = 0; i < 9; i++) {
        fields[0][i] = mip_motion(mip_times(mip_vector(first_pass[i][0], first_pass[i][1]), MIP_PIXEL), 0);
        fields[1][i] = mip_motion(mip_times(mip_vector(pair_before[i][0], pair_before[i][1]), MIP_PIXEL), 0);
    }
    const MipGrid grid = {.block_shift = 3, .match_side = 8, .columns = 3, .rows = 3};
    const MipSurface surface = {plane, STRIDE, STRIDE, STRIDE};
    MipPairFacts facts = {.active = {0, 0, STRIDE, STRIDE}};
    const MipEstimateArgs args = {.pair = {surface, surface, NULL, &facts, {STRIDE, STRIDE}},
                                  .out = {fields[2], grid},
                                  .radius = 16,
                                  .limit = 16 * MIP_PIXEL,
                                  .method = MIP_METHOD_EPZS,
                                  .spatial = {fields[0], grid},
                                  .temporal = {fields[1], grid}};
    memset(visited, 0, sizeof visited);
    target = mip_vector(1, -1); /* the median of left, top and top right */
    floor_cost = 0;
    mip_pass_named(&args, (MipItem){.x = 1, .y = 1, .lanes = 1});
    assert_int_equal(mip_distance(mip_vector_of(fields[2][4]), mip_times(target, MIP_PIXEL)), 0);
    assert_footprints(".x.x.../"
                      "....x.x/"
                      "x..o.../"
                      "..x..x./"
                      "x...x.x");
}

static void multi_hexagon_has_cross_square_and_rings(void **state)
{
    (void)state;
    run_on_bowl(MIP_METHOD_UMH, 8, centre, POOR);
    assert_footprints("........x......../"
                      "................./"
                      "....x.......x..../"
                      "................./"
                      "x.......x.......x/"
                      "......x...x....../"
                      "x...x.xxxxx.x...x/"
                      "....x.xxxxx.x..../"
                      "x.x.x.xxoxx.x.x.x/"
                      "....x.xxxxx.x..../"
                      "x...x.xxxxx.x...x/"
                      "......x...x....../"
                      "x.......x.......x/"
                      "................./"
                      "....x.......x..../"
                      "................./"
                      "........x........");
}

/* The score of docs/algorithm.md for the first search of a field. */
static int first_score(const Clip *clip, int column, int row, int vx, int vy)
{
    int sum = 0;
    for (int y = 8 * row - 2; y < 8 * row + 10; y++) {
        for (int x = 8 * column - 2; x < 8 * column + 10; x++)
            sum += abs(test_sample(&clip->frames[0].view, 0, x, y) -
                       test_sample(&clip->frames[1].view, 0, x + vx, y + vy));
    }
    const int length = abs(vx) + abs(vy);
    return (sum * (64 * 4096 / 144) >> 12) + (length ? 16 + length : 0);
}

static void exhaustive_search_equals_brute_force(void **state)
{
    (void)state;
    enum { COLUMNS = 9, ROWS = 7, RANGE = 6 };
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 8 * COLUMNS, 8 * ROWS};
    /* Unrelated frames have their best match anywhere. */
    Clip clip = clip_of_scene(&(Scene){.seed = 1, .grain = 0.3, .noise = 60}, shape, 1);
    clip_add(&clip, &(Scene){.seed = 2, .grain = 0.3, .noise = 60}, shape, 0);
    MotioninterpContext *context = test_context();
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = shape.format, .width = shape.width,
                                          .height = shape.height, .preset = MOTIONINTERP_PRESET_FAST,
                                          .me = MOTIONINTERP_ME_ESA, .search_param = RANGE, .levels = 1,
                                          .subpel = 1, .scd = MOTIONINTERP_SCD_NONE);
    MotioninterpInterpolator *interpolator = NULL;
    assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
    TestPicture result = test_picture_host(shape);
    assert_ok(context, motioninterp_interpolator_between(interpolator, &clip.frames[0].view,
                                                         &clip.frames[1].view, 0.5, &result.view));
    MotioninterpBlockMotion blocks[ROWS][COLUMNS];
    MotioninterpMotionField field = {
        .struct_size = sizeof field, .blocks = blocks[0], .capacity = ROWS * COLUMNS};
    assert_ok(context, motioninterp_interpolator_motion(interpolator, &field));

    for (int row = 1; row < ROWS - 1; row++) {
        for (int column = 1; column < COLUMNS - 1; column++) {
            int least = INT32_MAX;
            for (int i = 0; i < (2 * RANGE + 1) * (2 * RANGE + 1); i++)
                least = mip_min(least, first_score(&clip, column, row, i % (2 * RANGE + 1) - RANGE,
                                                   i / (2 * RANGE + 1) - RANGE));
            assert_int_equal(
                first_score(&clip, column, row, blocks[row][column].x / 16, blocks[row][column].y / 16),
                least);
        }
    }
    motioninterp_interpolator_destroy(interpolator);
    test_picture_destroy(&result);
    clip_destroy(&clip);
}

static void every_search_and_mode_follows_a_pan(void **state)
{
    (void)state;
    static const char *const settings[] = {"me=epzs",       "me=esa:search_param=12",
                                           "me=tss",        "me=tdls",
                                           "me=ntss",       "me=fss",
                                           "me=ds",         "me=hexbs",
                                           "me=umh",        "me=umh:levels=1:mb_size=16",
                                           "me_mode=bilat", "me_mode=bilat:vsbmc=1:mc_mode=obmc",
                                           "mb_size=4",     "mb_size=16:vsbmc=1",
                                           "subpel=1"};
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 144, 112};
    const Scene pan = {.seed = 3, .pan_x = 8, .pan_y = -4, .grain = 5};
    Clip source = clip_of_scene(&pan, shape, 3), truth = {0};
    clip_add(&truth, &pan, shape, 1.5);
    for (size_t i = 0; i < (test_backend() == TEST_EMULATED ? 1 : MIP_COUNT(settings)); i++) {
        Clip result = clip_interpolate(test_context(), &source, settings[i], 2, NULL);
        const double psnr = picture_psnr(&result.frames[3], &truth.frames[0], 0, 16);
        if (psnr < 45)
            fail_msg("%.1f dB with %s", psnr, settings[i]);
        clip_destroy(&result);
    }
    clip_destroy(&truth);
    clip_destroy(&source);
}

/* Steps of 12.5, 12.5, 2, 14.5 and 25 percent: a cut needs both the step and its change to reach 10. */
static void frame_difference_finds_cuts_as_ffmpeg_does(void **state)
{
    (void)state;
    static const struct {
        int level;
        bool cut;
    } frames[] = {{40, false}, {72, true}, {104, false}, {109, false}, {146, true}, {210, true}};
    Clip source = {0};
    for (size_t i = 0; i < MIP_COUNT(frames); i++)
        clip_add(&source, &(Scene){.level = frames[i].level},
                 (MipShape){MOTIONINTERP_FORMAT_YUV420, 10, 37, 21}, 0);
    Clip result = clip_interpolate(test_context(), &source, "mi_mode=blend:scd=fdiff", 2, NULL);
    for (size_t i = 1; i < MIP_COUNT(frames); i++)
        assert_int_equal(result.kinds[2 * i - 1] == MOTIONINTERP_FRAME_HELD_AT_CUT, frames[i].cut);
    clip_destroy(&result);
    clip_destroy(&source);
}

static void blend_and_dup_follow_their_formulas(void **state)
{
    (void)state;
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 16, 41, 9};
    Clip source = clip_of_scene(&(Scene){.seed = 4, .pan_x = 9}, shape, 2);
    Clip blended = clip_interpolate(test_context(), &source, "mi_mode=blend:scd=none", 6, NULL);
    Clip duplicated = clip_interpolate(test_context(), &source, "mi_mode=dup:scd=none", 6, NULL);
    for (int i = 1; i < 6; i++) {
        const int a = (1024 * i + 3) / 6;
        assert_true(test_pictures_equal(&duplicated.frames[i], &source.frames[a > 512]));
        for (int j = 0; j < 41 * 9; j++) {
            const int earlier = test_sample(&source.frames[0].view, 0, j % 41, j / 41),
                      later = test_sample(&source.frames[1].view, 0, j % 41, j / 41);
            assert_int_equal(test_sample(&blended.frames[i].view, 0, j % 41, j / 41),
                             ((1024 - a) * earlier + a * later + 512) >> 10);
        }
    }
    clip_destroy(&duplicated);
    clip_destroy(&blended);
    clip_destroy(&source);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest searches[] = {
        cmocka_unit_test(three_step_halves_its_square),
        cmocka_unit_test(logarithmic_search_keeps_its_step_while_it_moves),
        cmocka_unit_test(new_three_step_stops_early_near_the_centre),
        cmocka_unit_test(four_step_walks_by_two),
        cmocka_unit_test(diamond_search_goes_from_large_to_small),
        cmocka_unit_test(hexagon_search_adds_three_points_a_move),
        cmocka_unit_test(zonal_search_descends_unless_its_predictor_is_good),
        cmocka_unit_test(zonal_search_tries_its_spatial_and_temporal_predictors),
        cmocka_unit_test(multi_hexagon_has_cross_square_and_rings),
        cmocka_unit_test(exhaustive_search_equals_brute_force),
        cmocka_unit_test(every_search_and_mode_follows_a_pan),
        cmocka_unit_test(frame_difference_finds_cuts_as_ffmpeg_does),
        cmocka_unit_test(blend_and_dup_follow_their_formulas),
    };
    return RUN_SUITE(searches, argc, argv);
}

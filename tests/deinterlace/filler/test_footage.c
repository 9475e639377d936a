/* What the filler promises of the picture, on generated scenes. */
#include <math.h>

#include "tests/deinterlace/filler/filling.h"

static const MipShape grey = {MOTIONINTERP_FORMAT_GRAY, 8, 96, 64};

static Clip filled(const Clip *truth, int preset)
{
    return clip_filled(test_context(), truth, (Filling){fill_presets[preset]});
}

/* The same field, filled without any other. */
static TestPicture filled_alone(const Clip *truth, int index, int preset)
{
    const Clip single = {.frames = {truth->frames[index]}, .count = 1};
    return clip_filled(test_context(), &single, (Filling){fill_presets[preset], index % 2}).frames[0];
}

static double gain_over_one_field(const Clip *truth, const Clip *got, int index, int preset, int component)
{
    TestPicture alone = filled_alone(truth, index, preset);
    const double gain = picture_psnr(&got->frames[index], &truth->frames[index], component, 6) -
                        picture_psnr(&alone, &truth->frames[index], component, 6);
    test_picture_destroy(&alone);
    return gain;
}

static int worst_error(const TestPicture *a, const TestPicture *b, MipRect area)
{
    int worst = 0;
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++)
            worst = mip_max(worst, mip_abs(test_sample(&a->view, 0, x, y) - test_sample(&b->view, 0, x, y)));
    }
    return worst;
}

static void add_still_noise(Clip *clip, MipShape shape, uint64_t seed, int count)
{
    for (int i = 0; i < count; i++)
        test_fill_noise(&clip_add(clip, &(Scene){0}, shape, 0)->view, &(TestRandom){seed});
}

/* Takes the clip over. */
static void assert_exact(Clip truth, int preset)
{
    Clip got = filled(&truth, preset);
    for (int i = 0; i < truth.count; i++)
        assert_true(test_pictures_equal(&got.frames[i], &truth.frames[i]));
    clip_destroy(&got);
    clip_destroy(&truth);
}

/* The fields of noise have nothing in common, so each pair looks like a cut. */
static void a_still_picture_comes_back_exactly(void **state)
{
    (void)state;
    static const MipShape shapes[] = {{MOTIONINTERP_FORMAT_YUV420, 8, 53, 51},
                                      {MOTIONINTERP_FORMAT_RGBA, 16, 18, 10},
                                      {MOTIONINTERP_FORMAT_NV12, 10, 5, 2}};
    for (int i = 0; i < PRESET_COUNT * (int)MIP_COUNT(shapes); i++) {
        Clip truth = {0};
        add_still_noise(&truth, shapes[i / 2], 5, 4 + i % 2);
        assert_exact(truth, i % 2);
    }
}

static void stills_are_exact_on_both_sides_of_a_cut(void **state)
{
    (void)state;
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        Clip truth = clip_of_scene(&(Scene){.seed = 1, .text_stroke = 1}, grey, 4 + preset);
        for (int i = 0; i < 4; i++)
            clip_add(&truth, &(Scene){.seed = 2}, grey, 0);
        assert_exact(truth, preset);
    }
}

static void nothing_crosses_a_cut(void **state)
{
    (void)state;
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        Clip shots[2], joined = {0};
        for (int i = 0; i < 2; i++) {
            shots[i] = clip_of_scene(&(Scene){.seed = 1 + i, .pan_x = 1.5, .pan_y = 0.5 - i}, grey, 4);
            for (int field = 0; field < shots[i].count; field++)
                joined.frames[joined.count++] = shots[i].frames[field];
        }
        Clip got = filled(&joined, preset);
        Clip forbidden =
            clip_filled(test_context(), &joined, (Filling){fill_presets[preset], .forbids_cuts = true});
        for (int i = 0; i < 2; i++) {
            Clip apart = filled(&shots[i], preset);
            for (int field = 0; field < apart.count; field++)
                assert_true(test_pictures_equal(&got.frames[4 * i + field], &apart.frames[field]));
            clip_destroy(&apart);
            /* With the cut forbidden the other shot is looked at, but hardly used. */
            const TestPicture *field = &forbidden.frames[3 + i];
            assert_true(test_hash_picture(0, &field->view) != test_hash_picture(0, &got.frames[3 + i].view));
            assert_true(gain_over_one_field(&joined, &forbidden, 3 + i, preset, 0) > 0);
        }
        clip_destroy(&forbidden);
        clip_destroy(&got);
        clip_destroy(&joined);
    }
}

/* The two takes differ in the shot that the inset cuts to. */
static void nothing_crosses_the_cut_of_an_inset(void **state)
{
    (void)state;
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 320, 180};
    const MipRect inset = {171, 23, 291, 95}, inside = {184, 32, 280, 88};
    Clip got[2];
    for (int take = 0; take < 2; take++) {
        Clip truth = clip_of_scene(&(Scene){.seed = 2, .grain = 4, .pan_x = 9}, shape, 3), inner = {0};
        for (int field = 0; field < truth.count; field++) {
            const Scene shot = {.seed = field < 2 ? 20 : 21 + take, .grain = 4, .pan_x = -3};
            const TestPicture *from = clip_add(&inner, &shot, shape, field);
            for (int y = inset.top; y < inset.bottom; y++) {
                for (int x = inset.left; x < inset.right; x++)
                    test_set_sample(&truth.frames[field].view, 0, x, y, test_sample(&from->view, 0, x, y));
            }
        }
        got[take] = filled(&truth, 0);
        clip_destroy(&inner);
        clip_destroy(&truth);
    }
    assert_int_equal(worst_error(&got[0].frames[1], &got[1].frames[1], inside), 0);
    clip_destroy(&got[0]);
    clip_destroy(&got[1]);
}

static void motion_brings_back_detail(void **state)
{
    (void)state;
    static const struct {
        double pan_x, pan_y, least_gain;
    } pans[] = {
        {3.4, 0, 10}, {-1.3, 2, 10}, {0.2, 0.4, 10}, {0.6, 1, -1}}; /* the last shows the same rows always */
    for (int i = 0; i < PRESET_COUNT * (int)MIP_COUNT(pans); i++) {
        const Scene scene = {.seed = 4, .grain = 1.7, .pan_x = pans[i / 2].pan_x, .pan_y = pans[i / 2].pan_y};
        Clip truth = clip_of_scene(&scene, (MipShape){MOTIONINTERP_FORMAT_YUV444, i % 3 ? 8 : 12, 64, 48}, 5),
             got = filled(&truth, i % 2);
        for (int component = 0; component < 2; component++)
            assert_true(gain_over_one_field(&truth, &got, 2, i % 2, component) > pans[i / 2].least_gain);
        clip_destroy(&got);
        clip_destroy(&truth);
    }
}

/* A stroke one row high is in every second field only. */
static void still_text_over_motion_does_not_shimmer(void **state)
{
    (void)state;
    const Scene scene = {
        .seed = 5, .pan_x = 2.6, .pan_y = 0.7, .level = 90, .contrast = 60, .text_stroke = 1};
    Clip truth = clip_of_scene(&scene, grey, 6);
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        Clip got = filled(&truth, preset);
        int change = 0, count = 0;
        for (int i = 0; i < (int)(grey.width * grey.height); i++) {
            const int x = i % (int)grey.width, y = i / (int)grey.width;
            if (scene_has_text(&scene, grey, x, y)) {
                change += mip_abs(test_sample(&got.frames[2].view, 0, x, y) -
                                  test_sample(&got.frames[3].view, 0, x, y));
                count++;
            }
        }
        assert_true(count > 100);
        assert_in_range(change, 0, 8 * count); /* of a contrast of 145 */
        clip_destroy(&got);
    }
    clip_destroy(&truth);
}

/* It is too fast to follow, and on so clean a ground only the near fields show that anything moves. */
static void a_fast_ball_leaves_no_ghost(void **state)
{
    (void)state;
    enum { SPEED = 20, SIZE = 8, FIRST = 8, ROW = 32, FIELDS = 5 };
    const Scene scene = {.seed = 6,
                         .grain = 6,
                         .level = 70,
                         .contrast = 40,
                         .ball_size = SIZE,
                         .ball_x = FIRST,
                         .ball_y = ROW,
                         .ball_speed_x = SPEED,
                         .ball_level = 230};
    Clip truth = clip_of_scene(&scene, grey, FIELDS);
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        Clip got = filled(&truth, preset);
        for (int i = 0; i < FIELDS * FIELDS; i++) {
            /* Each place of the ball in each field: its core where it is, and all of it where it is not. */
            const int field = i / FIELDS, x = FIRST + i % FIELDS * SPEED,
                      reach = field == i % FIELDS ? SIZE / 4 : SIZE;
            const MipRect place = {x - reach, ROW - reach + 1, x + reach, ROW + reach};
            assert_in_range(worst_error(&got.frames[field], &truth.frames[field], place), 0, 24); /* of 160 */
        }
        clip_destroy(&got);
    }
    clip_destroy(&truth);
}

static double mean_level(const TestPicture *picture)
{
    const int width = (int)picture->view.width, count = width * (int)picture->view.height;
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += test_sample(&picture->view, 0, i % width, i / width);
    return sum / count;
}

/* Each field is 9 levels darker than the one before, so weaving would move the mean by half of that. */
static void a_fade_does_not_comb(void **state)
{
    (void)state;
    Clip truth = clip_of_scene(&(Scene){.seed = 7, .grain = 5, .fade = 0.08}, grey, 5);
    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        Clip got = filled(&truth, preset);
        for (int field = 0; field < truth.count; field++)
            assert_true(fabs(mean_level(&got.frames[field]) - mean_level(&truth.frames[field])) < 0.4);
        clip_destroy(&got);
    }
    clip_destroy(&truth);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest filler_footage[] = {
        cmocka_unit_test(a_still_picture_comes_back_exactly),
        cmocka_unit_test(stills_are_exact_on_both_sides_of_a_cut),
        cmocka_unit_test(nothing_crosses_a_cut),
        cmocka_unit_test(nothing_crosses_the_cut_of_an_inset),
        cmocka_unit_test(motion_brings_back_detail),
        cmocka_unit_test(still_text_over_motion_does_not_shimmer),
        cmocka_unit_test(a_fast_ball_leaves_no_ghost),
        cmocka_unit_test(a_fade_does_not_comb),
    };
    return RUN_SUITE(filler_footage, argc, argv);
}

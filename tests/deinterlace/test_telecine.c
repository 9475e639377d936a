/* Inverse telecine, and telling film from video. A source is written as the instants of its fields. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "tests/deinterlace/woven.h"
#include "tests/motion/codec.h"

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 64, 32};
static const Scene pan = {.seed = 1, .grain = 6, .pan_x = 3, .pan_y = 1},
                   other_shot = {.seed = 2, .grain = 6, .pan_x = -4};
static const char telecined[] = "aa bb bc cd dd ee ff fg gh hh ii jj jk kl ll";
static const Run film = {.settings = "film"}, automatic = {.settings = "auto"};
static const MotioninterpRational pal = {25, 1};

enum { LETTERS = 26, FRAME_LETTERS = 3, FILM_PERIOD = 5 };

/* Small letters show one shot, and capitals another. */
static Clip two_shots(void)
{
    Clip instants = clip_of_scene(&pan, shape, LETTERS);
    for (int i = 0; i < LETTERS; i++)
        clip_add(&instants, &other_shot, shape, i);
    return instants;
}

/* Each frame is exactly its instant, or where `expected` has a dot, deinterlaced. */
static void assert_frames(const Restored *result, const Clip *instants, const char *expected)
{
    char found[sizeof result->kinds] = {0};
    for (int i = 0; i < result->count; i++) {
        const char wanted = i < (int)strlen(expected) && expected[i] != '.' ? expected[i] : 'a';
        const TestPicture *instant = instant_named(instants, wanted);
        const bool exact =
            fields_equal(&result->frames[i], instant, 0) && fields_equal(&result->frames[i], instant, 1);
        found[i] = (char)(result->kinds[i] == 'D' ? '.' : exact ? wanted : '?');
    }
    assert_string_equal(found, expected);
}

static void assert_even(const Restored *result, int period)
{
    for (int i = 0; i < result->count; i++)
        assert_int_equal(result->infos[i].index, i * period);
}

static const Restored *check(const Clip *instants, const char *fields, Run run, const char *expected)
{
    Woven source = woven_of(instants, fields);
    const Restored *result = restore(&source, run);
    assert_frames(result, instants, expected);
    clip_destroy(&source.clip);
    return result;
}

static void three_to_two_comes_back_from_any_phase(void **state)
{
    (void)state;
    static const int first_whole[] = {0, 1, 2, 3, 3};
    Clip instants = clip_of_scene(&pan, shape, 12);
    for (size_t phase = 0; phase < 5; phase++) {
        Woven source = {0};
        woven_add(&source, &instants, telecined + FRAME_LETTERS * phase,
                  phase % 2 ? MOTIONINTERP_FIELDS_BOTTOM_FIRST : MOTIONINTERP_FIELDS_TOP_FIRST);
        const Restored *result = restore(&source, phase < 3 ? film : automatic);
        assert_frames(result, &instants, &"abcdefghijkl"[first_whole[phase]]);
        assert_even(result, FILM_PERIOD);
        assert_int_equal(result->findings.telecined, source.clip.count);
        assert_int_equal(result->findings.order, source.hints[0].field_order);
        assert_true(result->timing.rate.num == 24000 && result->timing.rate.den == 1001);
        clip_destroy(&source.clip);
    }
    check(&instants, "aa bb bc cd dd ee ff fg", film, "abcdef.");
    check(&instants, "aa bb", film, "ab");
    assert_even(check(&instants, "aa bb bc cc dd ee ff fg gg hh", film, "abcdefgh"), FILM_PERIOD);
    clip_destroy(&instants);
}

static void two_to_two_comes_back_in_one_frame_or_across_two(void **state)
{
    (void)state;
    Clip instants = two_shots();
    for (int ntsc = 0; ntsc < 2; ntsc++) {
        const Run run = {.settings = "film", .input_rate = ntsc ? (MotioninterpRational){30, 1} : pal};
        const Restored *result = check(&instants, "aa bb cc dd ee ff gg hh", run, "abcdefgh");
        assert_int_equal(result->findings.progressive, 8);
        assert_int_equal(result->timing.rate.num, run.input_rate.num);
        result = check(&instants, "ab bc cd de ef fg gh hi", run, ".bcdefgh");
        assert_int_equal(result->findings.shifted, 8);
        assert_even(result, 4);
        assert_even(check(&instants, "aa bb cc dd AB BC CD DE EF ii jj kk ll", run, "abcd.BCDEijkl"), 4);
    }
    clip_destroy(&instants);
}

/* Each picture with two fields comes once and exactly, within a period and a half of its place. */
static void assert_survives_edit(const Clip *instants, const char *fields)
{
    Woven source = woven_of(instants, fields);
    const Restored *result = restore(&source, film);
    char letters[2 * CLIP_FRAMES + 1] = {0}, expected[sizeof letters] = {0};
    int count = 0, next = 0;
    for (; *fields; fields++)
        count += (letters[count] = *fields) != ' ';
    for (int field = 0; field + 1 < count; field++) {
        if (letters[field] != letters[field + 1] || (field && letters[field - 1] == letters[field]))
            continue;
        while (result->kinds[next] == 'D')
            expected[next++] = '.';
        assert_in_range(result->infos[next].index - 2 * field + FILM_PERIOD, 0, 2 * FILM_PERIOD);
        expected[next++] = letters[field];
    }
    assert_frames(result, instants, expected);
    int off_grid = 0;
    for (int i = 0; i < result->count; i++)
        off_grid += result->infos[i].index % FILM_PERIOD != 0;
    assert_in_range(off_grid, 0, 1);
    assert_in_range(result->count, count * 2 / FILM_PERIOD - 1, count * 2 / FILM_PERIOD + 2);
    clip_destroy(&source.clip);
}

static void no_film_frame_is_lost_or_combed_at_any_edit(void **state)
{
    (void)state;
    static const char *const sequels[] = {"AA BB BC CD DD EE FF FG GH HH", "mm nn no op pp qq rr rs st tt"};
    Clip instants = two_shots();
    for (int edit = 0; edit < 50; edit += test_backend() == TEST_EMULATED ? 7 : 1) {
        char fields[100];
        (void)snprintf(fields, sizeof fields, "%.*s%s", FRAME_LETTERS * (6 + edit % 5), telecined,
                       sequels[edit / 25] + (size_t)FRAME_LETTERS * (edit / 5 % 5));
        assert_survives_edit(&instants, fields);
    }
    /* One frame of the cycle is missing, and then one is doubled. */
    assert_survives_edit(&instants, "aa bb bc cd dd ee fg gh hh ii jj jk kl ll");
    check(&instants, "aa bb bc cd dd ee ee ff fg gh hh ii jj jk kl ll", film, "abcdeefghijkl");
    clip_destroy(&instants);
}

static void an_orphan_field_is_deinterlaced_where_it_fills_a_period(void **state)
{
    (void)state;
    Clip instants = two_shots();
    const Restored *result =
        check(&instants, "aa bb bc cd dd ee ff fg CD DD EE FF FG GH HH", film, "abcdef.DEFGH");
    assert_even(result, FILM_PERIOD);
    assert_true(fields_equal(&result->frames[6], instant_named(&instants, 'g'), 1) ||
                fields_equal(&result->frames[6], instant_named(&instants, 'C'), 0));
    clip_destroy(&instants);
}

static void a_forced_cut_does_not_part_a_film_frame(void **state)
{
    (void)state;
    Clip instants = two_shots();
    Woven source = woven_of(&instants, "aa bb bc cd dd ee ff fG GH HH II JJ JK KL LL");
    source.hints[8].cut = MOTIONINTERP_CUT_FORCE;
    assert_frames(restore(&source, film), &instants, "abcdefGHIJKL");
    clip_destroy(&source.clip);
    clip_destroy(&instants);
}

static void drawings_keep_their_holds(void **state)
{
    (void)state;
    const Scene cartoon = {.seed = 3,
                           .grain = 6,
                           .ball_size = 6,
                           .ball_x = 8,
                           .ball_y = 16,
                           .ball_speed_x = 4,
                           .ball_level = 250};
    Clip instants = clip_of_scene(&cartoon, shape, 8);
    assert_even(check(&instants, "aa aa ab bb bb cc cc cd dd dd ee ee ef ff ff", film, "aabbccddeeff"),
                FILM_PERIOD);
    assert_even(check(&instants, "aa aa aa ab bb bb bb bc cc cc cc dd dd dd dd", automatic, "aaabbbcccddd"),
                FILM_PERIOD);
    /* The still is longer than a verdict can see, and its phase is not the one that is assumed. */
    assert_even(
        check(&instants,
              "aa ab bc cc dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd dd"
              "dd de ef ff gg",
              film,
              "abcdddddddddddddddddddddd"
              "efg"),
        FILM_PERIOD);
    clip_destroy(&instants);
}

static void a_change_of_one_level_in_one_sample_is_enough(void **state)
{
    (void)state;
    Clip instants = clip_of_scene(&(Scene){.seed = 4}, shape, 12);
    for (int i = 0; i < instants.count; i++) {
        for (int y = 0; y < 2; y++)
            test_set_sample(&instants.frames[i].view, 2, 5, y, 100 + i);
    }
    assert_even(check(&instants, telecined + (size_t)2 * FRAME_LETTERS, film, "cdefghijkl"), FILM_PERIOD);
    clip_destroy(&instants);
}

static void a_still_takes_the_assumed_pulldown(void **state)
{
    (void)state;
    static const struct {
        Run run;
        int frames;
    } cases[] = {{{.settings = "auto"}, 8},
                 {{.settings = "auto", .input_rate = {25, 1}}, 10},
                 {{.settings = "film:pulldown=22"}, 10},
                 {{.settings = "auto:pulldown=none"}, 20}};
    Clip instants = clip_of_scene(&(Scene){.seed = 5, .noise = 3}, shape, 10);
    Woven source = woven_of(&instants, "aa bb cc dd ee ff gg hh ii jj");
    codec_damage_clip(&source.clip, 10);
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        Run run = cases[i].run;
        run.skips = true;
        const Restored *result = restore(&source, run);
        assert_int_equal(result->count, cases[i].frames);
        assert_int_equal(result->findings.still, 10);
    }
    clip_destroy(&source.clip);
    clip_destroy(&instants);
}

static void a_codec_does_not_hide_the_cadence(void **state)
{
    (void)state;
    Scene grainy = pan;
    grainy.noise = 4;
    Clip instants = clip_of_scene(&grainy, shape, 12);
    Woven source = woven_of(&instants, telecined + FRAME_LETTERS);
    codec_damage_clip(&source.clip, 16);
    const Restored *result = restore(&source, automatic);
    assert_string_equal(result->kinds, "FFFFFFFFFFF");
    for (int i = 0; i < result->count; i++)
        assert_true(picture_psnr(&result->frames[i], &instants.frames[i + 1], 0, 0) > 32);
    clip_destroy(&source.clip);
    clip_destroy(&instants);
}

static void film_that_is_combed_in_itself_comes_back(void **state)
{
    (void)state;
    Clip fields = clip_of_scene(&pan, shape, 24);
    Woven combed = woven_of(&fields, "ab cd ef gh ij kl mn op qr st uv wx");
    check(&combed.clip, telecined, film, "abcdefghijkl");
    clip_destroy(&combed.clip);
    clip_destroy(&fields);
}

static void soft_telecine_gets_even_times(void **state)
{
    (void)state;
    Clip instants = clip_of_scene(&pan, shape, 8);
    for (int phase = 0; phase < 2; phase++) {
        Woven source = woven_of(&instants, "aa bb cc dd ee ff gg hh");
        for (int i = 0, fields = 0; i < source.clip.count; fields += (int)source.hints[i++].fields) {
            source.clip.timestamps[i] = (fields * 1001 + 30) / 60;
            source.hints[i].fields = 2 + (i + phase) % 2;
            source.hints[i].field_order =
                i == 3 || i == 4 ? MOTIONINTERP_FIELDS_BOTTOM_FIRST : MOTIONINTERP_FIELDS_PROGRESSIVE;
        }
        const Restored *result = restore(&source, (Run){.settings = "auto", .time_base = {1, 1000}});
        assert_frames(result, &instants, "abcdefgh");
        for (int i = 0; i < result->count; i++)
            assert_int_equal(result->infos[i].index, (i * 1001 + 3) / 6);
        assert_int_equal(result->findings.soft_telecined, 8);
        clip_destroy(&source.clip);
    }
    clip_destroy(&instants);
}

static void film_and_video_each_keep_their_own_times(void **state)
{
    (void)state;
    static const char mixed[] =
        "aa bb bc cd dd ee ff fg gh hh AB CD EF GH IJ KL MN OP QR ST mm nn no op pp qq rr rs st tt";
    Clip instants = two_shots();
    const Restored *result = check(&instants, mixed, automatic, "abcdefgh....................mnopqrst");
    for (int i = 0; i < result->count; i++)
        assert_int_equal(result->infos[i].index, i < 8    ? 5 * i
                                                 : i < 28 ? 40 + 2 * (i - 8)
                                                          : 80 + 5 * (i - 28));
    assert_int_equal(result->findings.video, 10);
    assert_int_equal(result->findings.telecined, 20);
    assert_int_equal(result->findings.pulldown, MOTIONINTERP_PULLDOWN_3_2);
    check(&instants, mixed, (Run){.settings = "auto:rate=frame"}, "abcdefgh..........mnopqrst");
    assert_even(check(&instants, mixed, film, "abcdefgh........mnopqrst"), FILM_PERIOD);
    /* Motion that turns back repeats a field, once. */
    check(&instants, "ab cd ef gh gf ed cb", automatic, "..............");
    clip_destroy(&instants);
}

static void fine_texture_in_fast_motion_is_told_apart_too(void **state)
{
    (void)state;
    Clip instants = clip_of_scene(&(Scene){.seed = 6, .grain = 2, .pan_x = 11, .pan_y = 3},
                                  (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, 96, 64}, 12);
    check(&instants, "ab cd ef gh ij kl", automatic, "............");
    check(&instants, telecined, automatic, "abcdefghijkl");
    clip_destroy(&instants);
}

static void a_wrong_order_is_overruled_unless_it_is_given(void **state)
{
    (void)state;
    Clip instants = clip_of_scene(&pan, shape, 12);
    Woven source = woven_of(&instants, telecined), video = woven_of(&instants, "ab cd ef gh ij kl");
    for (int i = 0; i < source.clip.count; i++)
        source.hints[i].field_order = video.hints[i].field_order = MOTIONINTERP_FIELDS_BOTTOM_FIRST;
    assert_frames(restore(&source, film), &instants, "abcdefghijkl");
    const Restored *result = restore(&video, automatic);
    assert_int_equal(result->count, 12);
    for (int i = 0; i < result->count; i++)
        assert_true(fields_equal(&result->frames[i], &instants.frames[i], i % 2));
    assert_int_equal(result->findings.overruled, 6);
    assert_int_equal(result->findings.order, MOTIONINTERP_FIELDS_TOP_FIRST);
    assert_true(result->timing.rate.num == 60000 && result->timing.rate.den == 1001);
    assert_int_equal(
        restore(&video, (Run){.settings = "auto:order=bottom", .skips = true})->findings.overruled, 0);
    clip_destroy(&source.clip);
    clip_destroy(&video.clip);
    clip_destroy(&instants);
}

enum { TICKER_TOP = 80, TICKER_ROWS = 12, MASK_REACH = 20 };

/* An instant for each field: the film frame that `fields` names, under strokes that move on at every field.
 */
static Clip under_ticker(MipShape of, const char *fields)
{
    Clip instants = {0};
    for (; *fields; fields++) {
        const MotioninterpPicture *picture = &clip_add(&instants, &pan, of, *fields - 'a')->view;
        for (int y = TICKER_TOP; y < TICKER_TOP + TICKER_ROWS; y++) {
            for (int x = 0; x < (int)of.width; x++)
                test_set_sample(picture, 0, x, y,
                                ((x + 3 * instants.count) % 23 < 5 ? 235 : 30) << (of.depth - 8));
        }
    }
    return instants;
}

static void video_over_film_is_deinterlaced_and_the_rest_stays(void **state)
{
    (void)state;
    static const char *const cadences[] = {"aabbbccdddeefffgghhh", "aabbccddeeffgghhiijj"};
    for (int i = 0; i < 2; i++) {
        const MipShape of = {i ? MOTIONINTERP_FORMAT_NV12 : MOTIONINTERP_FORMAT_YUV420, i ? 10 : 8, 48, 100};
        Clip instants = under_ticker(of, cadences[i]);
        Woven source = woven_of(&instants, "ab cd ef gh ij kl mn op qr st");
        TestRandom random = {3};
        const Restored *result = restore(&source, (Run){.settings = "film", .random = &random}),
                       *reference = restore(&source, (Run){reference_context(), "film"});
        assert_string_equal(result->kinds, i ? "MMMMMMMMMM" : "MMMMMMMM");
        for (int n = 0; n < result->count; n++) {
            TestPicture frame = result->frames[n],
                        truth = instants.frames[2 * result->infos[n].tag + (result->infos[n].position > 0)];
            assert_true(test_pictures_equal(&frame, &reference->frames[n]));
            for (int x = 0; x < (int)of.width; x++) {
                for (int y = TICKER_TOP + 4; y < TICKER_TOP + TICKER_ROWS - 4; y++) {
                    const int error = test_sample(&frame.view, 0, x, y) - test_sample(&truth.view, 0, x, y);
                    if (abs(error) >= 50 << (of.depth - 8))
                        fail_msg("frame %d is off by %d at %d, %d", n, error, x, y);
                }
            }
            frame.view.height = truth.view.height = TICKER_TOP - MASK_REACH;
            assert_true(fields_equal(&frame, &truth, 0) && fields_equal(&frame, &truth, 1));
        }
        clip_destroy(&source.clip);
        clip_destroy(&instants);
    }
}

static void all_formats_and_sizes_come_back(void **state)
{
    (void)state;
    TestRandom random = {4};
    for (uint32_t format = 0; motioninterp_format_name((MotioninterpFormat)format); format++) {
        const MipShape of = {format, (uint32_t[]){8, 10, 16}[format % 3], 33 + format, 17 + format};
        Clip instants = clip_of_scene(&pan, of, 8);
        check(&instants, "bb bc cd dd ee ff", (Run){.settings = "film", .random = &random}, "bcdef");
        clip_destroy(&instants);
    }
    for (uint32_t side = 1; side <= 5; side++) {
        Clip instants = clip_of_scene(&pan, (MipShape){MOTIONINTERP_FORMAT_YUV420, 8, side, side}, 1);
        check(&instants, "aa aa aa aa aa", film, "aaaa");
        clip_destroy(&instants);
    }
}

#define test(function) cmocka_unit_test_teardown(function, forget_results)

int main(int argc, char **argv)
{
    const struct CMUnitTest telecine[] = {
        test(three_to_two_comes_back_from_any_phase),
        test(two_to_two_comes_back_in_one_frame_or_across_two),
        test(no_film_frame_is_lost_or_combed_at_any_edit),
        test(an_orphan_field_is_deinterlaced_where_it_fills_a_period),
        test(a_forced_cut_does_not_part_a_film_frame),
        test(drawings_keep_their_holds),
        test(a_change_of_one_level_in_one_sample_is_enough),
        test(a_still_takes_the_assumed_pulldown),
        test(a_codec_does_not_hide_the_cadence),
        test(film_that_is_combed_in_itself_comes_back),
        test(soft_telecine_gets_even_times),
        test(film_and_video_each_keep_their_own_times),
        test(fine_texture_in_fast_motion_is_told_apart_too),
        test(a_wrong_order_is_overruled_unless_it_is_given),
        test(video_over_film_is_deinterlaced_and_the_rest_stays),
        test(all_formats_and_sizes_come_back),
    };
    return RUN_SUITE(telecine, argc, argv);
}

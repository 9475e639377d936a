/* The enhancer on a stream: automatic contrast, and ranges. */
#include <stdlib.h>

#include "tests/enhance/cases.h"
#include "tests/interpolate/film.h"

enum { WIDTH = 64, HEIGHT = 48, LATENCY = 24, MOST_FRAMES = 160, PROBE = 120 };

/* A panning texture between two levels. Its first pixel has the level PROBE, to show the curve. */
typedef struct Scene {
    int shot, dark, bright;
    int lamp; /* the level of a patch, or 0 */
    MotioninterpCut hint;
} Scene;

typedef struct Clip {
    Scene scenes[MOST_FRAMES];
    int count;
} Clip;

static void extend(Clip *clip, int frames, Scene scene)
{
    require(clip->count + frames <= MOST_FRAMES);
    while (frames--)
        clip->scenes[clip->count++] = scene;
}

static void paint(const MotioninterpPicture *picture, Scene scene, int position)
{
    film_paint(picture, (FilmFrame){.shot = scene.shot, .position = position});
    for (int y = 0; y < (int)picture->height; y++) {
        for (int x = 0; x < (int)picture->width; x++) {
            /* Clipped, so that every frame reaches both levels. */
            const int texture = mip_clamp(2 * test_sample(picture, 0, x, y) - 128, 0, 255);
            const int level = scene.dark + texture * (scene.bright - scene.dark) / 255;
            test_set_sample(picture, 0, x, y,
                            x + y == 0                     ? PROBE
                            : scene.lamp && x < 8 && y < 8 ? scene.lamp
                                                           : level);
        }
    }
}

typedef struct Result {
    uint64_t hash;
    int probe;
} Result;

typedef struct Rig {
    MotioninterpContext *context;
    MotioninterpEnhancer *enhancer;
    TestPicture in, out;
    Result results[MOST_FRAMES];
    int pulled;
} Rig;

static Rig open_rig(MotioninterpContext *context, const char *settings, uint32_t width, uint32_t height)
{
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, width, height};
    const MotioninterpEnhancerOptions options = enhance_options(shape, settings);
    return (Rig){context, enhancer_for(context, &options), test_picture_host(shape),
                 test_picture_host(shape)};
}

static void close_rig(Rig *rig)
{
    motioninterp_enhancer_destroy(rig->enhancer);
    test_picture_destroy(&rig->in);
    test_picture_destroy(&rig->out);
}

static MotioninterpStatus push(Rig *rig, const Clip *clip, int frame)
{
    paint(&rig->in.view, clip->scenes[frame], frame);
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.cut = clip->scenes[frame].hint, .tag = 2 * (uint64_t)frame);
    return motioninterp_enhancer_push(rig->enhancer, &rig->in.view, 1000 + frame, &hints);
}

static MotioninterpStatus pull(Rig *rig)
{
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status = motioninterp_enhancer_pull(rig->enhancer, &rig->out.view, &info);
    require(status >= MOTIONINTERP_OK);
    if (status == MOTIONINTERP_OK) {
        require(info.kind == MOTIONINTERP_FRAME_ENHANCED && info.timestamp == 1000 + info.index &&
                info.tag == 2 * (uint64_t)info.index);
        rig->results[info.index] = (Result){film_hash(&rig->out.view), test_sample(&rig->out.view, 0, 0, 0)};
        rig->pulled++;
    }
    return status;
}

/* From a frame on, until the end is reported. A `lazy` caller pulls only when it must. Returns the frame
 * after the last that was pushed. */
static int play(Rig *rig, const Clip *clip, int frame, bool lazy)
{
    MotioninterpStatus status = MOTIONINTERP_AGAIN;
    rig->pulled = 0;
    while (status != MOTIONINTERP_END) {
        if (frame == clip->count) {
            assert_ok(rig->context, motioninterp_enhancer_flush(rig->enhancer));
        } else if (lazy || status == MOTIONINTERP_AGAIN) {
            const MotioninterpStatus pushed = push(rig, clip, frame);
            require(pushed == MOTIONINTERP_OK || (lazy && pushed == MOTIONINTERP_AGAIN));
            frame += pushed == MOTIONINTERP_OK;
            if (lazy && pushed == MOTIONINTERP_OK)
                continue;
        }
        status = pull(rig);
    }
    return frame;
}

/* The whole clip with automatic contrast. The rig is closed, and has the results. */
static Rig played(MotioninterpContext *context, const Clip *clip, uint32_t width, uint32_t height)
{
    Rig rig = open_rig(context, "auto_contrast=1", width, height);
    play(&rig, clip, 0, false);
    assert_int_equal(rig.pulled, clip->count);
    close_rig(&rig);
    return rig;
}

/* What a lone picture's level becomes, where the rest of it is half `dark` and half `bright`. */
static int stretched(MipShape shape, const char *settings, int dark, int bright, int bar_rows, int level)
{
    const MotioninterpEnhancerOptions options = enhance_options(shape, settings);
    TestPicture source = test_picture_host(shape);
    const int middle = (int)shape.height / 2;
    for (int c = 0; c < mip_format(shape.format)->component_count; c++) {
        for (int y = 0; y < (int)shape.height; y++) {
            const bool in_bar = y < bar_rows || y >= (int)shape.height - bar_rows;
            for (int x = 0; x < (int)shape.width; x++)
                test_set_sample(&source.view, c, x, y, in_bar ? 0 : x / 8 % 2 ? dark : bright);
        }
        test_set_sample(&source.view, c, 0, middle, level);
    }
    TestPicture result =
        enhanced(test_context(), &options, &source, (TestLayout){MOTIONINTERP_MEMORY_DEVICE});
    level = test_sample(&result.view, 0, 0, middle);
    test_picture_destroy(&source);
    test_picture_destroy(&result);
    return level;
}

static void a_dull_picture_is_stretched_within_bounds(void **state)
{
    (void)state;
    const MipShape grey = {MOTIONINTERP_FORMAT_GRAY, 8, 32, 32}, rgb = {MOTIONINTERP_FORMAT_RGB, 10, 300, 8};
    const char *plain = "auto_contrast=1", *limited = "auto_contrast=1:input_range=limited";
    /* An eighth of the room outside the span remains, so nothing is clipped. */
    assert_int_equal(stretched(grey, plain, 64, 191, 0, 64), 8);
    assert_int_equal(stretched(grey, plain, 64, 191, 0, 191), 247);
    assert_int_equal(stretched(grey, plain, 64, 191, 0, 223), 251);
    assert_int_equal(stretched(rgb, plain, 256, 767, 0, 256), 32);
    assert_int_equal(stretched(grey, limited, 64, 187, 0, 64), 22);
    assert_int_equal(stretched(grey, limited, 64, 187, 0, 250), 250);
    /* Black bars do not count. */
    assert_int_equal(stretched(grey, plain, 64, 191, 4, 64), 8);
    /* The other controls come after it. */
    assert_int_equal(stretched(grey, "auto_contrast=1:contrast=-1", 64, 191, 0, 64), 247);
    /* At most three times, and not at all where the picture is flat or has the whole range. */
    assert_int_equal(stretched(grey, plain, 100, 110, 0, 110) - stretched(grey, plain, 100, 110, 0, 100), 30);
    assert_int_equal(stretched(grey, plain, 90, 90, 0, 90), 90);
    assert_int_equal(stretched(grey, plain, 0, 255, 0, 77), 77);
}

static void contrast_holds_steady_and_changes_at_a_cut(void **state)
{
    (void)state;
    const Scene dim = {1, 40, 140}, flash = {1, 40, 140, 255}, pale = {2, 110, 220};
    Clip clip = {0};
    extend(&clip, 4, dim);
    extend(&clip, 2, flash);
    extend(&clip, 4, dim);
    extend(&clip, 5, pale);
    const Rig rig = played(test_context(), &clip, WIDTH, HEIGHT);
    /* 40 / 8 + (120 - 40) * (255 - 155 / 8) / 100, and likewise. */
    for (int i = 0; i < clip.count; i++)
        assert_int_equal(rig.results[i].probe, i < 10 ? 194 : 35);
}

static void hints_overrule_the_detection_of_cuts(void **state)
{
    (void)state;
    Clip clip = {0};
    extend(&clip, 3, (Scene){1, 40, 140});
    extend(&clip, 3, (Scene){2, 110, 220, .hint = MOTIONINTERP_CUT_FORBID});
    extend(&clip, 1, (Scene){2, 110, 220, .hint = MOTIONINTERP_CUT_FORCE});
    const Rig rig = played(test_context(), &clip, WIDTH, HEIGHT);
    for (int i = 0; i < clip.count; i++)
        assert_int_equal(rig.results[i].probe, i < 6 ? 114 : 35);
}

/* Small pictures, whose cuts are not left to the detector. */
enum { SMALL = 16 };

static Clip clip_with_lamps(void)
{
    const Scene dim = {1, 40, 140, .hint = MOTIONINTERP_CUT_FORBID},
                lit = {1, 40, 140, 250, MOTIONINTERP_CUT_FORBID};
    Clip clip = {0};
    extend(&clip, 30, dim);
    extend(&clip, 3, lit);
    extend(&clip, 10, dim);
    extend(&clip, 3, lit);
    extend(&clip, 100, dim);
    return clip;
}

static void something_bright_is_prepared_for_and_does_not_pump(void **state)
{
    (void)state;
    const Clip clip = clip_with_lamps();
    const Rig rig = played(test_context(), &clip, SMALL, SMALL),
              reference = played(reference_context(), &clip, SMALL, SMALL);
    const Result *results = rig.results;
    for (int i = 0; i < clip.count; i++) {
        assert_int_equal(results[i].hash, reference.results[i].hash);
        assert_in_range(i ? abs(results[i].probe - results[i - 1].probe) : 0, 0, 8);
        if (i >= 32 && i <= 115)
            assert_int_equal(results[i].probe, 100);
    }
    assert_int_equal(results[0].probe, 194);
    assert_int_equal(results[clip.count - 1].probe, 194);
}

static void a_range_has_the_bytes_of_the_whole_run(void **state)
{
    (void)state;
    const Clip clip = clip_with_lamps();
    const Rig whole = played(reference_context(), &clip, SMALL, SMALL);
    Rig rig = open_rig(test_context(), "auto_contrast=1", SMALL, SMALL);
    /* Frame 139 is the last that the lamp reaches, and frame 8 the first. */
    static const int ranges[][2] = {{139, 0}, {6, 3}};
    for (size_t i = 0; i < MIP_COUNT(ranges); i++) {
        const int first = ranges[i][0], end = ranges[i][1] ? first + ranges[i][1] : clip.count;
        MotioninterpRange range = MOTIONINTERP_RANGE(.origin = 1000, .first = first, .count = ranges[i][1]);
        assert_ok(rig.context, motioninterp_enhancer_seek(rig.enhancer, &range));
        assert_int_equal(range.start_timestamp, 1000 + first);
        const int pushed = play(&rig, &clip, mip_max(first - (int)range.preroll, 0), i == 0);
        assert_int_equal(pushed, mip_min(end + LATENCY, clip.count));
        assert_int_equal(rig.pulled, end - first);
        for (int frame = first; frame < end; frame++)
            assert_int_equal(rig.results[frame].hash, whole.results[frame].hash);
    }
    assert_int_not_equal(whole.results[139].probe, whole.results[140].probe);
    assert_int_not_equal(whole.results[7].probe, whole.results[8].probe);
    close_rig(&rig);
}

static void a_run_between_pushes_disturbs_nothing(void **state)
{
    (void)state;
    Clip clip = {0};
    extend(&clip, 4, (Scene){1, 40, 140});
    const Rig whole = played(reference_context(), &clip, WIDTH, HEIGHT);
    Rig rig = open_rig(test_context(), "auto_contrast=1", WIDTH, HEIGHT);
    for (int frame = 0; frame < clip.count; frame++) {
        assert_ok(rig.context, push(&rig, &clip, frame));
        paint(&rig.in.view, (Scene){2, 110, 220}, 0);
        assert_ok(rig.context, motioninterp_enhancer_run(rig.enhancer, &rig.in.view, &rig.out.view));
        assert_int_equal(test_sample(&rig.out.view, 0, 0, 0), 35);
    }
    play(&rig, &clip, clip.count, false);
    for (int frame = 0; frame < clip.count; frame++)
        assert_int_equal(rig.results[frame].hash, whole.results[frame].hash);
    close_rig(&rig);
}

static void without_automatic_contrast_a_pull_is_a_run(void **state)
{
    (void)state;
    Clip clip = {0};
    extend(&clip, 6, (Scene){1, 40, 140});
    Rig rig = open_rig(test_context(), "gamma=1.5:sharpen=1", SMALL, SMALL);
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = 1000, .first = 1, .count = 3);
    assert_ok(rig.context, motioninterp_enhancer_seek(rig.enhancer, &range));
    assert_int_equal(range.preroll, 0);
    assert_int_equal(play(&rig, &clip, 0, false), 4);
    assert_int_equal(rig.pulled, 3);
    for (int frame = 1; frame < 4; frame++) {
        paint(&rig.in.view, clip.scenes[frame], frame);
        assert_ok(rig.context, motioninterp_enhancer_run(rig.enhancer, &rig.in.view, &rig.out.view));
        assert_int_equal(rig.results[frame].hash, film_hash(&rig.out.view));
    }
    close_rig(&rig);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest enhance_stream[] = {
        cmocka_unit_test(a_dull_picture_is_stretched_within_bounds),
        cmocka_unit_test(contrast_holds_steady_and_changes_at_a_cut),
        cmocka_unit_test(hints_overrule_the_detection_of_cuts),
        cmocka_unit_test(something_bright_is_prepared_for_and_does_not_pump),
        cmocka_unit_test(a_range_has_the_bytes_of_the_whole_run),
        cmocka_unit_test(a_run_between_pushes_disturbs_nothing),
        cmocka_unit_test(without_automatic_contrast_a_pull_is_a_run),
    };
    return RUN_SUITE(enhance_stream, argc, argv);
}

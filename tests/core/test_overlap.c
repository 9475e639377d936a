/* A caller who keeps a job full and never waits lets all its streams overlap. The bytes stay the CPU's. */
#include "tests/interpolate/scene.h"

static const Scene scene = {.seed = 4,
                            .pan_x = 3.3,
                            .acceleration_x = -0.4,
                            .noise = 3,
                            .text_stroke = 1,
                            .shake = 2,
                            .shake_period = 3.7};

static Clip on_device(const Clip *clip)
{
    Clip copy = {.count = clip->count};
    for (int i = 0; i < clip->count; i++)
        copy.frames[i] =
            test_picture_clone(test_context(), &clip->frames[i], (TestLayout){MOTIONINTERP_MEMORY_DEVICE});
    return copy;
}

static Clip filtered(MotioninterpContext *context, MotioninterpFilterKind kind, const char *settings,
                     const Clip *source)
{
    const MipShape shape = mip_picture_shape(&source->frames[0].view);
    MotioninterpFilter *filter = test_filter(context, kind, shape, settings);
    Clip result = {0};
    for (int i = 0; i < CLIP_FRAMES; i++)
        result.frames[i] = test_picture_create(context, shape, (TestLayout){MOTIONINTERP_MEMORY_DEVICE});
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (int pushed = 0; status != MOTIONINTERP_END; result.count += status == MOTIONINTERP_OK) {
        while (pushed < source->count && motioninterp_filter_push(filter, &source->frames[pushed].view,
                                                                  pushed, NULL) == MOTIONINTERP_OK) {
            if (++pushed == source->count)
                assert_ok(context, motioninterp_filter_flush(filter));
        }
        require(result.count < CLIP_FRAMES);
        status = motioninterp_filter_pull(filter, &result.frames[result.count].view, NULL);
        require(status >= 0);
    }
    motioninterp_filter_destroy(filter);
    for (int i = result.count; i < CLIP_FRAMES; i++)
        test_picture_destroy(&result.frames[i]);
    return result;
}

static void assert_overlap_changes_nothing(MotioninterpFilterKind kind, const char *settings)
{
    EmulatorControl *emulator = test_emulator();
    const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, emulator ? 48 : 416, emulator ? 32 : 240};
    Clip source = clip_of_scene(&scene, shape, 12), uploaded = on_device(&source);
    Clip expected = filtered(reference_context(), kind, settings, &source);
    assert_true(expected.count >= source.count);
    for (int round = 0; round < (emulator ? 2 : 8); round++) {
        if (emulator)
            emulator->rushes = round == 0;
        Clip got = filtered(test_context(), kind, settings, &uploaded);
        assert_int_equal(got.count, expected.count);
        for (int i = 0; i < got.count; i++) {
            if (!test_pictures_equal(&got.frames[i], &expected.frames[i]))
                fail_msg("frame %d with '%s', in round %d", i, settings, round);
        }
        clip_destroy(&got);
    }
    clip_destroy(&expected);
    clip_destroy(&uploaded);
    clip_destroy(&source);
}

static void the_interpolator_may_overlap(void **state)
{
    (void)state;
    assert_overlap_changes_nothing(MOTIONINTERP_FILTER_INTERPOLATOR, "fps=100");
    assert_overlap_changes_nothing(MOTIONINTERP_FILTER_INTERPOLATOR, "preset=fast:me=epzs");
}

static void the_restoring_jobs_may_overlap(void **state)
{
    (void)state;
    assert_overlap_changes_nothing(MOTIONINTERP_FILTER_DENOISER, "preset=fast");
    assert_overlap_changes_nothing(MOTIONINTERP_FILTER_DEINTERLACER, "preset=fast");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest overlap[] = {
        cmocka_unit_test(the_interpolator_may_overlap),
        cmocka_unit_test(the_restoring_jobs_may_overlap),
    };
    return RUN_SUITE(overlap, argc, argv);
}

/* The denoiser as a stream: latency, ranges, resets, options and refusals. */
#include <math.h>
#include <string.h>

#include "tests/denoise/clips.h"

enum { FRAMES = 16, ORIGIN = -7 };
static const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 24, 16};

/* Its timestamps are uneven. */
static Clip noisy_pan(void)
{
    Clip clean = clip_of_scene(&(Scene){.pan_x = 0.7, .grain = 6}, shape, FRAMES);
    Clip noisy = clip_with_noise(&clean, white_noise(8));
    clip_destroy(&clean);
    for (int i = 0; i < FRAMES; i++)
        noisy.timestamps[i] = ORIGIN + 10 * i + i % 3;
    return noisy;
}

static void frames_come_after_the_latency_with_their_stamps(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Clip source = noisy_pan();
    TestPicture out = test_picture_host(shape);
    for (int best = 0; best < 2; best++) {
        MotioninterpDenoiser *denoiser = denoiser_create(context, shape, best ? "" : "preset=fast");
        uint32_t latency = 0;
        assert_ok(context, motioninterp_denoiser_latency(denoiser, &latency));
        assert_int_equal(latency, best ? 5 : 2);
        for (int i = 0; i < (int)latency + 2; i++) {
            MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO(.position = 1);
            assert_int_equal(motioninterp_denoiser_pull(denoiser, &out.view, &info), MOTIONINTERP_AGAIN);
            assert_ok(context,
                      motioninterp_denoiser_push(
                          denoiser, &source.frames[i].view, source.timestamps[i],
                          &(MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.tag = 100u + (unsigned)i,
                                                                            .fields = 2 + i % 2)));
            const int due = i - (int)latency;
            if (due < 0)
                continue;
            assert_ok(context, motioninterp_denoiser_pull(denoiser, &out.view, &info));
            assert_true(info.kind == MOTIONINTERP_FRAME_DENOISED && info.position == 0);
            assert_int_equal(info.tag, 100 + due);
            assert_int_equal(info.timestamp, source.timestamps[due]);
            assert_int_equal(info.index, source.timestamps[due] - ORIGIN);
        }
        motioninterp_denoiser_destroy(denoiser);
    }
    test_picture_destroy(&out);
    clip_destroy(&source);
}

/* Pushes no more than the range says that it needs. */
static Clip pull_range(MotioninterpDenoiser *denoiser, const Clip *source, int64_t first, int64_t count)
{
    MotioninterpContext *context = test_context();
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = ORIGIN, .first = first, .count = count);
    assert_ok(context, motioninterp_denoiser_seek(denoiser, &range));
    assert_int_equal(range.start_timestamp, ORIGIN + first);
    int next = source->count - 1;
    while (source->timestamps[next] > range.start_timestamp)
        next--;
    next = next > (int)range.preroll ? next - (int)range.preroll : 0;
    Clip result = {0};
    TestPicture out = test_picture_host(shape);
    MotioninterpStatus status;
    while ((status = motioninterp_denoiser_pull(denoiser, &out.view, NULL)) != MOTIONINTERP_END) {
        if (status == MOTIONINTERP_OK) {
            result.frames[result.count++] = test_picture_clone(reference_context(), &out, (TestLayout){0});
            continue;
        }
        require(status == MOTIONINTERP_AGAIN && next <= source->count);
        assert_ok(context, next < source->count
                               ? motioninterp_denoiser_push(denoiser, &source->frames[next].view,
                                                            source->timestamps[next], NULL)
                               : motioninterp_denoiser_flush(denoiser));
        next++;
    }
    test_picture_destroy(&out);
    return result;
}

static void ranges_have_the_bytes_of_the_whole(void **state)
{
    (void)state;
    static const struct {
        int64_t first, count;
        int first_frame, frames;
    } ranges[] = {{71, 12, 7, 2}, {0, 11, 0, 1}, {135, 0, 14, 2},
                  {85, 6, 9, 1},  {73, 5, 8, 0}, {500, 0, FRAMES, 0}};
    Clip source = noisy_pan();
    for (int best = 0; best < 2; best++) {
        const char *settings = best ? "" : "preset=fast";
        Clip whole = clip_denoise(&source, (DenoiseRun){settings, reference_context()});
        MotioninterpDenoiser *denoiser = denoiser_create(test_context(), shape, settings);
        for (size_t i = 0; i < MIP_COUNT(ranges); i++) {
            Clip part = pull_range(denoiser, &source, ranges[i].first, ranges[i].count);
            assert_int_equal(part.count, ranges[i].frames);
            if (part.count)
                assert_clip_within(&part, &whole, ranges[i].first_frame);
            clip_destroy(&part);
        }
        motioninterp_denoiser_destroy(denoiser);
        clip_destroy(&whole);
    }
    clip_destroy(&source);
}

static void wrong_calls_are_refused_and_a_reset_forgets(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Clip source = noisy_pan();
    const MotioninterpPicture *frame = &source.frames[0].view;
    TestPicture out = test_picture_host(shape), again = test_picture_host(shape);
    MotioninterpNoise noise = MOTIONINTERP_NOISE(.sigma = {0});
    MotioninterpDenoiser *denoiser = denoiser_create(context, shape, "preset=fast");
    assert_ok(context, motioninterp_denoiser_push(denoiser, frame, 5, NULL));
    assert_refused(context, motioninterp_denoiser_push(denoiser, frame, 5, NULL), MOTIONINTERP_ERR_TIMESTAMP,
                   "not later");
    assert_refused(
        context,
        motioninterp_denoiser_seek(denoiser, &(MotioninterpRange)MOTIONINTERP_RANGE(.first = INT64_MAX)),
        MOTIONINTERP_ERR_ARGUMENT, "too far");
    assert_ok(context, motioninterp_denoiser_flush(denoiser));
    assert_refused(context, motioninterp_denoiser_push(denoiser, frame, 6, NULL), MOTIONINTERP_ERR_STATE,
                   "flush");
    assert_ok(context, motioninterp_denoiser_pull(denoiser, &out.view, NULL));
    assert_int_equal(motioninterp_denoiser_pull(denoiser, &again.view, NULL), MOTIONINTERP_END);

    assert_ok(context, motioninterp_denoiser_reset(denoiser));
    assert_refused(context, motioninterp_denoiser_noise(denoiser, &noise), MOTIONINTERP_ERR_STATE,
                   "no frame");
    int pushed = 0;
    while (motioninterp_denoiser_push(denoiser, &source.frames[pushed].view, pushed, NULL) == MOTIONINTERP_OK)
        require(++pushed < FRAMES);
    assert_ok(context, motioninterp_denoiser_pull(denoiser, &again.view, NULL));
    assert_false(test_hash_picture(0, &out.view) == test_hash_picture(0, &again.view));

    assert_ok(context, motioninterp_denoiser_reset(denoiser));
    assert_ok(context, motioninterp_denoiser_push(denoiser, frame, 0, NULL));
    assert_ok(context, motioninterp_denoiser_flush(denoiser));
    assert_ok(context, motioninterp_denoiser_pull(denoiser, &again.view, NULL));
    assert_true(test_pictures_equal(&out, &again));
    motioninterp_denoiser_destroy(denoiser);
    test_picture_destroy(&out);
    test_picture_destroy(&again);
    clip_destroy(&source);
}

static void options_are_parsed_and_checked(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    MotioninterpDenoiserOptions options = MOTIONINTERP_DENOISER_OPTIONS(.width = 8, .height = 8);
    MotioninterpMessage error;
    assert_int_equal(motioninterp_denoiser_options_parse(&options, "denoise=2.5:0.5:fast", &error),
                     MOTIONINTERP_OK);
    assert_true(options.sigma == 2.5 && options.strength == 0.5 &&
                options.preset == MOTIONINTERP_PRESET_FAST);
    static const char *const refusals[][2] = {{"sigma=9:strength=0", "above 0 and up to 4"},
                                              {"sigma=51", "up to 50"},
                                              {"preset=balanced", "fast, best"}};
    for (size_t i = 0; i < MIP_COUNT(refusals); i++) {
        assert_int_equal(motioninterp_denoiser_options_parse(&options, refusals[i][0], &error),
                         MOTIONINTERP_ERR_ARGUMENT);
        assert_non_null(strstr(error.text, refusals[i][1]));
        assert_true(options.sigma == 2.5);
    }
    MotioninterpDenoiser *denoiser = NULL;
    options.sigma = NAN;
    assert_refused(context, motioninterp_denoiser_create(context, &options, &denoiser),
                   MOTIONINTERP_ERR_ARGUMENT, "sigma is");
    options.sigma = 0;
    options.strength = -1;
    assert_refused(context, motioninterp_denoiser_create(context, &options, &denoiser),
                   MOTIONINTERP_ERR_ARGUMENT, "strength is -1");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest denoise_calls[] = {
        cmocka_unit_test(frames_come_after_the_latency_with_their_stamps),
        cmocka_unit_test(ranges_have_the_bytes_of_the_whole),
        cmocka_unit_test(wrong_calls_are_refused_and_a_reset_forgets),
        cmocka_unit_test(options_are_parsed_and_checked),
    };
    return RUN_SUITE(denoise_calls, argc, argv);
}

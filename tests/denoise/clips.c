#include "tests/denoise/clips.h"

#include "kernels/common/integers.h"

enum { UNIT = 1024 };

Noise white_noise(double sigma)
{
    return (Noise){{sigma, sigma, sigma}};
}

/* With an RMS of UNIT: the sum of twelve uniform numbers. */
static int normal_at(uint64_t seed, int x, int y)
{
    TestRandom random = {seed << 32 | (uint64_t)y << 16 | (uint64_t)x};
    random.state = (uint64_t)test_random(&random) << 32 | test_random(&random);
    int sum = 0;
    for (int i = 0; i < 12; i++)
        sum += test_random_range(&random, -UNIT / 2, UNIT / 2);
    return sum;
}

static int noise_at(Noise noise, uint64_t seed, int x, int y)
{
    if (!noise.coarse)
        return normal_at(seed, x, y);
    return (normal_at(seed, x, y) + normal_at(seed, x + 1, y) + normal_at(seed, x, y + 1) +
            normal_at(seed, x + 1, y + 1)) /
           2;
}

static void add_noise(const MotioninterpPicture *picture, Noise noise, uint64_t seed)
{
    const MipFormat *format = mip_format(picture->format);
    const int level = 1 << (picture->depth - 8);
    for (int c = 0; c < mip_min(format->component_count, 3); c++) {
        for (int y = 0; y < mip_subsampled((int)picture->height, format->components[c].shift_y); y++) {
            for (int x = 0; x < mip_subsampled((int)picture->width, format->components[c].shift_x); x++) {
                const int sample = test_sample(picture, c, x, y);
                const double sigma =
                    noise.sigmas[c] * level * (sample < 128 * level ? 1 + noise.dark_boost : 1);
                const int64_t added =
                    mip_round_divide((int64_t)(sigma * noise_at(noise, 4 * seed + (uint64_t)c, x, y)), UNIT);
                test_set_sample(picture, c, x, y, mip_clamp(sample + (int)added, 0, 256 * level - 1));
            }
        }
    }
}

Clip clip_with_noise(const Clip *clean, Noise noise)
{
    Clip noisy = *clean;
    for (int i = 0; i < clean->count; i++) {
        noisy.frames[i] = test_picture_clone(reference_context(), &clean->frames[i], (TestLayout){0});
        add_noise(&noisy.frames[i].view, noise, (uint64_t)i);
    }
    return noisy;
}

MotioninterpDenoiser *denoiser_create(MotioninterpContext *context, MipShape shape, const char *settings)
{
    MotioninterpDenoiserOptions options =
        MOTIONINTERP_DENOISER_OPTIONS(.format = shape.format, .depth = shape.depth, .width = shape.width,
                                      .height = shape.height);
    require(motioninterp_denoiser_options_parse(&options, settings, NULL) == MOTIONINTERP_OK);
    MotioninterpDenoiser *denoiser = NULL;
    assert_ok(context, motioninterp_denoiser_create(context, &options, &denoiser));
    return denoiser;
}

static TestLayout layout_of(DenoiseRun run)
{
    return run.random ? test_random_layout(run.random) : (TestLayout){0};
}

static void pull_all(MotioninterpDenoiser *denoiser, DenoiseRun run, const Clip *source, Clip *result)
{
    TestPicture out =
        test_picture_create(run.context, mip_picture_shape(&source->frames[0].view), layout_of(run));
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO(.kind = 0);
    MotioninterpStatus status;
    while ((status = motioninterp_denoiser_pull(denoiser, &out.view, &info)) == MOTIONINTERP_OK) {
        assert_ok(run.context, motioninterp_picture_wait(run.context, &out.view));
        if (run.noise && result->count == source->count / 2)
            assert_ok(run.context, motioninterp_denoiser_noise(denoiser, run.noise));
        result->timestamps[result->count] = info.timestamp;
        result->frames[result->count++] = test_picture_clone(reference_context(), &out, (TestLayout){0});
    }
    assert_ok(run.context, status < 0 ? status : MOTIONINTERP_OK);
    test_picture_destroy(&out);
}

Clip clip_denoise(const Clip *source, DenoiseRun run)
{
    run.context = run.context ? run.context : test_context();
    MotioninterpDenoiser *denoiser =
        denoiser_create(run.context, mip_picture_shape(&source->frames[0].view), run.settings);
    Clip result = {0};
    for (int i = 0; i < source->count; i++) {
        TestPicture in = test_picture_clone(run.context, &source->frames[i], layout_of(run));
        const MotioninterpFrameHints hints =
            MOTIONINTERP_FRAME_HINTS(.cut = i && i == run.forced_cut ? MOTIONINTERP_CUT_FORCE
                                                                     : MOTIONINTERP_CUT_DETECT);
        assert_ok(run.context, motioninterp_denoiser_push(denoiser, &in.view, source->timestamps[i], &hints));
        if (!run.random || i % 2)
            pull_all(denoiser, run, source, &result);
        test_picture_destroy(&in);
    }
    assert_ok(run.context, motioninterp_denoiser_flush(denoiser));
    pull_all(denoiser, run, source, &result);
    motioninterp_denoiser_destroy(denoiser);
    assert_int_equal(result.count, source->count);
    return result;
}

double clip_psnr(const Clip *a, const Clip *b, int component)
{
    return picture_psnr(&a->frames[a->count / 2], &b->frames[b->count / 2], component, 0);
}

void assert_clip_within(const Clip *part, const Clip *whole, int first)
{
    require(part->count > 0 && first + part->count <= whole->count);
    for (int i = 0; i < part->count; i++)
        assert_true(test_pictures_equal(&part->frames[i], &whole->frames[first + i]));
}

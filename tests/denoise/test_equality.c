/* The denoiser gives the bytes of scalar C on every backend, and those are pinned. */
#include <inttypes.h>
#include <stdlib.h>

#include "tests/denoise/clips.h"

/* Slanted stripes that pan, in integers, so that no maths library can change them. */
static Clip stripes(MipShape shape, int count)
{
    const MipFormat *format = mip_format(shape.format);
    Clip clip = {.count = count};
    for (int i = 0; i < count; i++) {
        clip.timestamps[i] = i;
        clip.frames[i] = test_picture_host(shape);
        for (int c = 0; c < format->component_count; c++) {
            const MotioninterpComponent place = format->components[c];
            for (int y = 0; y < mip_subsampled((int)shape.height, place.shift_y); y++) {
                for (int x = 0; x < mip_subsampled((int)shape.width, place.shift_x); x++) {
                    const int u = (4 * x << place.shift_x) + 5 * i,
                              v = (4 * y << place.shift_y) + 3 * i + 20 * c;
                    const int level = 30 + abs((u + v / 3) % 160 - 80) + abs((2 * v + u / 5) % 220 - 110);
                    test_set_sample(&clip.frames[i].view, c, x, y, level << (shape.depth - 8));
                }
            }
        }
    }
    Clip noisy = clip_with_noise(&clip, white_noise(6));
    clip_destroy(&clip);
    return noisy;
}

/* Takes the source over. */
static void check_equal(Clip source, const char *settings, TestRandom *random)
{
    MotioninterpNoise noises[] = {MOTIONINTERP_NOISE(.sigma = {0}), MOTIONINTERP_NOISE(.sigma = {0})};
    Clip expected = clip_denoise(&source, (DenoiseRun){settings, reference_context(), .noise = &noises[0]});
    Clip got = clip_denoise(&source, (DenoiseRun){settings, .random = random, .noise = &noises[1]});
    assert_clip_within(&got, &expected, 0);
    assert_memory_equal(&noises[0], &noises[1], sizeof noises[0]);
    clip_destroy(&source);
    clip_destroy(&expected);
    clip_destroy(&got);
}

static void every_format(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (uint32_t format = 0; motioninterp_format_name(format); format++) {
        const MipShape shape = {format, format % 2 ? 8 : (uint32_t)test_random_range(&random, 9, 16),
                                (uint32_t)test_random_range(&random, 24, 31),
                                (uint32_t)test_random_range(&random, 13, 17)};
        check_equal(stripes(shape, 2), format % 3 ? "preset=fast" : "", &random);
    }
}

static void tiny_pictures(void **state)
{
    (void)state;
    TestRandom random = {2};
    static const uint32_t sizes[][2] = {{1, 1}, {2, 19}, {12, 12}, {257, 1}};
    for (size_t i = 0; i < MIP_COUNT(sizes); i++)
        check_equal(stripes((MipShape){MOTIONINTERP_FORMAT_YUV420, 8, sizes[i][0], sizes[i][1]}, 2),
                    "sigma=6", &random);
}

/* Black and white at random give the greatest coefficients, and the sanitizers watch the products. */
static void extreme_samples_and_options(void **state)
{
    (void)state;
    TestRandom random = {3};
    static const char *const settings[] = {"strength=4", "sigma=50:strength=4", "sigma=0.001:strength=0.01"};
    for (size_t i = 0; i < MIP_COUNT(settings); i++) {
        Clip source = stripes((MipShape){MOTIONINTERP_FORMAT_GRAY, 16, 24, 16}, 7);
        for (int frame = 0; frame < source.count; frame++) {
            FOR_EACH_PIXEL (&source.frames[frame])
                test_set_sample(&source.frames[frame].view, 0, x, y,
                                test_random(&random) % 8 < (uint32_t)x / 3 ? UINT16_MAX : 0);
        }
        check_equal(source, settings[i], &random);
    }
}

/* A caller's deep samples may have bits set above their depth. */
static void samples_beyond_their_depth(void **state)
{
    (void)state;
    TestRandom random = {4};
    Clip source = stripes((MipShape){MOTIONINTERP_FORMAT_GRAY, 16, 24, 16}, 3);
    for (int frame = 0; frame < source.count; frame++)
        source.frames[frame].view.depth = 9;
    check_equal(source, "", &random);
}

static void large_pictures(void **state)
{
    (void)state;
    if (test_backend() != TEST_GPU)
        skip();
    TestRandom random = {5};
    check_equal(stripes((MipShape){MOTIONINTERP_FORMAT_NV12, 8, 1282, 722}, 4), "", &random);
    check_equal(stripes((MipShape){MOTIONINTERP_FORMAT_GRAY, 10, 1921, 1441}, 3), "preset=fast", &random);
}

/* After a deliberate change of the picture, take the hashes that this prints. */
static void the_picture_is_pinned(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        uint32_t depth;
        uint64_t hash;
    } pins[] = {{"preset=best", 8, 0x55d1b30d878ca0a1}, {"preset=fast", 10, 0x78395f079439faa0}};
    int changed = 0;
    for (size_t i = 0; i < MIP_COUNT(pins); i++) {
        Clip source = stripes((MipShape){MOTIONINTERP_FORMAT_YUV420, pins[i].depth, 50, 34}, 7);
        Clip result = clip_denoise(&source, (DenoiseRun){pins[i].settings});
        uint64_t hash = 0;
        for (int frame = 0; frame < result.count; frame++)
            hash = test_hash_picture(hash, &result.frames[frame].view);
        if (hash != pins[i].hash)
            print_error("%s is now 0x%016" PRIx64 "\n", pins[i].settings, hash);
        changed += hash != pins[i].hash;
        clip_destroy(&source);
        clip_destroy(&result);
    }
    assert_int_equal(changed, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest denoise_equality[] = {
        cmocka_unit_test(every_format),
        cmocka_unit_test(tiny_pictures),
        cmocka_unit_test(extreme_samples_and_options),
        cmocka_unit_test(samples_beyond_their_depth),
        cuda_test(large_pictures),
        cmocka_unit_test(the_picture_is_pinned),
    };
    return RUN_SUITE(denoise_equality, argc, argv);
}

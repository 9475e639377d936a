#include "tests/demosaic/cases.h"

static uint32_t hash(uint32_t seed, int x, int y)
{
    TestRandom random = {(uint64_t)seed << 32 | (uint32_t)(y * 65536 + x)};
    return test_random(&random);
}

static int scene_sample(uint32_t seed, int maximum, int x, int y)
{
    const int patch = (int)(hash(seed, (x + y / 3) / 11, (y + x / 5) / 7) % 160);
    const int tint = (int)(hash(seed + 1, x / 40 * 2 + x % 2, y / 30 * 2 + y % 2) % 48);
    const int grain = (int)(hash(seed + 2, x, y) % (uint32_t)(maximum / 64));
    return (patch + tint + (x + 2 * y) % 40) * maximum / 255 + grain;
}

int content_sample(Content content, uint32_t seed, int depth, int x, int y)
{
    const int maximum = (1 << depth) - 1;
    switch (content) {
    case CONTENT_EXTREMES:
        return hash(seed, x, y) % 2 ? maximum : 0;
    case CONTENT_PERIODIC: {
        const uint32_t cell = hash(seed, x / 24, y / 24);
        return hash(cell, x % (int)(1 + cell % 4), y % (int)(1 + cell / 4 % 4)) % 2 ? maximum : 0;
    }
    case CONTENT_SCENE:
        return scene_sample(seed, maximum, x, y);
    case CONTENT_FAINT:
        return (int)(seed % (uint32_t)maximum) + (hash(seed, x, y) % 16 == 0);
    case CONTENT_OVERRANGE:
        return (int)(hash(seed, x, y) & (depth == 8 ? 0xff : 0xffffu >> hash(seed + 1, x, y) % 8));
    default:
        return (int)(hash(seed, x, y) & (uint32_t)maximum);
    }
}

TestPicture make_mosaic(const MotioninterpDemosaicOptions *options, Content content, TestRandom *random)
{
    const TestPicture mosaic = test_picture_host(
        (MipShape){MOTIONINTERP_FORMAT_GRAY, options->depth, options->width, options->height});
    const uint32_t seed = test_random(random);
    for (int y = 0; y < (int)options->height; y++) {
        for (int x = 0; x < (int)options->width; x++)
            test_set_sample(&mosaic.view, 0, x, y, content_sample(content, seed, (int)options->depth, x, y));
    }
    return mosaic;
}

MipShape result_shape(const MotioninterpDemosaicOptions *options)
{
    return (MipShape){options->output_format, options->output_depth, options->width, options->height};
}

/* Half of them are device pictures that the kernels use in place, where the guard bytes see their stores. */
static TestLayout choose_layout(MipShape shape, TestRandom *random)
{
    TestLayout layout = test_random_layout(random);
    if (test_random(random) % 2) {
        const size_t row_bytes = mip_shape_region(shape).row_bytes[0];
        layout.memory = MOTIONINTERP_MEMORY_DEVICE;
        layout.offset = 16 * test_random_range(random, 0, 1);
        layout.padding = (int)(mip_align(row_bytes, 16) - row_bytes);
    }
    return layout;
}

TestPicture run_demosaic(MotioninterpContext *context, const MotioninterpDemosaicOptions *options,
                         const MotioninterpSensorLevels *levels, const TestPicture *mosaic,
                         TestRandom *random)
{
    TestPicture input =
        test_picture_clone(context, mosaic, choose_layout(mip_picture_shape(&mosaic->view), random));
    const TestPicture result =
        test_picture_create(context, result_shape(options), choose_layout(result_shape(options), random));
    MotioninterpDemosaic *demosaic = NULL;
    assert_ok(context, motioninterp_demosaic_create(context, options, &demosaic));
    if (levels)
        assert_ok(context, motioninterp_demosaic_set_levels(demosaic, levels));
    assert_ok(context, motioninterp_demosaic_run(demosaic, &input.view, &result.view));
    motioninterp_demosaic_destroy(demosaic);
    test_picture_destroy(&input);
    return result;
}

void assert_as_defined(const MotioninterpDemosaicOptions *options, const MotioninterpSensorLevels *levels,
                       const TestPicture *mosaic, const TestPicture *result)
{
    const MotioninterpSensorLevels none = {0};
    TestPicture expected = test_picture_host(result_shape(options));
    define_demosaic(options, levels ? levels : &none, &mosaic->view, &expected.view);
    const bool equal = test_pictures_equal(result, &expected);
    test_picture_destroy(&expected);
    if (!equal)
        fail_msg("method %u, pattern %u, %ux%u, %u bits to %s at %u bits", options->method, options->pattern,
                 options->width, options->height, options->depth,
                 motioninterp_format_name((MotioninterpFormat)options->output_format), options->output_depth);
}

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

static TestPicture in_high_bits(const MotioninterpPicture *mosaic, TestRandom *random)
{
    const TestPicture packed = test_picture_host(mip_picture_shape(mosaic));
    const int width = (int)mosaic->width, unused = 16 - (int)mosaic->depth;
    for (int n = 0; n < width * (int)mosaic->height; n++) {
        const int sample = mip_min(test_sample(mosaic, 0, n % width, n / width), 0xffff >> unused);
        test_set_sample(&packed.view, 0, n % width, n / width,
                        sample << unused | test_random_range(random, 0, (1 << unused) - 1));
    }
    return packed;
}

static TestPicture in_mipi_groups(const MotioninterpPicture *mosaic, TestRandom *random)
{
    const int width = (int)mosaic->width, low_bits = (int)mosaic->depth - 8, group = 8 / low_bits;
    const int groups = mip_ceil_div(width, group), maximum = (1 << mosaic->depth) - 1;
    const TestPicture packed = test_picture_host(
        (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, (uint32_t)(groups * (group + 1)), mosaic->height});
    for (int n = 0; n < groups * (int)mosaic->height; n++) {
        const int y = n / groups, first_byte = n % groups * (group + 1);
        int lowers = 0;
        for (int i = 0, x = n % groups * group; i < group; i++, x++) {
            const int sample = x < width ? mip_min(test_sample(mosaic, 0, x, y), maximum)
                                         : test_random_range(random, 0, maximum);
            test_set_sample(&packed.view, 0, first_byte + i, y, sample >> low_bits);
            lowers |= sample % (1 << low_bits) << i * low_bits;
        }
        test_set_sample(&packed.view, 0, first_byte + group, y, lowers);
    }
    return packed;
}

static TestPicture make_input(MotioninterpContext *context, uint32_t packing, const TestPicture *mosaic,
                              TestRandom *random)
{
    TestPicture packed = packing == MOTIONINTERP_PACKING_MIPI        ? in_mipi_groups(&mosaic->view, random)
                         : packing == MOTIONINTERP_PACKING_HIGH_BITS ? in_high_bits(&mosaic->view, random)
                                                                     : *mosaic;
    const TestPicture input =
        test_picture_clone(context, &packed, choose_layout(mip_picture_shape(&packed.view), random));
    if (packing != MOTIONINTERP_PACKING_LOW_BITS)
        test_picture_destroy(&packed);
    return input;
}

TestPicture run_demosaic(MotioninterpContext *context, const MotioninterpDemosaicOptions *options,
                         Settings settings, const TestPicture *mosaic, TestRandom *random)
{
    TestPicture input = make_input(context, options->packing, mosaic, random);
    const TestPicture result =
        test_picture_create(context, result_shape(options), choose_layout(result_shape(options), random));
    MotioninterpDemosaic *demosaic = NULL;
    assert_ok(context, motioninterp_demosaic_create(context, options, &demosaic));
    if (settings.levels)
        assert_ok(context, motioninterp_demosaic_set_levels(demosaic, settings.levels));
    if (settings.matrix)
        assert_ok(context, motioninterp_demosaic_set_matrix(demosaic, settings.matrix));
    assert_ok(context, motioninterp_demosaic_run(demosaic, &input.view, &result.view));
    motioninterp_demosaic_destroy(demosaic);
    test_picture_destroy(&input);
    return result;
}

void assert_as_defined(const MotioninterpDemosaicOptions *options, Settings settings,
                       const TestPicture *mosaic, const TestPicture *result)
{
    const MotioninterpSensorLevels none = {0};
    TestPicture expected = test_picture_host(result_shape(options));
    define_demosaic(options, settings.levels ? settings.levels : &none, settings.matrix, &mosaic->view,
                    &expected.view);
    const bool equal = test_pictures_equal(result, &expected);
    test_picture_destroy(&expected);
    if (!equal)
        fail_msg("method %u, pattern %u, %ux%u, %u bits in packing %u to %s at %u bits, curve %u",
                 options->method, options->pattern, options->width, options->height, options->depth,
                 options->packing, motioninterp_format_name((MotioninterpFormat)options->output_format),
                 options->output_depth, options->curve);
}

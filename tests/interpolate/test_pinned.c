/* The interpolator's output, pinned by hashes. Scalar C is compiled from the same headers as the kernels, so
 * only this suite sees every change of the algorithm. After a deliberate one, take the hashes that it prints.
 * The scene is painted in integers, so that no maths library can change it. */
#include <inttypes.h>

#include "tests/support/pictures.h"

enum { FRAMES = 7, FACTOR = 3, BLACK = 16, WHITE = 235, FRACTION = 16 };

static int lattice(int seed, int x, int y)
{
    TestRandom random = {(uint64_t)seed << 40 | (uint64_t)x << 20 | (uint64_t)y};
    return (int)(test_random(&random) % 256);
}

/* Random levels on a lattice of 2^shift, joined linearly. Places are in 1/16 pixel. */
static int noise(int seed, int x, int y, int shift)
{
    const int side = 1 << shift, u = x % side, v = y % side, column = x >> shift, row = y >> shift;
    const int64_t top = (side - u) * lattice(seed, column, row) + u * lattice(seed, column + 1, row);
    const int64_t bottom =
        (side - u) * lattice(seed, column, row + 1) + u * lattice(seed, column + 1, row + 1);
    return (int)(((side - v) * top + v * bottom) * FRACTION >> 2 * shift);
}

/* Places and levels are in sixteenths. `zoom` is the scene's unit, in pixels. */
static int texture(int seed, int x, int y, int zoom)
{
    enum { ORIGIN = 1 << 16 };
    x = (x + ORIGIN) / zoom;
    y = (y + ORIGIN) / zoom;
    return (noise(seed, x, y, 6) + 2 * noise(seed + 8, x, y, 8)) / 3;
}

static bool is_within(int x, int y, int left, int top, int width, int height)
{
    return x >= left && x < left + width && y >= top && y < top + height;
}

/* A shaken pan behind still letters, a small fast square and a figure with a thin limb, between black bars
 * with a dimmed edge. The first frame is darker, as in a fade. */
static int level_at(MipShape shape, int component, int x, int y, int frame)
{
    static const int shake[FRAMES][2] = {{0, 0},     {70, -9},   {151, -30}, {229, -47},
                                         {310, -58}, {352, -90}, {437, -99}};
    const int width = (int)shape.width, height = (int)shape.height, zoom = height / 360 + 1;
    const int from_edge = mip_min(y, height - 1 - y), bar = height / 20;
    if (from_edge < bar)
        return (component ? 128 : BLACK) * FRACTION;
    const int figure = width / 2 - 7 * zoom * frame, across = x / zoom % 8,
              down = (y - 2 * height / 3) / zoom;
    int level = texture(component, x * FRACTION - zoom * shake[frame][0],
                        y * FRACTION - zoom * shake[frame][1], zoom);
    if (is_within(x, y, figure, height / 3, width / 6, height / 4) ||
        is_within(x, y, figure + 4 * zoom, height / 3, 3 * zoom, height / 2))
        level = texture(component + 4, (x - figure) * FRACTION, y * FRACTION, zoom) / 2;
    if (is_within(x, y, width / 8 + 15 * zoom * frame, height / 7 + zoom * frame, 7 * zoom, 7 * zoom))
        level = 250 * FRACTION;
    if (is_within(x, y, width / 2, 2 * height / 3, width / 3, 9 * zoom) && across < 6 &&
        (across == 0 || down % 4 == 0))
        level = (component ? 128 : WHITE) * FRACTION;
    if (component == 0 && from_edge == bar)
        level /= 2;
    return component == 0 && frame == 0 ? level * 3 / 4 : level;
}

static void paint(const MotioninterpPicture *picture, int frame)
{
    const MipShape shape = mip_picture_shape(picture);
    const MipFormat *format = mip_format(shape.format);
    for (int c = 0; c < format->component_count; c++) {
        const int shift_x = format->components[c].shift_x, shift_y = format->components[c].shift_y;
        for (int y = 0; y << shift_y < (int)shape.height; y++) {
            for (int x = 0; x << shift_x < (int)shape.width; x++)
                test_set_sample(picture, c, x, y,
                                (level_at(shape, c, x << shift_x, y << shift_y, frame) << (shape.depth - 8)) /
                                    FRACTION);
        }
    }
}

typedef struct Pin {
    const char *settings;
    uint64_t hash;
} Pin;

/* Of output frames first..first + count - 1, or to the end if `count` is 0. */
static uint64_t hash_output(const TestPicture *frames, const char *settings, int first, int count)
{
    MotioninterpContext *context = test_context();
    const MipShape shape = mip_picture_shape(&frames->view);
    MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = shape.format, .depth = shape.depth, .width = shape.width,
                                          .height = shape.height, .input_rate = {25, 1},
                                          .output_rate = {25 * FACTOR, 1});
    require(motioninterp_interpolator_options_parse(&options, settings, NULL) == MOTIONINTERP_OK);
    MotioninterpInterpolator *interpolator = NULL;
    assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
    assert_ok(context,
              motioninterp_interpolator_seek(
                  interpolator, &(MotioninterpRange)MOTIONINTERP_RANGE(.first = first, .count = count)));
    TestPicture out = test_picture_host(shape);
    uint64_t hash = 0;
    MotioninterpStatus status = MOTIONINTERP_AGAIN;
    for (int i = 0; status == MOTIONINTERP_AGAIN; i++) {
        assert_ok(context, i < FRAMES ? motioninterp_interpolator_push(interpolator, &frames[i].view, i, NULL)
                                      : motioninterp_interpolator_flush(interpolator));
        while ((status = motioninterp_interpolator_pull(interpolator, &out.view, NULL)) == MOTIONINTERP_OK)
            hash = test_hash_picture(hash, &out.view);
    }
    assert_int_equal(status, MOTIONINTERP_END);
    test_picture_destroy(&out);
    motioninterp_interpolator_destroy(interpolator);
    return hash;
}

/* Large pictures give one frame of the middle pair, for which every preset has all its neighbours. The
 * emulator, which is slow, takes the first pin of a list. */
static void check_pins(MipShape shape, const Pin *pins, size_t count)
{
    TestPicture frames[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        frames[i] = test_picture_host(shape);
        paint(&frames[i].view, i);
    }
    const bool large = shape.height >= 720;
    int changed = 0;
    for (const Pin *pin = pins; pin < pins + (test_backend() == TEST_EMULATED ? 1 : count); pin++) {
        const uint64_t hash = hash_output(frames, pin->settings, large ? 3 * FACTOR + 1 : 0, large);
        if (hash == pin->hash)
            continue;
        print_error("%ux%u %s at %u bits is now {\"%s\", 0x%016" PRIx64 "}\n", shape.width, shape.height,
                    motioninterp_format_name(shape.format), shape.depth, pin->settings, hash);
        changed++;
    }
    for (int i = 0; i < FRAMES; i++)
        test_picture_destroy(&frames[i]);
    assert_int_equal(changed, 0);
}

#define CHECK_PINS(format, depth, width, height, ...)                                                      \
    check_pins((MipShape){MOTIONINTERP_FORMAT_##format, depth, width, height}, (const Pin[]){__VA_ARGS__}, \
               MIP_COUNT(((const Pin[]){__VA_ARGS__})))

static void blocks_of_8(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 250, 142, {"preset=best", 0x531eabda0bee3528},
               {"preset=balanced", 0xb80badc4c8736ecb}, {"preset=fast", 0x15e47e7ddabe5c8d});
    CHECK_PINS(YUV420, 10, 250, 142, {"preset=fast", 0xe962b69745fffb6d},
               {"preset=balanced", 0x8cb09c1702fd2d86}, {"preset=best", 0x967227dde2090b1f});
}

static void blocks_of_16(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 762, 720, {"preset=fast", 0x37f1ec61856f8ef8},
               {"preset=balanced", 0x1b6186a8c26a53b0}, {"preset=best", 0x18b8a9f7a521b087});
    if (test_backend() != TEST_EMULATED)
        CHECK_PINS(YUV420, 10, 762, 720, {"preset=fast", 0x33aeebd7176f4412},
                   {"preset=balanced", 0x1325142df5613156}, {"preset=best", 0x6c6646433a3f2293});
}

static void blocks_of_32(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 1450, 1440, {"preset=fast", 0x108eb9c07a844a02},
               {"preset=balanced", 0xc75ddf761c832ad1}, {"preset=best", 0x01a95e3952b523b5});
    if (test_backend() != TEST_EMULATED)
        CHECK_PINS(YUV420, 10, 1450, 1440, {"preset=fast", 0x36adb8dad9164329},
                   {"preset=balanced", 0x4d588153d504e897}, {"preset=best", 0xa530d067e79a2ac7});
}

static void other_formats(void **state)
{
    (void)state;
    CHECK_PINS(BGRA, 8, 141, 99, {"preset=balanced", 0xfed23970b92d6fbe},
               {"preset=best", 0xb16e6ef737b0a57d});
    CHECK_PINS(NV12, 16, 141, 99, {"preset=fast", 0x7fb58849876b2361},
               {"preset=balanced", 0xf728c1ac4dc3fa69});
    CHECK_PINS(YUV411, 12, 141, 99, {"preset=fast", 0xd08cfcb5dc9f9185}, {"preset=best", 0xd0c976c355ea321b});
}

static void options_of_minterpolate(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 141, 99, {"me=epzs:scd=fdiff", 0x4956fbdd9977cade},
               {"me=esa:search_param=8", 0x4b43b7115f757e6b}, {"me=tss", 0x58fc1c30da571eaa},
               {"me=tdls:mb_size=16:levels=1", 0x427801f53e84ce82}, {"me=ntss:subpel=2", 0xf44bcfc83fbf199c},
               {"me=fss:mb_size=4", 0x229c2bb6f03600b8}, {"me=ds:mb_size=4:vsbmc=1", 0xe423fb807d543aff},
               {"me=hexbs:preset=fast:lookahead=1", 0xa3cc9dee0cf32117},
               {"me=umh:me_mode=bilat", 0xd877692c3e59f7f8},
               {"me_mode=bilat:preset=best", 0x5462045d09b10161},
               {"mc_mode=obmc:lookahead=0", 0x4301cbab0c74e635},
               {"mb_size=16:preset=fast", 0x5c09be757a922be9}, {"mb_size=4:preset=fast", 0x79bbe9780a297afc},
               {"mi_mode=blend", 0x1c7d12068e7cc962}, {"mi_mode=dup", 0x6194d28af089db80});
}

int main(int argc, char **argv)
{
    const struct CMUnitTest pinned[] = {
        cmocka_unit_test(blocks_of_8),
        cmocka_unit_test(blocks_of_16),
        cmocka_unit_test(blocks_of_32),
        cmocka_unit_test(other_formats),
        cmocka_unit_test(options_of_minterpolate),
    };
    return RUN_SUITE(pinned, argc, argv);
}

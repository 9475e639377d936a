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
    CHECK_PINS(YUV420, 8, 250, 142, {"preset=best", 0x9c0ab6a12c3caed8},
               {"preset=balanced", 0xefc59b19a77acf2b}, {"preset=fast", 0x4afcfc26fb1e77fa});
    CHECK_PINS(YUV420, 10, 250, 142, {"preset=fast", 0x1f7236955cc17385},
               {"preset=balanced", 0x9f0ecec64145755e}, {"preset=best", 0x1527b20745a828cc});
}

static void blocks_of_16(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 762, 720, {"preset=fast", 0xc24af0f7f58b6f42},
               {"preset=balanced", 0x846c424df8c89503}, {"preset=best", 0x6a5893f0c3da990b});
    if (test_backend() != TEST_EMULATED)
        CHECK_PINS(YUV420, 10, 762, 720, {"preset=fast", 0xc978862486c9b6f0},
                   {"preset=balanced", 0x5e6c675ebb7f71a5}, {"preset=best", 0x6de82a41ccb2bf14});
}

static void blocks_of_32(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 1450, 1440, {"preset=fast", 0x72abb4b91cf29822},
               {"preset=balanced", 0x40f181d0cbc46d61}, {"preset=best", 0x74ecd6a40a49ae4a});
    if (test_backend() != TEST_EMULATED)
        CHECK_PINS(YUV420, 10, 1450, 1440, {"preset=fast", 0xf4581bcd05c7abf0},
                   {"preset=balanced", 0xb3bf28c6853da4c5}, {"preset=best", 0x6e08296c0cb7d9aa});
}

static void other_formats(void **state)
{
    (void)state;
    CHECK_PINS(BGRA, 8, 141, 99, {"preset=balanced", 0x3ac888cb8b5f52b7},
               {"preset=best", 0x5919296ea607a37e});
    CHECK_PINS(NV12, 16, 141, 99, {"preset=fast", 0x510bf91593d62f92},
               {"preset=balanced", 0x3bad542b8cda6148});
    CHECK_PINS(YUV411, 12, 141, 99, {"preset=fast", 0x54b9c21d0856e20a}, {"preset=best", 0x66e4d0300b6eafa4});
}

static void options_of_minterpolate(void **state)
{
    (void)state;
    CHECK_PINS(YUV420, 8, 141, 99, {"me=epzs:scd=fdiff", 0x9cb913a7fbfb80eb},
               {"me=esa:search_param=8", 0x730b25f3dbc5fc3c}, {"me=tss", 0x7ab9f19f9c49f234},
               {"me=tdls:mb_size=16:levels=1", 0x8b059a8b8074a49f}, {"me=ntss:subpel=2", 0x8f1af250ff4f23d9},
               {"me=fss:mb_size=4", 0x0e8f14bd8b093e23}, {"me=ds:mb_size=4:vsbmc=1", 0x904691c222f6df5b},
               {"me=hexbs:preset=fast:lookahead=1", 0x17bb90b960d4c343},
               {"me=umh:me_mode=bilat", 0x4b6f56e00f996c43},
               {"me_mode=bilat:preset=best", 0x6808b8c0da0a46c3},
               {"mc_mode=obmc:lookahead=0", 0x72311d39a338f795},
               {"mb_size=16:preset=fast", 0x64cfd5fb913afe6e}, {"mb_size=4:preset=fast", 0x8ff2943bdb1e53fc},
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

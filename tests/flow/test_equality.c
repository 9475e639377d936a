/* The flow has the bits of scalar C on every backend, and those are pinned. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "tests/flow/fields.h"

/* In integers, so that no maths library can change it: a texture that grows and pans, behind a rectangle that
 * goes the other way. */
static void paint(const TestPicture *picture, int time)
{
    const MipShape shape = mip_picture_shape(&picture->view);
    const MipFormat *format = mip_format(shape.format);
    const int width = (int)shape.width, height = (int)shape.height;
    for (int c = 0; c < format->component_count; c++) {
        const MotioninterpComponent place = format->components[c];
        for (int row = 0; row < mip_subsampled(height, place.shift_y); row++) {
            for (int column = 0; column < mip_subsampled(width, place.shift_x); column++) {
                const int x = column << place.shift_x, y = row << place.shift_y;
                const bool in_front =
                    abs(x + 5 * time - width / 2) < width / 5 && abs(y - height / 2) < height / 4;
                const int u = in_front ? 24 * (x + 5 * time) : 16 * x + time * (100 - x / 3 % 4096),
                          v = in_front ? 24 * y : 16 * y + time * (21 - y / 3 % 4096);
                const int level = abs((u + v / 3 + 9000) % 230 - 115) +
                                  abs((v + u / 55 * (u / 55) % 999 + 9000) % 270 - 135);
                test_set_sample(&picture->view, c, column, row, level << (shape.depth - 8));
            }
        }
    }
}

typedef struct Pair {
    TestPicture pictures[2];
} Pair;

static Pair painted_pair(MipShape shape)
{
    const Pair pair = {{test_picture_host(shape), test_picture_host(shape)}};
    for (int i = 0; i < 2; i++)
        paint(&pair.pictures[i], i);
    return pair;
}

/* Takes the pair over, and returns a hash of its flow. */
static uint64_t check_equal(Pair pair, TestRandom *random)
{
    TestFlow expected = test_flow_of(reference_context(), pair.pictures, NULL),
             got = test_flow_of(test_context(), pair.pictures, random);
    assert_flows_equal(&got, &expected);
    const MipShape shape = mip_picture_shape(&pair.pictures[0].view);
    uint64_t hash = 0;
    for (int i = 0; i < 2; i++) {
        const TestField *field = &expected.fields[i];
        for (uint32_t n = 0; n < 2 * shape.width * shape.height; n++)
            require(fabsf(field->view.vectors[n]) <= MOTIONINTERP_MAX_SIDE + 16);
        hash = test_hash_picture(test_hash_picture(hash, &field->vectors.view), &field->confidence.view);
        test_picture_destroy(&pair.pictures[i]);
    }
    test_flow_destroy(&expected);
    test_flow_destroy(&got);
    return hash;
}

static void every_format(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (uint32_t format = 0; motioninterp_format_name(format); format++) {
        const MipShape shape = {format, format % 2 ? 8 : (uint32_t)test_random_range(&random, 9, 16),
                                (uint32_t)test_random_range(&random, 24, 39),
                                (uint32_t)test_random_range(&random, 13, 21)};
        check_equal(painted_pair(shape), &random);
    }
}

static void tiny_pictures(void **state)
{
    (void)state;
    TestRandom random = {2};
    static const uint32_t sizes[][2] = {{1, 1}, {2, 19}, {9, 9}, {11, 12}, {257, 1}};
    for (size_t i = 0; i < MIP_COUNT(sizes); i++)
        check_equal(painted_pair((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, sizes[i][0], sizes[i][1]}), &random);
}

static int extreme_sample(int pattern, int time, int x, int y, TestRandom *random)
{
    switch (pattern) {
    case 0:
        return (int)test_random(random) & 1;
    case 1:
        return (x / 2 + y / 2 + time) % 2;
    case 2:
        return time ? (int)test_random(random) & 1 : x % 16 == 7 && y % 16 == 7;
    case 3:
        return (x + y + time) / 2 % 2;
    default:
        return time;
    }
}

/* Black and white give the greatest sums, and the sanitizers watch the products. Flat pictures are all ties.
 */
static void extreme_samples(void **state)
{
    (void)state;
    TestRandom random = {3};
    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, 52, 48};
    for (int pattern = 0; pattern < 5; pattern++) {
        const Pair pair = painted_pair(shape);
        for (int time = 0; time < 2; time++) {
            for (int y = 0; y < (int)shape.height; y++) {
                for (int x = 0; x < (int)shape.width; x++)
                    test_set_sample(&pair.pictures[time].view, 0, x, y,
                                    255 * extreme_sample(pattern, time, x, y, &random));
            }
        }
        check_equal(pair, &random);
    }
}

/* From 720 lines on, the cells lie on a coarser level; from 1440, on the one after. */
static void large_pictures(void **state)
{
    (void)state;
    if (test_backend() != TEST_GPU && !getenv("MOTIONINTERP_TEST_LARGE"))
        skip();
    TestRandom random = {4};
    check_equal(painted_pair((MipShape){MOTIONINTERP_FORMAT_NV12, 8, 723, 721}), &random);
    if (test_backend() != TEST_EMULATED)
        check_equal(painted_pair((MipShape){MOTIONINTERP_FORMAT_GRAY, 10, 1921, 1441}), &random);
}

/* After a deliberate change of the flow, take the hash that this prints. */
static void the_flow_is_pinned(void **state)
{
    (void)state;
    const uint64_t pinned = 0xc01dfa26074324f5,
                   hash = check_equal(painted_pair((MipShape){MOTIONINTERP_FORMAT_YUV420, 8, 131, 98}), NULL);
    if (hash != pinned)
        fail_msg("the hash is now 0x%016" PRIx64, hash);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest flow_equality[] = {
        cmocka_unit_test(every_format),       cmocka_unit_test(tiny_pictures),
        cmocka_unit_test(extreme_samples),    cmocka_unit_test(large_pictures),
        cmocka_unit_test(the_flow_is_pinned),
    };
    return RUN_SUITE(flow_equality, argc, argv);
}

#include "tests/support/pictures.h"

static void copy_through(MipShape shape, TestLayout first, TestLayout second, TestRandom *random)
{
    TestPicture original = test_picture_host(shape);
    test_fill_noise(&original.view, random);
    TestPicture a = test_picture_clone(test_context(), &original, first);
    TestPicture b = test_picture_create(test_context(), shape, second);
    assert_ok(test_context(), motioninterp_picture_copy(test_context(), &b.view, &a.view));
    assert_true(test_pictures_equal(&b, &original));
    test_picture_destroy(&b);
    test_picture_destroy(&a);
    test_picture_destroy(&original);
}

static void copies_between_all_memories_and_layouts(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (int i = 0; i < 150; i++) {
        MipShape shape = {.format = (uint32_t)i % TEST_FORMATS};
        shape.depth = i % 2 ? 8 : (uint32_t)test_random_range(&random, 9, 16);
        shape.width = (uint32_t)test_random_range(&random, 1, 70);
        shape.height = (uint32_t)test_random_range(&random, 1, 20);
        const TestLayout first = test_random_layout(&random), second = test_random_layout(&random);
        copy_through(shape, first, second, &random);
    }
}

static void copies_pictures_larger_than_the_pinned_chunks(void **state)
{
    (void)state;
    TestRandom random = {2};
    copy_through((MipShape){MOTIONINTERP_FORMAT_RGBA, 16, 2000, 1000},
                 (TestLayout){.memory = MOTIONINTERP_MEMORY_DEVICE, .padding = 6},
                 (TestLayout){.memory = MOTIONINTERP_MEMORY_HOST, .bottom_up = true}, &random);
}

static void check_repacking(MipShape from, uint32_t format, TestRandom *random)
{
    MipShape to = from;
    to.format = format;
    TestPicture original = test_picture_host(from), expected = test_picture_host(to);
    test_fill_noise(&original.view, random);
    const MipFormat *layout = mip_format(format);
    for (int i = 0; i < layout->component_count; i++) {
        for (int y = 0; y < mip_subsampled((int)to.height, (int)layout->components[i].shift_y); y++) {
            for (int x = 0; x < mip_subsampled((int)to.width, (int)layout->components[i].shift_x); x++)
                test_set_sample(&expected.view, i, x, y, test_sample(&original.view, i, x, y));
        }
    }
    const TestLayout first = test_random_layout(random);
    TestLayout second = test_random_layout(random);
    second.memory = first.memory;
    TestPicture a = test_picture_clone(test_context(), &original, first);
    TestPicture b = test_picture_create(test_context(), to, second);
    assert_ok(test_context(), motioninterp_picture_repack(test_context(), &b.view, &a.view));
    assert_true(test_pictures_equal(&b, &expected));
    test_picture_destroy(&b);
    test_picture_destroy(&a);
    test_picture_destroy(&expected);
    test_picture_destroy(&original);
}

static void repacking_keeps_every_sample(void **state)
{
    (void)state;
    static const uint32_t twins[][2] = {{MOTIONINTERP_FORMAT_NV12, MOTIONINTERP_FORMAT_YUV420},
                                        {MOTIONINTERP_FORMAT_NV16, MOTIONINTERP_FORMAT_YUV422},
                                        {MOTIONINTERP_FORMAT_YUV444_MSB, MOTIONINTERP_FORMAT_YUV444},
                                        {MOTIONINTERP_FORMAT_BGR, MOTIONINTERP_FORMAT_RGB_PLANAR},
                                        {MOTIONINTERP_FORMAT_BGRA, MOTIONINTERP_FORMAT_RGBA}};
    TestRandom random = {3};
    for (size_t i = 0; i < 100; i++) {
        const uint32_t *pair = twins[i % MIP_COUNT(twins)];
        MipShape shape = {.format = pair[i % 2]};
        shape.depth = i % 3 ? (uint32_t)test_random_range(&random, 9, 16) : 8;
        shape.width = (uint32_t)test_random_range(&random, 1, i % 7 ? 70 : 2500);
        shape.height = (uint32_t)test_random_range(&random, 1, 5);
        check_repacking(shape, pair[1 - i % 2], &random);
    }
}

static void repacking_refuses_other_samples_and_a_change_of_side(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    const MipShape shape = {MOTIONINTERP_FORMAT_YUV444, 8, 16, 16};
    TestPicture host = test_picture_host(shape);
    TestPicture other =
        test_picture_create(context, shape, (TestLayout){.memory = MOTIONINTERP_MEMORY_DEVICE});
    MotioninterpPicture unlike[] = {other.view, other.view, other.view, other.view};
    unlike[0].format = MOTIONINTERP_FORMAT_RGB_PLANAR;
    unlike[1].format = MOTIONINTERP_FORMAT_NV16;
    unlike[2].format = MOTIONINTERP_FORMAT_GRAY;
    unlike[3].height = 15;
    for (size_t i = 0; i < MIP_COUNT(unlike); i++)
        assert_refused(context, motioninterp_picture_repack(context, &unlike[i], &other.view),
                       MOTIONINTERP_ERR_FORMAT, "the samples of 16x16 yuv444");
    if (other.view.memory == MOTIONINTERP_MEMORY_DEVICE)
        assert_refused(context, motioninterp_picture_repack(context, &host.view, &other.view),
                       MOTIONINTERP_ERR_ARGUMENT, "only one");
    test_picture_destroy(&other);
    test_picture_destroy(&host);
}

static void plane_sizes_round_up(void **state)
{
    (void)state;
    const MotioninterpPicture picture =
        MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_NV12, .depth = 10, .width = 33, .height = 17);
    size_t row_bytes = 0;
    assert_int_equal(motioninterp_picture_plane_size(&picture, 1, &row_bytes), 9);
    assert_int_equal(row_bytes, 17 * 2 * 2);
    assert_int_equal(motioninterp_picture_plane_size(&picture, 2, &row_bytes), 0);
}

static void bad_pictures_are_named(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    TestPicture good = test_picture_host((MipShape){MOTIONINTERP_FORMAT_YUV420, 8, 16, 16});
    MotioninterpPicture bad = good.view;
    bad.stride[1] = 7;
    assert_refused(context, motioninterp_picture_copy(context, &bad, &good.view), MOTIONINTERP_ERR_ARGUMENT,
                   "stride 7 of plane 1");
    bad = good.view;
    bad.width = 14;
    assert_refused(context, motioninterp_picture_copy(context, &bad, &good.view), MOTIONINTERP_ERR_FORMAT,
                   "14x16");
    bad.width = 16385;
    assert_refused(context, motioninterp_picture_alloc(context, &bad), MOTIONINTERP_ERR_ARGUMENT, "16384");
    bad = good.view;
    bad.memory = MOTIONINTERP_MEMORY_PINNED;
    assert_refused(context, motioninterp_picture_wait(context, &bad), MOTIONINTERP_ERR_ARGUMENT,
                   "motioninterp_picture_alloc");
    test_picture_destroy(&good);
}

static MotioninterpFormatInfo info_of(MotioninterpFormat format)
{
    MotioninterpFormatInfo info = MOTIONINTERP_FORMAT_INFO();
    assert_int_equal(motioninterp_format_info(format, &info, NULL), MOTIONINTERP_OK);
    return info;
}

static void formats_describe_their_layout(void **state)
{
    (void)state;
    const struct {
        MotioninterpFormat format;
        MotioninterpFormatInfo info;
    } cases[] = {
        {MOTIONINTERP_FORMAT_GRAY, MOTIONINTERP_FORMAT_INFO(1, 1, .components = {{0, 0, 1}})},
        {MOTIONINTERP_FORMAT_NV12,
         MOTIONINTERP_FORMAT_INFO(2, 3, .high_bits = 1, {{0, 0, 1}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}})},
        {MOTIONINTERP_FORMAT_BGRA,
         MOTIONINTERP_FORMAT_INFO(1, 4, .rgb = 1, .alpha = 1,
                                  .components = {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}})},
        {MOTIONINTERP_FORMAT_YUVA422,
         MOTIONINTERP_FORMAT_INFO(4, 4, .alpha = 1,
                                  .components = {{0, 0, 1}, {1, 0, 1, 1}, {2, 0, 1, 1}, {3, 0, 1}})},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        const MotioninterpFormatInfo info = info_of(cases[i].format);
        assert_memory_equal(&info, &cases[i].info, sizeof info);
    }
    MotioninterpFormatInfo info = MOTIONINTERP_FORMAT_INFO();
    MotioninterpMessage error;
    assert_int_equal(motioninterp_format_info((MotioninterpFormat)99, &info, &error),
                     MOTIONINTERP_ERR_ARGUMENT);
    assert_string_equal(error.text, "format 99 is no MotioninterpFormat");
}

static void each_format_is_found_by_its_own_layout(void **state)
{
    (void)state;
    assert_null(motioninterp_format_name((MotioninterpFormat)TEST_FORMATS));
    for (MotioninterpFormat format = 0; (int)format < TEST_FORMATS; format++) {
        const MotioninterpFormatInfo layout = info_of(format);
        for (uint32_t depth = 8; depth <= 16; depth++) {
            MotioninterpFormat found;
            uint32_t planes[MOTIONINTERP_MAX_PLANES] = {9, 9, 9, 9};
            assert_int_equal(motioninterp_format_find(&layout, depth, &found, planes, NULL), MOTIONINTERP_OK);
            const bool has_twin = format == MOTIONINTERP_FORMAT_YUV444_MSB && depth % 8 == 0;
            assert_int_equal(found, has_twin ? MOTIONINTERP_FORMAT_YUV444 : format);
            for (uint32_t i = 0; i < MOTIONINTERP_MAX_PLANES; i++)
                assert_int_equal(planes[i], i < layout.planes ? i : 0);
        }
    }
}

static void planes_may_come_in_another_order(void **state)
{
    (void)state;
    const MotioninterpFormatInfo gbrap =
        MOTIONINTERP_FORMAT_INFO(.component_count = 4, .rgb = 1,
                                 .components = {{2, 0, 1}, {0, 0, 1}, {1, 0, 1}, {3, 0, 1}});
    MotioninterpFormat found;
    uint32_t planes[MOTIONINTERP_MAX_PLANES];
    assert_int_equal(motioninterp_format_find(&gbrap, 10, &found, planes, NULL), MOTIONINTERP_OK);
    assert_int_equal(found, MOTIONINTERP_FORMAT_RGBA_PLANAR);
    assert_memory_equal(planes, ((uint32_t[]){2, 0, 1, 3}), sizeof planes);
}

static void layouts_that_only_resemble_a_format_are_refused(void **state)
{
    (void)state;
    const struct {
        const char *name;
        uint32_t depth;
        MotioninterpFormatInfo layout;
    } cases[] = {
#define LAYOUT(count, is_rgb, ...) \
    MOTIONINTERP_FORMAT_INFO(.component_count = (count), .rgb = (is_rgb), .components = {__VA_ARGS__})
        {"nv21", 8, LAYOUT(3, 0, {0, 0, 1}, {1, 1, 2, 1, 1}, {1, 0, 2, 1, 1})},
        {"nv20", 10, LAYOUT(3, 0, {0, 0, 1}, {1, 0, 2, 1, 0}, {1, 1, 2, 1, 0})},
        {"yuv410p", 8, LAYOUT(3, 0, {0, 0, 1}, {1, 0, 1, 2, 2}, {2, 0, 1, 2, 2})},
        {"rgb0", 8, LAYOUT(3, 1, {0, 0, 4}, {0, 1, 4}, {0, 2, 4})},
        {"packed yuv", 8, LAYOUT(3, 0, {0, 0, 3}, {0, 1, 3}, {0, 2, 3})},
        {"one plane twice", 8, LAYOUT(3, 0, {0, 0, 1}, {1, 0, 1}, {1, 0, 1})},
        {"pairs in two planes", 8, LAYOUT(3, 0, {0, 0, 1}, {1, 0, 2, 1, 1}, {2, 1, 2, 1, 1})},
        {"a fifth plane", 8, LAYOUT(1, 0, {4, 0, 1})},
        {"too many components", 8, LAYOUT(99, 0, {0, 0, 1})},
        {"grey of 32 bits", 32, LAYOUT(1, 0, {0, 0, 1})},
        {"grey of 1 bit", 1, LAYOUT(1, 0, {0, 0, 1})},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpFormat found;
        if (motioninterp_format_find(&cases[i].layout, cases[i].depth, &found, NULL, NULL) !=
            MOTIONINTERP_ERR_FORMAT)
            fail_msg("%s was not refused", cases[i].name);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest pictures[] = {
        cmocka_unit_test(copies_between_all_memories_and_layouts),
        cmocka_unit_test(copies_pictures_larger_than_the_pinned_chunks),
        cmocka_unit_test(repacking_keeps_every_sample),
        cmocka_unit_test(repacking_refuses_other_samples_and_a_change_of_side),
        cmocka_unit_test(plane_sizes_round_up),
        cmocka_unit_test(formats_describe_their_layout),
        cmocka_unit_test(each_format_is_found_by_its_own_layout),
        cmocka_unit_test(planes_may_come_in_another_order),
        cmocka_unit_test(layouts_that_only_resemble_a_format_are_refused),
        cmocka_unit_test(bad_pictures_are_named),
    };
    return RUN_SUITE(pictures, argc, argv);
}

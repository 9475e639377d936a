#include "tests/support/pictures.h"

#include <string.h>

enum { GUARD = 0x5c, GUARD_BYTES = 64, STORAGE_WIDTH = 16384 };

uint32_t test_random(TestRandom *random)
{
    /* SplitMix64 */
    uint64_t z = random->state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

int test_random_range(TestRandom *random, int low, int high)
{
    return low + (int)(test_random(random) % (uint32_t)(high - low + 1));
}

TestLayout test_random_layout(TestRandom *random)
{
    TestLayout layout = {.memory = (MotioninterpMemory)test_random_range(random, 0, 2)};
    if (test_random(random) % 3) {
        layout.offset = test_random_range(random, 0, 17);
        layout.padding = test_random_range(random, 0, 37);
    }
    layout.bottom_up = test_random(random) % 5 == 0;
    return layout;
}

static bool runs_on_cuda(MotioninterpContext *context)
{
    return context->cuda != NULL;
}

static size_t storage_size(const MotioninterpPicture *storage)
{
    return (size_t)storage->stride[0] * storage->height;
}

static MotioninterpPicture host_twin(MotioninterpContext *context, MotioninterpPicture like)
{
    like.memory = MOTIONINTERP_MEMORY_HOST;
    assert_ok(context, motioninterp_picture_alloc(context, &like));
    return like;
}

static void copy_and_wait(MotioninterpContext *context, const MotioninterpPicture *destination,
                          const MotioninterpPicture *source)
{
    assert_ok(context, motioninterp_picture_copy(context, destination, source));
    assert_ok(context, motioninterp_picture_wait(context, destination));
}

TestPicture test_picture_create(MotioninterpContext *context, MipShape shape, TestLayout layout)
{
    if (layout.memory == MOTIONINTERP_MEMORY_DEVICE && !runs_on_cuda(context))
        layout.memory = MOTIONINTERP_MEMORY_HOST;
    const MipRegion region = mip_shape_region(shape);
    size_t starts[MOTIONINTERP_MAX_PLANES] = {0}, size = GUARD_BYTES;
    for (int i = 0; i < region.plane_count; i++) {
        starts[i] = mip_align(size, 64) + (size_t)layout.offset;
        size =
            starts[i] + (region.row_bytes[i] + (size_t)layout.padding) * (size_t)region.rows[i] + GUARD_BYTES;
    }
    const size_t width = size < STORAGE_WIDTH ? mip_align(size, 64) : STORAGE_WIDTH;
    TestPicture picture = {
        .context = context,
        .storage = MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .width = (uint32_t)width,
                                        .height = (uint32_t)(mip_align(size, width) / width),
                                        .memory = layout.memory),
    };
    assert_ok(context, motioninterp_picture_alloc(context, &picture.storage));
    MotioninterpPicture guards = host_twin(context, picture.storage);
    memset(guards.data[0], GUARD, storage_size(&guards));
    copy_and_wait(context, &picture.storage, &guards);
    motioninterp_picture_free(&guards);

    picture.view = (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = shape.format, .depth = shape.depth,
                                                             .width = shape.width, .height = shape.height,
                                                             .memory = layout.memory,
                                                             .allocation = picture.storage.allocation);
    for (int i = 0; i < region.plane_count; i++) {
        const int64_t stride = (int64_t)region.row_bytes[i] + layout.padding;
        uint8_t *first = (uint8_t *)picture.storage.data[0] + starts[i];
        picture.view.data[i] = layout.bottom_up ? first + stride * (region.rows[i] - 1) : first;
        picture.view.stride[i] = layout.bottom_up ? -stride : stride;
    }
    return picture;
}

TestPicture test_picture_host(MipShape shape)
{
    return test_picture_create(reference_context(), shape, (TestLayout){.memory = MOTIONINTERP_MEMORY_HOST});
}

TestPicture test_picture_clone(MotioninterpContext *context, const TestPicture *source, TestLayout layout)
{
    const TestPicture clone = test_picture_create(context, mip_picture_shape(&source->view), layout);
    copy_and_wait(source->view.memory == MOTIONINTERP_MEMORY_HOST ? context : source->context, &clone.view,
                  &source->view);
    return clone;
}

void test_picture_destroy(TestPicture *picture)
{
    MotioninterpPicture bytes = host_twin(picture->context, picture->storage);
    copy_and_wait(picture->context, &bytes, &picture->storage);
    uint8_t *copy = bytes.data[0];
    const MipRegion region = mip_picture_region(&picture->view);
    for (int i = 0; i < region.plane_count; i++) {
        for (int y = 0; y < region.rows[i]; y++)
            memset(copy + (mip_row(region.planes[i], y) - (uint8_t *)picture->storage.data[0]), GUARD,
                   region.row_bytes[i]);
    }
    const bool guards_intact = copy[0] == GUARD && memcmp(copy, copy + 1, storage_size(&bytes) - 1) == 0;
    motioninterp_picture_free(&bytes);
    motioninterp_picture_free(&picture->storage);
    assert_true(guards_intact);
}

static uint8_t *sample_address(const MotioninterpPicture *picture, int component, int x, int y)
{
    const MotioninterpComponent place = mip_format(picture->format)->components[component];
    return (uint8_t *)picture->data[place.plane] + picture->stride[place.plane] * y +
           (x * place.step + place.offset) * mip_sample_bytes(picture->depth);
}

int test_sample(const MotioninterpPicture *picture, int component, int x, int y)
{
    const uint8_t *address = sample_address(picture, component, x, y);
    uint16_t sample = *address;
    if (picture->depth > 8)
        memcpy(&sample, address, sizeof sample);
    return sample >> mip_sample_shift(mip_format(picture->format), picture->depth);
}

void test_set_sample(const MotioninterpPicture *picture, int component, int x, int y, int value)
{
    uint8_t *address = sample_address(picture, component, x, y);
    const uint16_t sample =
        (uint16_t)(value << mip_sample_shift(mip_format(picture->format), picture->depth));
    if (picture->depth > 8)
        memcpy(address, &sample, sizeof sample);
    else
        *address = (uint8_t)sample;
}

void test_fill_noise(const MotioninterpPicture *picture, TestRandom *random)
{
    const MipFormat *format = mip_format(picture->format);
    const int greatest = (1 << mip_max((int)picture->depth, 8)) - 1;
    for (int c = 0; c < format->component_count; c++) {
        for (int y = 0; y < mip_subsampled((int)picture->height, format->components[c].shift_y); y++) {
            for (int x = 0; x < mip_subsampled((int)picture->width, format->components[c].shift_x); x++)
                test_set_sample(picture, c, x, y, test_random_range(random, 0, greatest));
        }
    }
}

uint64_t test_hash(uint64_t hash, const void *bytes, size_t size)
{
    /* FNV-1a, offset so that 0 stands for its initial value. */
    const uint64_t basis = 0xcbf29ce484222325u;
    hash ^= basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash ^ basis;
}

uint64_t test_hash_picture(uint64_t hash, const MotioninterpPicture *picture)
{
    const MipRegion region = mip_picture_region(picture);
    for (int i = 0; i < region.plane_count; i++) {
        for (int y = 0; y < region.rows[i]; y++)
            hash = test_hash(hash, mip_row(region.planes[i], y), region.row_bytes[i]);
    }
    return hash;
}

static bool regions_equal(const MipRegion *a, const MipRegion *b)
{
    for (int i = 0; i < a->plane_count; i++) {
        for (int y = 0; y < a->rows[i]; y++) {
            const uint8_t *left = mip_row(a->planes[i], y), *right = mip_row(b->planes[i], y);
            if (memcmp(left, right, a->row_bytes[i]) == 0)
                continue;
            size_t x = 0;
            while (left[x] == right[x])
                x++;
            print_message("plane %d, row %d, byte %zu: %d against %d\n", i, y, x, left[x], right[x]);
            return false;
        }
    }
    return true;
}

bool test_pictures_equal(const TestPicture *a, const TestPicture *b)
{
    const MipShape shape = mip_picture_shape(&a->view), other = mip_picture_shape(&b->view);
    assert_memory_equal(&shape, &other, sizeof shape);
    MotioninterpPicture left = host_twin(a->context, a->view), right = host_twin(b->context, b->view);
    copy_and_wait(a->context, &left, &a->view);
    copy_and_wait(b->context, &right, &b->view);
    const MipRegion left_region = mip_picture_region(&left), right_region = mip_picture_region(&right);
    const bool equal = regions_equal(&left_region, &right_region);
    motioninterp_picture_free(&left);
    motioninterp_picture_free(&right);
    return equal;
}

MotioninterpFilter *test_filter(MotioninterpContext *context, MotioninterpFilterKind kind, MipShape shape,
                                const char *settings)
{
    const MotioninterpFilterOptions options =
        MOTIONINTERP_FILTER_OPTIONS(kind, shape.format, shape.depth, shape.width, shape.height,
                                    .input_rate = {25, 1}, .output_rate = {50, 1}, .settings = settings);
    MotioninterpFilter *filter = NULL;
    assert_ok(context, motioninterp_filter_create(context, &options, &filter));
    return filter;
}

/* Pictures for tests: awkward layouts, guard bytes, seeded noise and comparison. */
#ifndef MIP_TESTS_SUPPORT_PICTURES_H
#define MIP_TESTS_SUPPORT_PICTURES_H

#include "core/picture.h"
#include "tests/support/backend.h"

enum { TEST_FORMATS = MOTIONINTERP_FORMAT_YUV444_MSB + 1 };

typedef struct TestRandom {
    uint64_t state;
} TestRandom;

uint32_t test_random(TestRandom *random);

/* low..high, both included. */
int test_random_range(TestRandom *random, int low, int high);

typedef struct TestLayout {
    MotioninterpMemory memory; /* on a CPU context, device memory becomes host memory */
    int offset;                /* bytes by which each plane is off its alignment */
    int padding;               /* bytes after each row */
    bool bottom_up;
} TestLayout;

TestLayout test_random_layout(TestRandom *random);

/* A picture with guard bytes around its rows. */
typedef struct TestPicture {
    MotioninterpPicture view;
    MotioninterpContext *context;
    MotioninterpPicture storage; /* a grey picture whose rows, back to back, hold the planes */
} TestPicture;

TestPicture test_picture_create(MotioninterpContext *context, MipShape shape, TestLayout layout);

/* A host picture without padding, on reference_context(). */
TestPicture test_picture_host(MipShape shape);

/* A copy of `source` in another context or layout. One of the two is in host memory. */
TestPicture test_picture_clone(MotioninterpContext *context, const TestPicture *source, TestLayout layout);

/* Fails the test if a guard byte was written. */
void test_picture_destroy(TestPicture *picture);

/* A filter for 25 frames a second; an interpolator makes 50 of them unless `settings` has fps. */
MotioninterpFilter *test_filter(MotioninterpContext *context, MotioninterpFilterKind kind, MipShape shape,
                                const char *settings);

/* Component `component` (Y, U, V or R, G, B, A) of a host picture, at its own resolution and depth. */
int test_sample(const MotioninterpPicture *picture, int component, int x, int y);
void test_set_sample(const MotioninterpPicture *picture, int component, int x, int y, int value);

/* Uniform noise over the whole range, into a host picture. */
void test_fill_noise(const MotioninterpPicture *picture, TestRandom *random);

/* Continue a hash, which starts at 0, over bytes or over the rows of a host picture. */
uint64_t test_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t test_hash_picture(uint64_t hash, const MotioninterpPicture *picture);

/* Byte equality, in any memory. A difference is printed with its place. */
bool test_pictures_equal(const TestPicture *a, const TestPicture *b);

#endif

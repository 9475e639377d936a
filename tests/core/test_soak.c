/* Long use in flat memory, and the greatest pictures. Only a real GPU gets the full sizes. */
#include <dlfcn.h>
#include <malloc.h>
#include <string.h>

#include "cuda/gpu.h"
#include "tests/core/jobs.h"

typedef struct Usage {
    size_t host, device;
} Usage;

static int by_backend(int cpu, int emulated, int gpu)
{
    return test_backend() == TEST_CPU ? cpu : test_backend() == TEST_EMULATED ? emulated : gpu;
}

/* As the driver sees it, so with its modules, graphs and streams. */
static size_t device_memory_in_use(void)
{
    if (test_backend() != TEST_GPU)
        return test_emulator() ? test_emulator()->device_bytes : 0;
    CUresult (*get_info)(size_t *, size_t *);
    void *address = dlsym(test_context()->cuda->driver.library, "cuMemGetInfo_v2");
    require(address);
    memcpy(&get_info, &address, sizeof address);
    size_t available = 0, total = 0;
    const bool known =
        mip_enter(test_context()) == MOTIONINTERP_OK && get_info(&available, &total) == MIP_CU_SUCCESS;
    assert_ok(test_context(), mip_leave(test_context(), MOTIONINTERP_OK));
    assert_true(known);
    return total - available;
}

static Usage measure(void)
{
    assert_ok(test_context(), motioninterp_context_wait(test_context()));
    const struct mallinfo2 heap = mallinfo2();
    return (Usage){heap.uordblks + heap.hblkhd, device_memory_in_use()};
}

static void assert_flat(const char *what, int count, Usage warm)
{
    const Usage now = measure();
    print_message("%d %s: host heap %zu to %zu bytes, device %zu to %zu bytes\n", count, what, warm.host,
                  now.host, warm.device, now.device);
    /* The allocator and the driver keep caches, and a GPU may serve a desktop too. test_faults.c counts
     * the library's own blocks exactly. */
    assert_true(now.host <= warm.host + (size_t)by_backend(64 << 10, 64 << 10, 1 << 20));
    assert_true(now.device <= warm.device + (size_t)by_backend(0, 0, 16 << 20));
}

/* Every cycle makes a job, and every tenth a context too. */
static void creating_and_destroying_leaves_nothing(void **state)
{
    (void)state;
    const int warm_up = by_backend(100, 10, 100), cycles = by_backend(100, 10, 1000);
    const MotioninterpContextOptions options = test_context_options();
    const TestJobKind *kind = test_job_kinds;
    Usage warm = {0};
    for (int done = -warm_up; done < cycles; done += 10) {
        if (done == 0)
            warm = measure();
        MotioninterpContext *context = NULL;
        assert_int_equal(motioninterp_context_create(&options, &context, NULL), MOTIONINTERP_OK);
        for (int i = 0; i < 10; i++, kind = kind[1].name ? kind + 1 : test_job_kinds) {
            TestJob job;
            assert_ok(context, test_job_open(&job, kind, context, (MotioninterpMemory)(i % 3)));
            assert_ok(context, test_job_run(&job));
            test_job_close(&job);
        }
        motioninterp_context_destroy(context);
    }
    assert_flat("cycles", cycles, warm);
}

/* Blocks of noise, moved left by `shift` pixels. */
static TestPicture pan_frame(MipShape shape, int shift)
{
    const TestPicture picture = test_picture_host(shape);
    const MipRegion region = mip_picture_region(&picture.view);
    for (int i = 0; i < region.plane_count; i++) {
        for (int y = 0; y < region.rows[i]; y++) {
            for (size_t x = 0; x < region.row_bytes[i]; x++) {
                TestRandom random = {(x + (size_t)(i ? shift / 2 : shift)) / 6 * 9973 + (size_t)y / 6};
                mip_row(region.planes[i], y)[x] = (uint8_t)test_random(&random);
            }
        }
    }
    return picture;
}

static MotioninterpInterpolator *doubler(MotioninterpContext *context, MipShape shape)
{
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = shape.width, .height = shape.height, .input_rate = {30, 1},
                                          .output_rate = {60, 1});
    MotioninterpInterpolator *interpolator = NULL;
    assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
    return interpolator;
}

/* The source swings between two frames, so the output's period divides four frames. */
static void assert_long_stream(MotioninterpFilterKind kind, const char *settings, int warm_up, int frames)
{
    MotioninterpContext *context = test_context();
    const uint32_t side = (uint32_t)by_backend(32, 16, 256);
    const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, side, side};
    TestPicture sources[2] = {pan_frame(shape, 0), pan_frame(shape, 2)};
    TestPicture on_device =
        test_picture_clone(context, &sources[1], (TestLayout){MOTIONINTERP_MEMORY_DEVICE});
    TestPicture outputs[2] = {test_picture_create(context, shape, (TestLayout){MOTIONINTERP_MEMORY_DEVICE}),
                              test_picture_host(shape)};
    MotioninterpFilter *job = test_filter(context, kind, shape, settings);
    Usage warm = {0};
    uint64_t early = 0;
    for (int pushed = 0, n = 0; n < warm_up + frames;) {
        const bool checked = n == warm_up - 3 || n == warm_up + frames - 3;
        const MotioninterpStatus status = motioninterp_filter_pull(job, &outputs[checked].view, NULL);
        if (status == MOTIONINTERP_AGAIN) {
            const TestPicture *source = pushed % 2 ? &on_device : &sources[0];
            assert_ok(context, motioninterp_filter_push(job, &source->view, pushed++, NULL));
            continue;
        }
        assert_ok(context, status);
        if (++n == warm_up) {
            warm = measure();
            early = test_hash_picture(0, &outputs[1].view);
        }
    }
    assert_flat("frames", frames, warm);
    assert_int_equal(test_hash_picture(0, &outputs[1].view), early);
    motioninterp_filter_destroy(job);
    test_picture_destroy(&on_device);
    for (int i = 0; i < 2; i++) {
        test_picture_destroy(&sources[i]);
        test_picture_destroy(&outputs[i]);
    }
}

static void a_long_stream_stays_flat_and_right(void **state)
{
    (void)state;
    assert_long_stream(MOTIONINTERP_FILTER_INTERPOLATOR, "", by_backend(12, 12, 4000),
                       by_backend(1000, 20, 100000));
    const int warm_up = by_backend(16, 12, 1000), frames = by_backend(132, 12, 4000);
    assert_long_stream(MOTIONINTERP_FILTER_DEINTERLACER, "", warm_up, frames);
    assert_long_stream(MOTIONINTERP_FILTER_DEINTERLACER, "mode=auto:pulldown=22", warm_up, frames);
    assert_long_stream(MOTIONINTERP_FILTER_DENOISER, "", warm_up, frames);
    assert_long_stream(MOTIONINTERP_FILTER_ENHANCER, "auto_contrast=1", warm_up, frames);
}

static void halfway(MotioninterpContext *context, const TestPicture sources[2], const TestPicture *result)
{
    MotioninterpInterpolator *interpolator = doubler(context, mip_picture_shape(&result->view));
    assert_ok(context, motioninterp_interpolator_between(interpolator, &sources[0].view, &sources[1].view,
                                                         0.5, &result->view));
    motioninterp_interpolator_destroy(interpolator);
}

/* 8K on a GPU; elsewhere a strip of that width. */
static void the_largest_frames_equal_the_cpus(void **state)
{
    (void)state;
    const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 7680, (uint32_t)by_backend(64, 2, 4320)};
    const MotioninterpContextOptions all_cores =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU);
    MotioninterpContext *cpu = NULL;
    assert_int_equal(motioninterp_context_create(&all_cores, &cpu, NULL), MOTIONINTERP_OK);
    TestPicture pictures[] = {pan_frame(shape, 0), pan_frame(shape, 4), test_picture_host(shape),
                              test_picture_host(shape)};
    halfway(test_context(), pictures, &pictures[2]);
    halfway(test_backend() == TEST_CPU ? reference_context() : cpu, pictures, &pictures[3]);
    assert_true(test_pictures_equal(&pictures[2], &pictures[3]));
    for (size_t i = 0; i < MIP_COUNT(pictures); i++)
        test_picture_destroy(&pictures[i]);
    motioninterp_context_destroy(cpu);
}

/* The first frame that a job makes of the two. */
static void first_frame(MotioninterpContext *context, MotioninterpFilterKind kind, const char *settings,
                        const TestPicture sources[2], const TestPicture *result)
{
    MotioninterpFilter *job = test_filter(context, kind, mip_picture_shape(&result->view), settings);
    for (int i = 0; i < 2; i++)
        assert_ok(context, motioninterp_filter_push(job, &sources[i].view, i, NULL));
    assert_ok(context, motioninterp_filter_flush(job));
    assert_ok(context, motioninterp_filter_pull(job, &result->view, NULL));
    motioninterp_filter_destroy(job);
}

/* Strips, which on a GPU have the greatest width and height. */
static void the_longest_sides_are_restored_as_on_the_cpu(void **state)
{
    (void)state;
    static const char *const settings[] = {[MOTIONINTERP_FILTER_ENHANCER] = "sharpen=1:auto_contrast=1"};
    const uint32_t longest = (uint32_t)by_backend(2100, 300, MOTIONINTERP_MAX_SIDE),
                   shortest = (uint32_t)by_backend(2, 2, 24);
    for (int tall = 0; tall < 2; tall++) {
        const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, tall ? shortest : longest,
                                tall ? longest : shortest};
        TestPicture pictures[] = {pan_frame(shape, 0), pan_frame(shape, 4), test_picture_host(shape),
                                  test_picture_host(shape)};
        for (MotioninterpFilterKind kind = MOTIONINTERP_FILTER_DEINTERLACER;
             kind <= MOTIONINTERP_FILTER_ENHANCER; kind++) {
            first_frame(test_context(), kind, settings[kind], pictures, &pictures[2]);
            first_frame(reference_context(), kind, settings[kind], pictures, &pictures[3]);
            assert_true(test_pictures_equal(&pictures[2], &pictures[3]));
        }
        for (size_t i = 0; i < MIP_COUNT(pictures); i++)
            test_picture_destroy(&pictures[i]);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest soak[] = {
        cmocka_unit_test(creating_and_destroying_leaves_nothing),
        cmocka_unit_test(a_long_stream_stays_flat_and_right),
        cmocka_unit_test(the_largest_frames_equal_the_cpus),
        cmocka_unit_test(the_longest_sides_are_restored_as_on_the_cpu),
    };
    return RUN_SUITE(soak, argc, argv);
}

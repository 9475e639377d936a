/* Whatever fails, an error comes back with its cause, nothing leaks, and the caller's CUDA context stays
 * current. The linker routes the library's allocations, threads and dlopen() through this file. */
#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "tests/core/caller.h"
#include "tests/core/jobs.h"
#include "tests/support/wrap.h"

static struct {
    long requests, fail_at; /* allocations and threads together */
    void *blocks[1024];
    int live_blocks, live_threads;
    bool hides_driver;
} host;

WRAP(int, posix_memalign, (void **memory, size_t alignment, size_t size))
{
    if (++host.requests == host.fail_at || real_posix_memalign(memory, alignment, size) != 0)
        return ENOMEM;
    require(host.live_blocks < (int)MIP_COUNT(host.blocks));
    host.blocks[host.live_blocks++] = *memory;
    return 0;
}

WRAP(void, free, (void *memory))
{
    for (int i = host.live_blocks - 1; i >= 0; i--) {
        if (host.blocks[i] == memory)
            host.blocks[i] = host.blocks[--host.live_blocks];
    }
    real_free(memory);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    if (++host.requests == host.fail_at)
        return EAGAIN;
    host.live_threads++;
    return real_pthread_create(thread, attributes, run, argument);
}

WRAP(int, pthread_join, (pthread_t thread, void **result))
{
    host.live_threads--;
    return real_pthread_join(thread, result);
}

WRAP(void *, dlopen, (const char *name, int flags))
{
    return real_dlopen(host.hides_driver ? "libcuda.so.absent" : name, flags);
}

static long live_objects(void)
{
    return host.live_blocks + host.live_threads + (test_emulator() ? test_emulator()->live_objects : 0);
}

static long calls_before_destroying; /* of the driver, in the latest life */

static void heal(EmulatorControl *emulator)
{
    emulator->fail_at_call = 0;
    emulator->fail_in = NULL;
    emulator->driver_version = 0;
    emulator->device_memory = 0;
    emulator->stuck = false;
}

/* From creating a context to destroying it. A run that reports no failure must be right. Without an
 * `expected` digest the job does not run. */
static MotioninterpStatus live_a_life(const TestJobKind *kind, MotioninterpMemory memory,
                                      const uint64_t *expected, MotioninterpMessage *error)
{
    const long objects = live_objects();
    const MotioninterpContextOptions options = test_context_options();
    MotioninterpContext *context = NULL;
    *error = (MotioninterpMessage){""};
    MotioninterpStatus status = motioninterp_context_create(&options, &context, error);
    if (status == MOTIONINTERP_OK) {
        TestJob job;
        status = test_job_open(&job, kind, context, memory);
        if (status == MOTIONINTERP_OK && expected) {
            status = test_job_run(&job);
            assert_true(status != MOTIONINTERP_OK || job.digest == *expected);
        }
        calls_before_destroying = test_emulator() ? test_emulator()->calls : 0;
        mip_format_message(error, "%s", motioninterp_context_error(context));
        test_job_close(&job);
    }
    motioninterp_context_destroy(context);
    assert_int_equal(live_objects(), objects);
    assert_int_equal(status != MOTIONINTERP_OK, error->text[0] != '\0');
    return status;
}

static void every_allocation_and_thread_may_fail(void **state)
{
    (void)state;
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        const uint64_t expected = test_job_expected(kind);
        MotioninterpMessage error;
        for (long n = 1;; n++) {
            host.requests = 0;
            host.fail_at = n;
            const MotioninterpStatus status =
                live_a_life(kind, MOTIONINTERP_MEMORY_PINNED, &expected, &error);
            host.fail_at = 0;
            assert_int_equal(status, host.requests < n ? MOTIONINTERP_OK : MOTIONINTERP_ERR_MEMORY);
            if (status == MOTIONINTERP_OK)
                break;
            assert_true(strstr(error.text, "out of host memory") || strstr(error.text, "threads"));
        }
    }
}

/* The kinds of failure take turns. */
static MotioninterpStatus live_with_failure(const TestJobKind *kind, const uint64_t *expected, long call,
                                            const TestCaller *caller)
{
    static const unsigned failures[] = {MIP_CU_OUT_OF_MEMORY, MIP_CU_ILLEGAL_ADDRESS, MIP_CU_INVALID_VALUE};
    EmulatorControl *emulator = test_emulator();
    emulator->calls = 0;
    emulator->fail_at_call = call;
    emulator->failure = failures[call % 3];
    MotioninterpMessage error;
    const MotioninterpStatus status =
        live_a_life(kind, (MotioninterpMemory)((kind - test_job_kinds) % 3), expected, &error);
    heal(emulator);
    assert_true(test_caller_is_current(caller));
    return status;
}

/* The kinds of memory take turns. Only failures while destroying go unreported. Destroying makes the same
 * calls whether or not the job has run, so its failures are tried without the slow kernels. */
static void every_driver_call_may_fail(void **state)
{
    (void)state;
    const EmulatorControl *emulator = test_emulator();
    TestCaller caller = test_caller_open(1);
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        const uint64_t expected = test_job_expected(kind);
        assert_int_equal(live_with_failure(kind, &expected, 0, &caller), MOTIONINTERP_OK);
        const long reported = calls_before_destroying, destroying = emulator->calls - reported;
        for (long n = 1; n <= reported; n++) {
            if (live_with_failure(kind, &expected, n, &caller) == MOTIONINTERP_OK)
                fail_msg("%s: the failure of call %ld went unreported", kind->name, n);
        }
        assert_int_equal(live_with_failure(kind, NULL, 0, &caller), MOTIONINTERP_OK);
        const long opening = calls_before_destroying;
        assert_int_equal(emulator->calls - opening, destroying);
        for (long n = 1; n <= destroying; n++)
            assert_int_equal(live_with_failure(kind, NULL, opening + n, &caller), MOTIONINTERP_OK);
    }
    test_caller_close(&caller);
}

static void running_allocates_nothing(void **state)
{
    (void)state;
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        TestJob job;
        assert_ok(test_context(), test_job_open(&job, kind, test_context(), MOTIONINTERP_MEMORY_HOST));
        const long requests = host.requests;
        const size_t device_bytes = test_emulator() ? test_emulator()->device_bytes : 0;
        assert_ok(test_context(), test_job_run(&job));
        assert_int_equal(host.requests, requests);
        assert_int_equal(test_emulator() ? test_emulator()->device_bytes : 0, device_bytes);
        test_job_close(&job);
    }
}

/* `cuda` refuses, and `auto` takes the CPU, both for this reason. */
static void assert_unavailable(const char *words)
{
    MotioninterpContextOptions options = MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CUDA);
    MotioninterpContext *context = NULL;
    MotioninterpMessage error;
    assert_int_equal(motioninterp_context_create(&options, &context, &error), MOTIONINTERP_ERR_UNAVAILABLE);
    assert_null(context);
    if (!strstr(error.text, words))
        fail_msg("'%s' lacks '%s'", error.text, words);

    MotioninterpContextInfo info = {.struct_size = sizeof info};
    assert_int_equal(motioninterp_context_create(NULL, &context, NULL), MOTIONINTERP_OK);
    assert_ok(context, motioninterp_context_info(context, &info));
    assert_int_equal(info.backend, MOTIONINTERP_BACKEND_CPU);
    assert_string_equal(info.reason, error.text);
    assert_string_equal(motioninterp_context_error(context), "");
    motioninterp_context_destroy(context);
}

static void a_missing_driver_is_named(void **state)
{
    (void)state;
    host.hides_driver = true;
    assert_unavailable("no NVIDIA driver was found");
    uint32_t count = 7;
    assert_int_equal(motioninterp_device_count(&count, NULL), MOTIONINTERP_ERR_UNAVAILABLE);
    assert_int_equal(count, 0);
    host.hides_driver = false;
}

static void each_unusable_driver_has_its_message(void **state)
{
    (void)state;
    static const struct {
        const char *call;
        unsigned failure;
        const char *words;
    } cases[] = {
        {"cuDriverGetVersion", MIP_CU_STUB_LIBRARY, "the toolkit's stub"},
        {"cuInit", MIP_CU_STUB_LIBRARY, "the toolkit's stub"},
        {"cuInit", MIP_CU_DRIVER_MISMATCH,
         "(CUDA 13.0) and the NVIDIA kernel module are from different drivers"},
        {"cuInit", MIP_CU_NO_DEVICE, "sees no GPU"},
        {"cuModuleLoadData", MIP_CU_NO_BINARY_FOR_GPU, "no code for this GPU"},
        {"cuModuleGetFunction", MIP_CU_NO_BINARY_FOR_GPU, "no code for this GPU"},
        {"cuModuleLoadData", MIP_CU_UNSUPPORTED_PTX, "compiled from PTX"},
    };
    EmulatorControl *emulator = test_emulator();
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        emulator->fail_in = cases[i].call;
        emulator->failure = cases[i].failure;
        assert_unavailable(cases[i].words);
    }
    heal(emulator);
    emulator->driver_version = 11080;
    assert_unavailable("too old: it runs CUDA 11.8, and this build needs CUDA 1");
    heal(emulator);
}

static void exhausted_device_memory_leaves_the_context_usable(void **state)
{
    (void)state;
    EmulatorControl *emulator = test_emulator();
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        TestJob job;
        assert_ok(test_context(), test_job_open(&job, kind, test_context(), MOTIONINTERP_MEMORY_HOST));
        emulator->device_memory = emulator->device_bytes - 1;
        test_job_close(&job);
        assert_refused(test_context(), test_job_open(&job, kind, test_context(), MOTIONINTERP_MEMORY_HOST),
                       MOTIONINTERP_ERR_MEMORY, "out of device memory");
        test_job_close(&job);
        heal(emulator);
        assert_ok(test_context(), test_job_open(&job, kind, test_context(), MOTIONINTERP_MEMORY_HOST));
        assert_ok(test_context(), test_job_run(&job));
        assert_int_equal(job.digest, test_job_expected(kind));
        test_job_close(&job);
    }
}

static void a_failure_mid_stream_is_latched(void **state)
{
    (void)state;
    EmulatorControl *emulator = test_emulator();
    const MotioninterpContextOptions options = test_context_options();
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        const long objects = live_objects();
        MotioninterpContext *context = NULL;
        TestJob job, later;
        assert_int_equal(motioninterp_context_create(&options, &context, NULL), MOTIONINTERP_OK);
        assert_ok(context, test_job_open(&job, kind, context, MOTIONINTERP_MEMORY_DEVICE));
        assert_ok(context, test_job_run(&job));
        emulator->stuck = true;
        assert_refused(context, test_job_run(&job), MOTIONINTERP_ERR_DEVICE, "illegal memory access");
        heal(emulator);
        assert_refused(context, test_job_run(&job), MOTIONINTERP_ERR_DEVICE, "(error 700)");
        assert_refused(context, motioninterp_context_wait(context), MOTIONINTERP_ERR_DEVICE, "(error 700)");
        assert_refused(context, test_job_open(&later, kind, context, MOTIONINTERP_MEMORY_HOST),
                       MOTIONINTERP_ERR_DEVICE, "(error 700)");
        test_job_close(&later);
        test_job_close(&job);
        motioninterp_context_destroy(context);
        assert_int_equal(live_objects(), objects);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest faults[] = {
        cmocka_unit_test(every_allocation_and_thread_may_fail),
        emulator_test(every_driver_call_may_fail),
        cmocka_unit_test(running_allocates_nothing),
        cmocka_unit_test(a_missing_driver_is_named),
        emulator_test(each_unusable_driver_has_its_message),
        emulator_test(exhausted_device_memory_leaves_the_context_usable),
        emulator_test(a_failure_mid_stream_is_latched),
    };
    return RUN_SUITE(faults, argc, argv);
}

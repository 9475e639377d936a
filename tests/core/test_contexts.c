/* Choosing a backend, living beside the caller's CUDA objects, and threads. */
#include <pthread.h>
#include <string.h>

#include "tests/core/caller.h"
#include "tests/core/jobs.h"

#define OPTIONS(...) ((MotioninterpContextOptions)MOTIONINTERP_CONTEXT_OPTIONS(__VA_ARGS__))

static MotioninterpContext *create(MotioninterpContextOptions options)
{
    MotioninterpContext *context = NULL;
    MotioninterpMessage error;
    if (motioninterp_context_create(&options, &context, &error) != MOTIONINTERP_OK)
        test_fail_at(__FILE__, __LINE__, "creating a context", error.text);
    return context;
}

static void assert_not_created(MotioninterpContextOptions options, MotioninterpStatus status,
                               const char *words)
{
    MotioninterpContext *context = test_context();
    MotioninterpMessage error;
    assert_int_equal(motioninterp_context_create(&options, &context, &error), status);
    assert_null(context);
    if (!strstr(error.text, words))
        fail_msg("'%s' lacks '%s'", error.text, words);
}

static MotioninterpContextInfo describe(MotioninterpContext *context)
{
    MotioninterpContextInfo info = {.struct_size = sizeof info};
    assert_ok(context, motioninterp_context_info(context, &info));
    return info;
}

static void assert_all_jobs_work(MotioninterpContext *context)
{
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        TestJob job;
        assert_ok(context, test_job_open(&job, kind, context, MOTIONINTERP_MEMORY_DEVICE));
        assert_ok(context, test_job_run(&job));
        assert_int_equal(job.digest, test_job_expected(kind));
        test_job_close(&job);
    }
}

static void the_cpu_backend_never_calls_the_driver(void **state)
{
    (void)state;
    const long calls = test_emulator() ? test_emulator()->calls : 0;
    MotioninterpContext *context = create(
        OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = 2, .cpu_level = MOTIONINTERP_CPU_SCALAR));
    const MotioninterpContextInfo info = describe(context);
    assert_true(info.backend == MOTIONINTERP_BACKEND_CPU && info.threads == 2 && !info.cuda_context);
    assert_string_equal(info.name, "CPU (scalar, 2 threads)");
    assert_string_equal(info.reason, "the CPU was asked for");
    assert_all_jobs_work(context);
    motioninterp_context_destroy(context);
    assert_int_equal(test_emulator() ? test_emulator()->calls : 0, calls);
}

static void the_cpu_level_is_a_ceiling(void **state)
{
    (void)state;
    static const char *const names[] = {NULL, "CPU (scalar, 1 thread)", "CPU (AVX2, 1 thread)",
                                        "CPU (AVX-512, 1 thread)"};
    const uint32_t best = describe(test_context()).cpu_level;
    for (uint32_t level = MOTIONINTERP_CPU_SCALAR; level <= MOTIONINTERP_CPU_AVX512; level++) {
        MotioninterpContext *context =
            create(OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = 1, .cpu_level = level));
        const MotioninterpContextInfo info = describe(context);
        assert_int_equal(info.cpu_level, level < best ? level : best);
        assert_string_equal(info.name, names[info.cpu_level]);
        motioninterp_context_destroy(context);
    }
}

static void bad_options_are_named(void **state)
{
    (void)state;
    assert_not_created(OPTIONS(.backend = 3), MOTIONINTERP_ERR_ARGUMENT, "backend 3");
    assert_not_created(OPTIONS(.threads = 257), MOTIONINTERP_ERR_ARGUMENT, "threads is 257");
    assert_not_created(OPTIONS(.cpu_level = 4), MOTIONINTERP_ERR_ARGUMENT, "cpu_level 4");
    assert_not_created(OPTIONS(.use_cuda_stream = 2), MOTIONINTERP_ERR_ARGUMENT, "use_cuda_stream is 2");
    assert_not_created(OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .use_cuda_stream = 1),
                       MOTIONINTERP_ERR_ARGUMENT, "the backend is the CPU");
}

static void remember_line(void *opaque, MotioninterpLogLevel level, const char *line)
{
    mip_format_message(opaque, "%d %s", level, line);
}

static void choices_and_failures_are_logged(void **state)
{
    (void)state;
    MotioninterpMessage logged = {""};
    MotioninterpContextOptions options = test_context_options();
    options.log = remember_line;
    options.log_opaque = &logged;
    MotioninterpContext *context = create(options);
    assert_true(strncmp(logged.text, "2 using ", 8) == 0 && strstr(logged.text, describe(context).name));
    assert_int_equal(motioninterp_picture_wait(context, NULL), MOTIONINTERP_ERR_ARGUMENT);
    assert_true(logged.text[0] == '1' && strcmp(logged.text + 2, motioninterp_context_error(context)) == 0);
    motioninterp_context_destroy(context);
}

static void jobs_keep_their_context_alive(void **state)
{
    (void)state;
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        MotioninterpContext *context = create(test_context_options());
        TestJob job;
        assert_ok(context, test_job_open(&job, kind, context, MOTIONINTERP_MEMORY_DEVICE));
        assert_int_equal(describe(context).jobs, 7);
        assert_int_equal(describe(context).device_bytes > 0, test_backend() != TEST_CPU);
        motioninterp_context_destroy(context);
        assert_int_equal(test_job_run(&job), MOTIONINTERP_OK);
        assert_int_equal(job.digest, test_job_expected(kind));
        test_job_close(&job);
    }
}

/* cmocka's checks are for the main thread. */
typedef struct Errand {
    TestJob job;
    const TestJobKind *kind;
    MotioninterpStatus status;
} Errand;

static void *open_errand(void *argument)
{
    Errand *errand = argument;
    const MotioninterpContextOptions options = test_context_options();
    MotioninterpContext *context = NULL;
    errand->status = motioninterp_context_create(&options, &context, NULL);
    if (errand->status == MOTIONINTERP_OK)
        errand->status = test_job_open(&errand->job, errand->kind, context, MOTIONINTERP_MEMORY_PINNED);
    return NULL;
}

static void *run_errand(void *argument)
{
    Errand *errand = argument;
    for (int i = 0; i < 3 && errand->status == MOTIONINTERP_OK; i++)
        errand->status = test_job_run(&errand->job);
    return NULL;
}

static void *close_errand(void *argument)
{
    Errand *errand = argument;
    test_job_close(&errand->job);
    motioninterp_context_destroy(errand->job.context);
    return NULL;
}

static void contexts_run_at_once_and_change_threads(void **state)
{
    (void)state;
    enum { ERRANDS = 12 };
    void *(*const steps[])(void *) = {open_errand, run_errand, close_errand};
    Errand errands[ERRANDS];
    for (int i = 0; i < ERRANDS; i++)
        errands[i] =
            (Errand){.kind = i && errands[i - 1].kind[1].name ? errands[i - 1].kind + 1 : test_job_kinds};
    assert_true(errands[ERRANDS - 1].kind < test_job_kinds + ERRANDS - 1); /* all kinds have had a turn */
    for (size_t step = 0; step < MIP_COUNT(steps); step++) {
        pthread_t threads[ERRANDS];
        for (int i = 0; i < ERRANDS; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, steps[step], &errands[i]), 0);
        for (int i = 0; i < ERRANDS; i++)
            pthread_join(threads[i], NULL);
        for (int i = 0; i < ERRANDS; i++)
            assert_int_equal(errands[i].status, MOTIONINTERP_OK);
    }
    for (int i = 0; i < ERRANDS; i++)
        assert_int_equal(errands[i].job.digest, test_job_expected(errands[i].kind));
}

static void auto_takes_cuda_and_devices_are_listed(void **state)
{
    (void)state;
    uint32_t count = 0;
    assert_int_equal(motioninterp_device_count(&count, NULL), MOTIONINTERP_OK);
    assert_true(test_emulator() ? count == 2 : count > 0);
    MotioninterpDeviceInfo device = {.struct_size = sizeof device};
    MotioninterpMessage error;
    assert_int_equal(motioninterp_device_info(count, &device, &error), MOTIONINTERP_ERR_UNAVAILABLE);
    assert_non_null(strstr(error.text, "there is no CUDA device"));
    assert_int_equal(motioninterp_device_info(count - 1, &device, NULL), MOTIONINTERP_OK);
    assert_true(device.compute_capability >= 75 && device.multiprocessors > 0 && device.memory_bytes > 0 &&
                device.driver_version >= 12000);

    MotioninterpContext *context = create(OPTIONS(.device = count - 1));
    const MotioninterpContextInfo info = describe(context);
    assert_true(info.backend == MOTIONINTERP_BACKEND_CUDA && info.device == count - 1 && info.cuda_stream);
    assert_string_equal(info.name, device.name);
    assert_string_equal(info.reason, "CUDA is usable");
    motioninterp_context_destroy(context);
    assert_not_created(OPTIONS(.backend = MOTIONINTERP_BACKEND_CUDA, .device = UINT32_MAX),
                       MOTIONINTERP_ERR_UNAVAILABLE, "device 4294967295");
}

static void the_callers_context_and_stream_are_used(void **state)
{
    (void)state;
    const CUdevice device = test_emulator() ? 1 : 0;
    TestCaller caller = test_caller_open(device);
    CUstream stream = NULL;
    assert_int_equal(caller.driver.cuStreamCreateWithPriority(&stream, MIP_CU_STREAM_NON_BLOCKING, 0), 0);
    const MotioninterpContextOptions ways[] = {
        OPTIONS(.cuda_stream = stream),
        OPTIONS(.cuda_context = caller.context, .cuda_stream = stream),
        OPTIONS(.cuda_context = caller.context, .use_cuda_stream = 1),
        OPTIONS(.cuda_context = caller.context),
    };
    for (size_t i = 0; i < MIP_COUNT(ways); i++) {
        MotioninterpContext *context = create(ways[i]);
        const MotioninterpContextInfo info = describe(context);
        assert_true(info.cuda_context == caller.context && info.device == (uint32_t)device);
        assert_int_equal(info.cuda_stream == ways[i].cuda_stream, i < 3);
        assert_all_jobs_work(context);
        motioninterp_context_destroy(context);
        assert_true(test_caller_is_current(&caller));
    }
    assert_not_created(OPTIONS(.cuda_context = describe(test_context()).cuda_context, .cuda_stream = stream),
                       MOTIONINTERP_ERR_ARGUMENT, "another CUDA context");
    assert_all_jobs_work(test_context());
    assert_int_equal(caller.driver.cuStreamDestroy_v2(stream), MIP_CU_SUCCESS);
    test_caller_close(&caller);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest contexts[] = {
        cmocka_unit_test(the_cpu_backend_never_calls_the_driver),
        cmocka_unit_test(the_cpu_level_is_a_ceiling),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(choices_and_failures_are_logged),
        cmocka_unit_test(jobs_keep_their_context_alive),
        cmocka_unit_test(contexts_run_at_once_and_change_threads),
        cuda_test(auto_takes_cuda_and_devices_are_listed),
        cuda_test(the_callers_context_and_stream_are_used),
    };
    return RUN_SUITE(contexts, argc, argv);
}

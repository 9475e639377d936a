#include "tests/support/backend.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/image.h"

enum { EXIT_SKIPPED = 77 };

const char test_needs_cuda = 1, test_needs_emulator = 2;

static TestBackend backend;
static MotioninterpCpuLevel cpu_level;
static MotioninterpContext *under_test, *reference;
static EmulatorControl *emulator;

TestBackend test_backend(void)
{
    return backend;
}

MotioninterpContext *test_context(void)
{
    return under_test;
}

MotioninterpContext *reference_context(void)
{
    return reference;
}

MotioninterpContextOptions test_context_options(void)
{
    return (MotioninterpContextOptions)MOTIONINTERP_CONTEXT_OPTIONS(.backend =
                                                                        backend == TEST_CPU
                                                                            ? MOTIONINTERP_BACKEND_CPU
                                                                            : MOTIONINTERP_BACKEND_CUDA,
                                                                    .threads = 3, .cpu_level = cpu_level);
}

EmulatorControl *test_emulator(void)
{
    return emulator;
}

void test_fail_at(const char *file, int line, const char *what, const char *detail)
{
    print_error("%s: %s\n", what, detail);
    _fail(file, line);
    abort();
}

void test_check_refusal(const char *file, int line, const MotioninterpContext *context,
                        MotioninterpStatus got, MotioninterpStatus expected, const char *words)
{
    if (got != expected)
        test_fail_at(file, line, motioninterp_status_name(got), "is not the expected status");
    if (!strstr(motioninterp_context_error(context), words))
        test_fail_at(file, line, motioninterp_context_error(context), "lacks the expected words");
}

static bool choose_backend(const char *name)
{
    static const char *const names[] = {[TEST_CPU] = "cpu", [TEST_EMULATED] = "emulated", [TEST_GPU] = "gpu"};
    cpu_level = strcmp(name, "avx2") == 0     ? MOTIONINTERP_CPU_AVX2
                : strcmp(name, "avx512") == 0 ? MOTIONINTERP_CPU_AVX512
                                              : MOTIONINTERP_CPU_AUTO;
    if (cpu_level)
        name = names[TEST_CPU];
    for (backend = TEST_CPU; backend <= TEST_GPU; backend++) {
        if (strcmp(name, names[backend]) == 0)
            return true;
    }
    return false;
}

/* Returns the exit status of a "gpu" suite that cannot run. */
static int without_gpu(const char *cause)
{
    const char *required = getenv("MOTIONINTERP_TEST_REQUIRE_GPU");
    if (required && *required && strcmp(required, "0") != 0) {
        (void)fprintf(stderr, "failed, MOTIONINTERP_TEST_REQUIRE_GPU is set: %s\n", cause);
        return EXIT_FAILURE;
    }
    (void)printf("skipped: %s\n", cause);
    return EXIT_SKIPPED;
}

/* Returns 0, or the exit status. */
static int open_contexts(void)
{
    if (backend != TEST_CPU) {
        void *driver = dlopen("libcuda.so.1", RTLD_NOW);
        emulator = driver ? dlsym(driver, "emulator_control") : NULL;
    }
    if ((backend == TEST_EMULATED) != (emulator != NULL)) {
        (void)fprintf(stderr,
                      "the emulated driver must be on LD_LIBRARY_PATH for 'emulated', and only then\n");
        return EXIT_FAILURE;
    }
    MotioninterpMessage error;
    const MotioninterpContextOptions options = test_context_options();
    const MotioninterpContextOptions scalar =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = 1,
                                     .cpu_level = MOTIONINTERP_CPU_SCALAR);
    if (backend == TEST_GPU && strcmp(mip_image_copy.architectures, "none") == 0)
        return without_gpu("this build has no GPU code");
    uint32_t devices = 0;
    if (backend == TEST_GPU && motioninterp_device_count(&devices, &error) != MOTIONINTERP_OK)
        return without_gpu(error.text);
    if (motioninterp_context_create(&options, &under_test, &error) != MOTIONINTERP_OK ||
        motioninterp_context_create(&scalar, &reference, &error) != MOTIONINTERP_OK) {
        (void)fprintf(stderr, "%s\n", error.text);
        return EXIT_FAILURE;
    }
    MotioninterpContextInfo info = {.struct_size = sizeof info};
    (void)motioninterp_context_info(under_test, &info);
    if (cpu_level && info.cpu_level != cpu_level) {
        (void)printf("skipped: this processor or build has only %s\n", info.name);
        return EXIT_SKIPPED;
    }
    (void)printf("testing on %s\n", info.name);
    return 0;
}

static bool applies(const struct CMUnitTest *test)
{
    if (test->initial_state == &test_needs_emulator)
        return backend == TEST_EMULATED;
    return test->initial_state != &test_needs_cuda || backend != TEST_CPU;
}

static int run_cases(const char *name, const struct CMUnitTest *tests, size_t count)
{
    struct CMUnitTest *chosen = calloc(count, sizeof *chosen);
    if (!chosen)
        return EXIT_FAILURE;
    size_t chosen_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (applies(&tests[i]))
            chosen[chosen_count++] = tests[i];
    }
    int status = open_contexts();
    for (size_t i = 0; status == EXIT_SKIPPED && i < chosen_count; i++)
        (void)printf("[  SKIPPED ] %s\n", chosen[i].name);
    if (status == 0 && _cmocka_run_group_tests(name, chosen, chosen_count, NULL, NULL) != 0)
        status = EXIT_FAILURE;
    free(chosen);
    return status;
}

int test_run_suite(const char *name, const struct CMUnitTest *tests, size_t count, int argc, char **argv)
{
    if (argc < 2 || !choose_backend(argv[1])) {
        (void)fprintf(stderr, "usage: %s cpu|avx2|avx512|emulated|gpu [PATTERN]\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    const int status = run_cases(name, tests, count);
    motioninterp_context_destroy(under_test);
    motioninterp_context_destroy(reference);
    if (status == 0 && emulator && emulator->live_objects != 0) {
        (void)fprintf(stderr, "%ld driver objects were leaked\n", emulator->live_objects);
        return EXIT_FAILURE;
    }
    return status;
}

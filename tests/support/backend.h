/* One suite, every backend. A suite's program takes "cpu", "emulated" or "gpu" as its argument, and a
 * cmocka name pattern as an optional second one. */
#ifndef MIP_TESTS_SUPPORT_BACKEND_H
#define MIP_TESTS_SUPPORT_BACKEND_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <motioninterp/motioninterp.h>

#include "tests/emulator/control.h"

typedef enum TestBackend { TEST_CPU, TEST_EMULATED, TEST_GPU } TestBackend;

TestBackend test_backend(void);

/* The context under test: the CPU at its best level on three threads, or CUDA. The suite owns it. */
MotioninterpContext *test_context(void);

/* Scalar C on one thread: the definition that every backend must equal. The suite owns it. */
MotioninterpContext *reference_context(void);

/* The options of test_context(), for tests that need contexts of their own. */
MotioninterpContextOptions test_context_options(void);

/* The emulated driver's controls; NULL on the other backends. */
EmulatorControl *test_emulator(void);

/* cmocka's failures do not return, but it does not tell the static analyser. */
__attribute__((noreturn)) void test_fail_at(const char *file, int line, const char *what, const char *detail);

#define require(condition) ((condition) ? (void)0 : test_fail_at(__FILE__, __LINE__, #condition, "is false"))

/* Fails with the context's message unless the call returns MOTIONINTERP_OK. */
#define assert_ok(context, call) \
    ((call) == MOTIONINTERP_OK   \
         ? (void)0               \
         : test_fail_at(__FILE__, __LINE__, #call, motioninterp_context_error(context)))

/* The call must fail with `status`, and the context's message must contain `words`. */
#define assert_refused(context, call, status, words) \
    test_check_refusal(__FILE__, __LINE__, context, call, status, words)
void test_check_refusal(const char *file, int line, const MotioninterpContext *context,
                        MotioninterpStatus got, MotioninterpStatus expected, const char *words);

/* Like cmocka_unit_test(), for cases that mean something on some backends only. The others leave them out. */
#define cuda_test(function) cmocka_unit_test_prestate(function, (void *)&test_needs_cuda)
#define emulator_test(function) cmocka_unit_test_prestate(function, (void *)&test_needs_emulator)
extern const char test_needs_cuda, test_needs_emulator;

/* The whole of a suite's main(). Without a GPU, or in a build without CUDA, "gpu" says so, lists its cases
 * as skipped and exits with 77; with MOTIONINTERP_TEST_REQUIRE_GPU=1 it fails. */
#define RUN_SUITE(tests, argc, argv) \
    test_run_suite(#tests, tests, sizeof(tests) / sizeof((tests)[0]), argc, argv)
int test_run_suite(const char *name, const struct CMUnitTest *tests, size_t count, int argc, char **argv);

#endif

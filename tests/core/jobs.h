/* A small run of each job, for the tests that treat all jobs alike. Nothing here asserts, so it may run on
 * any thread and while calls are made to fail. */
#ifndef MIP_TESTS_CORE_JOBS_H
#define MIP_TESTS_CORE_JOBS_H

#include "tests/support/pictures.h"

typedef struct TestJobKind TestJobKind;

typedef struct TestJob {
    const TestJobKind *kind;
    MotioninterpContext *context;
    void *handle;
    MotioninterpPicture host[3]; /* two inputs and the output */
    MotioninterpPicture used[3]; /* the same, in the memory under test */
    uint64_t digest;             /* of the latest run's results */
} TestJob;

struct TestJobKind {
    const char *name;
    MipShape input, output;
    MotioninterpStatus (*create)(TestJob *job);
    MotioninterpStatus (*run)(TestJob *job);
    void (*destroy)(TestJob *job);
    /* For the jobs that run as a plain stream. */
    MotioninterpFilterKind filter;
    const char *settings;
};

/* Ends with a NULL name. */
extern const TestJobKind test_job_kinds[];

/* Creates the job and its pictures. Close it whatever the result. On a CPU context, device memory becomes
 * host memory. */
MotioninterpStatus test_job_open(TestJob *job, const TestJobKind *kind, MotioninterpContext *context,
                                 MotioninterpMemory memory);
MotioninterpStatus test_job_run(TestJob *job);
void test_job_close(TestJob *job);

/* The digest of a run on reference_context(). */
uint64_t test_job_expected(const TestJobKind *kind);

/* Returns the status of the enclosing function's first failure. */
#define TRY(call)                                \
    do {                                         \
        const MotioninterpStatus tried = (call); \
        if (tried < 0)                           \
            return tried;                        \
    } while (0)

#endif

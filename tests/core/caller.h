/* The driver calls of an application that has CUDA contexts and streams of its own. */
#ifndef MIP_TESTS_CORE_CALLER_H
#define MIP_TESTS_CORE_CALLER_H

#include <stdbool.h>

#include "cuda/driver.h"
#include "tests/emulator/application.h"

typedef struct TestCaller {
    MipDriver driver;
    APPLICATION_CUDA_FUNCTIONS(MIP_DRIVER_ENTRY)
    CUcontext context; /* not a primary one; current until the caller closes */
} TestCaller;

TestCaller test_caller_open(CUdevice device);
void test_caller_close(TestCaller *caller);

bool test_caller_is_current(const TestCaller *caller);

#endif

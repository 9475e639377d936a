/* The driver calls of an application that has CUDA contexts and streams of its own. */
#ifndef MIP_TESTS_CORE_CALLER_H
#define MIP_TESTS_CORE_CALLER_H

#include <stdbool.h>

#include "cuda/driver.h"

typedef struct TestCaller {
    MipDriver driver;
    CUresult (*cuCtxCreate_v2)(CUcontext *, unsigned, CUdevice);
    CUresult (*cuCtxDestroy_v2)(CUcontext);
    CUresult (*cuCtxGetCurrent)(CUcontext *);
    CUcontext context; /* not a primary one; current until the caller closes */
} TestCaller;

TestCaller test_caller_open(CUdevice device);
void test_caller_close(TestCaller *caller);

bool test_caller_is_current(const TestCaller *caller);

#endif

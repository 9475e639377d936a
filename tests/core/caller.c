#include "tests/core/caller.h"

#include <dlfcn.h>
#include <string.h>

#include "tests/support/backend.h"

static void resolve(const TestCaller *caller, const char *name, void *entry)
{
    void *address = dlsym(caller->driver.library, name);
    require(address);
    memcpy(entry, &address, sizeof address);
}

TestCaller test_caller_open(CUdevice device)
{
    TestCaller caller = {0};
    require(mip_driver_open(&caller.driver, NULL) == MOTIONINTERP_OK);
#define RESOLVE(symbol, parameters) resolve(&caller, #symbol, &caller.symbol);
    APPLICATION_CUDA_FUNCTIONS(RESOLVE)
    assert_int_equal(caller.cuCtxCreate_v2(&caller.context, 0, device), MIP_CU_SUCCESS);
    return caller;
}

void test_caller_close(TestCaller *caller)
{
    assert_true(test_caller_is_current(caller));
    assert_int_equal(caller->cuCtxDestroy_v2(caller->context), MIP_CU_SUCCESS);
    mip_driver_close(&caller->driver);
}

bool test_caller_is_current(const TestCaller *caller)
{
    CUcontext current = NULL;
    return caller->cuCtxGetCurrent(&current) == MIP_CU_SUCCESS && current == caller->context;
}

/* src/cuda/api.h against the toolkit's cuda.h. With cuda.h included first, api.h takes its types from it. */
#include <cuda.h>

#include "cuda/api.h"
#include "tests/emulator/application.h"
#include "tests/support/backend.h"

static void constants_have_the_toolkits_values(void **state)
{
    (void)state;
#define CHECK_CONSTANT(name, theirs, value) assert_int_equal(MIP_##name, theirs);
    MIP_CUDA_CONSTANTS(CHECK_CONSTANT)
    APPLICATION_CUDA_CONSTANTS(CHECK_CONSTANT)
}

#define EXPANDED(symbol) #symbol
#define SAME_TYPE(a, b) __builtin_types_compatible_p(a, b)

/* cuda.h renames some functions by macros; the library must ask for the name that results. */
static void functions_have_the_toolkits_names_and_signatures(void **state)
{
    (void)state;
/* NOLINTBEGIN(bugprone-macro-parentheses): a parameter list */
#define CHECK_FUNCTION(symbol, parameters)          \
    assert_string_equal(#symbol, EXPANDED(symbol)); \
    require(SAME_TYPE(__typeof__(&symbol), CUresult(*) parameters));
    /* NOLINTEND(bugprone-macro-parentheses) */
    MIP_CUDA_FUNCTIONS(CHECK_FUNCTION)
}

static void the_types_that_stand_in_are_the_same(void **state)
{
    (void)state;
    require(SAME_TYPE(CUresult, unsigned) && SAME_TYPE(CUdevice_attribute, unsigned));
    require(SAME_TYPE(CUfunction_attribute, unsigned) && SAME_TYPE(CUstreamCaptureMode, unsigned));
    require(SAME_TYPE(CUstreamCaptureStatus, unsigned));
    require(SAME_TYPE(CUdevice, int) && SAME_TYPE(CUdeviceptr, unsigned long long));
    require(SAME_TYPE(CUcontext, struct CUctx_st *) && SAME_TYPE(CUstream, struct CUstream_st *));
    assert_true((uintptr_t)CU_STREAM_LEGACY == 1 && (uintptr_t)CU_STREAM_PER_THREAD == 2);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a type */
#define CHECK_FIELD(Ours, ours, Theirs, theirs)                       \
    assert_int_equal(offsetof(Ours, ours), offsetof(Theirs, theirs)); \
    assert_int_equal(sizeof(__typeof__(((Ours *)0)->ours)), sizeof(__typeof__(((Theirs *)0)->theirs)))
/* NOLINTEND(bugprone-macro-parentheses) */
#define CHECK_COPY(ours, theirs) CHECK_FIELD(MipCudaCopy2D, ours, CUDA_MEMCPY2D, theirs)

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name */
#define CHECK_SIDE(side, prefix)                      \
    CHECK_COPY(side.x_bytes, prefix##XInBytes);       \
    CHECK_COPY(side.y, prefix##Y);                    \
    CHECK_COPY(side.memory_type, prefix##MemoryType); \
    CHECK_COPY(side.host, prefix##Host);              \
    CHECK_COPY(side.device, prefix##Device);          \
    CHECK_COPY(side.array, prefix##Array);            \
    CHECK_COPY(side.pitch, prefix##Pitch)
/* NOLINTEND(bugprone-macro-parentheses) */

static void the_copy_struct_has_the_toolkits_layout(void **state)
{
    (void)state;
    assert_int_equal(sizeof(MipCudaCopy2D), sizeof(CUDA_MEMCPY2D));
    CHECK_SIDE(source, src);
    CHECK_SIDE(destination, dst);
    CHECK_COPY(row_bytes, WidthInBytes);
    CHECK_COPY(rows, Height);
}

#define CHECK_KERNEL(ours, theirs) CHECK_FIELD(MipCudaKernelNode, ours, CUDA_KERNEL_NODE_PARAMS, theirs)
#define CHECK_FILL(ours, theirs) CHECK_FIELD(MipCudaFillNode, ours, CUDA_MEMSET_NODE_PARAMS, theirs)

static void the_nodes_have_the_toolkits_layout(void **state)
{
    (void)state;
    assert_int_equal(sizeof(MipCudaKernelNode), sizeof(CUDA_KERNEL_NODE_PARAMS));
    CHECK_KERNEL(function, func);
    CHECK_KERNEL(grid[0], gridDimX);
    CHECK_KERNEL(grid[2], gridDimZ);
    CHECK_KERNEL(block[0], blockDimX);
    CHECK_KERNEL(block[2], blockDimZ);
    CHECK_KERNEL(shared_bytes, sharedMemBytes);
    CHECK_KERNEL(parameters, kernelParams);
    CHECK_KERNEL(extra, extra);
    assert_int_equal(sizeof(MipCudaFillNode), sizeof(CUDA_MEMSET_NODE_PARAMS));
    CHECK_FILL(destination, dst);
    CHECK_FILL(pitch, pitch);
    CHECK_FILL(value, value);
    CHECK_FILL(element_bytes, elementSize);
    CHECK_FILL(width, width);
    CHECK_FILL(rows, height);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest driver_api[] = {
        cmocka_unit_test(constants_have_the_toolkits_values),
        cmocka_unit_test(functions_have_the_toolkits_names_and_signatures),
        cmocka_unit_test(the_types_that_stand_in_are_the_same),
        cmocka_unit_test(the_copy_struct_has_the_toolkits_layout),
        cmocka_unit_test(the_nodes_have_the_toolkits_layout),
    };
    return RUN_SUITE(driver_api, argc, argv);
}

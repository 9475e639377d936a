/* The driver calls and values that only an application around the library uses, as in cuda/api.h. */
#ifndef MIP_TESTS_EMULATOR_APPLICATION_H
#define MIP_TESTS_EMULATOR_APPLICATION_H

#include "cuda/api.h"

#define APPLICATION_CUDA_CONSTANTS(X)                                     \
    X(CU_CAPTURE_GLOBAL, CU_STREAM_CAPTURE_MODE_GLOBAL, 0)                \
    X(CU_CAPTURE_SPOILED, CU_STREAM_CAPTURE_STATUS_INVALIDATED, 2)        \
    X(CU_CAPTURE_UNSUPPORTED, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, 900) \
    X(CU_CAPTURE_INVALIDATED, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, 901)

#define APPLICATION_CUDA_CONSTANT(name, theirs, value) MIP_##name = (value),
enum { APPLICATION_CUDA_CONSTANTS(APPLICATION_CUDA_CONSTANT) };

#define APPLICATION_CUDA_FUNCTIONS(X)                           \
    X(cuCtxCreate_v2, (CUcontext *, unsigned, CUdevice))        \
    X(cuCtxDestroy_v2, (CUcontext))                             \
    X(cuCtxGetCurrent, (CUcontext *))                           \
    X(cuCtxSynchronize, (void))                                 \
    X(cuStreamBeginCapture_v2, (CUstream, CUstreamCaptureMode)) \
    X(cuStreamEndCapture, (CUstream, CUgraph *))

#endif

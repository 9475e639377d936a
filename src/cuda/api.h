/* The part of the CUDA Driver API that the library uses, declared here so that it builds without a
 * toolkit. Each function is named by its exported symbol, which fixes its version and signature.
 * tests/core/test_driver_api.c checks all of it against cuda.h. */
#ifndef MIP_CUDA_API_H
#define MIP_CUDA_API_H

#include <stddef.h>

#ifndef CUDA_VERSION
typedef unsigned CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef unsigned CUdevice_attribute;
typedef unsigned CUfunction_attribute;
typedef unsigned CUstreamCaptureMode;
typedef unsigned CUstreamCaptureStatus;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;
typedef struct CUgraphNode_st *CUgraphNode;
typedef struct MipCudaCopy2D CUDA_MEMCPY2D;
typedef struct MipCudaKernelNode CUDA_KERNEL_NODE_PARAMS;
typedef struct MipCudaFillNode CUDA_MEMSET_NODE_PARAMS;
#endif

typedef struct MipCudaCopySide {
    size_t x_bytes, y;
    unsigned memory_type;
    void *host;
    CUdeviceptr device;
    void *array;
    size_t pitch;
} MipCudaCopySide;

typedef struct MipCudaCopy2D {
    MipCudaCopySide source, destination;
    size_t row_bytes, rows;
} MipCudaCopy2D;

typedef struct MipCudaKernelNode {
    CUfunction function;
    unsigned grid[3], block[3];
    unsigned shared_bytes;
    void **parameters, **extra;
    void *library_kernel, *library_context; /* only without `function` */
} MipCudaKernelNode;

typedef struct MipCudaFillNode {
    CUdeviceptr destination;
    size_t pitch;
    unsigned value, element_bytes;
    size_t width, rows;
} MipCudaFillNode;

/* X(name after MIP_, name in cuda.h, value) */
#define MIP_CUDA_CONSTANTS(X)                                                    \
    X(CU_SUCCESS, CUDA_SUCCESS, 0)                                               \
    X(CU_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE, 1)                             \
    X(CU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                             \
    X(CU_NOT_INITIALIZED, CUDA_ERROR_NOT_INITIALIZED, 3)                         \
    X(CU_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY, 34)                              \
    X(CU_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100)                                   \
    X(CU_INVALID_CONTEXT, CUDA_ERROR_INVALID_CONTEXT, 201)                       \
    X(CU_NO_BINARY_FOR_GPU, CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                   \
    X(CU_UNSUPPORTED_PTX, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)               \
    X(CU_NOT_FOUND, CUDA_ERROR_NOT_FOUND, 500)                                   \
    X(CU_ILLEGAL_ADDRESS, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                       \
    X(CU_DRIVER_MISMATCH, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                \
    X(CU_CAPTURE_IMPLICIT, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, 906)              \
    X(CU_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)          \
    X(CU_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)     \
    X(CU_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)     \
    X(CU_MAX_DYNAMIC_SHARED, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
    X(CU_MEMORY_HOST, CU_MEMORYTYPE_HOST, 1)                                     \
    X(CU_MEMORY_DEVICE, CU_MEMORYTYPE_DEVICE, 2)                                 \
    X(CU_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING, 1)                         \
    X(CU_EVENT_DISABLE_TIMING, CU_EVENT_DISABLE_TIMING, 2)                       \
    X(CU_HOST_DEVICE_MAP, CU_MEMHOSTALLOC_DEVICEMAP, 2)                          \
    X(CU_NOT_CAPTURING, CU_STREAM_CAPTURE_STATUS_NONE, 0)                        \
    X(CU_CAPTURING, CU_STREAM_CAPTURE_STATUS_ACTIVE, 1)                          \
    X(CU_CAPTURE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED, 2)

#define MIP_CUDA_CONSTANT(name, theirs, value) MIP_##name = (value),
enum { MIP_CUDA_CONSTANTS(MIP_CUDA_CONSTANT) };
#undef MIP_CUDA_CONSTANT

/* X(symbol, parameters) */
#define MIP_CUDA_FUNCTIONS(X)                                                                            \
    X(cuDriverGetVersion, (int *))                                                                       \
    X(cuInit, (unsigned))                                                                                \
    X(cuGetErrorString, (CUresult, const char **))                                                       \
    X(cuDeviceGetCount, (int *))                                                                         \
    X(cuDeviceGet, (CUdevice *, int))                                                                    \
    X(cuDeviceGetName, (char *, int, CUdevice))                                                          \
    X(cuDeviceGetAttribute, (int *, CUdevice_attribute, CUdevice))                                       \
    X(cuDeviceTotalMem_v2, (size_t *, CUdevice))                                                         \
    X(cuDevicePrimaryCtxRetain, (CUcontext *, CUdevice))                                                 \
    X(cuDevicePrimaryCtxRelease_v2, (CUdevice))                                                          \
    X(cuCtxPushCurrent_v2, (CUcontext))                                                                  \
    X(cuCtxPopCurrent_v2, (CUcontext *))                                                                 \
    X(cuCtxGetDevice, (CUdevice *))                                                                      \
    X(cuCtxGetStreamPriorityRange, (int *, int *))                                                       \
    X(cuModuleLoadData, (CUmodule *, const void *))                                                      \
    X(cuModuleUnload, (CUmodule))                                                                        \
    X(cuModuleGetFunction, (CUfunction *, CUmodule, const char *))                                       \
    X(cuFuncSetAttribute, (CUfunction, CUfunction_attribute, int))                                       \
    X(cuLaunchKernel, (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
                       CUstream, void **, void **))                                                      \
    X(cuMemAlloc_v2, (CUdeviceptr *, size_t))                                                            \
    X(cuMemFree_v2, (CUdeviceptr))                                                                       \
    X(cuMemHostAlloc, (void **, size_t, unsigned))                                                       \
    X(cuMemFreeHost, (void *))                                                                           \
    X(cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *, CUstream))                                             \
    X(cuMemcpyAsync, (CUdeviceptr, CUdeviceptr, size_t, CUstream))                                       \
    X(cuMemsetD8Async, (CUdeviceptr, unsigned char, size_t, CUstream))                                   \
    X(cuStreamCreateWithPriority, (CUstream *, unsigned, int))                                           \
    X(cuStreamDestroy_v2, (CUstream))                                                                    \
    X(cuStreamGetCtx, (CUstream, CUcontext *))                                                           \
    X(cuStreamSynchronize, (CUstream))                                                                   \
    X(cuStreamWaitEvent, (CUstream, CUevent, unsigned))                                                  \
    X(cuStreamIsCapturing, (CUstream, CUstreamCaptureStatus *))                                          \
    X(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode *))                                        \
    X(cuGraphCreate, (CUgraph *, unsigned))                                                              \
    X(cuGraphAddKernelNode_v2,                                                                           \
      (CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_KERNEL_NODE_PARAMS *))            \
    X(cuGraphAddMemsetNode,                                                                              \
      (CUgraphNode *, CUgraph, const CUgraphNode *, size_t, const CUDA_MEMSET_NODE_PARAMS *, CUcontext)) \
    X(cuGraphInstantiateWithFlags, (CUgraphExec *, CUgraph, unsigned long long))                         \
    X(cuGraphLaunch, (CUgraphExec, CUstream))                                                            \
    X(cuGraphDestroy, (CUgraph))                                                                         \
    X(cuGraphExecDestroy, (CUgraphExec))                                                                 \
    X(cuEventCreate, (CUevent *, unsigned))                                                              \
    X(cuEventDestroy_v2, (CUevent))                                                                      \
    X(cuEventRecord, (CUevent, CUstream))                                                                \
    X(cuEventSynchronize, (CUevent))

#endif

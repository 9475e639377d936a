/* Integer helpers and the plane view, for C and CUDA alike. */
#ifndef MIP_KERNELS_PORTABLE_H
#define MIP_KERNELS_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MIP_SHARED marks a function, and MIP_TABLE a constant array, that the CPU code and the kernels both use. */
#ifdef __CUDACC__
#define MIP_SHARED static __device__ __forceinline__
#define MIP_TABLE static __device__ const
#define MIP_UNROLL _Pragma("unroll")
#else
#define MIP_SHARED static inline __attribute__((unused))
#define MIP_TABLE static const __attribute__((unused))
#define MIP_UNROLL
#endif

#define MIP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Rows of samples in the memory that the backend computes in. */
typedef struct MipPlane {
    uint8_t *data;
    int64_t stride; /* bytes; may be negative */
} MipPlane;

MIP_SHARED uint8_t *mip_row(MipPlane plane, int y)
{
    return plane.data + plane.stride * y;
}

MIP_SHARED int mip_min(int a, int b)
{
    return a < b ? a : b;
}

MIP_SHARED int mip_max(int a, int b)
{
    return a > b ? a : b;
}

MIP_SHARED int mip_clamp(int value, int low, int high)
{
    return mip_min(mip_max(value, low), high);
}

MIP_SHARED int mip_abs(int value)
{
    return value < 0 ? -value : value;
}

/* For value >= 0 and divisor > 0. */
MIP_SHARED int mip_ceil_div(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

#endif

/* What lets one source compile as C and as CUDA. */
#ifndef MIP_KERNELS_COMMON_PORTABLE_H
#define MIP_KERNELS_COMMON_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MIP_SHARED         a function that the CPU code and the kernels both use
 * MIP_SHARED_CALL    a large one with many callers, which would swell the kernels
 * MIP_SHARED_INLINE  one that is hot on the CPU, and must see its callers' constants
 * MIP_TABLE          a constant array
 * MIP_UNROLL         a loop that the GPU unrolls
 * MIP_FLATTEN        one that the CPU unrolls too, so that arrays stay in registers
 * MIP_KEEP_LOOP      one that the CPU's compiler should vectorise, which it fails to do once it has unrolled
 */
#ifdef __CUDACC__
#define MIP_SHARED static __device__ __forceinline__
#define MIP_SHARED_CALL static __device__ __noinline__
#define MIP_SHARED_INLINE MIP_SHARED
#define MIP_TABLE static __device__ const
#define MIP_UNROLL _Pragma("unroll")
#define MIP_FLATTEN MIP_UNROLL
#define MIP_KEEP_LOOP MIP_UNROLL
#else
#define MIP_SHARED static inline __attribute__((unused))
#define MIP_SHARED_CALL static __attribute__((unused, noinline))
#define MIP_SHARED_INLINE MIP_SHARED __attribute__((always_inline))
#define MIP_TABLE static const __attribute__((unused))
#define MIP_UNROLL
#define MIP_FLATTEN _Pragma("GCC unroll 16")
#define MIP_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

/* For a hot loop that cannot go wrong: fixed indices into whole arrays, and sums that cannot overflow. The
 * sanitizers' checks would keep it from being vectorised, and take a large part of the tests' time. */
#ifdef __CUDACC__
#define MIP_UNCHECKED
#else
#define MIP_UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#endif

#define MIP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif

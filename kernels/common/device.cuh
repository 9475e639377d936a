/* What every kernel source includes. The emulated driver of the tests compiles the same sources as host
 * C++, after its own definitions of CUDA's built-ins and of the two macros below. */
#ifndef MIP_KERNELS_COMMON_DEVICE_CUH
#define MIP_KERNELS_COMMON_DEVICE_CUH

/* For the shared headers: this is a kernel, on a GPU or emulated. */
#define MIP_IN_KERNEL

#ifdef __CUDACC__

/* Opens the kernel `name`, whose one parameter is `const Args args`, for blocks of up to `threads`
 * threads. The compiler leaves registers for `blocks` of them on a multiprocessor. */
#define MIP_KERNEL(name, Args, threads, blocks) \
    extern "C" __global__ void __launch_bounds__(threads, blocks) name(const __grid_constant__ Args args)

extern __shared__ __align__(16) unsigned char mip_dynamic_shared_bytes[];
#define MIP_DYNAMIC_SHARED(Type) (reinterpret_cast<Type *>(mip_dynamic_shared_bytes))

#endif

#include "kernels/common/geometry.h"
#include "kernels/common/ptx.cuh"

constexpr int MIP_WARP = 32;
constexpr unsigned MIP_ALL_LANES = 0xffffffffu;

/* For MIP_KERNEL: `wanted`, or as many blocks as a multiprocessor's shared memory holds. To ask for more
 * would only take registers from those that do fit. */
constexpr int mip_blocks_that_fit(int wanted, int shared_bytes)
{
#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1200
    const int fit = (228 << 10) / (shared_bytes + 1024);
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 870
    const int fit = (164 << 10) / (shared_bytes + 1024);
#elif __CUDA_ARCH__ > 800
    const int fit = (100 << 10) / (shared_bytes + 1024);
#else
    const int fit = (64 << 10) / shared_bytes;
#endif
    return fit < wanted ? fit : wanted;
}

#endif

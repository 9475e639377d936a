/* CUDA's keywords, types and built-in functions, for kernels compiled as host C++. */
#ifndef MIP_TESTS_EMULATOR_BUILTINS_HPP
#define MIP_TESTS_EMULATOR_BUILTINS_HPP

#include <cmath>
#include <cstring>
#include <type_traits>

#include "tests/emulator/fibers.h"

#define __device__
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __constant__
#define __shared__ static /* one block runs at a time */
#define __align__(bytes) __attribute__((aligned(bytes)))

#define MIP_KERNEL(name, Args, threads, blocks)                                                         \
    static void name##_body(const Args &args);                                                          \
    extern "C" {                                                                                        \
    EMULATOR_EXPORT EmulatedKernel name = {                                                             \
        [](const void *args) { name##_body(*static_cast<const Args *>(args)); }, sizeof(Args), threads, \
        48 << 10};                                                                                      \
    }                                                                                                   \
    static void name##_body(const Args &args)

#define MIP_DYNAMIC_SHARED(Type) (static_cast<Type *>(emulated_dynamic_shared))

/* With CUDA's alignment, so that UBSan finds the misaligned accesses on which a GPU would fault. */
#define EMULATED_VECTORS(name, Type)                              \
    struct alignas(2 * sizeof(Type)) name##2                      \
    {                                                             \
        Type x, y;                                                \
    };                                                            \
    struct alignas(4 * sizeof(Type)) name##4                      \
    {                                                             \
        Type x, y, z, w;                                          \
    };                                                            \
    inline name##2 make_##name##2(Type x, Type y)                 \
    {                                                             \
        return {x, y};                                            \
    }                                                             \
    inline name##4 make_##name##4(Type x, Type y, Type z, Type w) \
    {                                                             \
        return {x, y, z, w};                                      \
    }
EMULATED_VECTORS(uchar, unsigned char)
EMULATED_VECTORS(short, short)
EMULATED_VECTORS(ushort, unsigned short)
EMULATED_VECTORS(int, int)
EMULATED_VECTORS(uint, unsigned)

template <class A, class B> std::common_type_t<A, B> min(A a, B b)
{
    return b < a ? b : a;
}
template <class A, class B> std::common_type_t<A, B> max(A a, B b)
{
    return a < b ? b : a;
}
using std::abs;

template <class T> T __ldg(const T *address)
{
    return *address;
}

/* Barriers and warp operations. */

inline void __syncthreads()
{
    emulator_barrier(0);
}
inline int __syncthreads_count(int vote)
{
    return emulator_barrier(vote);
}
inline int __syncthreads_or(int vote)
{
    return emulator_barrier(vote) != 0;
}
inline void __syncwarp(unsigned mask = ~0u)
{
    emulator_exchange(&mask, 0);
}
inline void __threadfence()
{
}

template <class T> T emulated_read_lane(unsigned mask, T value, unsigned lane)
{
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    const uint64_t *all = emulator_exchange(&mask, bits);
    bits = mask >> lane & 1 ? all[lane] : 0xa5a5a5a5a5a5a5a5u; /* undefined on a GPU */
    std::memcpy(static_cast<void *>(&value), &bits, sizeof value);
    return value;
}
template <class T> T __shfl_sync(unsigned mask, T value, int source, unsigned width = 32)
{
    return emulated_read_lane(mask, value, emulated_lane / width * width + unsigned(source) % width);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned delta, unsigned width = 32)
{
    return emulated_read_lane(mask, value, emulated_lane - (emulated_lane % width >= delta ? delta : 0));
}
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned delta, unsigned width = 32)
{
    return emulated_read_lane(mask, value,
                              emulated_lane + (emulated_lane % width + delta < width ? delta : 0));
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, unsigned flip, unsigned width = 32)
{
    const unsigned source = emulated_lane ^ flip;
    return emulated_read_lane(mask, value, source / width > emulated_lane / width ? emulated_lane : source);
}

template <class T, class Combine> T emulated_reduce(unsigned mask, T value, Combine combine)
{
    const uint64_t *all = emulator_exchange(&mask, uint64_t(value));
    for (mask &= ~(1u << emulated_lane); mask; mask &= mask - 1)
        value = combine(value, T(all[__builtin_ctz(mask)]));
    return value;
}
template <class T> T __reduce_add_sync(unsigned mask, T value)
{
    return emulated_reduce(mask, value, [](T a, T b) { return T(unsigned(a) + unsigned(b)); });
}
template <class T> T __reduce_min_sync(unsigned mask, T value)
{
    return emulated_reduce(mask, value, min<T, T>);
}
template <class T> T __reduce_max_sync(unsigned mask, T value)
{
    return emulated_reduce(mask, value, max<T, T>);
}
inline unsigned __ballot_sync(unsigned mask, int vote)
{
    return emulated_reduce(mask, unsigned(vote != 0) << emulated_lane,
                           [](unsigned a, unsigned b) { return a | b; });
}
inline int __any_sync(unsigned mask, int vote)
{
    return __ballot_sync(mask, vote) != 0;
}
inline int __all_sync(unsigned mask, int vote)
{
    return __ballot_sync(mask, !vote) == 0;
}

/* Atomics: fibers switch only at barriers and warp operations. */

#define EMULATED_ATOMIC(name, result)                                  \
    template <class T> T name(T *address, std::common_type_t<T> value) \
    {                                                                  \
        const T old = *address;                                        \
        *address = result;                                             \
        return old;                                                    \
    }
EMULATED_ATOMIC(atomicAdd, T(std::make_unsigned_t<T>(old) + std::make_unsigned_t<T>(value)))
EMULATED_ATOMIC(atomicMin, min(old, value))
EMULATED_ATOMIC(atomicMax, max(old, value))
EMULATED_ATOMIC(atomicOr, old | value)
EMULATED_ATOMIC(atomicExch, value)

/* Integer instructions. */

inline int __popc(unsigned value)
{
    return __builtin_popcount(value);
}
inline int __clz(unsigned value)
{
    return value ? __builtin_clz(value) : 32;
}
inline int __ffs(unsigned value)
{
    return __builtin_ffs(int(value));
}
inline unsigned __umulhi(unsigned a, unsigned b)
{
    return unsigned(uint64_t(a) * b >> 32);
}
inline int __mulhi(int a, int b)
{
    return int(int64_t(a) * b >> 32);
}
inline unsigned __sad(int a, int b, unsigned sum)
{
    return sum + unsigned(std::abs(int64_t(a) - b));
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return unsigned((uint64_t(high) << 32 | low) >> (shift & 31));
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= unsigned((uint64_t(high) << 32 | low) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return result;
}
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum)
{
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 255) * (b >> shift & 255);
    return sum;
}

inline unsigned __vminu2(unsigned a, unsigned b)
{
    return min(a & 0xffff, b & 0xffff) | min(a >> 16, b >> 16) << 16;
}

#define EMULATED_BYTEWISE(name, result)                                  \
    inline unsigned name(unsigned left, unsigned right)                  \
    {                                                                    \
        unsigned packed = 0;                                             \
        for (int shift = 0; shift < 32; shift += 8) {                    \
            const int a = left >> shift & 255, b = right >> shift & 255; \
            packed |= unsigned(result) << shift;                         \
        }                                                                \
        return packed;                                                   \
    }
EMULATED_BYTEWISE(__vabsdiffu4, std::abs(a - b))
EMULATED_BYTEWISE(__vavgu4, (a + b + 1) >> 1)
EMULATED_BYTEWISE(__vsubus4, max(a - b, 0))
EMULATED_BYTEWISE(__vmaxu4, max(a, b))
EMULATED_BYTEWISE(__vminu4, min(a, b))

#endif

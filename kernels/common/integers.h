/* Integer arithmetic, and its roundings. */
#ifndef MIP_KERNELS_COMMON_INTEGERS_H
#define MIP_KERNELS_COMMON_INTEGERS_H

#include "kernels/common/portable.h"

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

/* value / 2^bits, halves rounded up. */
MIP_SHARED int mip_round_shift(int value, int bits)
{
    return (value + (1 << bits >> 1)) >> bits;
}

/* numerator / denominator for a positive denominator, halves rounded away from zero. */
MIP_SHARED int64_t mip_round_divide(int64_t numerator, int64_t denominator)
{
    return (numerator + (numerator < 0 ? -denominator : denominator) / 2) / denominator;
}

MIP_SHARED int mip_lowest_bit(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __ffs(bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
}

MIP_SHARED int mip_median(int a, int b, int c)
{
    return mip_max(mip_min(a, b), mip_min(mip_max(a, b), c));
}

MIP_SHARED int mip_square_root(uint32_t value)
{
    uint32_t root = 0;
    for (uint32_t bit = 1u << 15; bit; bit >>= 1)
        root |= (root | bit) * (root | bit) <= value ? bit : 0;
    return (int)root;
}

#endif

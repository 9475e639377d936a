/* The demosaic's arithmetic (linear.h, hq.h, levels.h) is written once, for values of the type MipLanes:
 * some integers side by side, on which C's operators work. This header, for portable C and CUDA, makes it
 * one integer, and the AVX2 code has vectors in its place. Include one of the two before the arithmetic.
 *
 * Neighbouring lanes are sites of one kind, which are two samples apart. */
#ifndef MIP_KERNELS_DEMOSAIC_LANES_H
#define MIP_KERNELS_DEMOSAIC_LANES_H

#include "kernels/common/integers.h"

typedef int32_t MipLanes;
typedef uint32_t MipUnsignedLanes;
enum { MIP_LANE_COUNT = 1 };

MIP_SHARED MipLanes lanes_of(int value)
{
    return value;
}

MIP_SHARED MipLanes lanes_load(const int32_t *from)
{
    return *from;
}

MIP_SHARED void lanes_store(int32_t *to, MipLanes value)
{
    *to = value;
}

MIP_SHARED MipLanes lanes_samples(const uint16_t *from)
{
    return *from;
}

MIP_SHARED void lanes_store_pairs(uint16_t *to, MipLanes left, MipLanes right)
{
    to[0] = (uint16_t)left;
    to[1] = (uint16_t)right;
}

MIP_SHARED MipLanes lanes_min(MipLanes a, MipLanes b)
{
    return mip_min(a, b);
}

MIP_SHARED MipLanes lanes_max(MipLanes a, MipLanes b)
{
    return mip_max(a, b);
}

MIP_SHARED MipLanes lanes_at_most(MipUnsignedLanes value, int limit)
{
    return (MipLanes)(value < (uint32_t)limit ? value : (uint32_t)limit);
}

MIP_SHARED MipLanes lanes_abs(MipLanes value)
{
    return mip_abs(value);
}

MIP_SHARED MipLanes lanes_times_sign(MipLanes value, MipLanes sign)
{
    return value * mip_clamp(sign, -1, 1);
}

MIP_SHARED MipLanes lanes_if_equal(MipLanes a, MipLanes b, MipLanes then, MipLanes otherwise)
{
    return a == b ? then : otherwise;
}

/* dividend / divisor, for a quotient of 0..256 and dividend + divisor below 2^31. */
MIP_SHARED MipLanes lanes_quotient(MipLanes dividend, MipLanes divisor)
{
#ifdef __CUDACC__
    return mip_small_quotient(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

#endif

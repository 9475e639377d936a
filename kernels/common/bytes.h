/* Arithmetic that stays within bytes, which lets the CPU's compiler take eight pixels at a time. */
#ifndef MIP_KERNELS_COMMON_BYTES_H
#define MIP_KERNELS_COMMON_BYTES_H

#include "kernels/common/portable.h"

typedef union MipEight {
    uint8_t at[8];
    uint64_t all;
} MipEight;

/* From any address. A GPU reads the three aligned words around them, which no running kernel may write. */
MIP_SHARED MipEight mip_load_eight(const uint8_t *address)
{
    MipEight eight;
#ifdef MIP_IN_KERNEL
    const unsigned skipped = unsigned(uintptr_t(address)) & 3;
    const uint32_t *words = reinterpret_cast<const uint32_t *>(address - skipped);
    const uint32_t middle = __ldg(words + 1);
    eight.all = uint64_t(__funnelshift_r(middle, __ldg(words + 2), 8 * skipped)) << 32 |
                __funnelshift_r(__ldg(words), middle, 8 * skipped);
#else
    __builtin_memcpy(&eight, address, sizeof eight);
#endif
    return eight;
}

/* Adding 127 carries into the top bit of a byte whose other bits are not all 0; the product sums those bits.
 */
MIP_SHARED int mip_count_non_zero(MipEight bytes)
{
    const uint64_t ones = 0x0101010101010101u, low = 127 * ones;
    return (int)(((((bytes.all & low) + low) | bytes.all) >> 7 & ones) * ones >> 56);
}

MIP_SHARED uint8_t mip_lesser_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

MIP_SHARED uint8_t mip_greater_byte(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

MIP_SHARED uint8_t mip_byte_distance(uint8_t a, uint8_t b)
{
#ifdef __CUDA_ARCH__
    return (uint8_t)__sad(a, b, 0);
#else
    return (uint8_t)(mip_greater_byte(a, b) - mip_lesser_byte(a, b));
#endif
}

/* a - b, or 0 if that is negative. The least of several is non-zero only if all of them are. */
MIP_SHARED uint8_t mip_excess(uint8_t a, uint8_t b)
{
    return (uint8_t)(mip_greater_byte(a, b) - b);
}

/* By how much `value` lies outside the range of the 2x2 pixels from `target` on. */
MIP_SHARED uint8_t mip_beyond_range(uint8_t value, const uint8_t *target, ptrdiff_t stride)
{
    const uint8_t low = mip_lesser_byte(mip_lesser_byte(target[0], target[1]),
                                        mip_lesser_byte(target[stride], target[stride + 1]));
    const uint8_t high = mip_greater_byte(mip_greater_byte(target[0], target[1]),
                                          mip_greater_byte(target[stride], target[stride + 1]));
    return mip_excess(low, value) | mip_excess(value, high);
}

#endif

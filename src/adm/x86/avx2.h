/* What ADM's AVX2 functions share. They take eight positions at a time. A span's last vector ends where the
 * span does and overlaps the one before it, so nothing outside the span is touched. */
#ifndef MIP_ADM_X86_AVX2_H
#define MIP_ADM_X86_AVX2_H

#include "adm/dsp.h"
#include "base/x86/avx2.h"

/* Inlining turns `finest` and `band` into constants. */
#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("GCC unroll 3")

enum { LANES = 8, SHORT_LANES = 16 };

/* The entries of the table that have a file of their own. */
void mip_adm_transform_avx2(const MipAdmScale *scale, const MipAdmTransform *rows);
void mip_adm_decouple_avx2(const MipAdmScale *scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                           const MipAdmBandRows parts[MIP_ADM_PARTS]);

typedef __m256i Vector;

INLINE Vector splat(int32_t value)
{
    return _mm256_set1_epi32(value);
}

INLINE Vector add(Vector a, Vector b)
{
    return _mm256_add_epi32(a, b);
}

/* Moves the odd lanes to where the 64-bit multiplications read. */
INLINE Vector odd_lanes(Vector value)
{
    return _mm256_shuffle_epi32(value, 0xf5);
}

/* The low halves of two sets of 64-bit results, for the even and the odd lanes. */
INLINE Vector interleave(Vector even, Vector odd)
{
    return _mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, 0xa0), 0xaa);
}

INLINE Vector shift_wide(Vector value, MipAdmShift shift)
{
    return _mm256_srlv_epi64(_mm256_add_epi64(value, _mm256_set1_epi64x(shift.half)),
                             _mm256_set1_epi64x(shift.bits));
}

INLINE Vector shift_narrow(Vector value, MipAdmShift shift)
{
    return _mm256_srav_epi32(add(value, splat((int32_t)shift.half)), splat(shift.bits));
}

INLINE MipAdmShift rounding(int bits)
{
    return (MipAdmShift){1u << (bits - 1), bits};
}

/* (a * b + offset) >> bits with a signed 64-bit product, for bits up to 32. */
INLINE Vector multiply_shift(Vector a, Vector b, int64_t offset, int bits)
{
    const Vector even = _mm256_add_epi64(_mm256_mul_epi32(a, b), _mm256_set1_epi64x(offset));
    const Vector odd =
        _mm256_add_epi64(_mm256_mul_epi32(odd_lanes(a), odd_lanes(b)), _mm256_set1_epi64x(offset));
    return _mm256_blend_epi32(_mm256_srli_epi64(even, bits), _mm256_slli_epi64(odd, 32 - bits), 0xaa);
}

#endif

/* ADM's decoupling with AVX2, without a table or, but for near-ties, 64-bit dot products. */
#include "adm/x86/avx2.h"

INLINE __m256 dot_product(__m256 a_h, __m256 a_v, __m256 b_h, __m256 b_v)
{
    return _mm256_add_ps(_mm256_mul_ps(a_h, b_h), _mm256_mul_ps(a_v, b_v));
}

static __attribute__((noinline)) Vector settle_near_ties(const MipAdmBandRows details[MIP_ADM_PICTURES],
                                                         int x, Vector estimate, unsigned lanes)
{
    int32_t *const *reference = details[MIP_ADM_REFERENCE].of, *const *distorted =
                                                                   details[MIP_ADM_DISTORTED].of;
    int32_t aligned[LANES];
    store256(aligned, estimate);
    for (; lanes; lanes &= lanes - 1) {
        const int at = x + __builtin_ctz(lanes);
        aligned[at - x] = -mip_adm_aligned(reference[MIP_ADM_H][at], reference[MIP_ADM_V][at],
                                           distorted[MIP_ADM_H][at], distorted[MIP_ADM_V][at]);
    }
    return load256(aligned);
}

/* All ones in the lanes that are aligned. */
INLINE Vector aligned_lanes(const MipAdmBandRows details[MIP_ADM_PICTURES], int x)
{
    const __m256 a_h = _mm256_cvtepi32_ps(load256(details[MIP_ADM_REFERENCE].of[MIP_ADM_H] + x));
    const __m256 a_v = _mm256_cvtepi32_ps(load256(details[MIP_ADM_REFERENCE].of[MIP_ADM_V] + x));
    const __m256 b_h = _mm256_cvtepi32_ps(load256(details[MIP_ADM_DISTORTED].of[MIP_ADM_H] + x));
    const __m256 b_v = _mm256_cvtepi32_ps(load256(details[MIP_ADM_DISTORTED].of[MIP_ADM_V] + x));
    const __m256 dot = dot_product(a_h, a_v, b_h, b_v), sign_bit = _mm256_set1_ps(-0.0f);
    const __m256 lengths = _mm256_mul_ps(dot_product(a_h, a_v, a_h, a_v), dot_product(b_h, b_v, b_h, b_v));
    const __m256 lead = _mm256_sub_ps(_mm256_mul_ps(dot, _mm256_andnot_ps(sign_bit, dot)),
                                      _mm256_mul_ps(lengths, _mm256_set1_ps(MIP_ADM_ALIGNED_COSINE)));
    const Vector estimate = _mm256_castps_si256(_mm256_cmp_ps(lead, _mm256_setzero_ps(), _CMP_GE_OQ));
    const unsigned near_ties = (unsigned)_mm256_movemask_ps(
        _mm256_cmp_ps(_mm256_andnot_ps(sign_bit, lead),
                      _mm256_mul_ps(lengths, _mm256_set1_ps(MIP_ADM_NEAR_TIE)), _CMP_LT_OQ));
    return near_ties ? settle_near_ties(details, x, estimate, near_ties) : estimate;
}

/* floor(2^30 / divisor) for 1..32768. The quotient in single precision is off by up to 64 / divisor + 1.
 * Its remainder plus a half is too far from any multiple of the divisor for rounding to cross one. */
INLINE Vector reciprocal(Vector divisor)
{
    const __m256 inverse = _mm256_div_ps(_mm256_set1_ps(1), _mm256_cvtepi32_ps(divisor));
    const Vector estimate =
        _mm256_cvttps_epi32(_mm256_mul_ps(inverse, _mm256_set1_ps(MIP_ADM_RECIPROCAL_ONE)));
    const Vector remainder =
        _mm256_sub_epi32(splat(MIP_ADM_RECIPROCAL_ONE), _mm256_mullo_epi32(estimate, divisor));
    const __m256 correction =
        _mm256_mul_ps(_mm256_add_ps(_mm256_cvtepi32_ps(remainder), _mm256_set1_ps(0.5f)), inverse);
    return add(estimate, _mm256_cvttps_epi32(_mm256_floor_ps(correction)));
}

/* value >> bits, rounded, from value >> (bits - 1). */
INLINE Vector round_last_bit(Vector value)
{
    return _mm256_srli_epi32(add(value, splat(1)), 1);
}

/* `kept` is at most twice `size`, so that the quotient has 17 bits before it is clamped. */
INLINE Vector coarse_quotient(Vector size, Vector kept)
{
    const Vector exponent = _mm256_srli_epi32(
        _mm256_castps_si256(_mm256_cvtepi32_ps(_mm256_srli_epi32(size, MIP_ADM_RATIO_BITS))), 23);
    const Vector dropped_bits = _mm256_subs_epu16(exponent, splat(126));
    const Vector factor = reciprocal(round_last_bit(_mm256_srlv_epi32(add(size, size), dropped_bits)));
    const Vector bits = add(dropped_bits, splat(MIP_ADM_RATIO_BITS - 1));
    const Vector even = _mm256_srlv_epi64(_mm256_mul_epu32(factor, kept),
                                          _mm256_blend_epi32(bits, _mm256_setzero_si256(), 0xaa));
    const Vector odd =
        _mm256_srlv_epi64(_mm256_mul_epu32(odd_lanes(factor), odd_lanes(kept)), _mm256_srli_epi64(bits, 32));
    return round_last_bit(interleave(even, odd));
}

INLINE Vector ratio(bool finest, Vector reference, Vector along)
{
    const Vector size = _mm256_max_epi32(_mm256_abs_epi32(reference), splat(1));
    const Vector kept = _mm256_min_epu32(along, add(size, size));
    const Vector quotient = finest ? round_last_bit(_mm256_srli_epi32(
                                         _mm256_mullo_epi32(reciprocal(size), kept), MIP_ADM_RATIO_BITS - 1))
                                   : coarse_quotient(size, kept);
    return _mm256_min_epi32(quotient, splat(MIP_ADM_RATIO_ONE));
}

INLINE __m128i gain_four(__m128i size, __m128i along, double limit)
{
    return _mm256_cvttpd_epi32(_mm256_min_pd(_mm256_mul_pd(_mm256_cvtepi32_pd(size), _mm256_set1_pd(limit)),
                                             _mm256_cvtepi32_pd(along)));
}

INLINE Vector gain(const MipAdmScale *scale, bool finest, Vector size, Vector along)
{
    if (!scale->whole_gain)
        return _mm256_setr_m128i(
            gain_four(_mm256_castsi256_si128(size), _mm256_castsi256_si128(along), scale->gain_limit),
            gain_four(_mm256_extracti128_si256(size, 1), _mm256_extracti128_si256(along, 1),
                      scale->gain_limit));
    const Vector factor = splat((int32_t)scale->whole_gain);
    const Vector gained =
        finest ? _mm256_madd_epi16(size, factor)
               : _mm256_mullo_epi32(_mm256_min_epu32(size, splat((int32_t)scale->gain_ceiling)), factor);
    return _mm256_min_epu32(gained, along);
}

/* `along` is the distorted coefficient in the reference's direction, or 0. With it, a reference or ratio
 * of 0 needs no case of its own. */
INLINE Vector restore(const MipAdmScale *scale, bool finest, Vector reference, Vector distorted,
                      Vector aligned)
{
    const Vector along = _mm256_max_epi32(_mm256_sign_epi32(distorted, reference), _mm256_setzero_si256());
    const Vector kept = ratio(finest, reference, along);
    const Vector restored =
        finest ? shift_narrow(_mm256_mullo_epi32(kept, reference), rounding(MIP_ADM_RATIO_BITS))
               : multiply_shift(kept, reference, MIP_ADM_RATIO_ONE / 2, MIP_ADM_RATIO_BITS);
    const Vector gained =
        _mm256_sign_epi32(gain(scale, finest, _mm256_abs_epi32(restored), along), reference);
    return _mm256_blendv_epi8(restored, gained, aligned);
}

INLINE void decouple_as(MipAdmScale scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                        const MipAdmBandRows parts[MIP_ADM_PARTS], bool finest)
{
    for (int next = scale.x.masking.first; next < scale.x.masking.end; next += LANES) {
        const int x = mip_min(next, scale.x.masking.end - LANES);
        const Vector aligned = aligned_lanes(details, x);
        UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const Vector distorted = load256(details[MIP_ADM_DISTORTED].of[band] + x);
            const Vector restored =
                restore(&scale, finest, load256(details[MIP_ADM_REFERENCE].of[band] + x), distorted, aligned);
            store256(parts[MIP_ADM_RESTORED].of[band] + x, restored);
            store256(parts[MIP_ADM_ADDITIVE].of[band] + x, _mm256_sub_epi32(distorted, restored));
        }
    }
}

void mip_adm_decouple_avx2(const MipAdmScale *scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                           const MipAdmBandRows parts[MIP_ADM_PARTS])
{
    if (mip_adm_is_finest(scale))
        decouple_as(*scale, details, parts, true);
    else
        decouple_as(*scale, details, parts, false);
}

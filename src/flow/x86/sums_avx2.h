/* The sums over a patch for AVX2: a vector of words holds a row of the patch's upper half and one of its
 * lower. */
#ifndef MIP_FLOW_X86_SUMS_AVX2_H
#define MIP_FLOW_X86_SUMS_AVX2_H

#include "base/x86/avx2.h"
#include "kernels/flow/sums.h"

enum { HALF_PATCH = MIP_FLOW_PATCH / 2 };

static inline __m256i two_rows(const uint8_t *upper, ptrdiff_t stride)
{
    return _mm256_setr_m128i(load128(upper), load128(upper + HALF_PATCH * stride));
}

static inline __m256i two_rows_as_words(const uint8_t *upper, ptrdiff_t stride)
{
    return _mm256_unpacklo_epi8(two_rows(upper, stride), _mm256_setzero_si256());
}

/* Each of eight samples from `first` on, with the next one. `taps` has their two factors as bytes. */
static inline __m256i filter_pairs(__m256i rows, int first, uint32_t taps)
{
    const __m256i pairs =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8));
    return _mm256_maddubs_epi16(
        _mm256_shuffle_epi8(rows, _mm256_add_epi8(pairs, _mm256_set1_epi8((char)first))),
        _mm256_set1_epi16((short)taps));
}

/* The sums of the double words of four vectors. */
static inline __m128i four_totals(__m256i a, __m256i b, __m256i c, __m256i d)
{
    const __m256i halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
    return _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
}

static inline int patch_total(__m256i values)
{
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

static inline __m256i add_products(__m256i sums, __m256i a, __m256i b)
{
    return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
}

static inline void difference_rows(MipPatchPair pair, __m256i rows[HALF_PATCH])
{
    const ptrdiff_t stride = pair.stride;
    const uint32_t across = (uint32_t)pair.fraction_x * 255 + MIP_PIXEL;
    const __m256i down = _mm256_set1_epi16((short)pair.fraction_y);
    __m256i upper = filter_pairs(two_rows(pair.b, stride), 0, across);
    for (int y = 0; y < HALF_PATCH; y++) {
        const __m256i lower = filter_pairs(two_rows(pair.b + (y + 1) * stride, stride), 0, across);
        const __m256i samples = _mm256_add_epi16(_mm256_slli_epi16(upper, 4),
                                                 _mm256_mullo_epi16(_mm256_sub_epi16(lower, upper), down));
        rows[y] = _mm256_sub_epi16(_mm256_srli_epi16(samples, 5),
                                   _mm256_slli_epi16(two_rows_as_words(pair.a + y * stride, stride), 3));
        upper = lower;
    }
}

static inline void patch_differences_avx2(MipPatchPair pair, MipPatchDifferences *differences)
{
    __m256i rows[HALF_PATCH];
    difference_rows(pair, rows);
    for (int y = 0; y < HALF_PATCH; y++)
        _mm256_storeu2_m128i((void *)differences->at[HALF_PATCH + y], (void *)differences->at[y], rows[y]);
}

static inline __m256i row_weights(int y)
{
    const __m256i across = _mm256_broadcastsi128_si256(_mm_setr_epi16(1, 3, 5, 7, 7, 5, 3, 1));
    return _mm256_mullo_epi16(across,
                              _mm256_setr_m128i(_mm_set1_epi16((short)mip_patch_weight(0, y)),
                                                _mm_set1_epi16((short)mip_patch_weight(0, HALF_PATCH + y))));
}

static inline int patch_cost_avx2(MipPatchPair pair)
{
    __m256i rows[HALF_PATCH], sums = _mm256_setzero_si256(), deviations = sums;
    difference_rows(pair, rows);
    for (int y = 0; y < HALF_PATCH; y++)
        sums = add_products(sums, rows[y], row_weights(y));
    const __m256i mean = _mm256_set1_epi16((short)mip_round_shift(patch_total(sums), MIP_PATCH_WEIGHT_BITS));
    for (int y = 0; y < HALF_PATCH; y++)
        deviations =
            add_products(deviations, _mm256_abs_epi16(_mm256_sub_epi16(rows[y], mean)), row_weights(y));
    return mip_weighted_cost(patch_total(deviations));
}

/* Four rows that have been filtered across, filtered down. */
static inline __m256i cubic_samples(const __m256i rows[4], uint32_t taps)
{
    const __m256i factors = _mm256_cvtepi8_epi16(_mm_set1_epi32((int)taps));
    const __m256i first = _mm256_shuffle_epi32(factors, 0x00), second = _mm256_shuffle_epi32(factors, 0x55);
    const __m256i half = _mm256_set1_epi32(1 << MIP_CUBIC_SHIFT >> 1);
    const WordPairs upper = interleave_words(rows[0], rows[1]), lower = interleave_words(rows[2], rows[3]);
    const __m256i low = add_products(add_products(half, upper.low, first), lower.low, second);
    const __m256i high = add_products(add_products(half, upper.high, first), lower.high, second);
    return _mm256_packs_epi32(_mm256_srai_epi32(low, MIP_CUBIC_SHIFT),
                              _mm256_srai_epi32(high, MIP_CUBIC_SHIFT));
}

static inline MipPatchMoments patch_moments_avx2(MipPatchPair pair)
{
    const ptrdiff_t stride = pair.stride;
    const uint32_t across = mip_taps[pair.fraction_x];
    __m256i rows[HALF_PATCH + 3];
    for (int y = 0; y < HALF_PATCH + 3; y++) {
        const __m256i bytes = two_rows(pair.b + (y - 1) * stride - 1, stride);
        rows[y] = _mm256_add_epi16(filter_pairs(bytes, 0, across), filter_pairs(bytes, 2, across >> 16));
    }
    const __m256i zero = _mm256_setzero_si256(), ones = _mm256_set1_epi16(1);
    __m256i x = zero, y = zero, d = zero, xx = zero, xy = zero, yy = zero, xd = zero, yd = zero, dd = zero;
    __m256i above = two_rows_as_words(pair.a - stride, stride), here = two_rows_as_words(pair.a, stride);
    for (int row = 0; row < HALF_PATCH; row++) {
        const uint8_t *a = pair.a + row * stride;
        const __m256i below = two_rows_as_words(a + stride, stride), gy = _mm256_sub_epi16(below, above);
        const __m256i gx =
            _mm256_sub_epi16(two_rows_as_words(a + 1, stride), two_rows_as_words(a - 1, stride));
        const __m256i miss = _mm256_sub_epi16(cubic_samples(rows + row, mip_taps[pair.fraction_y]),
                                              _mm256_slli_epi16(here, 3));
        x = _mm256_add_epi16(x, gx);
        y = _mm256_add_epi16(y, gy);
        d = _mm256_add_epi16(d, miss);
        xx = add_products(xx, gx, gx);
        xy = add_products(xy, gx, gy);
        yy = add_products(yy, gy, gy);
        xd = add_products(xd, gx, miss);
        yd = add_products(yd, gy, miss);
        dd = add_products(dd, miss, miss);
        above = here;
        here = below;
    }
    const __m128i first =
        four_totals(_mm256_madd_epi16(x, ones), _mm256_madd_epi16(y, ones), _mm256_madd_epi16(d, ones), xx);
    const __m128i second = four_totals(xy, yy, xd, yd);
    return (MipPatchMoments){
        _mm_extract_epi32(first, 0),  _mm_extract_epi32(first, 1),  _mm_extract_epi32(first, 2),
        _mm_extract_epi32(first, 3),  _mm_extract_epi32(second, 0), _mm_extract_epi32(second, 1),
        _mm_extract_epi32(second, 2), _mm_extract_epi32(second, 3), patch_total(dd)};
}

#define MIP_PATCH_DIFFERENCES patch_differences_avx2
#define MIP_PATCH_COST patch_cost_avx2
#define MIP_PATCH_MOMENTS patch_moments_avx2

#endif

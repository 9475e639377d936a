/* The innermost loops of the refiner, for AVX2. Include it before the code that uses them. */
#ifndef MIP_INTERPOLATE_REFINER_X86_CELLS_AVX2_H
#define MIP_INTERPOLATE_REFINER_X86_CELLS_AVX2_H

#include "base/x86/avx2.h"
#include "kernels/interpolate/refiner/spot.h"
#include "kernels/interpolate/refiner/square.h"
#include "warp/dsp.h"

static inline __m256i byte_distances(__m256i a, __m256i b)
{
    return _mm256_or_si256(_mm256_subs_epu8(a, b), _mm256_subs_epu8(b, a));
}

static inline int half_spot_cost(const MipSpot *spot, const uint32_t *other, int first_row)
{
    const __m256i misfits = _mm256_setr_epi8(3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15, 3, 3, 3,
                                             3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
    __m256i words = _mm256_setzero_si256();
    MIP_FLATTEN
    for (ptrdiff_t y = first_row; y < MIP_SPOT; y += 2) {
        const __m256i own = load256(spot->pixels[y]);
        words = _mm256_add_epi16(words,
                                 _mm256_maddubs_epi16(byte_distances(own, load256(other + y * spot->stride)),
                                                      _mm256_shuffle_epi8(own, misfits)));
    }
    const __m256i sums = _mm256_madd_epi16(words, _mm256_set1_epi16(1));
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

/* Most vectors are beyond the limit after half the rows. */
static inline int spot_cost_avx2(const MipSpot *spot, MipVector v, int limit)
{
    const uint32_t *other = spot->other + v.y * spot->stride + v.x;
    const int even = half_spot_cost(spot, other, 0);
    return even > limit ? even : even + half_spot_cost(spot, other, 1);
}

static inline __m128i two_rows(const MipStripSource *source, ptrdiff_t upper, ptrdiff_t lower)
{
    return _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)(source->first + upper * source->stride)),
                              _mm_loadl_epi64((const __m128i *)(source->first + lower * source->stride)));
}

/* Each half of a vector has one frame, and in it two rows. */
static inline void filter_squares_avx2(const MipStripSource sources[2], MipSquare squares[2])
{
    const __m256i pairs = _mm256_setr_epi8(0, 1, 8, 9, 1, 2, 9, 10, 2, 3, 10, 11, 3, 4, 11, 12, 0, 1, 8, 9, 1,
                                           2, 9, 10, 2, 3, 10, 11, 3, 4, 11, 12);
    const __m256i taps = _mm256_setr_m128i(
        _mm_cvtsi64_si128(sources[0].taps_x | (int64_t)((uint64_t)sources[0].taps_y << 32)),
        _mm_cvtsi64_si128(sources[1].taps_x | (int64_t)((uint64_t)sources[1].taps_y << 32)));
    const __m256i x01 = _mm256_shuffle_epi8(taps, _mm256_set1_epi16(0x0100)),
                  x23 = _mm256_shuffle_epi8(taps, _mm256_set1_epi16(0x0302));
    const __m256i y01 = _mm256_srai_epi16(_mm256_shuffle_epi8(taps, _mm256_set1_epi32(0x05050404)), 8),
                  y23 = _mm256_srai_epi16(_mm256_shuffle_epi8(taps, _mm256_set1_epi32(0x07070606)), 8);
    /* Entry y has the horizontal sums of rows y and y + 1, interleaved. */
    __m256i across[MIP_PATCH + 3], rows[MIP_PATCH];
    MIP_FLATTEN
    for (int y = 0; y < MIP_PATCH + 3; y += 2) {
        const int lower = mip_min(y + 1, MIP_PATCH + 2);
        const __m256i bytes =
            _mm256_setr_m128i(two_rows(&sources[0], y, lower), two_rows(&sources[1], y, lower));
        across[y] = _mm256_add_epi16(
            _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, pairs), x01),
            _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, _mm256_add_epi8(pairs, _mm256_set1_epi8(2))),
                                 x23));
    }
    MIP_FLATTEN
    for (int y = 1; y < MIP_PATCH + 2; y += 2)
        across[y] =
            _mm256_or_si256(_mm256_srli_epi32(across[y - 1], 16), _mm256_slli_epi32(across[y + 1], 16));
    MIP_FLATTEN
    for (int y = 0; y < MIP_PATCH; y++)
        rows[y] = _mm256_srai_epi32(
            _mm256_add_epi32(_mm256_madd_epi16(across[y], y01), _mm256_madd_epi16(across[y + 2], y23)),
            2 * MIP_TAP_BITS - 1);
    /* Two shifts, the first of them down and the second to the nearest, round like one. */
    const __m256i zero = _mm256_setzero_si256();
    store256(squares, _mm256_packus_epi16(_mm256_avg_epu16(_mm256_packus_epi32(rows[0], rows[1]), zero),
                                          _mm256_avg_epu16(_mm256_packus_epi32(rows[2], rows[3]), zero)));
}

static inline uint32_t quarter_distances_avx2(MipSquare a, MipSquare b)
{
    const __m128i distances = _mm_or_si128(_mm_subs_epu8((__m128i)a.rows, (__m128i)b.rows),
                                           _mm_subs_epu8((__m128i)b.rows, (__m128i)a.rows));
    const __m128i pairs = _mm_shuffle_epi32(_mm_maddubs_epi16(distances, _mm_set1_epi8(1)), 0xd8);
    const __m128i halved = _mm_srli_epi16(_mm_add_epi16(pairs, _mm_unpackhi_epi64(pairs, pairs)), 1);
    return (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(halved, halved));
}

static inline MipSquare square_transposed_avx2(MipSquare square)
{
    square.rows = (__typeof__(square.rows))_mm_shuffle_epi8(
        (__m128i)square.rows, _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    return square;
}

/* Packing takes what is negative to zero. */
static inline uint32_t departure_avx2(MipVector v, MipVector from, int level)
{
    const __m128i by =
        _mm_sub_epi32(_mm_setr_epi32(v.x, -v.x, v.y, -v.y), _mm_setr_epi32(from.x, -from.x, from.y, -from.y));
    const __m128i shifted = _mm_sra_epi32(by, _mm_cvtsi32_si128(2 + level)),
                  words = _mm_packs_epi32(shifted, shifted);
    return (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(words, words));
}

/* The mantissa is lifted to the top of a word, so that the high half of its product with a power of two is
 * the weight. */
static inline __m256i vote_weights(__m128i votes)
{
    const __m256i words = _mm256_cvtepu8_epi16(votes);
    const __m256i powers = _mm256_setr_epi8(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8,
                                            16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
    const __m256i octaves = _mm256_srli_epi16(words, 4);
    const __m256i both_bytes = _mm256_or_si256(octaves, _mm256_slli_epi16(octaves, 8));
    const __m256i power =
        _mm256_shuffle_epi8(powers, _mm256_xor_si256(both_bytes, _mm256_set1_epi16(0x0800)));
    return _mm256_mulhi_epu16(_mm256_or_si256(_mm256_slli_epi16(words, 11), _mm256_set1_epi16(INT16_MIN)),
                              power);
}

static inline bool weigh_votes_avx2(const MipSquare votes[4], uint16_t *weights)
{
    const __m128i a = load128(&votes[0]), b = load128(&votes[1]), c = load128(&votes[2]),
                  d = load128(&votes[3]);
    const __m128i upper[2] = {_mm_unpacklo_epi32(a, b), _mm_unpacklo_epi32(c, d)},
                  lower[2] = {_mm_unpackhi_epi32(a, b), _mm_unpackhi_epi32(c, d)};
    const __m128i rows[MIP_PATCH] = {
        _mm_unpacklo_epi64(upper[0], upper[1]), _mm_unpackhi_epi64(upper[0], upper[1]),
        _mm_unpacklo_epi64(lower[0], lower[1]), _mm_unpackhi_epi64(lower[0], lower[1])};
    __m256i any = _mm256_setzero_si256();
    MIP_FLATTEN
    for (ptrdiff_t y = 0; y < MIP_PATCH; y++) {
        const __m256i row = vote_weights(rows[y]);
        store256(weights + 16 * y, row);
        any = _mm256_or_si256(any, row);
    }
    return !_mm256_testz_si256(any, any);
}

#define MIP_SPOT_COST spot_cost_avx2
#define MIP_FILTER_SQUARES filter_squares_avx2
#define MIP_QUARTER_DISTANCES quarter_distances_avx2
#define MIP_SQUARE_TRANSPOSED square_transposed_avx2
#define MIP_DEPARTURE departure_avx2
#define MIP_WEIGH_VOTES weigh_votes_avx2

#endif

#include "base/x86/avx2.h"
#include "warp/dsp.h"

/* Taps i and i + 1 as words, repeated. */
static inline __m128i tap_words(uint32_t taps, int i)
{
    return _mm_cvtepi8_epi16(_mm_set1_epi16((short)(taps >> 8 * i)));
}

static inline __m256i round_filtered(__m256i sum)
{
    return _mm256_srai_epi32(_mm256_add_epi32(sum, _mm256_set1_epi32(1 << (2 * MIP_TAP_BITS - 1))),
                             2 * MIP_TAP_BITS);
}

/* Each half of the vector filters one frame's row. */
static inline __m256i across_bytes(const uint8_t *a, const uint8_t *b, __m256i first_taps, __m256i last_taps)
{
    const __m256i pairs = _mm256_setr_epi8(0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 0, 1, 1, 2, 2, 3,
                                           3, 4, 4, 5, 5, 6, 6, 7, 7, 8);
    const __m256i bytes = _mm256_setr_m128i(load128(a), load128(b));
    return _mm256_add_epi16(
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, pairs), first_taps),
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, _mm256_add_epi8(pairs, _mm256_set1_epi8(2))),
                             last_taps));
}

static inline void filter_strips(MipStripSource a, MipStripSource b, int rows)
{
    const __m256i x01 = _mm256_setr_m128i(_mm_set1_epi16((short)a.taps_x), _mm_set1_epi16((short)b.taps_x));
    const __m256i x23 =
        _mm256_setr_m128i(_mm_set1_epi16((short)(a.taps_x >> 16)), _mm_set1_epi16((short)(b.taps_x >> 16)));
    const __m256i y01 = _mm256_setr_m128i(tap_words(a.taps_y, 0), tap_words(b.taps_y, 0));
    const __m256i y23 = _mm256_setr_m128i(tap_words(a.taps_y, 2), tap_words(b.taps_y, 2));
    const __m256i second = across_bytes(a.first + a.stride, b.first + b.stride, x01, x23);
    __m256i last = across_bytes(a.first + 2 * a.stride, b.first + 2 * b.stride, x01, x23);
    WordPairs upper = interleave_words(across_bytes(a.first, b.first, x01, x23), second),
              middle = interleave_words(second, last);
    for (ptrdiff_t y = 0; y < rows; y++) {
        const __m256i next =
            across_bytes(a.first + (y + 3) * a.stride, b.first + (y + 3) * b.stride, x01, x23);
        const WordPairs lower = interleave_words(last, next);
        const __m256i low =
            _mm256_add_epi32(_mm256_madd_epi16(upper.low, y01), _mm256_madd_epi16(lower.low, y23));
        const __m256i high =
            _mm256_add_epi32(_mm256_madd_epi16(upper.high, y01), _mm256_madd_epi16(lower.high, y23));
        /* Two shifts, the first of them down and the second to the nearest, round like one. */
        const __m256i halves = _mm256_packus_epi32(_mm256_srai_epi32(low, 2 * MIP_TAP_BITS - 1),
                                                   _mm256_srai_epi32(high, 2 * MIP_TAP_BITS - 1));
        const __m256i samples =
            _mm256_min_epu16(_mm256_avg_epu16(halves, _mm256_setzero_si256()), _mm256_set1_epi16(255));
        _mm256_storeu2_m128i((__m128i *)(b.out + y * MIP_SAMPLES_STRIDE),
                             (__m128i *)(a.out + y * MIP_SAMPLES_STRIDE), samples);
        upper = middle;
        middle = lower;
        last = next;
    }
}

static void filter_bytes(MipStripSource a, MipStripSource b, int columns, int rows)
{
    for (int x = 0; x < columns; x += MIP_STRIP)
        filter_strips(mip_strip_at(a, x, 8), mip_strip_at(b, x, 8), rows);
}

/* Samples are moved down by 2^15 to be signed; the taps sum to one, so the result is moved down alike. */
static inline __m256i across_words(const uint8_t *row, __m256i first_taps, __m256i last_taps)
{
    const __m256i pairs = _mm256_setr_epi8(0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7, 8, 9, 0, 1, 2, 3, 2, 3,
                                           4, 5, 4, 5, 6, 7, 6, 7, 8, 9);
    const __m256i words =
        _mm256_xor_si256(_mm256_setr_m128i(load128(row), load128(row + 8)), _mm256_set1_epi16(INT16_MIN));
    return _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_shuffle_epi8(words, pairs), first_taps),
        _mm256_madd_epi16(_mm256_shuffle_epi8(words, _mm256_add_epi8(pairs, _mm256_set1_epi8(4))),
                          last_taps));
}

static void filter_words(MipStripSource source, int rows, int depth)
{
    const __m256i x01 = _mm256_broadcastsi128_si256(tap_words(source.taps_x, 0));
    const __m256i x23 = _mm256_broadcastsi128_si256(tap_words(source.taps_x, 2));
    __m256i across[MIP_MAX_SAMPLED + 3], taps[4];
    for (int j = 0; j < 4; j++)
        taps[j] = _mm256_set1_epi32(mip_tap(source.taps_y, j));
    for (ptrdiff_t y = 0; y < rows + 3; y++)
        across[y] = across_words(source.first + y * source.stride, x01, x23);
    for (ptrdiff_t y = 0; y < rows; y++) {
        __m256i sum = _mm256_set1_epi32(1 << (15 + 2 * MIP_TAP_BITS));
        for (int j = 0; j < 4; j++)
            sum = _mm256_add_epi32(sum, _mm256_mullo_epi32(across[y + j], taps[j]));
        sum = round_filtered(sum);
        const __m128i samples =
            _mm_packus_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
        _mm_storeu_si128((__m128i *)(source.out + y * MIP_SAMPLES_STRIDE),
                         _mm_min_epu16(samples, _mm_set1_epi16((short)((1 << depth) - 1))));
    }
}

static void filter(const MipStripSource sources[2], int columns, int rows, int depth)
{
    if (depth == 8) {
        filter_bytes(sources[0], sources[1], columns, rows);
        return;
    }
    for (int x = 0; x < columns; x += MIP_STRIP) {
        for (int i = 0; i < 2; i++)
            filter_words(mip_strip_at(sources[i], x, depth), rows, depth);
    }
}

MipWarpDsp mip_warp_dsp_avx2(MipWarpDsp dsp)
{
    dsp.filter = filter;
    return dsp;
}

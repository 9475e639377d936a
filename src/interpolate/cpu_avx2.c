/* The routines for AVX2. */
#include "interpolate/window_avx2.h"

#define MIP_WINDOW_SAD window_sad_avx2
#define MIP_WINDOW_MOMENTS window_moments_avx2
#include "interpolate/cpu_passes.h"

static inline __m256i load_words(const uint16_t *address)
{
    return _mm256_loadu_si256((const __m256i *)address);
}

static inline void store_words(uint16_t *address, __m256i words)
{
    _mm256_storeu_si256((__m256i *)address, words);
}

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
    const __m256i bytes = _mm256_setr_m128i(load_bytes(a), load_bytes(b));
    return _mm256_add_epi16(
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, pairs), first_taps),
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, _mm256_add_epi8(pairs, _mm256_set1_epi8(2))),
                             last_taps));
}

/* Two rows with their words interleaved, ready for a pair of vertical taps. */
typedef struct RowPair {
    __m256i low, high;
} RowPair;

static inline RowPair interleave(__m256i upper, __m256i lower)
{
    return (RowPair){_mm256_unpacklo_epi16(upper, lower), _mm256_unpackhi_epi16(upper, lower)};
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
    RowPair upper = interleave(across_bytes(a.first, b.first, x01, x23), second),
            middle = interleave(second, last);
    for (ptrdiff_t y = 0; y < rows; y++) {
        const __m256i next =
            across_bytes(a.first + (y + 3) * a.stride, b.first + (y + 3) * b.stride, x01, x23);
        const RowPair lower = interleave(last, next);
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
    const __m256i words = _mm256_xor_si256(_mm256_setr_m128i(load_bytes(row), load_bytes(row + 8)),
                                           _mm256_set1_epi16(INT16_MIN));
    return _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_shuffle_epi8(words, pairs), first_taps),
        _mm256_madd_epi16(_mm256_shuffle_epi8(words, _mm256_add_epi8(pairs, _mm256_set1_epi8(4))),
                          last_taps));
}

static void filter_words(MipStripSource source, int rows, int depth)
{
    const __m256i x01 = _mm256_broadcastsi128_si256(tap_words(source.taps_x, 0));
    const __m256i x23 = _mm256_broadcastsi128_si256(tap_words(source.taps_x, 2));
    __m256i across[MIP_TILE + 3], taps[4];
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

static void differ(MipTileSamples *samples, int components, int depth, MipLayerTile *tile)
{
    const __m128i shift = _mm_cvtsi32_si128(depth - 8);
    __m256i greatest[MIP_TILE] = {0};
    for (int c = 0; c < components; c++) {
        MIP_FLATTEN
        for (ptrdiff_t y = 0; y < MIP_TILE; y++) {
            const __m256i a = load_words(samples[c][0] + y * MIP_SAMPLES_STRIDE),
                          b = load_words(samples[c][1] + y * MIP_SAMPLES_STRIDE);
            greatest[y] = _mm256_max_epu16(greatest[y],
                                           _mm256_sub_epi16(_mm256_max_epu16(a, b), _mm256_min_epu16(a, b)));
        }
    }
    MIP_FLATTEN
    for (int y = 0; y < MIP_TILE; y++)
        store_words(tile->differences[y], _mm256_srl_epi16(greatest[y], shift));
}

/* A float quotient of integers below 2^24 has the same whole part as the exact one. */
static inline __m256i trust_of(__m256i doubts)
{
    const __m256 squares = _mm256_cvtepi32_ps(_mm256_madd_epi16(doubts, doubts));
    return _mm256_cvttps_epi32(_mm256_div_ps(_mm256_set1_ps(MIP_TRUST_SCALE), squares));
}

static void weigh(const MipLayerTile *tile, MipTileValues *weights)
{
    const __m256i across = load_words(tile->across), zero = _mm256_setzero_si256();
    for (int y = 0; y < MIP_TILE; y++) {
        const __m256i columns =
            _mm256_add_epi16(_mm256_add_epi16(load_words(tile->differences[mip_max(y - 1, 0)]),
                                              load_words(tile->differences[y])),
                             load_words(tile->differences[mip_min(y + 1, MIP_TILE - 1)]));
        const __m256i before = _mm256_permute2x128_si256(_mm256_slli_si256(columns, 14), columns, 0x20);
        const __m256i after = _mm256_permute2x128_si256(columns, _mm256_srli_si256(columns, 14), 0x31);
        const __m256i box =
            _mm256_add_epi16(_mm256_add_epi16(_mm256_alignr_epi8(columns, before, 14), columns),
                             _mm256_alignr_epi8(after, columns, 2));
        const __m256i doubts = _mm256_srli_epi16(
            _mm256_add_epi16(box, load_words(tile->biases[y / MIP_PATCH])), MIP_DOUBT_SHIFT);
        const __m256i trust = _mm256_packus_epi32(trust_of(_mm256_unpacklo_epi16(doubts, zero)),
                                                  trust_of(_mm256_unpackhi_epi16(doubts, zero)));
        const __m256i window = _mm256_mullo_epi16(
            _mm256_srli_epi16(_mm256_mullo_epi16(across, load_words(tile->gains[y / MIP_PATCH])),
                              MIP_GAIN_BITS),
            _mm256_set1_epi16((short)tile->down[y]));
        store_words(&weights->at[y * MIP_TILE],
                    _mm256_add_epi16(_mm256_mulhi_epu16(window, trust),
                                     _mm256_set1_epi16((short)tile->least_weight)));
    }
}

static inline __m256i load_sixteen(const uint16_t *rows, int width, ptrdiff_t index)
{
    if (width == MIP_TILE)
        return load_words(rows + index * MIP_SAMPLES_STRIDE);
    const uint16_t *first = rows + 2 * index * MIP_SAMPLES_STRIDE;
    return _mm256_loadu2_m128i((const __m128i *)(first + MIP_SAMPLES_STRIDE), (const __m128i *)first);
}

static void mix(const uint16_t *a, const uint16_t *b, int width, int rows, int share, int depth,
                MipTileValues *out)
{
    /* Deeper samples times the share would not fit a word. */
    if (depth > 10) {
        mip_cpu_routines_scalar.mix(a, b, width, rows, share, depth, out);
        return;
    }
    const int shift = 6 - mip_fraction_bits(depth);
    const __m256i earlier = _mm256_set1_epi16((short)(MIP_MIX_ONE - share)),
                  later = _mm256_set1_epi16((short)share);
    const __m256i half = _mm256_set1_epi16((short)(1 << shift >> 1));
    for (ptrdiff_t i = 0; i < width * rows / 16; i++) {
        const __m256i sum = _mm256_add_epi16(_mm256_mullo_epi16(load_sixteen(a, width, i), earlier),
                                             _mm256_mullo_epi16(load_sixteen(b, width, i), later));
        store_words(&out->at[16 * i],
                    _mm256_srl_epi16(_mm256_add_epi16(sum, half), _mm_cvtsi32_si128(shift)));
    }
}

/* The rounded quotient. The float estimate is off by at most one, which the remainder shows. */
static inline __m256i divide(__m256i sums, __m256i totals, int fraction_bits)
{
    const __m256i divisor = _mm256_sll_epi32(totals, _mm_cvtsi32_si128(fraction_bits));
    const __m256i dividend = _mm256_add_epi32(sums, _mm256_srli_epi32(divisor, 1));
    const __m256 half = _mm256_cvtepi32_ps(_mm256_srli_epi32(dividend, 1)); /* the sum may use all 32 bits */
    const __m256i guess =
        _mm256_cvttps_epi32(_mm256_div_ps(_mm256_add_ps(half, half), _mm256_cvtepi32_ps(divisor)));
    const __m256i remainder = _mm256_sub_epi32(dividend, _mm256_mullo_epi32(guess, divisor));
    const __m256i too_low = _mm256_cmpgt_epi32(remainder, _mm256_sub_epi32(divisor, _mm256_set1_epi32(1)));
    return _mm256_add_epi32(_mm256_sub_epi32(guess, too_low), _mm256_srai_epi32(remainder, 31));
}

static void average(const MipTileValues *weights, const MipTileValues *values, int layers, int count,
                    int depth, MipTileValues *out)
{
    /* Deeper sums need more than 32 bits. */
    if (depth > 12) {
        mip_cpu_routines_scalar.average(weights, values, layers, count, depth, out);
        return;
    }
    const __m256i ones = _mm256_set1_epi16(1), zero = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 16) {
        RowPair sums = {zero, zero}, totals = sums;
        for (int layer = 0; layer < layers; layer += 2) {
            const bool paired = layer + 1 < layers;
            const RowPair weight = interleave(load_words(&weights[layer].at[i]),
                                              paired ? load_words(&weights[layer + 1].at[i]) : zero);
            const RowPair value =
                interleave(load_words(&values[layer].at[i]), load_words(&values[layer + paired].at[i]));
            sums.low = _mm256_add_epi32(sums.low, _mm256_madd_epi16(weight.low, value.low));
            sums.high = _mm256_add_epi32(sums.high, _mm256_madd_epi16(weight.high, value.high));
            totals.low = _mm256_add_epi32(totals.low, _mm256_madd_epi16(weight.low, ones));
            totals.high = _mm256_add_epi32(totals.high, _mm256_madd_epi16(weight.high, ones));
        }
        const int bits = mip_fraction_bits(depth);
        store_words(&out->at[i], _mm256_packus_epi32(divide(sums.low, totals.low, bits),
                                                     divide(sums.high, totals.high, bits)));
    }
}

const MipCpuRoutines mip_cpu_routines_avx2 = {
    pass_rows, window_sad_avx2, window_moments_avx2, filter, differ, weigh, mix, average,
};

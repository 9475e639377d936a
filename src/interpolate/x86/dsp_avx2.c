#include "motion/x86/sums_avx2.h"

#include "interpolate/x86/blocks_avx2.h"

#include "interpolate/x86/trust.h"

MIP_INTERPOLATE_PASSES(MIP_DEFINE_PASS_ROW)

static void differ(MipTileSamples *samples, int components, int depth, MipLayerTile *tile)
{
    const __m128i shift = _mm_cvtsi32_si128(depth - 8);
    __m256i greatest[MIP_TILE] = {0};
    for (int c = 0; c < components; c++) {
        MIP_FLATTEN
        for (ptrdiff_t y = 0; y < MIP_TILE; y++) {
            const __m256i a = load256(samples[c][0] + y * MIP_SAMPLES_STRIDE),
                          b = load256(samples[c][1] + y * MIP_SAMPLES_STRIDE);
            greatest[y] = _mm256_max_epu16(greatest[y],
                                           _mm256_sub_epi16(_mm256_max_epu16(a, b), _mm256_min_epu16(a, b)));
        }
    }
    MIP_FLATTEN
    for (int y = 0; y < MIP_TILE; y++)
        store256(tile->differences[y], _mm256_srl_epi16(greatest[y], shift));
}

static void weigh(const MipLayerTile *tile, MipTileValues *weights)
{
    const __m256i across = load256(tile->across);
    for (int y = 0; y < MIP_TILE; y++) {
        const __m256i columns = _mm256_add_epi16(
            _mm256_add_epi16(load256(tile->differences[mip_max(y - 1, 0)]), load256(tile->differences[y])),
            load256(tile->differences[mip_min(y + 1, MIP_TILE - 1)]));
        const __m256i before = _mm256_permute2x128_si256(_mm256_slli_si256(columns, 14), columns, 0x20);
        const __m256i after = _mm256_permute2x128_si256(columns, _mm256_srli_si256(columns, 14), 0x31);
        const __m256i box =
            _mm256_add_epi16(_mm256_add_epi16(_mm256_alignr_epi8(columns, before, 14), columns),
                             _mm256_alignr_epi8(after, columns, 2));
        const __m256i doubts =
            _mm256_srli_epi16(_mm256_add_epi16(box, load256(tile->biases[y / MIP_PATCH])), MIP_DOUBT_SHIFT);
        const __m256i trust = computed_trusts(doubts);
        const __m256i window = _mm256_mullo_epi16(
            _mm256_srli_epi16(_mm256_mullo_epi16(across, load256(tile->gains[y / MIP_PATCH])), MIP_GAIN_BITS),
            _mm256_set1_epi16((short)tile->down[y]));
        store256(&weights->at[y * MIP_TILE], _mm256_add_epi16(_mm256_mulhi_epu16(window, trust),
                                                              _mm256_set1_epi16((short)tile->least_weight)));
    }
}

static inline __m256i load_sixteen(const uint16_t *rows, int width, ptrdiff_t index)
{
    if (width == MIP_TILE)
        return load256(rows + index * MIP_SAMPLES_STRIDE);
    const uint16_t *first = rows + 2 * index * MIP_SAMPLES_STRIDE;
    return _mm256_loadu2_m128i((const __m128i *)(first + MIP_SAMPLES_STRIDE), (const __m128i *)first);
}

static void mix(const uint16_t *a, const uint16_t *b, int width, int rows, int share, int depth,
                MipTileValues *out)
{
    /* Deeper samples times the share would not fit a word. */
    if (depth > 10) {
        mip_mix_tile_c(a, b, width, rows, share, depth, out);
        return;
    }
    const int shift = 6 - mip_fraction_bits(depth);
    const __m256i earlier = _mm256_set1_epi16((short)(MIP_MIX_ONE - share)),
                  later = _mm256_set1_epi16((short)share);
    const __m256i half = _mm256_set1_epi16((short)(1 << shift >> 1));
    for (ptrdiff_t i = 0; i < width * rows / 16; i++) {
        const __m256i sum = _mm256_add_epi16(_mm256_mullo_epi16(load_sixteen(a, width, i), earlier),
                                             _mm256_mullo_epi16(load_sixteen(b, width, i), later));
        store256(&out->at[16 * i], _mm256_srl_epi16(_mm256_add_epi16(sum, half), _mm_cvtsi32_si128(shift)));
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
        mip_average_tile_c(weights, values, layers, count, depth, out);
        return;
    }
    const __m256i ones = _mm256_set1_epi16(1), zero = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 16) {
        WordPairs sums = {zero, zero}, totals = sums;
        for (int layer = 0; layer < layers; layer += 2) {
            const bool paired = layer + 1 < layers;
            const WordPairs weight = interleave_words(load256(&weights[layer].at[i]),
                                                      paired ? load256(&weights[layer + 1].at[i]) : zero);
            const WordPairs value =
                interleave_words(load256(&values[layer].at[i]), load256(&values[layer + paired].at[i]));
            sums.low = _mm256_add_epi32(sums.low, _mm256_madd_epi16(weight.low, value.low));
            sums.high = _mm256_add_epi32(sums.high, _mm256_madd_epi16(weight.high, value.high));
            totals.low = _mm256_add_epi32(totals.low, _mm256_madd_epi16(weight.low, ones));
            totals.high = _mm256_add_epi32(totals.high, _mm256_madd_epi16(weight.high, ones));
        }
        const int bits = mip_fraction_bits(depth);
        store256(&out->at[i], _mm256_packus_epi32(divide(sums.low, totals.low, bits),
                                                  divide(sums.high, totals.high, bits)));
    }
}

MipInterpolateDsp mip_interpolate_dsp_avx2(MipInterpolateDsp dsp)
{
    MIP_INTERPOLATE_PASSES(MIP_ENTER_PASS_ROW)
    dsp.differ = differ;
    dsp.weigh = weigh;
    dsp.mix = mix;
    dsp.average = average;
    dsp.draw_spans = mip_draw_spans_avx2;
    return dsp;
}

#include <string.h>

#include "base/x86/avx2.h"
#include "network/dsp.h"

enum { HALF = MIP_GROUP / 2 };

static inline __m256i products(const uint8_t *four_inputs, __m256i weights)
{
    int32_t word;
    memcpy(&word, four_inputs, sizeof word);
    return _mm256_maddubs_epi16(_mm256_set1_epi32(word), weights);
}

/* Eight outputs of each cell, from `first` on. The limit on the weights keeps a group's sums within words. */
static inline __attribute__((always_inline)) void convolve_half(const MipStripe *stripe, int first, int step,
                                                                __m256i shifted[MIP_STRIPE])
{
    const int side = stripe->shape.side, groups = stripe->shape.inputs;
    const MipWeights *weights = mip_filter_weights(stripe->filter);
    const uint8_t *row = mip_tensor_at(stripe->in, 0, stripe->first.x - side / 2, stripe->first.y - side / 2);
    __m256i sums[MIP_STRIPE];
    MIP_FLATTEN
    for (int cell = 0; cell < MIP_STRIPE; cell++)
        sums[cell] = load256(stripe->biases + first);
    for (int j = 0; j < side; j++, row += stripe->in.stride) {
        for (int i = 0; i < side; i++) {
            const uint8_t *inputs = row + i * MIP_GROUP;
            for (int group = 0; group < groups; group++, weights++, inputs += stripe->in.group_stride) {
                const __m256i a = load256(weights->at[0][first]), b = load256(weights->at[1][first]),
                              c = load256(weights->at[2][first]), d = load256(weights->at[3][first]);
                MIP_FLATTEN
                for (int cell = 0; cell < MIP_STRIPE; cell++) {
                    const uint8_t *at = inputs + cell * step;
                    const __m256i pairs =
                        _mm256_add_epi16(_mm256_add_epi16(products(at, a), products(at + 4, b)),
                                         _mm256_add_epi16(products(at + 8, c), products(at + 12, d)));
                    sums[cell] = _mm256_add_epi32(sums[cell], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
        }
    }
    MIP_FLATTEN
    for (int cell = 0; cell < MIP_STRIPE; cell++)
        shifted[cell] = _mm256_srav_epi32(sums[cell], load256(stripe->filter->shifts + first));
}

static void convolve(const MipStripe *stripe)
{
    __m256i halves[2][MIP_STRIPE];
    for (int half = 0; half < 2; half++) {
        if (stripe->shape.stride == 1)
            convolve_half(stripe, half * HALF, MIP_GROUP, halves[half]);
        else
            convolve_half(stripe, half * HALF, 2 * MIP_GROUP, halves[half]);
    }
    const __m128i ceiling = _mm_set1_epi8((char)stripe->ceiling);
    const int count = stripe->count, step = MIP_GROUP << stripe->shape.spreads;
    const bool adds = stripe->shape.adds;
    uint8_t *out = stripe->out;
    for (int cell = 0; cell < count; cell++, out += step) {
        __m256i words = _mm256_permute4x64_epi64(_mm256_packs_epi32(halves[0][cell], halves[1][cell]), 0xd8);
        if (adds)
            words = _mm256_adds_epi16(words, _mm256_cvtepu8_epi16(load128(out)));
        const __m128i bytes =
            _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
        _mm_storeu_si128((__m128i *)out, _mm_min_epu8(bytes, ceiling));
    }
}

MipNetworkDsp mip_network_dsp_avx2(MipNetworkDsp dsp)
{
    dsp.convolve = convolve;
    return dsp;
}

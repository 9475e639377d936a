#include "base/x86/wide.h"
#include "network/dsp.h"

/* A cell's sixteen outputs are one vector. With two sums for each, a product need not wait for the last. */
WIDE_INLINE void add_group(__m512i sums[MIP_STRIPE][2], const uint8_t *inputs, int step,
                           const MipWeights *weights)
{
    MIP_FLATTEN
    for (int i = 0; i < MIP_GROUP / 4; i++) {
        const __m512i four_weights = _mm512_load_si512(weights->at[i]);
        MIP_FLATTEN
        for (int cell = 0; cell < MIP_STRIPE; cell++) {
            int32_t four_inputs;
            memcpy(&four_inputs, inputs + cell * step + 4 * i, sizeof four_inputs);
            sums[cell][i % 2] =
                _mm512_dpbusd_epi32(sums[cell][i % 2], _mm512_set1_epi32(four_inputs), four_weights);
        }
    }
}

/* Stores the activations of up to four cells from `first` on. */
WIDE_INLINE void activate(const MipStripe *stripe, const __m512i shifted[4], int first)
{
    const __m512i natural = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const int count = mip_min(stripe->count - first, 4), step = MIP_GROUP << stripe->shape.spreads;
    uint8_t *out = stripe->out + first * step;
    if (count == 4 && !stripe->shape.spreads && !stripe->shape.adds) {
        const __m512i bytes = _mm512_packus_epi16(_mm512_packs_epi32(shifted[0], shifted[1]),
                                                  _mm512_packs_epi32(shifted[2], shifted[3]));
        _mm512_storeu_si512(out, _mm512_min_epu8(_mm512_permutexvar_epi32(natural, bytes),
                                                 _mm512_set1_epi8((char)stripe->ceiling)));
        return;
    }
    MIP_FLATTEN
    for (int cell = 0; cell < 4; cell++, out += step) {
        if (cell >= count)
            break;
        const __m512i sums = stripe->shape.adds
                                 ? _mm512_add_epi32(shifted[cell], _mm512_cvtepu8_epi32(load128(out)))
                                 : shifted[cell];
        _mm_storeu_si128((__m128i *)out,
                         _mm_min_epu8(_mm512_cvtusepi32_epi8(_mm512_max_epi32(sums, _mm512_setzero_si512())),
                                      _mm_set1_epi8((char)stripe->ceiling)));
    }
}

WIDE_INLINE void convolve_cells(const MipStripe *stripe, int step)
{
    const int side = stripe->shape.side, groups = stripe->shape.inputs;
    const MipWeights *weights = mip_filter_weights(stripe->filter);
    const uint8_t *row = mip_tensor_at(stripe->in, 0, stripe->first.x - side / 2, stripe->first.y - side / 2);
    __m512i sums[MIP_STRIPE][2], shifted[MIP_STRIPE];
    MIP_FLATTEN
    for (int cell = 0; cell < MIP_STRIPE; cell++) {
        sums[cell][0] = _mm512_loadu_si512(stripe->biases);
        sums[cell][1] = _mm512_setzero_si512();
    }
    for (int j = 0; j < side; j++, row += stripe->in.stride) {
        for (int i = 0; i < side; i++) {
            const uint8_t *inputs = row + i * MIP_GROUP;
            for (int group = 0; group < groups; group++, inputs += stripe->in.group_stride)
                add_group(sums, inputs, step, weights++);
        }
    }
    MIP_FLATTEN
    for (int cell = 0; cell < MIP_STRIPE; cell++)
        shifted[cell] = _mm512_srav_epi32(_mm512_add_epi32(sums[cell][0], sums[cell][1]),
                                          _mm512_loadu_si512(stripe->filter->shifts));
    activate(stripe, shifted, 0);
    activate(stripe, shifted + 4, 4);
}

static void convolve(const MipStripe *stripe)
{
    if (stripe->shape.stride == 1)
        convolve_cells(stripe, MIP_GROUP);
    else
        convolve_cells(stripe, 2 * MIP_GROUP);
}

MipNetworkDsp mip_network_dsp_avx512(MipNetworkDsp dsp)
{
    dsp.convolve = convolve;
    return dsp;
}

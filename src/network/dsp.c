#include "network/dsp.h"

MIP_UNCHECKED static void add_products(int sums[MIP_GROUP], int16_t rows[MIP_GROUP][MIP_GROUP],
                                       const int16_t words[MIP_GROUP])
{
    for (int output = 0; output < MIP_GROUP; output++) {
        int sum = 0;
        MIP_KEEP_LOOP
        for (int i = 0; i < MIP_GROUP; i++)
            sum += rows[output][i] * words[i];
        sums[output] += sum;
    }
}

/* Weights and inputs become rows of words, whose dot products compilers vectorise. */
static void add_group(int sums[MIP_STRIPE][MIP_GROUP], const uint8_t *inputs, int step,
                      const MipWeights *weights)
{
    int16_t rows[MIP_GROUP][MIP_GROUP];
    for (int output = 0; output < MIP_GROUP; output++) {
        for (int i = 0; i < MIP_GROUP; i++)
            rows[output][i] = (int16_t)weights->at[i / 4][output][i % 4];
    }
    for (int cell = 0; cell < MIP_STRIPE; cell++) {
        int16_t words[MIP_GROUP];
        for (int i = 0; i < MIP_GROUP; i++)
            words[i] = inputs[cell * step + i];
        add_products(sums[cell], rows, words);
    }
}

static void convolve(const MipStripe *stripe)
{
    const MipLayerShape shape = stripe->shape;
    const MipWeights *weights = mip_filter_weights(stripe->filter);
    int sums[MIP_STRIPE][MIP_GROUP] = {{0}};
    for (int tap = 0; tap < shape.side * shape.side; tap++) {
        for (int group = 0; group < shape.inputs; group++)
            add_group(sums,
                      mip_tensor_at(stripe->in, group, stripe->first.x + tap % shape.side - shape.side / 2,
                                    stripe->first.y + tap / shape.side - shape.side / 2),
                      shape.stride * MIP_GROUP, weights++);
    }
    for (int cell = 0; cell < stripe->count; cell++) {
        uint8_t *out = stripe->out + (cell << shape.spreads) * MIP_GROUP;
        for (int i = 0; i < MIP_GROUP; i++)
            out[i] = (uint8_t)mip_activation(stripe->biases[i] + sums[cell][i], stripe->filter->shifts[i],
                                             shape.adds ? out[i] : 0, stripe->ceiling);
    }
}

MipNetworkDsp mip_network_dsp(MotioninterpCpuLevel level)
{
    MipNetworkDsp dsp = {convolve};
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_network_dsp_avx2(dsp);
    if (level >= MOTIONINTERP_CPU_AVX512)
        dsp = mip_network_dsp_avx512(dsp);
#endif
    (void)level;
    return dsp;
}

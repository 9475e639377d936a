#include "interpolate/dsp.h"

MIP_INTERPOLATE_PASSES(MIP_DEFINE_PASS_ROW)

static void differ(MipTileSamples *samples, int components, int depth, MipLayerTile *tile)
{
    for (int y = 0; y < MIP_TILE; y++) {
        for (int x = 0; x < MIP_TILE; x++) {
            const int at = y * MIP_SAMPLES_STRIDE + x;
            int difference = 0;
            for (int c = 0; c < components; c++)
                difference = mip_max(difference, mip_abs(samples[c][0][at] - samples[c][1][at]));
            tile->differences[y][x] = (uint16_t)(difference >> (depth - 8));
        }
    }
}

static void weigh(const MipLayerTile *tile, MipTileValues *weights)
{
    for (int y = 0; y < MIP_TILE; y++) {
        int columns[MIP_TILE];
        for (int x = 0; x < MIP_TILE; x++)
            columns[x] = tile->differences[mip_max(y - 1, 0)][x] + tile->differences[y][x] +
                         tile->differences[mip_min(y + 1, MIP_TILE - 1)][x];
        for (int x = 0; x < MIP_TILE; x++) {
            const int box = columns[mip_max(x - 1, 0)] + columns[x] + columns[mip_min(x + 1, MIP_TILE - 1)];
            const int trust = mip_trust((box + tile->biases[y / MIP_PATCH][x]) >> MIP_DOUBT_SHIFT);
            weights->at[y * MIP_TILE + x] =
                (uint16_t)mip_weight(tile->across[x] * tile->gains[y / MIP_PATCH][x] >> MIP_GAIN_BITS,
                                     tile->down[y], trust, tile->least_weight);
        }
    }
}

void mip_mix_tile_c(const uint16_t *a, const uint16_t *b, int width, int rows, int share, int depth,
                    MipTileValues *out)
{
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < width; x++)
            out->at[y * width + x] =
                (uint16_t)mip_mix(a[y * MIP_SAMPLES_STRIDE + x], b[y * MIP_SAMPLES_STRIDE + x], share, depth);
    }
}

void mip_average_tile_c(const MipTileValues *weights, const MipTileValues *values, int layers, int count,
                        int depth, MipTileValues *out)
{
    for (int i = 0; i < count; i++) {
        uint64_t sum = 0, total = 0;
        for (int layer = 0; layer < layers; layer++) {
            sum += (uint64_t)weights[layer].at[i] * values[layer].at[i];
            total += weights[layer].at[i];
        }
        total <<= mip_fraction_bits(depth);
        out->at[i] = (uint16_t)(total ? (sum + total / 2) / total : 0);
    }
}

MipInterpolateDsp mip_interpolate_dsp(MotioninterpCpuLevel level)
{
    MipInterpolateDsp dsp = {
        .differ = differ, .weigh = weigh, .mix = mip_mix_tile_c, .average = mip_average_tile_c};
    MIP_INTERPOLATE_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_interpolate_dsp_avx2(dsp);
    if (level >= MOTIONINTERP_CPU_AVX512)
        dsp.draw_spans = mip_draw_spans_avx512;
#endif
    (void)level;
    return dsp;
}

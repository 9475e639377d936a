/* The portable routines, which define what the others must give. */
#include "interpolate/cpu_passes.h"

static void filter_strip(MipStripSource source, int rows, int depth)
{
    int across[MIP_TILE + 3][MIP_STRIP] = {0};
    for (int y = 0; y < rows + 3; y++) {
        const uint8_t *row = source.first + y * source.stride;
        int samples[MIP_STRIP + 3];
        for (int x = 0; x < MIP_STRIP + 3; x++)
            samples[x] = depth > 8 ? ((const uint16_t *)row)[x] : row[x];
        for (int x = 0; x < MIP_STRIP; x++) {
            for (int i = 0; i < 4; i++)
                across[y][x] += mip_tap(source.taps_x, i) * samples[x + i];
        }
    }
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < MIP_STRIP; x++) {
            int sum = 0;
            for (int j = 0; j < 4; j++)
                sum += mip_tap(source.taps_y, j) * across[y + j][x];
            source.out[y * MIP_SAMPLES_STRIDE + x] =
                (uint16_t)mip_clamp(mip_round_shift(sum, 2 * MIP_TAP_BITS), 0, (1 << depth) - 1);
        }
    }
}

static void filter(const MipStripSource sources[2], int columns, int rows, int depth)
{
    for (int x = 0; x < columns; x += MIP_STRIP) {
        for (int i = 0; i < 2; i++)
            filter_strip(mip_strip_at(sources[i], x, depth), rows, depth);
    }
}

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

static void mix(const uint16_t *a, const uint16_t *b, int width, int rows, int share, int depth,
                MipTileValues *out)
{
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < width; x++)
            out->at[y * width + x] =
                (uint16_t)mip_mix(a[y * MIP_SAMPLES_STRIDE + x], b[y * MIP_SAMPLES_STRIDE + x], share, depth);
    }
}

static void average(const MipTileValues *weights, const MipTileValues *values, int layers, int count,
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

const MipCpuRoutines mip_cpu_routines_scalar = {
    pass_rows, mip_window_sad, mip_window_moments, filter, differ, weigh, mix, average,
};

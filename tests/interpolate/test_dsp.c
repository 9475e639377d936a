/* Each SIMD function of compensation against its C twin, on random and on extreme input. */
#include "interpolate/dsp.h"
#include "tests/support/dsp.h"

enum { ROUNDS = 2000 };

static TestRandom generator = {5};

static int between(int low, int high)
{
    return test_random_range(&generator, low, high);
}

static void differ_and_mix(void **state)
{
    (void)state;
    const MipInterpolateDsp both[2] = {mip_interpolate_dsp(test_simd_level()),
                                       mip_interpolate_dsp(MOTIONINTERP_CPU_SCALAR)};
    for (int round = 0; round < ROUNDS / 4; round++) {
        const int depth = between(8, 16), components = between(0, 3), width = 8 * between(1, 2),
                  rows = 8 * between(1, 2), share = between(0, MIP_MIX_ONE);
        MipTileSamples samples[3];
        for (int i = 0; i < 6; i++)
            test_fill_words(&generator, samples[i / 2][i % 2], MIP_COUNT(samples[0][0]), 0, (1 << depth) - 1,
                            round);
        MipLayerTile tiles[2];
        MipTileValues mixed[2] = {{{0}}};
        for (int i = 0; i < 2; i++) {
            both[i].differ(samples, components, depth, &tiles[i]);
            both[i].mix(samples[0][0], samples[0][1], width, rows, share, depth, &mixed[i]);
        }
        assert_memory_equal(tiles[0].differences, tiles[1].differences, sizeof tiles[0].differences);
        assert_memory_equal(&mixed[0], &mixed[1], sizeof mixed[0]);
    }
}

static void weigh(void **state)
{
    (void)state;
    const MipInterpolateDsp simd = mip_interpolate_dsp(test_simd_level()),
                            plain = mip_interpolate_dsp(MOTIONINTERP_CPU_SCALAR);
    for (int round = 0; round < ROUNDS; round++) {
        MipLayerTile tile = {.least_weight = between(0, 1)};
        const int greatest_difference = (1 << between(0, 8)) - 1,
                  greatest_bias = round % 4 < 2 ? 100 : MIP_MAX_BIAS;
        for (int y = 0; y < MIP_TILE; y++)
            test_fill_words(&generator, tile.differences[y], MIP_TILE, 0, greatest_difference, round);
        for (int y = 0; y < MIP_TILE / MIP_PATCH; y++) {
            test_fill_words(&generator, tile.biases[y], MIP_TILE, MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT,
                            greatest_bias, round);
            test_fill_words(&generator, tile.gains[y], MIP_TILE, 0, 256, round);
        }
        test_fill_words(&generator, tile.across, MIP_TILE, 0, 255, round);
        test_fill_words(&generator, tile.down, MIP_TILE, 0, 255, round);
        MipTileValues got, expected;
        simd.weigh(&tile, &got);
        plain.weigh(&tile, &expected);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

static void average(void **state)
{
    (void)state;
    const MipInterpolateDsp simd = mip_interpolate_dsp(test_simd_level()),
                            plain = mip_interpolate_dsp(MOTIONINTERP_CPU_SCALAR);
    static MipTileValues weights[MIP_MAX_LAYERS], values[MIP_MAX_LAYERS];
    for (int round = 0; round < ROUNDS / 8; round++) {
        const int depth = between(8, 13), layers = between(1, MIP_MAX_LAYERS);
        for (int i = 0; i < layers; i++) {
            test_fill_words(&generator, weights[i].at, MIP_TILE_AREA, round % 8 < 2 ? 32512 : 1,
                            round % 8 < 4 ? 32513 : 3, round);
            test_fill_words(&generator, values[i].at, MIP_TILE_AREA, 0,
                            ((1 << depth) - 1) << mip_fraction_bits(depth), round / 8);
        }
        MipTileValues got, expected;
        simd.average(weights, values, layers, MIP_TILE_AREA, depth, &got);
        plain.average(weights, values, layers, MIP_TILE_AREA, depth, &expected);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest interpolate_dsp[] = {
        cmocka_unit_test(differ_and_mix),
        cmocka_unit_test(weigh),
        cmocka_unit_test(average),
    };
    return RUN_SUITE(interpolate_dsp, argc, argv);
}

/* Each SIMD routine of the interpolator against its C twin, on random and on extreme input. */
#include <string.h>

#include "interpolate/cpu_routines.h"
#include "kernels/interpolate/draw.h"
#include "tests/support/pictures.h"

enum { ROUNDS = 2000, STRIDE = 128 };

static TestRandom generator = {5};
static const MipCpuRoutines *const plain = &mip_cpu_routines_scalar;

/* The table that the context under test uses, which must not be the portable one. */
static const MipCpuRoutines *simd_routines(void)
{
    if (test_context()->cpu_level == MOTIONINTERP_CPU_SCALAR) {
        print_message("this processor has no SIMD level\n");
        skip();
    }
    const MipCpuRoutines *routines = mip_cpu_routines(test_context()->cpu_level);
    require(routines->filter != plain->filter && routines->passes != plain->passes);
    return routines;
}

static int between(int low, int high)
{
    return test_random_range(&generator, low, high);
}

/* Odd rounds have nothing but the two ends. */
static void fill_words(uint16_t *words, size_t count, int low, int high, int round)
{
    for (size_t i = 0; i < count; i++)
        words[i] = (uint16_t)(round % 2 ? low + between(0, 1) * (high - low) : between(low, high));
}

static void fill_bytes(uint8_t *bytes, size_t count, int round)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(round % 2 ? 255 * between(0, 1) : between(0, 255));
}

static void window_sums(void **state)
{
    (void)state;
    const MipCpuRoutines *simd = simd_routines();
    uint8_t plane[18 * STRIDE];
    for (int round = 0; round < ROUNDS; round++) {
        fill_bytes(plane, sizeof plane, round);
        MipWindow window = {plane + between(0, 20), plane + between(50, 70), STRIDE};
        window.width = between(1, 16);
        window.height = between(1, 16);
        window.fraction_x = round % 3 ? between(0, 15) : 0;
        window.fraction_y = round % 3 ? between(0, 15) : 0;
        assert_int_equal(simd->window_sad(window), plain->window_sad(window));
        const MipItem alone = {.lanes = 1};
        const MipMoments got = simd->window_moments(window, alone),
                         expected = plain->window_moments(window, alone);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

static void filter(void **state)
{
    (void)state;
    const MipCpuRoutines *both[2] = {simd_routines(), plain};
    uint16_t plane[20 * STRIDE / 2];
    for (int round = 0; round < ROUNDS; round++) {
        /* Samples above the depth's range must not upset it either. */
        const int depth = round % 4 < 2 ? 8 : between(9, 16), columns = between(1, 16), rows = between(1, 16);
        fill_bytes((uint8_t *)plane, sizeof plane, round);
        if (depth > 8 && round % 8 < 4)
            fill_words(plane, MIP_COUNT(plane), 0, (1 << depth) - 1, round);
        MipStripSource sources[2];
        for (int i = 0; i < 2; i++) {
            sources[i] = (MipStripSource){(const uint8_t *)(plane + between(0, 30)), STRIDE};
            sources[i].taps_x = mip_taps[between(0, 15)];
            sources[i].taps_y = mip_taps[between(0, 15)];
        }
        MipTileSamples results[2] = {{{0}}};
        for (int i = 0; i < 2; i++) {
            sources[0].out = results[i][0];
            sources[1].out = results[i][1];
            both[i]->filter(sources, columns, rows, depth);
        }
        assert_memory_equal(results[0], results[1], sizeof results[0]);
    }
}

static void differ_and_mix(void **state)
{
    (void)state;
    const MipCpuRoutines *both[2] = {simd_routines(), plain};
    for (int round = 0; round < ROUNDS / 4; round++) {
        const int depth = between(8, 16), components = between(0, 3), width = 8 * between(1, 2),
                  rows = 8 * between(1, 2), share = between(0, MIP_MIX_ONE);
        MipTileSamples samples[3];
        for (int i = 0; i < 6; i++)
            fill_words(samples[i / 2][i % 2], MIP_COUNT(samples[0][0]), 0, (1 << depth) - 1, round);
        MipLayerTile tiles[2];
        MipTileValues mixed[2] = {{{0}}};
        for (int i = 0; i < 2; i++) {
            both[i]->differ(samples, components, depth, &tiles[i]);
            both[i]->mix(samples[0][0], samples[0][1], width, rows, share, depth, &mixed[i]);
        }
        assert_memory_equal(tiles[0].differences, tiles[1].differences, sizeof tiles[0].differences);
        assert_memory_equal(&mixed[0], &mixed[1], sizeof mixed[0]);
    }
}

static void weigh(void **state)
{
    (void)state;
    const MipCpuRoutines *simd = simd_routines();
    for (int round = 0; round < ROUNDS; round++) {
        MipLayerTile tile = {.least_weight = between(0, 1)};
        const int greatest_difference = (1 << between(0, 8)) - 1,
                  greatest_bias = round % 4 < 2 ? 100 : MIP_MAX_BIAS;
        for (int y = 0; y < MIP_TILE; y++)
            fill_words(tile.differences[y], MIP_TILE, 0, greatest_difference, round);
        for (int y = 0; y < MIP_TILE / MIP_PATCH; y++) {
            fill_words(tile.biases[y], MIP_TILE, MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT, greatest_bias, round);
            fill_words(tile.gains[y], MIP_TILE, 0, 256, round);
        }
        fill_words(tile.across, MIP_TILE, 0, 255, round);
        fill_words(tile.down, MIP_TILE, 0, 255, round);
        MipTileValues got, expected;
        simd->weigh(&tile, &got);
        plain->weigh(&tile, &expected);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

static void average(void **state)
{
    (void)state;
    const MipCpuRoutines *simd = simd_routines();
    static MipTileValues weights[MIP_MAX_LAYERS], values[MIP_MAX_LAYERS];
    for (int round = 0; round < ROUNDS / 8; round++) {
        const int depth = between(8, 13), layers = between(1, 32);
        for (int i = 0; i < layers; i++) {
            fill_words(weights[i].at, MIP_TILE_AREA, round % 8 < 2 ? 32512 : 1, round % 8 < 4 ? 32513 : 3,
                       round);
            fill_words(values[i].at, MIP_TILE_AREA, 0, ((1 << depth) - 1) << mip_fraction_bits(depth),
                       round / 8);
        }
        MipTileValues got, expected;
        simd->average(weights, values, layers, MIP_TILE_AREA, depth, &got);
        plain->average(weights, values, layers, MIP_TILE_AREA, depth, &expected);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest routines[] = {
        cmocka_unit_test(window_sums), cmocka_unit_test(filter),  cmocka_unit_test(differ_and_mix),
        cmocka_unit_test(weigh),       cmocka_unit_test(average),
    };
    return RUN_SUITE(routines, argc, argv);
}

/* The SIMD sampler against its C twin, on random and on extreme input. */
#include "tests/support/dsp.h"
#include "warp/dsp.h"

enum { ROUNDS = 2000, STRIDE = 128 };

static TestRandom generator = {5};

static int between(int low, int high)
{
    return test_random_range(&generator, low, high);
}

static void filter(void **state)
{
    (void)state;
    const MipWarpDsp both[2] = {mip_warp_dsp(test_simd_level()), mip_warp_dsp(MOTIONINTERP_CPU_SCALAR)};
    uint16_t plane[20 * STRIDE / 2];
    for (int round = 0; round < ROUNDS; round++) {
        /* Samples above the depth's range must not upset it either. */
        const int depth = round % 4 < 2 ? 8 : between(9, 16), columns = between(1, 16), rows = between(1, 16);
        test_fill_bytes(&generator, (uint8_t *)plane, sizeof plane, round);
        if (depth > 8 && round % 8 < 4)
            test_fill_words(&generator, plane, MIP_COUNT(plane), 0, (1 << depth) - 1, round);
        MipStripSource sources[2];
        for (int i = 0; i < 2; i++) {
            sources[i] = (MipStripSource){(const uint8_t *)(plane + between(0, 30)), STRIDE};
            sources[i].taps_x = mip_taps[between(0, 15)];
            sources[i].taps_y = mip_taps[between(0, 15)];
        }
        uint16_t results[2][2][MIP_MAX_SAMPLED * MIP_SAMPLES_STRIDE] = {{{0}}};
        for (int i = 0; i < 2; i++) {
            sources[0].out = results[i][0];
            sources[1].out = results[i][1];
            both[i].filter(sources, columns, rows, depth);
        }
        assert_memory_equal(results[0], results[1], sizeof results[0]);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest warp_dsp[] = {
        cmocka_unit_test(filter),
    };
    return RUN_SUITE(warp_dsp, argc, argv);
}

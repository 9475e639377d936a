/* The SIMD sums over a matched area against their C twins, on random and on extreme input. */
#include "motion/dsp.h"
#include "tests/support/dsp.h"

enum { ROUNDS = 2000, STRIDE = 128 };

static TestRandom generator = {5};

static int between(int low, int high)
{
    return test_random_range(&generator, low, high);
}

static void sums(void **state)
{
    (void)state;
    const MipMotionDsp simd = mip_motion_dsp(test_simd_level()),
                       plain = mip_motion_dsp(MOTIONINTERP_CPU_SCALAR);
    uint8_t plane[18 * STRIDE];
    for (int round = 0; round < ROUNDS; round++) {
        test_fill_bytes(&generator, plane, sizeof plane, round);
        MipMatchArea area = {plane + between(0, 20), plane + between(50, 70), STRIDE};
        area.width = between(1, 16);
        area.height = between(1, 16);
        area.fraction_x = round % 3 ? between(0, 15) : 0;
        area.fraction_y = round % 3 ? between(0, 15) : 0;
        assert_int_equal(simd.match_sad(area), plain.match_sad(area));
        const MipItem alone = {.lanes = 1};
        const MipMoments got = simd.match_moments(area, alone), expected = plain.match_moments(area, alone);
        assert_memory_equal(&got, &expected, sizeof got);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest motion_dsp[] = {
        cmocka_unit_test(sums),
    };
    return RUN_SUITE(motion_dsp, argc, argv);
}

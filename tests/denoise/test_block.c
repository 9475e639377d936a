/* The transform and the tables beside it, against their definitions in floating point. */
#include <math.h>

#include "kernels/denoise/probe.h"
#include "kernels/denoise/shrink.h"
#include "tests/support/pictures.h"

static const MipItem alone = {.lanes = 1};

/* H.264's matrix, in eighths. */
static double basis(int frequency, int place)
{
    static const int halves[MIP_DCT_SIDE][4] = {{8, 8, 8, 8},      {12, 10, 6, 3},  {8, 4, -4, -8},
                                                {10, -3, -12, -6}, {8, -8, -8, 8},  {6, -12, 3, 10},
                                                {4, -8, 8, -4},    {3, -6, 10, -12}};
    if (place < 0 || place >= MIP_DCT_SIDE)
        return 0;
    return (place < 4 ? halves[frequency][place] : halves[frequency][7 - place] * (frequency & 1 ? -1 : 1)) /
           8.0;
}

static double filtered_length(int frequency, uint32_t taps)
{
    double sum = 0;
    for (int place = 0; place < MIP_DCT_SIDE + 3; place++) {
        double value = 0;
        for (int i = 0; i < 4; i++)
            value += mip_tap(taps, i) * basis(frequency, place - i) / (1 << MIP_TAP_BITS);
        sum += value * value;
    }
    return sqrt(sum);
}

static void the_transform_is_the_matrix_and_can_be_undone(void **state)
{
    (void)state;
    TestRandom random = {1};
    MipBlock samples;
    for (int i = 0; i < MIP_DCT_AREA; i++)
        samples.at[i] = test_random_range(&random, 0, (1 << MIP_WORK_DEPTH) - 1);
    MipBlock block = samples;
    mip_transform(&block, alone);
    for (int place = 0; place < MIP_DCT_AREA; place++) {
        const int across = place / MIP_DCT_SIDE, down = place % MIP_DCT_SIDE;
        double exact = 0;
        for (int i = 0; i < MIP_DCT_AREA; i++)
            exact += samples.at[i] * basis(across, i % MIP_DCT_SIDE) * basis(down, i / MIP_DCT_SIDE);
        assert_float_equal(block.at[place], exact, 8);
        const double gain = filtered_length(across, mip_taps[0]) * filtered_length(down, mip_taps[0]);
        assert_float_equal(mip_transform_gain(place), 256 * gain, 3);
        block.at[place] = (int)lround(16 * block.at[place] / (gain * gain));
    }
    mip_untransform(&block, alone);
    for (int i = 0; i < MIP_DCT_AREA; i++)
        assert_float_equal(block.at[i] / 16.0, samples.at[i], 1.5);
}

static void unsoftening_undoes_the_taps(void **state)
{
    (void)state;
    for (int fraction = -MIP_PIXEL / 4; fraction <= MIP_PIXEL / 4; fraction++) {
        for (int frequency = 0; frequency < MIP_DCT_SIDE; frequency++)
            assert_float_equal(mip_unsoftening[mip_abs(fraction)][frequency],
                               256 * filtered_length(frequency, mip_taps[0]) /
                                   filtered_length(frequency, mip_taps[fraction & 15]),
                               0.51);
    }
}

static void quick_quotients_are_exact(void **state)
{
    (void)state;
    for (int divisor = 1; divisor < 1 << 24; divisor += 1 + divisor / 512) {
        const int quotient = mip_min(((1 << 24) - 1) / divisor, 1 << 15);
        assert_int_equal(mip_quick_quotient(quotient * divisor, divisor), quotient);
        assert_int_equal(mip_quick_quotient(quotient * divisor - 1, divisor), quotient - 1);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest denoise_block[] = {
        cmocka_unit_test(the_transform_is_the_matrix_and_can_be_undone),
        cmocka_unit_test(unsoftening_undoes_the_taps),
        cmocka_unit_test(quick_quotients_are_exact),
    };
    return RUN_SUITE(denoise_block, argc, argv);
}

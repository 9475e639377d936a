/* mip_patch_differences() and mip_patch_cost() for the GPU: two pixels an instruction, from aligned words. */
#ifndef MIP_KERNELS_FLOW_SUMS_CUH
#define MIP_KERNELS_FLOW_SUMS_CUH

#include "kernels/flow/sums.h"
#include "kernels/motion/sums.cuh"

/* The halves of a word hold two differences, raised by this so that neither borrows from the other. */
constexpr int DIFFERENCE_BIAS = 256 * MIP_DIFFERENCE_ONE, ROW_PAIRS = MIP_FLOW_PATCH / 2;

/* Pairs are the pixels 0 and 2 of a row, 1 and 3, 4 and 6, 5 and 7. */
MIP_SHARED int first_of_pair(int pair)
{
    return pair / 2 * 4 + pair % 2;
}

/* Pixels x and x + 2, for x up to 6. */
MIP_SHARED uint32_t pixel_pair(const ByteRow<3> &row, int x)
{
    if (x % 4 == 2)
        return __byte_perm(row.words[x / 4], row.words[x / 4 + 1], 0x0402) & 0x00ff00ff;
    return __byte_perm(row.words[x / 4], 0, x % 2 ? 0x4341 : 0x4240);
}

MIP_SHARED void difference_pairs(MipPatchPair pair, uint32_t (&differences)[MIP_FLOW_PATCH][ROW_PAIRS])
{
    RowReader a(pair.a, pair.stride), b(pair.b, pair.stride);
    const uint32_t right = pair.fraction_x, lower = pair.fraction_y;
    uint32_t above[ROW_PAIRS] = {};
    MIP_UNROLL
    for (int y = -1; y < MIP_FLOW_PATCH; y++) {
        const ByteRow<3> b_row = b.next<2>(), a_row = y < 0 ? b_row : a.next<2>();
        MIP_UNROLL
        for (int i = 0; i < ROW_PAIRS; i++) {
            const int x = first_of_pair(i);
            const uint32_t across =
                pixel_pair(b_row, x) * (MIP_PIXEL - right) + pixel_pair(b_row, x + 1) * right;
            if (y >= 0)
                differences[y][i] = ((above[i] * (MIP_PIXEL - lower) + across * lower) >> 5 & 0x07ff07ff) +
                                    DIFFERENCE_BIAS * 0x10001 - MIP_DIFFERENCE_ONE * pixel_pair(a_row, x);
            above[i] = across;
        }
    }
}

MIP_SHARED void patch_differences_packed(MipPatchPair pair, MipPatchDifferences *differences)
{
    uint32_t pairs[MIP_FLOW_PATCH][ROW_PAIRS];
    difference_pairs(pair, pairs);
    MIP_UNROLL
    for (int i = 0; i < MIP_FLOW_PATCH * ROW_PAIRS; i++) {
        const int y = i / ROW_PAIRS, x = first_of_pair(i % ROW_PAIRS);
        differences->at[y][x] = int16_t(int(pairs[y][i % ROW_PAIRS] & 0xffff) - DIFFERENCE_BIAS);
        differences->at[y][x + 2] = int16_t(int(pairs[y][i % ROW_PAIRS] >> 16) - DIFFERENCE_BIAS);
    }
}

MIP_SHARED int patch_cost_packed(MipPatchPair pair)
{
    uint32_t pairs[MIP_FLOW_PATCH][ROW_PAIRS];
    difference_pairs(pair, pairs);
    int sum = 0, deviations = 0;
    MIP_UNROLL
    for (int i = 0; i < MIP_FLOW_PATCH * ROW_PAIRS; i++) {
        const int y = i / ROW_PAIRS, x = first_of_pair(i % ROW_PAIRS);
        sum = mip_dot2_low(pairs[y][i % ROW_PAIRS], mip_patch_weight(x, y) | mip_patch_weight(x + 2, y) << 8,
                           sum);
    }
    const int mean = mip_round_shift(sum, MIP_PATCH_WEIGHT_BITS);
    MIP_UNROLL
    for (int i = 0; i < MIP_FLOW_PATCH * ROW_PAIRS; i++) {
        const int y = i / ROW_PAIRS, x = first_of_pair(i % ROW_PAIRS);
        const uint32_t both = pairs[y][i % ROW_PAIRS];
        deviations += mip_patch_weight(x, y) * mip_abs(mip_dot2_low(both, 1, -mean)) +
                      mip_patch_weight(x + 2, y) * mip_abs(mip_dot2_low(both, 1 << 8, -mean));
    }
    return mip_weighted_cost(deviations);
}

#define MIP_PATCH_DIFFERENCES patch_differences_packed
#define MIP_PATCH_COST patch_cost_packed
#define MIP_PATCH_MOMENTS mip_patch_moments

#endif

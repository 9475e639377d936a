/* mip_halve_within() for the GPU: four pixels a lane, from aligned words. */
#ifndef MIP_KERNELS_FRAME_HALVER_CUH
#define MIP_KERNELS_FRAME_HALVER_CUH

#include "kernels/common/device.cuh"
#include "kernels/frame/halver.h"

/* Pixel x takes the fine ones from 2x - 2 to 2x + 3: a word and a half. */
MIP_SHARED void halve_within_packed(const MipHalver *halver, uint8_t *to, MipItem item, int first, int end)
{
    const uint32_t outer = halver->outer, middle = halver->middle, inner = halver->inner;
    const uint32_t taps_0123 = outer | middle << 8 | inner << 16 | inner << 24, taps_45 = middle | outer << 8,
                   taps_01 = taps_0123 << 16, taps_2345 = taps_0123 >> 16 | taps_45 << 16;
    MIP_SHARE (quad, item, first / 4, (end + 3) / 4) {
        uint32_t sums[4] = {128, 128, 128, 128};
        MIP_UNROLL
        for (int y = 0; y < MIP_HALVING_TAPS; y++) {
            const uint32_t *words = reinterpret_cast<const uint32_t *>(halver->rows[y]) + 2 * quad;
            const uint32_t weight = y % 5 == 0 ? outer : y % 3 == 1 ? middle : inner;
            if (!weight)
                continue;
            const uint32_t before = quad ? __ldg(words - 1) : 0, left = __ldg(words),
                           right = __ldg(words + 1), after = __ldg(words + 2);
            sums[0] += weight * __dp4a(before, taps_01, __dp4a(left, taps_2345, 0u));
            sums[1] += weight * __dp4a(left, taps_0123, __dp4a(right, taps_45, 0u));
            sums[2] += weight * __dp4a(left, taps_01, __dp4a(right, taps_2345, 0u));
            sums[3] += weight * __dp4a(right, taps_0123, __dp4a(after, taps_45, 0u));
        }
        MIP_UNROLL
        for (int i = 0; i < 4; i++) {
            if (4 * quad + i >= first && 4 * quad + i < end)
                to[4 * quad + i] = uint8_t(sums[i] >> 8);
        }
    }
}

#define MIP_HALVE_WITHIN halve_within_packed

#endif

/* mip_halve_within() for AVX2. Include it before the code that uses it. */
#ifndef MIP_WINDOW_X86_HALVER_AVX2_H
#define MIP_WINDOW_X86_HALVER_AVX2_H

#include "base/x86/wide.h"
#include "kernels/frame/halver.h"

/* What one row gives the sixteen pixels from x on, each of which takes three pairs of bytes. */
WIDE_INLINE __m256i halve_across(const MipHalver *halver, int y, int weight, ptrdiff_t x)
{
    const uint8_t *pairs = halver->rows[y] + 2 * x;
    const __m256i before = all_words(weight * (halver->outer | halver->middle << 8)),
                  own = all_words(weight * halver->inner * 0x0101),
                  after = all_words(weight * (halver->middle | halver->outer << 8));
    return _mm256_add_epi16(_mm256_add_epi16(_mm256_maddubs_epi16(load256(pairs - 2), before),
                                             _mm256_maddubs_epi16(load256(pairs), own)),
                            _mm256_maddubs_epi16(load256(pairs + 2), after));
}

WIDE_INLINE void halve_within_avx2(const MipHalver *their_halver, uint8_t *restrict to, MipItem item,
                                   int first, int end)
{
    enum { STEP = 16 };
    const MipHalver halver = *their_halver;
    if (end - first < STEP) {
        mip_halve_within(&halver, to, item, first, end);
        return;
    }
    for (int next = first; next < end; next += STEP) {
        const ptrdiff_t x = mip_min(next, end - STEP);
        __m256i sums = all_words(128);
        MIP_FLATTEN
        for (int y = 0; y < MIP_HALVING_TAPS / 2; y++) {
            const int weight = y == 0 ? halver.outer : y == 1 ? halver.middle : halver.inner;
            if (weight)
                sums = _mm256_add_epi16(
                    sums, _mm256_add_epi16(halve_across(&halver, y, weight, x),
                                           halve_across(&halver, MIP_HALVING_TAPS - 1 - y, weight, x)));
        }
        store_narrowed(to + x, _mm256_srli_epi16(sums, 8));
    }
}

#define MIP_HALVE_WITHIN halve_within_avx2

#endif

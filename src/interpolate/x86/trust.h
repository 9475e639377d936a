/* mip_trust() for two rows of words at a time. */
#ifndef MIP_INTERPOLATE_X86_TRUST_H
#define MIP_INTERPOLATE_X86_TRUST_H

#include "base/x86/wide.h"
#include "interpolate/dsp.h"

typedef struct Trusts {
    Wide upper, lower;
} Trusts;

WIDE_INLINE Trusts trusts_from_bytes(Wide low, Wide high)
{
    return (Trusts){WIDE(unpacklo_epi8)(low, high), WIDE(unpackhi_epi8)(low, high)};
}

/* A TrustTable is made for the biases of some rows. Its own `biases` stand in for those, and turn differences
 * into places in the table instead of doubts. */

#ifdef __AVX512VNNI__

/* All of it fits the registers. */
typedef struct TrustTable {
    Wide biases, low[4], high;
} TrustTable;

WIDE_INLINE TrustTable trust_table(const MipDrawTables *tables, Wide biases)
{
    const uint8_t *low = tables->trust_bytes[0];
    return (TrustTable){_mm512_sub_epi16(biases, all_words(MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT)),
                        {load_wide(low), load_wide(low + 64), load_wide(low + 128), load_wide(low + 192)},
                        load_wide(tables->trust_bytes[1])};
}

WIDE_INLINE Trusts look_up_trusts(const TrustTable *table, Wide upper, Wide lower)
{
    _Static_assert(
        MIP_TRUST_SCALE / ((MIP_LEAST_DOUBT + 63) * (MIP_LEAST_DOUBT + 63) * (MIP_LEAST_DOUBT + 63)) < 256,
        "high bytes end early");
    const Wide places = _mm512_packus_epi16(upper, lower);
    return trusts_from_bytes(
        _mm512_mask_mov_epi8(_mm512_permutex2var_epi8(table->low[0], places, table->low[1]),
                             _mm512_movepi8_mask(places),
                             _mm512_permutex2var_epi8(table->low[2], places, table->low[3])),
        _mm512_permutexvar_epi8(_mm512_min_epu8(places, _mm512_set1_epi8(63)), table->high));
}

#else

/* A float quotient of integers below 2^24 has the same whole part as the exact one. A greater cube
 * gives 0 either way. */
WIDE_INLINE Wide trusts_of_dwords(Wide doubts)
{
    const __m256 floats = _mm256_cvtepi32_ps(doubts);
    return _mm256_cvttps_epi32(_mm256_set1_ps(MIP_TRUST_SCALE) / (floats * floats * floats));
}

WIDE_INLINE Wide computed_trusts(Wide doubts)
{
    const Wide zero = {0};
    return _mm256_packus_epi32(trusts_of_dwords(_mm256_unpacklo_epi16(doubts, zero)),
                               trusts_of_dwords(_mm256_unpackhi_epi16(doubts, zero)));
}

/* Each lane has two pages of 16 doubts, from that of its bias on. Few differences lead beyond them. */
typedef struct TrustTable {
    Wide biases, first_doubts, pages[2][2];
} TrustTable;

WIDE_INLINE TrustTable trust_table(const MipDrawTables *tables, Wide biases)
{
    const Wide least = _mm256_min_epu16(biases, _mm256_shuffle_epi32(biases, 0x4e));
    TrustTable table = {.first_doubts = _mm256_srli_epi16(least, MIP_DOUBT_SHIFT)};
    table.biases = _mm256_sub_epi16(biases, _mm256_slli_epi16(table.first_doubts, MIP_DOUBT_SHIFT));
    const ptrdiff_t firsts[LANES] = {_mm256_extract_epi16(table.first_doubts, 0) - MIP_LEAST_DOUBT,
                                     _mm256_extract_epi16(table.first_doubts, 8) - MIP_LEAST_DOUBT};
    MIP_FLATTEN
    for (ptrdiff_t i = 0; i < 4; i++)
        table.pages[i / 2][i % 2] = load_lanes(tables->trust_bytes[i / 2] + i % 2 * 16, firsts);
    return table;
}

WIDE_INLINE Trusts look_up_trusts(const TrustTable *table, Wide upper, Wide lower)
{
    const Wide places = _mm256_packus_epi16(upper, lower);
    if (__builtin_expect(share_bits(places, _mm256_set1_epi8(~31)), 0))
        return (Trusts){computed_trusts(_mm256_add_epi16(upper, table->first_doubts)),
                        computed_trusts(_mm256_add_epi16(lower, table->first_doubts))};
    /* A shuffle gives 0 for a negative place. */
    const Wide on_first = _mm256_add_epi8(places, _mm256_set1_epi8(128 - 16)),
               on_second = _mm256_sub_epi8(places, _mm256_set1_epi8(16));
    return trusts_from_bytes(_mm256_shuffle_epi8(table->pages[0][0], on_first) |
                                 _mm256_shuffle_epi8(table->pages[0][1], on_second),
                             _mm256_shuffle_epi8(table->pages[1][0], on_first) |
                                 _mm256_shuffle_epi8(table->pages[1][1], on_second));
}

#endif

#endif

/* The widest vector of the instruction set that a file is compiled for, AVX2 or AVX-512, so that one source
 * serves both. A lane is 16 bytes of it. WIDE(add_epi16) names an intrinsic that both sets have. */
#ifndef MIP_BASE_X86_WIDE_H
#define MIP_BASE_X86_WIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/x86/avx2.h"

#define WIDE_INLINE static inline __attribute__((unused, always_inline))

#ifdef __AVX512VNNI__

typedef __m512i Wide;
enum { LANES = 4 };
#define WIDE(name) _mm512_##name

WIDE_INLINE Wide in_all_lanes(__m128i lane)
{
    return (Wide){lane[0], lane[1], lane[0], lane[1], lane[0], lane[1], lane[0], lane[1]};
}

/* The dwords of `b` whose bits are set in the constant `mask`, and the others of `a`. */
#define BLEND_DWORDS(a, b, mask) _mm512_mask_mov_epi32(a, (__mmask16)(mask), b)

/* The 16 bytes at base + offsets[i] in lane i. */
WIDE_INLINE Wide load_lanes(const uint8_t *base, const ptrdiff_t offsets[LANES])
{
    Wide lanes = _mm512_castsi128_si512(load128(base + offsets[0]));
    lanes = _mm512_inserti32x4(lanes, load128(base + offsets[1]), 1);
    lanes = _mm512_inserti32x4(lanes, load128(base + offsets[2]), 2);
    return _mm512_inserti32x4(lanes, load128(base + offsets[3]), 3);
}

/* `sums` plus the products of words, added in pairs. */
WIDE_INLINE Wide add_products(Wide sums, Wide a, Wide b)
{
    return _mm512_dpwssd_epi32(sums, a, b);
}

/* The words of `then` where a > b as signed words, else those of `otherwise`. */
WIDE_INLINE Wide where_greater(Wide a, Wide b, Wide then, Wide otherwise)
{
    return _mm512_mask_mov_epi16(otherwise, _mm512_cmpgt_epi16_mask(a, b), then);
}

WIDE_INLINE unsigned signs_of_dwords(Wide dwords)
{
    return _mm512_movepi32_mask(dwords);
}

WIDE_INLINE Wide equal_dwords(Wide a, Wide b)
{
    return _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b));
}

WIDE_INLINE bool share_bits(Wide a, Wide b)
{
    return _mm512_test_epi32_mask(a, b);
}

/* Words below 256, as half as many bytes. */
WIDE_INLINE void store_narrowed(uint8_t *to, Wide words)
{
    store256(to, _mm512_cvtepi16_epi8(words));
}

#else

typedef __m256i Wide;
enum { LANES = 2 };
#define WIDE(name) _mm256_##name

WIDE_INLINE Wide in_all_lanes(__m128i lane)
{
    return (Wide){lane[0], lane[1], lane[0], lane[1]};
}

#define BLEND_DWORDS(a, b, mask) _mm256_blend_epi32(a, b, (mask)&255)

WIDE_INLINE Wide load_lanes(const uint8_t *base, const ptrdiff_t offsets[LANES])
{
    return _mm256_setr_m128i(load128(base + offsets[0]), load128(base + offsets[1]));
}

WIDE_INLINE Wide add_products(Wide sums, Wide a, Wide b)
{
    return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
}

WIDE_INLINE Wide where_greater(Wide a, Wide b, Wide then, Wide otherwise)
{
    return _mm256_blendv_epi8(otherwise, then, _mm256_cmpgt_epi16(a, b));
}

WIDE_INLINE unsigned signs_of_dwords(Wide dwords)
{
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(dwords));
}

WIDE_INLINE Wide equal_dwords(Wide a, Wide b)
{
    return _mm256_cmpeq_epi32(a, b);
}

WIDE_INLINE bool share_bits(Wide a, Wide b)
{
    return !_mm256_testz_si256(a, b);
}

WIDE_INLINE void store_narrowed(uint8_t *to, Wide words)
{
    _mm_storeu_si128((__m128i *)to,
                     _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

#endif

/* Sixteen bytes, the same in all lanes. Compilers fold this to a constant, which they do not for a broadcast.
 */
#define LANE_OF_BYTES(...) in_all_lanes(_mm_setr_epi8(__VA_ARGS__))

WIDE_INLINE Wide load_wide(const void *from)
{
    Wide value;
    memcpy(&value, from, sizeof value);
    return value;
}

WIDE_INLINE Wide all_words(int value)
{
    return WIDE(set1_epi16)((short)value);
}

WIDE_INLINE Wide all_dwords(int value)
{
    return WIDE(set1_epi32)(value);
}

/* Lane i is filled with values[i]. */
WIDE_INLINE Wide dword_for_each_lane(const uint32_t values[LANES])
{
    Wide lanes = BLEND_DWORDS(all_dwords((int)values[0]), all_dwords((int)values[1]), 0x00f0);
#ifdef __AVX512VNNI__
    lanes = BLEND_DWORDS(lanes, all_dwords((int)values[2]), 0x0f00);
    lanes = BLEND_DWORDS(lanes, all_dwords((int)values[3]), 0xf000);
#endif
    return lanes;
}

WIDE_INLINE Wide all_quadwords_at(const uint8_t *from)
{
    long long value;
    memcpy(&value, from, sizeof value);
#ifdef __AVX512VNNI__
    return _mm512_set1_epi64(value);
#else
    return _mm256_set1_epi64x(value);
#endif
}

/* Lane i has the 8 bytes at first + offsets[i], and then those at second + offsets[i]. */
WIDE_INLINE Wide load_half_lanes(const uint8_t *first, const uint8_t *second, const ptrdiff_t offsets[LANES])
{
    Wide lanes = all_quadwords_at(first + offsets[0]);
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(second + offsets[0]), 0x000c);
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(first + offsets[1]), 0x0030);
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(second + offsets[1]), 0x00c0);
#ifdef __AVX512VNNI__
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(first + offsets[2]), 0x0300);
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(second + offsets[2]), 0x0c00);
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(first + offsets[3]), 0x3000);
    lanes = BLEND_DWORDS(lanes, all_quadwords_at(second + offsets[3]), 0xc000);
#endif
    return lanes;
}

#endif

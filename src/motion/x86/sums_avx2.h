/* mip_match_sad() and mip_match_moments() for AVX2: a row of the area is one vector. */
#ifndef MIP_MOTION_X86_SUMS_AVX2_H
#define MIP_MOTION_X86_SUMS_AVX2_H

#include "base/x86/avx2.h"
#include "kernels/motion/sums.h"

enum { USUAL_SIDE = 12 };

static inline __m256i load_widened(const uint8_t *address)
{
    return _mm256_cvtepu8_epi16(load128(address));
}

static inline __m128i first_bytes(int count)
{
    return _mm_cmpgt_epi8(_mm_set1_epi8((char)count),
                          _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

static inline int sum_dwords(__m256i values)
{
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

static inline __m128i four_sums(__m256i a, __m256i b, __m256i c, __m256i d)
{
    const __m256i sums = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
    return _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
}

/* Walks down the rows of b, interpolating. */
typedef struct Bilinear {
    const uint8_t *row;
    ptrdiff_t stride;
    __m256i across, down, upper;
} Bilinear;

static inline __m256i bilinear_across(const Bilinear *walk)
{
    const __m256i pairs = _mm256_setr_epi8(0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 0, 1, 1, 2, 2, 3,
                                           3, 4, 4, 5, 5, 6, 6, 7, 7, 8);
    const __m256i bytes = _mm256_setr_m128i(load128(walk->row), load128(walk->row + 8));
    return _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, pairs), walk->across);
}

static inline Bilinear bilinear_start(MipMatchArea area)
{
    Bilinear walk = {area.b, area.stride, _mm256_set1_epi16((short)(area.fraction_x * 255 + MIP_PIXEL)),
                     _mm256_set1_epi16((short)(area.fraction_y << 11)), _mm256_setzero_si256()};
    walk.upper = bilinear_across(&walk);
    return walk;
}

static inline __m256i bilinear_next(Bilinear *walk)
{
    const __m256i upper = walk->upper;
    walk->row += walk->stride;
    walk->upper = bilinear_across(walk);
    /* Rounding down here, and to the nearest after it, rounds like one step. */
    const __m256i between = _mm256_add_epi16(
        upper, _mm256_mulhi_epi16(_mm256_slli_epi16(_mm256_sub_epi16(walk->upper, upper), 1), walk->down));
    return _mm256_mulhrs_epi16(between, _mm256_set1_epi16(1 << 11));
}

static inline int whole_pixel_sad(MipMatchArea area, int rows)
{
    const __m128i inside = first_bytes(area.width);
    __m128i sum = _mm_setzero_si128();
    for (ptrdiff_t y = 0; y < rows; y++)
        sum = _mm_add_epi32(sum, _mm_sad_epu8(_mm_and_si128(load128(area.a + y * area.stride), inside),
                                              _mm_and_si128(load128(area.b + y * area.stride), inside)));
    return _mm_cvtsi128_si32(sum) + _mm_extract_epi32(sum, 2);
}

static inline int match_sad_avx2(MipMatchArea area)
{
    if (!(area.fraction_x | area.fraction_y))
        return area.height == USUAL_SIDE ? whole_pixel_sad(area, USUAL_SIDE)
                                         : whole_pixel_sad(area, area.height);
    Bilinear walk = bilinear_start(area);
    __m256i sum = _mm256_setzero_si256();
    for (ptrdiff_t y = 0; y < area.height; y++)
        sum = _mm256_add_epi16(sum, _mm256_abs_epi16(_mm256_sub_epi16(load_widened(area.a + y * area.stride),
                                                                      bilinear_next(&walk))));
    return -sum_dwords(_mm256_madd_epi16(sum, _mm256_cvtepi8_epi16(first_bytes(area.width))));
}

static inline MipMoments match_moments_avx2(MipMatchArea area, MipItem item)
{
    (void)item;
    if (area.width < 3 || area.height < 3)
        return (MipMoments){0};
    const __m256i inner = _mm256_cvtepi8_epi16(_mm_andnot_si128(first_bytes(1), first_bytes(area.width - 1)));
    Bilinear walk = bilinear_start(area);
    __m256i above = _mm256_add_epi16(load_widened(area.a), bilinear_next(&walk));
    __m256i a = load_widened(area.a + area.stride), b = bilinear_next(&walk);
    __m256i xx = _mm256_setzero_si256(), xy = xx, yy = xx, xd = xx, yd = xx;
    for (ptrdiff_t y = 2; y < area.height; y++) {
        const __m256i here = _mm256_add_epi16(a, b), d = _mm256_sub_epi16(b, a);
        a = load_widened(area.a + y * area.stride);
        b = bilinear_next(&walk);
        const __m256i swapped = _mm256_permute2x128_si256(here, here, 1);
        const __m256i gx = _mm256_and_si256(inner, _mm256_sub_epi16(_mm256_alignr_epi8(swapped, here, 2),
                                                                    _mm256_alignr_epi8(here, swapped, 14)));
        const __m256i gy = _mm256_and_si256(inner, _mm256_sub_epi16(_mm256_add_epi16(a, b), above));
        above = here;
        xx = _mm256_add_epi32(xx, _mm256_madd_epi16(gx, gx));
        xy = _mm256_add_epi32(xy, _mm256_madd_epi16(gx, gy));
        yy = _mm256_add_epi32(yy, _mm256_madd_epi16(gy, gy));
        xd = _mm256_add_epi32(xd, _mm256_madd_epi16(gx, d));
        yd = _mm256_add_epi32(yd, _mm256_madd_epi16(gy, d));
    }
    const __m128i sums = four_sums(xx, xy, yy, xd);
    return (MipMoments){_mm_cvtsi128_si32(sums), _mm_extract_epi32(sums, 1), _mm_extract_epi32(sums, 2),
                        _mm_extract_epi32(sums, 3), sum_dwords(yd)};
}

/* Four points of each of four rows, all `step` apart, as words. */
static inline __m256i glimpse_at(const uint8_t *first, ptrdiff_t stride, int step)
{
    const __m256i points =
        _mm256_set1_epi64x((long long)(0x8000800080008000u + 0x0003000200010000u * (unsigned)step));
    stride *= step;
    return _mm256_blend_epi32(
        _mm256_shuffle_epi8(_mm256_setr_m128i(load128(first), load128(first + 2 * stride)), points),
        _mm256_shuffle_epi8(_mm256_setr_m128i(load128(first + stride), load128(first + 3 * stride)), points),
        0xcc);
}

/* Those of mip_may_be_lit(). */
static inline MipPlaneSums glimpse_sums_avx2(MipMatchArea area, int step)
{
    const __m256i d = _mm256_sub_epi16(glimpse_at(area.b, area.stride, step),
                                       glimpse_at(area.a, area.stride, step)),
                  across = _mm256_setr_epi16(-3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3),
                  down = _mm256_setr_epi16(-3, -3, -3, -3, -1, -1, -1, -1, 1, 1, 1, 1, 3, 3, 3, 3);
    const __m128i sums = four_sums(_mm256_madd_epi16(d, _mm256_set1_epi16(1)), _mm256_madd_epi16(d, across),
                                   _mm256_madd_epi16(d, down), _mm256_madd_epi16(d, d));
    return (MipPlaneSums){_mm_cvtsi128_si32(sums), _mm_extract_epi32(sums, 1), _mm_extract_epi32(sums, 2),
                          _mm_extract_epi32(sums, 3)};
}

#define MIP_GLIMPSE_SUMS glimpse_sums_avx2
#define MIP_MATCH_SAD match_sad_avx2
#define MIP_MATCH_MOMENTS match_moments_avx2

#endif

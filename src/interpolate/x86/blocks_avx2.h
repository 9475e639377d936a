/* What the passes do for every block, for AVX2. Include it before the code that uses it. */
#ifndef MIP_INTERPOLATE_X86_BLOCKS_AVX2_H
#define MIP_INTERPOLATE_X86_BLOCKS_AVX2_H

#include "base/x86/wide.h"
#include "kernels/interpolate/project.h"

/* Nine vectors, each a dword of two words: a column of three in each of these. */
typedef struct Nine {
    __m128i columns[3];
} Nine;

/* From the entries of a grid, which are `size` bytes apart. */
WIDE_INLINE Nine gather_nine(const void *first, size_t size, MipGrid grid, int layer, const int columns[3],
                             const int rows[3])
{
    Nine nine;
    MIP_FLATTEN
    for (int x = 0; x < 3; x++) {
        int32_t found[3];
        MIP_FLATTEN
        for (int y = 0; y < 3; y++)
            memcpy(&found[y],
                   (const uint8_t *)first + (size_t)mip_block_index(grid, layer, columns[x], rows[y]) * size,
                   sizeof found[y]);
        nine.columns[x] = _mm_setr_epi32(found[0], found[1], found[2], 0);
    }
    return nine;
}

WIDE_INLINE __m128i medians(__m128i a, __m128i b, __m128i c)
{
    return _mm_max_epi16(_mm_min_epi16(a, b), _mm_min_epi16(_mm_max_epi16(a, b), c));
}

WIDE_INLINE MipVector median_of_nine(Nine nine)
{
    const __m128i rows = medians(nine.columns[0], nine.columns[1], nine.columns[2]);
    const int32_t median = _mm_cvtsi128_si32(medians(rows, _mm_srli_si128(rows, 4), _mm_srli_si128(rows, 8)));
    return mip_vector((int16_t)median, median >> 16);
}

/* Scaling and turning the vectors round does not change which is the median, so that is done last. */
WIDE_INLINE MipVector surrounding_motion_avx2(const MipForegroundArgs *args, MipItem item, int spacing)
{
    const MipField field = args->motion;
    const bool backward = item.z && !field.bilateral;
    int columns[3], rows[3];
    MIP_FLATTEN
    for (int i = 0; i < 3; i++) {
        const MipVector place =
            mip_block_centre(args->foreground.grid, item.x + (i - 1) * spacing, item.y + (i - 1) * spacing);
        columns[i] = place.x >> mip_picture_shift(field.grid);
        rows[i] = place.y >> mip_picture_shift(field.grid);
    }
    const MipVector median =
        median_of_nine(gather_nine(field.blocks, sizeof *field.blocks, field.grid, backward, columns, rows));
    return mip_vector_of(mip_forward_motion(field, backward, mip_motion(median, 0)));
}

WIDE_INLINE MipVector median_departure_avx2(const MipProjection *projection, MipItem item, int curve,
                                            int spacing, MipVector expected, int limit)
{
    Nine nine =
        gather_nine(&projection->courses->curves[curve], sizeof *projection->courses, projection->field.grid,
                    0, (const int[]){item.x - spacing, item.x, item.x + spacing},
                    (const int[]){item.y - spacing, item.y, item.y + spacing});
    MIP_FLATTEN
    for (int x = 0; x < 3; x++) {
        const __m128i departures = _mm_sub_epi16(
                          nine.columns[x],
                          _mm_set1_epi32((int)((uint32_t)expected.y << 16 | (uint16_t)expected.x))),
                      lengths = _mm_madd_epi16(_mm_abs_epi16(departures), _mm_set1_epi16(1));
        nine.columns[x] = _mm_andnot_si128(_mm_cmpgt_epi32(lengths, _mm_set1_epi32(limit)), departures);
    }
    return median_of_nine(nine);
}

WIDE_INLINE __m256i four_rows(const uint8_t *first, ptrdiff_t stride)
{
    return load_half_lanes(first, first + stride, (const ptrdiff_t[]){0, 2 * stride});
}

WIDE_INLINE __m256i bytes_apart(__m256i a, __m256i b)
{
    return _mm256_subs_epu8(a, b) | _mm256_subs_epu8(b, a);
}

/* mip_mark_row() for all rows of a block. Returns how many pixels are marked. */
WIDE_INLINE int mark_whole_block_avx2(const uint8_t *own, const uint8_t *in_place, const uint8_t *moved,
                                      ptrdiff_t stride, uint8_t mean, uint8_t *marks, ptrdiff_t marks_stride)
{
    const __m256i means = _mm256_set1_epi8((char)mean);
    int unmarked = 0;
    MIP_FLATTEN
    for (ptrdiff_t y = 0; y < MIP_FOREGROUND_SIDE; y += 4) {
        const uint8_t *target = moved + y * stride;
        const __m256i levels = four_rows(own + y * stride, stride),
                      around[4] = {four_rows(target, stride), four_rows(target + 1, stride),
                                   four_rows(target + stride, stride),
                                   four_rows(target + stride + 1, stride)},
                      low = _mm256_min_epu8(_mm256_min_epu8(around[0], around[1]),
                                            _mm256_min_epu8(around[2], around[3])),
                      high = _mm256_max_epu8(_mm256_max_epu8(around[0], around[1]),
                                             _mm256_max_epu8(around[2], around[3]));
        const __m256i stands_out =
                          _mm256_subs_epu8(bytes_apart(levels, means), bytes_apart(around[0], means)),
                      changes =
                          _mm256_subs_epu8(bytes_apart(levels, four_rows(in_place + y * stride, stride)),
                                           _mm256_set1_epi8(MIP_STILL_NOISE)),
                      unexplained =
                          _mm256_subs_epu8(_mm256_subs_epu8(low, levels) | _mm256_subs_epu8(levels, high),
                                           _mm256_set1_epi8(MIP_UNEXPLAINED)),
                      plain = _mm256_cmpeq_epi8(
                          _mm256_min_epu8(unexplained, _mm256_min_epu8(stands_out, changes)),
                          _mm256_setzero_si256());
        uint64_t rows[4];
        store256(rows,
                 _mm256_andnot_si256(plain, _mm256_max_epu8(levels, _mm256_set1_epi8(MIP_DARKEST_MARK))));
        MIP_FLATTEN
        for (int i = 0; i < 4; i++)
            memcpy(marks + (y + i) * marks_stride, &rows[i], sizeof rows[i]);
        unmarked += __builtin_popcount((unsigned)_mm256_movemask_epi8(plain));
    }
    return MIP_FOREGROUND_SIDE * MIP_FOREGROUND_SIDE - unmarked;
}

#define MIP_SURROUNDING_MOTION surrounding_motion_avx2
#define MIP_MEDIAN_DEPARTURE median_departure_avx2
#define MIP_MARK_WHOLE_BLOCK mark_whole_block_avx2

#endif

/* ADM's wavelet with AVX2. */
#include "adm/x86/avx2.h"

/* Scale 0, whose filtered columns are kept as 16 bits. */

/* Taps `first` and `first + 1`, applied to pairs of 16-bit values. */
INLINE Vector two_taps(Vector pairs, int filter, int first)
{
    return _mm256_madd_epi16(pairs, splat((int32_t)mip_adm_tap_pair(filter, first)));
}

INLINE Vector filter_pairs(int filter, Vector first, Vector second, MipAdmShift shift)
{
    return shift_narrow(add(two_taps(first, filter, 0), two_taps(second, filter, 2)), shift);
}

INLINE Vector load_centred(const MipAdmScale *scale, bool bytes, const uint8_t *row, int x)
{
    const Vector samples =
        bytes ? _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)(row + x)))
              : _mm256_and_si256(load256(row + 2 * x), _mm256_set1_epi16((short)scale->sample_mask));
    return _mm256_sub_epi16(samples, _mm256_set1_epi16((short)scale->column_shift.half));
}

INLINE void filter_finest_columns(const MipAdmScale *scale, const MipAdmTransform *rows, bool bytes, int x)
{
    const Vector a = load_centred(scale, bytes, rows->inputs[0], x),
                 b = load_centred(scale, bytes, rows->inputs[1], x);
    const Vector c = load_centred(scale, bytes, rows->inputs[2], x),
                 d = load_centred(scale, bytes, rows->inputs[3], x);
    UNROLL
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++) {
        const Vector low = filter_pairs(filter, _mm256_unpacklo_epi16(a, b), _mm256_unpacklo_epi16(c, d),
                                        scale->column_shift);
        const Vector high = filter_pairs(filter, _mm256_unpackhi_epi16(a, b), _mm256_unpackhi_epi16(c, d),
                                         scale->column_shift);
        store256((int16_t *)rows->columns[filter] + x, _mm256_packs_epi32(low, high));
    }
}

INLINE Vector filter_finest_row(const int32_t *columns, int filter, int x, MipAdmShift shift)
{
    const int16_t *first = (const int16_t *)columns + 2 * x - 1;
    return filter_pairs(filter, load256(first), load256(first + 2), shift);
}

/* The other scales. */

/* 64-bit results from the even lanes of four vectors. */
INLINE Vector filter_even_lanes(int filter, Vector a, Vector b, Vector c, Vector d, MipAdmShift shift)
{
    const Vector first = _mm256_add_epi64(_mm256_mul_epi32(a, splat(mip_adm_tap(filter, 0))),
                                          _mm256_mul_epi32(b, splat(mip_adm_tap(filter, 1))));
    const Vector second = _mm256_add_epi64(_mm256_mul_epi32(c, splat(mip_adm_tap(filter, 2))),
                                           _mm256_mul_epi32(d, splat(mip_adm_tap(filter, 3))));
    return shift_wide(_mm256_add_epi64(first, second), shift);
}

INLINE void filter_coarse_columns(const MipAdmScale *scale, const MipAdmTransform *rows, int x)
{
    const size_t offset = (size_t)x * sizeof(int32_t);
    const Vector a = load256(rows->inputs[0] + offset), b = load256(rows->inputs[1] + offset);
    const Vector c = load256(rows->inputs[2] + offset), d = load256(rows->inputs[3] + offset);
    UNROLL
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++) {
        const Vector even = filter_even_lanes(filter, a, b, c, d, scale->column_shift);
        const Vector odd = filter_even_lanes(filter, odd_lanes(a), odd_lanes(b), odd_lanes(c), odd_lanes(d),
                                             scale->column_shift);
        store256(rows->columns[filter] + x, interleave(even, odd));
    }
}

INLINE Vector filter_four_outputs(const int32_t *first, int filter, MipAdmShift shift)
{
    const Vector near = load256(first), far = load256(first + 2);
    return filter_even_lanes(filter, near, odd_lanes(near), far, odd_lanes(far), shift);
}

INLINE Vector filter_coarse_row(const int32_t *columns, int filter, int x, MipAdmShift shift)
{
    const int32_t *first = columns + 2 * x - 1;
    const __m256 left = _mm256_castsi256_ps(filter_four_outputs(first, filter, shift));
    const __m256 right = _mm256_castsi256_ps(filter_four_outputs(first + LANES, filter, shift));
    return _mm256_permute4x64_epi64(_mm256_castps_si256(_mm256_shuffle_ps(left, right, 0x88)), 0xd8);
}

INLINE Vector filter_row(bool finest, const int32_t *columns, int filter, int x, MipAdmShift shift)
{
    return finest ? filter_finest_row(columns, filter, x, shift)
                  : filter_coarse_row(columns, filter, x, shift);
}

INLINE void fold_column(const MipAdmTransform *rows, bool finest, int x, int size)
{
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++) {
        int16_t *narrow = (int16_t *)rows->columns[filter];
        if (finest)
            narrow[x] = narrow[mip_adm_fold(x, size)];
        else
            rows->columns[filter][x] = rows->columns[filter][mip_adm_fold(x, size)];
    }
}

/* The arguments are copies, so that the compiler knows that no store changes them. */
INLINE void transform_as(MipAdmScale scale, MipAdmTransform rows, bool finest, bool bytes)
{
    const MipAdmSpan read = mip_adm_input_span(&scale);
    const int end = mip_min(read.end, scale.x.input_size);
    for (int x = mip_max(read.first, 0); x < end; x += finest ? SHORT_LANES : LANES) {
        if (finest)
            filter_finest_columns(&scale, &rows, bytes, mip_min(x, end - SHORT_LANES));
        else
            filter_coarse_columns(&scale, &rows, mip_min(x, end - LANES));
    }
    fold_column(&rows, finest, read.first, scale.x.input_size);
    for (int x = end; x < read.end; x++)
        fold_column(&rows, finest, x, scale.x.input_size);

    for (int next = scale.x.needed.first; next < scale.x.needed.end; next += LANES) {
        const int x = mip_min(next, scale.x.needed.end - LANES);
        Vector details[MIP_ADM_BANDS];
        UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++)
            details[band] = filter_row(finest, rows.columns[mip_adm_column_filter(band)],
                                       mip_adm_row_filter(band), x, scale.row_shift);
        store256(rows.approximation + x,
                 filter_row(finest, rows.columns[MIP_ADM_LOW], MIP_ADM_LOW, x, scale.row_shift));
        UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++)
            store256(rows.details.of[band] + x, details[band]);
    }
}

void mip_adm_transform_avx2(const MipAdmScale *scale, const MipAdmTransform *rows)
{
    if (scale->sample_bytes == 1)
        transform_as(*scale, *rows, true, true);
    else if (scale->sample_bytes == 2)
        transform_as(*scale, *rows, true, false);
    else
        transform_as(*scale, *rows, false, false);
}

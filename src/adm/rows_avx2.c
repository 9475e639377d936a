/* ADM's rows with AVX2, eight positions at a time. A span's last vector ends where the span does and
 * overlaps the one before it, so nothing outside the span is touched. */
#include <immintrin.h>

#include "adm/rows.h"

/* Inlining turns `finest` and `band` into constants. */
#define INLINE static inline __attribute__((always_inline))
#define EACH_BAND(band) _Pragma("GCC unroll 3") for (int band = 0; (band) < MIP_ADM_BANDS; (band)++)

enum { LANES = 8, SHORT_LANES = 16 };

typedef __m256i Vector;

INLINE Vector load(const void *address)
{
    return _mm256_loadu_si256(address);
}

INLINE void store(void *address, Vector value)
{
    _mm256_storeu_si256(address, value);
}

INLINE Vector splat(int32_t value)
{
    return _mm256_set1_epi32(value);
}

INLINE Vector add(Vector a, Vector b)
{
    return _mm256_add_epi32(a, b);
}

/* Moves the odd lanes to where the 64-bit multiplications read. */
INLINE Vector odd_lanes(Vector value)
{
    return _mm256_shuffle_epi32(value, 0xf5);
}

/* The low halves of two sets of 64-bit results, for the even and the odd lanes. */
INLINE Vector interleave(Vector even, Vector odd)
{
    return _mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, 0xa0), 0xaa);
}

INLINE Vector shift_wide(Vector value, MipAdmShift shift)
{
    return _mm256_srlv_epi64(_mm256_add_epi64(value, _mm256_set1_epi64x(shift.half)),
                             _mm256_set1_epi64x(shift.bits));
}

INLINE Vector shift_narrow(Vector value, MipAdmShift shift)
{
    return _mm256_srav_epi32(add(value, splat((int32_t)shift.half)), splat(shift.bits));
}

INLINE MipAdmShift rounding(int bits)
{
    return (MipAdmShift){1u << (bits - 1), bits};
}

/* (a * b + offset) >> bits with a signed 64-bit product, for bits up to 32. */
INLINE Vector multiply_shift(Vector a, Vector b, int64_t offset, int bits)
{
    const Vector even = _mm256_add_epi64(_mm256_mul_epi32(a, b), _mm256_set1_epi64x(offset));
    const Vector odd =
        _mm256_add_epi64(_mm256_mul_epi32(odd_lanes(a), odd_lanes(b)), _mm256_set1_epi64x(offset));
    return _mm256_blend_epi32(_mm256_srli_epi64(even, bits), _mm256_slli_epi64(odd, 32 - bits), 0xaa);
}

/* The wavelet at scale 0, whose filtered columns are kept as 16 bits. */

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
              : _mm256_and_si256(load(row + 2 * x), _mm256_set1_epi16((short)scale->sample_mask));
    return _mm256_sub_epi16(samples, _mm256_set1_epi16((short)scale->column_shift.half));
}

INLINE void filter_finest_columns(const MipAdmScale *scale, const MipAdmTransform *rows, bool bytes, int x)
{
    const Vector a = load_centred(scale, bytes, rows->inputs[0], x),
                 b = load_centred(scale, bytes, rows->inputs[1], x);
    const Vector c = load_centred(scale, bytes, rows->inputs[2], x),
                 d = load_centred(scale, bytes, rows->inputs[3], x);
#pragma GCC unroll 2
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++) {
        const Vector low = filter_pairs(filter, _mm256_unpacklo_epi16(a, b), _mm256_unpacklo_epi16(c, d),
                                        scale->column_shift);
        const Vector high = filter_pairs(filter, _mm256_unpackhi_epi16(a, b), _mm256_unpackhi_epi16(c, d),
                                         scale->column_shift);
        store((int16_t *)rows->columns[filter] + x, _mm256_packs_epi32(low, high));
    }
}

INLINE Vector filter_finest_row(const int32_t *columns, int filter, int x, MipAdmShift shift)
{
    const int16_t *first = (const int16_t *)columns + 2 * x - 1;
    return filter_pairs(filter, load(first), load(first + 2), shift);
}

/* The wavelet at the other scales. */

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
    const Vector a = load(rows->inputs[0] + offset), b = load(rows->inputs[1] + offset);
    const Vector c = load(rows->inputs[2] + offset), d = load(rows->inputs[3] + offset);
#pragma GCC unroll 2
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++) {
        const Vector even = filter_even_lanes(filter, a, b, c, d, scale->column_shift);
        const Vector odd = filter_even_lanes(filter, odd_lanes(a), odd_lanes(b), odd_lanes(c), odd_lanes(d),
                                             scale->column_shift);
        store(rows->columns[filter] + x, interleave(even, odd));
    }
}

INLINE Vector filter_four_outputs(const int32_t *first, int filter, MipAdmShift shift)
{
    const Vector near = load(first), far = load(first + 2);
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
        EACH_BAND(band)
        details[band] = filter_row(finest, rows.columns[mip_adm_column_filter(band)],
                                   mip_adm_row_filter(band), x, scale.row_shift);
        store(rows.approximation + x,
              filter_row(finest, rows.columns[MIP_ADM_LOW], MIP_ADM_LOW, x, scale.row_shift));
        EACH_BAND(band)
        store(rows.details.of[band] + x, details[band]);
    }
}

static void transform(const MipAdmScale *scale, const MipAdmTransform *rows)
{
    if (scale->sample_bytes == 1)
        transform_as(*scale, *rows, true, true);
    else if (scale->sample_bytes == 2)
        transform_as(*scale, *rows, true, false);
    else
        transform_as(*scale, *rows, false, false);
}

/* Decoupling. */

INLINE __m256 dot_product(__m256 a_h, __m256 a_v, __m256 b_h, __m256 b_v)
{
    return _mm256_add_ps(_mm256_mul_ps(a_h, b_h), _mm256_mul_ps(a_v, b_v));
}

static __attribute__((noinline)) Vector settle_near_ties(const MipAdmBandRows details[MIP_ADM_PICTURES],
                                                         int x, Vector estimate, unsigned lanes)
{
    int32_t *const *reference = details[MIP_ADM_REFERENCE].of, *const *distorted =
                                                                   details[MIP_ADM_DISTORTED].of;
    int32_t aligned[LANES];
    store(aligned, estimate);
    for (; lanes; lanes &= lanes - 1) {
        const int at = x + __builtin_ctz(lanes);
        aligned[at - x] = -mip_adm_aligned(reference[MIP_ADM_H][at], reference[MIP_ADM_V][at],
                                           distorted[MIP_ADM_H][at], distorted[MIP_ADM_V][at]);
    }
    return load(aligned);
}

/* All ones in the lanes that are aligned. */
INLINE Vector aligned_lanes(const MipAdmBandRows details[MIP_ADM_PICTURES], int x)
{
    const __m256 a_h = _mm256_cvtepi32_ps(load(details[MIP_ADM_REFERENCE].of[MIP_ADM_H] + x));
    const __m256 a_v = _mm256_cvtepi32_ps(load(details[MIP_ADM_REFERENCE].of[MIP_ADM_V] + x));
    const __m256 b_h = _mm256_cvtepi32_ps(load(details[MIP_ADM_DISTORTED].of[MIP_ADM_H] + x));
    const __m256 b_v = _mm256_cvtepi32_ps(load(details[MIP_ADM_DISTORTED].of[MIP_ADM_V] + x));
    const __m256 dot = dot_product(a_h, a_v, b_h, b_v), sign_bit = _mm256_set1_ps(-0.0f);
    const __m256 lengths = _mm256_mul_ps(dot_product(a_h, a_v, a_h, a_v), dot_product(b_h, b_v, b_h, b_v));
    const __m256 lead = _mm256_sub_ps(_mm256_mul_ps(dot, _mm256_andnot_ps(sign_bit, dot)),
                                      _mm256_mul_ps(lengths, _mm256_set1_ps(MIP_ADM_ALIGNED_COSINE)));
    const Vector estimate = _mm256_castps_si256(_mm256_cmp_ps(lead, _mm256_setzero_ps(), _CMP_GE_OQ));
    const unsigned near_ties = (unsigned)_mm256_movemask_ps(
        _mm256_cmp_ps(_mm256_andnot_ps(sign_bit, lead),
                      _mm256_mul_ps(lengths, _mm256_set1_ps(MIP_ADM_NEAR_TIE)), _CMP_LT_OQ));
    return near_ties ? settle_near_ties(details, x, estimate, near_ties) : estimate;
}

/* floor(2^30 / divisor) for 1..32768. The quotient in single precision is off by up to 64 / divisor + 1.
 * Its remainder plus a half is too far from any multiple of the divisor for rounding to cross one. */
INLINE Vector reciprocal(Vector divisor)
{
    const __m256 inverse = _mm256_div_ps(_mm256_set1_ps(1), _mm256_cvtepi32_ps(divisor));
    const Vector estimate =
        _mm256_cvttps_epi32(_mm256_mul_ps(inverse, _mm256_set1_ps(MIP_ADM_RECIPROCAL_ONE)));
    const Vector remainder =
        _mm256_sub_epi32(splat(MIP_ADM_RECIPROCAL_ONE), _mm256_mullo_epi32(estimate, divisor));
    const __m256 correction =
        _mm256_mul_ps(_mm256_add_ps(_mm256_cvtepi32_ps(remainder), _mm256_set1_ps(0.5f)), inverse);
    return add(estimate, _mm256_cvttps_epi32(_mm256_floor_ps(correction)));
}

/* value >> bits, rounded, from value >> (bits - 1). */
INLINE Vector round_last_bit(Vector value)
{
    return _mm256_srli_epi32(add(value, splat(1)), 1);
}

/* `kept` is at most twice `size`, so that the quotient has 17 bits before it is clamped. */
INLINE Vector coarse_quotient(Vector size, Vector kept)
{
    const Vector exponent = _mm256_srli_epi32(
        _mm256_castps_si256(_mm256_cvtepi32_ps(_mm256_srli_epi32(size, MIP_ADM_RATIO_BITS))), 23);
    const Vector dropped_bits = _mm256_subs_epu16(exponent, splat(126));
    const Vector factor = reciprocal(round_last_bit(_mm256_srlv_epi32(add(size, size), dropped_bits)));
    const Vector bits = add(dropped_bits, splat(MIP_ADM_RATIO_BITS - 1));
    const Vector even = _mm256_srlv_epi64(_mm256_mul_epu32(factor, kept),
                                          _mm256_blend_epi32(bits, _mm256_setzero_si256(), 0xaa));
    const Vector odd =
        _mm256_srlv_epi64(_mm256_mul_epu32(odd_lanes(factor), odd_lanes(kept)), _mm256_srli_epi64(bits, 32));
    return round_last_bit(interleave(even, odd));
}

INLINE Vector ratio(bool finest, Vector reference, Vector along)
{
    const Vector size = _mm256_max_epi32(_mm256_abs_epi32(reference), splat(1));
    const Vector kept = _mm256_min_epu32(along, add(size, size));
    const Vector quotient = finest ? round_last_bit(_mm256_srli_epi32(
                                         _mm256_mullo_epi32(reciprocal(size), kept), MIP_ADM_RATIO_BITS - 1))
                                   : coarse_quotient(size, kept);
    return _mm256_min_epi32(quotient, splat(MIP_ADM_RATIO_ONE));
}

INLINE __m128i gain_four(__m128i size, __m128i along, double limit)
{
    return _mm256_cvttpd_epi32(_mm256_min_pd(_mm256_mul_pd(_mm256_cvtepi32_pd(size), _mm256_set1_pd(limit)),
                                             _mm256_cvtepi32_pd(along)));
}

INLINE Vector gain(const MipAdmScale *scale, bool finest, Vector size, Vector along)
{
    if (!scale->whole_gain)
        return _mm256_setr_m128i(
            gain_four(_mm256_castsi256_si128(size), _mm256_castsi256_si128(along), scale->gain_limit),
            gain_four(_mm256_extracti128_si256(size, 1), _mm256_extracti128_si256(along, 1),
                      scale->gain_limit));
    const Vector factor = splat((int32_t)scale->whole_gain);
    const Vector gained =
        finest ? _mm256_madd_epi16(size, factor)
               : _mm256_mullo_epi32(_mm256_min_epu32(size, splat((int32_t)scale->gain_ceiling)), factor);
    return _mm256_min_epu32(gained, along);
}

/* `along` is the distorted coefficient in the reference's direction, or 0. With it, a reference or ratio
 * of 0 needs no case of its own. */
INLINE Vector restore(const MipAdmScale *scale, bool finest, Vector reference, Vector distorted,
                      Vector aligned)
{
    const Vector along = _mm256_max_epi32(_mm256_sign_epi32(distorted, reference), _mm256_setzero_si256());
    const Vector kept = ratio(finest, reference, along);
    const Vector restored =
        finest ? shift_narrow(_mm256_mullo_epi32(kept, reference), rounding(MIP_ADM_RATIO_BITS))
               : multiply_shift(kept, reference, MIP_ADM_RATIO_ONE / 2, MIP_ADM_RATIO_BITS);
    const Vector gained =
        _mm256_sign_epi32(gain(scale, finest, _mm256_abs_epi32(restored), along), reference);
    return _mm256_blendv_epi8(restored, gained, aligned);
}

INLINE void decouple_as(MipAdmScale scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                        const MipAdmBandRows parts[MIP_ADM_PARTS], bool finest)
{
    for (int next = scale.x.masking.first; next < scale.x.masking.end; next += LANES) {
        const int x = mip_min(next, scale.x.masking.end - LANES);
        const Vector aligned = aligned_lanes(details, x);
        EACH_BAND(band)
        {
            const Vector distorted = load(details[MIP_ADM_DISTORTED].of[band] + x);
            const Vector restored =
                restore(&scale, finest, load(details[MIP_ADM_REFERENCE].of[band] + x), distorted, aligned);
            store(parts[MIP_ADM_RESTORED].of[band] + x, restored);
            store(parts[MIP_ADM_ADDITIVE].of[band] + x, _mm256_sub_epi32(distorted, restored));
        }
    }
}

static void decouple(const MipAdmScale *scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                     const MipAdmBandRows parts[MIP_ADM_PARTS])
{
    if (mip_adm_is_finest(scale))
        decouple_as(*scale, details, parts, true);
    else
        decouple_as(*scale, details, parts, false);
}

/* Masking and sums. */

INLINE Vector weigh(const MipAdmScale *scale, bool finest, int band, Vector part)
{
    const Vector weight = splat(scale->weights[band]);
    return finest ? _mm256_mullo_epi32(part, weight)
                  : multiply_shift(part, weight, 1 << (MIP_ADM_COARSE_WEIGHT_BITS - 1),
                                   MIP_ADM_COARSE_WEIGHT_BITS);
}

INLINE Vector mask_share(bool finest, int32_t factor, Vector masker)
{
    return finest ? shift_narrow(_mm256_madd_epi16(masker, splat(factor)), rounding(MIP_ADM_FINEST_MASK_BITS))
                  : multiply_shift(masker, splat(factor), INT32_MIN, 32);
}

INLINE void cast_mask_as(MipAdmScale scale, MipAdmBandRows part, MipAdmMaskRow mask, bool finest)
{
    for (int next = scale.x.masking.first; next < scale.x.masking.end; next += LANES) {
        const int x = mip_min(next, scale.x.masking.end - LANES);
        Vector spread = _mm256_setzero_si256(), centre = spread;
        EACH_BAND(band)
        {
            const Vector weighted = weigh(&scale, finest, band, load(part.of[band] + x));
            const Vector masker = _mm256_abs_epi32(
                finest ? shift_narrow(weighted, mip_adm_finest_weight_shift(band)) : weighted);
            const Vector own =
                mask_share(finest, finest ? MIP_ADM_FINEST_CENTRE : MIP_ADM_COARSE_CENTRE, masker);
            spread = add(spread,
                         mask_share(finest, finest ? MIP_ADM_FINEST_SPREAD : MIP_ADM_COARSE_SPREAD, masker));
            centre = add(centre, finest ? _mm256_madd_epi16(own, splat(1)) : own); /* the wrap to 16 bits */
        }
        store(mask.spread + x, spread);
        store(mask.centre + x, centre);
    }
}

static void cast_mask(const MipAdmScale *scale, const MipAdmBandRows *part, MipAdmMaskRow mask)
{
    if (mip_adm_is_finest(scale))
        cast_mask_as(*scale, *part, mask, true);
    else
        cast_mask_as(*scale, *part, mask, false);
}

/* Zeroes the first `repeated` lanes, which the vector before has counted. A value of 0 has a term of 0. */
INLINE Vector without_repeats(Vector value, int repeated)
{
    static const int32_t keep[2 * LANES] = {0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1};
    return _mm256_and_si256(value, load(&keep[LANES - repeated]));
}

INLINE uint64_t sum_lanes(Vector sums)
{
    const __m128i two = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return (uint64_t)_mm_cvtsi128_si64(two) + (uint64_t)_mm_extract_epi64(two, 1);
}

INLINE Vector threshold_at(const MipAdmMaskRow masks[3], int x)
{
    Vector threshold =
        add(add(load(masks[0].spread + x), load(masks[1].centre + x)), load(masks[2].spread + x));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        threshold = add(threshold, add(load(masks[i].spread + x - 1), load(masks[i].spread + x + 1)));
    return threshold;
}

/* Of the even lanes. */
INLINE Vector excess_terms(const MipAdmScale *scale, bool finest, int band, Vector excess)
{
    const Vector square =
        shift_wide(_mm256_mul_epu32(excess, excess), rounding(mip_adm_square_bits(finest, band)));
    return shift_wide(_mm256_mul_epu32(square, excess), scale->excess_term_shift[band]);
}

INLINE void sum_excess_as(const MipAdmScale *scale, const MipAdmBandRows *part, const MipAdmMaskRow masks[3],
                          uint64_t sums[MIP_ADM_BANDS], bool finest)
{
    Vector totals[MIP_ADM_BANDS] = {0};
    for (int next = scale->x.scored.first; next < scale->x.scored.end; next += LANES) {
        const int x = mip_min(next, scale->x.scored.end - LANES);
        const Vector threshold = threshold_at(masks, x);
        EACH_BAND(band)
        {
            const Vector signal = _mm256_abs_epi32(weigh(scale, finest, band, load(part->of[band] + x)));
            const Vector above =
                _mm256_sub_epi32(signal, _mm256_slli_epi32(threshold, mip_adm_threshold_bits(finest, band)));
            const Vector excess = without_repeats(_mm256_max_epi32(above, _mm256_setzero_si256()), next - x);
            totals[band] = _mm256_add_epi64(totals[band], excess_terms(scale, finest, band, excess));
            totals[band] =
                _mm256_add_epi64(totals[band], excess_terms(scale, finest, band, odd_lanes(excess)));
        }
    }
    EACH_BAND(band)
    sums[band] = sum_lanes(totals[band]);
}

static void sum_excess(const MipAdmScale *scale, const MipAdmBandRows *part, const MipAdmMaskRow masks[3],
                       uint64_t sums[MIP_ADM_BANDS])
{
    if (mip_adm_is_finest(scale))
        sum_excess_as(scale, part, masks, sums, true);
    else
        sum_excess_as(scale, part, masks, sums, false);
}

/* Of the even lanes. */
INLINE Vector energy_terms(const MipAdmScale *scale, bool finest, Vector size)
{
    const Vector square = _mm256_mul_epu32(size, size);
    if (finest)
        return _mm256_mul_epu32(square, size);
    const Vector reduced =
        add(_mm256_srlv_epi64(square, _mm256_set1_epi64x(scale->energy_square_shift)), splat(1));
    return shift_wide(_mm256_mul_epu32(reduced, size), scale->energy_term_shift);
}

INLINE uint64_t sum_band_energy(const MipAdmScale *scale, const int32_t *row, bool finest)
{
    Vector total = _mm256_setzero_si256();
    for (int next = scale->x.scored.first; next < scale->x.scored.end; next += LANES) {
        const int x = mip_min(next, scale->x.scored.end - LANES);
        const Vector size = without_repeats(_mm256_abs_epi32(load(row + x)), next - x);
        total = _mm256_add_epi64(total, _mm256_add_epi64(energy_terms(scale, finest, size),
                                                         energy_terms(scale, finest, odd_lanes(size))));
    }
    return sum_lanes(total);
}

static void sum_energy(const MipAdmScale *scale, const MipAdmBandRows *reference,
                       uint64_t sums[MIP_ADM_BANDS])
{
    for (int band = 0; band < MIP_ADM_BANDS; band++)
        sums[band] = mip_adm_is_finest(scale) ? sum_band_energy(scale, reference->of[band], true)
                                              : sum_band_energy(scale, reference->of[band], false);
}

const MipAdmRowFunctions mip_adm_rows_avx2 = {transform, decouple, cast_mask, sum_excess, sum_energy};

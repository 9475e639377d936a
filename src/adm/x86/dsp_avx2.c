/* ADM's masking and sums with AVX2. */
#include "adm/x86/avx2.h"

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
        UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const Vector weighted = weigh(&scale, finest, band, load256(part.of[band] + x));
            const Vector masker = _mm256_abs_epi32(
                finest ? shift_narrow(weighted, mip_adm_finest_weight_shift(band)) : weighted);
            const Vector own =
                mask_share(finest, finest ? MIP_ADM_FINEST_CENTRE : MIP_ADM_COARSE_CENTRE, masker);
            spread = add(spread,
                         mask_share(finest, finest ? MIP_ADM_FINEST_SPREAD : MIP_ADM_COARSE_SPREAD, masker));
            centre = add(centre, finest ? _mm256_madd_epi16(own, splat(1)) : own); /* the wrap to 16 bits */
        }
        store256(mask.spread + x, spread);
        store256(mask.centre + x, centre);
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
    return _mm256_and_si256(value, load256(&keep[LANES - repeated]));
}

INLINE uint64_t sum_lanes(Vector sums)
{
    const __m128i two = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return (uint64_t)_mm_cvtsi128_si64(two) + (uint64_t)_mm_extract_epi64(two, 1);
}

INLINE Vector threshold_at(const MipAdmMaskRow masks[3], int x)
{
    Vector threshold =
        add(add(load256(masks[0].spread + x), load256(masks[1].centre + x)), load256(masks[2].spread + x));
    UNROLL
    for (int i = 0; i < 3; i++)
        threshold = add(threshold, add(load256(masks[i].spread + x - 1), load256(masks[i].spread + x + 1)));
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
        UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const Vector signal = _mm256_abs_epi32(weigh(scale, finest, band, load256(part->of[band] + x)));
            const Vector above =
                _mm256_sub_epi32(signal, _mm256_slli_epi32(threshold, mip_adm_threshold_bits(finest, band)));
            const Vector excess = without_repeats(_mm256_max_epi32(above, _mm256_setzero_si256()), next - x);
            totals[band] = _mm256_add_epi64(totals[band], excess_terms(scale, finest, band, excess));
            totals[band] =
                _mm256_add_epi64(totals[band], excess_terms(scale, finest, band, odd_lanes(excess)));
        }
    }
    UNROLL
    for (int band = 0; band < MIP_ADM_BANDS; band++)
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
        const Vector size = without_repeats(_mm256_abs_epi32(load256(row + x)), next - x);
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

MipAdmDsp mip_adm_dsp_avx2(MipAdmDsp dsp)
{
    dsp.transform = mip_adm_transform_avx2;
    dsp.decouple = mip_adm_decouple_avx2;
    dsp.cast_mask = cast_mask;
    dsp.sum_excess = sum_excess;
    dsp.sum_energy = sum_energy;
    return dsp;
}

/* The definition of ADM's rows, in plain C. */
#include "adm/dsp.h"

#include <string.h>

static int32_t input_value(const MipAdmScale *scale, const uint8_t *row, int x)
{
    if (!mip_adm_is_finest(scale))
        return ((const int32_t *)(const void *)row)[x];
    uint16_t stored = row[x];
    if (scale->sample_bytes == 2)
        memcpy(&stored, row + 2 * x, sizeof stored);
    return (int32_t)(stored & scale->sample_mask) - (int32_t)scale->column_shift.half;
}

static void filter_columns(MipAdmScale scale, MipAdmTransform rows)
{
    const MipAdmSpan span = mip_adm_input_span(&scale);
    for (int x = span.first; x < span.end; x++) {
        int32_t column[MIP_ADM_TAPS];
        for (int i = 0; i < MIP_ADM_TAPS; i++)
            column[i] = input_value(&scale, rows.inputs[i], mip_adm_fold(x, scale.x.input_size));
        for (int filter = 0; filter < MIP_ADM_FILTERS; filter++)
            rows.columns[filter][x] = mip_adm_filter(filter, column, scale.column_shift);
    }
}

static void filter_row(const MipAdmScale *scale, int filter, const int32_t *columns, int32_t *band)
{
    const MipAdmSpan span = scale->x.needed;
    const MipAdmShift shift = scale->row_shift;
    for (int x = span.first; x < span.end; x++)
        band[x] = mip_adm_filter(filter, &columns[2 * x - 1], shift);
}

static void transform(const MipAdmScale *scale, const MipAdmTransform *rows)
{
    filter_columns(*scale, *rows);
    filter_row(scale, MIP_ADM_LOW, rows->columns[MIP_ADM_LOW], rows->approximation);
    for (int band = 0; band < MIP_ADM_BANDS; band++)
        filter_row(scale, mip_adm_row_filter(band), rows->columns[mip_adm_column_filter(band)],
                   rows->details.of[band]);
}

/* distorted / reference, clamped to 0..1. The reference is not 0. */
static int64_t ratio(int32_t reference, int32_t distorted)
{
    const int size = mip_abs(reference);
    const int dropped_bits = mip_max(0, 32 - __builtin_clz((unsigned)size) - MIP_ADM_RATIO_BITS);
    const int64_t reciprocal = MIP_ADM_RECIPROCAL_ONE / (int32_t)mip_adm_round(size, dropped_bits);
    const int64_t quotient = mip_adm_round(reciprocal * (reference < 0 ? -distorted : distorted),
                                           MIP_ADM_RATIO_BITS + dropped_bits);
    return quotient < 0 ? 0 : quotient > MIP_ADM_RATIO_ONE ? MIP_ADM_RATIO_ONE : quotient;
}

static int32_t restore(int32_t reference, int32_t distorted, bool aligned, double gain_limit)
{
    if (reference == 0)
        return 0;
    const int64_t kept = ratio(reference, distorted);
    const int32_t restored = (int32_t)mip_adm_round(kept * reference, MIP_ADM_RATIO_BITS);
    if (!aligned || kept == 0)
        return restored;
    const double gained = restored * gain_limit;
    return (reference > 0 ? gained < distorted : gained > distorted) ? (int32_t)gained : distorted;
}

static void decouple(const MipAdmScale *scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                     const MipAdmBandRows parts[MIP_ADM_PARTS])
{
    int32_t *const *reference = details[MIP_ADM_REFERENCE].of, *const *distorted =
                                                                   details[MIP_ADM_DISTORTED].of;
    for (int x = scale->x.masking.first; x < scale->x.masking.end; x++) {
        const bool aligned = mip_adm_aligned(reference[MIP_ADM_H][x], reference[MIP_ADM_V][x],
                                             distorted[MIP_ADM_H][x], distorted[MIP_ADM_V][x]);
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const int32_t restored =
                restore(reference[band][x], distorted[band][x], aligned, scale->gain_limit);
            parts[MIP_ADM_RESTORED].of[band][x] = restored;
            parts[MIP_ADM_ADDITIVE].of[band][x] = distorted[band][x] - restored;
        }
    }
}

static void cast_mask(const MipAdmScale *scale, const MipAdmBandRows *part, MipAdmMaskRow mask)
{
    const bool finest = mip_adm_is_finest(scale);
    for (int x = scale->x.masking.first; x < scale->x.masking.end; x++) {
        int32_t spread = 0, centre = 0;
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const uint32_t masker = mip_adm_masker(finest, band, scale->weights[band], part->of[band][x]);
            spread += mip_adm_spread(finest, masker);
            centre += mip_adm_centre(finest, masker);
        }
        mask.spread[x] = spread;
        mask.centre[x] = centre;
    }
}

static int32_t threshold_at(const MipAdmMaskRow masks[3], int x)
{
    int32_t threshold = masks[0].spread[x] + masks[1].centre[x] + masks[2].spread[x];
    for (int i = 0; i < 3; i++)
        threshold += masks[i].spread[x - 1] + masks[i].spread[x + 1];
    return threshold;
}

static void sum_excess(const MipAdmScale *scale, const MipAdmBandRows *part, const MipAdmMaskRow masks[3],
                       uint64_t sums[MIP_ADM_BANDS])
{
    memset(sums, 0, MIP_ADM_BANDS * sizeof *sums);
    for (int x = scale->x.scored.first; x < scale->x.scored.end; x++) {
        const int32_t threshold = threshold_at(masks, x);
        for (int band = 0; band < MIP_ADM_BANDS; band++)
            sums[band] +=
                mip_adm_excess_term(scale, mip_adm_is_finest(scale), band, part->of[band][x], threshold);
    }
}

static void sum_energy(const MipAdmScale *scale, const MipAdmBandRows *reference,
                       uint64_t sums[MIP_ADM_BANDS])
{
    for (int band = 0; band < MIP_ADM_BANDS; band++) {
        sums[band] = 0;
        for (int x = scale->x.scored.first; x < scale->x.scored.end; x++)
            sums[band] += mip_adm_energy_term(scale, mip_adm_is_finest(scale), reference->of[band][x]);
    }
}

MipAdmDsp mip_adm_dsp(MotioninterpCpuLevel level)
{
    MipAdmDsp dsp = {transform, decouple, cast_mask, sum_excess, sum_energy};
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_adm_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

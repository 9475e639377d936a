/* The arithmetic of ADM at one position, as docs/adm.md defines it. Several offsets and one wrap look like
 * slips; they are libvmaf's, and the scores depend on them.
 *
 * `finest` is true at scale 0, whose coefficients fit 16 bits. Those of the other scales fit 31. */
#ifndef MIP_KERNELS_ADM_ARITHMETIC_H
#define MIP_KERNELS_ADM_ARITHMETIC_H

#include "kernels/adm/scale.h"

enum { MIP_ADM_LOW, MIP_ADM_HIGH, MIP_ADM_FILTERS };

/* The Daubechies wavelet of four taps, in units of 2^-15. */
MIP_SHARED int mip_adm_tap(int filter, int index)
{
    const int16_t taps[MIP_ADM_FILTERS][MIP_ADM_TAPS] = {{15826, 27411, 7345, -4240},
                                                         {-4240, -7345, 27411, -15826}};
    return taps[filter][index];
}

/* Taps `first` and `first + 1` as the halves of a word. */
MIP_SHARED uint32_t mip_adm_tap_pair(int filter, int first)
{
    return (uint16_t)mip_adm_tap(filter, first) | (uint32_t)mip_adm_tap(filter, first + 1) << 16;
}

MIP_SHARED int mip_adm_column_filter(int band)
{
    return band == MIP_ADM_V ? MIP_ADM_LOW : MIP_ADM_HIGH;
}

MIP_SHARED int mip_adm_row_filter(int band)
{
    return band == MIP_ADM_H ? MIP_ADM_LOW : MIP_ADM_HIGH;
}

/* The border of both the wavelet and the threshold, for -1 .. size + 1: the first sample is not repeated,
 * and the last one is. */
MIP_SHARED int mip_adm_fold(int index, int size)
{
    return index < 0 ? -index : index < size ? index : 2 * size - 1 - index;
}

MIP_SHARED int64_t mip_adm_round(int64_t value, int bits)
{
    return (value + ((int64_t)1 << bits >> 1)) >> bits;
}

MIP_SHARED int32_t mip_adm_filter(int filter, const int32_t values[MIP_ADM_TAPS], MipAdmShift shift)
{
    int64_t sum = shift.half;
    MIP_UNROLL
    for (int i = 0; i < MIP_ADM_TAPS; i++)
        sum += (int64_t)mip_adm_tap(filter, i) * values[i];
    return (int32_t)(sum >> (shift.bits & 31)); /* the mask saves a GPU the case of a long shift */
}

/* The square of the cosine of one degree. */
#define MIP_ADM_ALIGNED_COSINE 0x1.ffd814p-1f

/* Evaluated wholly in single precision, the two sides of the test below differ from its own by less than
 * 23 * 2^-24 of the product of the squared lengths. Sides further apart than this need no second look. */
#define MIP_ADM_NEAR_TIE 0x1p-19f

/* Whether the vectors (H, V) of the two pictures point the same way to within a degree. */
MIP_SHARED bool mip_adm_aligned(int32_t reference_h, int32_t reference_v, int32_t distorted_h,
                                int32_t distorted_v)
{
    const double dot = (float)((int64_t)reference_h * distorted_h + (int64_t)reference_v * distorted_v);
    const double reference = (float)((int64_t)reference_h * reference_h + (int64_t)reference_v * reference_v);
    const double distorted = (float)((int64_t)distorted_h * distorted_h + (int64_t)distorted_v * distorted_v);
    return dot >= 0 && dot * dot >= MIP_ADM_ALIGNED_COSINE * reference * distorted;
}

/* The ratio of the two pictures' coefficients has 15 bits, and comes from a reciprocal of 30. */
enum {
    MIP_ADM_RATIO_BITS = 15,
    MIP_ADM_RATIO_ONE = 1 << MIP_ADM_RATIO_BITS,
    MIP_ADM_RECIPROCAL_ONE = 1 << 30
};

/* A coefficient masks its own position with 1/15 of its weighted size, and each neighbour with 1/30. */
enum {
    MIP_ADM_FINEST_SPREAD = 4369,
    MIP_ADM_FINEST_CENTRE = 8738,
    MIP_ADM_FINEST_MASK_BITS = 12,
    MIP_ADM_COARSE_SPREAD = 143165577,
    MIP_ADM_COARSE_CENTRE = 286331153,
    MIP_ADM_COARSE_WEIGHT_BITS = 28,
};

MIP_SHARED MipAdmShift mip_adm_finest_weight_shift(int band)
{
    const MipAdmShift diagonal = {65535, 17}, straight = {16384, 15};
    return band == MIP_ADM_D ? diagonal : straight;
}

MIP_SHARED int32_t mip_adm_weigh_coarse(int32_t weight, int32_t part)
{
    return (int32_t)mip_adm_round((int64_t)weight * part, MIP_ADM_COARSE_WEIGHT_BITS);
}

/* The weighted size of a part as it masks. */
MIP_SHARED uint32_t mip_adm_masker(bool finest, int band, int32_t weight, int32_t part)
{
    const MipAdmShift shift = mip_adm_finest_weight_shift(band);
    return (uint32_t)mip_abs(finest ? (weight * part + (int32_t)shift.half) >> shift.bits
                                    : mip_adm_weigh_coarse(weight, part));
}

MIP_SHARED int32_t mip_adm_mask_share(bool finest, uint32_t factor, uint32_t masker)
{
    if (finest)
        return (int32_t)((factor * masker + (1 << (MIP_ADM_FINEST_MASK_BITS - 1))) >>
                         MIP_ADM_FINEST_MASK_BITS);
    return (int32_t)(((int64_t)((uint64_t)factor * masker) + INT32_MIN) >> 32);
}

MIP_SHARED int32_t mip_adm_spread(bool finest, uint32_t masker)
{
    return mip_adm_mask_share(finest, finest ? MIP_ADM_FINEST_SPREAD : MIP_ADM_COARSE_SPREAD, masker);
}

MIP_SHARED int32_t mip_adm_centre(bool finest, uint32_t masker)
{
    return finest ? (int16_t)mip_adm_mask_share(true, MIP_ADM_FINEST_CENTRE, masker)
                  : mip_adm_mask_share(false, MIP_ADM_COARSE_CENTRE, masker);
}

MIP_SHARED int mip_adm_threshold_bits(bool finest, int band)
{
    return !finest ? 0 : band == MIP_ADM_D ? 12 : 10;
}

MIP_SHARED int mip_adm_square_bits(bool finest, int band)
{
    return finest && band != MIP_ADM_D ? 29 : 30;
}

/* The cube of what a part shows above the threshold. The threshold may be negative. */
MIP_SHARED uint64_t mip_adm_excess_term(const MipAdmScale *scale, bool finest, int band, int32_t part,
                                        int32_t threshold)
{
    const int32_t weight = scale->weights[band];
    const uint32_t signal = (uint32_t)mip_abs(finest ? weight * part : mip_adm_weigh_coarse(weight, part));
    const uint32_t hidden = (uint32_t)threshold << mip_adm_threshold_bits(finest, band);
    const uint64_t excess = (uint32_t)mip_max((int32_t)(signal - hidden), 0);
    const uint32_t square =
        (uint32_t)mip_adm_round((int64_t)(excess * excess), mip_adm_square_bits(finest, band));
    const MipAdmShift shift = scale->excess_term_shift[band];
    return (square * excess + shift.half) >> (shift.bits & 31);
}

/* The cube of a coefficient of the reference. */
MIP_SHARED uint64_t mip_adm_energy_term(const MipAdmScale *scale, bool finest, int32_t coefficient)
{
    const uint32_t size = (uint32_t)mip_abs(coefficient);
    if (finest)
        return (uint64_t)(size * size) * size;
    const uint32_t square = (uint32_t)((uint64_t)size * size >> (scale->energy_square_shift & 31)) + 1;
    return ((uint64_t)square * size + scale->energy_term_shift.half) >> (scale->energy_term_shift.bits & 31);
}

/* What the terms of one whole row add to a sum. Rounding any smaller piece gives other scores. */
MIP_SHARED uint64_t mip_adm_round_row(const MipAdmScale *scale, int kind, uint64_t row)
{
    if (kind == MIP_ADM_ENERGY)
        return (row + scale->energy_row_shift.half) >> scale->energy_row_shift.bits;
    /* In two steps, because adding the half could pass 2^63. The shift is at least 2. */
    return (uint64_t)mip_adm_round((int64_t)row >> (scale->excess_row_shift.bits - 1), 1);
}

#endif

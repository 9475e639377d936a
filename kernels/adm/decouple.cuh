/* Decoupling without a table, a division or, but for near-ties, double precision. It equals decouple()
 * of src/adm/dsp.c. */
#ifndef MIP_KERNELS_ADM_DECOUPLE_CUH
#define MIP_KERNELS_ADM_DECOUPLE_CUH

#include "kernels/adm/arithmetic.h"
#include "kernels/common/device.cuh"

MIP_SHARED bool is_aligned(const int32_t (&reference)[MIP_ADM_BANDS],
                           const int32_t (&distorted)[MIP_ADM_BANDS])
{
    const float a_h = float(reference[MIP_ADM_H]), a_v = float(reference[MIP_ADM_V]);
    const float b_h = float(distorted[MIP_ADM_H]), b_v = float(distorted[MIP_ADM_V]);
    const float dot = a_h * b_h + a_v * b_v;
    const float lengths = (a_h * a_h + a_v * a_v) * (b_h * b_h + b_v * b_v);
    const float lead = dot * fabsf(dot) - lengths * MIP_ADM_ALIGNED_COSINE;
    if (__builtin_expect(fabsf(lead) < lengths * MIP_ADM_NEAR_TIE, false))
        return mip_adm_aligned(reference[MIP_ADM_H], reference[MIP_ADM_V], distorted[MIP_ADM_H],
                               distorted[MIP_ADM_V]);
    return lead >= 0;
}

/* floor(2^30 / divisor) for 1..32768. The quotient in single precision is off by up to 128 / divisor + 1.
 * Its remainder plus a half is too far from any multiple of the divisor for rounding to cross one. */
MIP_SHARED uint32_t reciprocal(int32_t divisor)
{
    const float inverse = mip_rough_inverse(float(divisor));
    const int32_t estimate = int32_t(inverse * float(MIP_ADM_RECIPROCAL_ONE));
    const int32_t remainder = MIP_ADM_RECIPROCAL_ONE - estimate * divisor;
    return uint32_t(estimate + int32_t(floorf((float(remainder) + 0.5f) * inverse)));
}

/* `along` is cut to twice the size, so that the quotient has 17 bits before it is clamped. */
template <bool finest> MIP_SHARED int32_t ratio(int32_t reference, uint32_t along)
{
    const uint32_t size = uint32_t(max(abs(reference), 1)), kept = min(along, 2 * size);
    uint32_t quotient;
    if (finest) {
        quotient = (reciprocal(int32_t(size)) * kept + MIP_ADM_RATIO_ONE / 2) >> MIP_ADM_RATIO_BITS;
    } else {
        const int dropped_bits = 32 - __clz(size >> MIP_ADM_RATIO_BITS);
        const uint64_t product = uint64_t(reciprocal(int32_t((2 * size >> dropped_bits) + 1) >> 1)) * kept;
        quotient = (__funnelshift_r(uint32_t(product), uint32_t(product >> 32),
                                    MIP_ADM_RATIO_BITS - 1 + dropped_bits) +
                    1) >>
                   1;
    }
    return int32_t(min(quotient, uint32_t(MIP_ADM_RATIO_ONE)));
}

template <bool finest, bool whole_gain>
MIP_SHARED int32_t gain(const MipAdmScale &scale, uint32_t size, uint32_t along)
{
    if (whole_gain)
        return int32_t(min((finest ? size : min(size, scale.gain_ceiling)) * scale.whole_gain, along));
    return int32_t(fmin(size * scale.gain_limit, double(along)));
}

/* `along` is the distorted coefficient in the reference's direction, or 0. With it, a reference or ratio
 * of 0 needs no case of its own. */
template <bool finest, bool whole_gain>
MIP_SHARED int32_t restore(const MipAdmScale &scale, int32_t reference, int32_t distorted, bool aligned)
{
    const int32_t sign = reference >> 31 | 1;
    const uint32_t along = uint32_t(max(distorted * sign, 0));
    const int32_t kept = ratio<finest>(reference, along);
    const int32_t restored = finest ? (kept * reference + MIP_ADM_RATIO_ONE / 2) >> MIP_ADM_RATIO_BITS
                                    : int32_t(mip_adm_round(int64_t(kept) * reference, MIP_ADM_RATIO_BITS));
    const int32_t gained = gain<finest, whole_gain>(scale, uint32_t(restored * sign), along) * sign;
    return aligned ? gained : restored;
}

template <int positions> struct Parts {
    int32_t of[MIP_ADM_PARTS][positions][MIP_ADM_BANDS];
};

template <bool finest, bool whole_gain, int positions>
MIP_SHARED Parts<positions> decouple(const MipAdmScale &scale,
                                     const int32_t (&reference)[positions][MIP_ADM_BANDS],
                                     const int32_t (&distorted)[positions][MIP_ADM_BANDS])
{
    Parts<positions> parts;
    MIP_UNROLL
    for (int i = 0; i < positions; i++) {
        const bool aligned = is_aligned(reference[i], distorted[i]);
        MIP_UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const int32_t restored =
                restore<finest, whole_gain>(scale, reference[i][band], distorted[i][band], aligned);
            parts.of[MIP_ADM_RESTORED][i][band] = restored;
            parts.of[MIP_ADM_ADDITIVE][i][band] = distorted[i][band] - restored;
        }
    }
    return parts;
}

#endif

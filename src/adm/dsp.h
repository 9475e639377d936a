/* The CPU's work on one row of a scale. Rows are indexed by the column of the band; each function reads
 * and writes only the span of `scale->x` that it names. */
#ifndef MIP_ADM_DSP_H
#define MIP_ADM_DSP_H

#include <motioninterp/context.h>

#include "kernels/adm/arithmetic.h"

typedef struct MipAdmBandRows {
    int32_t *of[MIP_ADM_BANDS];
} MipAdmBandRows;

/* The mask that a row casts, summed over the bands. */
typedef struct MipAdmMaskRow {
    int32_t *spread; /* on each neighbour */
    int32_t *centre; /* on the position itself */
} MipAdmMaskRow;

typedef struct MipAdmTransform {
    const uint8_t *inputs[MIP_ADM_TAPS]; /* whole rows, at any alignment */
    int32_t *columns[MIP_ADM_FILTERS];   /* scratch, with room for indices -1 .. input_size + 1 */
    int32_t *approximation;
    MipAdmBandRows details;
} MipAdmTransform;

typedef struct MipAdmDsp {
    /* The wavelet, over `needed`. */
    void (*transform)(const MipAdmScale *scale, const MipAdmTransform *rows);

    /* Splits the distorted picture's details into their parts, over `masking`. */
    void (*decouple)(const MipAdmScale *scale, const MipAdmBandRows details[MIP_ADM_PICTURES],
                     const MipAdmBandRows parts[MIP_ADM_PARTS]);

    /* Over `masking`. */
    void (*cast_mask)(const MipAdmScale *scale, const MipAdmBandRows *part, MipAdmMaskRow mask);

    /* The sums of the terms over `scored`, not yet rounded. `masks` are those of the row above, this one
     * and the one below, with a spread for one more column on each side. */
    void (*sum_excess)(const MipAdmScale *scale, const MipAdmBandRows *part, const MipAdmMaskRow masks[3],
                       uint64_t sums[MIP_ADM_BANDS]);
    void (*sum_energy)(const MipAdmScale *scale, const MipAdmBandRows *reference,
                       uint64_t sums[MIP_ADM_BANDS]);
} MipAdmDsp;

MipAdmDsp mip_adm_dsp(MotioninterpCpuLevel level);
MipAdmDsp mip_adm_dsp_avx2(MipAdmDsp dsp);

/* Scales with fewer scored columns need the portable table. */
enum { MIP_ADM_LEAST_SIMD_COLUMNS = 8 };

static inline __attribute__((unused)) bool mip_adm_is_finest(const MipAdmScale *scale)
{
    return scale->sample_bytes < (int)sizeof(int32_t);
}

/* The input columns that `needed` reads, before folding. */
static inline __attribute__((unused)) MipAdmSpan mip_adm_input_span(const MipAdmScale *scale)
{
    return (MipAdmSpan){2 * scale->x.needed.first - 1, 2 * scale->x.needed.end + 1};
}

#endif

/* What a backend is told about one scale of ADM, and the integer sums that it gives back. */
#ifndef MIP_KERNELS_ADM_SCALE_H
#define MIP_KERNELS_ADM_SCALE_H

#include "kernels/common/geometry.h"

enum { MIP_ADM_SCALES = 4, MIP_ADM_TAPS = 4 };

/* The detail bands, in the order of every array that has one entry for each. */
enum { MIP_ADM_H, MIP_ADM_V, MIP_ADM_D, MIP_ADM_BANDS };

enum { MIP_ADM_REFERENCE, MIP_ADM_DISTORTED, MIP_ADM_PICTURES };

/* The two parts of a distorted coefficient. Each is scored where it exceeds the mask that the other casts. */
enum { MIP_ADM_RESTORED, MIP_ADM_ADDITIVE, MIP_ADM_PARTS };

/* The sums of a band: one for each part, and the reference's energy. */
enum { MIP_ADM_ENERGY = MIP_ADM_PARTS, MIP_ADM_SUM_KINDS };

typedef struct MipAdmSums {
    uint64_t of[MIP_ADM_SUM_KINDS][MIP_ADM_BANDS]; /* those of the parts are signed numbers */
} MipAdmSums;

/* first .. end - 1 */
typedef struct MipAdmSpan {
    int first, end;
} MipAdmSpan;

typedef struct MipAdmAxis {
    int input_size;
    int size;           /* of a band */
    MipAdmSpan scored;  /* the positions that are summed */
    MipAdmSpan masking; /* those and their neighbours */
    MipAdmSpan needed;  /* those and all that the next scale reads */
} MipAdmAxis;

/* Division by 2^bits, rounded half up. */
typedef struct MipAdmShift {
    uint32_t half; /* 0 if bits is */
    int bits;
} MipAdmShift;

typedef struct MipAdmScale {
    MipAdmAxis x, y;

    int sample_bytes;     /* 1 or 2 at scale 0; 4 for the signed approximation band of the scale before */
    uint32_t sample_mask; /* scale 0: the stored bits that count. Mid-grey is column_shift.half. */
    MipAdmShift column_shift, row_shift;

    double gain_limit;
    uint32_t whole_gain;   /* gain_limit if it is a whole number, else 0 */
    uint32_t gain_ceiling; /* the least value whose product with whole_gain passes 2^31 */

    int32_t weights[MIP_ADM_BANDS]; /* below 2^16 at scale 0, else below 2^28 */
    MipAdmShift excess_term_shift[MIP_ADM_BANDS], excess_row_shift;
    int energy_square_shift;
    MipAdmShift energy_term_shift, energy_row_shift;
} MipAdmScale;

MIP_SHARED bool mip_adm_within(MipAdmSpan span, int index)
{
    return index >= span.first && index < span.end;
}

#endif

/* The filter that halves a level of the pyramid. A header that has a faster way defines MIP_HALVE_WITHIN and
 * comes before pyramid.h. */
#ifndef MIP_KERNELS_FRAME_HALVER_H
#define MIP_KERNELS_FRAME_HALVER_H

#include "kernels/common/team.h"

enum { MIP_HALVING_TAPS = 6 };

typedef struct MipHalver {
    const uint8_t *rows[MIP_HALVING_TAPS];
    uint16_t outer, middle, inner;
} MipHalver;

/* Sums stay within 16 bits, which lets the CPU take twice as many at a time. */
MIP_SHARED uint16_t mip_halve_column(const MipHalver *halver, int x)
{
    const uint8_t *const *rows = halver->rows;
    return (uint16_t)(halver->outer * (rows[0][x] + rows[5][x]) + halver->middle * (rows[1][x] + rows[4][x]) +
                      halver->inner * (rows[2][x] + rows[3][x]));
}

/* Columns clamp to 0..last only if `clamped`. */
MIP_SHARED_INLINE uint8_t mip_halve_pixel(const MipHalver *halver, int x, bool clamped, int last)
{
    uint16_t columns[MIP_HALVING_TAPS];
    MIP_UNROLL
    for (int i = 0; i < MIP_HALVING_TAPS; i++)
        columns[i] = mip_halve_column(halver, clamped ? mip_clamp(2 * x + i - 2, 0, last) : 2 * x + i - 2);
    return (uint8_t)((uint16_t)(halver->outer * (columns[0] + columns[5]) +
                                halver->middle * (columns[1] + columns[4]) +
                                halver->inner * (columns[2] + columns[3]) + 128) >>
                     8);
}

/* The pixels from `first` to before `end`, whose taps all lie within the row. */
MIP_SHARED_INLINE void mip_halve_within(const MipHalver *halver, uint8_t *__restrict to, MipItem item,
                                        int first, int end)
{
    MIP_SHARE (x, item, first, end)
        to[x] = mip_halve_pixel(halver, x, false, 0);
}

#endif

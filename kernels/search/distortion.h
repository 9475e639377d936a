/* The transform metrics of a 4x4 cell. Both begin with a butterfly on each of the cell's four 2x2 groups.
 * Hadamard then combines the four groups for every output of the butterfly, Haar only for the first.
 * A cell's distortion is at most 8,160 in any metric, and a macroblock's 130,560. */
#ifndef MIP_KERNELS_SEARCH_DISTORTION_H
#define MIP_KERNELS_SEARCH_DISTORTION_H

#include "kernels/common/integers.h"

enum { MIP_METRIC_SAD, MIP_METRIC_HAAR, MIP_METRIC_HADAMARD, MIP_METRICS };

/* (a+b+c+d, a-b+c-d, a+b-c-d, a-b-c+d) of each group of differences, as [output][group]. */
typedef struct MipButterflies {
    int outputs[4][4];
} MipButterflies;

/* Half the sum of the magnitudes of a butterfly's outputs, since |p + q| + |p - q| = 2 max(|p|, |q|). */
MIP_SHARED int mip_half_butterfly_sum(const int in[4])
{
    return mip_max(mip_abs(in[0] + in[1]), mip_abs(in[2] + in[3])) +
           mip_max(mip_abs(in[0] - in[1]), mip_abs(in[2] - in[3]));
}

MIP_SHARED int mip_magnitude_sum(const int in[4])
{
    return mip_abs(in[0]) + mip_abs(in[1]) + mip_abs(in[2]) + mip_abs(in[3]);
}

MIP_SHARED uint32_t mip_transform_distortion(int metric, const MipButterflies *cell)
{
    int sum = mip_half_butterfly_sum(cell->outputs[0]);
    MIP_UNROLL
    for (int i = 1; i < 4; i++)
        sum += metric == MIP_METRIC_HAAR ? mip_magnitude_sum(cell->outputs[i])
                                         : mip_half_butterfly_sum(cell->outputs[i]);
    return (uint32_t)(metric == MIP_METRIC_HAAR ? (sum + 1) >> 1 : sum);
}

#endif

/* RAW10 and RAW12 of MIPI CSI-2. A group of 4 or 2 samples is a byte with the upper eight bits of each, then
 * one byte with all their lower bits, those of the first sample lowest. */
#ifndef MIP_KERNELS_DEMOSAIC_MIPI_H
#define MIP_KERNELS_DEMOSAIC_MIPI_H

#include "kernels/common/integers.h"

/* The samples of a group. */
MIP_SHARED int mip_mipi_group(int depth)
{
    return depth == 10 ? 4 : 2;
}

MIP_SHARED int mip_mipi_sample(const uint8_t *row, int x, int depth)
{
    const int group = mip_mipi_group(depth), low_bits = depth - 8, place = x & (group - 1);
    const uint8_t *bytes = row + ((x - place) * depth >> 3);
    return bytes[place] << low_bits | (bytes[group] >> place * low_bits & ((1 << low_bits) - 1));
}

#endif

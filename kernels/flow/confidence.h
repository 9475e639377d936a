/* How likely a cell's vector is to be right within a pixel. */
#ifndef MIP_KERNELS_FLOW_CONFIDENCE_H
#define MIP_KERNELS_FLOW_CONFIDENCE_H

#include "kernels/flow/cells.h"

/* 0..255. The odds against it grow with the vector's variance, the more so where the neighbours differ, and
 * with the square of the round trip's miss. `roughness` is their mean distance, each at most MIP_FLOW_APART.
 */
MIP_SHARED int mip_cell_confidence(MipFlowCells field, MipItem item, int roughness)
{
    const MipFlowCell cell = mip_with_least_precision(mip_flow_cell(field, item.z, item.x, item.y));
    const MipVector v = mip_cell_vector(cell);
    const int scale = 1 << field.level, one = 1 << 10;
    const int64_t determinant = (int64_t)cell.xx * cell.yy - cell.xy * cell.xy;
    /* The trace of the precision's inverse, in 1/1024. */
    const int64_t variance = (int64_t)one * MIP_PRECISION_ONE * mip_precision(cell) / determinant;
    const int miss = mip_min(mip_round_trip(v, mip_landing(field, item, v)) * scale, 2 * MIP_FLOW_APART);
    const int64_t odds =
        (variance * scale *
             (MIP_FLOW_VARIANCE_ODDS + MIP_FLOW_ROUGH_ODDS * roughness * scale / MIP_FLOW_PIXEL) >>
         10) +
        (MIP_FLOW_MISS_ODDS * miss * miss >> 2 * MIP_FLOW_BITS);
    return (int)mip_round_divide(UINT8_MAX * one, one + odds);
}

#endif

/* The steps before and after the interpolation. Needs MipLanes (lanes.h). */
#ifndef MIP_KERNELS_DEMOSAIC_LEVELS_H
#define MIP_KERNELS_DEMOSAIC_LEVELS_H

#include "kernels/demosaic/args.h"
#include "kernels/demosaic/pixel.h"

/* min(((sample - black) * scale + 32768) >> 16, maximum). With the scale in halves it fits 32 bits. */
MIP_SHARED MipLanes mip_demosaic_apply_level(MipLanes sample, int black, uint32_t scale, int maximum)
{
    const MipUnsignedLanes light = (MipUnsignedLanes)lanes_max(sample - black, lanes_of(0));
    const MipUnsignedLanes scaled = light * (scale >> 16) + ((light * (scale & 0xffff) + 0x8000) >> 16);
    return lanes_at_most(scaled, maximum);
}

/* One component from a row of the matrix. The sum is below 2^31 in magnitude. */
MIP_SHARED MipLanes mip_mix_colours(const int factors[3], const MipLanes pixel[3], int maximum)
{
    const MipLanes sum = factors[0] * pixel[0] + factors[1] * pixel[1] + factors[2] * pixel[2];
    return lanes_clip((sum + (1 << (MIP_MATRIX_BITS - 1))) >> MIP_MATRIX_BITS, lanes_of(maximum));
}

/* (value * result_maximum + maximum / 2) / maximum. Once the whole part of the ratio is taken out, the
 * dividend is below maximum^2, and there a division by 2^depth - 1 is exactly two shifts. */
MIP_SHARED MipLanes mip_change_depth(MipLanes value, const MipDemosaicArgs *args)
{
    const MipUnsignedLanes rest =
        (MipUnsignedLanes)value * (uint32_t)args->ratio_rest + (uint32_t)(args->maximum >> 1);
    return value * args->ratio_whole + (MipLanes)((rest + (rest >> args->depth) + 1) >> args->depth);
}

#endif

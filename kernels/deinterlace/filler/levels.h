/* The network sees differences by their logarithm, since it is their ratios that tell whom to trust. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_LEVELS_H
#define MIP_KERNELS_DEINTERLACE_FILLER_LEVELS_H

#include <string.h>

#include "kernels/common/integers.h"

enum {
    MIP_LEVEL_FLOOR = 2,
    MIP_GREATEST_SUM = 3200, /* its level is the greatest activation */
    MIP_FLOOR_BITS = 0x40000000,
    MIP_LEVEL_SHIFT = 21,
};

/* About 12 log2(1 + sum / 2), and linear within each octave. A float holds such a sum exactly, and its bits
 * are that logarithm. */
MIP_SHARED uint32_t mip_level_of(uint32_t sum)
{
    const float exact = (float)(mip_min((int)sum, MIP_GREATEST_SUM) + MIP_LEVEL_FLOOR);
    uint32_t bits;
    memcpy(&bits, &exact, sizeof bits);
    return 3 * (bits - MIP_FLOOR_BITS) >> MIP_LEVEL_SHIFT;
}

#endif

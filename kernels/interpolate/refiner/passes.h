/* The refiner's passes: all of it but the network. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_PASSES_H
#define MIP_KERNELS_INTERPOLATE_REFINER_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/interpolate/refiner/leads.h"

#define MIP_REFINER_PASSES(X)                             \
    X(tint, mip_pass_tint, MipTintArgs, 64)               \
    X(misfit, mip_pass_misfit, MipMisfitArgs, 8)          \
    X(hunt, mip_pass_hunt, MipStrayArgs, 32)              \
    X(pick_strays, mip_pass_pick_strays, MipStrayArgs, 8) \
    X(block_leads, mip_pass_block_leads, MipLeadArgs, 1)  \
    X(stray_leads, mip_pass_stray_leads, MipLeadArgs, 4)

enum { MIP_REFINER_PASSES(MIP_PASS_NAME) MIP_REFINER_PASS_COUNT };

#endif

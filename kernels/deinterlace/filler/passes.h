/* The filler's passes. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_PASSES_H
#define MIP_KERNELS_DEINTERLACE_FILLER_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/deinterlace/filler/bob.h"

#define MIP_FILLER_PASSES(X) X(bob, mip_pass_bob, MipBobArgs, 32)

enum { MIP_FILLER_PASSES(MIP_PASS_NAME) MIP_FILLER_PASS_COUNT };

#endif

#include "kernels/common/pass.cuh"

#include "kernels/deinterlace/filler/fill.cuh"
#include "kernels/deinterlace/filler/passes.h"
#include "kernels/deinterlace/filler/warp.cuh"

MIP_FILLER_PASSES(MIP_DEFINE_PASS_KERNEL)

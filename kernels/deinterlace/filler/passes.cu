#include "kernels/common/pass.cuh"

#include "kernels/deinterlace/filler/passes.h"

MIP_FILLER_PASSES(MIP_DEFINE_PASS_KERNEL)

#include "kernels/common/pass.cuh"

#include "kernels/deinterlace/passes.h"

MIP_MATCHER_PASSES(MIP_DEFINE_PASS_KERNEL)

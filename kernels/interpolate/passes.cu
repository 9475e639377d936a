#include "kernels/common/pass.cuh"
#include "kernels/motion/sums.cuh"

#include "kernels/interpolate/passes.h"

MIP_INTERPOLATE_PASSES(MIP_DEFINE_PASS_KERNEL)

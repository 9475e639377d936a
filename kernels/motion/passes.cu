#include "kernels/common/pass.cuh"
#include "kernels/motion/sums.cuh"

#include "kernels/motion/passes.h"

MIP_MOTION_PASSES(MIP_DEFINE_PASS_KERNEL)

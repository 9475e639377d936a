#include "kernels/common/pass.cuh"
#include "kernels/motion/sums.cuh"

#include "kernels/interpolate/passes.h"

MIP_SPARSE_INTERPOLATE_PASSES(MIP_DEFINE_SPARSE_PASS_KERNEL)
MIP_DENSE_INTERPOLATE_PASSES(MIP_DEFINE_PASS_KERNEL)

#include "kernels/common/pass.cuh"
#include "kernels/flow/sums.cuh"

#include "kernels/flow/passes.h"

MIP_FLOW_PASSES(MIP_DEFINE_PASS_KERNEL)

#include "kernels/common/pass.cuh"

#include "kernels/enhance/passes.h"

MIP_ENHANCE_PASSES(MIP_DEFINE_PASS_KERNEL)

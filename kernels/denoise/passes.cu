#include "kernels/common/pass.cuh"

#include "kernels/denoise/passes.h"

MIP_DENOISE_PASSES(MIP_DEFINE_PASS_KERNEL)

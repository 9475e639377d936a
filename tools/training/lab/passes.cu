#include "kernels/common/pass.cuh"

#include "passes.h"

LAB_PASSES(MIP_DEFINE_PASS_KERNEL)

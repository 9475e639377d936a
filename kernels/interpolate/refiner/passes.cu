#include "kernels/common/pass.cuh"

#include "kernels/interpolate/refiner/passes.h"

MIP_REFINER_PASSES(MIP_DEFINE_PASS_KERNEL)

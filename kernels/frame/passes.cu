#include "kernels/common/pass.cuh"
#include "kernels/frame/halver.cuh"

#include "kernels/frame/passes.h"

MIP_FRAME_PASSES(MIP_DEFINE_PASS_KERNEL)

/* The passes that make dense flow of a pair's block vectors. */
#ifndef MIP_KERNELS_FLOW_PASSES_H
#define MIP_KERNELS_FLOW_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/flow/pixels.h"

#define MIP_FLOW_PASSES(X) X(flow_pixels, mip_pass_flow_pixels, MipFlowPixelsArgs, 32)

enum { MIP_FLOW_PASSES(MIP_PASS_NAME) MIP_FLOW_PASS_COUNT };

#endif

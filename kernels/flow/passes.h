/* The passes that make dense flow of a pair's block vectors. */
#ifndef MIP_KERNELS_FLOW_PASSES_H
#define MIP_KERNELS_FLOW_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/flow/measure.h"
#include "kernels/flow/pixels.h"
#include "kernels/flow/pool.h"
#include "kernels/flow/search.h"
#include "kernels/flow/slopes.h"

#define MIP_FLOW_PASSES(X)                                        \
    X(flow_search, mip_pass_flow_search, MipFlowSearchArgs, 32)   \
    X(flow_choose, mip_pass_flow_choose, MipChooseArgs, 8)        \
    X(flow_measure, mip_pass_flow_measure, MipFlowMeasureArgs, 1) \
    X(flow_pool, mip_pass_flow_pool, MipPoolArgs, 1)              \
    X(flow_slopes, mip_pass_flow_slopes, MipSlopesArgs, 16)       \
    X(flow_outline, mip_pass_flow_outline, MipOutlineArgs, 4)     \
    X(flow_pixels, mip_pass_flow_pixels, MipFlowPixelsArgs, 8)

enum { MIP_FLOW_PASSES(MIP_PASS_NAME) MIP_FLOW_PASS_COUNT };

#endif

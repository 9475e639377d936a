#include "flow/x86/sums_avx2.h"

#include "flow/dsp.h"

MIP_FLOW_PASSES(MIP_DEFINE_PASS_ROW)

MipFlowDsp mip_flow_dsp_avx2(MipFlowDsp dsp)
{
    MIP_FLOW_PASSES(MIP_ENTER_PASS_ROW)
    dsp.passes[MIP_PASS_flow_pool] = mip_flow_pool_row_avx2;
    return dsp;
}

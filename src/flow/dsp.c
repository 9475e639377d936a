#include "flow/dsp.h"

MIP_FLOW_PASSES(MIP_DEFINE_PASS_ROW)

MipFlowDsp mip_flow_dsp(MotioninterpCpuLevel level)
{
    MipFlowDsp dsp;
    MIP_FLOW_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_flow_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

#include "deinterlace/dsp.h"

MIP_MATCHER_PASSES(MIP_DEFINE_PASS_ROW)

MipMatcherDsp mip_matcher_dsp(MotioninterpCpuLevel level)
{
    MipMatcherDsp dsp;
    MIP_MATCHER_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_matcher_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

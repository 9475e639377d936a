#include "deinterlace/filler/dsp.h"

MIP_FILLER_PASSES(MIP_DEFINE_PASS_ROW)

MipFillerDsp mip_filler_dsp(MotioninterpCpuLevel level)
{
    MipFillerDsp dsp;
    MIP_FILLER_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_filler_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

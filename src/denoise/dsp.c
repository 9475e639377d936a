#include "denoise/dsp.h"

MIP_DENOISE_PASSES(MIP_DEFINE_PASS_ROW)

MipDenoiseDsp mip_denoise_dsp(MotioninterpCpuLevel level)
{
    MipDenoiseDsp dsp;
    MIP_DENOISE_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_denoise_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

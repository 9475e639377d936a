#include "enhance/dsp.h"

#include "enhance/rows.h"

MIP_ENHANCE_PASSES(MIP_DEFINE_PASS_ROW)

MipEnhanceDsp mip_enhance_dsp(MotioninterpCpuLevel level)
{
    MipEnhanceDsp dsp = {enhance_band};
    MIP_ENHANCE_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_enhance_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

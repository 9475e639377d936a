#include "window/dsp.h"

MIP_FRAME_PASSES(MIP_DEFINE_PASS_ROW)

MipFrameDsp mip_frame_dsp(MotioninterpCpuLevel level)
{
    MipFrameDsp dsp;
    MIP_FRAME_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_frame_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

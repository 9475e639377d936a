#include "motion/dsp.h"

MIP_MOTION_PASSES(MIP_DEFINE_PASS_ROW)

MipMotionDsp mip_motion_dsp(MotioninterpCpuLevel level)
{
    MipMotionDsp dsp = {.match_sad = MIP_MATCH_SAD, .match_moments = MIP_MATCH_MOMENTS};
    MIP_MOTION_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_motion_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

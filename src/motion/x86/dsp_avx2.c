#include "motion/x86/estimate_avx2.h"

#include "motion/dsp.h"

MIP_MOTION_PASSES(MIP_DEFINE_PASS_ROW)

MipMotionDsp mip_motion_dsp_avx2(MipMotionDsp dsp)
{
    MIP_MOTION_PASSES(MIP_ENTER_PASS_ROW)
    dsp.passes[MIP_PASS_estimate] = dsp.passes[MIP_PASS_estimate_few] = estimate_row_avx2;
    dsp.match_sad = MIP_MATCH_SAD;
    dsp.match_moments = MIP_MATCH_MOMENTS;
    return dsp;
}

#include "interpolate/refiner/cpu_judge.h"
#include "interpolate/refiner/cpu_see.h"

MIP_REFINER_PASSES(MIP_DEFINE_PASS_ROW)

MipRefinerDsp mip_refiner_dsp(MotioninterpCpuLevel level)
{
    MipRefinerDsp dsp = {.see_stripe = mip_see_stripe, .judge_slab = mip_judge_slab};
    MIP_REFINER_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_refiner_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

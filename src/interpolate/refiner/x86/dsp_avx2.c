#include "interpolate/refiner/x86/cells_avx2.h"

#include "interpolate/refiner/cpu_judge.h"
#include "interpolate/refiner/cpu_see.h"

MIP_REFINER_PASSES(MIP_DEFINE_PASS_ROW)

MipRefinerDsp mip_refiner_dsp_avx2(MipRefinerDsp dsp)
{
    MIP_REFINER_PASSES(MIP_ENTER_PASS_ROW)
    dsp.see_stripe = mip_see_stripe;
    dsp.judge_slab = mip_judge_slab;
    return dsp;
}

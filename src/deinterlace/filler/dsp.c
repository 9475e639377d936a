#include "deinterlace/filler/cpu_fill.h"
#include "deinterlace/filler/cpu_warp.h"

MIP_FILLER_PASSES(MIP_DEFINE_PASS_ROW)

MipFillerDsp mip_filler_dsp(MotioninterpCpuLevel level)
{
    MipFillerDsp dsp = {.warp = mip_warp_dsp(level), .network = mip_network_dsp(level)};
    MIP_FILLER_PASSES(MIP_ENTER_PASS_ROW)
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_filler_dsp_avx2(dsp);
#endif
    return dsp;
}

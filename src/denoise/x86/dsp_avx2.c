#include "denoise/x86/loops_avx2.h"

#include "denoise/dsp.h"

MIP_DENOISE_PASSES(MIP_DEFINE_PASS_ROW)

MipDenoiseDsp mip_denoise_dsp_avx2(MipDenoiseDsp dsp)
{
    MIP_DENOISE_PASSES(MIP_ENTER_PASS_ROW)
    return dsp;
}

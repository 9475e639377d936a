#include "deinterlace/filler/dsp.h"

MIP_FILLER_PASSES(MIP_DEFINE_PASS_ROW)

MipFillerDsp mip_filler_dsp_avx2(MipFillerDsp dsp)
{
    MIP_FILLER_PASSES(MIP_ENTER_PASS_ROW)
    return dsp;
}

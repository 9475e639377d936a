#include "deinterlace/filler/x86/lines_avx2.h"

#include "deinterlace/filler/cpu_fill.h"
#include "deinterlace/filler/cpu_warp.h"

MIP_FILLER_PASSES(MIP_DEFINE_PASS_ROW)

MipFillerDsp mip_filler_dsp_avx2(MipFillerDsp dsp)
{
    MIP_FILLER_PASSES(MIP_ENTER_PASS_ROW)
    return dsp;
}

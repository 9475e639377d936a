#include "enhance/dsp.h"

#include "enhance/rows.h"

MIP_ENHANCE_PASSES(MIP_DEFINE_PASS_ROW)

MipEnhanceDsp mip_enhance_dsp_avx2(MipEnhanceDsp dsp)
{
    MIP_ENHANCE_PASSES(MIP_ENTER_PASS_ROW)
    dsp.band = enhance_band;
    return dsp;
}

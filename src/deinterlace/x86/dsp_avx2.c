#include "deinterlace/dsp.h"

MIP_MATCHER_PASSES(MIP_DEFINE_PASS_ROW)

MipMatcherDsp mip_matcher_dsp_avx2(MipMatcherDsp dsp)
{
    MIP_MATCHER_PASSES(MIP_ENTER_PASS_ROW)
    return dsp;
}

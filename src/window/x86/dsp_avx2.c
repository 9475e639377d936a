#include "window/x86/halver_avx2.h"

#include "window/dsp.h"

MIP_FRAME_PASSES(MIP_DEFINE_PASS_ROW)

MipFrameDsp mip_frame_dsp_avx2(MipFrameDsp dsp)
{
    MIP_FRAME_PASSES(MIP_ENTER_PASS_ROW)
    return dsp;
}

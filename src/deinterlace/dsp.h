/* The matching passes' loops on the CPU. */
#ifndef MIP_DEINTERLACE_DSP_H
#define MIP_DEINTERLACE_DSP_H

#include "core/pass.h"
#include "kernels/deinterlace/passes.h"

typedef struct MipMatcherDsp {
    MipPassRow passes[MIP_MATCHER_PASS_COUNT];
} MipMatcherDsp;

MipMatcherDsp mip_matcher_dsp(MotioninterpCpuLevel level);
MipMatcherDsp mip_matcher_dsp_avx2(MipMatcherDsp dsp);

#endif

/* The filler's loops on the CPU. */
#ifndef MIP_DEINTERLACE_FILLER_DSP_H
#define MIP_DEINTERLACE_FILLER_DSP_H

#include "core/pass.h"
#include "kernels/deinterlace/filler/passes.h"
#include "network/dsp.h"
#include "warp/dsp.h"

typedef struct MipFillerDsp {
    MipPassRow passes[MIP_FILLER_PASS_COUNT];
    MipWarpDsp warp;
    MipNetworkDsp network;
} MipFillerDsp;

MipFillerDsp mip_filler_dsp(MotioninterpCpuLevel level);
MipFillerDsp mip_filler_dsp_avx2(MipFillerDsp dsp);

#endif

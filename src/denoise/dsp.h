/* The loops of the denoiser's passes on the CPU. */
#ifndef MIP_DENOISE_DSP_H
#define MIP_DENOISE_DSP_H

#include "core/pass.h"
#include "kernels/denoise/passes.h"

typedef struct MipDenoiseDsp {
    MipPassRow passes[MIP_DENOISE_PASS_COUNT];
} MipDenoiseDsp;

MipDenoiseDsp mip_denoise_dsp(MotioninterpCpuLevel level);
MipDenoiseDsp mip_denoise_dsp_avx2(MipDenoiseDsp dsp);

#endif

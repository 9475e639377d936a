/* The enhancer's loops on the CPU. */
#ifndef MIP_ENHANCE_DSP_H
#define MIP_ENHANCE_DSP_H

#include "core/pass.h"
#include "kernels/enhance/passes.h"

/* The rows from `top` to before `bottom`, and the chroma that begins in them. */
typedef void (*MipEnhanceBand)(const MipEnhanceArgs *args, int top, int bottom);

typedef struct MipEnhanceDsp {
    MipEnhanceBand band;
    MipPassRow passes[MIP_ENHANCE_PASS_COUNT];
} MipEnhanceDsp;

MipEnhanceDsp mip_enhance_dsp(MotioninterpCpuLevel level);
MipEnhanceDsp mip_enhance_dsp_avx2(MipEnhanceDsp dsp);

#endif

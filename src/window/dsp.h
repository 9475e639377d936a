/* The frame passes' loops on the CPU. */
#ifndef MIP_WINDOW_DSP_H
#define MIP_WINDOW_DSP_H

#include "core/pass.h"
#include "kernels/frame/passes.h"

typedef struct MipFrameDsp {
    MipPassRow passes[MIP_FRAME_PASS_COUNT];
} MipFrameDsp;

MipFrameDsp mip_frame_dsp(MotioninterpCpuLevel level);
MipFrameDsp mip_frame_dsp_avx2(MipFrameDsp dsp);

#endif

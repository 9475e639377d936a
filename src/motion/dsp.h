/* The analysis's loops on the CPU. */
#ifndef MIP_MOTION_DSP_H
#define MIP_MOTION_DSP_H

#include "core/pass.h"
#include "kernels/motion/passes.h"

typedef struct MipMotionDsp {
    MipPassRow passes[MIP_MOTION_PASS_COUNT];
    /* The sums that those passes have inlined. */
    int (*match_sad)(MipMatchArea area);
    MipMoments (*match_moments)(MipMatchArea area, MipItem item);
} MipMotionDsp;

MipMotionDsp mip_motion_dsp(MotioninterpCpuLevel level);
MipMotionDsp mip_motion_dsp_avx2(MipMotionDsp dsp);

#endif

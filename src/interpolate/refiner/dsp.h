/* The refiner's loops on the CPU. */
#ifndef MIP_INTERPOLATE_REFINER_DSP_H
#define MIP_INTERPOLATE_REFINER_DSP_H

#include "core/pass.h"
#include "kernels/interpolate/refiner/passes.h"
#include "kernels/interpolate/refiner/votes.h"
#include "network/dsp.h"
#include "warp/dsp.h"

typedef struct MipRefinerDsp {
    MipPassRow passes[MIP_REFINER_PASS_COUNT];

    /* Each takes its first cell. */
    void (*see_stripe)(const MipSeeArgs *args, MipNetworkDsp network, MipVector first);
    void (*judge_slab)(const MipJudgeLeadsArgs *args, MipNetworkDsp network, MipWarpDsp warp,
                       MipVector first);
} MipRefinerDsp;

MipRefinerDsp mip_refiner_dsp(MotioninterpCpuLevel level);
MipRefinerDsp mip_refiner_dsp_avx2(MipRefinerDsp dsp);

#endif

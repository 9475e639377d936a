/* The loops of the flow's passes on the CPU. */
#ifndef MIP_FLOW_DSP_H
#define MIP_FLOW_DSP_H

#include "core/pass.h"
#include "kernels/flow/passes.h"

typedef struct MipFlowDsp {
    MipPassRow passes[MIP_FLOW_PASS_COUNT];
} MipFlowDsp;

MipFlowDsp mip_flow_dsp(MotioninterpCpuLevel level);
MipFlowDsp mip_flow_dsp_avx2(MipFlowDsp dsp);
void mip_flow_pool_row_avx2(const void *pool_args, int columns, int y, int z);

#endif

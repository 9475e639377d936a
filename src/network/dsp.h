/* A layer's inner loop on the CPU. */
#ifndef MIP_NETWORK_DSP_H
#define MIP_NETWORK_DSP_H

#include <motioninterp/context.h>

#include "kernels/network/layer.h"

/* One filter over one stripe of cells. */
typedef struct MipStripe {
    MipLayerShape shape;
    const MipFilter *filter;
    const int32_t *biases; /* the filter's, or others in their place */
    MipTensor in;
    MipVector first; /* the first cell's middle tap */
    uint8_t *out;    /* of the first cell; the next is one or, if the layer spreads, two further on */
    int count;       /* cells that are written; all are read */
    int ceiling;     /* MIP_MOST_ACTIVE or UINT8_MAX */
} MipStripe;

typedef struct MipNetworkDsp {
    void (*convolve)(const MipStripe *stripe);
} MipNetworkDsp;

MipNetworkDsp mip_network_dsp(MotioninterpCpuLevel level);
MipNetworkDsp mip_network_dsp_avx2(MipNetworkDsp dsp);
MipNetworkDsp mip_network_dsp_avx512(MipNetworkDsp dsp);

#endif

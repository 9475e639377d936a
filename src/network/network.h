/* Running a network's layers on a context's backend. All calls run inside mip_enter(). */
#ifndef MIP_NETWORK_NETWORK_H
#define MIP_NETWORK_NETWORK_H

#include "core/memory.h"
#include "cuda/dispatch.h"
#include "network/dsp.h"

typedef struct MipConvolver {
    MotioninterpContext *context;
    MipNetworkDsp dsp;
    CUfunction single, square, strided;
} MipConvolver;

MipConvolver mip_convolver(MotioninterpContext *context);

/* On the compute stream. */
void mip_convolve(const MipConvolver *convolver, const MipConvolveArgs *args);

/* A warp for each slab, `depth` times. */
MipLaunch mip_slab_launch(CUfunction kernel, MipVector cells, int depth);

/* Within a zeroed buffer. */
MipTensor mip_carve_tensor(MipCarver *carver, MipVector cells, int groups);

/* The layer whose filters come next in a network's weights. */
MipNetworkLayer mip_carve_layer(MipCarver *weights, MipLayerShape shape);

#endif

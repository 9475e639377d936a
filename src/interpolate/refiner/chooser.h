/* The network that chooses among the leads: its layers, its memory, and running it on either backend. All
 * calls run inside mip_enter(). */
#ifndef MIP_INTERPOLATE_REFINER_CHOOSER_H
#define MIP_INTERPOLATE_REFINER_CHOOSER_H

#include "interpolate/refiner/dsp.h"
#include "network/network.h"

enum { MIP_CHOOSER_BODY_LAYERS = 11, MIP_CHOOSER_TENSORS = 6 };

typedef struct MipChooser {
    MipConvolver convolver;
    MipRefinerDsp dsp;
    MipWarpDsp warp;
    CUfunction see, judge;
    MipVector cells;

    MipBuffer weights;
    const int32_t *lead_biases;
    MipNetworkLayer seeing[2], body[MIP_CHOOSER_BODY_LAYERS], judging[2];

    MipBuffer memory;
    MipTensor features, tensors[MIP_CHOOSER_TENSORS];
} MipChooser;

/* For pictures of `size`. `chooser` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_chooser_init(MipChooser *chooser, MotioninterpContext *context, MipSampling sampling,
                                    MipVector size);
void mip_chooser_free(MipChooser *chooser);

/* Queues the picture of `draw`, as a mix of `draft` and the leads' samples. At a cut it writes nothing. */
void mip_choose(const MipChooser *chooser, const MipEvidenceArgs *evidence, const MipDrawArgs *draw,
                MipFrame draft);

#endif

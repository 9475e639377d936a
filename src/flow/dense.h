/* From a pair's block vectors to a vector for each pixel: the memory and the order of the passes. All but the
 * last are the sequel of the pair's analysis. All calls run inside mip_enter(). */
#ifndef MIP_FLOW_DENSE_H
#define MIP_FLOW_DENSE_H

#include "flow/dsp.h"
#include "flow/targets.h"
#include "motion/analyser.h"

/* Of the ring of pictures: a GPU has a pair on each strand while it writes another. */
enum { MIP_FLOW_SLOTS = MIP_STRANDS + 2 };

/* Of the pair that ends with a slot. */
typedef struct MipDensePair {
    MipFlowCell *cells[2]; /* each pass reads one and writes the other */
    MipSlope *slopes;
    uint64_t *owners; /* as in MipOutlineArgs */
    uint8_t *confidence;
    MipFlowCells result;
} MipDensePair;

typedef struct MipDense {
    const MipMotionPlan *plan;
    const MipFrameStore *frames;
    const MipAnalyser *analyser;
    MipDensePair pairs[MIP_FLOW_SLOTS];

    MipBuffer memory;
    MipStaging output;
    MipPass passes[MIP_FLOW_PASS_COUNT];
} MipDense;

/* The analyser is made afterwards, with mip_dense_sequel(). `dense` is zeroed, and must not move afterwards.
 * Free it whatever the result, or without this call. */
MotioninterpStatus mip_dense_init(MipDense *dense, const MipMotionPlan *plan, const MipFrameStore *frames,
                                  const MipAnalyser *analyser);
void mip_dense_free(MipDense *dense);

MipPairSequel mip_dense_sequel(MipDense *dense);

/* Writes the forward and the backward field of an analysed pair. */
void mip_dense_write(MipDense *dense, MipPair pair, const MipFlowTarget targets[2]);

#endif

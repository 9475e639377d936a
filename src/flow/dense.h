/* From a pair's block vectors to a vector for each pixel: the memory and the order of the passes. They run on
 * the compute stream, beside the next pair's analysis. All calls run inside mip_enter(). */
#ifndef MIP_FLOW_DENSE_H
#define MIP_FLOW_DENSE_H

#include "flow/dsp.h"
#include "flow/targets.h"
#include "motion/analyser.h"

/* Of the ring of pictures. They make two pairs: a GPU analyses one while it makes the other dense. */
enum { MIP_FLOW_SLOTS = 3 };

static inline __attribute__((unused)) MipPair mip_flow_pair(int later)
{
    return (MipPair){(later + MIP_FLOW_SLOTS - 1) % MIP_FLOW_SLOTS, later, false, MOTIONINTERP_CUT_DETECT};
}

typedef struct MipDense {
    const MipAnalyser *analyser;
    MipFlowCell *cells[2]; /* each pass reads one and writes the other */
    MipSlope *slopes;
    uint64_t *owners; /* as in MipOutlineArgs */
    uint8_t *confidence;
    MipFlowCells result;
    MipSequence sequences[MIP_FLOW_SLOTS]; /* all but the pixels, for the pair that ends with each slot */

    MipBuffer memory;
    MipStaging output;
    MipPass passes[MIP_FLOW_PASS_COUNT];
} MipDense;

/* `dense` is zeroed, and must not move afterwards. Free it whatever the result, or without this call. */
MotioninterpStatus mip_dense_init(MipDense *dense, const MipAnalyser *analyser);
void mip_dense_free(MipDense *dense);

/* Writes the forward and the backward field of an analysed pair. */
void mip_dense_write(MipDense *dense, MipPair pair, const MipFlowTarget targets[2]);

#endif

/* The caller's arrays for one direction, and checking them. */
#ifndef MIP_FLOW_TARGETS_H
#define MIP_FLOW_TARGETS_H

#include <motioninterp/flow.h>

#include "core/staging.h"

typedef struct MipFlowTarget {
    MipRegion region; /* the vectors, then the confidence, of those that are wanted; no planes for neither */
    bool has_vectors, has_confidence;
} MipFlowTarget;

/* Both arrays of a field of this size, without addresses. */
MipRegion mip_flow_region(MipVector size);

/* Checks the forward and the backward field, each of which may be NULL. */
MotioninterpStatus mip_flow_targets_import(MotioninterpContext *context, MipVector size,
                                           const MotioninterpFlowField *const theirs[2],
                                           MipFlowTarget targets[2]);

#endif

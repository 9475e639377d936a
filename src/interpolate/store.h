/* The interpolator's memory, carved out of one buffer where the backend computes. */
#ifndef MIP_INTERPOLATE_STORE_H
#define MIP_INTERPOLATE_STORE_H

#include "interpolate/plan.h"

/* A frame, and the analysis of the pair that ends with it. */
typedef struct MipSlot {
    MipFrame frame;
    MipSurface luma[MIP_MAX_LEVELS]; /* level 0 is the frame's first plane if that is 8-bit luma */
    MipFrameFacts *frame_facts;

    MipPairFacts *facts;
    MipField fields[MIP_KEPT_COUNT];
    MipForeground foreground;
    bool *verdict; /* in pinned memory */
} MipSlot;

enum { MIP_WORK_FIELDS = 2 };

typedef struct MipStore {
    MipBuffer buffer, pinned;
    MipSlot *slots;
    int slot_count;

    /* For one analysis at a time. */
    uint8_t *relit[MIP_MAX_LEVELS];
    MipMotion *work_fields[MIP_WORK_FIELDS];
    MipMoments *moments;
    MipChange *change;
    MipChange *host_change; /* in pinned memory */

    /* For one draw at a time. */
    MipProjection projections[MIP_MAX_PROJECTIONS];
    uint32_t *objects;
    MipOuterFrames *outer;
    uint32_t *units_taken;
} MipStore;

/* Everything starts as zero. */
MotioninterpStatus mip_store_init(MipStore *store, MotioninterpContext *context, const MipPlan *plan,
                                  int slot_count);
void mip_store_free(MipStore *store, MotioninterpContext *context);

#endif

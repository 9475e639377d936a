/* The filler's ring of numbered fields: each is bobbed once, and each pair is analysed once. All calls run
 * inside mip_enter(). */
#ifndef MIP_DEINTERLACE_FILLER_FIELDS_H
#define MIP_DEINTERLACE_FILLER_FIELDS_H

#include "deinterlace/filler/dsp.h"
#include "deinterlace/filler/filler.h"
#include "motion/analyser.h"

enum { MIP_FORESEEN_FIELDS = 4, MIP_RING_FIELDS = MIP_NEAR_FIELDS + MIP_FORESEEN_FIELDS };

typedef struct MipRingField {
    uint8_t *sheet;
    int64_t number;
    bool present;
    bool analysed; /* with the field before it */
} MipRingField;

typedef struct MipFieldRing {
    const MipFrameStore *sources;
    const MipPass *passes;
    MipSheetLayout layout;
    size_t sheet_size;
    MipRingField fields[MIP_RING_FIELDS];
    MipBuffer memory;

    MipMotionPlan plan;
    MipFrameStore softened;
    MipAnalyser analyser;
} MipFieldRing;

/* `ring` is zeroed, and must not move afterwards. Free it whatever the result, or without this call. */
MotioninterpStatus mip_field_ring_init(MipFieldRing *ring, const MipFrameStore *sources,
                                       const MipPass *passes, const MipMotionSettings *search);
void mip_field_ring_free(MipFieldRing *ring);

void mip_field_ring_reset(MipFieldRing *ring);

/* Queues what is still to do for the request's fields. */
void mip_field_ring_prepare(MipFieldRing *ring, const MipFillRequest *request);

/* Of a prepared field. */
uint8_t *mip_field_ring_sheet(const MipFieldRing *ring, MipFieldPlace field);

/* Of the prepared pair that ends with a field. What is queued on the compute stream from now on sees it. */
const MipPairAnalysis *mip_field_ring_follow(const MipFieldRing *ring, MipFieldPlace later);

#endif

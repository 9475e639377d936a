/* Makes a whole frame of one field: its own rows stay, and the others are estimated along the motion from the
 * fields around it. It knows nothing of timestamps or cadences. All calls run inside mip_enter(). */
#ifndef MIP_DEINTERLACE_FILLER_FILLER_H
#define MIP_DEINTERLACE_FILLER_FILLER_H

#include "window/window.h"

enum { MIP_FIELD_RADIUS = 2, MIP_NEAR_FIELDS = 2 * MIP_FIELD_RADIUS + 1 };

/* Every second row of each plane of a stored frame. */
typedef struct MipFieldPlace {
    int slot;       /* MIP_NO_SLOT if the field may not be used: beyond an end, a gap or a forced cut */
    int parity;     /* 0 for the even rows */
    int64_t number; /* grows by one from field to field, and names the same samples until the next reset */
    bool continues; /* the caller forbids a cut between the field before and this one */
} MipFieldPlace;

/* In the order of time, with alternating parities. The middle one is filled, and those that may be used stand
 * around it without a hole. The result depends on these fields alone. */
typedef struct MipFillRequest {
    MipFieldPlace fields[MIP_NEAR_FIELDS];
} MipFillRequest;

typedef struct MipFiller MipFiller;

/* `sources` holds the woven frames, needs no pyramid, and outlives the filler. NULL comes with a failure. */
MotioninterpStatus mip_filler_create(const MipFrameStore *sources, MotioninterpPreset preset,
                                     MipFiller **filler);
/* Accepts NULL. */
void mip_filler_destroy(MipFiller *filler);

/* Forgets what it knows of numbered fields. */
void mip_filler_reset(MipFiller *filler);

/* Starts the analysis of a request that is to come within the next four, so that on CUDA it overlaps the
 * fills before it. It changes no result. */
void mip_filler_foresee(MipFiller *filler, const MipFillRequest *request);

/* Writes the frame on the compute stream. Requests are fastest in the order of their numbers. */
void mip_filler_fill(MipFiller *filler, const MipFillRequest *request, MipPictureView picture);

#endif

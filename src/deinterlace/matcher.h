/* Runs the passes of field matching on stored frames: it gathers the evidence, and weaves. All calls run
 * inside mip_enter(). */
#ifndef MIP_DEINTERLACE_MATCHER_H
#define MIP_DEINTERLACE_MATCHER_H

#include "deinterlace/dsp.h"
#include "deinterlace/filler/filler.h"

typedef struct MipMatcherSlot {
    MipSurface sketches[2]; /* by parity */
    MipFence measured;
} MipMatcherSlot;

typedef struct MipFieldMatcher {
    const MipFrameStore *frames;
    MipMatcherSlot *slots;
    MipFieldEvidence *evidence; /* the latest */
    MipSurface combed, mask;
    MipBuffer memory, fetched; /* the second has the evidence of each slot */
    MipPass passes[MIP_MATCHER_PASS_COUNT];
} MipFieldMatcher;

/* `matcher` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_matcher_init(MipFieldMatcher *matcher, const MipFrameStore *frames);
void mip_matcher_free(MipFieldMatcher *matcher);

/* Starts on a frame that has just been loaded. Without the one before, `earlier` is MIP_NO_SLOT, and there
 * will be no evidence. */
void mip_matcher_measure(const MipFieldMatcher *matcher, int earlier, int later);

/* Waits for the GPU. */
MipFieldEvidence mip_matcher_evidence(const MipFieldMatcher *matcher, int later);

/* Writes the request's middle field and the next one. The evidence of their frames has been read. With
 * `around_video` the picture holds the filled middle field, which stays where video lies over the film. */
void mip_matcher_weave(const MipFieldMatcher *matcher, const MipFillRequest *request, bool around_video,
                       MipPictureView picture);

#endif

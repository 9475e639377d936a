/* Learned compensation. Compensation draws a draft; the refiner looks for strays, lists each cell's leads and
 * has a network mix the draft with their samples. All calls run inside mip_enter(), on the compute stream. */
#ifndef MIP_INTERPOLATE_REFINER_REFINER_H
#define MIP_INTERPOLATE_REFINER_REFINER_H

#include "interpolate/refiner/chooser.h"
#include "motion/plan.h"

/* What the search for strays leaves of a pair. */
typedef struct MipSearchedPair {
    uint64_t serial; /* of its analysis; 0 if there is none yet */
    uint64_t used;   /* when, by MipRefiner.draws */
    MipSurface marked[2];
    MipStray *strays;
} MipSearchedPair;

typedef struct MipRefiner {
    const MipFrameStore *frames;
    MipGrid grid, window_grid;
    MipFrame draft;
    MipSurface draft_luma; /* its first plane, where that is so in stored frames */

    MipSearchedPair *searched; /* the pairs that were drawn last */
    int searched_count;
    uint64_t draws;

    /* For one search at a time. */
    MipSurface tints[4][MIP_TINTS];
    MipShortVector *found;

    /* Of the latest draw. */
    MipLeads leads;
    MipEvidenceArgs evidence;

    MipBuffer memory;
    MipPass passes[MIP_REFINER_PASS_COUNT];
    MipChooser chooser;
} MipRefiner;

/* Draws may go back and forth among `pairs` pairs, and none is searched twice. `refiner` is zeroed. Free it
 * whatever the result, or without this call. */
MotioninterpStatus mip_refiner_init(MipRefiner *refiner, const MipFrameStore *frames,
                                    const MipMotionPlan *motion, int pairs);
void mip_refiner_free(MipRefiner *refiner);

typedef struct MipRefineRequest {
    const MipDrawArgs *draw; /* as for compensation, with windows of MIP_MAX_OVERLAP as its first set */
    const MipStoredFrame *frames[4];
    MipField motion;
    MipAdjacent adjacent[2];
    MipForeground foreground;
    int t;
    uint64_t serial; /* of the pair's analysis */
} MipRefineRequest;

/* Queues the picture, once the draft and its luma have been queued. */
void mip_refine(MipRefiner *refiner, const MipRefineRequest *request);

#endif

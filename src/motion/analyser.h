/* The analysis of pairs of stored frames, for any job: it ends at their fields and facts. Several pairs run
 * at once on the strands, beside the job's compute stream, and the side stream follows them all. It knows
 * nothing of timestamps. All calls run inside mip_enter(); driver failures show in mip_leave(). */
#ifndef MIP_MOTION_ANALYSER_H
#define MIP_MOTION_ANALYSER_H

#include "motion/plan.h"
#include "window/window.h"

/* Of the pair that ends with a slot's frame. All but the verdict lie where the backend computes. */
typedef struct MipPairAnalysis {
    MipPairFacts *facts;
    MipField fields[MIP_KEPT_COUNT];
    bool *verdict;   /* in pinned memory */
    uint64_t serial; /* counts all analyses from 1, in the order in which they are queued */
    MipFence done;
    MipSequence usual; /* with the slot before it in the ring, that one having been analysed */
} MipPairAnalysis;

/* A job's own passes for each pair, which follow the analysis and count as part of it. Those of
 * several pairs may run at once. The rules of a MipSchedule hold, and the first call comes within
 * mip_analyser_init(). */
typedef struct MipPairSequel {
    void (*schedule)(const void *owner, MipPair pair, MipStream stream); /* may be NULL */
    const void *owner;
} MipPairSequel;

/* For one analysis at a time. */
typedef struct MipWorkspace {
    uint8_t *relit[MIP_MAX_PYRAMID];
    MipMotion *fields[2];
    MipMoments *moments;
    MipVote *votes;
} MipWorkspace;

typedef struct MipAnalyser {
    const MipMotionPlan *plan;
    const MipFrameStore *frames;
    int ring_slots;
    MipPairSequel sequel;
    MipPairAnalysis *pairs; /* for each slot of the store */
    uint64_t latest_serial;
    bool uses_strands; /* else pairs run one after the other, in the first workspace */
    MipWorkspace workspaces[MIP_STRANDS];

    MipBuffer memory, verdicts;
    MipPass passes[MIP_MOTION_PASS_COUNT];
} MipAnalyser;

/* `frames` has the plan's pyramid, and both outlive the analyser. Any two slots can be a pair; those that
 * follow each other round the first `ring_slots` are the fastest. `analyser` is zeroed, and must not move
 * afterwards. Free it whatever the result, or without this call. */
MotioninterpStatus mip_analyser_init(MipAnalyser *analyser, const MipMotionPlan *plan,
                                     const MipFrameStore *frames, int ring_slots, MipPairSequel sequel);
void mip_analyser_free(MipAnalyser *analyser);

/* Queues the pair's motion estimation and cut detection. */
void mip_analyse(MipAnalyser *analyser, MipPair pair);

/* The verdict on an analysed pair, its hint included. Waits for that analysis only. */
bool mip_analyser_is_cut(const MipAnalyser *analyser, MipPair pair);

/* The two, for a window. */
MipPairHooks mip_analyser_hooks(MipAnalyser *analyser);

/* What is queued on the compute stream from now on sees the results of this pair, and of all analysed before.
 */
void mip_analyser_follow(const MipAnalyser *analyser, MipPair pair);

/* Copies an analysed pair's finest field to host memory, as in MotioninterpMotionField. Waits for the GPU. */
void mip_analyser_read_field(const MipAnalyser *analyser, MipPair pair, bool backward,
                             MotioninterpBlockMotion *blocks);

#endif

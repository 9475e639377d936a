/* The source frames in the engine's slots: which are kept, which pairs are analysed, and which of them make
 * the next output frame. Every rule looks at a few neighbouring frames only, so that a range gives the same
 * frames wherever pushing began. Calls that reach the engine run inside mip_enter(). */
#ifndef MIP_INTERPOLATE_TIMELINE_H
#define MIP_INTERPOLATE_TIMELINE_H

#include "interpolate/clock.h"
#include "interpolate/engine.h"

enum {
    MIP_MAX_REPEATS = 3,
    /* The drawn pair, its neighbours, a spare, and repeats whose fate is open. */
    MIP_MAX_SLOTS = 2 + 2 * MIP_MAX_NEIGHBOURS + 1 + MIP_MAX_REPEATS,
};

typedef struct MipStamp {
    MipTime time;
    int64_t timestamp;
    uint64_t tag;
} MipStamp;

typedef struct MipSource {
    MipStamp stamp;
    MipTime interval; /* since the frame pushed before it, kept or not; 0 for the first */
    MipPair pair;     /* that ends with this frame: `later` is its slot */
    bool starts_run;  /* the first frame, or one after a gap: it has no pair */
    bool analysed;
    bool reported;
    int dropped_count; /* repeats left out just before it */
    MipStamp dropped[MIP_MAX_REPEATS];
} MipSource;

/* What a reset forgets. */
typedef struct MipStream {
    MipSource sources[MIP_MAX_SLOTS]; /* oldest first */
    int count;
    int kept;           /* the sources beyond these are repeats that may yet be dropped */
    bool still;         /* the latest frame belongs to a run of repeats that is too long to drop */
    int pairs_owed;     /* coming pairs that are neighbours of a wanted one */
    int64_t first, end; /* the range of output frames */
    int64_t next;
    bool has_origin;
    bool flushed;
    int64_t source_end; /* once flushed: the output frames of the whole source */
} MipStream;

typedef struct MipTimeline {
    MipEngine *engine;
    MipClock clock;
    MipReach reach;
    int slots;
    bool dedupe;
    MotioninterpDecisionCallback on_decision;
    void *decision_opaque;
    MipStream stream;
} MipTimeline;

/* How to make an output frame: draw `draw` if its kind is MOTIONINTERP_FRAME_INTERPOLATED, which here
 * includes cuts, and else copy the slot draw.pair.earlier. */
typedef struct MipOutput {
    MotioninterpFrameInfo info;
    MipDraw draw;
    uint64_t later_tag;
} MipOutput;

/* For checked options. The engine is made afterwards, with `slots` ring slots. */
MipTimeline mip_timeline_make(const MotioninterpInterpolatorOptions *options);

void mip_timeline_reset(MipTimeline *timeline);

/* Resets, sets the range and fills in its results. */
MotioninterpStatus mip_timeline_seek(MipTimeline *timeline, MotioninterpRange *range,
                                     MotioninterpMessage *error);

/* Returns OK, AGAIN, or an error with nothing changed. */
MotioninterpStatus mip_timeline_push(MipTimeline *timeline, const MotioninterpPicture *picture,
                                     int64_t timestamp, const MotioninterpFrameHints *hints,
                                     MotioninterpMessage *error);

void mip_timeline_flush(MipTimeline *timeline);

/* Plans the next frame and counts it as delivered. Returns OK, AGAIN or END. */
MotioninterpStatus mip_timeline_pull(MipTimeline *timeline, MipOutput *output);

#endif

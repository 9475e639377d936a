/* What is known of the latest source frames, by their number since the last reset. It outlasts their
 * pictures, which the window keeps. */
#ifndef MIP_DEINTERLACE_REEL_H
#define MIP_DEINTERLACE_REEL_H

#include "deinterlace/plan.h"
#include "kernels/deinterlace/evidence.h"

/* A field's part in the cadence. */
typedef struct MipRole {
    MotioninterpPulldown pulldown;
    int length;     /* of the picture that begins with it, in fields; 0 if it continues one */
    int lag;        /* by how many half fields it comes later than the even time of its film frame */
    bool is_new;    /* it may differ from the field before */
    bool has_video; /* laid over its film frame */
} MipRole;

typedef struct MipVerdict {
    int first_parity;
    bool is_still;
    MipRole roles[2]; /* in the order of time */
} MipVerdict;

typedef struct MipWovenFrame {
    MipStamp stamp;
    MipTime field_duration;    /* final once the next frame is in */
    MipFieldEvidence evidence; /* from the frame before and this one */
    MipVerdict verdict;        /* video in the hinted order, until the cadence is judged */
    int slot;
    MotioninterpCut cut;
    int fields;        /* 2, or 3 for the long frames of soft telecine */
    int hinted_parity; /* of its earlier field */
    bool has_hint;
    bool follows_gap;    /* the first frame too */
    bool is_progressive; /* final once the next frame is in */
} MipWovenFrame;

/* Verdicts look both ways, and the caller may push one more than is needed. */
enum { MIP_REEL_FRAMES = 2 * MIP_CADENCE_RADIUS + MIP_SCHEDULE_AHEAD + 3 };

typedef struct MipReel {
    const MipDeinterlacePlan *plan;
    const MipClock *clock;
    MipWovenFrame *frames; /* a ring */
    int64_t count;
} MipReel;

/* NULL for a frame that has not been pushed. */
MipWovenFrame *mip_reel_frame(const MipReel *reel, int64_t number);

void mip_reel_add(MipReel *reel, const MipSource *source, const MotioninterpFrameHints *hints);

/* Whether a frame and the one before are both there, both interlaced, and follow each other in time. */
bool mip_reel_continues(const MipReel *reel, int64_t number);

/* For a progressive frame. */
bool mip_reel_is_soft_telecine(const MipReel *reel, int64_t number);

#endif

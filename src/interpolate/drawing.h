/* Drawing a frame between two stored ones: the memory and the order of passes, the same for every backend. It
 * knows nothing of timestamps. All calls run inside mip_enter(); driver failures show in mip_leave(). */
#ifndef MIP_INTERPOLATE_DRAWING_H
#define MIP_INTERPOLATE_DRAWING_H

#include "interpolate/backend.h"
#include "interpolate/plan.h"
#include "interpolate/refiner/refiner.h"
#include "motion/analyser.h"

enum { MIP_SPAN_ONE = 1 << MIP_SPAN_BITS }; /* the duration of the pair being drawn */

/* An analysed pair next to the drawn one. The drawing itself stops at cuts. */
typedef struct MipAdjacentPair {
    MipPair pair;
    int span; /* its duration, clamped to 1..65535 */
} MipAdjacentPair;

typedef struct MipDrawRequest {
    MipPair pair;
    int t;             /* 0..MIP_T_ONE */
    bool later_at_cut; /* which frame to show if the pair is a cut */
    /* Nearest first; as many as the reach, but for the ends of the stream and gaps. */
    MipAdjacentPair before[MIP_MAX_ADJACENT], after[MIP_MAX_ADJACENT];
    int before_count, after_count;
} MipDrawRequest;

/* What is worked out for a draw before compensation. A GPU fills one while it draws from another. */
typedef struct MipDrawSpace {
    MipForeground claiming; /* only the members that hold for one draw */
    /* The serials of the analyses that those were made from. They serve every time in the pair. */
    uint64_t claimed_from[MIP_SEEN_FRAMES - 1];
    MipProjection projections[MIP_MAX_PROJECTIONS];
    uint32_t *objects;
    MipOuterFrames *outer;
    uint32_t *units_taken;
    MipFence filled, used;
} MipDrawSpace;

enum { MIP_DRAW_SPACES = 2 };

typedef struct MipDrawing {
    const MipInterpolatePlan *plan;
    MipFrameStore *frames;
    const MipAnalyser *analyser;
    MipForeground *foregrounds; /* of the pair that ends with each slot */

    MipDrawSpace spaces[MIP_DRAW_SPACES];
    int space_count, next_space;
    MipGrain *grain;

    MipBuffer memory;
    MipPass passes[MIP_INTERPOLATE_PASS_COUNT];
    const MipInterpolateBackend *backend;
    void *backend_state;

    /* If the plan refines. */
    MipRefiner refiner;
    void *luma_backend_state; /* for the draft's luma, where that is a plane of its own */
} MipDrawing;

/* The analyser is made afterwards, with mip_foreground_sequel(). `drawing` is zeroed. Free it whatever the
 * result, or without this call. */
MotioninterpStatus mip_drawing_init(MipDrawing *drawing, const MipInterpolatePlan *plan,
                                    MipFrameStore *frames, const MipAnalyser *analyser);
void mip_drawing_free(MipDrawing *drawing);

/* Queues the frame. It needs no verdict on the host: queue it first, then ask. */
void mip_draw(MipDrawing *drawing, const MipDrawRequest *request, const MotioninterpPicture *picture);

/* The same, into memory in which the backend computes. */
void mip_draw_into(MipDrawing *drawing, const MipDrawRequest *request, MipPictureView picture);

#endif

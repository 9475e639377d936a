/* Frames in numbered slots, where the backend computes: storing them with their pyramids, comparing them and
 * writing them out. Frames come and go on the compute stream, and are analysed beside it. Pictures
 * have been checked. All calls run inside mip_enter(); driver failures show in mip_leave(). */
#ifndef MIP_WINDOW_FRAMES_H
#define MIP_WINDOW_FRAMES_H

#include "core/order.h"
#include "core/staging.h"
#include "window/dsp.h"

/* The levels of luma that a frame is stored with. Without any, it still has its luma at full size, but is not
 * measured or premultiplied. */
typedef struct MipPyramid {
    int level_count;
    MipVector sizes[MIP_MAX_PYRAMID];
    int first_soft_level; /* see MipHalveArgs */
} MipPyramid;

typedef struct MipStoredFrame {
    MipFrame frame;
    MipFrame mixable; /* what to compensate from: `frame`, or with alpha its premultiplied form (alpha.h) */
    MipSurface luma[MIP_MAX_PYRAMID]; /* level 0 is the frame's first plane if that is opaque 8-bit luma */
    MipFrameFacts *facts;
    MipSequence preparation; /* makes the three from the frame */
    MipFence prepared;       /* follows that, if it runs on the slot's strand */
    MipFence released;       /* follows the side stream's last use of the slot */
} MipStoredFrame;

typedef struct MipFrameStore {
    MotioninterpContext *context;
    MipShape shape;
    MipSampling sampling;
    MipPyramid pyramid;
    MipStoredFrame *slots;
    int slot_count;
    MipComparison *comparison; /* the latest */
    /* A job may set this if its compute stream reads no more than `frame` until it has followed an analysis.
     */
    bool prepares_on_strands;

    MipBuffer memory, fetched_comparison;
    MipPass passes[MIP_FRAME_PASS_COUNT];
    MipStaging input, output;
    MipFence loaded;
} MipFrameStore;

/* `store` is zeroed, and must not move afterwards. Free it whatever the result, or without this call. */
MotioninterpStatus mip_frames_init(MipFrameStore *store, MotioninterpContext *context, MipShape shape,
                                   const MipPyramid *pyramid, int slot_count);
void mip_frames_free(MipFrameStore *store);

/* Overwrites the slot. What is queued on the compute or side stream from now on sees the new frame. */
void mip_frames_load(MipFrameStore *store, int slot, const MotioninterpPicture *picture);

/* Prepares a slot on its strand, from a frame that the compute stream writes. The side stream follows. */
void mip_frames_prepare_on_strand(const MipFrameStore *store, int slot);

/* Neighbouring slots have different strands. */
static inline __attribute__((unused)) int mip_slot_strand(int slot)
{
    return slot % MIP_STRANDS;
}

/* Returns the later slot's strand. What is queued there from now on sees both frames, and waits for what has
 * been handed over. */
MipStream mip_frames_open_strand(const MipFrameStore *store, int earlier, int later);

/* Call it after queueing what reads the slot on the side stream, so that the next load waits for that. */
void mip_frames_release(const MipFrameStore *store, int slot);

/* What is queued on the side stream from now on waits for all that is on the compute stream. */
void mip_frames_hand_over(const MipFrameStore *store);

/* Leaves the change of luma in `comparison`. A MipSchedule may call it. */
void mip_frames_compare(const MipFrameStore *store, int earlier, int later, MipStream stream);

/* How a frame differs from an earlier one. The sizes are those of the component that changes most. */
typedef struct MipDifference {
    bool slight; /* no more than a codec's noise */
    bool slight_in_luma;
    bool creeps;      /* slight, but it looks like very slow motion */
    int spread, peak; /* the mean and the greatest change of a cell, in 1/256 level */
} MipDifference;

/* `tolerance` scales what is slight, from MIP_USUAL_TOLERANCE. Waits for the GPU. */
MipDifference mip_frames_difference(const MipFrameStore *store, int earlier, int later, int tolerance);

/* Whether a frame is the first to show a drawn figure in its place, or the last (drawings.h). */
typedef enum MipPose { MIP_POSE_NONE, MIP_POSE_BEGINS, MIP_POSE_ENDS } MipPose;

/* Waits for the GPU. */
MipPose mip_frames_pose(const MipFrameStore *store, int before, int frame, int after);

/* A caller's picture on its way out. Write `view` on the compute stream between opening and delivering. */
typedef struct MipFrameOutput {
    MipPictureView view;
    MipRegion destination, staged;
} MipFrameOutput;

MipFrameOutput mip_frames_open_output(MipFrameStore *store, const MotioninterpPicture *picture);
void mip_frames_deliver(MipFrameStore *store, const MipFrameOutput *output);

typedef struct MipBlend {
    int earlier, later; /* slots */
    int t;
    const bool *cut; /* where the backend computes; if it is true by then, `t_at_cut` counts. May be NULL. */
    int t_at_cut;
} MipBlend;

/* Writes the plain blend of two slots. */
void mip_frames_blend(const MipFrameStore *store, MipBlend blend, MipPictureView picture);

/* Writes out one slot as it was loaded. */
void mip_frames_copy(MipFrameStore *store, int slot, const MotioninterpPicture *picture);

/* Ends a picture that was drawn from `mixable` planes, between the frames and at the time of `blend`, whose
 * `cut` is not NULL. `cut_inset` lies in the same memory, and is the part that is held without a whole cut.
 * Without alpha it does nothing. */
void mip_frames_unpremultiply(const MipFrameStore *store, MipBlend blend, const MipRect *cut_inset,
                              MipPictureView picture);

/* A plane for a job's own use, laid out like a stored one of that size. */
MipSurface mip_carve_surface(MipCarver *carver, MipVector size, int sample_bytes);

/* Likewise a whole frame, and its planes as a picture to draw into. */
MipFrame mip_carve_frame(MipCarver *carver, const MipFrameStore *store);
MipPictureView mip_frame_view(MipFrame frame);

#endif

/* The picture side of the interpolator: it stores frames in numbered slots, analyses pairs of them and
 * draws new frames. It knows nothing of timestamps. All calls run inside mip_enter(); driver failures show
 * in mip_leave(). Options and pictures have been checked. */
#ifndef MIP_INTERPOLATE_ENGINE_H
#define MIP_INTERPOLATE_ENGINE_H

#include <motioninterp/interpolate.h>

#include "core/picture.h"

typedef struct MipEngine MipEngine;

enum {
    MIP_NO_SLOT = -1,
    MIP_T_ONE = 1024,       /* t = 1 */
    MIP_SPAN_ONE = 256,     /* the duration of the pair being drawn */
    MIP_MAX_NEIGHBOURS = 2, /* pairs on each side */
};

/* How many pairs around the drawn one can change its frames. */
typedef struct MipReach {
    int before;
    int after;
    int history; /* 1 if a pair's analysis uses the analysis of the pair before, else 0 */
} MipReach;

/* A pair goes by the slot of its later frame. */
typedef struct MipPair {
    int earlier, later;
    /* The pair that ends with `earlier` has been analysed. Where the reach has history, this must not
     * depend on where the caller began to push. What is used of that pair depends on its frames alone. */
    bool has_previous;
    MotioninterpCut hint;
} MipPair;

/* An analysed pair next to the drawn one. The engine itself stops at cuts. */
typedef struct MipNeighbour {
    MipPair pair;
    int span; /* its duration in 1/MIP_SPAN_ONE of the drawn pair's, clamped to 1..65535 */
} MipNeighbour;

typedef struct MipDraw {
    MipPair pair;
    int t;             /* 0..MIP_T_ONE */
    bool later_at_cut; /* which frame to show if the pair is a cut */
    /* Nearest first; as many as the reach, but for the ends of the stream and gaps. */
    MipNeighbour before[MIP_MAX_NEIGHBOURS], after[MIP_MAX_NEIGHBOURS];
    int before_count, after_count;
} MipDraw;

MipReach mip_engine_reach(const MotioninterpInterpolatorOptions *options);

/* Slots 0..ring_slots - 1 are for the stream: pairs in which `later` is the slot after `earlier`, round
 * the ring, are the fastest. Two more follow, for motioninterp_interpolator_between(). */
MotioninterpStatus mip_engine_create(MotioninterpContext *context,
                                     const MotioninterpInterpolatorOptions *options, int ring_slots,
                                     MipEngine **engine);
void mip_engine_destroy(MipEngine *engine);

/* Overwrites the slot's frame and the analysis of the pair that ended with it. */
void mip_engine_load(MipEngine *engine, int slot, const MotioninterpPicture *picture);

/* Writes out the slot's frame as it was loaded. */
void mip_engine_copy(MipEngine *engine, int slot, const MotioninterpPicture *picture);

/* Whether `later` shows the same as `earlier`, but for codec noise. Waits for the GPU. */
bool mip_engine_is_repeat(MipEngine *engine, int earlier, int later);

/* Queues the pair's motion estimation and cut detection. On CUDA it runs beside draws queued later. */
void mip_engine_analyse(MipEngine *engine, MipPair pair);

/* The verdict on an analysed pair, its hint included. Waits for that analysis only. */
bool mip_engine_is_cut(MipEngine *engine, MipPair pair);

/* Queues the frame. It needs no verdict on the host: queue it first, then ask. */
void mip_engine_draw(MipEngine *engine, const MipDraw *draw, const MotioninterpPicture *picture);

/* Fills in block_size, columns and rows; all 0 unless the mode is MOTIONINTERP_MI_MCI. */
void mip_engine_motion_grid(const MipEngine *engine, MotioninterpMotionField *field);

/* Fills in `blocks`, which is large enough, from an analysed pair. Waits for the GPU. */
void mip_engine_motion(MipEngine *engine, MipPair pair, const MotioninterpMotionField *field);

#endif

/* Bringing the caller's pictures and arrays to where the backend computes, and back. All of it runs
 * inside mip_enter(), and driver failures show in mip_leave(). */
#ifndef MIP_CORE_STAGING_H
#define MIP_CORE_STAGING_H

#include "core/picture.h"

/* Until its latest copy has finished. */
void mip_region_wait_if_pinned(MotioninterpContext *context, const MipRegion *region);

/* Copies between regions of one size in any memory, in the order of the compute stream. Ordinary host
 * memory is finished with on return. */
void mip_region_copy(MotioninterpContext *context, const MipRegion *destination, const MipRegion *source);

/* On CUDA, kernels see planes whose addresses and strides are multiples of this. */
enum { MIP_VIEW_ALIGNMENT = 16 };

/* The gate for one input or one output of a job. On the CPU the view is the caller's memory, at any
 * alignment. On CUDA it is the caller's device memory if that is aligned; anything else goes through two
 * device buffers in turn, on a copy stream, so that the next frame travels while kernels run. A view is
 * for the compute stream, until the gate's next use. Bytes beyond a row's end are not the job's. */
typedef struct MipStaging {
    MotioninterpContext *context;
    MipBuffer buffers[2];
    struct CUevent_st *reusable[2]; /* follows the last use of each buffer */
    struct CUevent_st *ready;
    int turn;
} MipStaging;

/* `largest` gives the planes' sizes; later regions may be smaller. */
MotioninterpStatus mip_staging_init(MipStaging *staging, MotioninterpContext *context, MipRegion largest);

/* Accepts a zeroed or half-made gate. */
void mip_staging_free(MipStaging *staging);

/* An input: returns the view to read. */
MipRegion mip_staging_read(MipStaging *staging, const MipRegion *source);

/* An output: returns the view to write. Once the passes are queued, hand it to mip_staging_deliver(). */
MipRegion mip_staging_write(MipStaging *staging, const MipRegion *destination);
void mip_staging_deliver(MipStaging *staging, const MipRegion *destination, const MipRegion *view);

#endif

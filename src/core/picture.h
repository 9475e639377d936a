/* Checking the caller's pictures, and seeing them as rows of bytes. */
#ifndef MIP_CORE_PICTURE_H
#define MIP_CORE_PICTURE_H

#include <motioninterp/picture.h>

#include "core/format.h"
#include "core/memory.h"
#include "kernels/common/portable.h"

typedef struct MipShape {
    uint32_t format, depth, width, height;
} MipShape;

/* Up to four rectangles of bytes in one kind of memory: a picture, or any array as a single row. */
typedef struct MipRegion {
    MotioninterpMemory memory;
    struct MotioninterpAllocation *allocation; /* required for pinned memory */
    int plane_count;
    MipPlane planes[MOTIONINTERP_MAX_PLANES];
    size_t row_bytes[MOTIONINTERP_MAX_PLANES];
    int rows[MOTIONINTERP_MAX_PLANES];
} MipRegion;

struct MotioninterpAllocation {
    MotioninterpContext *context;
    MipBuffer buffer;
    MotioninterpMemory memory;
    struct CUevent_st *copied; /* pinned memory on CUDA: follows its latest copy */
};

/* Checks format, depth and size, and turns a depth of 0 into 8. `what` opens the message. */
MotioninterpStatus mip_shape_check(MotioninterpContext *context, const char *what, MipShape *shape);

/* Checks the caller's picture completely and gives a copy with depth and strides filled in. With a
 * `shape`, a picture of another one is MOTIONINTERP_ERR_FORMAT. `what` opens the message. */
MotioninterpStatus mip_picture_import(MotioninterpContext *context, const char *what,
                                      const MotioninterpPicture *theirs, const MipShape *shape,
                                      MotioninterpPicture *ours);

MipShape mip_picture_shape(const MotioninterpPicture *picture);

/* The planes of a checked shape, without addresses. */
MipRegion mip_shape_region(MipShape shape);

/* The planes of an imported picture. */
MipRegion mip_picture_region(const MotioninterpPicture *picture);

/* An array as a region of one row. */
MipRegion mip_array_region(void *data, size_t size, MotioninterpMemory memory);

/* Lays the region's planes out from `base` with aligned rows, and returns the bytes they take. With a
 * NULL `base` it only measures. */
size_t mip_region_lay_out(MipRegion *region, uint8_t *base);

#endif

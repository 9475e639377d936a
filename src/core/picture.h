/* Checking the caller's pictures, and seeing them as rows of bytes. */
#ifndef MIP_CORE_PICTURE_H
#define MIP_CORE_PICTURE_H

#include <motioninterp/picture.h>

#include "base/region.h"
#include "core/memory.h"

struct MotioninterpAllocation {
    MotioninterpContext *context;
    MipBuffer buffer;
    MotioninterpMemory memory;
    struct CUevent_st *copied; /* pinned memory on CUDA: follows its latest copy */
};

/* mip_shape_validate(), with the failure recorded in the context. */
MotioninterpStatus mip_shape_check(MotioninterpContext *context, const char *what, MipShape *shape);

/* Checks the caller's picture completely and gives a copy with depth and strides filled in. With a
 * `shape`, a picture of another one is MOTIONINTERP_ERR_FORMAT. `what` opens the message. */
MotioninterpStatus mip_picture_import(MotioninterpContext *context, const char *what,
                                      const MotioninterpPicture *theirs, const MipShape *shape,
                                      MotioninterpPicture *ours);

MipShape mip_picture_shape(const MotioninterpPicture *picture);

/* What a call is to its stream that only launches kernels from one imported picture to another. */
MipStreamWork mip_work_between(const MotioninterpPicture *a, const MotioninterpPicture *b);

/* The planes of an imported picture. */
MipRegion mip_picture_region(const MotioninterpPicture *picture);

#endif

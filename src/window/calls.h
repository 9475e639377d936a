/* The arguments of push, pull and seek, which are the same for every job on a stream. Inside mip_enter(). */
#ifndef MIP_WINDOW_CALLS_H
#define MIP_WINDOW_CALLS_H

#include <motioninterp/stream.h>

#include "core/picture.h"

typedef struct MipPushed {
    MotioninterpPicture picture;
    MotioninterpFrameHints hints;
} MipPushed;

/* `hints` may be NULL. */
MotioninterpStatus mip_import_pushed(MotioninterpContext *context, const MipShape *shape,
                                     const MotioninterpPicture *picture, const MotioninterpFrameHints *hints,
                                     MipPushed *pushed);

/* Where a pull delivers to. */
typedef struct MipTarget {
    MotioninterpPicture picture;
    MotioninterpFrameInfo *info; /* the caller's; may be NULL */
} MipTarget;

MotioninterpStatus mip_import_target(MotioninterpContext *context, const MipShape *shape,
                                     const MotioninterpPicture *picture, MotioninterpFrameInfo *info,
                                     MipTarget *target);

/* A target without a picture. */
MotioninterpStatus mip_import_info(MotioninterpContext *context, MotioninterpFrameInfo *info,
                                   MipTarget *target);

/* Does nothing if the caller did not ask. */
void mip_write_info(const MipTarget *target, MotioninterpFrameInfo info);

/* Refuses a negative `first` or `count`. */
MotioninterpStatus mip_import_range(MotioninterpContext *context, const MotioninterpRange *theirs,
                                    MotioninterpRange *ours);
void mip_write_range(MotioninterpRange *theirs, MotioninterpRange ours);

/* The answer of a latency call. */
MotioninterpStatus mip_write_latency(MotioninterpContext *context, uint32_t *theirs, int frames);

#endif

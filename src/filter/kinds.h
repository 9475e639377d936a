/* The stream jobs as a table. A handle has the type of its job. */
#ifndef MIP_FILTER_KINDS_H
#define MIP_FILTER_KINDS_H

#include <motioninterp/filter.h>

#include "core/options.h"

typedef struct MipFilterKind {
    const MipOptionTable *options;
    MotioninterpStatus (*check)(const char *settings, MotioninterpMessage *error);
    /* For checked settings. It changes `timing` from the source's clock to that of the output. */
    MotioninterpStatus (*create)(MotioninterpContext *context, const MotioninterpFilterOptions *options,
                                 void **job, MotioninterpFilterTiming *timing);
    void (*destroy)(void *job);
    MotioninterpStatus (*push)(void *job, const MotioninterpPicture *picture, int64_t timestamp,
                               const MotioninterpFrameHints *hints);
    MotioninterpStatus (*pull)(void *job, const MotioninterpPicture *picture, MotioninterpFrameInfo *info);
    MotioninterpStatus (*latency)(void *job, uint32_t *frames);
    MotioninterpStatus (*flush)(void *job);
    MotioninterpStatus (*reset)(void *job);
    MotioninterpStatus (*seek)(void *job, MotioninterpRange *range);
    /* For a job whose clock depends on what it finds in the frames; else NULL. */
    MotioninterpStatus (*update_timing)(void *job, MotioninterpFilterTiming *timing);
} MipFilterKind;

/* NULL, with a message, if there is no such kind. */
const MipFilterKind *mip_filter_kind(uint32_t kind, MotioninterpMessage *error);

#endif

/* The passes of the block search, which each backend runs on buffers in its own memory. */
#ifndef MIP_SEARCH_BACKEND_H
#define MIP_SEARCH_BACKEND_H

#include "core/memory.h"
#include "kernels/search/intra.h"
#include "kernels/search/motion.h"
#include "kernels/search/skip.h"

/* All of it runs inside mip_enter(). */
typedef struct MipSearchBackend {
    /* `*state` is one block for mip_free(), or stays NULL. */
    MotioninterpStatus (*create)(MotioninterpContext *context, void **state);
    void (*prepare)(const void *state, const MipSearchPrepareArgs *args);
    void (*motion)(const void *state, const MipSearchMotionArgs *args);
    void (*skip)(const void *state, const MipSkipArgs *args);
    void (*intra)(const void *state, const MipIntraArgs *args);
} MipSearchBackend;

extern const MipSearchBackend mip_search_cpu, mip_search_cuda;

#endif

/* The passes of the block search, which each backend runs on buffers in its own memory. */
#ifndef MIP_SEARCH_BACKEND_H
#define MIP_SEARCH_BACKEND_H

#include "core/context.h"
#include "kernels/search/intra.h"
#include "kernels/search/motion.h"
#include "kernels/search/skip.h"

/* The first member of a backend's state, which is one block from mip_alloc(). */
typedef struct MipSearchBackend MipSearchBackend;
struct MipSearchBackend {
    void (*prepare)(const MipSearchBackend *backend, const MipPrepareArgs *args);
    void (*motion)(const MipSearchBackend *backend, const MipMotionArgs *args);
    void (*skip)(const MipSearchBackend *backend, const MipSkipArgs *args);
    void (*intra)(const MipSearchBackend *backend, const MipIntraArgs *args);
};

/* NULL if memory ran out. Inside mip_enter(). */
MipSearchBackend *mip_search_cpu_create(MotioninterpContext *context);
MipSearchBackend *mip_search_cuda_create(MotioninterpContext *context);

#endif

/* What a backend does for a demosaic. All of it runs inside mip_enter(). */
#ifndef MIP_DEMOSAIC_BACKEND_H
#define MIP_DEMOSAIC_BACKEND_H

#include "demosaic/plan.h"

typedef struct MipDemosaicBackend {
    /* `*state` is one block for mip_free(), or stays NULL. */
    MotioninterpStatus (*create)(MotioninterpContext *context, const MipDemosaicPlan *plan, void **state);
    /* The planes in `args` are where the backend computes. */
    void (*run)(void *state, const MipDemosaicArgs *args);
} MipDemosaicBackend;

extern const MipDemosaicBackend mip_demosaic_cpu, mip_demosaic_cuda;

#endif

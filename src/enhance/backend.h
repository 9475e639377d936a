/* The enhancer's pass over a picture, on either backend. All of it runs inside mip_enter(). */
#ifndef MIP_ENHANCE_BACKEND_H
#define MIP_ENHANCE_BACKEND_H

#include "enhance/dsp.h"
#include "enhance/plan.h"

typedef struct MipEnhanceBackend {
    MotioninterpContext *context;
    /* The pictures and the curve in `args` are where the backend computes. */
    void (*run)(const struct MipEnhanceBackend *backend, const MipEnhanceArgs *args);
    MipEnhanceBand band; /* on the CPU */
    MipLaunch launch;    /* on CUDA */
} MipEnhanceBackend;

MipEnhanceBackend mip_enhance_cpu(MotioninterpContext *context);
MipEnhanceBackend mip_enhance_cuda(MotioninterpContext *context, const MipEnhancePlan *plan);

#endif

/* What a backend does for a scorer: it turns pairs of luma planes into integer sums. All of it runs
 * inside mip_enter(). */
#ifndef MIP_ADM_BACKEND_H
#define MIP_ADM_BACKEND_H

#include "adm/plan.h"

typedef struct MipAdmBackend {
    /* `plan` outlives the state. Up to `slots` pairs can be started and not yet finished. */
    MotioninterpStatus (*create)(MotioninterpContext *context, const MipAdmPlan *plan, int slots,
                                 void **state);

    /* Also after a failed create(), if that has set the state. */
    void (*destroy)(void *state);

    /* Whatever reads the planes is done, or queued on the compute stream, on return. */
    void (*start)(void *state, int slot, const MipPlane luma[MIP_ADM_PICTURES]);

    /* Waits for the slot's pair. The sums are valid unless the driver has failed. */
    const MipAdmPairSums *(*finish)(void *state, int slot);
} MipAdmBackend;

extern const MipAdmBackend mip_adm_cpu, mip_adm_cuda;

/* motioninterp_adm_score() without the pooling, which hides most slips in the sums' low bits. */
MotioninterpStatus mip_adm_measure(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                   const MotioninterpPicture *distorted, MipAdmPairSums *sums);

#endif

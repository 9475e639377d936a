/* Creating and destroying a job, the same for all of them. */
#ifndef MIP_CORE_JOB_H
#define MIP_CORE_JOB_H

#include "core/memory.h"

/* The first member of every job. */
typedef struct MipJob {
    MotioninterpContext *context;
} MipJob;

/* Both functions run inside mip_enter(), and must queue nothing on the compute stream. */
typedef struct MipJobType {
    const char *name; /* for messages */
    size_t size;
    /* Checks the caller's options and takes all that the job needs. `job` is zeroed but for its MipJob. */
    MotioninterpStatus (*init)(void *job, const void *options);
    /* Also after a failed init(). */
    void (*release)(void *job);
} MipJobType;

/* The whole of a public create function. `place` is its pointer to the handle, which is NULL on failure. */
MotioninterpStatus mip_job_create(const MipJobType *type, MotioninterpContext *context, const void *options,
                                  void *place);

/* The whole of a public destroy function. */
void mip_job_destroy(const MipJobType *type, void *job);

#endif

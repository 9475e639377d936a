/* The context as the jobs see it: errors, memory, threads, and the bracket around every public call. */
#ifndef MIP_CORE_CONTEXT_H
#define MIP_CORE_CONTEXT_H

#include <motioninterp/context.h>

#include "base/abi.h"
#include "base/pool.h"

struct MotioninterpContext {
    struct MipCuda *cuda; /* NULL on the CPU backend */
    MipPool *pool;
    MotioninterpCpuLevel cpu_level;

    MotioninterpLogCallback log;
    void *log_opaque;
    MotioninterpMessage error;
    MotioninterpMessage reason;
    char name[256];

    uint32_t jobs; /* and allocated pictures */
    bool destroyed;
};

/* Records and logs the message of a failure. */
void mip_record_failure(MotioninterpContext *context, const char *format, ...) MIP_PRINTF(2, 3);

/* The same, as an expression with the value `status`. */
#define mip_fail(context, status, ...) (mip_record_failure(context, __VA_ARGS__), (status))

/* mip_struct_read() and mip_struct_check(), with the failure recorded in the context. */
MotioninterpStatus mip_struct_import(MotioninterpContext *context, MipStructType type, void *ours,
                                     const void *theirs);
MotioninterpStatus mip_struct_check_output(MotioninterpContext *context, MipStructType type,
                                           const void *theirs);

/* Every public call that may use the backend runs between these two:
 *
 *     MotioninterpStatus status = mip_enter(context);
 *     if (status == MOTIONINTERP_OK)
 *         status = work();
 *     return mip_leave(context, status);
 *
 * They make the CUDA context current and restore the caller's. A driver failure is latched: queueing
 * calls (cuda/dispatch.h) return nothing and do nothing after one, and mip_leave() reports it in place
 * of `status`. Destroy functions ignore both results. Brackets do not nest. */
MotioninterpStatus mip_enter(MotioninterpContext *context);
MotioninterpStatus mip_leave(MotioninterpContext *context, MotioninterpStatus status);

/* What a call does with the context's stream. That decides whether it can be made while the caller captures
 * the stream into a graph; if not, entering fails with MOTIONINTERP_ERR_STATE and latches nothing. */
typedef enum MipStreamWork {
    MIP_LIVE_WORK,       /* waits for it, orders other streams by it, or keeps state about what has run */
    MIP_CAPTURABLE_WORK, /* only launches kernels on it, and a replay would do the same again */
    MIP_NO_STREAM_WORK,  /* such as creating and destroying */
} MipStreamWork;

/* mip_enter() is this with MIP_LIVE_WORK. */
MotioninterpStatus mip_enter_for(MotioninterpContext *context, MipStreamWork work);

/* A job holds its context from creation to destruction. Release it last, outside the bracket: that may
 * free the context. */
void mip_context_retain(MotioninterpContext *context);
void mip_context_release(MotioninterpContext *context);

#endif

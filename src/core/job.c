#include "core/job.h"

#include <string.h>

/* The handle has the job's own type, which only memcpy() may write through a pointer to void. */
static void set_handle(void *place, void *job)
{
    memcpy(place, &job, sizeof job);
}

MotioninterpStatus mip_job_create(const MipJobType *type, MotioninterpContext *context, const void *options,
                                  void *place)
{
    if (place)
        set_handle(place, NULL);
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (!place)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the place for the new %s is NULL", type->name);
    MipJob *job = mip_alloc(context, type->size);
    if (!job)
        return MOTIONINTERP_ERR_MEMORY;
    job->context = context;
    mip_context_retain(context);

    MotioninterpStatus status = mip_enter_for(context, MIP_NO_STREAM_WORK);
    if (status == MOTIONINTERP_OK)
        status = type->init(job, options);
    status = mip_leave(context, status);
    if (status == MOTIONINTERP_OK)
        set_handle(place, job);
    else
        mip_job_destroy(type, job);
    return status;
}

void mip_job_destroy(const MipJobType *type, void *job)
{
    if (!job)
        return;
    MotioninterpContext *context = ((MipJob *)job)->context;
    (void)mip_enter_for(context, MIP_NO_STREAM_WORK);
    type->release(job);
    (void)mip_leave(context, MOTIONINTERP_OK);
    mip_free(job);
    mip_context_release(context);
}

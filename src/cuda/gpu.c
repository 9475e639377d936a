#include "cuda/gpu.h"

#include <stdio.h>

bool mip_cuda_check(MipCuda *cuda, const char *call, CUresult result)
{
    if (result != MIP_CU_SUCCESS && !cuda->failure)
        cuda->failure = mip_driver_explain(&cuda->driver, call, result, &cuda->failure_message);
    return result == MIP_CU_SUCCESS;
}

MotioninterpStatus mip_cuda_enter(MipCuda *cuda)
{
    /* Also after a failure: destroying needs the context. */
    if (cuda->depth++ == 0)
        cuda->current =
            mip_cuda_check(cuda, "cuCtxPushCurrent", cuda->driver.cuCtxPushCurrent_v2(cuda->handle));
    return cuda->failure;
}

MotioninterpStatus mip_cuda_leave(MipCuda *cuda, MotioninterpStatus status)
{
    if (--cuda->depth > 0)
        return cuda->failure ? cuda->failure : status;
    CUcontext popped;
    if (cuda->current)
        mip_cuda_check(cuda, "cuCtxPopCurrent", cuda->driver.cuCtxPopCurrent_v2(&popped));
    cuda->current = false;
    return cuda->failure ? mip_fail(cuda->owner, cuda->failure, "%s", cuda->failure_message.text) : status;
}

/* The handles 0, 1 and 2 name default streams, which belong to whichever context is current. */
static bool is_default_stream(const void *stream)
{
    return (uintptr_t)stream <= 2;
}

static MotioninterpStatus find_context(MipCuda *cuda, const MotioninterpContextOptions *options,
                                       MotioninterpMessage *error)
{
    const MipDriver *driver = &cuda->driver;
    cuda->handle = options->cuda_context;
    if (!is_default_stream(options->cuda_stream)) {
        const CUresult result = driver->cuStreamGetCtx(options->cuda_stream, &cuda->handle);
        if (result)
            return mip_driver_explain(driver, "cuStreamGetCtx", result, error);
        if (options->cuda_context && options->cuda_context != cuda->handle)
            return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                              "cuda_stream belongs to another CUDA context than cuda_context");
    }
    if (cuda->handle)
        return MOTIONINTERP_OK;
    const MotioninterpStatus status = mip_driver_device(driver, options->device, &cuda->device, error);
    if (status != MOTIONINTERP_OK)
        return status;
    const CUresult result = driver->cuDevicePrimaryCtxRetain(&cuda->handle, cuda->device);
    cuda->retains_primary = result == MIP_CU_SUCCESS;
    return result ? mip_driver_explain(driver, "cuDevicePrimaryCtxRetain", result, error) : MOTIONINTERP_OK;
}

static void create_streams(MipCuda *cuda, const MotioninterpContextOptions *options)
{
    int lowest = 0, highest = 0;
    (void)MIP_CUDA_TRY(cuda, cuCtxGetStreamPriorityRange, &lowest, &highest);
    cuda->streams[MIP_STREAM_COMPUTE] = options->cuda_stream;
    for (int i = 0; i < MIP_STREAM_COUNT; i++) {
        if (i == MIP_STREAM_COMPUTE && (options->cuda_stream || options->use_cuda_stream))
            continue;
        /* Our compute stream keeps order with the default stream, where a caller who named no stream
         * probably fills and reads its device pictures. */
        const unsigned flags = i == MIP_STREAM_COMPUTE ? 0 : MIP_CU_STREAM_NON_BLOCKING;
        cuda->owns_stream[i] = MIP_CUDA_TRY(cuda, cuStreamCreateWithPriority, &cuda->streams[i], flags,
                                            i == MIP_STREAM_SIDE ? highest : lowest);
    }
}

static MotioninterpStatus prepare(MipCuda *cuda, const MotioninterpContextOptions *options)
{
    if (!MIP_CUDA_TRY(cuda, cuCtxGetDevice, &cuda->device))
        return cuda->failure;
    MotioninterpDeviceInfo info;
    cuda->failure = mip_driver_describe(&cuda->driver, cuda->device, &info, &cuda->failure_message);
    cuda->multiprocessors = (int)info.multiprocessors;
    (void)snprintf(cuda->owner->name, sizeof cuda->owner->name, "%s", info.name);
    create_streams(cuda, options);
    /* This loads a module, so a GPU that the build has no code for is found out here. */
    return mip_copier_init(cuda);
}

MotioninterpStatus mip_cuda_open(MotioninterpContext *context, const MotioninterpContextOptions *options)
{
    MipCuda *cuda = mip_alloc(context, sizeof *cuda);
    if (!cuda)
        return MOTIONINTERP_ERR_MEMORY;
    context->cuda = cuda;
    cuda->owner = context;

    MotioninterpMessage error;
    MotioninterpStatus status = mip_driver_open(&cuda->driver, &error);
    if (status == MOTIONINTERP_OK)
        status = find_context(cuda, options, &error);
    if (status == MOTIONINTERP_OK) {
        status = mip_cuda_enter(cuda);
        if (status == MOTIONINTERP_OK)
            status = prepare(cuda, options);
        status = mip_cuda_leave(cuda, status);
    } else {
        cuda->handle = NULL;
        mip_record_failure(context, "%s", error.text);
    }
    if (status != MOTIONINTERP_OK)
        mip_cuda_close(context);
    return status;
}

static void release_objects(MipCuda *cuda)
{
    mip_cuda_wait_all(cuda);
    mip_copier_free(cuda);
    for (int i = 0; i < MIP_MAX_MODULES && cuda->modules[i].image; i++)
        (void)cuda->driver.cuModuleUnload(cuda->modules[i].module);
    for (int i = 0; i < MIP_STREAM_COUNT; i++) {
        if (cuda->owns_stream[i])
            (void)cuda->driver.cuStreamDestroy_v2(cuda->streams[i]);
    }
}

void mip_cuda_close(MotioninterpContext *context)
{
    MipCuda *cuda = context->cuda;
    if (!cuda)
        return;
    if (cuda->handle) {
        (void)mip_cuda_enter(cuda);
        release_objects(cuda);
        cuda->failure = MOTIONINTERP_OK; /* it has been reported */
        (void)mip_cuda_leave(cuda, MOTIONINTERP_OK);
    }
    if (cuda->retains_primary)
        (void)cuda->driver.cuDevicePrimaryCtxRelease_v2(cuda->device);
    mip_driver_close(&cuda->driver);
    mip_free(cuda);
    context->cuda = NULL;
}

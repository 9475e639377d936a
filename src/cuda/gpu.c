#include "cuda/gpu.h"

#include "base/memory.h"

bool mip_cuda_check(MipCuda *cuda, const char *call, CUresult result)
{
    if (result != MIP_CU_SUCCESS && !cuda->failure)
        cuda->failure = mip_driver_explain(&cuda->driver, call, result, &cuda->failure_message);
    return result == MIP_CU_SUCCESS;
}

/* While any thread captures in global mode, allocating, freeing and waiting fail in all threads and spoil
 * that capture, unless the calling thread is in relaxed mode. None of our work depends on what is captured.
 */
static void relax_capture_mode(MipCuda *cuda)
{
    cuda->callers_mode = MIP_CU_CAPTURE_RELAXED;
    cuda->relaxed = mip_cuda_check(cuda, "cuThreadExchangeStreamCaptureMode",
                                   cuda->driver.cuThreadExchangeStreamCaptureMode(&cuda->callers_mode));
}

static void restore_capture_mode(MipCuda *cuda)
{
    if (cuda->relaxed)
        mip_cuda_check(cuda, "cuThreadExchangeStreamCaptureMode",
                       cuda->driver.cuThreadExchangeStreamCaptureMode(&cuda->callers_mode));
    cuda->relaxed = false;
}

static MipCapture find_capture(MipCuda *cuda)
{
    CUstreamCaptureStatus status = MIP_CU_NOT_CAPTURING;
    const CUresult result = cuda->driver.cuStreamIsCapturing(cuda->streams[MIP_STREAM_COMPUTE], &status);
    /* The default stream would have to wait for a blocking stream that is being captured. */
    if (result == MIP_CU_CAPTURE_IMPLICIT)
        return MIP_CAPTURE_BARS_STREAM;
    if (!mip_cuda_check(cuda, "cuStreamIsCapturing", result) || status == MIP_CU_NOT_CAPTURING)
        return MIP_CAPTURE_NONE;
    return status == MIP_CU_CAPTURING ? MIP_CAPTURE_ACTIVE : MIP_CAPTURE_BARS_STREAM;
}

/* Also after a failure: destroying needs the context. */
MotioninterpStatus mip_cuda_enter(MipCuda *cuda)
{
    cuda->current = mip_cuda_check(cuda, "cuCtxPushCurrent", cuda->driver.cuCtxPushCurrent_v2(cuda->handle));
    relax_capture_mode(cuda);
    cuda->capture = cuda->current ? find_capture(cuda) : MIP_CAPTURE_NONE;
    return cuda->failure;
}

MotioninterpStatus mip_cuda_leave(MipCuda *cuda)
{
    restore_capture_mode(cuda);
    CUcontext popped;
    if (cuda->current)
        mip_cuda_check(cuda, "cuCtxPopCurrent", cuda->driver.cuCtxPopCurrent_v2(&popped));
    cuda->current = false;
    return cuda->failure;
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
    relax_capture_mode(cuda);
    const CUresult result = driver->cuDevicePrimaryCtxRetain(&cuda->handle, cuda->device);
    restore_capture_mode(cuda);
    cuda->retains_primary = result == MIP_CU_SUCCESS;
    return result ? mip_driver_explain(driver, "cuDevicePrimaryCtxRetain", result, error) : MOTIONINTERP_OK;
}

static void create_streams(MipCuda *cuda, const MotioninterpContextOptions *options)
{
    int lowest = 0, highest = 0;
    (void)MIP_CUDA_TRY(cuda, cuCtxGetStreamPriorityRange, &lowest, &highest);
    for (int i = 0; i < MIP_STREAM_COUNT; i++) {
        if (i == MIP_STREAM_COMPUTE && (options->cuda_stream || options->use_cuda_stream))
            continue;
        /* Our compute stream keeps order with the default stream, where a caller who named no stream
         * probably fills and reads its device pictures. */
        const unsigned flags = i == MIP_STREAM_COMPUTE ? 0 : MIP_CU_STREAM_NON_BLOCKING;
        cuda->owns_stream[i] = MIP_CUDA_TRY(cuda, cuStreamCreateWithPriority, &cuda->streams[i], flags,
                                            i == MIP_STREAM_AHEAD ? highest : lowest);
    }
}

static MotioninterpStatus prepare(MipCuda *cuda, const MotioninterpContextOptions *options,
                                  MotioninterpMessage *error)
{
    if (!MIP_CUDA_TRY(cuda, cuCtxGetDevice, &cuda->device))
        return cuda->failure;
    cuda->failure = mip_driver_describe(&cuda->driver, cuda->device, &cuda->info, &cuda->failure_message);
    create_streams(cuda, options);
    /* This loads a module, so a GPU that the build has no code for is found out here. */
    return mip_copier_init(cuda, error);
}

static MotioninterpStatus start(MipCuda *cuda, const MotioninterpContextOptions *options,
                                MotioninterpMessage *error)
{
    MotioninterpStatus status = mip_driver_open(&cuda->driver, error);
    if (status == MOTIONINTERP_OK)
        status = find_context(cuda, options, error);
    if (status != MOTIONINTERP_OK) {
        cuda->handle = NULL;
        return status;
    }
    cuda->streams[MIP_STREAM_COMPUTE] = options->cuda_stream;
    if (mip_cuda_enter(cuda) == MOTIONINTERP_OK)
        status = prepare(cuda, options, error);
    return mip_cuda_leave(cuda) ? mip_report(error, cuda->failure, "%s", cuda->failure_message.text) : status;
}

MotioninterpStatus mip_cuda_open(const MotioninterpContextOptions *options, MipCuda **cuda,
                                 MotioninterpMessage *error)
{
    MipCuda *opened = mip_host_alloc(sizeof *opened, error);
    if (!opened)
        return MOTIONINTERP_ERR_MEMORY;
    const MotioninterpStatus status = start(opened, options, error);
    if (status == MOTIONINTERP_OK)
        *cuda = opened;
    else
        mip_cuda_close(opened);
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

void mip_cuda_close(MipCuda *cuda)
{
    if (!cuda)
        return;
    if (cuda->handle) {
        (void)mip_cuda_enter(cuda);
        release_objects(cuda);
        (void)mip_cuda_leave(cuda);
    }
    if (cuda->retains_primary) {
        relax_capture_mode(cuda);
        (void)cuda->driver.cuDevicePrimaryCtxRelease_v2(cuda->device);
        restore_capture_mode(cuda);
    }
    mip_driver_close(&cuda->driver);
    mip_free(cuda);
}

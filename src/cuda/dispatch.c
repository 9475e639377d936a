#include "cuda/dispatch.h"

#include <string.h>

#include "cuda/gpu.h"

static CUdeviceptr device_address(const void *pointer)
{
    return (CUdeviceptr)(uintptr_t)pointer;
}

MotioninterpStatus mip_cuda_status(const MipCuda *cuda)
{
    return cuda->failure;
}

int mip_cuda_multiprocessors(const MipCuda *cuda)
{
    return (int)cuda->info.multiprocessors;
}

static CUmodule find_module(MipCuda *cuda, const MipImage *image)
{
    for (int i = 0; i < MIP_MAX_MODULES; i++) {
        if (!cuda->modules[i].image) {
            if (!MIP_CUDA_TRY(cuda, cuModuleLoadData, &cuda->modules[i].module, image->data))
                return NULL;
            cuda->modules[i].image = image;
        }
        if (cuda->modules[i].image == image)
            return cuda->modules[i].module;
    }
    return NULL;
}

CUfunction mip_cuda_kernel(MipCuda *cuda, const MipImage *image, const char *name)
{
    CUmodule module = find_module(cuda, image);
    CUfunction kernel = NULL;
    if (!cuda->failure)
        mip_cuda_check(cuda, name, cuda->driver.cuModuleGetFunction(&kernel, module, name));
    return cuda->failure ? NULL : kernel;
}

void mip_cuda_allow_shared(MipCuda *cuda, CUfunction kernel, unsigned bytes)
{
    (void)MIP_CUDA_TRY(cuda, cuFuncSetAttribute, kernel, MIP_CU_MAX_DYNAMIC_SHARED, (int)bytes);
}

static unsigned at_least_one(int extent)
{
    return extent ? (unsigned)extent : 1;
}

void mip_cuda_launch(MipCuda *cuda, MipLaunch launch, const void *args)
{
    void *parameters[] = {(void *)args};
    const MipCudaKernelNode node = {
        .function = launch.kernel,
        .grid = {(unsigned)launch.grid.x, at_least_one(launch.grid.y), at_least_one(launch.grid.z)},
        .block = {(unsigned)launch.block.x, at_least_one(launch.block.y), at_least_one(launch.block.z)},
        .shared_bytes = launch.shared_bytes,
        .parameters = parameters,
    };
    if (launch.stream == MIP_STREAM_GRAPH)
        mip_cuda_graph_add_kernel(cuda, &node);
    else
        (void)MIP_CUDA_TRY(cuda, cuLaunchKernel, node.function, node.grid[0], node.grid[1], node.grid[2],
                           node.block[0], node.block[1], node.block[2], node.shared_bytes,
                           cuda->streams[launch.stream], parameters, NULL);
}

void mip_cuda_fill(MipCuda *cuda, MipStream stream, void *device, uint8_t value, size_t size)
{
    if (stream == MIP_STREAM_GRAPH)
        mip_cuda_graph_add_fill(cuda, &(MipCudaFillNode){device_address(device), size, value, 1, size, 1});
    else
        (void)MIP_CUDA_TRY(cuda, cuMemsetD8Async, device_address(device), value, size, cuda->streams[stream]);
}

void mip_cuda_copy_bytes(MipCuda *cuda, MipStream stream, void *destination, const void *source, size_t size)
{
    (void)MIP_CUDA_TRY(cuda, cuMemcpyAsync, device_address(destination), device_address(source), size,
                       cuda->streams[stream]);
}

static bool is_captured(const MipCuda *cuda, MipStream stream)
{
    return stream == MIP_STREAM_COMPUTE && cuda->capture != MIP_CAPTURE_NONE;
}

/* Waits are made after a failure too: queued copies must not outlive the memory they use. */
void mip_cuda_wait(MipCuda *cuda, MipStream stream)
{
    if (cuda->current && !is_captured(cuda, stream) &&
        (stream == MIP_STREAM_COMPUTE || cuda->owns_stream[stream]))
        mip_cuda_check(cuda, "cuStreamSynchronize", cuda->driver.cuStreamSynchronize(cuda->streams[stream]));
}

void mip_cuda_wait_all(MipCuda *cuda)
{
    for (int i = 0; i < MIP_STREAM_COUNT; i++)
        mip_cuda_wait(cuda, (MipStream)i);
}

CUevent mip_cuda_event_create(MipCuda *cuda)
{
    CUevent event = NULL;
    return MIP_CUDA_TRY(cuda, cuEventCreate, &event, MIP_CU_EVENT_DISABLE_TIMING) ? event : NULL;
}

void mip_cuda_event_destroy(MipCuda *cuda, CUevent event)
{
    if (event)
        (void)cuda->driver.cuEventDestroy_v2(event);
}

void mip_cuda_event_record(MipCuda *cuda, CUevent event, MipStream stream)
{
    if (!is_captured(cuda, stream))
        (void)MIP_CUDA_TRY(cuda, cuEventRecord, event, cuda->streams[stream]);
}

void mip_cuda_event_wait(MipCuda *cuda, CUevent event)
{
    (void)MIP_CUDA_TRY(cuda, cuEventSynchronize, event);
}

void mip_cuda_stream_follow(MipCuda *cuda, MipStream stream, CUevent event)
{
    if (!is_captured(cuda, stream))
        (void)MIP_CUDA_TRY(cuda, cuStreamWaitEvent, cuda->streams[stream], event, 0);
}

MotioninterpStatus mip_cuda_alloc(MipCuda *cuda, size_t size, bool pinned, uint8_t **memory)
{
    if (cuda->failure)
        return cuda->failure;
    void *allocated = NULL;
    CUresult result;
    if (pinned) {
        result = cuda->driver.cuMemHostAlloc(&allocated, size, MIP_CU_HOST_DEVICE_MAP);
    } else {
        CUdeviceptr address = 0;
        result = cuda->driver.cuMemAlloc_v2(&address, size);
        memcpy(&allocated, &address, sizeof allocated);
    }
    if (result == MIP_CU_OUT_OF_MEMORY)
        return MOTIONINTERP_ERR_MEMORY;
    if (!mip_cuda_check(cuda, pinned ? "cuMemHostAlloc" : "cuMemAlloc", result))
        return cuda->failure;
    *memory = allocated;
    cuda->device_bytes += pinned ? 0 : size;
    return MOTIONINTERP_OK;
}

/* For what a captured stream was given before its capture began, the driver's free calls wait themselves. */
void mip_cuda_free(MipCuda *cuda, void *memory, size_t size, bool pinned)
{
    mip_cuda_wait_all(cuda);
    if (pinned) {
        (void)cuda->driver.cuMemFreeHost(memory);
    } else {
        (void)cuda->driver.cuMemFree_v2(device_address(memory));
        cuda->device_bytes -= size;
    }
}

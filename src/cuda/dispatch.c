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
    return cuda->multiprocessors;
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
    (void)MIP_CUDA_TRY(cuda, cuLaunchKernel, launch.kernel, (unsigned)launch.grid.x,
                       at_least_one(launch.grid.y), at_least_one(launch.grid.z), (unsigned)launch.block.x,
                       at_least_one(launch.block.y), at_least_one(launch.block.z), launch.shared_bytes,
                       cuda->streams[launch.stream], parameters, NULL);
}

void mip_cuda_fill(MipCuda *cuda, MipStream stream, void *device, uint8_t value, size_t size)
{
    (void)MIP_CUDA_TRY(cuda, cuMemsetD8Async, device_address(device), value, size, cuda->streams[stream]);
}

void mip_cuda_copy_bytes(MipCuda *cuda, MipStream stream, void *destination, const void *source, size_t size)
{
    (void)MIP_CUDA_TRY(cuda, cuMemcpyAsync, device_address(destination), device_address(source), size,
                       cuda->streams[stream]);
}

/* Waits are made after a failure too: queued copies must not outlive the memory they use. */
void mip_cuda_wait(MipCuda *cuda, MipStream stream)
{
    if (cuda->current && (stream == MIP_STREAM_COMPUTE || cuda->owns_stream[stream]))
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
    (void)MIP_CUDA_TRY(cuda, cuEventRecord, event, cuda->streams[stream]);
}

void mip_cuda_event_wait(MipCuda *cuda, CUevent event)
{
    (void)MIP_CUDA_TRY(cuda, cuEventSynchronize, event);
}

void mip_cuda_stream_follow(MipCuda *cuda, MipStream stream, CUevent event)
{
    (void)MIP_CUDA_TRY(cuda, cuStreamWaitEvent, cuda->streams[stream], event, 0);
}

void mip_cuda_graph_begin(MipCuda *cuda)
{
    /* Relaxed: the caller's other threads may go on using CUDA as they like. */
    cuda->capturing =
        MIP_CUDA_TRY(cuda, cuStreamBeginCapture_v2, cuda->streams[MIP_STREAM_SIDE], MIP_CU_CAPTURE_RELAXED);
}

CUgraphExec mip_cuda_graph_end(MipCuda *cuda)
{
    CUgraph graph = NULL;
    CUgraphExec executable = NULL;
    if (cuda->capturing)
        mip_cuda_check(cuda, "cuStreamEndCapture",
                       cuda->driver.cuStreamEndCapture(cuda->streams[MIP_STREAM_SIDE], &graph));
    cuda->capturing = false;
    if (!MIP_CUDA_TRY(cuda, cuGraphInstantiateWithFlags, &executable, graph, 0))
        executable = NULL;
    if (graph)
        mip_cuda_check(cuda, "cuGraphDestroy", cuda->driver.cuGraphDestroy(graph));
    return executable;
}

void mip_cuda_graph_launch(MipCuda *cuda, CUgraphExec graph, MipStream stream)
{
    (void)MIP_CUDA_TRY(cuda, cuGraphLaunch, graph, cuda->streams[stream]);
}

void mip_cuda_graph_destroy(MipCuda *cuda, CUgraphExec graph)
{
    if (graph)
        (void)cuda->driver.cuGraphExecDestroy(graph);
}

MotioninterpStatus mip_cuda_alloc(MipCuda *cuda, MipBuffer *buffer)
{
    if (cuda->failure)
        return cuda->failure;
    void *memory = NULL;
    CUresult result;
    if (buffer->pinned) {
        result = cuda->driver.cuMemHostAlloc(&memory, buffer->size, MIP_CU_HOST_DEVICE_MAP);
    } else {
        CUdeviceptr address = 0;
        result = cuda->driver.cuMemAlloc_v2(&address, buffer->size);
        memcpy(&memory, &address, sizeof memory);
    }
    if (result == MIP_CU_OUT_OF_MEMORY)
        return mip_fail(cuda->owner, MOTIONINTERP_ERR_MEMORY, "out of %s memory: %zu more bytes were needed",
                        buffer->pinned ? "pinned host" : "device", buffer->size);
    if (!mip_cuda_check(cuda, buffer->pinned ? "cuMemHostAlloc" : "cuMemAlloc", result))
        return cuda->failure;
    buffer->data = memory;
    cuda->device_bytes += buffer->pinned ? 0 : buffer->size;
    return MOTIONINTERP_OK;
}

void mip_cuda_free(MipCuda *cuda, const MipBuffer *buffer)
{
    mip_cuda_wait_all(cuda);
    if (buffer->pinned) {
        (void)cuda->driver.cuMemFreeHost(buffer->data);
    } else {
        (void)cuda->driver.cuMemFree_v2(device_address(buffer->data));
        cuda->device_bytes -= buffer->size;
    }
}

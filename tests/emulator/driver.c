/* A stand-in for libcuda.so.1 with two devices. It runs the real kernel sources on the host, keeps device
 * memory on the heap where AddressSanitizer sees it, and fails on request (control.h). */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/emulator/calls.h"
#include "tests/emulator/captures.h"

enum { DEVICES = 2, STACK_DEPTH = 16, MAX_SHARED_BYTES = 64 << 10, INVALID_DEVICE = 101 };

EMULATOR_EXPORT EmulatorControl emulator_control;

struct CUctx_st {
    CUdevice device;
    CUstream default_stream;
};

typedef struct Allocation {
    struct Allocation *next;
    uint8_t *data;
    size_t size;
    bool device;
} Allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct CUctx_st primary_contexts[DEVICES] = {{.device = 0}, {.device = 1}};
static Allocation *allocations;
static _Thread_local CUcontext context_stack[STACK_DEPTH];
static _Thread_local int context_depth;

CUresult begin_call(const char *name, Needs needs)
{
    pthread_mutex_lock(&lock);
    EmulatorControl *control = &emulator_control;
    if (++control->calls == control->fail_at_call ||
        (control->fail_in && strcmp(control->fail_in, name) == 0)) {
        control->stuck |= control->failure == MIP_CU_ILLEGAL_ADDRESS;
        return control->failure;
    }
    if (needs == NEEDS_NOTHING)
        return MIP_CU_SUCCESS;
    if (context_depth == 0)
        return MIP_CU_INVALID_CONTEXT;
    if (control->stuck)
        return MIP_CU_ILLEGAL_ADDRESS;
    return needs == NEEDS_NO_CAPTURE ? captures_check_unsafe_call() : MIP_CU_SUCCESS;
}

void end_call(const CUresult *result)
{
    (void)result;
    pthread_mutex_unlock(&lock);
}

CUcontext current_context(void)
{
    return context_stack[context_depth - 1];
}

CUstream resolve_stream(CUstream stream)
{
    CUcontext context = current_context();
    if (stream && stream->context != context)
        emulator_die("a stream is used while another context is current");
    if (!stream && !context->default_stream)
        context->default_stream = stream_create(context);
    return stream ? stream : context->default_stream;
}

static CUresult queue(CUstream stream, const Operation *operation, const void *args)
{
    const CUresult refusal = captures_check_work(current_context(), stream);
    if (!refusal)
        stream_queue(resolve_stream(stream), operation, args);
    streams_rush();
    return refusal;
}

static uint8_t *pointer(CUdeviceptr address)
{
    uint8_t *result;
    memcpy(&result, &address, sizeof result);
    return result;
}

/* Asynchronous copies are only ever given device or pinned memory. */
static bool is_allocated(const uint8_t *data, size_t size)
{
    for (const Allocation *allocation = allocations; allocation; allocation = allocation->next) {
        if (data >= allocation->data && data + size <= allocation->data + allocation->size)
            return true;
    }
    return false;
}

enum { MOST_PINNED_POISON = 1 << 20 };

static CUresult allocate(void **result, size_t size, bool device)
{
    EmulatorControl *control = &emulator_control;
    if (size == 0)
        return MIP_CU_INVALID_VALUE;
    if ((device && control->device_memory && control->device_bytes + size > control->device_memory) ||
        posix_memalign(result, 256, size) != 0)
        return MIP_CU_OUT_OF_MEMORY;
    Allocation *allocation = emulator_alloc(sizeof *allocation);
    /* Each context pins megabytes for its copies, and some suites make thousands of contexts. */
    const size_t poisoned = device || size < MOST_PINNED_POISON ? size : MOST_PINNED_POISON;
    *allocation = (Allocation){allocations, memset(*result, 0xa5, poisoned), size, device};
    allocations = allocation;
    control->device_bytes += device ? size : 0;
    control->live_objects++;
    return MIP_CU_SUCCESS;
}

static void release(const uint8_t *data, bool device)
{
    streams_run_all();
    Allocation **link = &allocations;
    while (*link && ((*link)->data != data || (*link)->device != device))
        link = &(*link)->next;
    Allocation *allocation = *link;
    if (!allocation)
        emulator_die("freeing memory that is not allocated");
    *link = allocation->next;
    emulator_control.device_bytes -= device ? allocation->size : 0;
    emulator_control.live_objects--;
    free(allocation->data);
    free(allocation);
}

void *create_object(size_t size)
{
    emulator_control.live_objects++;
    return emulator_alloc(size);
}

void destroy_object(void *object)
{
    emulator_control.live_objects--;
    free(object);
}

/* The driver and its devices. */

CUresult cuDriverGetVersion(int *version)
{
    ENTER(NEEDS_NOTHING);
    *version = emulator_control.driver_version ? emulator_control.driver_version : 13000;
    return MIP_CU_SUCCESS;
}

CUresult cuInit(unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    return flags ? MIP_CU_INVALID_VALUE : MIP_CU_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    *text = error == MIP_CU_ILLEGAL_ADDRESS ? "an illegal memory access was encountered" : "emulated failure";
    return MIP_CU_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    ENTER(NEEDS_NOTHING);
    *count = DEVICES;
    return MIP_CU_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int index)
{
    ENTER(NEEDS_NOTHING);
    *device = index;
    return index >= 0 && index < DEVICES ? MIP_CU_SUCCESS : INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    ENTER(NEEDS_NOTHING);
    (void)snprintf(name, (size_t)size, "Emulated GPU %d", device);
    return MIP_CU_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    ENTER(NEEDS_NOTHING);
    *value = attribute == MIP_CU_MULTIPROCESSORS ? 2 + device : attribute == MIP_CU_CAPABILITY_MAJOR ? 9 : 0;
    return MIP_CU_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *size, CUdevice device)
{
    ENTER(NEEDS_NOTHING);
    *size = (size_t)(8 + device) << 30;
    return MIP_CU_SUCCESS;
}

/* Contexts. */

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    ENTER(NEEDS_NOTHING);
    *context = &primary_contexts[device];
    emulator_control.live_objects++;
    return MIP_CU_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
    ENTER_ANYWAY(NEEDS_NOTHING);
    (void)device;
    emulator_control.live_objects--;
    return outcome;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    ENTER(NEEDS_NOTHING);
    (void)flags;
    *context = create_object(sizeof **context);
    (*context)->device = device;
    context_stack[context_depth++] = *context;
    return MIP_CU_SUCCESS;
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
    ENTER_ANYWAY(NEEDS_NOTHING);
    context_depth -= context_depth > 0 && current_context() == context;
    destroy_object(context);
    return outcome;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = context_depth ? current_context() : NULL;
    return MIP_CU_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context)
{
    ENTER(NEEDS_NOTHING);
    if (!context || context_depth == STACK_DEPTH)
        return MIP_CU_INVALID_CONTEXT;
    context_stack[context_depth++] = context;
    return MIP_CU_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
    ENTER_ANYWAY(NEEDS_NOTHING);
    if (context_depth == 0)
        return MIP_CU_INVALID_CONTEXT;
    *context = context_stack[--context_depth];
    return outcome;
}

CUresult cuCtxSynchronize(void)
{
    ENTER(NEEDS_CONTEXT);
    const CUresult refusal = captures_check_wait(current_context(), NULL);
    if (!refusal)
        streams_run_all();
    return refusal;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    ENTER(NEEDS_CONTEXT);
    *device = current_context()->device;
    return MIP_CU_SUCCESS;
}

CUresult cuCtxGetStreamPriorityRange(int *lowest, int *highest)
{
    ENTER(NEEDS_CONTEXT);
    *lowest = 0;
    *highest = -5;
    return MIP_CU_SUCCESS;
}

/* Modules and launches. All kernels are in this library, whatever the image. */

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    ENTER(NEEDS_CONTEXT);
    if (!image)
        return MIP_CU_INVALID_VALUE;
    *module = create_object(1);
    return MIP_CU_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    ENTER_ANYWAY(NEEDS_NO_CAPTURE);
    destroy_object(module);
    return outcome;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    ENTER(NEEDS_CONTEXT);
    void *self = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (!self)
        emulator_die("not loaded as libcuda.so.1");
    *function = module ? dlsym(self, name) : NULL;
    dlclose(self);
    return *function ? MIP_CU_SUCCESS : MIP_CU_NOT_FOUND;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    ENTER(NEEDS_CONTEXT);
    if (attribute != MIP_CU_MAX_DYNAMIC_SHARED || value > MAX_SHARED_BYTES)
        return MIP_CU_INVALID_VALUE;
    ((EmulatedKernel *)function)->dynamic_shared_limit = (unsigned)value;
    return MIP_CU_SUCCESS;
}

bool describe_launch(const MipCudaKernelNode *launch, Operation *operation)
{
    const EmulatedKernel *kernel = (const EmulatedKernel *)launch->function;
    const EmulatedDim grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
                      block = {launch->block[0], launch->block[1], launch->block[2]};
    const unsigned threads = block.x * block.y * block.z;
    if (!kernel || launch->extra || !grid.x || !grid.y || !grid.z || grid.x > INT32_MAX || grid.y > 65535 ||
        grid.z > 65535 || !threads || threads > kernel->max_threads || kernel->args_size > 4096 ||
        launch->shared_bytes > kernel->dynamic_shared_limit)
        return false;
    *operation = (Operation){.kind = OPERATION_KERNEL,
                             .kernel = kernel,
                             .grid = grid,
                             .block = block,
                             .shared_bytes = launch->shared_bytes,
                             .args_size = kernel->args_size};
    return true;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra)
{
    ENTER(NEEDS_CONTEXT);
    const MipCudaKernelNode launch = {
        function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters, extra};
    Operation operation;
    if (!describe_launch(&launch, &operation))
        return MIP_CU_INVALID_VALUE;
    emulator_control.launches++;
    return queue(stream, &operation, parameters[0]);
}

/* Memory. */

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size)
{
    ENTER(NEEDS_NO_CAPTURE);
    void *memory = NULL;
    const CUresult result = allocate(&memory, size, true);
    *address = (uintptr_t)memory;
    return result;
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    ENTER_ANYWAY(NEEDS_NO_CAPTURE);
    release(pointer(address), true);
    return outcome;
}

CUresult cuMemHostAlloc(void **memory, size_t size, unsigned flags)
{
    ENTER(NEEDS_NO_CAPTURE);
    (void)flags;
    return allocate(memory, size, false);
}

CUresult cuMemFreeHost(void *memory)
{
    ENTER_ANYWAY(NEEDS_NO_CAPTURE);
    release(memory, false);
    return outcome;
}

static CUresult queue_copy(CUstream stream, uint8_t *destination, size_t destination_pitch,
                           const uint8_t *source, size_t source_pitch, size_t row_bytes, size_t rows)
{
    if (row_bytes > destination_pitch || row_bytes > source_pitch ||
        !is_allocated(destination, (rows - 1) * destination_pitch + row_bytes) ||
        !is_allocated(source, (rows - 1) * source_pitch + row_bytes))
        return MIP_CU_INVALID_VALUE;
    const Operation copy = {.kind = OPERATION_COPY,
                            .destination = destination,
                            .source = source,
                            .destination_pitch = destination_pitch,
                            .source_pitch = source_pitch,
                            .row_bytes = row_bytes,
                            .rows = rows};
    return queue(stream, &copy, NULL);
}

static uint8_t *side_address(const MipCudaCopySide *side)
{
    return side->memory_type == MIP_CU_MEMORY_HOST ? side->host : pointer(side->device);
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    return queue_copy(stream, side_address(&copy->destination), copy->destination.pitch,
                      side_address(&copy->source), copy->source.pitch, copy->row_bytes, copy->rows);
}

CUresult cuMemcpyAsync(CUdeviceptr destination, CUdeviceptr source, size_t size, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    return queue_copy(stream, pointer(destination), size, pointer(source), size, size, 1);
}

bool describe_fill(CUdeviceptr address, unsigned value, size_t size, Operation *operation)
{
    *operation = (Operation){
        .kind = OPERATION_FILL, .destination = pointer(address), .row_bytes = size, .value = (uint8_t)value};
    return is_allocated(pointer(address), size);
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t size, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    Operation fill;
    return describe_fill(address, value, size, &fill) ? queue(stream, &fill, NULL) : MIP_CU_INVALID_VALUE;
}

/* Streams and events. */

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    ENTER(NEEDS_CONTEXT);
    (void)priority;
    *stream = stream_create(current_context());
    (*stream)->blocking = !(flags & MIP_CU_STREAM_NON_BLOCKING);
    emulator_control.live_objects++;
    return MIP_CU_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream stream)
{
    ENTER_ANYWAY(NEEDS_CONTEXT);
    stream_destroy(stream);
    emulator_control.live_objects--;
    return outcome;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    ENTER(NEEDS_NOTHING);
    *context = stream->context;
    return MIP_CU_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    ENTER(NEEDS_NO_CAPTURE);
    const CUresult refusal =
        stream ? captures_check_wait(NULL, stream) : captures_check_work(current_context(), NULL);
    if (refusal)
        return refusal;
    stream = resolve_stream(stream);
    stream_run_until(stream, stream->queued);
    emulator_control.host_waits++;
    return MIP_CU_SUCCESS;
}

/* An event would join other streams to the capture, or be of no use outside it. */
static void refuse_event_in_capture(CUstream stream)
{
    if (stream && stream->capture.graph)
        emulator_die("an event is used on a stream that is being captured");
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    if (!event || flags)
        return MIP_CU_INVALID_VALUE;
    refuse_event_in_capture(stream);
    return queue(stream, &(Operation){.kind = OPERATION_WAIT, .awaited = *event}, NULL);
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    (void)flags;
    *event = create_object(sizeof **event);
    return MIP_CU_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent event)
{
    ENTER_ANYWAY(NEEDS_CONTEXT);
    destroy_object(event);
    return outcome;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    refuse_event_in_capture(stream);
    const CUresult refusal = captures_check_work(current_context(), stream);
    if (refusal)
        return refusal;
    stream = resolve_stream(stream);
    *event = (struct CUevent_st){stream, stream->queued};
    return MIP_CU_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event)
{
    ENTER(NEEDS_NO_CAPTURE);
    stream_run_until(event->stream, event->position);
    emulator_control.host_waits++;
    return MIP_CU_SUCCESS;
}

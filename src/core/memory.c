#include "core/memory.h"

#include <string.h>

#include "cuda/copy.h"
#include "cuda/dispatch.h"

void *mip_alloc(MotioninterpContext *context, size_t size)
{
    MotioninterpMessage error;
    void *memory = mip_host_alloc(size, &error);
    if (!memory)
        mip_record_failure(context, "%s", error.text);
    return memory;
}

static MotioninterpStatus allocate(MotioninterpContext *context, size_t size, bool pinned, MipBuffer *buffer)
{
    *buffer = (MipBuffer){.size = size ? size : 1, .pinned = pinned};
    if (!context->cuda) {
        buffer->data = mip_alloc(context, size);
        return buffer->data ? MOTIONINTERP_OK : MOTIONINTERP_ERR_MEMORY;
    }
    const MotioninterpStatus status = mip_cuda_alloc(context->cuda, buffer->size, pinned, &buffer->data);
    if (status != MOTIONINTERP_ERR_MEMORY)
        return status;
    return mip_fail(context, status, "out of %s memory: %zu more bytes were needed",
                    pinned ? "pinned host" : "device", buffer->size);
}

MotioninterpStatus mip_buffer_alloc(MotioninterpContext *context, size_t size, MipBuffer *buffer)
{
    return allocate(context, size, false, buffer);
}

MotioninterpStatus mip_buffer_alloc_pinned(MotioninterpContext *context, size_t size, MipBuffer *buffer)
{
    return allocate(context, size, true, buffer);
}

MotioninterpStatus mip_buffer_carve(MotioninterpContext *context, MipLayout lay_out, void *owner,
                                    MipBuffer *buffer)
{
    const bool on_gpu = context->cuda != NULL;
    MipCarver measure = {.on_gpu = on_gpu};
    lay_out(owner, &measure);
    const MotioninterpStatus status = mip_buffer_alloc(context, measure.used, buffer);
    if (status != MOTIONINTERP_OK)
        return status;
    lay_out(owner, &(MipCarver){.base = buffer->data, .on_gpu = on_gpu});
    if (on_gpu) {
        /* Not on the compute stream, which the caller may be capturing. */
        mip_cuda_fill(context->cuda, MIP_STREAM_UPLOAD, buffer->data, 0, buffer->size);
        mip_cuda_wait(context->cuda, MIP_STREAM_UPLOAD);
    }
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_buffer_copy_of(MotioninterpContext *context, const void *table, size_t size,
                                      MipBuffer *buffer)
{
    const MotioninterpStatus status = mip_buffer_alloc(context, size, buffer);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!context->cuda) {
        memcpy(buffer->data, table, size);
        return MOTIONINTERP_OK;
    }
    const MipRegion to = mip_array_region(buffer->data, size, MOTIONINTERP_MEMORY_DEVICE),
                    from = mip_array_region((void *)table, size, MOTIONINTERP_MEMORY_HOST);
    mip_cuda_copy(context->cuda, context->pool, MIP_STREAM_UPLOAD, &to, &from);
    mip_cuda_wait(context->cuda, MIP_STREAM_UPLOAD);
    return MOTIONINTERP_OK;
}

void mip_buffer_free(MotioninterpContext *context, MipBuffer *buffer)
{
    if (buffer->data && context->cuda)
        mip_cuda_free(context->cuda, buffer->data, buffer->size, buffer->pinned);
    else
        mip_free(buffer->data);
    *buffer = (MipBuffer){0};
}

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/dispatch.h"

void *mip_alloc(MotioninterpContext *context, size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, 64, size ? size : 1) != 0) {
        mip_record_failure(context, "out of host memory: %zu bytes were needed", size);
        return NULL;
    }
    return memset(memory, 0, size);
}

void mip_free(void *memory)
{
    free(memory);
}

static MotioninterpStatus allocate(MotioninterpContext *context, size_t size, bool pinned, MipBuffer *buffer)
{
    *buffer = (MipBuffer){.size = size ? size : 1, .pinned = pinned};
    if (context->cuda)
        return mip_cuda_alloc(context->cuda, buffer);
    buffer->data = mip_alloc(context, size);
    return buffer->data ? MOTIONINTERP_OK : MOTIONINTERP_ERR_MEMORY;
}

MotioninterpStatus mip_buffer_alloc(MotioninterpContext *context, size_t size, MipBuffer *buffer)
{
    return allocate(context, size, false, buffer);
}

MotioninterpStatus mip_buffer_alloc_pinned(MotioninterpContext *context, size_t size, MipBuffer *buffer)
{
    return allocate(context, size, true, buffer);
}

void mip_buffer_free(MotioninterpContext *context, MipBuffer *buffer)
{
    if (buffer->data && context->cuda)
        mip_cuda_free(context->cuda, buffer);
    else
        mip_free(buffer->data);
    *buffer = (MipBuffer){0};
}

/* The one allocator. All memory is taken while a context, a job or a picture is created. */
#ifndef MIP_CORE_MEMORY_H
#define MIP_CORE_MEMORY_H

#include "core/context.h"

static inline __attribute__((unused)) size_t mip_align(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Zeroed host memory, aligned to 64 bytes; NULL with the failure recorded. */
void *mip_alloc(MotioninterpContext *context, size_t size);
void mip_free(void *memory);

/* Memory aligned to at least 64 bytes. Its content is undefined. */
typedef struct MipBuffer {
    uint8_t *data;
    size_t size;
    bool pinned;
} MipBuffer;

/* Where the backend computes: device memory on CUDA, host memory on the CPU. Inside mip_enter(). */
MotioninterpStatus mip_buffer_alloc(MotioninterpContext *context, size_t size, MipBuffer *buffer);

/* Host memory that the GPU can copy to and from without the host waiting, and that kernels can write. */
MotioninterpStatus mip_buffer_alloc_pinned(MotioninterpContext *context, size_t size, MipBuffer *buffer);

/* Waits for the context's work first. Accepts a zeroed buffer, and leaves one. */
void mip_buffer_free(MotioninterpContext *context, MipBuffer *buffer);

#endif

/* Memory for a context. All of it is taken while a context, a job or a picture is created. */
#ifndef MIP_CORE_MEMORY_H
#define MIP_CORE_MEMORY_H

#include "base/memory.h"
#include "core/context.h"

/* mip_host_alloc(), with the failure recorded in the context. */
void *mip_alloc(MotioninterpContext *context, size_t size);

/* Memory aligned to MIP_ALIGNMENT. Its content is undefined. */
typedef struct MipBuffer {
    uint8_t *data;
    size_t size;
    bool pinned;
} MipBuffer;

/* Where the backend computes: device memory on CUDA, host memory on the CPU. Inside mip_enter(). */
MotioninterpStatus mip_buffer_alloc(MotioninterpContext *context, size_t size, MipBuffer *buffer);

/* Host memory that the GPU can copy to and from without the host waiting, and that kernels can write. */
MotioninterpStatus mip_buffer_alloc_pinned(MotioninterpContext *context, size_t size, MipBuffer *buffer);

/* Gives `owner` its pieces. It runs twice, and must carve alike both times. */
typedef void (*MipLayout)(void *owner, MipCarver *carver);

/* Like mip_buffer_alloc(), for a buffer that is zeroed and handed out in pieces. */
MotioninterpStatus mip_buffer_carve(MotioninterpContext *context, MipLayout lay_out, void *owner,
                                    MipBuffer *buffer);

/* Like mip_buffer_alloc(), for a copy of a table. */
MotioninterpStatus mip_buffer_copy_of(MotioninterpContext *context, const void *table, size_t size,
                                      MipBuffer *buffer);

/* Waits for the context's work first. Accepts a zeroed buffer, and leaves one. */
void mip_buffer_free(MotioninterpContext *context, MipBuffer *buffer);

#endif

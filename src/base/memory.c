#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *mip_host_alloc(size_t size, MotioninterpMessage *error)
{
    void *memory = NULL;
    if (posix_memalign(&memory, MIP_ALIGNMENT, size ? size : 1) != 0) {
        mip_format_message(error, "out of host memory: %zu bytes were needed", size);
        return NULL;
    }
    return memset(memory, 0, size);
}

void mip_free(void *memory)
{
    free(memory);
}

void *mip_carve(MipCarver *carver, size_t size)
{
    uint8_t *piece = carver->base ? carver->base + carver->used : NULL;
    carver->used += mip_align(size, MIP_ALIGNMENT);
    return piece;
}

#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *mip_host_alloc(size_t size, MotioninterpMessage *error)
{
    /* Huge pages spare frames nearly all their page faults, and misses of the TLB. */
    const bool huge = size >= HUGE_PAGE;
    void *memory = NULL;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : MIP_ALIGNMENT, size ? size : 1) != 0) {
        mip_format_message(error, "out of host memory: %zu bytes were needed", size);
        return NULL;
    }
    if (huge)
        (void)madvise(memory, size, MADV_HUGEPAGE);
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

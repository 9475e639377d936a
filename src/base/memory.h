/* Host memory: the one allocator, and carving a block into pieces. */
#ifndef MIP_BASE_MEMORY_H
#define MIP_BASE_MEMORY_H

#include "base/message.h"

enum { MIP_ALIGNMENT = 64 }; /* of all memory and of every stored row: a cache line */

static inline __attribute__((unused)) size_t mip_align(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Zeroed and aligned; NULL with the cause in `error`. */
void *mip_host_alloc(size_t size, MotioninterpMessage *error);
void mip_free(void *memory);

/* Hands out consecutive aligned pieces. A layout is run twice: without a base to measure it, then with one.
 */
typedef struct MipCarver {
    uint8_t *base;
    size_t used;
    bool on_gpu;
} MipCarver;

/* NULL while measuring. */
void *mip_carve(MipCarver *carver, size_t size);

#endif

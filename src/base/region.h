/* Pictures and arrays as rows of bytes. */
#ifndef MIP_BASE_REGION_H
#define MIP_BASE_REGION_H

#include "base/format.h"
#include "base/pool.h"
#include "kernels/common/geometry.h"

/* Up to four rectangles of bytes in one kind of memory: a picture, or any array as a single row. */
typedef struct MipRegion {
    MotioninterpMemory memory;
    struct CUevent_st *copied; /* pinned memory on CUDA: follows its latest copy */
    int plane_count;
    MipPlane planes[MOTIONINTERP_MAX_PLANES];
    size_t row_bytes[MOTIONINTERP_MAX_PLANES];
    int rows[MOTIONINTERP_MAX_PLANES];
} MipRegion;

/* The planes of a checked shape, without addresses. */
MipRegion mip_shape_region(MipShape shape);

/* An array as a region of one row. */
MipRegion mip_array_region(void *data, size_t size, MotioninterpMemory memory);

/* Lays the region's planes out from `base` with aligned rows, and returns the bytes they take. With a
 * NULL `base` it only measures. */
size_t mip_region_lay_out(MipRegion *region, uint8_t *base);

/* Copies rows within host memory, on the pool's threads. */
void mip_copy_rows(MipPool *pool, MipPlane destination, MipPlane source, size_t row_bytes, int rows);

#endif

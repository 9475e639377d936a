#include "base/region.h"

#include <string.h>

#include "base/memory.h"

MipRegion mip_shape_region(MipShape shape)
{
    const MipFormat *format = mip_format(shape.format);
    MipRegion region = {.plane_count = format->planes};
    for (int i = 0; i < format->component_count; i++) {
        const MotioninterpComponent component = format->components[i];
        region.row_bytes[component.plane] = (size_t)mip_subsampled((int)shape.width, component.shift_x) *
                                            component.step * (size_t)mip_sample_bytes(shape.depth);
        region.rows[component.plane] = mip_subsampled((int)shape.height, component.shift_y);
    }
    return region;
}

MipRegion mip_array_region(void *data, size_t size, MotioninterpMemory memory)
{
    return (MipRegion){.memory = memory,
                       .plane_count = 1,
                       .planes = {{data, (int64_t)size}},
                       .row_bytes = {size},
                       .rows = {1}};
}

size_t mip_region_lay_out(MipRegion *region, uint8_t *base)
{
    size_t size = 0;
    for (int i = 0; i < region->plane_count; i++) {
        const size_t stride = mip_align(region->row_bytes[i], MIP_ALIGNMENT);
        region->planes[i] = (MipPlane){base ? base + size : NULL, (int64_t)stride};
        size += stride * (size_t)region->rows[i];
    }
    return size;
}

/* Below this a thread's share is not worth handing over. */
enum { BYTES_PER_TASK = 128 << 10 };

typedef struct RowCopy {
    MipPlane destination, source;
    size_t row_bytes;
    int rows, rows_per_task;
} RowCopy;

static void copy_band(const void *args, int band, int worker)
{
    (void)worker;
    const RowCopy *copy = args;
    const int first = band * copy->rows_per_task, end = mip_min(first + copy->rows_per_task, copy->rows);
    for (int y = first; y < end; y++)
        memcpy(mip_row(copy->destination, y), mip_row(copy->source, y), copy->row_bytes);
}

void mip_copy_rows(MipPool *pool, MipPlane destination, MipPlane source, size_t row_bytes, int rows)
{
    const RowCopy copy = {destination, source, row_bytes, rows, (int)(BYTES_PER_TASK / (row_bytes + 1)) + 1};
    mip_pool_run(pool, copy_band, &copy, mip_ceil_div(rows, copy.rows_per_task));
}

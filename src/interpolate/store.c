#include "interpolate/store.h"

#include "cuda/dispatch.h"

enum { ALIGNMENT = 64 };

/* Hands out consecutive pieces; without a base it only measures. */
typedef struct Carver {
    uint8_t *base;
    size_t used;
} Carver;

static void *carve(Carver *carver, size_t size)
{
    uint8_t *piece = carver->base ? carver->base + carver->used : NULL;
    carver->used += mip_align(size, ALIGNMENT);
    return piece;
}

static MipSurface carve_surface(Carver *carver, MipVector size, int sample_bytes)
{
    size_t stride = mip_align((size_t)size.x * (size_t)sample_bytes, ALIGNMENT);
    /* Rows a large power of two apart would fight over the same few cache sets. */
    stride += stride % 1024 ? 0 : ALIGNMENT;
    return (MipSurface){carve(carver, stride * (size_t)(size.y + 1) + MIP_PLANE_SLACK), (int)stride, size.x,
                        size.y};
}

static size_t blocks_of(MipGrid grid)
{
    return (size_t)grid.columns * (size_t)grid.rows;
}

static void carve_frame(Carver *carver, const MipPlan *plan, MipSlot *slot)
{
    const MipSampling sampling = plan->sampling;
    const MipVector size = plan->level_sizes[0];
    const MipVector subsampled =
        mip_vector(mip_subsampled(size.x, sampling.shift_x), mip_subsampled(size.y, sampling.shift_y));
    for (int c = 0; c < sampling.components; c++)
        slot->frame.planes[c] =
            carve_surface(carver, c ? subsampled : size, mip_sample_bytes((uint32_t)sampling.depth));
    slot->luma[0] =
        sampling.depth > 8 || sampling.rgb ? carve_surface(carver, size, 1) : slot->frame.planes[0];
    for (int level = 1; level < plan->level_count; level++)
        slot->luma[level] = carve_surface(carver, plan->level_sizes[level], 1);
    slot->frame_facts = carve(carver, sizeof *slot->frame_facts);
    slot->facts = carve(carver, sizeof *slot->facts);
}

static void carve_pair(Carver *carver, const MipPlan *plan, MipSlot *slot)
{
    for (int i = 0; i < MIP_KEPT_COUNT; i++) {
        const MipGrid grid = plan->kept_grids[i];
        if (grid.columns)
            slot->fields[i] =
                (MipField){carve(carver, 2 * blocks_of(grid) * sizeof(MipMotion)), grid, plan->bilateral};
    }
    MipForeground *foreground = &slot->foreground;
    foreground->grid = plan->foreground_grid;
    foreground->notes = carve(carver, 2 * blocks_of(foreground->grid) * sizeof(MipNote));
    for (int i = 0; i < 2 && plan->finds_objects; i++)
        foreground->marks[i] = carve_surface(carver, plan->level_sizes[foreground->grid.level], 1);
    foreground->claims = carve_surface(carver, plan->level_sizes[0], 1);
}

static void carve_scratch(Carver *carver, const MipPlan *plan, MipStore *store)
{
    for (int level = 0; level < plan->level_count; level++)
        store->relit[level] = carve_surface(carver, plan->level_sizes[level], 1).data;
    const size_t blocks = 2 * blocks_of(plan->kept_grids[plan->finest]);
    for (int i = 0; i < MIP_WORK_FIELDS; i++)
        store->work_fields[i] = carve(carver, blocks * sizeof(MipMotion));
    store->moments = carve(carver, blocks * sizeof(MipMoments));

    for (int i = 0; i < plan->drawing_count; i++) {
        const MipDrawing drawing = plan->drawings[i];
        const MipGrid grid = plan->kept_grids[drawing.field];
        MipProjection *projection = &store->projections[i];
        projection->direction = drawing.direction;
        projection->reach = mip_max(drawing.overlap, drawing.outer_overlap) << mip_picture_shift(grid) >> 1;
        projection->winners = carve(carver, 2 * blocks_of(grid) * sizeof(uint32_t));
        projection->courses = carve(carver, blocks_of(grid) * sizeof(MipCourse));
        projection->inner = carve(carver, blocks_of(grid) * sizeof(MipPrediction));
        if (drawing.overlap < MIP_MAX_OVERLAP)
            projection->wide = carve(carver, blocks_of(grid) * sizeof(MipPrediction));
        if (drawing.outer_overlap)
            projection->outer = carve(carver, blocks_of(grid) * sizeof(MipPrediction));
    }
    store->objects = carve(carver, blocks_of(plan->foreground_grid) * sizeof(uint32_t));
    store->outer = carve(carver, sizeof *store->outer);
    store->units_taken = carve(carver, sizeof *store->units_taken);
}

static size_t carve_all(uint8_t *base, const MipPlan *plan, MipStore *store)
{
    Carver carver = {base, 0};
    const bool moves = plan->mode == MOTIONINTERP_MI_MCI;
    for (int i = 0; i < store->slot_count; i++) {
        carve_frame(&carver, plan, &store->slots[i]);
        if (moves)
            carve_pair(&carver, plan, &store->slots[i]);
    }
    if (moves)
        carve_scratch(&carver, plan, store);
    store->change = carve(&carver, sizeof *store->change);
    return carver.used;
}

MotioninterpStatus mip_store_init(MipStore *store, MotioninterpContext *context, const MipPlan *plan,
                                  int slot_count)
{
    *store = (MipStore){.slot_count = slot_count,
                        .slots = mip_alloc(context, (size_t)slot_count * sizeof(MipSlot))};
    if (!store->slots)
        return MOTIONINTERP_ERR_MEMORY;
    MotioninterpStatus status = mip_buffer_alloc(context, carve_all(NULL, plan, store), &store->buffer);
    if (status == MOTIONINTERP_OK)
        status = mip_buffer_alloc_pinned(context, sizeof(MipChange) + (size_t)slot_count * sizeof(bool),
                                         &store->pinned);
    if (status != MOTIONINTERP_OK)
        return status;
    carve_all(store->buffer.data, plan, store);
    store->host_change = (MipChange *)store->pinned.data;
    for (int i = 0; i < slot_count; i++)
        store->slots[i].verdict = (bool *)(store->host_change + 1) + i;
    if (context->cuda)
        mip_cuda_fill(context->cuda, MIP_STREAM_COMPUTE, store->buffer.data, 0, store->buffer.size);
    return MOTIONINTERP_OK;
}

void mip_store_free(MipStore *store, MotioninterpContext *context)
{
    mip_buffer_free(context, &store->buffer);
    mip_buffer_free(context, &store->pinned);
    mip_free(store->slots);
}

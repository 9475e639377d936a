/* Ties the schedule to the caller's pictures and, on CUDA, orders its two streams. The many small passes of
 * an analysis are recorded as graphs at creation and run on the side stream, beside the draws. */
#include "interpolate/engine.h"

#include <string.h>

#include "core/transfer.h"
#include "interpolate/schedule.h"

_Static_assert(MIP_T_ONE == 1 << MIP_T_BITS && MIP_SPAN_ONE == 1 << MIP_SPAN_BITS, "host and kernels agree");
_Static_assert((int)MIP_METHOD_UMH == (int)MOTIONINTERP_ME_UMH, "host and kernels agree");
_Static_assert(sizeof(MotioninterpBlockMotion) == sizeof(MipMotion), "fields are converted in place");

enum { SPARE_SLOTS = 2 };

typedef struct SlotOrder {
    CUevent analysed; /* follows the analysis of the pair that ends here */
    CUevent released; /* follows the side stream's last use of the slot */
    CUgraphExec frame_graph;
    CUgraphExec pair_graph; /* for the pair with the slot before, that one having been analysed */
} SlotOrder;

struct MipEngine {
    MotioninterpContext *context;
    MipCuda *cuda;
    MipPipeline pipeline;
    MipStaging input, output;
    CUevent loaded;
    int ring_slots;
    SlotOrder order[];
};

static MipPair usual_pair(const MipEngine *engine, int later)
{
    return (MipPair){(later + engine->ring_slots - 1) % engine->ring_slots, later, true,
                     MOTIONINTERP_CUT_DETECT};
}

static void prepare_cuda(MipEngine *engine)
{
    MipCuda *cuda = engine->cuda;
    const bool moves = engine->pipeline.plan.mode == MOTIONINTERP_MI_MCI;
    engine->loaded = mip_cuda_event_create(cuda);
    for (int slot = 0; slot < engine->ring_slots + SPARE_SLOTS; slot++) {
        SlotOrder *order = &engine->order[slot];
        order->analysed = mip_cuda_event_create(cuda);
        order->released = mip_cuda_event_create(cuda);
        if (!moves || slot >= engine->ring_slots)
            continue;
        mip_cuda_graph_begin(cuda);
        mip_schedule_frame(&engine->pipeline, slot, MIP_STREAM_SIDE);
        order->frame_graph = mip_cuda_graph_end(cuda);
        mip_cuda_graph_begin(cuda);
        mip_schedule_pair(&engine->pipeline, usual_pair(engine, slot));
        order->pair_graph = mip_cuda_graph_end(cuda);
    }
}

static MotioninterpStatus prepare(MipEngine *engine)
{
    MotioninterpContext *context = engine->context;
    MipPipeline *pipeline = &engine->pipeline;
    pipeline->backend = engine->cuda ? mip_cuda_backend_create(context, pipeline->plan.sampling)
                                     : mip_cpu_backend_create(context);
    if (!pipeline->backend)
        return MOTIONINTERP_ERR_MEMORY;
    const MipRegion planes = mip_shape_region(pipeline->plan.shape);
    MotioninterpStatus status =
        mip_store_init(&pipeline->store, context, &pipeline->plan, engine->ring_slots + SPARE_SLOTS);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&engine->input, context, planes);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&engine->output, context, planes);
    if (status != MOTIONINTERP_OK || !engine->cuda)
        return status;
    prepare_cuda(engine);
    return mip_cuda_status(engine->cuda);
}

MotioninterpStatus mip_engine_create(MotioninterpContext *context,
                                     const MotioninterpInterpolatorOptions *options, int ring_slots,
                                     MipEngine **engine)
{
    MipEngine *created =
        mip_alloc(context, sizeof *created + (size_t)(ring_slots + SPARE_SLOTS) * sizeof(SlotOrder));
    if (!created)
        return MOTIONINTERP_ERR_MEMORY;
    created->context = context;
    created->cuda = context->cuda;
    created->ring_slots = ring_slots;
    mip_plan(&created->pipeline.plan, options);
    const MotioninterpStatus status = prepare(created);
    if (status == MOTIONINTERP_OK)
        *engine = created;
    else
        mip_engine_destroy(created);
    return status;
}

void mip_engine_destroy(MipEngine *engine)
{
    if (!engine)
        return;
    mip_store_free(&engine->pipeline.store, engine->context);
    mip_staging_free(&engine->input);
    mip_staging_free(&engine->output);
    for (int slot = 0; slot < engine->ring_slots + SPARE_SLOTS; slot++) {
        const SlotOrder *order = &engine->order[slot];
        mip_cuda_graph_destroy(engine->cuda, order->frame_graph);
        mip_cuda_graph_destroy(engine->cuda, order->pair_graph);
        mip_cuda_event_destroy(engine->cuda, order->analysed);
        mip_cuda_event_destroy(engine->cuda, order->released);
    }
    mip_cuda_event_destroy(engine->cuda, engine->loaded);
    mip_free(engine->pipeline.backend);
    mip_free(engine);
}

static void record(const MipEngine *engine, CUevent event, MipStream stream)
{
    if (engine->cuda)
        mip_cuda_event_record(engine->cuda, event, stream);
}

static void follow(const MipEngine *engine, MipStream stream, CUevent event)
{
    if (engine->cuda)
        mip_cuda_stream_follow(engine->cuda, stream, event);
}

/* Whether results in pinned memory can be read. */
static bool wait_for(const MipEngine *engine, CUevent event)
{
    if (!engine->cuda)
        return true;
    mip_cuda_event_wait(engine->cuda, event);
    return mip_cuda_status(engine->cuda) == MOTIONINTERP_OK;
}

void mip_engine_load(MipEngine *engine, int slot, const MotioninterpPicture *picture)
{
    const SlotOrder *order = &engine->order[slot];
    const MipRegion source = mip_picture_region(picture), view = mip_staging_read(&engine->input, &source);
    follow(engine, MIP_STREAM_COMPUTE, order->released);
    mip_schedule_import(&engine->pipeline, slot, &view);
    if (order->frame_graph)
        mip_cuda_graph_launch(engine->cuda, order->frame_graph, MIP_STREAM_COMPUTE);
    else
        mip_schedule_frame(&engine->pipeline, slot, MIP_STREAM_COMPUTE);
    record(engine, engine->loaded, MIP_STREAM_COMPUTE);
    follow(engine, MIP_STREAM_SIDE, engine->loaded);
}

void mip_engine_copy(MipEngine *engine, int slot, const MotioninterpPicture *picture)
{
    const MipRegion destination = mip_picture_region(picture),
                    view = mip_staging_write(&engine->output, &destination);
    mip_schedule_copy(&engine->pipeline, slot, &view);
    mip_staging_deliver(&engine->output, &destination, &view);
}

/* A codec's noise is spread out: its worst cell grows with its mean, and much of it cancels within a cell.
 * A moving cursor changes one cell greatly, and a fade all cells alike. The figures are in 8-bit levels. */
static bool is_codec_noise(MipChange change, MipShape shape)
{
    enum { WORST_IN_QUIET = 20, WORST_PER_MEAN = 20, WORST_EVER = 48, SYSTEMATIC_EVER = 3 };
    const uint64_t pixels = (uint64_t)shape.width * shape.height;
    const int allowed =
        mip_min(WORST_IN_QUIET + (int)(WORST_PER_MEAN * change.absolute / pixels), WORST_EVER);
    const bool cancels = 2 * change.absolute >= 3 * change.systematic;
    return (int)change.worst_cell <= allowed * MIP_CHANGE_CELL * MIP_CHANGE_CELL &&
           (cancels ? 1 : 2) * change.systematic <= SYSTEMATIC_EVER * pixels;
}

bool mip_engine_is_repeat(MipEngine *engine, int earlier, int later)
{
    const MipStore *store = &engine->pipeline.store;
    mip_schedule_comparison(&engine->pipeline, earlier, later);
    if (engine->cuda)
        mip_cuda_copy_bytes(engine->cuda, MIP_STREAM_SIDE, store->host_change, store->change,
                            sizeof(MipChange));
    else
        *store->host_change = *store->change;
    record(engine, engine->order[later].released, MIP_STREAM_SIDE);
    if (!wait_for(engine, engine->order[later].released))
        return false;
    return is_codec_noise(*store->host_change, engine->pipeline.plan.shape);
}

void mip_engine_analyse(MipEngine *engine, MipPair pair)
{
    const SlotOrder *order = &engine->order[pair.later];
    const MipPair usual = usual_pair(engine, pair.later);
    if (order->pair_graph && pair.earlier == usual.earlier && pair.hint == usual.hint && pair.has_previous)
        mip_cuda_graph_launch(engine->cuda, order->pair_graph, MIP_STREAM_SIDE);
    else
        mip_schedule_pair(&engine->pipeline, pair);
    record(engine, order->analysed, MIP_STREAM_SIDE);
    record(engine, order->released, MIP_STREAM_SIDE);
    record(engine, engine->order[pair.earlier].released, MIP_STREAM_SIDE);
}

bool mip_engine_is_cut(MipEngine *engine, MipPair pair)
{
    if (pair.hint != MOTIONINTERP_CUT_DETECT || engine->pipeline.plan.cut_rule == MIP_CUT_NEVER)
        return pair.hint == MOTIONINTERP_CUT_FORCE;
    return wait_for(engine, engine->order[pair.later].analysed) &&
           *engine->pipeline.store.slots[pair.later].verdict;
}

void mip_engine_draw(MipEngine *engine, const MipDraw *draw, const MotioninterpPicture *picture)
{
    /* Pairs are analysed in order, so the last one stands for all. */
    const MipPair last = draw->after_count ? draw->after[draw->after_count - 1].pair : draw->pair;
    follow(engine, MIP_STREAM_COMPUTE, engine->order[last.later].analysed);
    const MipRegion destination = mip_picture_region(picture),
                    view = mip_staging_write(&engine->output, &destination);
    mip_schedule_draw(&engine->pipeline, draw, &view);
    mip_staging_deliver(&engine->output, &destination, &view);
}

void mip_engine_motion_grid(const MipEngine *engine, MotioninterpMotionField *field)
{
    const MipPlan *plan = &engine->pipeline.plan;
    const MipGrid grid = plan->kept_grids[plan->finest];
    field->block_size = grid.columns ? 1u << mip_picture_shift(grid) : 0;
    field->columns = (uint32_t)grid.columns;
    field->rows = (uint32_t)grid.rows;
}

void mip_engine_motion(MipEngine *engine, MipPair pair, const MotioninterpMotionField *field)
{
    const MipField kept = engine->pipeline.store.slots[pair.later].fields[engine->pipeline.plan.finest];
    const bool backward = field->backward && !kept.bilateral;
    const size_t count = (size_t)kept.grid.columns * (size_t)kept.grid.rows, size = count * sizeof(MipMotion);
    const MipRegion from =
        mip_array_region(kept.blocks + (backward ? count : 0), size,
                         engine->cuda ? MOTIONINTERP_MEMORY_DEVICE : MOTIONINTERP_MEMORY_HOST);
    const MipRegion to = mip_array_region(field->blocks, size, MOTIONINTERP_MEMORY_HOST);
    follow(engine, MIP_STREAM_COMPUTE, engine->order[pair.later].analysed);
    mip_region_copy(engine->context, &to, &from);
    for (size_t i = 0; i < count; i++) {
        MipMotion stored;
        memcpy(&stored, &field->blocks[i], sizeof stored);
        const MipVector v = mip_times(mip_vector_of(stored), (backward ? -1 : 1) * (1 << kept.grid.level));
        field->blocks[i] = (MotioninterpBlockMotion){(int16_t)v.x, (int16_t)v.y,
                                                     (uint32_t)stored.cost / (MIP_COST_ONE / 16)};
    }
}

#include "flow/dense.h"

extern const MipImage mip_image_flow;

static const MipPassKind pass_kinds[] = {MIP_FLOW_PASSES(MIP_PASS_KIND)};

static const MipFlowOthers parents = {{{1, 0}, {0, 1}, {1, 1}, {-1, 0}, {0, -1}, {-2, -2}}},
                           near = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {3, 3}, {-3, -3}}},
                           far = {{{2, 0}, {0, 2}, {-2, 0}, {0, -2}, {8, -8}, {-8, 8}}};

/* One pair on its way down the pyramid. */
typedef struct Descent {
    const MipDense *dense;
    MipDensePair *own;
    MipPair pair;
    MipStream stream;
    MipFlowCells cells; /* the latest */
    MipSlopes slopes;
} Descent;

static MipFlowCells cells_on(const MipDense *dense, int level)
{
    const MipVector size = dense->plan->pyramid.sizes[level];
    return (MipFlowCells){NULL, level, mip_ceil_div(size.x, MIP_FLOW_CELL),
                          mip_ceil_div(size.y, MIP_FLOW_CELL)};
}

static size_t cell_count(MipFlowCells cells)
{
    return 2 * (size_t)cells.columns * (size_t)cells.rows;
}

static MipSlopes slopes_of(const MipDensePair *own, MipFlowCells cells)
{
    const int side = 1 << MIP_FLOW_TILE_SHIFT;
    return (MipSlopes){own->slopes, cells.level, mip_ceil_div(cells.columns, side),
                       mip_ceil_div(cells.rows, side)};
}

static size_t tile_count(MipSlopes slopes)
{
    return 2 * (size_t)slopes.columns * (size_t)slopes.rows;
}

static MipFlowLuma luma_on(const Descent *descent, int level)
{
    const MipStoredFrame *slots = descent->dense->frames->slots;
    return (MipFlowLuma){{slots[descent->pair.earlier].luma[level], slots[descent->pair.later].luma[level]}};
}

static MipFlowCells next_cells(const Descent *descent, int level)
{
    MipFlowCells next = cells_on(descent->dense, level);
    next.cells = descent->own->cells[descent->own->cells[0] == descent->cells.cells];
    return next;
}

/* Runs a pass over the cells that it makes the latest. */
static void run(Descent *descent, int pass, const void *args, MipFlowCells out)
{
    mip_pass_run(&descent->dense->passes[pass], descent->stream, args, (MipExtent){out.columns, out.rows, 2});
    descent->cells = out;
}

static MipChooseArgs choice_on(const Descent *descent, int level, MipFlowOthers others)
{
    const MipField blocks = descent->dense->analyser->pairs[descent->pair.later].fields[MIP_KEPT_BASE];
    return (MipChooseArgs){luma_on(descent, level),    blocks,          descent->cells,
                           next_cells(descent, level), descent->slopes, others};
}

static void choose(Descent *descent, int level, MipFlowOthers others)
{
    const MipChooseArgs args = choice_on(descent, level, others);
    run(descent, MIP_PASS_flow_choose, &args, args.out);
}

static void find_slopes(Descent *descent)
{
    const MipSlopesArgs args = {descent->cells, slopes_of(descent->own, descent->cells)};
    mip_pass_run(&descent->dense->passes[MIP_PASS_flow_slopes], descent->stream, &args,
                 (MipExtent){args.out.columns, args.out.rows, 4});
    descent->slopes = args.out;
}

/* Measures on the pictures of `level`, and pools at `spacing`, then at half of that and so on. */
static void settle(Descent *descent, int level, int spacing)
{
    const int own_level = descent->cells.level;
    const MipFlowMeasureArgs measure = {luma_on(descent, level), own_level - level, descent->cells,
                                        next_cells(descent, own_level)};
    run(descent, MIP_PASS_flow_measure, &measure, measure.out);
    for (; spacing; spacing /= 2) {
        const MipPoolArgs pool = {descent->cells, next_cells(descent, own_level), descent->slopes, spacing};
        run(descent, MIP_PASS_flow_pool, &pool, pool.out);
    }
}

/* Measures, and lets the cells search that then cost more than `lost_cost`. */
static void search(Descent *descent, int radius, int lost_cost)
{
    const int level = descent->cells.level;
    settle(descent, level, 0);
    const MipFlowSearchArgs args = {choice_on(descent, level, near), radius, lost_cost};
    run(descent, MIP_PASS_flow_search, &args, args.choice.out);
}

static void start_without_motion(Descent *descent, int level)
{
    descent->cells = next_cells(descent, level);
    descent->slopes = slopes_of(descent->own, descent->cells);
    MotioninterpContext *context = descent->dense->frames->context;
    mip_clear(context, descent->stream, descent->cells.cells,
              cell_count(descent->cells) * sizeof(MipFlowCell));
    mip_clear(context, descent->stream, descent->slopes.tiles,
              tile_count(descent->slopes) * sizeof(MipSlope));
}

/* Also notes in the owner where the result lies, which is the same every time. */
static void descend(const void *owner, MipPair pair, MipStream stream)
{
    Descent descent = {owner, &((MipDense *)owner)->pairs[pair.later], pair, stream};
    const MipMotionPlan *plan = descent.dense->plan;
    const int base = plan->base_level, top = plan->pyramid.level_count - 1;
    start_without_motion(&descent, top);
    for (int level = top; level >= base; level--) {
        if (level < top)
            choose(&descent, level, parents);
        if (level == base + MIP_FLOW_RESCUE_LEVEL)
            search(&descent, MIP_FLOW_RESCUE_RADIUS, level == top ? 0 : MIP_FLOW_LOST_COST);
        else if (level == top)
            search(&descent, MIP_FLOW_TOP_RADIUS, 0);
        if (level == base)
            choose(&descent, level, far);
        settle(&descent, level, level == base ? MIP_FLOW_BASE_SPACING : MIP_FLOW_COARSE_SPACING);
        find_slopes(&descent);
    }
    choose(&descent, base, near);
    settle(&descent, mip_max(base - 1, 0), MIP_FLOW_BASE_SPACING);
    const MipOutlineArgs outline = {luma_on(&descent, base), descent.cells, descent.own->owners,
                                    descent.own->confidence};
    run(&descent, MIP_PASS_flow_outline, &outline, outline.in);
    descent.own->result = descent.cells;
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipDense *dense = owner;
    const MipFlowCells finest = cells_on(dense, dense->plan->base_level);
    const size_t count = cell_count(finest);
    for (MipDensePair *own = dense->pairs; own < dense->pairs + dense->frames->slot_count; own++) {
        for (size_t i = 0; i < MIP_COUNT(own->cells); i++)
            own->cells[i] = mip_carve(carver, count * sizeof(MipFlowCell));
        own->slopes = mip_carve(carver, tile_count(slopes_of(own, finest)) * sizeof(MipSlope));
        own->owners = mip_carve(carver, count * sizeof *own->owners);
        own->confidence = mip_carve(carver, count);
    }
}

MipPairSequel mip_dense_sequel(MipDense *dense)
{
    return (MipPairSequel){descend, dense};
}

MotioninterpStatus mip_dense_init(MipDense *dense, const MipMotionPlan *plan, const MipFrameStore *frames,
                                  const MipAnalyser *analyser)
{
    MotioninterpContext *context = frames->context;
    *dense = (MipDense){plan, frames, analyser};
    MotioninterpStatus status = mip_buffer_carve(context, lay_out, dense, &dense->memory);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&dense->output, context, mip_flow_region(plan->pyramid.sizes[0]));
    if (status != MOTIONINTERP_OK)
        return status;
    const MipFlowDsp dsp = mip_flow_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_flow, pass_kinds, dsp.passes, dense->passes, MIP_FLOW_PASS_COUNT);
    return MOTIONINTERP_OK;
}

void mip_dense_free(MipDense *dense)
{
    if (!dense->analyser)
        return;
    MotioninterpContext *context = dense->frames->context;
    mip_buffer_free(context, &dense->memory);
    mip_staging_free(&dense->output);
}

static void write_field(MipDense *dense, const MipDensePair *own, int direction, const MipFlowTarget *target)
{
    const MipRegion view = mip_staging_write(&dense->output, &target->region);
    const MipFlowPixelsArgs args = {
        .in = own->result,
        .owners = own->owners,
        .cell_confidence = own->confidence,
        .direction = direction,
        .size = dense->plan->pyramid.sizes[0],
        .vectors = target->has_vectors ? view.planes[0] : (MipPlane){0},
        .confidence = target->has_confidence ? view.planes[target->has_vectors] : (MipPlane){0},
    };
    mip_pass_run(&dense->passes[MIP_PASS_flow_pixels], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){args.in.columns + 1, args.in.rows + 1, 1});
    mip_staging_deliver(&dense->output, &target->region, &view);
}

void mip_dense_write(MipDense *dense, MipPair pair, const MipFlowTarget targets[2])
{
    mip_analyser_follow(dense->analyser, pair);
    for (int direction = 0; direction < 2; direction++) {
        if (targets[direction].region.plane_count)
            write_field(dense, &dense->pairs[pair.later], direction, &targets[direction]);
    }
}

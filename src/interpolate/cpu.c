/* Compensation on the CPU: the threads take tiles in turn. */
#include "interpolate/backend.h"
#include "interpolate/cpu_tile.h"

enum { TILES_PER_TASK = 16 };

typedef struct Cpu {
    MipPool *pool;
    MipTileDsp dsp;
    MipTileScratch scratch[]; /* one for each thread */
} Cpu;

typedef struct Sweep {
    Cpu *cpu;
    const MipDrawArgs *args;
    int columns, tasks_a_row;
    MipDrawTables tables;
} Sweep;

static bool suits_spans(MipSampling sampling)
{
    return sampling.depth == 8 &&
           (sampling.components == 1 ||
            (sampling.components == 3 && sampling.shift_x == 1 && sampling.shift_y == 1));
}

static void draw_tiles(const void *opaque, int task, int worker)
{
    const Sweep *sweep = opaque;
    const MipTileDsp *dsp = &sweep->cpu->dsp;
    const int first = task % sweep->tasks_a_row * TILES_PER_TASK,
              count = mip_min(sweep->columns - first, TILES_PER_TASK);
    const MipVector corner = mip_times(mip_vector(first, task / sweep->tasks_a_row), MIP_TILE);
    if (dsp->own.draw_spans && suits_spans(sweep->args->sampling)) {
        dsp->own.draw_spans(sweep->args, &sweep->tables, corner, count);
        return;
    }
    for (int i = 0; i < count; i++)
        mip_draw_tile(dsp, sweep->args, &sweep->tables, mip_add(corner, mip_vector(i * MIP_TILE, 0)),
                      &sweep->cpu->scratch[worker]);
}

static void compensate(void *state, const MipDrawArgs *args)
{
    if (args->facts->cut)
        return;
    const MipSurface plane = args->frames[1].planes[0];
    const int columns = mip_ceil_div(plane.width, MIP_TILE);
    Sweep sweep = {state, args, columns, mip_ceil_div(columns, TILES_PER_TASK)};
    mip_tabulate_draw(args, &sweep.tables);
    mip_pool_run(sweep.cpu->pool, draw_tiles, &sweep,
                 sweep.tasks_a_row * mip_ceil_div(plane.height, MIP_TILE));
}

static MotioninterpStatus create(MotioninterpContext *context, MipSampling sampling, void **state)
{
    (void)sampling;
    Cpu *cpu = *state =
        mip_alloc(context, sizeof *cpu + (size_t)mip_pool_threads(context->pool) * sizeof(MipTileScratch));
    if (!cpu)
        return MOTIONINTERP_ERR_MEMORY;
    cpu->pool = context->pool;
    cpu->dsp = (MipTileDsp){mip_warp_dsp(context->cpu_level), mip_interpolate_dsp(context->cpu_level)};
    return MOTIONINTERP_OK;
}

const MipInterpolateBackend mip_interpolate_cpu = {create, compensate};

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
    int columns, tiles;
    MipOverlapTables windows;
} Sweep;

static void draw_tiles(const void *opaque, int task, int worker)
{
    const Sweep *sweep = opaque;
    for (int i = task * TILES_PER_TASK; i < mip_min((task + 1) * TILES_PER_TASK, sweep->tiles); i++)
        mip_draw_tile(&sweep->cpu->dsp, sweep->args, &sweep->windows,
                      mip_vector(i % sweep->columns * MIP_TILE, i / sweep->columns * MIP_TILE),
                      &sweep->cpu->scratch[worker]);
}

static void compensate(void *state, const MipDrawArgs *args)
{
    if (args->facts->cut)
        return;
    const MipSurface plane = args->frames[1].planes[0];
    const int columns = mip_ceil_div(plane.width, MIP_TILE);
    Sweep sweep = {state, args, columns, columns * mip_ceil_div(plane.height, MIP_TILE)};
    mip_tabulate_overlaps(args, &sweep.windows);
    mip_pool_run(sweep.cpu->pool, draw_tiles, &sweep, mip_ceil_div(sweep.tiles, TILES_PER_TASK));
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

#include <string.h>

#include "interpolate/backend.h"
#include "interpolate/cpu_tile.h"

enum {
    /* Rows are dealt out in about this many tasks a thread, so that uneven ones even out. */
    TASKS_PER_THREAD = 8,
    TILES_PER_TASK = 16,
};

typedef struct CpuBackend {
    MipBackend base;
    const MipCpuRoutines *routines;
    MipTileScratch scratch[]; /* one for each thread */
} CpuBackend;

typedef struct PassJob {
    MipPassRow row;
    const void *args;
    MipExtent extent;
    int rows_per_task;
} PassJob;

static void run_rows(const void *job_pointer, int task, int worker)
{
    (void)worker;
    const PassJob *job = job_pointer;
    const int first = task * job->rows_per_task,
              end = mip_min(first + job->rows_per_task, job->extent.y * job->extent.z);
    for (int i = first; i < end; i++)
        job->row(job->args, job->extent.x, i % job->extent.y, i / job->extent.y);
}

static void run(MipBackend *backend, MipStream stream, MipPass pass, const void *args, MipExtent extent)
{
    (void)stream;
    MipPool *pool = backend->context->pool;
    const int rows = extent.y * extent.z;
    const PassJob job = {((CpuBackend *)backend)->routines->passes[pass], args, extent,
                         mip_ceil_div(rows, TASKS_PER_THREAD * mip_pool_threads(pool))};
    mip_pool_run(pool, run_rows, &job, mip_ceil_div(rows, job.rows_per_task));
}

typedef struct DrawJob {
    CpuBackend *backend;
    const MipDrawArgs *args;
    int columns, tiles;
    MipWindowTables windows;
} DrawJob;

static void draw_tiles(const void *job_pointer, int task, int worker)
{
    const DrawJob *job = job_pointer;
    for (int i = task * TILES_PER_TASK; i < mip_min((task + 1) * TILES_PER_TASK, job->tiles); i++)
        mip_draw_tile(job->backend->routines, job->args, &job->windows,
                      mip_vector(i % job->columns * MIP_TILE, i / job->columns * MIP_TILE),
                      &job->backend->scratch[worker]);
}

static void draw(MipBackend *backend, const MipDrawArgs *args)
{
    if (args->facts->cut)
        return;
    const MipSurface plane = args->frames[1].planes[0];
    const int columns = mip_ceil_div(plane.width, MIP_TILE);
    DrawJob job = {(CpuBackend *)backend, args, columns, columns * mip_ceil_div(plane.height, MIP_TILE)};
    mip_tabulate_windows(args, &job.windows);
    mip_pool_run(backend->context->pool, draw_tiles, &job, mip_ceil_div(job.tiles, TILES_PER_TASK));
}

static void clear(MipBackend *backend, MipStream stream, void *memory, size_t size)
{
    (void)backend;
    (void)stream;
    memset(memory, 0, size);
}

const MipCpuRoutines *mip_cpu_routines(MotioninterpCpuLevel level)
{
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        return &mip_cpu_routines_avx2;
#endif
    (void)level;
    return &mip_cpu_routines_scalar;
}

MipBackend *mip_cpu_backend_create(MotioninterpContext *context)
{
    CpuBackend *backend = mip_alloc(context, sizeof *backend + (size_t)mip_pool_threads(context->pool) *
                                                                   sizeof(MipTileScratch));
    if (!backend)
        return NULL;
    backend->base = (MipBackend){run, draw, clear, context};
    backend->routines = mip_cpu_routines(context->cpu_level);
    return &backend->base;
}

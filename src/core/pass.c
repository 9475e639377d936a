#include "core/pass.h"

#include <string.h>

/* Rows are dealt out in about this many tasks a thread, so that uneven ones even out. */
enum { TASKS_PER_THREAD = 8 };

void mip_passes_bind(MotioninterpContext *context, const MipImage *image, const MipPassKind *kinds,
                     const MipPassRow *rows, MipPass *passes, int count)
{
    for (int i = 0; i < count; i++)
        passes[i] = (MipPass){context, &kinds[i], rows[i],
                              context->cuda ? mip_cuda_kernel(context->cuda, image, kinds[i].kernel) : NULL};
}

typedef struct Sweep {
    MipPassRow row;
    const void *args;
    MipExtent extent;
    int rows_per_task;
} Sweep;

static void run_rows(const void *opaque, int task, int worker)
{
    (void)worker;
    const Sweep *sweep = opaque;
    const int first = task * sweep->rows_per_task;
    const int end = mip_min(first + sweep->rows_per_task, sweep->extent.y * sweep->extent.z);
    for (int i = first; i < end; i++)
        sweep->row(sweep->args, sweep->extent.x, i % sweep->extent.y, i / sweep->extent.y);
}

static void run_on_cpu(const MipPass *pass, const void *args, MipExtent extent)
{
    MipPool *pool = pass->context->pool;
    const int rows = extent.y * extent.z;
    const Sweep sweep = {pass->row, args, extent,
                         mip_ceil_div(rows, TASKS_PER_THREAD * mip_pool_threads(pool))};
    mip_pool_run(pool, run_rows, &sweep, mip_ceil_div(rows, sweep.rows_per_task));
}

static void run_on_cuda(const MipPass *pass, MipStream stream, const void *args, MipExtent extent)
{
    struct {
        MipPassHeader header;
        uint64_t args[MIP_MAX_PASS_ARGS / sizeof(uint64_t)];
    } parameter = {.header = {extent.x, extent.y, UINT32_MAX / (uint32_t)mip_max(extent.x, 1)}};
    memcpy(parameter.args, args, pass->kind->args_size);
    const MipLaunch launch = {
        .kernel = pass->kernel,
        .grid = {.x = mip_ceil_div(extent.x * extent.y, MIP_PASS_THREADS / pass->kind->lanes), .y = extent.z},
        .block = {.x = MIP_PASS_THREADS},
        .stream = stream,
    };
    mip_cuda_launch(pass->context->cuda, launch, &parameter);
}

void mip_pass_run(const MipPass *pass, MipStream stream, const void *args, MipExtent extent)
{
    if (pass->context->cuda)
        run_on_cuda(pass, stream, args, extent);
    else
        run_on_cpu(pass, args, extent);
}

#include "search/cpu.h"

#include <string.h>

#include "core/memory.h"

/* Few enough to keep many threads busy in a small region, and enough to be worth handing over. */
enum { MACROBLOCKS_PER_TASK = 16 };

typedef struct Sweep {
    const MipSearchRoutines *routines;
    const MipSearchArea *area;
    MipMacroblockTask task;
    const void *args;
} Sweep;

MipSearchBackend *mip_search_cpu_create(MotioninterpContext *context)
{
    MipCpuSearch *search = mip_alloc(context, sizeof *search);
    if (!search)
        return NULL;
    search->backend = (MipSearchBackend){mip_search_prepare_cpu, mip_search_motion_cpu, mip_search_skip_cpu,
                                         mip_search_intra_cpu};
    search->pool = context->pool;
    search->routines = mip_search_routines_c;
#ifdef MIP_HAVE_AVX2
    if (context->cpu_level >= MOTIONINTERP_CPU_AVX2)
        search->routines = mip_search_routines_avx2;
#endif
    return &search->backend;
}

static void sweep_piece(const void *args, int piece, int worker)
{
    (void)worker;
    const Sweep *sweep = args;
    const MipSearchArea *area = sweep->area;
    const int first = piece * MACROBLOCKS_PER_TASK;
    const int end = mip_min(first + MACROBLOCKS_PER_TASK, area->columns * area->rows);
    for (int i = first; i < end; i++)
        sweep->task(sweep->routines, sweep->args, mip_macroblock(area, i % area->columns, i / area->columns));
}

void mip_for_each_macroblock(const MipSearchBackend *backend, const MipSearchArea *area,
                             MipMacroblockTask task, const void *args)
{
    const MipCpuSearch *search = (const MipCpuSearch *)backend;
    const Sweep sweep = {&search->routines, area, task, args};
    mip_pool_run(search->pool, sweep_piece, &sweep,
                 mip_ceil_div(area->columns * area->rows, MACROBLOCKS_PER_TASK));
}

void mip_load_clamped(const MipSamples *samples, int x, int y, int columns, int rows, uint8_t *to)
{
    const bool plain_rows = samples->step == 1 && x >= 0 && x + columns <= samples->width;
    for (int row = y; row < y + rows; row++, to += columns) {
        if (plain_rows) {
            memcpy(to, mip_row(samples->plane, mip_clamp(row, 0, samples->height - 1)) + x, (size_t)columns);
            continue;
        }
        for (int i = 0; i < columns; i++)
            to[i] = mip_clamped_sample(samples, x + i, row);
    }
}

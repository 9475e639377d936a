#include "search/cpu.h"

#include <string.h>

/* Few enough to keep many threads busy in a small region, and enough to be worth handing over. */
enum { MACROBLOCKS_PER_TASK = 16 };

typedef struct Sweep {
    const MipSearchDsp *dsp;
    const MipSearchArea *area;
    MipMacroblockTask task;
    const void *args;
} Sweep;

static MotioninterpStatus create(MotioninterpContext *context, void **state)
{
    MipSearchCpu *cpu = *state = mip_alloc(context, sizeof *cpu);
    if (!cpu)
        return MOTIONINTERP_ERR_MEMORY;
    *cpu = (MipSearchCpu){context->pool, mip_search_dsp(context->cpu_level)};
    return MOTIONINTERP_OK;
}

const MipSearchBackend mip_search_cpu = {create, mip_search_prepare_cpu, mip_search_motion_cpu,
                                         mip_search_skip_cpu, mip_search_intra_cpu};

static void sweep_piece(const void *args, int piece, int worker)
{
    (void)worker;
    const Sweep *sweep = args;
    const MipSearchArea *area = sweep->area;
    const int first = piece * MACROBLOCKS_PER_TASK;
    const int end = mip_min(first + MACROBLOCKS_PER_TASK, area->columns * area->rows);
    for (int i = first; i < end; i++)
        sweep->task(sweep->dsp, sweep->args, mip_macroblock(area, i % area->columns, i / area->columns));
}

void mip_for_each_macroblock(const void *state, const MipSearchArea *area, MipMacroblockTask task,
                             const void *args)
{
    const MipSearchCpu *cpu = state;
    const Sweep sweep = {&cpu->dsp, area, task, args};
    mip_pool_run(cpu->pool, sweep_piece, &sweep,
                 mip_ceil_div(area->columns * area->rows, MACROBLOCKS_PER_TASK));
}

void mip_load_clamped(const MipSearchSamples *samples, int x, int y, int columns, int rows, uint8_t *to)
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

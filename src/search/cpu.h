/* The block search on the CPU: what its passes share. */
#ifndef MIP_SEARCH_CPU_H
#define MIP_SEARCH_CPU_H

#include "search/backend.h"
#include "search/dsp.h"

typedef struct MipSearchCpu {
    MipPool *pool;
    MipSearchDsp dsp;
} MipSearchCpu;

void mip_search_prepare_cpu(const void *state, const MipSearchPrepareArgs *args);
void mip_search_motion_cpu(const void *state, const MipSearchMotionArgs *args);
void mip_search_skip_cpu(const void *state, const MipSkipArgs *args);
void mip_search_intra_cpu(const void *state, const MipIntraArgs *args);

typedef void (*MipMacroblockTask)(const MipSearchDsp *dsp, const void *args, MipMacroblock macroblock);

/* Runs the task for every macroblock of the area, on the context's threads. */
void mip_for_each_macroblock(const void *state, const MipSearchArea *area, MipMacroblockTask task,
                             const void *args);

/* Copies `columns` by `rows` samples from (x, y) on, which may lie anywhere, to rows without padding. */
void mip_load_clamped(const MipSearchSamples *samples, int x, int y, int columns, int rows, uint8_t *to);

static inline __attribute__((unused)) void
mip_load_macroblock(const MipSearchArea *area, MipMacroblock macroblock, MipBlockPixels *pixels)
{
    mip_load_clamped(&area->source, macroblock.x, macroblock.y, MIP_MACROBLOCK, MIP_MACROBLOCK,
                     (uint8_t *)pixels->rows);
}

/* Writes one block of a macroblock's prediction. */
void mip_search_predict_block(const MipSearchReference *grid, MipMacroblock macroblock, int block,
                              int block_size, MipSearchVector vector, MipBlockPixels *prediction);

#endif

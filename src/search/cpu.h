/* The block search on the CPU: what its passes share. */
#ifndef MIP_SEARCH_CPU_H
#define MIP_SEARCH_CPU_H

#include "search/backend.h"
#include "search/routines.h"

typedef struct MipCpuSearch {
    MipSearchBackend backend;
    MipPool *pool;
    MipSearchRoutines routines;
} MipCpuSearch;

void mip_search_prepare_cpu(const MipSearchBackend *backend, const MipPrepareArgs *args);
void mip_search_motion_cpu(const MipSearchBackend *backend, const MipMotionArgs *args);
void mip_search_skip_cpu(const MipSearchBackend *backend, const MipSkipArgs *args);
void mip_search_intra_cpu(const MipSearchBackend *backend, const MipIntraArgs *args);

typedef void (*MipMacroblockTask)(const MipSearchRoutines *routines, const void *args,
                                  MipMacroblock macroblock);

/* Runs the task for every macroblock of the area, on the context's threads. */
void mip_for_each_macroblock(const MipSearchBackend *backend, const MipSearchArea *area,
                             MipMacroblockTask task, const void *args);

/* Copies `columns` by `rows` samples from (x, y) on, which may lie anywhere, to rows without padding. */
void mip_load_clamped(const MipSamples *samples, int x, int y, int columns, int rows, uint8_t *to);

static inline __attribute__((unused)) void
mip_load_macroblock(const MipSearchArea *area, MipMacroblock macroblock, MipBlockPixels *pixels)
{
    mip_load_clamped(&area->source, macroblock.x, macroblock.y, MIP_MACROBLOCK, MIP_MACROBLOCK,
                     (uint8_t *)pixels->rows);
}

/* Writes one block of a macroblock's prediction. */
void mip_predict_block(const MipGrid *grid, MipMacroblock macroblock, int block, int block_size,
                       MipVector vector, MipBlockPixels *prediction);

#endif

/* Compensation on the CPU, a tile at a time: each layer's weights and predictions, then their mean. */
#ifndef MIP_INTERPOLATE_CPU_TILE_H
#define MIP_INTERPOLATE_CPU_TILE_H

#include "interpolate/cpu_routines.h"
#include "kernels/interpolate/draw.h"

/* One thread's working memory. */
typedef struct MipTileScratch {
    MipTileValues weights[2][MIP_MAX_LAYERS]; /* at full size, and subsampled */
    MipTileValues predictions[4][MIP_MAX_LAYERS];
    MipTileSamples samples[4]; /* of the layer in hand */
    MipLayerTile layer;
} MipTileScratch;

/* Each set's window along one axis, repeated for a tile beyond its end. */
typedef struct MipWindowTables {
    uint16_t weights[MIP_MAX_SETS][MIP_MAX_OVERLAP * MIP_MAX_BLOCK + MIP_TILE];
} MipWindowTables;

void mip_tabulate_windows(const MipDrawArgs *args, MipWindowTables *windows);

void mip_draw_tile(const MipCpuRoutines *routines, const MipDrawArgs *args, const MipWindowTables *windows,
                   MipVector corner, MipTileScratch *scratch);

#endif

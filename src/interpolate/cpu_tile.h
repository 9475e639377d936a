/* Compensation on the CPU, a tile at a time: each layer's weights and predictions, then their mean. */
#ifndef MIP_INTERPOLATE_CPU_TILE_H
#define MIP_INTERPOLATE_CPU_TILE_H

#include "interpolate/dsp.h"

typedef struct MipTileDsp {
    MipWarpDsp warp;
    MipInterpolateDsp own;
} MipTileDsp;

/* One thread's working memory. */
typedef struct MipTileScratch {
    MipTileValues weights[2][MIP_MAX_LAYERS]; /* at full size, and subsampled */
    MipTileValues predictions[4][MIP_MAX_LAYERS];
    MipTileSamples samples[4]; /* of the layer in hand */
    MipLayerTile layer;
} MipTileScratch;

/* Each set's window along one axis, repeated for a tile beyond its end. */
typedef struct MipOverlapTables {
    uint16_t weights[MIP_MAX_SETS][MIP_MAX_OVERLAP * MIP_MAX_BLOCK + MIP_TILE];
} MipOverlapTables;

void mip_tabulate_overlaps(const MipDrawArgs *args, MipOverlapTables *windows);

void mip_draw_tile(const MipTileDsp *dsp, const MipDrawArgs *args, const MipOverlapTables *windows,
                   MipVector corner, MipTileScratch *scratch);

#endif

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

void mip_tabulate_draw(const MipDrawArgs *args, MipDrawTables *tables);

void mip_draw_tile(const MipTileDsp *dsp, const MipDrawArgs *args, const MipDrawTables *tables,
                   MipVector corner, MipTileScratch *scratch);

#endif

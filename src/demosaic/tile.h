/* The CPU's unit of work, and the functions on it that exist for each instruction set. */
#ifndef MIP_DEMOSAIC_TILE_H
#define MIP_DEMOSAIC_TILE_H

#include "kernels/demosaic/args.h"

enum {
    /* Functions on runs of samples may go on to the next multiple of this; arrays have room for it. */
    MIP_TILE_STEP = 16,
    /* Odd, as every pitch is (see kernels/demosaic/hq.h), and such that every margin is whole steps. */
    MIP_HQ_CPU_PITCH = 12 * MIP_TILE_STEP - 1,
    MIP_HQ_CPU_PLANES = 7,
};

/* A piece of the mosaic with its halo, and room for its pixels: `rows` rows of `pitch` values, with a colour
 * site first. HQ works on it as one long row, so the ends of the rows yield pixels of no use, but no loop
 * has a border. Every sample, also a stale one, is at most `maximum`. */
typedef struct MipTile {
    uint16_t *samples;
    uint16_t *own, *green, *other;      /* as in MipSitePixel */
    int32_t *planes[MIP_HQ_CPU_PLANES]; /* for HQ: a value for each pair of samples */
    int pitch, rows;
    int depth, maximum;
} MipTile;

/* Makes the pixels of `count` samples from the colour site `first` on, at the start of the pixel arrays. */
typedef void (*MipTileFilter)(const MipTile *tile, int first, int count);

/* `count` pixels of a row, in the order of the result's components. */
typedef struct MipPixelRun {
    const uint16_t *components[3];
    int count;
} MipPixelRun;

typedef struct MipTileFunctions {
    /* These two touch exactly `count` samples or pixels of the caller's memory, at any alignment. */
    void (*read)(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args);
    void (*write)(uint8_t *const to[3], MipPixelRun run, const MipDemosaicArgs *args);

    void (*apply_levels)(uint16_t *samples, int count, int tile_row, const MipDemosaicArgs *args);
    void (*change_depth)(uint16_t *values, int count, const MipDemosaicArgs *args);
    MipTileFilter bilinear, mhc;
    void (*hq)(const MipTile *tile); /* all pixels, each at the place of its sample */
} MipTileFunctions;

extern const MipTileFunctions mip_tile_functions_scalar, mip_tile_functions_avx2;

#endif

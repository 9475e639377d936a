/* The CPU backend's inner loops, as one table for each instruction set. */
#ifndef MIP_INTERPOLATE_CPU_ROUTINES_H
#define MIP_INTERPOLATE_CPU_ROUTINES_H

#include <motioninterp/context.h>

#include "kernels/interpolate/window.h"

enum {
    MIP_STRIP = 8,           /* samples across that are filtered at a time */
    MIP_STRIP_READ = 16,     /* samples that may be read for that, from one before the strip */
    MIP_SAMPLES_STRIDE = 32, /* a tile's row, and room for a strip that overhangs it */
    MIP_TILE_SIDE = 16,
    MIP_TILE_AREA = MIP_TILE_SIDE * MIP_TILE_SIDE,
};

/* One frame's share of a strip. */
typedef struct MipStripSource {
    const uint8_t *first; /* one row above and one sample before the strip */
    ptrdiff_t stride;
    uint32_t taps_x, taps_y;
    uint16_t *out; /* rows of MIP_SAMPLES_STRIDE */
} MipStripSource;

static inline __attribute__((unused)) MipStripSource mip_strip_at(MipStripSource source, int x, int depth)
{
    source.first += depth > 8 ? 2 * x : x;
    source.out += x;
    return source;
}

/* One component of a layer's tile, from each of the two frames. */
typedef uint16_t MipTileSamples[2][MIP_TILE_SIDE * MIP_SAMPLES_STRIDE];

/* A tile of one layer, ready to be weighed. */
typedef struct MipLayerTile {
    _Alignas(32) uint16_t differences[MIP_TILE_SIDE][MIP_TILE_SIDE]; /* at most 255 */
    uint16_t biases[MIP_TILE_SIDE / 4][MIP_TILE_SIDE];               /* for each row of patches */
    uint16_t gains[MIP_TILE_SIDE / 4][MIP_TILE_SIDE];
    uint16_t across[MIP_TILE_SIDE], down[MIP_TILE_SIDE]; /* the windows' weights */
    int least_weight;
} MipLayerTile;

/* A tile's samples of one layer, row after row without gaps. */
typedef struct MipTileValues {
    _Alignas(32) uint16_t at[MIP_TILE_AREA];
} MipTileValues;

/* Runs the items of one row of a pass. */
typedef void (*MipPassRow)(const void *args, int columns, int y, int z);

typedef struct MipCpuRoutines {
    const MipPassRow *passes; /* by MipPass */
    int (*window_sad)(MipWindow window);
    MipMoments (*window_moments)(MipWindow window, MipItem item);

    /* mip_filtered_sample() for each of two frames, in whole strips. */
    void (*filter)(const MipStripSource sources[2], int columns, int rows, int depth);
    /* The greatest difference between the frames among the first `components`, in 8-bit levels. */
    void (*differ)(MipTileSamples *samples, int components, int depth, MipLayerTile *tile);
    void (*weigh)(const MipLayerTile *tile, MipTileValues *weights);
    /* mip_mix() for `rows` rows of 8 or 16 samples. */
    void (*mix)(const uint16_t *a, const uint16_t *b, int width, int rows, int mix, int depth,
                MipTileValues *out);
    /* The weighted mean over the layers of the first `count` values, a multiple of 16. */
    void (*average)(const MipTileValues *weights, const MipTileValues *values, int layers, int count,
                    int depth, MipTileValues *out);
} MipCpuRoutines;

extern const MipCpuRoutines mip_cpu_routines_scalar;
extern const MipCpuRoutines mip_cpu_routines_avx2;

const MipCpuRoutines *mip_cpu_routines(MotioninterpCpuLevel level);

#endif

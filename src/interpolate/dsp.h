/* The interpolator's loops on the CPU. */
#ifndef MIP_INTERPOLATE_DSP_H
#define MIP_INTERPOLATE_DSP_H

#include "core/pass.h"
#include "kernels/interpolate/passes.h"
#include "warp/dsp.h"

enum { MIP_TILE_AREA = MIP_TILE * MIP_TILE };

/* One component of a layer's tile, from each of the two frames. */
typedef uint16_t MipTileSamples[2][MIP_TILE * MIP_SAMPLES_STRIDE];

/* A tile of one layer, ready to be weighed. */
typedef struct MipLayerTile {
    _Alignas(32) uint16_t differences[MIP_TILE][MIP_TILE]; /* at most 255 */
    uint16_t biases[MIP_TILE / MIP_PATCH][MIP_TILE];       /* for each row of patches */
    uint16_t gains[MIP_TILE / MIP_PATCH][MIP_TILE];
    uint16_t across[MIP_TILE], down[MIP_TILE]; /* the windows' weights */
    int least_weight;
} MipLayerTile;

/* A tile's samples of one layer, row after row without gaps. */
typedef struct MipTileValues {
    _Alignas(32) uint16_t at[MIP_TILE_AREA];
} MipTileValues;

/* A set's window along one axis, repeated for two tiles beyond its end. */
typedef struct MipOverlapWindow {
    uint16_t words[MIP_MAX_OVERLAP * MIP_MAX_BLOCK + 2 * MIP_TILE];
    uint32_t doubled[MIP_MAX_OVERLAP * MIP_MAX_BLOCK + 2 * MIP_TILE]; /* in both words, to be broadcast */
} MipOverlapWindow;

typedef struct MipDrawTables {
    MipOverlapWindow windows[MIP_MAX_SETS];
    uint8_t trust_bytes[2][256]; /* the low and the high one, from MIP_LEAST_DOUBT on. The last trust is 0 */
} MipDrawTables;

/* Draws a row of tiles of 8-bit grey or 4:2:0: an even number, or all up to the right edge. */
typedef void MipDrawSpans(const MipDrawArgs *args, const MipDrawTables *tables, MipVector corner, int tiles);
MipDrawSpans mip_draw_spans_avx2, mip_draw_spans_avx512;

typedef struct MipInterpolateDsp {
    MipPassRow passes[MIP_INTERPOLATE_PASS_COUNT];

    /* The greatest difference between the frames among the first `components`, in 8-bit levels. */
    void (*differ)(MipTileSamples *samples, int components, int depth, MipLayerTile *tile);
    void (*weigh)(const MipLayerTile *tile, MipTileValues *weights);
    /* mip_mix() for `rows` rows of 8 or 16 samples. */
    void (*mix)(const uint16_t *a, const uint16_t *b, int width, int rows, int mix, int depth,
                MipTileValues *out);
    /* The weighted mean over the layers of the first `count` values, a multiple of 16. */
    void (*average)(const MipTileValues *weights, const MipTileValues *values, int layers, int count,
                    int depth, MipTileValues *out);

    MipDrawSpans *draw_spans; /* NULL in portable C. For its formats it does all of the above */
} MipInterpolateDsp;

MipInterpolateDsp mip_interpolate_dsp(MotioninterpCpuLevel level);
MipInterpolateDsp mip_interpolate_dsp_avx2(MipInterpolateDsp dsp);

/* The portable entries, for the depths that a faster one leaves out. */
void mip_mix_tile_c(const uint16_t *a, const uint16_t *b, int width, int rows, int share, int depth,
                    MipTileValues *out);
void mip_average_tile_c(const MipTileValues *weights, const MipTileValues *values, int layers, int count,
                        int depth, MipTileValues *out);

#endif

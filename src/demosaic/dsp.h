/* The CPU's unit of work, and the functions on it that exist for each instruction set. */
#ifndef MIP_DEMOSAIC_DSP_H
#define MIP_DEMOSAIC_DSP_H

#include <motioninterp/context.h>

#include "kernels/demosaic/args.h"

enum {
    /* Functions on runs of samples may go on to the next multiple of this; arrays have room for it. */
    MIP_DEMOSAIC_STEP = 16,
    /* Odd, as every pitch is (see kernels/demosaic/hq.h), and such that every margin is whole steps. */
    MIP_HQ_CPU_PITCH = 12 * MIP_DEMOSAIC_STEP - 1,
    MIP_HQ_CPU_PLANES = 7,
};

/* A piece of the mosaic with its halo, and room for its pixels: `rows` rows of `pitch` values, with a colour
 * site first. HQ works on it as one long row, so the ends of the rows yield pixels of no use, but no loop
 * has a border. Every sample, also a stale one, is at most `maximum`. */
typedef struct MipDemosaicTile {
    uint16_t *samples;
    uint16_t *own, *green, *other;      /* as in MipSitePixel */
    int32_t *planes[MIP_HQ_CPU_PLANES]; /* for HQ: a value for each pair of samples */
    int pitch, rows;
    int depth, maximum;
} MipDemosaicTile;

/* Makes the pixels of `count` samples from the colour site `first` on, at the start of the pixel arrays. */
typedef void (*MipDemosaicFilter)(const MipDemosaicTile *tile, int first, int count);

/* `count` pixels of a row, in the order of the result's components. */
typedef struct MipPixelRun {
    const uint16_t *components[3];
    int count;
} MipPixelRun;

typedef struct MipDemosaicDsp {
    /* These three touch exactly `count` samples or pixels of the caller's memory, at any alignment; `unpack`,
     * which reads MIPI's packing from sample `first` of a row on, the groups that hold them. */
    void (*read)(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args);
    void (*unpack)(uint16_t *to, const uint8_t *row, int first, int count, int depth);
    void (*write)(uint8_t *const to[3], MipPixelRun run, const MipDemosaicArgs *args);

    void (*apply_levels)(uint16_t *samples, int count, int tile_row, const MipDemosaicArgs *args);
    void (*mix_colours)(uint16_t *const components[3], int count, const MipDemosaicArgs *args);
    void (*change_depth)(uint16_t *values, int count, const MipDemosaicArgs *args);
    MipDemosaicFilter bilinear, mhc;
    void (*hq)(const MipDemosaicTile *tile); /* all pixels, each at the place of its sample */
} MipDemosaicDsp;

MipDemosaicDsp mip_demosaic_dsp(MotioninterpCpuLevel level);
MipDemosaicDsp mip_demosaic_dsp_avx2(MipDemosaicDsp dsp);

/* The portable entries, for the ends of rows that a faster one leaves over. */
void mip_demosaic_read_c(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args);
void mip_demosaic_unpack_c(uint16_t *to, const uint8_t *row, int first, int count, int depth);
void mip_demosaic_write_c(uint8_t *const to[3], MipPixelRun run, const MipDemosaicArgs *args);

#endif

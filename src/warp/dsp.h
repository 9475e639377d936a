/* The sampler on the CPU. */
#ifndef MIP_WARP_DSP_H
#define MIP_WARP_DSP_H

#include <motioninterp/context.h>

#include "kernels/warp/sampler.h"

enum {
    MIP_STRIP = 8,           /* samples across that are filtered at a time */
    MIP_STRIP_READ = 16,     /* samples that may be read for that, from one before the strip */
    MIP_MAX_SAMPLED = 16,    /* columns and rows of one call */
    MIP_SAMPLES_STRIDE = 32, /* a row of the result, and room for a strip that overhangs it */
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

typedef struct MipClampedCopy {
    uint16_t rows[MIP_MAX_SAMPLED + 3][MIP_MAX_SAMPLED + MIP_STRIP_READ];
} MipClampedCopy;

/* What the filter reads, from `first` on, where that reaches beyond the area. Bytes stay bytes. */
void mip_copy_clamped(MipSurface plane, int depth, MipRect area, MipVector first, int rows,
                      MipClampedCopy *copy);

typedef struct MipWarpDsp {
    /* mip_filtered_sample() for each of two frames, in whole strips. */
    void (*filter)(const MipStripSource sources[2], int columns, int rows, int depth);
} MipWarpDsp;

MipWarpDsp mip_warp_dsp(MotioninterpCpuLevel level);
MipWarpDsp mip_warp_dsp_avx2(MipWarpDsp dsp);

#endif

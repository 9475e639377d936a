/* The tile functions in portable C: the definition that the others must equal. */
#include <string.h>

#include "kernels/demosaic/lanes.h"
#include "kernels/demosaic/mipi.h"

#include "demosaic/tile_loops.h"

void mip_demosaic_read_c(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args)
{
    if (args->depth == 8) {
        for (int i = 0; i < count; i++)
            to[i] = from[i];
        return;
    }
    const int maximum = args->maximum, unused_bits = args->unused_bits;
    memcpy(to, from, (size_t)count * sizeof *to);
    for (int i = 0; i < count; i++)
        to[i] = (uint16_t)mip_min(to[i] >> unused_bits, maximum);
}

void mip_demosaic_unpack_c(uint16_t *to, const uint8_t *row, int first, int count, int depth)
{
    for (int i = 0; i < count; i++)
        to[i] = (uint16_t)mip_mipi_sample(row, first + i, depth);
}

/* Every `step`th sample from `to` on gets a value; `advance` is 0 to repeat the first one. */
static void write_component(uint8_t *to, int step, const uint16_t *values, int advance, int count, bool deep)
{
    if (deep) {
        for (ptrdiff_t i = 0; i < count; i++)
            memcpy(to + 2 * i * step, &values[i * advance], 2);
    } else {
        for (ptrdiff_t i = 0; i < count; i++)
            to[i * step] = (uint8_t)values[i * advance];
    }
}

void mip_demosaic_write_c(uint8_t *const to[3], MipPixelRun run, const MipDemosaicArgs *args)
{
    const bool deep = args->result_depth > 8;
    const int bytes = deep ? 2 : 1;
    for (int c = 0; c < 3; c++)
        write_component(args->channels == 1 ? to[c] : to[0] + c * bytes, args->channels, run.components[c], 1,
                        run.count, deep);
    const uint16_t opaque = (uint16_t)args->result_maximum;
    if (args->channels == 4)
        write_component(to[0] + 3 * bytes, 4, &opaque, 0, run.count, deep);
}

MipDemosaicDsp mip_demosaic_dsp(MotioninterpCpuLevel level)
{
    MipDemosaicDsp dsp = {mip_demosaic_read_c,
                          mip_demosaic_unpack_c,
                          mip_demosaic_write_c,
                          apply_levels,
                          mix_colours,
                          change_depth,
                          bilinear,
                          mhc,
                          hq};
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_demosaic_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

#include "warp/dsp.h"

#include <string.h>

void mip_copy_clamped(MipSurface plane, int depth, MipRect area, MipVector first, int rows,
                      MipClampedCopy *copy)
{
    enum { COLUMNS = MIP_MAX_SAMPLED + MIP_STRIP };
    const size_t bytes = depth > 8 ? 2 : 1;
    const int begin = mip_clamp(area.left - first.x, 0, COLUMNS),
              end = mip_clamp(area.right - first.x, begin, COLUMNS);
    for (int y = 0; y < rows; y++) {
        const uint8_t *from = mip_surface_row(plane, mip_clamp(first.y + y, area.top, area.bottom - 1));
        uint16_t *to = copy->rows[y];
        if (depth > 8) {
            for (int x = 0; x < COLUMNS; x++)
                to[x] = ((const uint16_t *)from)[x < begin ? area.left : area.right - 1];
        } else {
            memset(to, from[begin ? area.left : area.right - 1], COLUMNS);
            if (begin && end < COLUMNS)
                memset((uint8_t *)to + end, from[area.right - 1], (size_t)(COLUMNS - end));
        }
        if (end > begin)
            memcpy((uint8_t *)to + bytes * (size_t)begin, from + bytes * (size_t)(first.x + begin),
                   bytes * (size_t)(end - begin));
    }
}

static void filter_strip(MipStripSource source, int rows, int depth)
{
    int across[MIP_MAX_SAMPLED + 3][MIP_STRIP] = {0};
    for (int y = 0; y < rows + 3; y++) {
        const uint8_t *row = source.first + y * source.stride;
        int samples[MIP_STRIP + 3];
        for (int x = 0; x < MIP_STRIP + 3; x++)
            samples[x] = depth > 8 ? ((const uint16_t *)row)[x] : row[x];
        for (int x = 0; x < MIP_STRIP; x++) {
            for (int i = 0; i < 4; i++)
                across[y][x] += mip_tap(source.taps_x, i) * samples[x + i];
        }
    }
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < MIP_STRIP; x++) {
            int sum = 0;
            for (int j = 0; j < 4; j++)
                sum += mip_tap(source.taps_y, j) * across[y + j][x];
            source.out[y * MIP_SAMPLES_STRIDE + x] =
                (uint16_t)mip_clamp(mip_round_shift(sum, 2 * MIP_TAP_BITS), 0, (1 << depth) - 1);
        }
    }
}

static void filter(const MipStripSource sources[2], int columns, int rows, int depth)
{
    for (int x = 0; x < columns; x += MIP_STRIP) {
        for (int i = 0; i < 2; i++)
            filter_strip(mip_strip_at(sources[i], x, depth), rows, depth);
    }
}

MipWarpDsp mip_warp_dsp(MotioninterpCpuLevel level)
{
    MipWarpDsp dsp = {filter};
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_warp_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

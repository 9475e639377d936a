/* The lines of kernels/deinterlace/filler/lines.h, for the four cells across a block at once. */
#ifndef MIP_DEINTERLACE_FILLER_X86_LINES_AVX2_H
#define MIP_DEINTERLACE_FILLER_X86_LINES_AVX2_H

#include "base/x86/avx2.h"
#include "kernels/deinterlace/filler/levels.h"
#include "kernels/network/layer.h"

#define MIP_LINE_CELLS 4

typedef uint64_t MipLine __attribute__((vector_size(32)));

MIP_SHARED MipLine mip_line_of(uint64_t bytes)
{
    return (MipLine){bytes, bytes, bytes, bytes};
}

MIP_SHARED MipLine mip_line_at(const uint8_t *first)
{
    const __m256i windows = _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 2, 3, 4, 5, 6, 7, 8, 9, 4, 5, 6, 7, 8, 9,
                                             10, 11, 6, 7, 8, 9, 10, 11, 12, 13);
    return (MipLine)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load128(first)), windows);
}

MIP_SHARED void mip_put_line(uint8_t *cell, MipLine line)
{
    MIP_FLATTEN
    for (int i = 0; i < MIP_LINE_CELLS; i++) {
        const uint64_t bytes = line[i];
        memcpy(cell + i * MIP_GROUP, &bytes, sizeof bytes);
    }
}

MIP_SHARED MipLine mip_line_distance(MipLine a, MipLine b, int width)
{
    (void)width;
    return (MipLine)_mm256_sad_epu8((__m256i)a, (__m256i)b);
}

MIP_SHARED MipLine mip_line_level(MipLine sum)
{
    const __m256i capped = _mm256_min_epi32((__m256i)sum, _mm256_set1_epi32(MIP_GREATEST_SUM));
    const MipLine octaves =
        (MipLine)_mm256_cvtepi32_ps((__m256i)((MipLine)capped + MIP_LEVEL_FLOOR)) - MIP_FLOOR_BITS;
    return (octaves + octaves + octaves) >> MIP_LEVEL_SHIFT;
}

#endif

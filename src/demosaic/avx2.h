/* What the AVX2 files of the demosaic share. */
#ifndef MIP_DEMOSAIC_AVX2_H
#define MIP_DEMOSAIC_AVX2_H

#include <immintrin.h>

#include "demosaic/tile.h"

void mip_demosaic_read_avx2(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args);
void mip_demosaic_write_avx2(uint8_t *const to[3], MipPixelRun run, const MipDemosaicArgs *args);

/* In 16-bit lanes, for the depths at which the sums fit them. */
enum { MIP_NARROW_BILINEAR_DEPTH = 12, MIP_NARROW_MHC_DEPTH = 10 };
void mip_bilinear_narrow_avx2(const MipTile *tile, int first, int count);
void mip_mhc_narrow_avx2(const MipTile *tile, int first, int count);

MIP_SHARED __m256i load256(const void *from)
{
    return _mm256_loadu_si256(from);
}

MIP_SHARED void store256(void *to, __m256i value)
{
    _mm256_storeu_si256(to, value);
}

#endif

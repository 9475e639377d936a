/* What the AVX2 files of the demosaic share. */
#ifndef MIP_DEMOSAIC_X86_AVX2_H
#define MIP_DEMOSAIC_X86_AVX2_H

#include "base/x86/avx2.h"
#include "demosaic/dsp.h"

void mip_demosaic_read_avx2(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args);
void mip_demosaic_unpack_avx2(uint16_t *to, const uint8_t *row, int first, int count, int depth);
void mip_demosaic_write_avx2(uint8_t *const to[3], MipPixelRun run, const MipDemosaicArgs *args);

/* In 16-bit lanes, for the depths at which the sums fit them. */
enum { MIP_NARROW_BILINEAR_DEPTH = 12, MIP_NARROW_MHC_DEPTH = 10 };
void mip_bilinear_narrow_avx2(const MipDemosaicTile *tile, int first, int count);
void mip_mhc_narrow_avx2(const MipDemosaicTile *tile, int first, int count);

#endif

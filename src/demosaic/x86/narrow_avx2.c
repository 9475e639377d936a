/* Bilinear and MHC on sixteen 16-bit lanes. Here the lanes are neighbouring samples: each is filtered both
 * as a colour site and as a green one, which costs less than parting them. */
#include "demosaic/x86/avx2.h"

typedef int16_t MipLanes __attribute__((vector_size(32)));

MIP_SHARED MipLanes lanes_of(int value)
{
    return (MipLanes)_mm256_set1_epi16((int16_t)value);
}

MIP_SHARED MipLanes lanes_samples(const uint16_t *from)
{
    return (MipLanes)load256(from);
}

MIP_SHARED MipLanes lanes_min(MipLanes a, MipLanes b)
{
    return (MipLanes)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

MIP_SHARED MipLanes lanes_max(MipLanes a, MipLanes b)
{
    return (MipLanes)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

#include "kernels/demosaic/linear.h"

MIP_SHARED void store_alternating(uint16_t *to, MipLanes even, MipLanes odd)
{
    store256(to, _mm256_blend_epi16((__m256i)even, (__m256i)odd, 0xaa));
}

MIP_SHARED void filter_narrow(MipDemosaicTile tile, int first, int count, bool mhc)
{
    const MipLanes maximum = lanes_of(tile.maximum);
    for (ptrdiff_t i = 0; i < count; i += MIP_DEMOSAIC_STEP) {
        const MipSurround around = mip_surround(tile.samples + first + i, tile.pitch);
        const MipSitePixel colour = mip_linear_pixel(mhc, false, around, maximum);
        const MipSitePixel green = mip_linear_pixel(mhc, true, around, maximum);
        store_alternating(tile.own + i, colour.own, green.own);
        store_alternating(tile.green + i, colour.green, green.green);
        store_alternating(tile.other + i, colour.other, green.other);
    }
}

__attribute__((flatten)) void mip_bilinear_narrow_avx2(const MipDemosaicTile *tile, int first, int count)
{
    filter_narrow(*tile, first, count, false);
}

__attribute__((flatten)) void mip_mhc_narrow_avx2(const MipDemosaicTile *tile, int first, int count)
{
    filter_narrow(*tile, first, count, true);
}

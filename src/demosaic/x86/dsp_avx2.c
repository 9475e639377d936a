/* The tile functions on eight 32-bit lanes. kernels/demosaic/lanes.h says what each operation does. */
#include "demosaic/x86/avx2.h"

typedef int32_t MipLanes __attribute__((vector_size(32)));
typedef uint32_t MipUnsignedLanes __attribute__((vector_size(32)));
enum { MIP_LANE_COUNT = 8 };

MIP_SHARED MipLanes lanes_of(int value)
{
    return (MipLanes)_mm256_set1_epi32(value);
}

MIP_SHARED MipLanes lanes_load(const int32_t *from)
{
    return (MipLanes)load256(from);
}

MIP_SHARED void lanes_store(int32_t *to, MipLanes value)
{
    store256(to, (__m256i)value);
}

MIP_SHARED MipLanes lanes_samples(const uint16_t *from)
{
    return (MipLanes)load256(from) & 0xffff;
}

MIP_SHARED void lanes_store_pairs(uint16_t *to, MipLanes left, MipLanes right)
{
    store256(to, _mm256_blend_epi16((__m256i)left, _mm256_slli_epi32((__m256i)right, 16), 0xaa));
}

MIP_SHARED MipLanes lanes_min(MipLanes a, MipLanes b)
{
    return (MipLanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

MIP_SHARED MipLanes lanes_max(MipLanes a, MipLanes b)
{
    return (MipLanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

MIP_SHARED MipLanes lanes_at_most(MipUnsignedLanes value, int limit)
{
    return (MipLanes)_mm256_min_epu32((__m256i)value, _mm256_set1_epi32(limit));
}

MIP_SHARED MipLanes lanes_abs(MipLanes value)
{
    return (MipLanes)_mm256_abs_epi32((__m256i)value);
}

MIP_SHARED MipLanes lanes_times_sign(MipLanes value, MipLanes sign)
{
    return (MipLanes)_mm256_sign_epi32((__m256i)value, (__m256i)sign);
}

MIP_SHARED MipLanes lanes_if_equal(MipLanes a, MipLanes b, MipLanes then, MipLanes otherwise)
{
    return (MipLanes)_mm256_blendv_epi8((__m256i)otherwise, (__m256i)then, (__m256i)(a == b));
}

/* Every processor's reciprocal is within 2^-11, so the estimate is off by less than 1/8 in any rounding mode.
 * Rounded, it is right or one too great, and the remainder tells which. */
MIP_SHARED MipLanes lanes_quotient(MipLanes dividend, MipLanes divisor)
{
    const __m256 reciprocal = _mm256_rcp_ps(_mm256_cvtepi32_ps((__m256i)divisor));
    const MipLanes estimate =
        (MipLanes)_mm256_cvttps_epi32(_mm256_cvtepi32_ps((__m256i)dividend) * reciprocal + 0.5f);
    return estimate + (estimate * divisor > dividend);
}

#include "demosaic/tile_loops.h"

static void bilinear_by_depth(const MipDemosaicTile *tile, int first, int count)
{
    (tile->depth <= MIP_NARROW_BILINEAR_DEPTH ? mip_bilinear_narrow_avx2 : bilinear)(tile, first, count);
}

static void mhc_by_depth(const MipDemosaicTile *tile, int first, int count)
{
    (tile->depth <= MIP_NARROW_MHC_DEPTH ? mip_mhc_narrow_avx2 : mhc)(tile, first, count);
}

MipDemosaicDsp mip_demosaic_dsp_avx2(MipDemosaicDsp dsp)
{
    dsp.read = mip_demosaic_read_avx2;
    dsp.unpack = mip_demosaic_unpack_avx2;
    dsp.write = mip_demosaic_write_avx2;
    dsp.apply_levels = apply_levels;
    dsp.mix_colours = mix_colours;
    dsp.change_depth = change_depth;
    dsp.bilinear = bilinear_by_depth;
    dsp.mhc = mhc_by_depth;
    dsp.hq = hq;
    return dsp;
}

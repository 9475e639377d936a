/* The steps of the denoiser's passes that compilers vectorise badly. */
#ifndef MIP_DENOISE_X86_LOOPS_AVX2_H
#define MIP_DENOISE_X86_LOOPS_AVX2_H

#include "base/x86/avx2.h"
#include "kernels/denoise/patch.h"

MIP_SHARED_INLINE void widen_avx2(int to[8], const int16_t from[8])
{
    store256(to, _mm256_cvtepi16_epi32(load128(from)));
}

MIP_SHARED_INLINE void transpose_avx2(int values[64])
{
    __m256i pairs[8], quads[8];
    MIP_FLATTEN
    for (int i = 0; i < 8; i += 2) {
        const __m256i upper = load256(values + 8 * i), lower = load256(values + 8 * i + 8);
        pairs[i] = _mm256_unpacklo_epi32(upper, lower);
        pairs[i + 1] = _mm256_unpackhi_epi32(upper, lower);
    }
    MIP_FLATTEN
    for (int i = 0; i < 8; i += 2) {
        const int first = (i & 4) + (i & 2) / 2;
        quads[i] = _mm256_unpacklo_epi64(pairs[first], pairs[first + 2]);
        quads[i + 1] = _mm256_unpackhi_epi64(pairs[first], pairs[first + 2]);
    }
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        store256(values + 8 * i, _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x20));
        store256(values + 8 * i + 32, _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x31));
    }
}

enum { WORD_MIDDLE = 1 << 15 };

/* Eight samples of each of two rows, less WORD_MIDDLE, so that any word can be multiplied as a signed one. */
MIP_SHARED_INLINE __m256i load_two_rows(const uint8_t *upper, const uint8_t *lower, int depth)
{
    const __m256i words =
        depth > 8 ? _mm256_set_m128i(load128(lower), load128(upper))
                  : _mm256_cvtepu8_epi16(_mm_unpacklo_epi64(_mm_loadl_epi64((const void *)upper),
                                                            _mm_loadl_epi64((const void *)lower)));
    return _mm256_xor_si256(words, _mm256_set1_epi16(-WORD_MIDDLE));
}

/* `taps` has the four as words, over and over. */
MIP_SHARED_INLINE __m256i filter_across(__m256i rows, __m256i taps)
{
    const __m256i neighbours =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7, 8, 9));
    const __m256i further = _mm256_add_epi8(neighbours, _mm256_set1_epi8(4));
    return _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_shuffle_epi8(rows, neighbours), _mm256_shuffle_epi32(taps, 0x00)),
        _mm256_madd_epi16(_mm256_shuffle_epi8(rows, further), _mm256_shuffle_epi32(taps, 0x55)));
}

MIP_SHARED_INLINE void sample_patch_avx2(int16_t *out, int stride, MipSurface plane, int depth,
                                         MipVector position)
{
    if (!mip_footprint_is_inside(plane, position)) {
        mip_filter_patch(out, stride, plane, depth, position, true);
        return;
    }
    const MipVector corner = mip_footprint_corner(position);
    const uint8_t *first = mip_surface_row(plane, corner.y) + (corner.x << (depth > 8));
    const __m256i taps_x = _mm256_cvtepi8_epi16(_mm_set1_epi32((int)mip_taps[position.x & 15]));
    /* Each holds a row and the one below it. A stored plane has a row to spare. */
    __m256i across[MIP_FOOTPRINT];
    MIP_FLATTEN
    for (int y = 0; y < MIP_FOOTPRINT; y += 2)
        across[y] = filter_across(
            load_two_rows(first + y * plane.stride, first + (y + 1) * plane.stride, depth), taps_x);
    MIP_FLATTEN
    for (int y = 1; y < MIP_FOOTPRINT; y += 2)
        across[y] = _mm256_permute2x128_si256(across[y - 1], across[y + 1], 0x21);

    const int shift = 2 * MIP_TAP_BITS + depth - MIP_WORK_DEPTH;
    __m256i sums[2];
    MIP_FLATTEN
    for (int half = 0; half < 2; half++) {
        __m256i sum = _mm256_set1_epi32((WORD_MIDDLE << 2 * MIP_TAP_BITS) + (1 << shift >> 1));
        MIP_FLATTEN
        for (int i = 0; i < 4; i++)
            sum = _mm256_add_epi32(
                sum, _mm256_mullo_epi32(across[2 * half + i],
                                        _mm256_set1_epi32(mip_tap(mip_taps[position.y & 15], i))));
        sums[half] = _mm256_srai_epi32(sum, shift);
    }
    const __m256i rows =
        _mm256_min_epu16(_mm256_packus_epi32(sums[0], sums[1]), _mm256_set1_epi16((1 << MIP_WORK_DEPTH) - 1));
    const __m128i even = _mm256_castsi256_si128(rows), odd = _mm256_extracti128_si256(rows, 1);
    _mm_storel_epi64((void *)out, even);
    _mm_storel_epi64((void *)(out + stride), odd);
    _mm_storel_epi64((void *)(out + 2 * stride), _mm_unpackhi_epi64(even, even));
    _mm_storel_epi64((void *)(out + 3 * stride), _mm_unpackhi_epi64(odd, odd));
}

#define MIP_WIDEN_WORDS widen_avx2
#define MIP_TRANSPOSE_INTS transpose_avx2
#define MIP_SAMPLE_PATCH sample_patch_avx2

#endif

/* Reading and writing the caller's rows with AVX2, sixteen pixels at a time. The last step of a row overlaps
 * the one before, or is left to portable C, so nothing beyond it is touched. */
#include "demosaic/x86/avx2.h"
#include "kernels/demosaic/mipi.h"

enum { STEP = MIP_DEMOSAIC_STEP, AHEAD_BYTES = 2048 };

/* The processor's own prefetching stops at every page. This may name memory beyond the picture, which a
 * prefetch never touches. */
MIP_SHARED void prefetch_ahead(const uint8_t *at, int bytes)
{
    for (int line = 0; line < bytes; line += 64)
        __builtin_prefetch(at + AHEAD_BYTES + line);
}

/* `deep` and `high` are constants at each call. */
MIP_SHARED_INLINE void read_run(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args,
                                bool deep, bool high)
{
    const __m256i maximum = _mm256_set1_epi16((int16_t)args->maximum);
    const __m128i unused_bits = _mm_cvtsi32_si128(args->unused_bits);
    for (int next = 0; next < count; next += STEP) {
        const ptrdiff_t i = mip_min(next, count - STEP);
        prefetch_ahead(from + (deep ? 2 * i : i), STEP);
        store256(to + i, high   ? _mm256_srl_epi16(load256(from + 2 * i), unused_bits)
                         : deep ? _mm256_min_epu16(load256(from + 2 * i), maximum)
                                : _mm256_cvtepu8_epi16(load128(from + i)));
    }
}

void mip_demosaic_read_avx2(uint16_t *to, const uint8_t *from, int count, const MipDemosaicArgs *args)
{
    if (count < STEP)
        mip_demosaic_read_c(to, from, count, args);
    else if (args->depth == 8)
        read_run(to, from, count, args, false, false);
    else
        args->unused_bits ? read_run(to, from, count, args, true, true)
                          : read_run(to, from, count, args, true, false);
}

/* Sixteen samples from the start of a group. The halves load the first and the last 16 of their 20 or 24
 * bytes. Each word gets its sample's upper byte over its group's last, in which a product lifts its own bits.
 */
MIP_SHARED __m256i unpack_step(const uint8_t *from, int depth)
{
    const __m256i bytes = _mm256_set_m128i(load128(from + 2 * depth - 16), load128(from));
    const __m128i order = depth == 10 ? _mm_setr_epi8(4, 0, 4, 1, 4, 2, 4, 3, 9, 5, 9, 6, 9, 7, 9, 8)
                                      : _mm_setr_epi8(2, 0, 2, 1, 5, 3, 5, 4, 8, 6, 8, 7, 11, 9, 11, 10);
    const __m256i words = _mm256_shuffle_epi8(
        bytes, _mm256_set_m128i(_mm_add_epi8(order, _mm_set1_epi8((char)(16 - depth))), order));
    const __m256i lifts = _mm256_set1_epi64x(depth == 10 ? 0x0001000400100040 : 0x0001001000010010);
    const __m256i aligned =
        _mm256_blendv_epi8(words, _mm256_mullo_epi16(words, lifts), _mm256_set1_epi16(0x00ff));
    return _mm256_srli_epi16(aligned, 16 - depth);
}

void mip_demosaic_unpack_avx2(uint16_t *to, const uint8_t *row, int first, int count, int depth)
{
    int done = mip_min(-first & (mip_mipi_group(depth) - 1), count);
    mip_demosaic_unpack_c(to, row, first, done, depth);
    for (; done + STEP <= count; done += STEP) {
        const uint8_t *from = row + ((first + done) * depth >> 3);
        prefetch_ahead(from, STEP);
        store256(to + done, depth == 10 ? unpack_step(from, 10) : unpack_step(from, 12));
    }
    mip_demosaic_unpack_c(to + done, row, first + done, count - done, depth);
}

/* Sixteen pixels, one component in each vector. */
typedef struct Pixels {
    __m256i first, second, third, alpha;
} Pixels;

/* Stores the lower halves of `count` vectors, then the upper halves: shuffles keep to their half. */
MIP_SHARED void store_halves(uint8_t *to, const __m256i *vectors, int count)
{
    for (int i = 0; i < count; i++)
        _mm_storeu_si128((void *)(to + 16 * i), _mm256_castsi256_si128(vectors[i]));
    for (int i = 0; i < count; i++)
        _mm_storeu_si128((void *)(to + 16 * (count + i)), _mm256_extracti128_si256(vectors[i], 1));
}

MIP_SHARED __m256i shuffle_halves(__m256i value, __m128i order)
{
    return _mm256_shuffle_epi8(value, _mm256_broadcastsi128_si256(order));
}

MIP_SHARED void store_plane(uint8_t *to, __m256i values, bool deep)
{
    if (deep)
        store256(to, values);
    else
        _mm_storeu_si128((void *)to, _mm_packus_epi16(_mm256_castsi256_si128(values),
                                                      _mm256_extracti128_si256(values, 1)));
}

/* Pixels 0-3 and 8-11 in `low`, 4-7 and 12-15 in `high`, four bytes each. */
typedef struct Interleaved {
    __m256i low, high;
} Interleaved;

MIP_SHARED Interleaved interleave_bytes(Pixels p)
{
    const __m256i front = p.first | _mm256_slli_epi16(p.second, 8),
                  back = p.third | _mm256_slli_epi16(p.alpha, 8);
    return (Interleaved){_mm256_unpacklo_epi16(front, back), _mm256_unpackhi_epi16(front, back)};
}

MIP_SHARED void store_four_bytes(uint8_t *to, Pixels pixels)
{
    const Interleaved words = interleave_bytes(pixels);
    store256(to, _mm256_permute2x128_si256(words.low, words.high, 0x20));
    store256(to + 32, _mm256_permute2x128_si256(words.low, words.high, 0x31));
}

MIP_SHARED void store_three_bytes(uint8_t *to, Pixels pixels)
{
    const Interleaved words = interleave_bytes(pixels);
    /* Each half makes 24 bytes: twelve from `low` and four from `high`, then eight more from `high`. */
    const __m256i high =
        shuffle_halves(words.high, _mm_setr_epi8(5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1, 0, 1, 2, 4));
    const __m256i low =
        shuffle_halves(words.low, _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1));
    const __m256i front = _mm256_blend_epi32(low, high, 0x88);
    _mm_storeu_si128((void *)to, _mm256_castsi256_si128(front));
    _mm_storel_epi64((void *)(to + 16), _mm256_castsi256_si128(high));
    _mm_storeu_si128((void *)(to + 24), _mm256_extracti128_si256(front, 1));
    _mm_storel_epi64((void *)(to + 40), _mm256_extracti128_si256(high, 1));
}

MIP_SHARED void store_four_words(uint8_t *to, Pixels p)
{
    const __m256i front_low = _mm256_unpacklo_epi16(p.first, p.second),
                  back_low = _mm256_unpacklo_epi16(p.third, p.alpha);
    const __m256i front_high = _mm256_unpackhi_epi16(p.first, p.second),
                  back_high = _mm256_unpackhi_epi16(p.third, p.alpha);
    const __m256i vectors[] = {
        _mm256_unpacklo_epi32(front_low, back_low), _mm256_unpackhi_epi32(front_low, back_low),
        _mm256_unpacklo_epi32(front_high, back_high), _mm256_unpackhi_epi32(front_high, back_high)};
    store_halves(to, vectors, 4);
}

/* Value n of component c belongs at word 3n + c, and 3n + c is different modulo 8 for each n. So one shuffle
 * puts all eight where they belong within their vector, and blends choose the vector. */
MIP_SHARED void store_three_words(uint8_t *to, Pixels p)
{
    const __m256i a =
        shuffle_halves(p.first, _mm_setr_epi8(0, 1, 6, 7, 12, 13, 2, 3, 8, 9, 14, 15, 4, 5, 10, 11));
    const __m256i b =
        shuffle_halves(p.second, _mm_setr_epi8(10, 11, 0, 1, 6, 7, 12, 13, 2, 3, 8, 9, 14, 15, 4, 5));
    const __m256i c =
        shuffle_halves(p.third, _mm_setr_epi8(4, 5, 10, 11, 0, 1, 6, 7, 12, 13, 2, 3, 8, 9, 14, 15));
    const __m256i vectors[] = {_mm256_blend_epi16(_mm256_blend_epi16(a, b, 0x92), c, 0x24),
                               _mm256_blend_epi16(_mm256_blend_epi16(a, b, 0x24), c, 0x49),
                               _mm256_blend_epi16(_mm256_blend_epi16(a, b, 0x49), c, 0x92)};
    store_halves(to, vectors, 3);
}

/* `channels` and `deep` are constants at each call. */
MIP_SHARED void write_run(uint8_t *const to[3], MipPixelRun run, int opaque, int channels, bool deep)
{
    uint8_t *const planes[] = {to[0], to[1], to[2]};
    for (int next = 0; next < run.count; next += STEP) {
        const ptrdiff_t i = mip_min(next, run.count - STEP), offset = i * channels * (deep ? 2 : 1);
        const Pixels pixels = {load256(run.components[0] + i), load256(run.components[1] + i),
                               load256(run.components[2] + i), _mm256_set1_epi16((int16_t)opaque)};
        for (int plane = 0; plane < (channels == 1 ? 3 : 1); plane++)
            prefetch_ahead(planes[plane] + offset, STEP * channels * (deep ? 2 : 1));
        if (channels == 1) {
            store_plane(planes[0] + offset, pixels.first, deep);
            store_plane(planes[1] + offset, pixels.second, deep);
            store_plane(planes[2] + offset, pixels.third, deep);
        } else if (channels == 3) {
            deep ? store_three_words(planes[0] + offset, pixels)
                 : store_three_bytes(planes[0] + offset, pixels);
        } else {
            deep ? store_four_words(planes[0] + offset, pixels)
                 : store_four_bytes(planes[0] + offset, pixels);
        }
    }
}

__attribute__((flatten)) void mip_demosaic_write_avx2(uint8_t *const to[3], MipPixelRun run,
                                                      const MipDemosaicArgs *args)
{
    const int opaque = args->result_maximum;
    const bool deep = args->result_depth > 8;
    if (run.count < STEP)
        mip_demosaic_write_c(to, run, args);
    else if (args->channels == 1)
        deep ? write_run(to, run, opaque, 1, true) : write_run(to, run, opaque, 1, false);
    else if (args->channels == 3)
        deep ? write_run(to, run, opaque, 3, true) : write_run(to, run, opaque, 3, false);
    else
        deep ? write_run(to, run, opaque, 4, true) : write_run(to, run, opaque, 4, false);
}

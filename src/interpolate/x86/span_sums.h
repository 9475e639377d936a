/* The arithmetic of a span (span.h): from a layer's samples to weighted sums, and from those to the picture.
 * A row of chroma has U and V in turn, so each pair lies under the two pixels of luma that it covers. */
#ifndef MIP_INTERPOLATE_X86_SPAN_SUMS_H
#define MIP_INTERPOLATE_X86_SPAN_SUMS_H

#include "interpolate/x86/trust.h"
#include "warp/x86/lanes.h"

enum { SPAN = LANES * MIP_STRIP, FRACTION_BITS = 4 /* mip_fraction_bits(8) */ };

typedef struct SpanLayer {
    Wide luma[MIP_TILE], chroma[MIP_TILE / 2]; /* mixed */
    Wide boxes[MIP_TILE + 2]; /* sums of three differences across, from the row above the first on */
} SpanLayer;

/* Dwords, for a row's even words and for both words of each dword. The odd words' are the difference, which
 * is right even if the sum of both has wrapped around. */
typedef struct RowSums {
    Wide even, both;
} RowSums;

typedef struct SpanSums {
    RowSums weights[MIP_TILE], luma[MIP_TILE];
    Wide chroma[MIP_TILE / 2][2];
} SpanSums;

/* Clamps the two frames' samples, and makes them the bytes of a word. */
WIDE_INLINE Wide pair_samples(Wide earlier, Wide later)
{
    return WIDE(shuffle_epi8)(WIDE(packus_epi16)(earlier, later),
                              LANE_OF_BYTES(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15));
}

WIDE_INLINE Wide mix_pairs(Wide pairs, int mix)
{
    return WIDE(mulhrs_epi16)(WIDE(maddubs_epi16)(pairs, all_words(mix << 8 | (MIP_MIX_ONE - mix))),
                              all_words(1 << (15 - 6 + FRACTION_BITS)));
}

/* Each word plus its two neighbours. A tile's edge stands in for what lies beyond it. */
WIDE_INLINE Wide box_across(Wide words)
{
#ifdef __AVX512VNNI__
    const Wide tiles = _mm512_inserti64x4(_mm512_setzero_si512(), _mm256_set1_epi16(MIP_TILE), 1);
    const Wide before =
                   _mm512_permutexvar_epi16(tiles | _mm512_broadcast_i64x4(_mm256_setr_epi16(
                                                        0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14)),
                                            words),
               after = _mm512_permutexvar_epi16(
                   tiles | _mm512_broadcast_i64x4(
                               _mm256_setr_epi16(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15)),
                   words);
#else
    /* What follows each lane in its first word, and what precedes it in its last. */
    const Wide ends = _mm256_shuffle_epi8(
        _mm256_permutevar8x32_epi32(words, _mm256_setr_epi32(4, 0, 0, 0, 7, 0, 0, 3)),
        _mm256_setr_epi16(0x0100, 0, 0, 0, 0, 0, 0, 0x0d0c, 0x0302, 0, 0, 0, 0, 0, 0, 0x0f0e));
    const Wide before = _mm256_alignr_epi8(words, ends, 14), after = _mm256_alignr_epi8(ends, words, 2);
#endif
    return WIDE(add_epi16)(WIDE(add_epi16)(before, after), words);
}

/* `remedies` may be NULL. Where they are not 0, they replace the differences. */
WIDE_INLINE void mix_luma(SpanLayer *layer, const Wide *earlier, const Wide *later, const Wide *remedies,
                          int top, int bottom, int mix, bool adaptive)
{
    const Wide none = {0}, subtract = adaptive ? all_words(0xff01) : none;
    for (int y = top; y < bottom; y++) {
        const Wide pairs = pair_samples(earlier[y], later[y]);
        Wide differences = WIDE(abs_epi16)(WIDE(maddubs_epi16)(pairs, subtract));
        if (remedies)
            differences = where_greater(remedies[y], none, remedies[y], differences);
        layer->luma[y] = mix_pairs(pairs, mix);
        layer->boxes[y + 1] = box_across(differences);
    }
}

WIDE_INLINE void mix_chroma(SpanLayer *layer, const Wide *earlier, const Wide *later, int top, int bottom,
                            int mix)
{
    for (int y = top; y < bottom; y++)
        layer->chroma[y] = mix_pairs(pair_samples(earlier[y], later[y]), mix);
}

typedef struct Weighing {
    TrustTable trust;
    Wide across; /* the window across has its gain already */
    const uint32_t *down;
    int least;
} Weighing;

/* Returns the weights of the even pixels, as dwords. */
WIDE_INLINE Wide add_row(SpanSums *sums, const SpanLayer *layer, Weighing weighing, int y, Wide trust)
{
    const Wide window = WIDE(mullo_epi16)(weighing.across, all_dwords((int)weighing.down[y])),
               weights = WIDE(add_epi16)(WIDE(mulhi_epu16)(window, trust), all_words(weighing.least)),
               even = weights & all_dwords(UINT16_MAX);
    sums->weights[y].even = WIDE(add_epi32)(sums->weights[y].even, even);
    sums->weights[y].both = add_products(sums->weights[y].both, weights, all_words(1));
    sums->luma[y].even = add_products(sums->luma[y].even, even, layer->luma[y]);
    sums->luma[y].both = add_products(sums->luma[y].both, weights, layer->luma[y]);
    return even;
}

WIDE_INLINE void add_rows(SpanSums *restrict sums, const SpanLayer *restrict layer, Weighing weighing,
                          int top, int bottom, bool has_chroma)
{
    for (int y = top; y < bottom; y += 2) {
        const Wide *boxes = layer->boxes + y,
                   shared = WIDE(add_epi16)(WIDE(add_epi16)(boxes[1], boxes[2]), weighing.trust.biases);
        const Wide upper = WIDE(srli_epi16)(WIDE(add_epi16)(shared, boxes[0]), MIP_DOUBT_SHIFT),
                   lower = WIDE(srli_epi16)(WIDE(add_epi16)(shared, boxes[3]), MIP_DOUBT_SHIFT);
        const Trusts trusts = look_up_trusts(&weighing.trust, upper, lower);
        const Wide even = add_row(sums, layer, weighing, y, trusts.upper);
        add_row(sums, layer, weighing, y + 1, trusts.lower);
        if (has_chroma) {
            Wide *chroma = sums->chroma[y / 2];
            chroma[0] = add_products(chroma[0], even, layer->chroma[y / 2]);
            chroma[1] = add_products(chroma[1], WIDE(slli_epi32)(even, 16), layer->chroma[y / 2]);
        }
    }
}

/* Rounded. Weights of less than 2^16 keep the dividend below 2^24, where floats are exact. With greater ones
 * the quotient may be off by one, which the remainder shows. */
WIDE_INLINE Wide mean_of(Wide sums, Wide weights, bool heavy)
{
    const Wide dividend = WIDE(srli_epi32)(
                   WIDE(add_epi32)(sums, WIDE(slli_epi32)(weights, FRACTION_BITS - 1)), FRACTION_BITS),
               guess =
                   WIDE(cvttps_epi32)(WIDE(div_ps)(WIDE(cvtepi32_ps)(dividend), WIDE(cvtepi32_ps)(weights)));
    if (!heavy)
        return guess;
    const Wide remainder = WIDE(sub_epi32)(dividend, WIDE(mullo_epi32)(guess, weights));
    return WIDE(add_epi32)(WIDE(add_epi32)(guess, WIDE(srai_epi32)(remainder, 31)),
                           WIDE(srli_epi32)(~WIDE(sub_epi32)(remainder, weights), 31));
}

WIDE_INLINE Wide join_words(Wide even, Wide odd)
{
    return even | WIDE(slli_epi32)(odd, 16);
}

WIDE_INLINE void write_luma(const MipDrawArgs *args, MipVector at, Wide means)
{
    const int columns = args->frames[1].planes[0].width - at.x;
    if (columns >= SPAN && args->picture.steps[0] == 1) {
        store_narrowed(mip_row(args->picture.planes[0], at.y) + at.x, means);
        return;
    }
    uint8_t bytes[SPAN];
    store_narrowed(bytes, means);
    MIP_KEEP_LOOP
    for (int x = 0; x < mip_min(columns, SPAN); x++)
        mip_put_sample(&args->picture, 8, 0, at.x + x, at.y, bytes[x]);
}

WIDE_INLINE void write_chroma(const MipDrawArgs *args, MipVector at, Wide means)
{
    const MipPictureView *picture = &args->picture;
    const int columns = args->frames[1].planes[1].width - at.x;
    uint8_t *u = mip_row(picture->planes[1], at.y), *v = mip_row(picture->planes[2], at.y), bytes[SPAN];
    if (columns >= SPAN / 2 && picture->steps[1] == 2 && v == u + 1) {
        store_narrowed(u + 2 * at.x, means);
        return;
    }
    store_narrowed(bytes, means);
    if (columns >= SPAN / 2 && picture->steps[1] == 1) {
        for (ptrdiff_t x = 0; x < SPAN / 2; x += 8) {
            const __m128i apart = _mm_shuffle_epi8(
                load128(bytes + 2 * x), _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
            _mm_storeu_si64(u + at.x + x, apart);
            _mm_storeu_si64(v + at.x + x, _mm_srli_si128(apart, 8));
        }
        return;
    }
    MIP_KEEP_LOOP
    for (int i = 0; i < mip_min(2 * columns, SPAN); i++)
        mip_put_sample(picture, 8, 1 + i % 2, at.x + i / 2, at.y, bytes[i]);
}

/* Clears the sums too, which is much quicker here than by itself. */
static void write_means(SpanSums *sums, const MipDrawArgs *args, MipVector corner)
{
    const int rows = mip_min(args->frames[1].planes[0].height - corner.y, MIP_TILE);
    for (int y = 0; y < rows; y++) {
        const RowSums luma = sums->luma[y];
        const Wide even = sums->weights[y].even, odd = WIDE(sub_epi32)(sums->weights[y].both, even);
        const bool heavy = share_bits(even | odd, all_dwords(~UINT16_MAX));
        write_luma(args, mip_vector(corner.x, corner.y + y),
                   join_words(mean_of(luma.even, even, heavy),
                              mean_of(WIDE(sub_epi32)(luma.both, luma.even), odd, heavy)));
        sums->weights[y] = sums->luma[y] = (RowSums){0};
        if (args->sampling.components == 1 || y % 2)
            continue;
        write_chroma(args, mip_vector(corner.x / 2, (corner.y + y) / 2),
                     join_words(mean_of(sums->chroma[y / 2][0], even, heavy),
                                mean_of(sums->chroma[y / 2][1], even, heavy)));
        sums->chroma[y / 2][0] = sums->chroma[y / 2][1] = (Wide){0};
    }
}

#endif

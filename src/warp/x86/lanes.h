/* The sampler for 8-bit 4:2:0, where each lane of a vector has offsets of its own. A lane is a strip of eight
 * pixels: eight samples of luma, or four of U and V in turn. */
#ifndef MIP_WARP_X86_LANES_H
#define MIP_WARP_X86_LANES_H

#include <motioninterp/picture.h>

#include "base/x86/wide.h"
#include "warp/dsp.h"

/* What is sampled. A lane of the vectors below has a pair of words, x and y, or a dword for each. */
typedef enum Subject { EARLIER_LUMA, LATER_LUMA, EARLIER_CHROMA, LATER_CHROMA, SUBJECTS } Subject;

/* Strips side by side, in frames of one shape. */
typedef struct Strips {
    MipRect areas[2]; /* to which luma and chroma are clamped */
    Wide corners, least, ends, steps;
} Strips;

/* Where some rows of the strips are sampled. */
typedef struct Footprints {
    union {
        Wide all;
        struct {
            int16_t x, y;
        } at[LANES][SUBJECTS];
    } firsts; /* of the taps */
    union {
        Wide all;
        int32_t at[LANES][SUBJECTS];
    } indices;
    Wide taps_01, taps_23; /* two bytes for x, and two for y */
    unsigned clamped;      /* a bit for each subject that reaches beyond its area */
    int rows;
} Footprints;

typedef struct LaneSources {
    const uint8_t *planes[2];
    ptrdiff_t stride, offsets[LANES];
} LaneSources;

WIDE_INLINE Wide for_subjects(MipVector luma, MipVector chroma)
{
    const int luma_words = (int)((uint32_t)luma.y << 16 | (uint16_t)luma.x),
              chroma_words = (int)((uint32_t)chroma.y << 16 | (uint16_t)chroma.x);
    return BLEND_DWORDS(all_dwords(luma_words), all_dwords(chroma_words), 0xcccc);
}

WIDE_INLINE Wide luma_and_chroma(MipVector luma)
{
    return for_subjects(luma, mip_vector(luma.x >> 1, luma.y >> 1));
}

/* The first strip begins at `corner`, which is even. */
WIDE_INLINE Strips strips_at(const MipFrame *frame, MipRect luma, MipRect chroma, MipVector corner)
{
    _Static_assert(MOTIONINTERP_MAX_SIDE + MIP_PLANE_SLACK + INT16_MAX / MIP_PIXEL < INT16_MAX,
                   "strides and places fit words");
    static const uint32_t lanes[] = {0, 1, 2, 3};
    return (Strips){
        {luma, chroma},
        WIDE(add_epi16)(
            luma_and_chroma(corner),
            WIDE(mullo_epi16)(dword_for_each_lane(lanes), luma_and_chroma(mip_vector(MIP_STRIP, 0)))),
        for_subjects(mip_vector(luma.left, luma.top), mip_vector(chroma.left, chroma.top)),
        for_subjects(mip_vector(luma.right, luma.bottom), mip_vector(chroma.right, chroma.bottom)),
        for_subjects(mip_vector(1, frame->planes[0].stride), mip_vector(1, frame->planes[1].stride))};
}

/* From the offsets of each lane's luma in both frames, which are its first four words, those of all subjects.
 */
WIDE_INLINE Wide offsets_of_subjects(Wide luma)
{
    return WIDE(unpacklo_epi64)(luma, WIDE(mulhrs_epi16)(luma, all_words(1 << 14)));
}

/* A bit for each subject that is negative in any lane. */
WIDE_INLINE unsigned negative_subjects(Wide dwords)
{
    unsigned signs = signs_of_dwords(dwords);
    signs |= LANES > 2 ? signs >> 8 : 0;
    return (signs | signs >> 4) & 15;
}

/* Two taps of each word's phase, which is in both of its bytes. */
WIDE_INLINE Wide pair_of_taps(Wide phases, int first)
{
    uint8_t tables[2][MIP_PIXEL];
    MIP_FLATTEN
    for (int phase = 0; phase < MIP_PIXEL; phase++) {
        tables[0][phase] = (uint8_t)mip_tap(mip_taps[phase], first);
        tables[1][phase] = (uint8_t)mip_tap(mip_taps[phase], first + 1);
    }
    return WIDE(shuffle_epi8)(in_all_lanes(load128(tables[0])), phases | all_words(0x8000)) |
           WIDE(shuffle_epi8)(in_all_lanes(load128(tables[1])), phases | all_words(0x0080));
}

/* `top` is even, and `rows` a multiple of four. */
WIDE_INLINE void find_footprints(Footprints *footprints, const Strips *strips, Wide offsets, int top,
                                 int rows)
{
    const Wide places = WIDE(add_epi16)(WIDE(add_epi16)(strips->corners, luma_and_chroma(mip_vector(0, top))),
                                        WIDE(srai_epi16)(offsets, 4)),
               firsts = WIDE(sub_epi16)(places, all_words(1)),
               ends = WIDE(add_epi16)(WIDE(add_epi16)(places, luma_and_chroma(mip_vector(MIP_STRIP, rows))),
                                      all_words(2)),
               margins = WIDE(sub_epi16)(firsts, strips->least) | WIDE(sub_epi16)(strips->ends, ends),
               phases = WIDE(mullo_epi16)(offsets & all_words(MIP_PIXEL - 1), all_words(0x0101));
    footprints->firsts.all = firsts;
    footprints->indices.all = WIDE(madd_epi16)(firsts, strips->steps);
    footprints->taps_01 = pair_of_taps(phases, 0);
    footprints->taps_23 = pair_of_taps(phases, 2);
    footprints->clamped = negative_subjects(margins | WIDE(slli_epi32)(margins, 16));
    footprints->rows = rows;
}

/* Sixteen bytes from (x, y) on, with coordinates clamped to the area. */
typedef struct ClampedRun {
    int start;
    __m128i order;
} ClampedRun;

WIDE_INLINE ClampedRun clamped_run(MipRect area, int x)
{
    const int start = mip_clamp(x, area.left, area.right - 1);
    const __m128i places = _mm_add_epi8(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                                        _mm_set1_epi8((char)mip_clamp(x - start, -16, 0)));
    return (ClampedRun){start, _mm_min_epi8(_mm_max_epi8(places, _mm_setzero_si128()),
                                            _mm_set1_epi8((char)mip_min(area.right - 1 - start, 15)))};
}

WIDE_INLINE __m128i load_clamped(MipSurface plane, MipRect area, ClampedRun run, int y)
{
    return _mm_shuffle_epi8(
        load128(mip_surface_row(plane, mip_clamp(y, area.top, area.bottom - 1)) + run.start), run.order);
}

WIDE_INLINE Wide filter_across(const LaneSources *sources, bool paired, ptrdiff_t y, Wide taps_01,
                               Wide taps_23)
{
    /* The first four words of a lane become its even samples, and the others its odd ones. */
    const Wide pairs = paired ? LANE_OF_BYTES(0, 1, 1, 2, 2, 3, 3, 4, 8, 9, 9, 10, 10, 11, 11, 12)
                              : LANE_OF_BYTES(0, 1, 2, 3, 4, 5, 6, 7, 1, 2, 3, 4, 5, 6, 7, 8),
               next_pairs = paired ? LANE_OF_BYTES(2, 3, 3, 4, 4, 5, 5, 6, 10, 11, 11, 12, 12, 13, 13, 14)
                                   : LANE_OF_BYTES(2, 3, 4, 5, 6, 7, 8, 9, 3, 4, 5, 6, 7, 8, 9, 10);
    const uint8_t *row = sources->planes[0] + y * sources->stride;
    const Wide bytes = paired
                           ? load_half_lanes(row, sources->planes[1] + y * sources->stride, sources->offsets)
                           : load_lanes(row, sources->offsets);
    return WIDE(add_epi16)(WIDE(maddubs_epi16)(WIDE(shuffle_epi8)(bytes, pairs), taps_01),
                           WIDE(maddubs_epi16)(WIDE(shuffle_epi8)(bytes, next_pairs), taps_23));
}

/* Two rows with their words interleaved. */
typedef struct RowPair {
    Wide even, odd;
} RowPair;

WIDE_INLINE RowPair pair_rows(Wide upper, Wide lower)
{
    return (RowPair){WIDE(unpacklo_epi16)(upper, lower), WIDE(unpackhi_epi16)(upper, lower)};
}

/* The taps down are scaled so that a sum's high word is the sample: with VNNI, whose sums begin at a half for
 * free, exactly; else with one more bit, to round by. */
#ifdef __AVX512VNNI__
enum { DOWN_SCALE_BITS = 16 - 2 * MIP_TAP_BITS };

WIDE_INLINE Wide filter_down(RowPair upper, RowPair lower, Wide taps_01, Wide taps_23)
{
    const Wide half = all_dwords(1 << 15),
               even = add_products(add_products(half, upper.even, taps_01), lower.even, taps_23),
               odd = add_products(add_products(half, upper.odd, taps_01), lower.odd, taps_23);
    return _mm512_mask_shuffle_epi8(odd, 0x3333333333333333u, even,
                                    LANE_OF_BYTES(2, 3, 0, 0, 6, 7, 0, 0, 10, 11, 0, 0, 14, 15, 0, 0));
}
#else
enum { DOWN_SCALE_BITS = 17 - 2 * MIP_TAP_BITS };

WIDE_INLINE Wide filter_down(RowPair upper, RowPair lower, Wide taps_01, Wide taps_23)
{
    const Wide even = add_products(_mm256_madd_epi16(upper.even, taps_01), lower.even, taps_23),
               odd = add_products(_mm256_madd_epi16(upper.odd, taps_01), lower.odd, taps_23);
    return _mm256_mulhrs_epi16(_mm256_blend_epi16(_mm256_srli_epi32(even, 16), odd, 0xaa),
                               all_words(1 << 14));
}
#endif

WIDE_INLINE void filter_lanes(const LaneSources *sources, const Footprints *footprints, Subject subject,
                              int rows, Wide *restrict out)
{
    const bool paired = subject >= EARLIER_CHROMA;
    const Wide across = all_words(0x0100 + (int)subject * 0x0404),
               down = all_dwords(0x03800280 + (int)subject * 0x04000400),
               x01 = WIDE(shuffle_epi8)(footprints->taps_01, across),
               x23 = WIDE(shuffle_epi8)(footprints->taps_23, across),
               y01 = WIDE(srai_epi16)(WIDE(shuffle_epi8)(footprints->taps_01, down), 8 - DOWN_SCALE_BITS),
               y23 = WIDE(srai_epi16)(WIDE(shuffle_epi8)(footprints->taps_23, down), 8 - DOWN_SCALE_BITS);
    const Wide second = filter_across(sources, paired, 1, x01, x23);
    Wide last = filter_across(sources, paired, 2, x01, x23);
    RowPair upper = pair_rows(filter_across(sources, paired, 0, x01, x23), second),
            middle = pair_rows(second, last);
    _Pragma("GCC unroll 2") for (ptrdiff_t y = 0; y < rows; y += 2)
    {
        const Wide next = filter_across(sources, paired, y + 3, x01, x23);
        const RowPair lower = pair_rows(last, next);
        out[y] = filter_down(upper, lower, y01, y23);
        upper = lower;
        last = filter_across(sources, paired, y + 4, x01, x23);
        const RowPair lowest = pair_rows(next, last);
        out[y + 1] = filter_down(middle, lowest, y01, y23);
        middle = lowest;
    }
}

typedef struct ClampedLanes {
    __m128i rows[2][MIP_MAX_SAMPLED + 3][LANES];
} ClampedLanes;

static __attribute__((noinline)) void copy_clamped_lanes(const MipSurface *planes, MipRect area,
                                                         const Footprints *footprints, Subject subject,
                                                         ClampedLanes *copy)
{
    const bool paired = subject >= EARLIER_CHROMA;
    const int rows = (footprints->rows >> paired) + 3;
    for (int lane = 0; lane < LANES; lane++) {
        const ClampedRun run = clamped_run(area, footprints->firsts.at[lane][subject].x);
        const int top = footprints->firsts.at[lane][subject].y;
        for (int i = 0; i <= paired; i++) {
            const MipSurface plane = planes[i];
            for (int y = 0; y < rows; y++)
                copy->rows[i][y][lane] = load_clamped(plane, area, run, top + y);
        }
    }
}

/* mip_filtered_sample(), as words that are not yet clamped. */
WIDE_INLINE void sample_lanes(const MipFrame *frame, const Strips *strips, const Footprints *footprints,
                              Subject subject, Wide *restrict out)
{
    const bool paired = subject >= EARLIER_CHROMA;
    const MipSurface *planes = frame->planes + paired;
    LaneSources sources = {{planes[0].data, planes[paired].data}, planes[0].stride};
    MIP_FLATTEN
    for (int lane = 0; lane < LANES; lane++)
        sources.offsets[lane] = footprints->indices.at[lane][subject];
    ClampedLanes copy;
    if (footprints->clamped >> subject & 1) {
        copy_clamped_lanes(planes, strips->areas[paired], footprints, subject, &copy);
        sources = (LaneSources){{(const uint8_t *)copy.rows[0], (const uint8_t *)copy.rows[1]},
                                sizeof copy.rows[0][0]};
        MIP_FLATTEN
        for (int lane = 0; lane < LANES; lane++)
            sources.offsets[lane] = lane * (ptrdiff_t)sizeof(__m128i);
    }
    filter_lanes(&sources, footprints, subject, footprints->rows >> paired, out);
}

#endif

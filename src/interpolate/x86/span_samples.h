/* Sampling both frames for one layer of a span (span.h), and remedying the samples' flaws. */
#ifndef MIP_INTERPOLATE_X86_SPAN_SAMPLES_H
#define MIP_INTERPOLATE_X86_SPAN_SAMPLES_H

#include "interpolate/x86/span_sums.h"

/* One layer's blocks over the span's columns of patches. A lane has two of those. */
typedef struct Columns {
    /* In bytes along a row of predictions, for each lane's left and right patch. */
    ptrdiff_t offsets[2][LANES];
    bool divided; /* the two differ in some lane */
    Wide window;
} Columns;

typedef struct Samples {
    Wide luma[2][MIP_TILE], chroma[2][MIP_TILE / 2];
} Samples;

/* Each subject's rows, wherever they are kept. */
typedef struct Sampled {
    const Wide *rows[SUBJECTS];
} Sampled;

/* The set's layers so far that have one row of blocks. Where the motion is even, a layer has the same offsets
 * as one of them, and need not be sampled. */
typedef struct Known {
    Wide offsets[MIP_MAX_OVERLAP * MIP_MAX_OVERLAP];
    Samples samples[MIP_MAX_OVERLAP * MIP_MAX_OVERLAP];
    int count;
} Known;

typedef struct Span {
    const MipDrawArgs *args;
    const MipDrawTables *tables;
    MipVector corner;
    bool has_chroma;
    MipSources sources; /* of the set in hand */
    Strips strips;
    SpanSums sums;
    Known known;
} Span;

/* The rows of a layer that one row of blocks covers. */
typedef struct Band {
    const uint8_t *predictions;
    int top, rows;
} Band;

WIDE_INLINE const MipPrediction *prediction_of(Band band, ptrdiff_t offset)
{
    return (const MipPrediction *)(band.predictions + offset);
}

WIDE_INLINE MipVector offset_in(const MipPrediction *prediction, int side)
{
    return side ? mip_vector(prediction->later_x, prediction->later_y)
                : mip_vector(prediction->earlier_x, prediction->earlier_y);
}

WIDE_INLINE Wide join_patches(Wide left, Wide right)
{
    return BLEND_DWORDS(left, right, 0xcccc);
}

/* Samples the subjects that have a bit in `wanted`. Returns whether luma reaches beyond the active area. */
static __attribute__((noinline)) bool sample_band(const Span *span, Band band, Wide offsets, unsigned wanted,
                                                  Samples *out)
{
    const MipFrame *frames[2] = {&span->args->frames[span->sources.earlier],
                                 &span->args->frames[span->sources.later]};
    Footprints footprints;
    find_footprints(&footprints, &span->strips, offsets, band.top, band.rows);
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        if (wanted >> (EARLIER_LUMA + side) & 1)
            sample_lanes(frames[side], &span->strips, &footprints, EARLIER_LUMA + side,
                         out->luma[side] + band.top);
        if (span->has_chroma && wanted >> (EARLIER_CHROMA + side) & 1)
            sample_lanes(frames[side], &span->strips, &footprints, EARLIER_CHROMA + side,
                         out->chroma[side] + band.top / 2);
    }
    return footprints.clamped & (1 << EARLIER_LUMA | 1 << LATER_LUMA);
}

WIDE_INLINE Sampled all_of(const Samples *samples)
{
    return (Sampled){{samples->luma[0], samples->luma[1], samples->chroma[0], samples->chroma[1]}};
}

/* For a band of all rows. */
WIDE_INLINE bool sample_unless_known(Span *span, Band band, Wide offsets, Sampled *sampled)
{
    Known *known = &span->known;
    const int own = known->count++;
    known->offsets[own] = offsets;
    uint64_t equal = 0; /* a bit for each subject of each layer */
    for (int i = own; i >= 0; i--)
        equal = equal << SUBJECTS | (15 ^ negative_subjects(~equal_dwords(offsets, known->offsets[i])));
    unsigned wanted = 0;
    MIP_FLATTEN
    for (int subject = 0; subject < SUBJECTS; subject++) {
        const int first = __builtin_ctzll(equal >> subject & 0x111111111u) / SUBJECTS;
        sampled->rows[subject] = all_of(&known->samples[first]).rows[subject];
        wanted |= (unsigned)(first == own) << subject;
    }
    return sample_band(span, band, offsets, wanted, &known->samples[own]);
}

/* Gives the right patch of each lane the samples at other offsets. */
static bool sample_right_patches(const Span *span, Band band, Wide offsets, Samples *out)
{
    Samples right;
    const bool clamped = sample_band(span, band, offsets, ~0u, &right);
    for (int side = 0; side < 2; side++) {
        for (int y = band.top; y < band.top + band.rows; y++)
            out->luma[side][y] = join_patches(out->luma[side][y], right.luma[side][y]);
        for (int y = band.top / 2; span->has_chroma && y < (band.top + band.rows) / 2; y++)
            out->chroma[side][y] = join_patches(out->chroma[side][y], right.chroma[side][y]);
    }
    return clamped;
}

/* mip_flaw() for the band's pixels in one frame, if whole lanes followed the predictions at `offsets`. */
static void find_flaws(const Span *span, Band band, const ptrdiff_t offsets[LANES], int side,
                       __m128i (*flaws)[LANES])
{
    const MipRect active = span->strips.areas[0];
    const MipSurface claims = span->args->claims;
    const __m128i outside = _mm_set1_epi16(MIP_FLAW_OUTSIDE), places = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
    for (int lane = 0; lane < LANES; lane++) {
        const MipPrediction *prediction = prediction_of(band, offsets[lane]);
        const MipVector at = mip_add(mip_add(span->corner, mip_vector(lane * MIP_STRIP, 0)),
                                     mip_whole_pixels(offset_in(prediction, side)));
        const __m128i beside =
            outside &
            (_mm_cmplt_epi16(places, _mm_set1_epi16((short)mip_clamp(active.left - at.x, 0, MIP_STRIP))) |
             _mm_cmpgt_epi16(places,
                             _mm_set1_epi16((short)(mip_clamp(active.right - at.x, 0, MIP_STRIP) - 1))));
        const int top = mip_clamp(active.top - at.y, band.top, band.top + band.rows),
                  bottom = mip_clamp(active.bottom - at.y, top, band.top + band.rows);
        for (int y = band.top; y < band.top + band.rows; y++)
            flaws[y][lane] = y >= top && y < bottom ? beside : outside;
        if (!prediction->claimed || !claims.data)
            continue;
        const ClampedRun run = clamped_run(active, at.x);
        for (int y = top; y < bottom; y++)
            flaws[y][lane] |= _mm_srli_epi16(_mm_cvtepu8_epi16(load_clamped(claims, active, run, at.y + y)),
                                             side * MIP_CLAIM_BITS) &
                              _mm_set1_epi16(MIP_CLAIM_MASK);
    }
}

/* mip_remedy() for the band. It leaves the differences that replace measured ones, and 0 elsewhere. */
static __attribute__((noinline)) void remedy_band(const Span *span, Band band, const Columns *columns,
                                                  bool outer, Sampled sampled, Samples *out,
                                                  Wide differences[MIP_TILE])
{
    __m128i found[2][2][MIP_TILE][LANES];
    for (int side = 0; side < 2; side++) {
        for (int patch = 0; patch <= columns->divided; patch++)
            find_flaws(span, band, columns->offsets[patch], side, found[side][patch]);
    }
    const Wide none = {0}, first_of_two = LANE_OF_BYTES(0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13);
    for (int y = band.top; y < band.top + band.rows; y++) {
        const Wide earlier =
                       join_patches(load_wide(found[0][0][y]), load_wide(found[0][columns->divided][y])),
                   later = join_patches(load_wide(found[1][0][y]), load_wide(found[1][columns->divided][y]));
        const Wide luma[2] = {sampled.rows[EARLIER_LUMA][y], sampled.rows[LATER_LUMA][y]};
        out->luma[0][y] = where_greater(earlier, later, luma[1], luma[0]);
        out->luma[1][y] = where_greater(later, earlier, luma[0], luma[1]);
        if (span->has_chroma && y % 2 == 0) {
            const Wide worse = WIDE(shuffle_epi8)(WIDE(sub_epi16)(earlier, later), first_of_two),
                       chroma[2] = {sampled.rows[EARLIER_CHROMA][y / 2], sampled.rows[LATER_CHROMA][y / 2]};
            out->chroma[0][y / 2] = where_greater(worse, none, chroma[1], chroma[0]);
            out->chroma[1][y / 2] = where_greater(none, worse, chroma[0], chroma[1]);
        }
        differences[y] =
            outer ? where_greater(earlier | later, none, all_words(UINT8_MAX), none)
                  : where_greater(WIDE(min_epi16)(earlier, later), all_words(MIP_CLAIM_FULL - 1),
                                  all_words(MIP_FLAWED_DIFFERENCE),
                                  where_greater(earlier ^ later, none, all_words(MIP_LONE_DIFFERENCE), none));
    }
}

#endif

/* Compensation of 8-bit grey and 4:2:0, a span at a time: as many tiles side by side as make a row of luma
 * one vector of words. Each layer is added to the span's sums at once. */
#ifndef MIP_INTERPOLATE_X86_SPAN_H
#define MIP_INTERPOLATE_X86_SPAN_H

#include "base/memory.h"
#include "interpolate/x86/span_sums.h"

/* One layer's blocks over the span's columns of patches. A lane has two of those. */
typedef struct Columns {
    ptrdiff_t offsets[2]
                     [LANES]; /* in bytes along a row of predictions, for each lane's left and right patch */
    bool divided;             /* the two differ in some lane */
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

WIDE_INLINE void find_columns(Columns *columns, const MipLayerSet *set, const MipOverlapWindow *window,
                              int phase, int left)
{
    const int shift = mip_picture_shift(set->grid), side = set->overlap << shift;
    MipOverlapPlace place = mip_overlap_place(shift, set->overlap, phase, left);
    columns->window = load_wide(window->words + place.offset);
    columns->divided = false;
    MIP_FLATTEN
    for (int i = 0; i < 2 * LANES; i++) {
        columns->offsets[i % 2][i / 2] =
            mip_clamp(place.block, 0, set->grid.columns - 1) * (ptrdiff_t)sizeof(MipPrediction);
        place.offset += MIP_PATCH;
        const bool ends = place.offset == side;
        columns->divided |= ends && i % 2 == 0;
        place.block += ends ? set->overlap : 0;
        place.offset = ends ? 0 : place.offset;
    }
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

/* With a prediction in each lane, fills the lane with the low word of a field. */
#define FIELD_OF(predictions, field) \
    WIDE(shuffle_epi8)(predictions, all_words((int)offsetof(MipPrediction, field) * 0x0101 + 0x0100))

WIDE_INLINE void mix_band(Span *span, Band band, const Columns *columns, const Wide predictions[2],
                          bool outer, SpanLayer *layer)
{
    Samples own;
    Sampled sampled = all_of(&own);
    const Wide offsets = offsets_of_subjects(predictions[0]);
    bool flawed = band.rows == MIP_TILE && !columns->divided
                      ? sample_unless_known(span, band, offsets, &sampled)
                      : sample_band(span, band, offsets, ~0u, &own);
    if (columns->divided)
        flawed |= sample_right_patches(span, band, offsets_of_subjects(predictions[1]), &own);
    flawed |= share_bits(FIELD_OF(predictions[0] | predictions[1], claimed), all_words(-1));
    Wide remedies[MIP_TILE];
    if (flawed) {
        remedy_band(span, band, columns, outer, sampled, &own, remedies);
        sampled = all_of(&own);
    }
    const int bottom = band.top + band.rows;
    mix_luma(layer, sampled.rows[EARLIER_LUMA], sampled.rows[LATER_LUMA], flawed ? remedies : NULL, band.top,
             bottom, span->sources.mix, span->args->adaptive);
    if (span->has_chroma)
        mix_chroma(layer, sampled.rows[EARLIER_CHROMA], sampled.rows[LATER_CHROMA], band.top / 2, bottom / 2,
                   span->sources.mix);
}

WIDE_INLINE void add_layer(Span *span, const MipLayerSet *set, const Columns *columns, const Band *bands,
                           int band_count, const uint32_t *window_down)
{
    Wide predictions[MIP_TILE / MIP_PATCH][2], all = {0};
    for (int i = 0; i < band_count; i++) {
        predictions[i][0] = predictions[i][1] = load_lanes(bands[i].predictions, columns->offsets[0]);
        if (columns->divided)
            predictions[i][1] = load_lanes(bands[i].predictions, columns->offsets[1]);
        all |= predictions[i][0] | predictions[i][1];
    }
    if (set->sparse && !share_bits(FIELD_OF(all, gain), all_words(-1)))
        return;

    SpanLayer layer;
    for (int i = 0; i < band_count; i++)
        mix_band(span, bands[i], columns, predictions[i], set->outer, &layer);
    layer.boxes[0] = layer.boxes[1];
    layer.boxes[MIP_TILE + 1] = layer.boxes[MIP_TILE];
    for (int i = 0; i < band_count; i++) {
        const Wide gains = join_patches(FIELD_OF(predictions[i][0], gain), FIELD_OF(predictions[i][1], gain));
        const Weighing weighing = {trust_table(span->tables, join_patches(FIELD_OF(predictions[i][0], bias),
                                                                          FIELD_OF(predictions[i][1], bias))),
                                   WIDE(srli_epi16)(WIDE(mullo_epi16)(columns->window, gains), MIP_GAIN_BITS),
                                   window_down, !set->sparse};
        add_rows(&span->sums, &layer, weighing, bands[i].top, bands[i].top + bands[i].rows, span->has_chroma);
    }
}

static void add_set(Span *span, const MipLayerSet *set, const MipOverlapWindow *window)
{
    const int overlap = set->overlap, shift = mip_picture_shift(set->grid);
    span->known.count = 0;
    Columns columns[MIP_MAX_OVERLAP];
    for (int phase = 0; phase < overlap; phase++)
        find_columns(&columns[phase], set, window, phase, span->corner.x);
    for (int phase = 0; phase < overlap; phase++) {
        MipOverlapPlace place = mip_overlap_place(shift, overlap, phase, span->corner.y);
        const uint32_t *window_down = window->doubled + place.offset;
        Band bands[MIP_TILE / MIP_PATCH];
        int count = 0;
        for (int top = 0; top < MIP_TILE; top += bands[count++].rows) {
            bands[count] =
                (Band){(const uint8_t *)&set->predictions[mip_block_index(set->grid, 0, 0, place.block)], top,
                       mip_min((overlap << shift) - place.offset, MIP_TILE - top)};
            place = (MipOverlapPlace){place.block + overlap, 0};
        }
        for (int i = 0; i < overlap; i++)
            add_layer(span, set, &columns[i], bands, count, window_down);
    }
}

/* A span reads and writes more rows at once than processors follow by themselves. Each asks for its share of
 * the cache lines that lie some way ahead. */
WIDE_INLINE void fetch_ahead(const Span *span)
{
    enum { AHEAD = 2 * MIP_ALIGNMENT, ROWS = MIP_TILE * SPAN / MIP_ALIGNMENT };
    const MipDrawArgs *args = span->args;
    const MipVector at =
        mip_add(span->corner, mip_vector(AHEAD, span->corner.x % MIP_ALIGNMENT / SPAN * ROWS));
    const MipSurface shape = args->frames[1].planes[0];
    if (at.x >= shape.width || at.y + ROWS > shape.height)
        return;
    const MipPrediction prediction = mip_prediction_at(&args->sets[0], at);
    const int chroma = 1 + at.x / MIP_ALIGNMENT % 2;
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        const MipVector moved = mip_add(at, mip_whole_pixels(offset_in(&prediction, side)));
        const int x = mip_clamp(moved.x, 0, shape.width - 1),
                  top = mip_min(mip_max(moved.y + 2, 0), shape.height - ROWS);
        const MipSurface *planes = args->frames[1 + side].planes;
        for (int y = 0; y < ROWS; y++)
            __builtin_prefetch(mip_surface_row(planes[0], top + y) + x);
        for (int y = 0; span->has_chroma && y < ROWS / 2; y++)
            __builtin_prefetch(mip_surface_row(planes[chroma], top / 2 + y) + x / 2);
    }
    for (int y = 0; y < ROWS; y++)
        __builtin_prefetch(mip_row(args->picture.planes[0], at.y + y) + at.x);
    for (int y = 0; span->has_chroma && y < ROWS / 2; y++)
        __builtin_prefetch(mip_row(args->picture.planes[chroma], at.y / 2 + y) +
                           at.x / 2 * args->picture.steps[chroma]);
}

static void draw_tiles(const MipDrawArgs *args, const MipDrawTables *tables, MipVector corner, int count)
{
    Span span;
    span.args = args;
    span.tables = tables;
    span.has_chroma = args->sampling.components > 1;
    span.sums = (SpanSums){0};
    const MipRect subsampled = mip_subsampled_area(args);
    for (int x = 0; x < count * MIP_TILE; x += SPAN) {
        span.corner = mip_add(corner, mip_vector(x, 0));
        span.strips = strips_at(&args->frames[1], args->facts->active, subsampled, span.corner);
        fetch_ahead(&span);
        const MipVector last = mip_add(span.corner, mip_vector(SPAN - 1, MIP_TILE - 1));
        for (int i = 0; i < args->set_count; i++) {
            const MipLayerSet *set = &args->sets[i];
            span.sources = mip_sources(args, set->outer);
            if (span.sources.usable && !(set->sparse && mip_is_idle(set, span.corner, last)))
                add_set(&span, set, &tables->windows[i]);
        }
        write_means(&span.sums, args, span.corner);
    }
}

#endif

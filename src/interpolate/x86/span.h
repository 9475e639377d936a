/* Compensation of 8-bit grey and 4:2:0, a span at a time: as many tiles side by side as make a row of luma
 * one vector of words. Each layer is added to the span's sums at once. */
#ifndef MIP_INTERPOLATE_X86_SPAN_H
#define MIP_INTERPOLATE_X86_SPAN_H

#include "base/memory.h"
#include "interpolate/x86/span_samples.h"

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

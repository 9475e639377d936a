/* What the network sees of a cell: how well the views agree around it, and how its own field is shaped. All
 * are sums of absolute differences, so neither brightness nor its sign matter. `fast` sees the first four
 * words. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_EVIDENCE_H
#define MIP_KERNELS_DEINTERLACE_FILLER_EVIDENCE_H

#include "kernels/deinterlace/filler/cell.h"

typedef struct MipWitness {
    MipLine word; /* the bytes that are not stored yet */
    const MipViews *views;
    uint8_t *cell; /* in a span's tensor */
    int index;
    int count; /* of all bytes so far */
} MipWitness;

/* Row 0 is the missing one, so a field has the odd rows if it is the own or a far one. */
MIP_SHARED MipLine mip_seen_row(const MipWitness *w, int view, int down)
{
    return mip_sheet_line(w->views->sheets[view], w->views->plane, w->index, down);
}

/* The mean of the rows above and below. */
MIP_SHARED MipLine mip_seen_around(const MipWitness *w, int view, int down)
{
    return mip_line_mean(mip_seen_row(w, view, down - 1), mip_seen_row(w, view, down + 1));
}

/* Without the aliases of either field. */
MIP_SHARED MipLine mip_seen_soft(const MipWitness *w, int view)
{
    return mip_line_mean(mip_seen_around(w, view, 0), mip_seen_row(w, view, 0));
}

MIP_SHARED MipLine mip_apart(MipLine a, MipLine b, int width)
{
    return mip_line_distance(mip_line_part(a, width, 0), mip_line_part(b, width, 0), width);
}

/* Two views in one row. */
MIP_SHARED MipLine mip_row_apart(const MipWitness *w, int a, int b, int down, int width)
{
    return mip_apart(mip_seen_row(w, a, down), mip_seen_row(w, b, down), width);
}

/* The same in the rows so far above and below. */
MIP_SHARED MipLine mip_rows_apart(const MipWitness *w, int a, int b, int away, int width)
{
    return mip_row_apart(w, a, b, -away, width) + mip_row_apart(w, a, b, away, width);
}

/* The own rows above and below, along a slope. */
MIP_SHARED MipLine mip_slope_apart(const MipWitness *w, int across, int width)
{
    return mip_line_distance(mip_line_part(mip_seen_row(w, MIP_OWN, -1), width, across),
                             mip_line_part(mip_seen_row(w, MIP_OWN, 1), width, -across), width);
}

/* The own rows above and below against a view that is moved a little further. */
MIP_SHARED MipLine mip_nudged_apart(const MipWitness *w, int view, int across, int down)
{
    MipLine sum = mip_line_of(0);
    MIP_FLATTEN
    for (int row = -1; row <= 1; row += 2)
        sum += mip_line_distance(mip_line_part(mip_seen_row(w, view, row + down), 4, across),
                                 mip_line_part(mip_seen_row(w, MIP_OWN, row), 4, 0), 4);
    return sum;
}

MIP_SHARED void mip_add_bytes(MipWitness *w, MipLine bytes, int count)
{
    const int first = w->count & -8;
    w->word |= bytes << 8 * (w->count - first);
    w->count += count;
    if (w->count == first + 8) {
        mip_put_line(w->cell + first / MIP_GROUP * MIP_SPAN_GROUP + first % MIP_GROUP, w->word);
        w->word = mip_line_of(0);
    }
}

/* What involves a barred view counts as the worst of matches. */
MIP_SHARED void mip_testify(MipWitness *w, int a, int b, MipLine sum)
{
    const bool barred = w->views->barred & ~(1u << MIP_OWN) & (1u << a | 1u << b);
    mip_add_bytes(w, mip_line_level(sum) | (uint64_t)(barred ? MIP_MOST_ACTIVE : 0), 1);
}

MIP_SHARED void mip_testify_row(MipWitness *w, int a, int b, int down, int width)
{
    mip_testify(w, a, b, mip_row_apart(w, a, b, down, width));
}

MIP_SHARED void mip_testify_own(MipWitness *w, MipLine sum)
{
    mip_testify(w, MIP_OWN, MIP_OWN, sum);
}

MIP_SHARED void mip_testify_notes(MipWitness *w, int word)
{
    mip_add_bytes(w, mip_line_of(w->views->track->notes[word]), 8);
}

MIP_SHARED void mip_first_of_side(MipWitness *w, int side)
{
    const int own = MIP_OWN, near = MIP_WARPED + side, far = MIP_UNMOVED + MIP_FAR_BEFORE + side;
    mip_testify(w, near, own, mip_rows_apart(w, near, own, 1, 4));
    mip_testify(w, near, own, mip_apart(mip_seen_soft(w, near), mip_seen_soft(w, own), 8));
    mip_testify_row(w, near, own, 0, 2);
    mip_testify(w, near, own, mip_apart(mip_seen_row(w, near, 0), mip_seen_around(w, near, 0), 4));
    mip_testify(w, far, own, mip_rows_apart(w, far, own, 1, 4));
    const MipLine row = mip_seen_row(w, own, 2 * side - 1);
    mip_testify_own(
        w,
        mip_apart(row, mip_line_mean(mip_seen_row(w, own, 2 * side - 3), mip_seen_row(w, own, 2 * side + 1)),
                  4));
    mip_testify_own(w, mip_slope_apart(w, 2 * side - 1, 4));
    mip_testify_own(w, mip_slope_apart(w, 4 * side - 2, 4));
}

MIP_SHARED void mip_first_evidence(MipWitness *w)
{
    const int before = MIP_WARPED + MIP_FIELD_BEFORE, after = MIP_WARPED + MIP_FIELD_AFTER,
              was = MIP_UNMOVED + MIP_FIELD_BEFORE, will = MIP_UNMOVED + MIP_FIELD_AFTER;
    mip_testify_notes(w, 0);
    mip_testify_row(w, before, after, 0, 2);
    mip_testify_row(w, before, after, 0, 8);
    mip_testify(w, before, after, mip_rows_apart(w, before, after, 1, 4));
    mip_testify(w, before, after, mip_rows_apart(w, before, after, 2, 8));
    mip_testify_row(w, was, will, 0, 2);
    mip_testify(w, was, will, mip_row_apart(w, was, will, 0, 8) + mip_rows_apart(w, was, will, 2, 4));
    mip_first_of_side(w, MIP_FIELD_BEFORE);
    mip_first_of_side(w, MIP_FIELD_AFTER);
    mip_testify_own(w, mip_slope_apart(w, 0, 2));
    mip_testify_own(w, mip_slope_apart(w, 0, 8));
}

MIP_SHARED void mip_further_of_side(MipWitness *w, int side)
{
    const int own = MIP_OWN, near = MIP_WARPED + side, far = near + MIP_FAR_BEFORE,
              unmoved = MIP_UNMOVED + side, sign = 2 * side - 1;
    MIP_FLATTEN
    for (int way = -1; way <= 1; way += 2) {
        mip_testify_row(w, far, own, way, 2);
        mip_testify_row(w, near, own, way, 2);
        mip_testify_row(w, near, own, 2 * way, 4);
        mip_testify(w, near, own, mip_nudged_apart(w, near, way, 0));
        mip_testify(w, near, own, mip_apart(mip_seen_row(w, near, 0), mip_seen_row(w, own, way), 2));
        mip_testify(w, far, own, mip_nudged_apart(w, far, 0, way));
    }
    mip_testify(w, far, own, mip_rows_apart(w, far, own, 1, 8));
    mip_testify(w, far, own, mip_rows_apart(w, far, own, 3, 8));
    mip_testify(w, near, own, mip_rows_apart(w, near, own, 1, 8) + mip_rows_apart(w, near, own, 3, 8));
    mip_testify(w, far, own, mip_apart(mip_seen_soft(w, far), mip_seen_soft(w, own), 4));
    mip_testify(w, near, own, mip_apart(mip_seen_soft(w, near), mip_seen_soft(w, own), 2));
    mip_testify_row(w, far, own, 0, 2);
    mip_testify_row(w, far, near, 0, 4);
    mip_testify_row(w, far, MIP_WARPED + !side, 0, 4);
    mip_testify_row(w, unmoved, near, 0, 4);
    mip_testify_row(w, unmoved, own, 0, 2);
    mip_testify(w, unmoved + MIP_FAR_BEFORE, own, mip_rows_apart(w, unmoved + MIP_FAR_BEFORE, own, 1, 2));
    mip_testify_own(w, mip_slope_apart(w, sign, 2));
    mip_testify_own(w, mip_slope_apart(w, 3 * sign, 2));
    mip_testify_own(w, mip_apart(mip_seen_row(w, own, sign), mip_seen_row(w, own, 3 * sign), 2));
    const MipLine row = mip_seen_row(w, own, sign);
    mip_testify_own(w, mip_line_distance(mip_line_part(row, 4, -1), mip_line_part(row, 4, 1), 4));
}

MIP_SHARED void mip_further_evidence(MipWitness *w)
{
    const int far_before = MIP_WARPED + MIP_FAR_BEFORE;
    mip_testify_notes(w, 1);
    mip_further_of_side(w, MIP_FIELD_BEFORE);
    mip_further_of_side(w, MIP_FIELD_AFTER);
    mip_testify_row(w, far_before, far_before + 1, 0, 4);
    mip_testify(w, far_before, far_before + 1, mip_rows_apart(w, far_before, far_before + 1, 1, 4));
}

/* For MIP_LINE_CELLS cells from `index` on, into their place in a span's tensor. */
MIP_SHARED void mip_gather_evidence(const MipViews *views, int index, bool best, uint8_t *cell)
{
    MipWitness w = {mip_line_of(0), views, cell, index, 0};
    mip_first_evidence(&w);
    if (best)
        mip_further_evidence(&w);
}

#endif

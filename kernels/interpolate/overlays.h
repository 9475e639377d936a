/* The evidence for text, logos and pointers over motion: edges that stay with the overlay from one frame to
 * the next, and that the picture behind it does not account for. Edges, unlike levels, outlast a codec and
 * show in what is translucent. */
#ifndef MIP_KERNELS_INTERPOLATE_OVERLAYS_H
#define MIP_KERNELS_INTERPOLATE_OVERLAYS_H

#include "kernels/common/bytes.h"
#include "kernels/interpolate/foreground.h"
#include "kernels/interpolate/runs.h"

enum { MIP_EDGE_SPAN = 2 }; /* samples, across and down, between the two whose difference is an edge */

typedef struct MipEdgeCounts {
    int held;    /* they go with the overlay, and not with the backdrop */
    int crisp;   /* those of them that are as sharp as print */
    int one_way; /* crisp and unchanged, but the backdrop leads to one like it, as from letter to letter */
    int moved;   /* they go with the backdrop */
    int lost;    /* they go with neither */
    int strays;  /* those of them that are twice as sharp as an edge must be */
} MipEdgeCounts;

/* A block is judged by eight rows of eight samples of luma, and four each of the next two components. A lane
 * takes as many rows at a time as a run has samples, which on the CPU makes one long loop of them. */
enum { MIP_EDGE_ROWS = 8, MIP_EDGE_BATCH = MIP_RUN * MIP_FOREGROUND_SIDE };

/* An edge is the difference of two levels. */
typedef struct MipEdges {
    uint8_t upper[MIP_EDGE_BATCH], lower[MIP_EDGE_BATCH];
} MipEdges;

MIP_SHARED_INLINE void mip_copy_levels(uint8_t *levels, MipSurface plane, int depth, int x, int y)
{
    if (depth == 8) {
        const MipEight eight = mip_load_eight(mip_surface_row(plane, y) + x);
        __builtin_memcpy(levels, eight.at, sizeof eight);
        return;
    }
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_FOREGROUND_SIDE; i++)
        levels[i] = (uint8_t)(mip_stored_sample(plane, depth, x + i, y) >> (depth - 8));
}

/* The edges of odd rows lean the other way, so that no direction of stroke is missed. */
MIP_SHARED_INLINE void mip_gather_edges(MipEdges *edges, MipSurface plane, int depth, MipVector at, int row)
{
    const ptrdiff_t first = row % MIP_RUN * MIP_FOREGROUND_SIDE;
    mip_copy_levels(edges->upper + first, plane, depth, at.x + (row & 1) * MIP_EDGE_SPAN, at.y);
    mip_copy_levels(edges->lower + first, plane, depth, at.x + !(row & 1) * MIP_EDGE_SPAN,
                    at.y + MIP_EDGE_SPAN);
}

/* `own` are edges of the earlier frame and `kept` those that the overlay takes them to. The backdrop takes
 * `own` to `gone`, and brings `kept` from `come`. */
typedef struct MipEdgeBatch {
    MipEdges own, kept, gone, come;
    uint8_t sees_loss[MIP_EDGE_BATCH]; /* 1 if `gone` lies in the picture */
} MipEdgeBatch;

/* All ones for true. Masks of 16 bits let the CPU's compiler take 16 edges at a time. */
MIP_SHARED int16_t mip_exceeds(int a, int b)
{
    return (int16_t) - ((int16_t)a > (int16_t)b);
}

/* With its sign changed if `falls` is all ones. */
MIP_SHARED int16_t mip_edge(const MipEdges *edges, int i, int16_t falls)
{
    return (int16_t)(((int16_t)(edges->upper[i] - edges->lower[i]) ^ falls) - falls);
}

/* An edge is still there if a third of it is, as motions are rounded to whole samples. */
MIP_SHARED_INLINE void mip_count_edges(const MipEdgeBatch *batch, int16_t least, MipEdgeCounts *counts)
{
    int16_t held = 0, crisp = 0, one_way = 0, moved = 0, lost = 0, strays = 0;
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_EDGE_BATCH; i++) {
        const int16_t falls = mip_exceeds(batch->own.lower[i], batch->own.upper[i]),
                      contrast = mip_edge(&batch->own, i, falls), after = mip_edge(&batch->kept, i, falls),
                      onwards = mip_edge(&batch->gone, i, falls);
        const int16_t is_edge = mip_exceeds(contrast, least), moves_on = mip_exceeds(3 * onwards, contrast),
                      moved_here = mip_exceeds(3 * mip_edge(&batch->come, i, falls), after);
        const int16_t is_crisp = (int16_t)(mip_exceeds(contrast, MIP_CRISP_TIMES * least) &
                                           mip_exceeds(after, MIP_CRISP_TIMES * least)),
                      is_unchanged =
                          (int16_t)(mip_exceeds(contrast, MIP_EDGE_TOLERANCE * (after - contrast)) &
                                    mip_exceeds(contrast, MIP_EDGE_TOLERANCE * (contrast - after))),
                      is_moved = (int16_t)(mip_exceeds(contrast, 4 * (onwards - contrast)) &
                                           mip_exceeds(contrast, 4 * (contrast - onwards)));
        const int16_t is_held = (int16_t)(is_edge & mip_exceeds(after, least) & ~(moves_on | moved_here)),
                      is_lost = (int16_t)(is_edge & mip_exceeds(contrast, 3 * after) & ~moves_on &
                                          -batch->sees_loss[i]);
        held = (int16_t)(held - is_held);
        crisp = (int16_t)(crisp - (is_held & is_crisp));
        one_way = (int16_t)(one_way - (is_crisp & is_unchanged & (moves_on ^ moved_here)));
        moved = (int16_t)(moved - (is_edge & is_moved));
        lost = (int16_t)(lost - is_lost);
        strays = (int16_t)(strays - (is_lost & mip_exceeds(contrast, 2 * least)));
    }
    counts->held += held;
    counts->crisp += crisp;
    counts->one_way += one_way;
    counts->moved += moved;
    counts->lost += lost;
    counts->strays += strays;
}

MIP_SHARED_INLINE bool mip_has_edge(const MipEdges *edges, uint8_t least)
{
    uint8_t sharpest = 0;
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_EDGE_BATCH; i++)
        sharpest = mip_greater_byte(sharpest, mip_byte_distance(edges->upper[i], edges->lower[i]));
    return sharpest > least;
}

MIP_SHARED_INLINE void mip_clear_edges(MipEdges *edges, int row)
{
    MIP_KEEP_LOOP
    for (int i = row * MIP_FOREGROUND_SIDE; i < (row + 1) * MIP_FOREGROUND_SIDE; i++)
        edges->upper[i] = edges->lower[i] = 0;
}

/* The batch from row `first` on, of luma or of the colours. */
MIP_SHARED_INLINE void mip_count_rows(const MipForegroundArgs *args, MipItem item, bool colours, int first,
                                      MipVector overlay, MipVector backdrop, MipEdgeCounts *counts)
{
    const MipVector shift = mip_subsampling(args->sampling, colours),
                    to_kept = mip_whole_pixels(mip_subsample_offset(overlay, shift)),
                    to_gone = mip_whole_pixels(mip_subsample_offset(backdrop, shift)),
                    to_come = mip_subtract(to_kept, to_gone);
    const MipRect active = args->pair.facts->active,
                  starts = {((active.left + MIP_PICTURE_RIM - 1) >> shift.x) + 1,
                            ((active.top + MIP_PICTURE_RIM - 1) >> shift.y) + 1,
                            ((active.right - MIP_PICTURE_RIM) >> shift.x) - MIP_FOREGROUND_SIDE -
                                MIP_EDGE_SPAN + 1,
                            ((active.bottom - MIP_PICTURE_RIM) >> shift.y) - MIP_EDGE_SPAN};
    const int side = 1 << mip_picture_shift(args->foreground.grid), width = side >> shift.x,
              height = side >> shift.y, rows = MIP_EDGE_ROWS >> colours,
              depth = colours ? args->sampling.depth : 8;
    const uint8_t least = (uint8_t)(MIP_EDGE_CONTRAST >> (colours && !args->sampling.rgb));
    MipEdgeBatch batch;
    MipVector places[MIP_RUN];
    MIP_FLATTEN
    for (int i = 0; i < MIP_RUN; i++) {
        const int row = first + i, within = row % rows, second_half = width > MIP_FOREGROUND_SIDE && row & 2;
        places[i] = mip_vector(item.x * width + second_half * MIP_FOREGROUND_SIDE,
                               item.y * height + (2 * within + (row & 1)) * height / (2 * rows));
        if (mip_contains(starts, places[i].x, places[i].y))
            mip_gather_edges(&batch.own, colours ? args->frames[0].planes[1 + row / rows] : args->luma[0],
                             depth, places[i], row);
        else
            mip_clear_edges(&batch.own, i);
    }
    if (!mip_has_edge(&batch.own, least))
        return;
    MIP_FLATTEN
    for (int i = 0; i < MIP_RUN; i++) {
        const int row = first + i;
        const MipSurface earlier = colours ? args->frames[0].planes[1 + row / rows] : args->luma[0],
                         later = colours ? args->frames[1].planes[1 + row / rows] : args->luma[1];
        const MipVector at = places[i], kept = mip_add(at, to_kept), gone = mip_add(at, to_gone),
                        come = mip_add(at, to_come);
        /* Where the backdrop enters or leaves the picture, one way must do for both. */
        const bool has_gone = mip_contains(starts, gone.x, gone.y),
                   has_come = mip_contains(starts, come.x, come.y);
        const bool counts_at_all = mip_contains(starts, at.x, at.y) && mip_contains(starts, kept.x, kept.y) &&
                                   (has_gone || has_come);
        MIP_KEEP_LOOP
        for (int j = i * MIP_FOREGROUND_SIDE; j < (i + 1) * MIP_FOREGROUND_SIDE; j++)
            batch.sees_loss[j] = has_gone;
        if (!counts_at_all) {
            mip_clear_edges(&batch.own, i);
            mip_clear_edges(&batch.kept, i);
            mip_clear_edges(&batch.gone, i);
            mip_clear_edges(&batch.come, i);
            continue;
        }
        mip_gather_edges(&batch.kept, later, depth, kept, row);
        mip_gather_edges(&batch.gone, has_gone ? later : earlier, depth, has_gone ? gone : come, row);
        mip_gather_edges(&batch.come, has_come ? earlier : later, depth, has_come ? come : gone, row);
    }
    mip_count_edges(&batch, least, counts);
}

MIP_SHARED MipEdgeCounts mip_count_block(const MipForegroundArgs *args, MipItem item, MipVector overlay,
                                         MipVector backdrop)
{
    MipEdgeCounts counts = {0, 0, 0, 0, 0, 0};
    MIP_SHARE (batch, item, 0, MIP_EDGE_ROWS / MIP_RUN) {
        mip_count_rows(args, item, false, batch * MIP_RUN, overlay, backdrop, &counts);
        if (args->finds_all_overlays && args->sampling.components >= 3)
            mip_count_rows(args, item, true, batch * MIP_RUN, overlay, backdrop, &counts);
    }
    const bool passes_a_letter = mip_distance(overlay, backdrop) >= MIP_LEAST_LETTER_PITCH;
    const MipEdgeCounts sums = {mip_team_sum(item, counts.held),
                                mip_team_sum(item, counts.crisp),
                                mip_team_sum(item, counts.one_way) * passes_a_letter,
                                mip_team_sum(item, counts.moved),
                                mip_team_sum(item, counts.lost),
                                mip_team_sum(item, counts.strays)};
    return sums;
}

/* Whether two motions differ enough for one to be drawn over the other. */
MIP_SHARED bool mip_are_apart(MipVector overlay, MipVector backdrop)
{
    return mip_distance(overlay, backdrop) >= MIP_LEAST_BACKDROP_SPEED;
}

/* Where the backdrop's motion is wrong some edges are held by chance, but more are lost than move. Of a large
 * picture only a quarter is counted, so crisp edges count more there: a pointer is no larger for it. */
MIP_SHARED int mip_evidence(MipEdgeCounts counts, int level, bool only_crisp)
{
    const int against = mip_max(counts.lost - counts.moved, 0) * MIP_LOST_EDGE_QUARTERS / 4;
    return mip_clamp((only_crisp ? counts.crisp : counts.held + counts.one_way) + level * counts.crisp -
                         against,
                     INT8_MIN, INT8_MAX);
}

/* The motion of most of the picture, taken mainly at its sides, which credits leave free. */
MIP_SHARED MipVector mip_camera_motion(const MipForegroundArgs *args)
{
    const MipRect active = args->pair.facts->active;
    MipVector nine[9];
    MIP_UNROLL
    for (int i = 0; i < 9; i++) {
        const MipVector place = mip_vector(active.left + (active.right - active.left) * (1 + 3 * (i % 3)) / 8,
                                           active.top + (active.bottom - active.top) * (1 + 2 * (i / 3)) / 6);
        nine[i] = mip_vector_of(mip_motion_at(args->motion, 0, place));
    }
    return mip_median_of_nine(nine);
}

/* Whether a block's vector is further from a motion than the search errs: half a pixel of its level. */
MIP_SHARED bool mip_departs(const MipForegroundArgs *args, MipVector found, MipVector motion)
{
    return mip_distance(found, motion) > MIP_PIXEL / 2 << args->motion.grid.level;
}

/* Text runs across, and a pan along it hides the evidence of many a letter. So a block is judged with those
 * around it, which are numbered in rows. */
enum { MIP_VICINITY_COLUMNS = 7, MIP_VICINITY = 3 * MIP_VICINITY_COLUMNS };

MIP_SHARED MipVector mip_in_vicinity(MipVector block, int i)
{
    return mip_vector(block.x + i % MIP_VICINITY_COLUMNS - MIP_VICINITY_COLUMNS / 2,
                      block.y + i / MIP_VICINITY_COLUMNS - 1);
}

MIP_SHARED int mip_evidence_around(const MipOverlayNote *notes, MipGrid grid, MipItem item, MipVector block,
                                   bool scrolling)
{
    int sum = 0;
    MIP_SHARE (i, item, 0, MIP_VICINITY) {
        const MipVector at = mip_in_vicinity(block, i);
        if (at.x < 0 || at.x >= grid.columns || at.y < 0 || at.y >= grid.rows)
            continue;
        const MipOverlayNote *note = &notes[at.y * grid.columns + at.x];
        sum += scrolling ? note->scrolling : note->still;
    }
    return mip_team_sum(item, sum);
}

#endif

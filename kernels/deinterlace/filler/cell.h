/* A cell is two missing samples side by side. The network sees evidence around it and answers with the
 * weights of a filter. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_CELL_H
#define MIP_KERNELS_DEINTERLACE_FILLER_CELL_H

#include "kernels/deinterlace/filler/tracks.h"

enum {
    MIP_FILL_CELL = 2,
    MIP_SPAN_CELLS = MIP_FILL_SPAN / MIP_FILL_CELL,
    MIP_SPAN_GROUP = MIP_SPAN_CELLS * MIP_GROUP, /* bytes from a cell's group of channels to its next */
    MIP_FILL_LAYERS = 3,
};

/* The sizes of the networks, in groups of channels. tools/training/field_lab.py has the same, and
 * mip_filtered() names each group of taps. */
enum {
    MIP_FAST_EVIDENCE = 2,
    MIP_FAST_HIDDEN = 2,
    MIP_FAST_TAPS = 1,
    MIP_BEST_EVIDENCE = 6,
    MIP_BEST_HIDDEN = 4,
    MIP_BEST_TAPS = 3,
};

/* The groups of channels before each layer and after the last. */
MIP_SHARED int mip_fill_groups(bool best, int layer)
{
    if (best)
        return layer == 0 ? MIP_BEST_EVIDENCE : layer < MIP_FILL_LAYERS ? MIP_BEST_HIDDEN : MIP_BEST_TAPS;
    return layer == 0 ? MIP_FAST_EVIDENCE : layer < MIP_FILL_LAYERS ? MIP_FAST_HIDDEN : MIP_FAST_TAPS;
}

/* What is seen around a cell: the field's own sheet, the others along the motion, and the others in place. */
enum {
    MIP_OWN,
    MIP_WARPED,
    MIP_UNMOVED = MIP_WARPED + MIP_OTHER_FIELDS,
    MIP_VIEWS = MIP_UNMOVED + MIP_OTHER_FIELDS
};

/* For the cells of one block. */
typedef struct MipViews {
    const uint8_t *sheets[MIP_VIEWS]; /* the own one stands in for those that are barred */
    MipSheetPlane plane;
    const MipTrack *track;
    uint32_t barred; /* a bit for each view */
} MipViews;

MIP_SHARED MipViews mip_views_at(const MipFillScene *scene, int component, int x, int y)
{
    MipViews views;
    views.plane = scene->layout.planes[component];
    views.track = mip_track(scene, component, x >> MIP_TRACK_SHIFT, y >> MIP_TRACK_SHIFT);
    const uint32_t barred = views.track->barred;
    views.barred = barred << MIP_WARPED | barred << MIP_UNMOVED;
    views.sheets[MIP_OWN] = scene->own;
    MIP_FLATTEN
    for (int other = 0; other < MIP_OTHER_FIELDS; other++) {
        views.sheets[MIP_WARPED + other] = barred >> other & 1 ? scene->own : scene->warped[other];
        views.sheets[MIP_UNMOVED + other] = barred >> other & 1 ? scene->own : scene->bobbed[other];
    }
    return views;
}

/* The line of a sheet around the cell at `index`, so many rows down. */
MIP_SHARED MipLine mip_sheet_line(const uint8_t *sheet, MipSheetPlane plane, int index, int down)
{
    return mip_line_at(sheet + plane.bytes + (index - 3) + (ptrdiff_t)down * plane.stride);
}

#endif

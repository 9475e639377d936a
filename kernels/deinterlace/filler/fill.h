/* What both backends share of the last two passes. An item of either is a span of MIP_FILL_SPAN samples: of a
 * row of tiles for warping, and of a pair of rows for filling. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_FILL_H
#define MIP_KERNELS_DEINTERLACE_FILLER_FILL_H

#include "kernels/deinterlace/filler/evidence.h"
#include "kernels/deinterlace/filler/still.h"
#include "kernels/deinterlace/filler/taps.h"

enum { MIP_SPAN_TILES = MIP_FILL_SPAN / MIP_TRACK_SIDE };

typedef struct MipFillArgs {
    MipFillScene scene;
    MipNetworkLayer layers[MIP_FILL_LAYERS];
    MipPictureView picture;
    const struct MipFillerDsp *dsp; /* for the CPU */
} MipFillArgs;

/* Whether an item of warping has work. z counts the other fields within the components. */
MIP_SHARED bool mip_span_is_warped(const MipFillScene *scene, MipItem item)
{
    const MipVector count = mip_track_count(scene->layout.planes[item.z / scene->reach]);
    return scene->bobbed[item.z % scene->reach] && item.x * MIP_SPAN_TILES <= count.x && item.y <= count.y;
}

/* Copies the item's row of the field. Returns the missing row, or -1 if it has none. */
MIP_SHARED_INLINE int mip_keep_own_row(const MipFillArgs *args, MipItem item, bool deep)
{
    const MipSheetPlane plane = args->scene.layout.planes[item.z];
    const int y = 2 * item.y + args->scene.parity, first = item.x * MIP_FILL_SPAN;
    MIP_SHARE (x, item, first, y < plane.height ? mip_min(first + MIP_FILL_SPAN, plane.width) : 0)
        mip_put_sample(&args->picture, deep ? 16 : 8, item.z, x, y,
                       mip_sheet_sample(args->scene.own, plane, deep, mip_sheet_index(plane, x, y)));
    return (y ^ 1) < plane.height && first < plane.width ? y ^ 1 : -1;
}

/* Writes the cell from `at` on. */
MIP_SHARED_INLINE void mip_fill_cell(const MipFillArgs *args, const MipViews *views, int component,
                                     MipVector at, bool best, bool deep, bool stirs,
                                     const uint8_t *still_side, const uint8_t *weights)
{
    const int index = mip_sheet_index(views->plane, at.x, at.y);
    int values[MIP_FILL_CELL];
    MIP_FLATTEN
    for (int i = 0; i < MIP_FILL_CELL; i++) {
        if (stirs && !still_side) {
            const MipSampleRange range =
                mip_trusted_range(views, index + i, args->scene.layout.sampling.depth, deep);
            values[i] = mip_clamp(mip_filtered(views, index + i, best, deep, weights), range.low, range.high);
        } else {
            values[i] = mip_still_sample(&args->scene, still_side, views->plane, deep, index + i);
        }
    }
    MIP_FLATTEN
    for (int i = 0; i < MIP_FILL_CELL; i++) {
        if (at.x + i < views->plane.width)
            mip_put_sample(&args->picture, deep ? 16 : 8, component, at.x + i, at.y, values[i]);
    }
}

#endif

/* The order of passes, the same for every backend. Pairs are analysed on the side stream and drawn on
 * the compute stream; the caller orders the two. */
#ifndef MIP_INTERPOLATE_SCHEDULE_H
#define MIP_INTERPOLATE_SCHEDULE_H

#include "interpolate/backend.h"
#include "interpolate/store.h"

typedef struct MipPipeline {
    MipPlan plan;
    MipStore store;
    MipBackend *backend;
} MipPipeline;

/* The items of a pass over the pixels of a plane, or over the blocks of a grid. */
static inline __attribute__((unused)) MipExtent mip_pixel_extent(MipSurface plane, int count)
{
    return (MipExtent){mip_ceil_div(plane.width, MIP_STRETCH), plane.height, count};
}

static inline __attribute__((unused)) MipExtent mip_block_extent(MipGrid grid, int count)
{
    return (MipExtent){grid.columns, grid.rows, count};
}

/* schedule_analysis.c */

/* What a stored frame needs before it is part of a pair: luma, pyramid and facts. */
void mip_schedule_frame(const MipPipeline *pipeline, int slot, MipStream stream);

/* Leaves the result in the store's `change`. */
void mip_schedule_comparison(const MipPipeline *pipeline, int earlier, int later);

void mip_schedule_pair(const MipPipeline *pipeline, MipPair pair);

/* schedule_drawing.c. Views are the caller's picture where the backend can reach it. */

void mip_schedule_import(const MipPipeline *pipeline, int slot, const MipRegion *view);
void mip_schedule_copy(const MipPipeline *pipeline, int slot, const MipRegion *view);
void mip_schedule_draw(const MipPipeline *pipeline, const MipDraw *draw, const MipRegion *view);

#endif

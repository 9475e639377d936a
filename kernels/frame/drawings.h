/* Finding figures that are drawn on twos or threes, while the picture behind them moves on every frame. The
 * sharp edges of such a drawing appear in one frame, stay exactly in place, and are gone at once. */
#ifndef MIP_KERNELS_FRAME_DRAWINGS_H
#define MIP_KERNELS_FRAME_DRAWINGS_H

#include "kernels/frame/frame.h"
#include "kernels/frame/tuning.h"

/* In how many rows of tiles a frame is the first to show a drawing, and the last. */
typedef struct MipDrawingRows {
    uint64_t arriving, leaving;
} MipDrawingRows;

typedef struct MipDrawingsArgs {
    MipSurface before, frame, after; /* luma, laid out alike */
    MipDrawingRows *result;          /* zero beforehand */
} MipDrawingsArgs;

MIP_SHARED int mip_edge_change(const uint8_t *frame, const uint8_t *other, int one_end, int other_end)
{
    return mip_max(mip_abs(frame[one_end] - other[one_end]), mip_abs(frame[other_end] - other[other_end]));
}

/* A moving texture has such edges too, by chance, but about as many that arrive as leave. */
MIP_SHARED bool mip_outnumbers(int edges, int others)
{
    return edges >= MIP_DRAWING_LEAD_TIMES * others + MIP_LEAST_DRAWING_EDGES;
}

/* An edge lies between two samples that are two apart on a diagonal. An item is a row of tiles. */
MIP_SHARED void mip_pass_find_drawings(const MipDrawingsArgs *args, MipItem item)
{
    const int width = args->frame.width - 2, stride = args->frame.stride,
              top = item.y * MIP_DRAWING_TILE_HEIGHT;
    int arrives = 0, leaves = 0;
    MIP_SHARE (tile, item, 0, mip_ceil_div(mip_max(width, 0), MIP_DRAWING_TILE_WIDTH)) {
        const int left = tile * MIP_DRAWING_TILE_WIDTH, right = mip_min(left + MIP_DRAWING_TILE_WIDTH, width);
        int arriving = 0, leaving = 0;
        for (int y = top; y < mip_min(top + MIP_DRAWING_TILE_HEIGHT, args->frame.height - 2); y++) {
            const uint8_t *before = mip_surface_row(args->before, y),
                          *frame = mip_surface_row(args->frame, y), *after = mip_surface_row(args->after, y);
            for (int slant = 0; slant <= 2; slant += 2) {
                for (int x = left; x < right; x++) {
                    const int upper = x + slant, lower = x + 2 - slant + 2 * stride;
                    const int is_edge = mip_abs(frame[upper] - frame[lower]) > MIP_DRAWN_CONTRAST;
                    const int earlier = mip_edge_change(frame, before, upper, lower),
                              later = mip_edge_change(frame, after, upper, lower);
                    arriving += is_edge & (earlier > MIP_DRAWN_CONTRAST / 2) & (later <= MIP_DRAWN_NOISE);
                    leaving += is_edge & (later > MIP_DRAWN_CONTRAST / 2) & (earlier <= MIP_DRAWN_NOISE);
                }
            }
        }
        arrives |= mip_outnumbers(arriving, leaving);
        leaves |= mip_outnumbers(leaving, arriving);
    }
    arrives = mip_team_max(item, arrives);
    leaves = mip_team_max(item, leaves);
    if (item.lane == 0) {
        mip_atomic_add(&args->result->arriving, (uint64_t)arrives);
        mip_atomic_add(&args->result->leaving, (uint64_t)leaves);
    }
}

/* Of `all` rows of tiles, for those of one kind and those of the other. */
MIP_SHARED bool mip_is_figure(uint64_t rows, uint64_t other_rows, int all)
{
    return rows * MIP_FIGURES_A_HEIGHT >= (uint64_t)all && rows >= MIP_FIGURE_LEAD_TIMES * other_rows;
}

#endif

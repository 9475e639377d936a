/* Cells: the squares of 4x4 pixels, on a level of the pyramid, in which the flow is found. */
#ifndef MIP_KERNELS_FLOW_CELLS_H
#define MIP_KERNELS_FLOW_CELLS_H

#include "kernels/flow/tuning.h"
#include "kernels/motion/field.h"

enum {
    MIP_FLOW_BITS = 10, /* vectors are in 1/1024 pixel of their level */
    MIP_FLOW_PIXEL = 1 << MIP_FLOW_BITS,
    MIP_FLOW_LIMIT = 1 << 22, /* of a component; two levels finer it still is a float exactly */
    MIP_FLOW_CELL_SHIFT = 2,
    MIP_FLOW_CELL = 1 << MIP_FLOW_CELL_SHIFT,
    MIP_FLOW_TILE_SHIFT = 2, /* log2 of the side, in cells, of a square with one slope */
    MIP_PRECISION_ONE = 512, /* where a pixel's gradient is as strong as its noise */
    MIP_MISFIT_COST = 8,     /* cost units in one of a misfit */
};

typedef struct __attribute__((aligned(16))) MipFlowCell {
    int32_t x, y; /* into the other picture */
    /* The precision: how firmly the pictures hold the vector, each way. Along an edge they do not.
     * xx and yy are always rounded up and xy towards zero, so that the determinant is never negative. */
    uint16_t xx, yy;
    int16_t xy;
    uint8_t luma;   /* the mean */
    uint8_t misfit; /* what its match costs */
} MipFlowCell;

/* Direction 0 has the cells of the earlier picture, direction 1 those of the later one. */
typedef struct MipFlowCells {
    MipFlowCell *cells;
    int level, columns, rows;
} MipFlowCells;

/* How the vector changes from a cell to the next, on whatever level. */
typedef struct __attribute__((aligned(8))) MipSlope {
    int16_t along[2][2]; /* across, then down; x, then y */
} MipSlope;

typedef struct MipSlopes {
    MipSlope *tiles;
    int level, columns, rows;
} MipSlopes;

/* Coordinates clamp at the edges. */
MIP_SHARED int mip_cell_index(MipFlowCells field, int direction, int column, int row)
{
    return (direction * field.rows + mip_clamp(row, 0, field.rows - 1)) * field.columns +
           mip_clamp(column, 0, field.columns - 1);
}

MIP_SHARED MipFlowCell mip_flow_cell(MipFlowCells field, int direction, int column, int row)
{
    return field.cells[mip_cell_index(field, direction, column, row)];
}

MIP_SHARED bool mip_has_cell(MipFlowCells field, int column, int row)
{
    return ((unsigned)column < (unsigned)field.columns) & ((unsigned)row < (unsigned)field.rows);
}

MIP_SHARED MipVector mip_cell_vector(MipFlowCell cell)
{
    return mip_vector(cell.x, cell.y);
}

MIP_SHARED int mip_precision(MipFlowCell cell)
{
    return cell.xx + cell.yy;
}

/* It can be inverted even where nothing is known. */
MIP_SHARED MipFlowCell mip_with_least_precision(MipFlowCell cell)
{
    cell.xx++;
    cell.yy++;
    return cell;
}

MIP_SHARED void mip_store_cell(MipFlowCells field, MipItem item, MipFlowCell cell, MipVector v)
{
    v = mip_limit(v, MIP_FLOW_LIMIT);
    cell.x = v.x;
    cell.y = v.y;
    field.cells[(item.z * field.rows + item.y) * field.columns + item.x] = cell;
}

/* The cell of the other picture in which the item's centre lands. */
MIP_SHARED MipFlowCell mip_landing(MipFlowCells field, MipItem item, MipVector v)
{
    const int bits = MIP_FLOW_BITS + MIP_FLOW_CELL_SHIFT;
    return mip_flow_cell(field, !item.z, item.x + mip_round_shift(v.x, bits),
                         item.y + mip_round_shift(v.y, bits));
}

/* By how much the way there and back misses. */
MIP_SHARED int mip_round_trip(MipVector v, MipFlowCell landing)
{
    return mip_length(mip_add(v, mip_cell_vector(landing)));
}

/* For an item that is a cell of `level`. */
MIP_SHARED MipSlope mip_slope_at(MipSlopes slopes, int level, MipItem item)
{
    const int shift = MIP_FLOW_TILE_SHIFT + slopes.level - level;
    return slopes.tiles[(item.z * slopes.rows + (item.y >> shift)) * slopes.columns + (item.x >> shift)];
}

/* How the vector changes over so many cells. */
MIP_SHARED MipVector mip_rise(MipSlope slope, MipVector cells)
{
    return mip_vector(slope.along[0][0] * cells.x + slope.along[1][0] * cells.y,
                      slope.along[0][1] * cells.x + slope.along[1][1] * cells.y);
}

/* The solution of [xx xy; xy yy] s = force, for a positive determinant. */
MIP_SHARED MipVector mip_solve(int64_t xx, int64_t xy, int64_t yy, int64_t force_x, int64_t force_y)
{
    const int64_t determinant = xx * yy - xy * xy;
    return mip_vector((int)mip_round_divide(yy * force_x - xy * force_y, determinant),
                      (int)mip_round_divide(xx * force_y - xy * force_x, determinant));
}

#endif

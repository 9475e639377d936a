/* What all operations of the block search share: macroblocks, their blocks and 4x4 cells, and slots. */
#ifndef MIP_KERNELS_SEARCH_AREA_H
#define MIP_KERNELS_SEARCH_AREA_H

#include "kernels/common/geometry.h"

enum {
    MIP_MACROBLOCK = 16,
    MIP_SEARCH_CELL = 4,
    MIP_SEARCH_CELLS = 16, /* of a macroblock, in raster order */
    MIP_SEARCH_SLOTS = 8,
    MIP_NO_DISTORTION = 65535,
    MIP_SEARCH_THREADS = MIP_SEARCH_SLOTS * MIP_SEARCH_CELLS,
};

typedef struct MipSearchVector {
    int16_t x, y;
} MipSearchVector;

/* 8-bit samples, one every `step` bytes. */
typedef struct MipSearchSamples {
    MipPlane plane;
    int width, height, step;
} MipSearchSamples;

/* A region of the source picture. */
typedef struct MipSearchArea {
    MipSearchSamples source;
    int x, y;          /* its corner, in pixels */
    int columns, rows; /* of macroblocks */
    int metric;
} MipSearchArea;

typedef struct MipMacroblock {
    int column, row, number;
    int x, y; /* its corner in the picture */
} MipMacroblock;

/* How many of each macroblock's slots are in use. */
typedef struct MipSearchSlotCount {
    const int16_t *each; /* every second element; NULL if `all` holds */
    int all;
} MipSearchSlotCount;

MIP_SHARED MipMacroblock mip_macroblock(const MipSearchArea *area, int column, int row)
{
    const MipMacroblock macroblock = {column, row, row * area->columns + column,
                                      area->x + column * MIP_MACROBLOCK, area->y + row * MIP_MACROBLOCK};
    return macroblock;
}

MIP_SHARED int mip_search_slots_in_use(MipSearchSlotCount count, int macroblock)
{
    return count.each ? mip_clamp(count.each[2 * macroblock], 0, MIP_SEARCH_SLOTS) : count.all;
}

MIP_SHARED uint8_t mip_clamped_sample(const MipSearchSamples *samples, int x, int y)
{
    const uint8_t *row = mip_row(samples->plane, mip_clamp(y, 0, samples->height - 1));
    return row[mip_clamp(x, 0, samples->width - 1) * samples->step];
}

/* For a block size of 16, 8 or 4: log2 of the blocks along a macroblock's side, and their number in all. */
MIP_SHARED int mip_search_block_split(int block_size)
{
    return 2 - (block_size >> 3);
}

MIP_SHARED int mip_search_block_count(int block_size)
{
    return 1 << 2 * mip_search_block_split(block_size);
}

/* A block's corner within its macroblock. Cells are blocks of size 4. */
MIP_SHARED int mip_search_block_x(int block, int block_size)
{
    return block * block_size & (MIP_MACROBLOCK - 1);
}

MIP_SHARED int mip_search_block_y(int block, int block_size)
{
    return (block >> mip_search_block_split(block_size)) * block_size;
}

MIP_SHARED int mip_search_block_of_cell(int cell, int block_size)
{
    const int split = mip_search_block_split(block_size);
    return (cell >> (4 - split) << split) + ((cell & 3) >> (2 - split));
}

MIP_SHARED uint16_t mip_stored_distortion(uint32_t distortion)
{
    return (uint16_t)(distortion < (uint32_t)MIP_NO_DISTORTION ? distortion : (uint32_t)MIP_NO_DISTORTION);
}

#endif

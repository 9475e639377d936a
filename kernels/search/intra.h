/* Intra search: H.264's predictions, made from source pixels.
 *
 * A block's neighbours are seen as one line that runs up its left side and along its top: place 0 is the
 * corner, 1, 2 ... the row above, and -1, -2 ... the column to the left. */
#ifndef MIP_KERNELS_SEARCH_INTRA_H
#define MIP_KERNELS_SEARCH_INTRA_H

#include "kernels/search/area.h"

enum {
    MIP_INTRA_VERTICAL,
    MIP_INTRA_HORIZONTAL,
    MIP_INTRA_DC,
    MIP_INTRA_DOWN_LEFT,
    MIP_INTRA_DOWN_RIGHT,
    MIP_INTRA_VERTICAL_RIGHT,
    MIP_INTRA_HORIZONTAL_DOWN,
    MIP_INTRA_VERTICAL_LEFT,
    MIP_INTRA_HORIZONTAL_UP,
    MIP_INTRA_MODES,
    /* The 16x16 block and chroma have the first three modes and this one, which needs both sides too. */
    MIP_INTRA_PLANE = MIP_INTRA_DOWN_RIGHT,
    MIP_INTRA_LARGE_MODES = 4,
    MIP_INTRA_NO_MODE = 255,
};

/* The blocks of a macroblock, in the order of the results. */
enum {
    MIP_INTRA_FIRST_8 = 1,
    MIP_INTRA_FIRST_4 = 5,
    MIP_INTRA_CHROMA = 21,
    MIP_INTRA_BLOCKS = 22,
    MIP_INTRA_SUMS = 4,
};

enum {
    MIP_CHROMA_BLOCK = 8,
    MIP_INTRA_TILE_ROWS = 1 + MIP_MACROBLOCK,
    MIP_INTRA_TILE_COLUMNS = 1 + MIP_MACROBLOCK + 8, /* the top right of an 8x8 block included */
    MIP_INTRA_THREADS = 160,                         /* whole warps for 9 modes of 16 cells */
};

/* A small block's palette holds every value that its modes predict. First its line, for places -13..18;
 * then the mean of each place and the next; then each place filtered by (1, 2, 1); last the DC value. */
enum {
    MIP_PALETTE_LINE = 32,
    MIP_PALETTE_PLAIN = 13,
    MIP_PALETTE_MEAN = MIP_PALETTE_PLAIN + MIP_PALETTE_LINE,
    MIP_PALETTE_FILTERED = MIP_PALETTE_MEAN + MIP_PALETTE_LINE,
    MIP_PALETTE_DC = 3 * MIP_PALETTE_LINE,
    MIP_PALETTE_SIZE = MIP_PALETTE_DC + 4,
};

/* The distortion above the mode's number: the least one wins. */
typedef uint32_t MipIntraRank;
#define MIP_INTRA_RANK_NONE UINT32_MAX

typedef struct MipIntraArgs {
    MipSearchArea area;
    MipSearchSamples chroma[2];
    bool with_chroma;
    uint8_t *modes; /* each output may be NULL */
    uint16_t *distortions;
} MipIntraArgs;

/* One plane of a macroblock with its neighbours: [1][1] is its first pixel. */
typedef struct MipIntraTile {
    uint8_t samples[MIP_INTRA_TILE_ROWS][MIP_INTRA_TILE_COLUMNS];
} MipIntraTile;

typedef struct MipIntraBlock {
    int x, y, size; /* within the macroblock */
    bool left, top, top_right;
} MipIntraBlock;

/* What the modes of a 16x16 or chroma block need besides its line. */
typedef struct MipLargeModel {
    int base, slope_x, slope_y; /* the plane at pixel (0, 0), in 32nds */
    uint8_t dc[2][2];           /* of each quarter */
} MipLargeModel;

MIP_SHARED MipIntraBlock mip_intra_block(MipMacroblock macroblock, int size, int index)
{
    const int x = mip_search_block_x(index, size), y = mip_search_block_y(index, size);
    const bool top = y > 0 || macroblock.y > 0, last = x + size == MIP_MACROBLOCK;
    /* Below the first row, the top right is missing where H.264 would code it later. Beyond the picture it
     * is missing too, but clamping has already repeated the last top pixel there. */
    const bool top_right = y > 0 ? !last && !(x & y & size) : top;
    const MipIntraBlock block = {x, y, size, x > 0 || macroblock.x > 0, top, top_right};
    return block;
}

MIP_SHARED MipIntraBlock mip_intra_chroma_block(MipMacroblock macroblock)
{
    const MipIntraBlock block = {0, 0, MIP_CHROMA_BLOCK, macroblock.x > 0, macroblock.y > 0, false};
    return block;
}

MIP_SHARED bool mip_intra_mode_possible(MipIntraBlock block, int mode)
{
    switch (mode) {
    case MIP_INTRA_DC:
        return true;
    case MIP_INTRA_VERTICAL:
    case MIP_INTRA_DOWN_LEFT:
    case MIP_INTRA_VERTICAL_LEFT:
        return block.top;
    case MIP_INTRA_HORIZONTAL:
    case MIP_INTRA_HORIZONTAL_UP:
        return block.left;
    default:
        return block.left && block.top;
    }
}

/* The line at `place`, its last existing values repeating. Meaningless if the block has neither side. */
MIP_SHARED int mip_intra_line(const MipIntraTile *tile, MipIntraBlock block, int place)
{
    const int last = block.top_right ? 2 * block.size : block.top ? block.size : -1;
    place = mip_clamp(place, block.left ? -block.size : 1, last);
    return tile->samples[block.y + mip_max(-place, 0)][block.x + mip_max(place, 0)];
}

MIP_SHARED uint8_t mip_intra_filter(int before, int middle, int after)
{
    return (uint8_t)((before + 2 * middle + after + 2) >> 2);
}

/* The mean of 4, 8 or 16 values from each side that is used. */
MIP_SHARED uint8_t mip_intra_dc(int top_sum, bool top, int left_sum, bool left, int size)
{
    const int count = size * (top + left);
    return (uint8_t)(count ? ((top ? top_sum : 0) + (left ? left_sum : 0) + count / 2) / count : 128);
}

/* Entry `index` of the palette's line. An 8x8 block's is smoothed. */
MIP_SHARED uint8_t mip_palette_line(const MipIntraTile *tile, MipIntraBlock block, int index)
{
    const int place =
        mip_clamp(index - MIP_PALETTE_PLAIN, block.left ? -block.size : 1, block.top ? 2 * block.size : -1);
    const int value = mip_intra_line(tile, block, place);
    if (block.size == MIP_SEARCH_CELL)
        return (uint8_t)value;
    return mip_intra_filter(mip_intra_line(tile, block, place - 1), value,
                            mip_intra_line(tile, block, place + 1));
}

/* Once the line is there: the two values derived from its entry `index`, 1..30. */
MIP_SHARED void mip_palette_derive(uint8_t *palette, int index)
{
    palette[MIP_PALETTE_LINE + index] = (uint8_t)((palette[index] + palette[index + 1] + 1) >> 1);
    palette[2 * MIP_PALETTE_LINE + index] =
        mip_intra_filter(palette[index - 1], palette[index], palette[index + 1]);
}

MIP_SHARED void mip_palette_derive_dc(uint8_t *palette, MipIntraBlock block)
{
    int top = 0, left = 0;
    for (int i = 1; i <= block.size; i++) {
        top += palette[MIP_PALETTE_PLAIN + i];
        left += palette[MIP_PALETTE_PLAIN - i];
    }
    palette[MIP_PALETTE_DC] = mip_intra_dc(top, block.top, left, block.left, block.size);
}

/* Which entry of the palette predicts pixel (x, y) of a 4x4 or 8x8 block. */
MIP_SHARED int mip_palette_entry(int mode, int x, int y)
{
    switch (mode) {
    case MIP_INTRA_VERTICAL:
        return MIP_PALETTE_PLAIN + 1 + x;
    case MIP_INTRA_HORIZONTAL:
        return MIP_PALETTE_PLAIN - 1 - y;
    case MIP_INTRA_DOWN_LEFT:
        return MIP_PALETTE_FILTERED + x + y + 2;
    case MIP_INTRA_DOWN_RIGHT:
        return MIP_PALETTE_FILTERED + x - y;
    case MIP_INTRA_VERTICAL_RIGHT:
        if (2 * x < y)
            return MIP_PALETTE_FILTERED + 2 * x - y + 1;
        return (y & 1 ? MIP_PALETTE_FILTERED : MIP_PALETTE_MEAN) + x - (y >> 1);
    case MIP_INTRA_HORIZONTAL_DOWN:
        if (2 * y < x)
            return MIP_PALETTE_FILTERED + x - 2 * y - 1;
        return (x & 1 ? MIP_PALETTE_FILTERED : MIP_PALETTE_MEAN - 1) - y + (x >> 1);
    case MIP_INTRA_VERTICAL_LEFT:
        return (y & 1 ? MIP_PALETTE_FILTERED + 2 : MIP_PALETTE_MEAN + 1) + x + (y >> 1);
    case MIP_INTRA_HORIZONTAL_UP:
        return (x & 1 ? MIP_PALETTE_FILTERED : MIP_PALETTE_MEAN) - y - (x >> 1) - 2;
    default:
        return MIP_PALETTE_DC;
    }
}

MIP_SHARED uint8_t mip_large_dc(const MipIntraTile *tile, MipIntraBlock block, int column, int row)
{
    const bool chroma = block.size == MIP_CHROMA_BLOCK;
    const int size = chroma ? (int)MIP_SEARCH_CELL : block.size;
    int top = 0, left = 0;
    for (int i = 1; i <= size; i++) {
        top += tile->samples[0][(chroma ? column * size : 0) + i];
        left += tile->samples[(chroma ? row * size : 0) + i][0];
    }
    /* The chroma quarters off the diagonal prefer the side that they touch. */
    return mip_intra_dc(top, block.top && !(chroma && row > column && block.left), left,
                        block.left && !(chroma && column > row && block.top), size);
}

MIP_SHARED MipLargeModel mip_large_model(const MipIntraTile *tile, MipIntraBlock block)
{
    const int half = block.size / 2, gain = block.size == MIP_CHROMA_BLOCK ? 34 : 5;
    int across = 0, down = 0;
    for (int i = 1; i <= half; i++) {
        across += i * (tile->samples[0][half + i] - tile->samples[0][half - i]);
        down += i * (tile->samples[half + i][0] - tile->samples[half - i][0]);
    }
    MipLargeModel model;
    model.slope_x = (gain * across + 32) >> 6;
    model.slope_y = (gain * down + 32) >> 6;
    model.base = 16 * (tile->samples[0][block.size] + tile->samples[block.size][0]) + 16 -
                 (half - 1) * (model.slope_x + model.slope_y);
    MIP_UNROLL
    for (int quarter = 0; quarter < 4; quarter++)
        model.dc[quarter >> 1][quarter & 1] = mip_large_dc(tile, block, quarter & 1, quarter >> 1);
    return model;
}

/* The mode with the number `choice`, 0..3, in a bitstream. */
MIP_SHARED int mip_large_mode(int choice, bool chroma)
{
    return choice == 3 ? (int)MIP_INTRA_PLANE : chroma ? MIP_INTRA_DC - choice : choice;
}

MIP_SHARED uint8_t mip_large_sample(const MipIntraTile *tile, const MipLargeModel *model, int mode, int x,
                                    int y)
{
    if (mode == MIP_INTRA_VERTICAL)
        return tile->samples[0][1 + x];
    if (mode == MIP_INTRA_HORIZONTAL)
        return tile->samples[1 + y][0];
    if (mode == MIP_INTRA_DC)
        return model
            ->dc[y >= MIP_SEARCH_CELL][x >= MIP_SEARCH_CELL]; /* the quarters of a luma block are alike */
    return (uint8_t)mip_clamp((model->base + model->slope_x * x + model->slope_y * y) >> 5, 0, 255);
}

MIP_SHARED MipIntraRank mip_intra_rank(uint32_t distortion, int mode)
{
    return distortion << 8 | (uint32_t)mode;
}

/* MIP_INTRA_RANK_NONE reads as MIP_INTRA_NO_MODE with a saturated distortion. */
MIP_SHARED void mip_store_intra_mode(const MipIntraArgs *args, int macroblock, const MipIntraRank *best,
                                     int block)
{
    if (args->modes)
        args->modes[MIP_INTRA_BLOCKS * macroblock + block] = (uint8_t)best[block];
}

MIP_TABLE uint8_t mip_intra_sum_starts[MIP_INTRA_SUMS + 1] = {0, MIP_INTRA_FIRST_8, MIP_INTRA_FIRST_4,
                                                              MIP_INTRA_CHROMA, MIP_INTRA_BLOCKS};

MIP_SHARED void mip_store_intra_sum(const MipIntraArgs *args, int macroblock, const MipIntraRank *best,
                                    int index)
{
    uint32_t sum = 0;
    for (int block = mip_intra_sum_starts[index]; block < mip_intra_sum_starts[index + 1]; block++)
        sum += best[block] >> 8;
    if (args->distortions)
        args->distortions[MIP_INTRA_SUMS * macroblock + index] = mip_stored_distortion(sum);
}

#endif

#ifndef MIP_KERNELS_SEARCH_INTRA_CUH
#define MIP_KERNELS_SEARCH_INTRA_CUH

#include "kernels/search/cell.cuh"
#include "kernels/search/intra.h"

constexpr int SMALL_BLOCKS = MIP_INTRA_CHROMA - MIP_INTRA_FIRST_8;

struct IntraScratch {
    MipIntraTile tiles[3];
    MipLargeModel models[3];
    uint8_t palettes[SMALL_BLOCKS][MIP_PALETTE_SIZE];
    MipIntraRank best[MIP_INTRA_BLOCKS];
};

MIP_SHARED void load_intra_tile(const MipSearchSamples &samples, int x, int y, int rows, MipIntraTile &tile)
{
    for (int i = threadIdx.x; i < rows * MIP_INTRA_TILE_COLUMNS; i += MIP_INTRA_THREADS) {
        const int row = i / MIP_INTRA_TILE_COLUMNS, column = i % MIP_INTRA_TILE_COLUMNS;
        tile.samples[row][column] = mip_clamped_sample(&samples, x + column - 1, y + row - 1);
    }
}

/* The 8x8 blocks, then the 4x4 ones. */
MIP_SHARED MipIntraBlock small_block(MipMacroblock macroblock, int index)
{
    return index < 4 ? mip_intra_block(macroblock, 8, index) : mip_intra_block(macroblock, 4, index - 4);
}

/* A warp makes one palette at a time, a lane each entry of its line. */
MIP_SHARED void make_palettes(MipMacroblock macroblock, IntraScratch &scratch)
{
    static_assert(MIP_PALETTE_LINE == MIP_WARP, "a lane for each entry");
    const int lane = threadIdx.x % MIP_WARP;
    for (int i = threadIdx.x / MIP_WARP; i < SMALL_BLOCKS; i += MIP_INTRA_THREADS / MIP_WARP) {
        scratch.palettes[i][lane] = mip_palette_line(&scratch.tiles[0], small_block(macroblock, i), lane);
        __syncwarp();
        if (lane > 0 && lane < MIP_PALETTE_LINE - 1)
            mip_palette_derive(scratch.palettes[i], lane);
    }
}

/* What is left for single threads, in different warps so that they run side by side. */
MIP_SHARED void make_models(const MipIntraArgs &args, MipMacroblock macroblock, IntraScratch &scratch)
{
    const int thread = threadIdx.x, plane = thread - MIP_WARP;
    if (thread < SMALL_BLOCKS)
        mip_palette_derive_dc(scratch.palettes[thread], small_block(macroblock, thread));
    if (thread == 2 * MIP_WARP)
        scratch.models[0] =
            mip_large_model(&scratch.tiles[0], mip_intra_block(macroblock, MIP_MACROBLOCK, 0));
    if (args.with_chroma && (plane == 1 || plane == 2))
        scratch.models[plane] = mip_large_model(&scratch.tiles[plane], mip_intra_chroma_block(macroblock));
}

MIP_SHARED Cell tile_cell(const MipIntraTile &tile, int left, int top)
{
    return make_cell([&](int x, int y) { return tile.samples[1 + top + y][1 + left + x]; });
}

/* A case for each mode lets the compiler fold most of the entries' arithmetic. */
template <int first_mode = 0>
MIP_SHARED Cell palette_cell(const uint8_t *palette, int mode, int left, int top)
{
    if constexpr (first_mode < MIP_INTRA_MODES - 1) {
        if (mode != first_mode)
            return palette_cell<first_mode + 1>(palette, mode, left, top);
    }
    return make_cell([&](int x, int y) { return palette[mip_palette_entry(first_mode, left + x, top + y)]; });
}

template <int size>
MIP_SHARED void try_small_mode(const MipSearchArea &area, MipMacroblock macroblock, const Cell &source,
                               IntraScratch &scratch)
{
    const int mode = min(int(threadIdx.x / MIP_SEARCH_CELLS), MIP_INTRA_MODES - 1),
              cell = threadIdx.x % MIP_SEARCH_CELLS;
    const int index = mip_search_block_of_cell(cell, size);
    const int result = (size == 8 ? MIP_INTRA_FIRST_8 : MIP_INTRA_FIRST_4) + index;
    const Cell prediction =
        palette_cell(scratch.palettes[result - MIP_INTRA_FIRST_8], mode,
                     mip_search_block_x(cell, MIP_SEARCH_CELL) & (size - MIP_SEARCH_CELL),
                     mip_search_block_y(cell, MIP_SEARCH_CELL) & (size - MIP_SEARCH_CELL));
    const uint32_t sum = block_sum(cell_distortion(area.metric, source, prediction), size);
    if (is_first_cell(cell, size) && mip_intra_mode_possible(mip_intra_block(macroblock, size, index), mode))
        atomicMin(&scratch.best[result], mip_intra_rank(sum, mode));
}

/* Two warps take the four luma modes and two the chroma modes, whose planes fill 8 of the 16 cells. */
MIP_SHARED void try_large_mode(const MipIntraArgs &args, MipMacroblock macroblock, IntraScratch &scratch)
{
    const int slot = threadIdx.x / MIP_SEARCH_CELLS, cell = threadIdx.x % MIP_SEARCH_CELLS;
    if (slot >= (args.with_chroma ? 2 : 1) * MIP_INTRA_LARGE_MODES)
        return;
    const bool chroma = slot >= MIP_INTRA_LARGE_MODES;
    const int choice = slot % MIP_INTRA_LARGE_MODES, mode = mip_large_mode(choice, chroma);
    const int plane = chroma ? 1 + (cell >> 1 & 1) : 0,
              mask = (chroma ? MIP_CHROMA_BLOCK : 16) - MIP_SEARCH_CELL;
    const int left = mip_search_block_x(cell, MIP_SEARCH_CELL) & mask,
              top = mip_search_block_y(cell, MIP_SEARCH_CELL) & mask;
    const MipIntraTile &tile = scratch.tiles[plane];
    const Cell prediction = make_cell([&](int x, int y) {
        return mip_large_sample(&tile, &scratch.models[plane], mode, left + x, top + y);
    });
    const uint32_t distortion = cell_distortion(args.area.metric, tile_cell(tile, left, top), prediction);
    const uint32_t sum = block_sum(chroma && cell >= MIP_SEARCH_CELLS / 2 ? 0 : distortion, MIP_MACROBLOCK);
    if (cell == 0 && mip_intra_mode_possible(mip_intra_block(macroblock, MIP_MACROBLOCK, 0), mode))
        atomicMin(&scratch.best[chroma ? MIP_INTRA_CHROMA : 0], mip_intra_rank(sum, chroma ? choice : mode));
}

/* Intra search. Reference: mip_search_intra_cpu().
 * Mapping: one thread block per macroblock; its threads are the 16 cells of each mode, for one block size
 *          after the other.
 * Traffic: reads the macroblock and its neighbours into shared memory once, and writes 30 bytes.
 * Edges:   coordinates are clamped while loading.
 * Exact:   the minimum of MipIntraRank, so the order of the atomics cannot matter. */
MIP_KERNEL(search_intra, MipIntraArgs, MIP_INTRA_THREADS, 6)
{
    __shared__ IntraScratch scratch;
    const MipMacroblock macroblock = mip_macroblock(&args.area, blockIdx.x, blockIdx.y);
    const int thread = threadIdx.x, cell = thread % MIP_SEARCH_CELLS;
    load_intra_tile(args.area.source, macroblock.x, macroblock.y, MIP_INTRA_TILE_ROWS, scratch.tiles[0]);
    for (int i = 0; i < 2 && args.with_chroma; i++)
        load_intra_tile(args.chroma[i], macroblock.x / 2, macroblock.y / 2, 1 + MIP_CHROMA_BLOCK,
                        scratch.tiles[1 + i]);
    if (thread < MIP_INTRA_BLOCKS)
        scratch.best[thread] = MIP_INTRA_RANK_NONE;
    __syncthreads();
    make_palettes(macroblock, scratch);
    __syncthreads();
    make_models(args, macroblock, scratch);
    __syncthreads();

    const Cell source = tile_cell(scratch.tiles[0], mip_search_block_x(cell, MIP_SEARCH_CELL),
                                  mip_search_block_y(cell, MIP_SEARCH_CELL));
    try_small_mode<8>(args.area, macroblock, source, scratch);
    try_small_mode<4>(args.area, macroblock, source, scratch);
    try_large_mode(args, macroblock, scratch);
    __syncthreads();
    if (thread < MIP_INTRA_BLOCKS)
        mip_store_intra_mode(&args, macroblock.number, scratch.best, thread);
    if (thread < MIP_INTRA_SUMS)
        mip_store_intra_sum(&args, macroblock.number, scratch.best, thread);
}

#endif

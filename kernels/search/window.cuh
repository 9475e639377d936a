/* Searching one window of whole-pixel candidates from shared memory. */
#ifndef MIP_KERNELS_SEARCH_WINDOW_CUH
#define MIP_KERNELS_SEARCH_WINDOW_CUH

#include "kernels/search/cell.cuh"
#include "kernels/search/motion.h"

/* Within a strip x is fixed, so 32 bits order its candidates: the cost, 9 bits of vertical distance and
 * 3 bits of row. Only the winner is turned into a MipRank. */
constexpr int STRIP_COST_SHIFT = 12, STRIP_DISTANCE_SHIFT = 3;
constexpr uint32_t STRIP_ROW_MASK = 7, STRIP_BEYOND_WINDOW = 1u << 31;

struct WindowRanks {
    MipRank columns[MIP_SEARCH_MAX_WINDOW], rows[MIP_SEARCH_MAX_WINDOW];
    uint32_t rows_in_strip[MIP_SEARCH_MAX_WINDOW];
};
static_assert(MIP_SEARCH_MAX_WINDOW % MIP_SEARCH_STRIP == 0, "the last strip stays within the tables");

MIP_SHARED void rank_window(const MipSearchMotionArgs &args, MipRanking ranking, MipSearchVector corner,
                            WindowRanks &ranks)
{
    /* From the last thread down, so that other warps than the rows' take the columns. */
    for (int column = blockDim.x - 1 - threadIdx.x; column < args.window_columns; column += blockDim.x)
        ranks.columns[column] = mip_rank_of_x(ranking, 4 * (corner.x + column));
    const int nearest = mip_clamp(ranking.centre.y, 4 * corner.y, 4 * (corner.y + args.window_rows - 1));
    for (int row = threadIdx.x; row < min(args.window_rows + MIP_SEARCH_STRIP - 1, MIP_SEARCH_MAX_WINDOW);
         row += blockDim.x) {
        const int y = 4 * (corner.y + row);
        const MipRank rank = mip_rank_of_y(ranking, y);
        const uint32_t order = mip_rank_cost(rank) << STRIP_COST_SHIFT |
                               mip_abs(y - nearest) << STRIP_DISTANCE_SHIFT | row % MIP_SEARCH_STRIP;
        ranks.rows[row] = rank;
        ranks.rows_in_strip[row] = row < args.window_rows ? order : STRIP_BEYOND_WINDOW;
    }
}

/* Fills the tile's columns first..first + 3, as far as it has them, in every fourth row. `left` + `first` is
 * a multiple of four. */
MIP_SHARED void load_tile_columns(const MipSearchMotionArgs &args, int left, int top, int first, int width,
                                  uint32_t *tile)
{
    constexpr int BATCH = MIP_SEARCH_TILE_ROWS / 4;
    const MipSearchReference &grid = args.reference;
    const uint32_t *column =
        reinterpret_cast<const uint32_t *>(grid.origin + mip_reference_clamp(left + first, grid.width & ~3));
    int index = threadIdx.x % 4 * args.tile.pitch + first;
    for (int row = threadIdx.x % 4; row < args.tile.rows; row += MIP_SEARCH_TILE_ROWS) {
        uint2 words[BATCH];
        MIP_UNROLL
        for (int i = 0; i < BATCH; i++) {
            const uint32_t *from =
                column + mip_reference_clamp(top + row + 4 * i, grid.height) * (grid.stride >> 2);
            words[i] = make_uint2(__ldg(from), __ldg(from + 1));
        }
        MIP_UNROLL
        for (int i = 0; i < BATCH; i++, index += 4 * args.tile.pitch) {
            uint32_t *to = tile + index;
            MIP_UNROLL
            for (int x = 0; x < 4; x++) {
                const uint32_t word = __funnelshift_r(words[i].x, words[i].y, 8 * x);
                if (unsigned(first + x) < unsigned(width))
                    to[x] = word;
            }
        }
    }
}

/* The tile has a word for every pixel: that pixel and the three to its right. That takes four times the
 * room, and leaves the search nothing to do but load and subtract. Neighbouring lanes take four rows, whose
 * odd pitch spreads their stores over the banks. */
MIP_SHARED void load_tile(const MipSearchMotionArgs &args, int left, int top, uint32_t *tile)
{
    const int width = args.window_columns + MIP_MACROBLOCK - 4;
    for (int first = int(threadIdx.x & ~3) - (left & 3); first < width; first += blockDim.x)
        load_tile_columns(args, left, top, first, width, tile);
}

MIP_SHARED int window_row(const MipSearchMotionArgs &args, int candidate)
{
    return int(uint32_t(candidate) * args.tile.reciprocal >> 20);
}

MIP_SHARED MipRank warp_best(MipRank rank)
{
    const uint32_t high = mip_warp_min(uint32_t(rank >> 32));
    return MipRank(high) << 32 | mip_warp_min(uint32_t(rank >> 32) == high ? uint32_t(rank) : UINT32_MAX);
}

/* SAD. A thread has the macroblock in registers and walks down a strip, so that each word that it loads
 * serves up to five candidates. */
template <int block_size> struct SadScanner {
    static constexpr int SIDE = MIP_MACROBLOCK / block_size, BLOCKS = SIDE * SIDE;

    uint32_t source[MIP_MACROBLOCK][4];
    MipRank best[BLOCKS];

    /* Measures one row of blocks. `words` is at the top left pixel of the strip's first candidate. */
    __device__ __forceinline__ void measure(int block_row, const uint32_t *words, int pitch,
                                            uint32_t (&sums)[SIDE][MIP_SEARCH_STRIP]) const
    {
        const int top = block_row * block_size;
        MIP_UNROLL
        for (int y = 0; y < block_size + MIP_SEARCH_STRIP - 1; y++) {
            MIP_UNROLL
            for (int x = 0; x < 4; x++) {
                const uint32_t word = words[(top + y) * pitch + 4 * x];
                MIP_UNROLL
                for (int i = 0; i < MIP_SEARCH_STRIP; i++) {
                    uint32_t &sum = sums[x * SIDE / 4][i];
                    if (y >= i && y - i < block_size)
                        sum = mip_sad4(source[top + y - i][x], word, sum);
                }
            }
        }
    }

    MIP_SHARED MipRank best_of_strip(const uint32_t (&sums)[MIP_SEARCH_STRIP], const WindowRanks &ranks,
                                     int row)
    {
        uint32_t least = UINT32_MAX;
        MIP_UNROLL
        for (int i = 0; i < MIP_SEARCH_STRIP; i++)
            least = min(least, sums[i] * (1 << STRIP_COST_SHIFT) + ranks.rows_in_strip[row + i]);
        return mip_rank_of_distortion(least >> STRIP_COST_SHIFT) |
               (ranks.rows[row + (least & STRIP_ROW_MASK)] & MIP_RANK_TIES);
    }

    __device__ __forceinline__ void scan_strip(const uint32_t *tile, int pitch, const WindowRanks &ranks,
                                               int column, int row)
    {
        MIP_UNROLL
        for (int block_row = 0; block_row < SIDE; block_row++) {
            uint32_t sums[SIDE][MIP_SEARCH_STRIP] = {};
            measure(block_row, tile + row * pitch + column, pitch, sums);
            MIP_UNROLL
            for (int i = 0; i < SIDE; i++) {
                MipRank &rank = best[block_row * SIDE + i];
                rank = mip_better_rank(rank, best_of_strip(sums[i], ranks, row) + ranks.columns[column]);
            }
        }
    }

    /* The best that this warp finds for the block of the thread's cell. */
    MIP_SHARED MipRank scan(const MipSearchMotionArgs &args, const SourceBlock &block, const uint32_t *tile,
                            const WindowRanks &ranks)
    {
        const int thread = threadIdx.x;
        const int strips = args.window_columns * mip_ceil_div(args.window_rows, MIP_SEARCH_STRIP);
        if ((thread & -MIP_WARP) >= strips)
            return MIP_RANK_WORST;
        SadScanner scanner;
        MIP_UNROLL
        for (int i = 0; i < 4 * MIP_MACROBLOCK; i++)
            scanner.source[i / 4][i % 4] = block.words[i / 4][i % 4];
        MIP_UNROLL
        for (int i = 0; i < BLOCKS; i++)
            scanner.best[i] = MIP_RANK_WORST;
        for (int strip = thread; strip < strips; strip += blockDim.x) {
            const int band = window_row(args, strip);
            scanner.scan_strip(tile, args.tile.pitch, ranks, strip - band * args.window_columns,
                               band * MIP_SEARCH_STRIP);
        }
        MipRank mine = MIP_RANK_WORST;
        MIP_UNROLL
        for (int i = 0; i < BLOCKS; i++) {
            const MipRank rank = warp_best(scanner.best[i]);
            if (i == mip_search_block_of_cell(thread % MIP_SEARCH_CELLS, block_size))
                mine = rank;
        }
        return mine;
    }
};

/* Haar or Hadamard. A thread keeps the butterflies of one cell, and half a warp measures a candidate. */
template <int metric> struct TransformScanner {
    /* The best that this half of a warp finds for the block of the thread's cell. */
    MIP_SHARED MipRank scan(const MipSearchMotionArgs &args, const SourceBlock &block, const uint32_t *tile,
                            const WindowRanks &ranks)
    {
        const int cell = threadIdx.x % MIP_SEARCH_CELLS, pitch = args.tile.pitch;
        const int candidates = args.window_columns * args.window_rows;
        const MipButterflies source = add_butterflies<1>(block.cell(cell), {});
        tile += mip_search_block_y(cell, MIP_SEARCH_CELL) * pitch + mip_search_block_x(cell, MIP_SEARCH_CELL);
        MipRank best = MIP_RANK_WORST;
        for (int first = 0; first < candidates; first += blockDim.x / MIP_SEARCH_CELLS) {
            const int candidate = min(first + int(threadIdx.x / MIP_SEARCH_CELLS), candidates - 1);
            const int row = window_row(args, candidate), column = candidate - row * args.window_columns;
            const uint32_t *words = tile + row * pitch + column;
            const MipButterflies difference =
                add_butterflies<-1>({{words[0], words[pitch], words[2 * pitch], words[3 * pitch]}}, source);
            const uint32_t sum = block_sum(mip_transform_distortion(metric, &difference), args.block_size);
            best =
                mip_better_rank(best, mip_rank_of_distortion(sum) + ranks.columns[column] + ranks.rows[row]);
        }
        return best;
    }
};

#endif

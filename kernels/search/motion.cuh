#ifndef MIP_KERNELS_SEARCH_MOTION_CUH
#define MIP_KERNELS_SEARCH_MOTION_CUH

#include "kernels/search/window.cuh"

using Ballot = MipRank[MIP_SEARCH_THREADS / MIP_WARP][MIP_SEARCH_CELLS];

/* The best rank among all threads of the same cell. A ballot is used once, which saves a second barrier. */
MIP_SHARED MipRank agree_on_best(MipRank rank, Ballot &ballot)
{
    rank = mip_better_rank(rank, __shfl_xor_sync(MIP_ALL_LANES, rank, MIP_SEARCH_CELLS));
    if (blockDim.x == MIP_WARP)
        return rank;
    if (threadIdx.x % MIP_WARP < MIP_SEARCH_CELLS)
        ballot[threadIdx.x / MIP_WARP][threadIdx.x % MIP_SEARCH_CELLS] = rank;
    __syncthreads();
    MIP_UNROLL
    for (unsigned warp = 0; warp < MIP_COUNT(ballot); warp++) {
        if (warp * MIP_WARP < blockDim.x)
            rank = mip_better_rank(rank, ballot[warp][threadIdx.x % MIP_SEARCH_CELLS]);
    }
    return rank;
}

/* The best of `best` and this thread's share of the eight vectors around it. */
template <int metric>
MIP_SHARED MipRank refine(const MipSearchMotionArgs &args, MipMacroblock macroblock, const Cell &source,
                          MipRanking ranking, MipRank best, int step)
{
    const MipSearchVector start = mip_rank_vector(ranking, best);
    for (int i = threadIdx.x; i < MIP_SEARCH_NEIGHBOURS * MIP_SEARCH_CELLS; i += blockDim.x) {
        const MipSearchVector vector = mip_search_neighbour(start, i / MIP_SEARCH_CELLS, step);
        const Cell prediction =
            predict_cell(args.reference, macroblock, threadIdx.x % MIP_SEARCH_CELLS, vector);
        const uint32_t sum = block_sum(cell_distortion(metric, source, prediction), args.block_size);
        best = mip_better_rank(best, mip_rank(ranking, vector, sum));
    }
    return best;
}

template <class Scanner, int metric> MIP_SHARED void search_macroblock(const MipSearchMotionArgs &args)
{
    __shared__ SourceBlock source;
    __shared__ WindowRanks ranks;
    __shared__ Ballot ballots[3];
    uint32_t *tile = MIP_DYNAMIC_SHARED(uint32_t);

    const int cell = threadIdx.x % MIP_SEARCH_CELLS;
    const MipMacroblock macroblock = mip_macroblock(&args.area, blockIdx.x, blockIdx.y);
    const int windows = mip_search_slots_in_use(args.count, macroblock.number);
    const MipRanking ranking = mip_ranking(&args, macroblock.number);
    source.load(args.area.source, macroblock);

    MipRank best = MIP_RANK_WORST;
    for (int slot = 0; slot < windows; slot++) {
        if (slot > 0) {
            if (mip_search_window_is_repeat(&args, macroblock.number, slot))
                continue;
            __syncthreads();
        }
        const MipSearchVector corner = mip_search_window_corner(&args, macroblock.number, slot);
        load_tile(args, macroblock.x + corner.x, macroblock.y + corner.y, tile);
        rank_window(args, ranking, corner, ranks);
        __syncthreads();
        best = mip_better_rank(best, Scanner::scan(args, source, tile, ranks));
    }
    best = agree_on_best(best, ballots[0]);
    for (int step = 2; step >= args.finest_step && windows > 0; step--)
        best = agree_on_best(refine<metric>(args, macroblock, source.cell(cell), ranking, best, step),
                             ballots[step]);
    if (threadIdx.x < MIP_SEARCH_CELLS && is_first_cell(cell, args.block_size))
        mip_search_store_motion(&args, macroblock, mip_search_block_of_cell(cell, args.block_size), ranking,
                                best);
}

/* Exhaustive search and refinement. Reference: mip_search_motion_cpu().
 * Mapping: one thread block per macroblock. Its threads stride over each window in turn, and then over
 *          the 16 cells of the 8 neighbours of each refinement step.
 * Traffic: a window is read once, 6.4 kB at range 32, for a million differences: instructions are the limit.
 * Edges:   coordinates are clamped while loading; the inner loops have no bounds test.
 * Exact:   the minimum of MipRank, so the order of the reductions cannot matter. */
MIP_KERNEL(search_sad16, MipSearchMotionArgs, MIP_SEARCH_THREADS, 4)
{
    search_macroblock<SadScanner<16>, MIP_METRIC_SAD>(args);
}

MIP_KERNEL(search_sad8, MipSearchMotionArgs, MIP_SEARCH_THREADS, 4)
{
    search_macroblock<SadScanner<8>, MIP_METRIC_SAD>(args);
}

MIP_KERNEL(search_sad4, MipSearchMotionArgs, MIP_SEARCH_THREADS, 4)
{
    search_macroblock<SadScanner<4>, MIP_METRIC_SAD>(args);
}

MIP_KERNEL(search_haar, MipSearchMotionArgs, MIP_SEARCH_THREADS, 6)
{
    search_macroblock<TransformScanner<MIP_METRIC_HAAR>, MIP_METRIC_HAAR>(args);
}

MIP_KERNEL(search_hadamard, MipSearchMotionArgs, MIP_SEARCH_THREADS, 6)
{
    search_macroblock<TransformScanner<MIP_METRIC_HADAMARD>, MIP_METRIC_HADAMARD>(args);
}

#endif

#ifndef MIP_KERNELS_SEARCH_MOTION_CUH
#define MIP_KERNELS_SEARCH_MOTION_CUH

#include "kernels/search/window.cuh"

constexpr int SEARCH_WARPS = MIP_SEARCH_THREADS / MIP_WARP;
using Ballot = MipRank[SEARCH_WARPS][MIP_CELLS];

/* The best rank among all threads of the same cell. A ballot is used once, which saves a second barrier. */
MIP_SHARED MipRank agree_on_best(MipRank rank, int thread, Ballot &ballot)
{
    rank = mip_better_rank(rank, __shfl_xor_sync(MIP_ALL_LANES, rank, MIP_CELLS));
    if (thread % MIP_WARP < MIP_CELLS)
        ballot[thread / MIP_WARP][thread % MIP_CELLS] = rank;
    __syncthreads();
    MIP_UNROLL
    for (int warp = 0; warp < SEARCH_WARPS; warp++)
        rank = mip_better_rank(rank, ballot[warp][thread % MIP_CELLS]);
    return rank;
}

template <class Scanner, int metric> MIP_SHARED void search_macroblock(const MipMotionArgs &args)
{
    __shared__ SourceBlock source;
    __shared__ WindowRanks ranks;
    __shared__ Ballot ballots[3];
    uint32_t *tile = MIP_DYNAMIC_SHARED(uint32_t);

    /* The first warps get more work, and a warp's number decides which quarter of the multiprocessor runs
     * it. Rotating the roles loads the quarters evenly. */
    const int thread = (threadIdx.x + MIP_WARP * (blockIdx.x + blockIdx.y)) % MIP_SEARCH_THREADS;
    const int cell = thread % MIP_CELLS;
    const MipMacroblock macroblock = mip_macroblock(&args.area, blockIdx.x, blockIdx.y);
    const int windows = mip_slots_in_use(args.count, macroblock.number);
    const MipRanking ranking = mip_ranking(&args, macroblock.number);
    source.load(args.area.source, macroblock, MIP_SEARCH_THREADS - 1 - thread);

    MipRank best = MIP_RANK_WORST;
    for (int slot = 0; slot < windows; slot++) {
        if (mip_window_is_repeat(&args, macroblock.number, slot))
            continue;
        if (slot > 0)
            __syncthreads();
        const MipVector corner = mip_window_corner(&args, macroblock.number, slot);
        load_tile(args, macroblock.x + corner.x, macroblock.y + corner.y, thread, tile);
        rank_window(args, ranking, corner, thread, ranks);
        __syncthreads();
        best = mip_better_rank(best, Scanner::scan(args, source, tile, ranks, thread));
    }
    best = agree_on_best(best, thread, ballots[0]);

    for (int step = 2; step >= args.finest_step && windows > 0; step--) {
        const MipVector vector = mip_neighbour(mip_rank_vector(ranking, best), thread / MIP_CELLS, step);
        const Cell prediction = predict_cell(args.reference, macroblock, cell, vector);
        const uint32_t sum =
            block_sum(cell_distortion(metric, source.cell(cell), prediction), args.block_size);
        best = agree_on_best(mip_better_rank(best, mip_rank(ranking, vector, sum)), thread, ballots[step]);
    }
    if (thread < MIP_CELLS && is_first_cell(cell, args.block_size))
        mip_store_motion(&args, macroblock, mip_block_of_cell(cell, args.block_size), ranking, best);
}

/* Exhaustive search and refinement. Reference: mip_search_motion_cpu().
 * Mapping: one thread block per macroblock. Its 128 threads stride over each window in turn; then they are
 *          the 16 cells of the 8 neighbours of each refinement step.
 * Traffic: a window is read once, 6.4 kB at range 32, for a million differences: instructions are the limit.
 * Edges:   coordinates are clamped while loading; the inner loops have no bounds test.
 * Exact:   the minimum of MipRank, so the order of the reductions cannot matter. */
MIP_KERNEL(search_sad16, MipMotionArgs, MIP_SEARCH_THREADS, 5)
{
    search_macroblock<SadScanner<16>, MIP_METRIC_SAD>(args);
}

MIP_KERNEL(search_sad8, MipMotionArgs, MIP_SEARCH_THREADS, 4)
{
    search_macroblock<SadScanner<8>, MIP_METRIC_SAD>(args);
}

MIP_KERNEL(search_sad4, MipMotionArgs, MIP_SEARCH_THREADS, 3)
{
    search_macroblock<SadScanner<4>, MIP_METRIC_SAD>(args);
}

MIP_KERNEL(search_haar, MipMotionArgs, MIP_SEARCH_THREADS, 6)
{
    search_macroblock<TransformScanner<MIP_METRIC_HAAR>, MIP_METRIC_HAAR>(args);
}

MIP_KERNEL(search_hadamard, MipMotionArgs, MIP_SEARCH_THREADS, 6)
{
    search_macroblock<TransformScanner<MIP_METRIC_HADAMARD>, MIP_METRIC_HADAMARD>(args);
}

#endif

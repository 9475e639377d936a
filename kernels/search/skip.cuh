#ifndef MIP_KERNELS_SEARCH_SKIP_CUH
#define MIP_KERNELS_SEARCH_SKIP_CUH

#include "kernels/search/cell.cuh"
#include "kernels/search/skip.h"

MIP_SHARED Cell predict_skip_cell(const MipSkipArgs &args, MipMacroblock macroblock, int cell,
                                  MipSkipCandidate candidate)
{
    const Cell forward = predict_cell(args.forward, macroblock, cell, candidate.forward);
    if (candidate.weight == 0)
        return forward;
    const Cell backward = predict_cell(args.backward, macroblock, cell, candidate.backward);
    return make_cell([&](int x, int y) {
        return mip_skip_blend(forward.rows[y] >> 8 * x & 255, backward.rows[y] >> 8 * x & 255,
                              candidate.weight);
    });
}

/* Skip checks. Reference: mip_search_skip_cpu().
 * Mapping: one thread block per macroblock; its threads are the 16 cells of the 8 slots.
 * Traffic: a thread reads up to four 4x4 cells of the grids, mostly from the cache.
 * Edges:   the grid's margins and mip_reference_clamp(). */
MIP_KERNEL(search_skip, MipSkipArgs, MIP_SEARCH_THREADS, 8)
{
    __shared__ SourceBlock source;
    const MipMacroblock macroblock = mip_macroblock(&args.area, blockIdx.x, blockIdx.y);
    const int slot = threadIdx.x / MIP_SEARCH_CELLS, cell = threadIdx.x % MIP_SEARCH_CELLS;
    const int block = mip_search_block_of_cell(cell, args.block_size);
    source.load(args.area.source, macroblock);
    __syncthreads();

    uint32_t distortion = MIP_NO_DISTORTION;
    if (slot < mip_search_slots_in_use(args.count, macroblock.number)) {
        const MipSkipCandidate candidate = mip_skip_candidate(&args, macroblock.number, slot, block);
        distortion = cell_distortion(args.area.metric, source.cell(cell),
                                     predict_skip_cell(args, macroblock, cell, candidate));
    }
    distortion = block_sum(distortion, args.block_size);
    if (is_first_cell(cell, args.block_size))
        args.distortions[mip_skip_index(&args, macroblock.number, slot, block)] =
            mip_stored_distortion(distortion);
}

#endif

/* Skip checks on the CPU. */
#include "search/cpu.h"

static void predict_candidate(const MipSkipArgs *args, MipMacroblock macroblock, int slot, int block,
                              MipBlockPixels *prediction)
{
    const int size = args->block_size, left = mip_search_block_x(block, size),
              top = mip_search_block_y(block, size);
    const MipSkipCandidate candidate = mip_skip_candidate(args, macroblock.number, slot, block);
    mip_search_predict_block(&args->forward, macroblock, block, size, candidate.forward, prediction);
    if (candidate.weight == 0)
        return;
    MipBlockPixels backward;
    mip_search_predict_block(&args->backward, macroblock, block, size, candidate.backward, &backward);
    for (int y = top; y < top + size; y++) {
        for (int x = left; x < left + size; x++)
            prediction->rows[y][x] =
                mip_skip_blend(prediction->rows[y][x], backward.rows[y][x], candidate.weight);
    }
}

static void check_macroblock(const MipSearchDsp *dsp, const void *opaque, MipMacroblock macroblock)
{
    const MipSkipArgs *args = opaque;
    const int blocks = mip_search_block_count(args->block_size);
    const int candidates = mip_search_slots_in_use(args->count, macroblock.number);
    MipBlockPixels source, prediction;
    mip_load_macroblock(&args->area, macroblock, &source);
    for (int slot = 0; slot < MIP_SEARCH_SLOTS; slot++) {
        uint32_t distortions[MIP_SEARCH_CELLS];
        if (slot < candidates) {
            for (int i = 0; i < blocks; i++)
                predict_candidate(args, macroblock, slot, i, &prediction);
            mip_search_measure_blocks(dsp->measure[args->area.metric], &source,
                                      (const uint8_t *)prediction.rows, MIP_MACROBLOCK, args->block_size,
                                      distortions);
        }
        for (int i = 0; i < blocks; i++)
            args->distortions[mip_skip_index(args, macroblock.number, slot, i)] =
                slot < candidates ? mip_stored_distortion(distortions[i]) : MIP_NO_DISTORTION;
    }
}

void mip_search_skip_cpu(const void *state, const MipSkipArgs *args)
{
    mip_for_each_macroblock(state, &args->area, check_macroblock, args);
}

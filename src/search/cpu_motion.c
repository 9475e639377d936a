/* The motion search on the CPU. */
#include <string.h>

#include "search/cpu.h"

typedef struct Match {
    const MipSearchDsp *dsp;
    const MipSearchMotionArgs *args;
    MipMacroblock macroblock;
    MipRanking ranking;
    MipRank best[MIP_SEARCH_CELLS]; /* of each block */
    MipBlockPixels source;
} Match;

static void load_window(const Match *match, MipSearchVector corner, MipSearchWindow *window)
{
    const MipSearchReference *grid = &match->args->reference;
    window->columns = match->args->window_columns;
    window->rows = match->args->window_rows;
    for (int x = 0; x < window->columns; x++)
        window->column_ranks[x] = mip_rank_of_x(match->ranking, 4 * (corner.x + x));
    for (int y = 0; y < window->rows; y++)
        window->row_ranks[y] = mip_rank_of_y(match->ranking, 4 * (corner.y + y));

    const int left = match->macroblock.x + corner.x, top = match->macroblock.y + corner.y;
    int pieces[MIP_SEARCH_WINDOW_STRIDE / MIP_MACROBLOCK];
    for (int i = 0; i < (int)MIP_COUNT(pieces); i++)
        pieces[i] = mip_reference_clamp(left + i * MIP_MACROBLOCK, grid->width);
    for (int y = 0; y < window->rows + MIP_MACROBLOCK; y++) {
        const uint8_t *row = grid->origin + mip_reference_clamp(top + y, grid->height) * grid->stride;
        for (int i = 0; i < (int)MIP_COUNT(pieces); i++)
            memcpy(window->pixels[y] + i * MIP_MACROBLOCK, row + pieces[i], MIP_MACROBLOCK);
    }
}

static void search_window(Match *match, MipSearchVector corner)
{
    const MipSearchMotionArgs *args = match->args;
    MipSearchWindow window;
    load_window(match, corner, &window);
    if (args->area.metric == MIP_METRIC_SAD)
        match->dsp->scan_sad(&match->source, &window, args->block_size, match->best);
    else
        mip_search_scan(match->dsp->measure[args->area.metric], &match->source, &window, args->block_size,
                        match->best);
}

/* One round: every block tries the eight vectors around the one that it has now. */
static void refine(Match *match, int step)
{
    const MipSearchMotionArgs *args = match->args;
    const int blocks = mip_search_block_count(args->block_size);
    MipSearchVector starts[MIP_SEARCH_CELLS];
    for (int i = 0; i < blocks; i++)
        starts[i] = mip_rank_vector(match->ranking, match->best[i]);
    for (int neighbour = 0; neighbour < MIP_SEARCH_NEIGHBOURS; neighbour++) {
        MipBlockPixels prediction;
        MipSearchVector vectors[MIP_SEARCH_CELLS];
        uint32_t distortions[MIP_SEARCH_CELLS];
        for (int i = 0; i < blocks; i++) {
            vectors[i] = mip_search_neighbour(starts[i], neighbour, step);
            mip_search_predict_block(&args->reference, match->macroblock, i, args->block_size, vectors[i],
                                     &prediction);
        }
        mip_search_measure_blocks(match->dsp->measure[args->area.metric], &match->source,
                                  (const uint8_t *)prediction.rows, MIP_MACROBLOCK, args->block_size,
                                  distortions);
        for (int i = 0; i < blocks; i++)
            match->best[i] =
                mip_better_rank(match->best[i], mip_rank(match->ranking, vectors[i], distortions[i]));
    }
}

static void search_macroblock(const MipSearchDsp *dsp, const void *opaque, MipMacroblock macroblock)
{
    const MipSearchMotionArgs *args = opaque;
    const int windows = mip_search_slots_in_use(args->count, macroblock.number);
    Match match = {dsp, args, macroblock, mip_ranking(args, macroblock.number)};
    mip_load_macroblock(&args->area, macroblock, &match.source);
    for (int i = 0; i < MIP_SEARCH_CELLS; i++)
        match.best[i] = MIP_RANK_WORST;
    for (int slot = 0; slot < windows; slot++) {
        if (!mip_search_window_is_repeat(args, macroblock.number, slot))
            search_window(&match, mip_search_window_corner(args, macroblock.number, slot));
    }
    for (int step = 2; step >= args->finest_step && windows > 0; step--)
        refine(&match, step);
    for (int i = 0; i < mip_search_block_count(args->block_size); i++)
        mip_search_store_motion(args, macroblock, i, match.ranking, match.best[i]);
}

void mip_search_motion_cpu(const void *state, const MipSearchMotionArgs *args)
{
    mip_for_each_macroblock(state, &args->area, search_macroblock, args);
}

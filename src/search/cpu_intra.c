/* Intra search on the CPU. A mode is predicted for all blocks of a macroblock, then measured in one go. */
#include <string.h>

#include "search/cpu.h"

typedef struct IntraPass {
    const MipIntraArgs *args;
    /* For 8x8 and 4x4 blocks: where each pixel of the macroblock finds its value among all the palettes. */
    uint16_t entries[2][MIP_INTRA_MODES][MIP_MACROBLOCK * MIP_MACROBLOCK];
} IntraPass;

typedef struct Choice {
    const IntraPass *pass;
    MipSearchMeasure measure;
    MipMacroblock macroblock;
    MipIntraRank best[MIP_INTRA_BLOCKS];
    MipIntraTile luma;
    MipBlockPixels source;
} Choice;

static void load_tile(const MipSearchSamples *samples, int x, int y, int size, MipIntraTile *tile)
{
    mip_load_clamped(samples, x - 1, y - 1, MIP_INTRA_TILE_COLUMNS, 1 + size, (uint8_t *)tile->samples);
}

static void offer(MipIntraRank *best, uint32_t distortion, int mode)
{
    const MipIntraRank rank = mip_intra_rank(distortion, mode);
    *best = rank < *best ? rank : *best;
}

static inline void make_palette(const MipIntraTile *tile, MipIntraBlock block, uint8_t *palette)
{
    const int first = MIP_PALETTE_PLAIN - block.size, last = MIP_PALETTE_PLAIN + 2 * block.size;
    for (int i = first; i <= last; i++)
        palette[i] = mip_palette_line(tile, block, i);
    memset(palette, palette[first], (size_t)first);
    memset(palette + last, palette[last], (size_t)(MIP_PALETTE_LINE - last));
    for (int i = 1; i < MIP_PALETTE_LINE - 1; i++)
        mip_palette_derive(palette, i);
    mip_palette_derive_dc(palette, block);
}

static void choose_small(Choice *choice, int size, MipIntraRank *best)
{
    const int count = mip_search_block_count(size);
    MipIntraBlock blocks[MIP_SEARCH_CELLS];
    uint8_t palettes[MIP_SEARCH_CELLS * MIP_PALETTE_SIZE];
    for (int i = 0; i < count; i++) {
        blocks[i] = mip_intra_block(choice->macroblock, size, i);
        make_palette(&choice->luma, blocks[i], palettes + i * MIP_PALETTE_SIZE);
    }
    for (int mode = 0; mode < MIP_INTRA_MODES; mode++) {
        const uint16_t *entries = choice->pass->entries[size == MIP_SEARCH_CELL][mode];
        uint8_t prediction[MIP_MACROBLOCK * MIP_MACROBLOCK];
        uint32_t distortions[MIP_SEARCH_CELLS];
        for (size_t i = 0; i < sizeof prediction; i++)
            prediction[i] = palettes[entries[i]];
        mip_search_measure_blocks(choice->measure, &choice->source, prediction, MIP_MACROBLOCK, size,
                                  distortions);
        for (int i = 0; i < count; i++) {
            if (mip_intra_mode_possible(blocks[i], mode))
                offer(&best[i], distortions[i], mode);
        }
    }
}

static void predict_large(const MipIntraTile *restrict tile, const MipLargeModel *restrict model, int mode,
                          int size, int left, MipBlockPixels *restrict prediction)
{
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++)
            prediction->rows[y][left + x] = mip_large_sample(tile, model, mode, x, y);
    }
}

/* The 16x16 block, or the two chroma blocks side by side in the upper half of an otherwise zero `source`. */
static MipIntraRank choose_large(MipSearchMeasure measure, const MipIntraTile *tiles, MipIntraBlock block,
                                 const MipBlockPixels *source)
{
    const int planes = MIP_MACROBLOCK / block.size;
    MipLargeModel models[2];
    for (int plane = 0; plane < planes; plane++)
        models[plane] = mip_large_model(&tiles[plane], block);
    MipIntraRank best = MIP_INTRA_RANK_NONE;
    MipBlockPixels prediction = {0};
    for (int number = 0; number < MIP_INTRA_LARGE_MODES; number++) {
        const int mode = mip_large_mode(number, planes == 2);
        if (!mip_intra_mode_possible(block, mode))
            continue;
        for (int plane = 0; plane < planes; plane++)
            predict_large(&tiles[plane], &models[plane], mode, block.size, plane * block.size, &prediction);
        uint32_t distortions[MIP_SEARCH_CELLS];
        mip_search_measure_blocks(measure, source, (const uint8_t *)prediction.rows, MIP_MACROBLOCK,
                                  MIP_MACROBLOCK, distortions);
        offer(&best, distortions[0], planes == 2 ? number : mode);
    }
    return best;
}

static MipIntraRank choose_chroma(const Choice *choice)
{
    MipIntraTile tiles[2];
    MipBlockPixels source = {0};
    for (int plane = 0; plane < 2; plane++) {
        load_tile(&choice->pass->args->chroma[plane], choice->macroblock.x / 2, choice->macroblock.y / 2,
                  MIP_CHROMA_BLOCK, &tiles[plane]);
        for (int y = 0; y < MIP_CHROMA_BLOCK; y++) {
            for (int x = 0; x < MIP_CHROMA_BLOCK; x++)
                source.rows[y][plane * MIP_CHROMA_BLOCK + x] = tiles[plane].samples[1 + y][1 + x];
        }
    }
    return choose_large(choice->measure, tiles, mip_intra_chroma_block(choice->macroblock), &source);
}

static void search_macroblock(const MipSearchDsp *dsp, const void *pass, MipMacroblock macroblock)
{
    const MipIntraArgs *args = ((const IntraPass *)pass)->args;
    Choice choice = {pass, dsp->measure[args->area.metric], macroblock};
    for (int i = 0; i < MIP_INTRA_BLOCKS; i++)
        choice.best[i] = MIP_INTRA_RANK_NONE;
    mip_load_macroblock(&args->area, macroblock, &choice.source);
    load_tile(&args->area.source, macroblock.x, macroblock.y, MIP_MACROBLOCK, &choice.luma);

    choice.best[0] = choose_large(choice.measure, &choice.luma,
                                  mip_intra_block(macroblock, MIP_MACROBLOCK, 0), &choice.source);
    choose_small(&choice, 8, choice.best + MIP_INTRA_FIRST_8);
    choose_small(&choice, 4, choice.best + MIP_INTRA_FIRST_4);
    if (args->with_chroma)
        choice.best[MIP_INTRA_CHROMA] = choose_chroma(&choice);

    for (int i = 0; i < MIP_INTRA_BLOCKS; i++)
        mip_store_intra_mode(args, macroblock.number, choice.best, i);
    for (int i = 0; i < MIP_INTRA_SUMS; i++)
        mip_store_intra_sum(args, macroblock.number, choice.best, i);
}

static void list_entries(int size, int mode, uint16_t *entries)
{
    for (int y = 0; y < MIP_MACROBLOCK; y++) {
        for (int x = 0; x < MIP_MACROBLOCK; x++) {
            const int block = y / size * (MIP_MACROBLOCK / size) + x / size;
            *entries++ = (uint16_t)(block * MIP_PALETTE_SIZE + mip_palette_entry(mode, x % size, y % size));
        }
    }
}

void mip_search_intra_cpu(const void *state, const MipIntraArgs *args)
{
    IntraPass pass = {.args = args};
    for (int mode = 0; mode < MIP_INTRA_MODES; mode++) {
        list_entries(8, mode, pass.entries[0][mode]);
        list_entries(4, mode, pass.entries[1][mode]);
    }
    mip_for_each_macroblock(state, &args->area, search_macroblock, &pass);
}

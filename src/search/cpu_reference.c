/* Making a half-pixel grid on the CPU, and predicting from it. */
#include <string.h>

#include "search/cpu.h"

enum { ROWS_PER_TASK = 16 };

typedef struct Preparation {
    const MipSearchPrepareArgs *args;
    MipSearchFilterRow filter_row;
} Preparation;

/* Row y of a plane, from the start of its margin. */
static uint8_t *grid_row(const MipSearchReference *grid, int plane, int y)
{
    return grid->origin + (plane * grid->plane_size + y * grid->stride - MIP_REFERENCE_MARGIN);
}

static int band_start(int band)
{
    return band * ROWS_PER_TASK - MIP_REFERENCE_MARGIN;
}

static int band_end(const MipSearchReference *grid, int band)
{
    return mip_min(band_start(band + 1), grid->height + MIP_REFERENCE_MARGIN);
}

/* The rows are made longer than the span by the reach of the taps, into their guard bytes. */
static void pad_band(const void *args, int band, int worker)
{
    (void)worker;
    const MipSearchPrepareArgs *prepare = ((const Preparation *)args)->args;
    const MipSearchReference *grid = &prepare->grid;
    const size_t width = (size_t)grid->width;
    for (int y = band_start(band); y < band_end(grid, band); y++) {
        const uint8_t *from = mip_row(prepare->picture.plane, mip_clamp(y, 0, grid->height - 1));
        uint8_t *to = grid_row(grid, 0, y);
        memset(to - 2, from[0], 2 + MIP_REFERENCE_MARGIN);
        memcpy(to + MIP_REFERENCE_MARGIN, from, width);
        memset(to + MIP_REFERENCE_MARGIN + width, from[width - 1],
               (size_t)grid->span - MIP_REFERENCE_MARGIN - width + 3);
    }
}

static void filter_band(const void *args, int band, int worker)
{
    (void)worker;
    const Preparation *preparation = args;
    const MipSearchReference *grid = &preparation->args->grid;
    for (int y = band_start(band); y < band_end(grid, band); y++) {
        const uint8_t *rows[6];
        for (int i = 0; i < 6; i++)
            rows[i] = grid_row(grid, 0, mip_clamp(y + i - 2, 0, grid->height - 1));
        uint8_t *const halves[3] = {grid_row(grid, 1, y), grid_row(grid, 2, y), grid_row(grid, 3, y)};
        preparation->filter_row(rows, halves, grid->span);
    }
}

void mip_search_prepare_cpu(const void *state, const MipSearchPrepareArgs *args)
{
    const MipSearchCpu *cpu = state;
    const Preparation preparation = {args, cpu->dsp.filter_row};
    const int bands = mip_ceil_div(args->grid.height + 2 * MIP_REFERENCE_MARGIN, ROWS_PER_TASK);
    mip_pool_run(cpu->pool, pad_band, &preparation, bands);
    if (!args->whole_only)
        mip_pool_run(cpu->pool, filter_band, &preparation, bands);
}

/* Up to eight pixels at a time, in one word: (a + b + 1) >> 1 is (a | b) - ((a ^ b) >> 1). */
static inline void average(MipReferencePair pair, int stride, int size, uint8_t *to)
{
    const int piece = mip_min(size, 8);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x += piece) {
            uint64_t a = 0, b = 0;
            memcpy(&a, pair.first + y * stride + x, (size_t)piece);
            memcpy(&b, pair.second + y * stride + x, (size_t)piece);
            const uint64_t mean = (a | b) - (((a ^ b) & 0xfefefefefefefefe) >> 1);
            memcpy(to + y * MIP_MACROBLOCK + x, &mean, (size_t)piece);
        }
    }
}

void mip_search_predict_block(const MipSearchReference *grid, MipMacroblock macroblock, int block,
                              int block_size, MipSearchVector vector, MipBlockPixels *prediction)
{
    const int x = mip_search_block_x(block, block_size), y = mip_search_block_y(block, block_size);
    const MipReferencePair pair = mip_reference_pair(grid, macroblock.x + x, macroblock.y + y, vector);
    uint8_t *to = (uint8_t *)prediction->rows + y * MIP_MACROBLOCK + x;
    if (block_size == 16)
        average(pair, grid->stride, 16, to);
    else if (block_size == 8)
        average(pair, grid->stride, 8, to);
    else
        average(pair, grid->stride, 4, to);
}

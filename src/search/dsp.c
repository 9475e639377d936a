#include "search/dsp.h"

static void measure_sad(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                        uint32_t cells[MIP_SEARCH_CELLS])
{
    for (int top = 0; top < MIP_MACROBLOCK; top += MIP_SEARCH_CELL) {
        uint16_t columns[MIP_MACROBLOCK] = {0};
        for (int y = top; y < top + MIP_SEARCH_CELL; y++) {
            for (int x = 0; x < MIP_MACROBLOCK; x++)
                columns[x] += (uint16_t)mip_abs(source->rows[y][x] - prediction[y * stride + x]);
        }
        for (int x = 0; x < MIP_MACROBLOCK; x += MIP_SEARCH_CELL)
            *cells++ = (uint32_t)(columns[x] + columns[x + 1] + columns[x + 2] + columns[x + 3]);
    }
}

static inline void measure_transformed(int metric, const MipBlockPixels *source, const uint8_t *prediction,
                                       int stride, uint32_t cells[MIP_SEARCH_CELLS])
{
    for (int cell = 0; cell < MIP_SEARCH_CELLS; cell++) {
        MipButterflies butterflies;
        for (int group = 0; group < 4; group++) {
            const int x = mip_search_block_x(cell, MIP_SEARCH_CELL) + 2 * (group & 1);
            const int y = mip_search_block_y(cell, MIP_SEARCH_CELL) + (group & 2);
            const uint8_t *upper = prediction + y * stride + x, *lower = upper + stride;
            const int a = source->rows[y][x] - upper[0], b = source->rows[y][x + 1] - upper[1];
            const int c = source->rows[y + 1][x] - lower[0], d = source->rows[y + 1][x + 1] - lower[1];
            butterflies.outputs[0][group] = a + b + c + d;
            butterflies.outputs[1][group] = a - b + c - d;
            butterflies.outputs[2][group] = a + b - c - d;
            butterflies.outputs[3][group] = a - b - c + d;
        }
        cells[cell] = mip_transform_distortion(metric, &butterflies);
    }
}

static void measure_haar(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                         uint32_t cells[MIP_SEARCH_CELLS])
{
    measure_transformed(MIP_METRIC_HAAR, source, prediction, stride, cells);
}

static void measure_hadamard(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                             uint32_t cells[MIP_SEARCH_CELLS])
{
    measure_transformed(MIP_METRIC_HADAMARD, source, prediction, stride, cells);
}

void mip_search_measure_blocks(MipSearchMeasure measure, const MipBlockPixels *source,
                               const uint8_t *prediction, int stride, int block_size,
                               uint32_t blocks[MIP_SEARCH_CELLS])
{
    measure(source, prediction, stride, blocks);
    if (block_size == MIP_SEARCH_CELL)
        return;
    /* In place: a quarter's sum lands on a cell that has been read. */
    for (int quarter = 0; quarter < 4; quarter++) {
        const uint32_t *cells = blocks + 8 * (quarter >> 1) + 2 * (quarter & 1);
        blocks[quarter] = cells[0] + cells[1] + cells[4] + cells[5];
    }
    if (block_size == MIP_MACROBLOCK)
        blocks[0] += blocks[1] + blocks[2] + blocks[3];
}

void mip_search_scan(MipSearchMeasure measure, const MipBlockPixels *source, const MipSearchWindow *window,
                     int block_size, MipRank *best)
{
    const int blocks = mip_search_block_count(block_size);
    for (int y = 0; y < window->rows; y++) {
        for (int x = 0; x < window->columns; x++) {
            const MipRank place = window->column_ranks[x] + window->row_ranks[y];
            uint32_t distortions[MIP_SEARCH_CELLS];
            mip_search_measure_blocks(measure, source,
                                      (const uint8_t *)window->pixels + y * MIP_SEARCH_WINDOW_STRIDE + x,
                                      MIP_SEARCH_WINDOW_STRIDE, block_size, distortions);
            for (int i = 0; i < blocks; i++)
                best[i] = mip_better_rank(best[i], place + mip_rank_of_distortion(distortions[i]));
        }
    }
}

static void scan_sad(const MipBlockPixels *source, const MipSearchWindow *window, int block_size,
                     MipRank *best)
{
    mip_search_scan(measure_sad, source, window, block_size, best);
}

/* The filter is separable and nothing is rounded in between, so the vertical sums may come first. */
static void filter_row(const uint8_t *const rows[6], uint8_t *const halves[3], int count)
{
    enum { PIECE = 32 };
    for (int start = 0; start < count; start += PIECE) {
        int sums[PIECE + 5];
        for (int i = 0, x = start - 2; i < PIECE + 5; i++, x++)
            sums[i] = mip_six_taps(rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x], rows[5][x]);
        for (int i = 0; i < PIECE; i++) {
            const uint8_t *p = rows[2] + start + i - 2;
            const int *s = sums + i;
            const int across = mip_round_one_axis(mip_six_taps(p[0], p[1], p[2], p[3], p[4], p[5]));
            const int both = mip_round_two_axes(mip_six_taps(s[0], s[1], s[2], s[3], s[4], s[5]));
            halves[0][start + i] = (uint8_t)mip_clamp(across, 0, 255);
            halves[1][start + i] = (uint8_t)mip_clamp(mip_round_one_axis(s[2]), 0, 255);
            halves[2][start + i] = (uint8_t)mip_clamp(both, 0, 255);
        }
    }
}

MipSearchDsp mip_search_dsp(MotioninterpCpuLevel level)
{
    MipSearchDsp dsp = {{measure_sad, measure_haar, measure_hadamard}, scan_sad, filter_row};
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2)
        dsp = mip_search_dsp_avx2(dsp);
#endif
    (void)level;
    return dsp;
}

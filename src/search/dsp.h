/* The inner loops of the block search on the CPU. The C versions are the definition. */
#ifndef MIP_SEARCH_DSP_H
#define MIP_SEARCH_DSP_H

#include <motioninterp/context.h>
#include <stdalign.h>

#include "kernels/search/distortion.h"
#include "kernels/search/motion.h"

/* The pixels of a macroblock, or of its prediction. */
typedef struct MipBlockPixels {
    alignas(32) uint8_t rows[MIP_MACROBLOCK][MIP_MACROBLOCK];
} MipBlockPixels;

/* A window's pixels, with room for functions that measure candidates beyond it and drop them. */
enum { MIP_SEARCH_WINDOW_STRIDE = 96, MIP_SEARCH_WINDOW_ROWS = MIP_SEARCH_MAX_WINDOW + MIP_MACROBLOCK };

typedef struct MipSearchWindow {
    alignas(32) uint8_t pixels[MIP_SEARCH_WINDOW_ROWS][MIP_SEARCH_WINDOW_STRIDE];
    int columns, rows; /* of candidates */
    MipRank column_ranks[MIP_SEARCH_MAX_WINDOW], row_ranks[MIP_SEARCH_MAX_WINDOW];
} MipSearchWindow;

/* Gives the distortion of each cell against 16x16 pixels whose rows are `stride` bytes apart. */
typedef void (*MipSearchMeasure)(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                                 uint32_t cells[MIP_SEARCH_CELLS]);

/* Lowers each block's rank to that of the window's best candidate by SAD. */
typedef void (*MipSearchScan)(const MipBlockPixels *source, const MipSearchWindow *window, int block_size,
                              MipRank *best);

/* Makes one row of the three half-pixel planes from the six rows around it, which are read from 2 pixels
 * before to 3 after. `count` is a multiple of 32. */
typedef void (*MipSearchFilterRow)(const uint8_t *const rows[6], uint8_t *const halves[3], int count);

typedef struct MipSearchDsp {
    MipSearchMeasure measure[MIP_METRICS];
    MipSearchScan scan_sad;
    MipSearchFilterRow filter_row;
} MipSearchDsp;

MipSearchDsp mip_search_dsp(MotioninterpCpuLevel level);
MipSearchDsp mip_search_dsp_avx2(MipSearchDsp dsp);

/* The distortion of each block. */
void mip_search_measure_blocks(MipSearchMeasure measure, const MipBlockPixels *source,
                               const uint8_t *prediction, int stride, int block_size,
                               uint32_t blocks[MIP_SEARCH_CELLS]);

/* A MipSearchScan for any metric: one candidate after the other. */
void mip_search_scan(MipSearchMeasure measure, const MipBlockPixels *source, const MipSearchWindow *window,
                     int block_size, MipRank *best);

#endif

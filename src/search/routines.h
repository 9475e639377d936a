/* The inner loops of the block search on the CPU. The C versions are the definition. */
#ifndef MIP_SEARCH_ROUTINES_H
#define MIP_SEARCH_ROUTINES_H

#include <stdalign.h>

#include "kernels/search/distortion.h"
#include "kernels/search/motion.h"

/* The pixels of a macroblock, or of its prediction. */
typedef struct MipBlockPixels {
    alignas(32) uint8_t rows[MIP_MACROBLOCK][MIP_MACROBLOCK];
} MipBlockPixels;

/* A window's pixels, with room for routines that measure candidates beyond it and drop them. */
enum { MIP_WINDOW_STRIDE = 96, MIP_WINDOW_ROWS = MIP_MAX_WINDOW + MIP_MACROBLOCK };

typedef struct MipWindow {
    alignas(32) uint8_t pixels[MIP_WINDOW_ROWS][MIP_WINDOW_STRIDE];
    int columns, rows; /* of candidates */
    MipRank column_ranks[MIP_MAX_WINDOW], row_ranks[MIP_MAX_WINDOW];
} MipWindow;

/* Gives the distortion of each cell against 16x16 pixels whose rows are `stride` bytes apart. */
typedef void (*MipMeasure)(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                           uint32_t cells[MIP_CELLS]);

/* Lowers each block's rank to that of the window's best candidate by SAD. */
typedef void (*MipScan)(const MipBlockPixels *source, const MipWindow *window, int block_size, MipRank *best);

/* Makes one row of the three half-pixel planes from the six rows around it, which are read from 2 pixels
 * before to 3 after. `count` is a multiple of 32. */
typedef void (*MipFilterRow)(const uint8_t *const rows[6], uint8_t *const halves[3], int count);

typedef struct MipSearchRoutines {
    MipMeasure measure[MIP_METRICS];
    MipScan scan_sad;
    MipFilterRow filter_row;
} MipSearchRoutines;

extern const MipSearchRoutines mip_search_routines_c, mip_search_routines_avx2;

/* The distortion of each block. */
void mip_measure_blocks(MipMeasure measure, const MipBlockPixels *source, const uint8_t *prediction,
                        int stride, int block_size, uint32_t blocks[MIP_CELLS]);

/* A MipScan for any metric: one candidate after the other. */
void mip_scan_window(MipMeasure measure, const MipBlockPixels *source, const MipWindow *window,
                     int block_size, MipRank *best);

#endif

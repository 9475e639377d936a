/* The arguments of ADM's kernel.
 *
 * A pair needs its four scales one after the other, and the coarse ones are too small to fill a GPU. So
 * one launch, a step, advances up to five pairs: scale 0 of the newest, scale 1 of the one before, and so
 * on, and it totals the rows that the previous step summed. What a step writes, the next one reads. */
#ifndef MIP_KERNELS_ADM_STEP_H
#define MIP_KERNELS_ADM_STEP_H

#include "kernels/adm/scale.h"

/* A tile has a warp for each row. Its outer rows, and two columns on each side, only cast their mask. */
enum {
    MIP_ADM_TILE_ROWS = 16,
    MIP_ADM_OWNED_ROWS = MIP_ADM_TILE_ROWS - 2,
    MIP_ADM_THREADS = 32 * MIP_ADM_TILE_ROWS,
    MIP_ADM_FINEST_PER_LANE = 4,
    MIP_ADM_COARSE_PER_LANE = 2,
    MIP_ADM_TILE_MARGIN = 2,
};

/* One scale of one pair. */
typedef struct MipAdmScaleWork {
    MipAdmScale scale;
    MipPlane inputs[MIP_ADM_PICTURES];
    MipPlane approximations[MIP_ADM_PICTURES]; /* NULL at the last scale */
    MipAdmSums *rows;                          /* one for each row of the band, zero before the pass */
    int first_column;                          /* of the first tile; a multiple of the columns of a lane */
    int tiles_across;
    int tiles; /* 0 if no pair is at this scale */

    MipAdmSums *previous_rows;
    MipAdmSums *total; /* of the previous rows, in pinned memory; NULL if the previous step had none */
} MipAdmScaleWork;

/* The grid has a block for each scale's total, then the tiles of each scale. */
typedef struct MipAdmStepArgs {
    MipAdmScaleWork passes[MIP_ADM_SCALES];
} MipAdmStepArgs;

#endif

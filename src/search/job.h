/* A search job's state. */
#ifndef MIP_SEARCH_JOB_H
#define MIP_SEARCH_JOB_H

#include "core/transfer.h"
#include "search/backend.h"
#include "search/request.h"

typedef enum MipSearchArray {
    MIP_ARRAY_PREDICTORS,
    MIP_ARRAY_COUNTS,
    MIP_ARRAY_SKIP_VECTORS,
    MIP_ARRAY_SKIP_DIRECTIONS,
    MIP_ARRAY_VECTORS,
    MIP_ARRAY_DISTORTIONS,
    MIP_ARRAY_COSTS,
    MIP_ARRAY_SKIP_DISTORTIONS,
    MIP_ARRAY_INTRA_MODES,
    MIP_ARRAY_INTRA_DISTORTIONS,
    MIP_SEARCH_ARRAYS,
    MIP_FIRST_OUTPUT = MIP_ARRAY_VECTORS,
} MipSearchArray;

struct MotioninterpSearch {
    MotioninterpContext *context;
    MotioninterpSearchOptions options;
    MipSearchBackend *backend;
    MipBuffer grid_memory[2];
    MipGrid grids[2]; /* forward and backward */
    MipStaging pictures[MIP_SEARCH_PICTURES];
    MipStaging arrays[MIP_SEARCH_ARRAYS];
};

#endif

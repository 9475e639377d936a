/* A search job's memory, and the order of the passes of a run, the same for every backend. */
#ifndef MIP_SEARCH_SCHEDULE_H
#define MIP_SEARCH_SCHEDULE_H

#include "core/job.h"
#include "core/staging.h"
#include "search/backend.h"
#include "search/plan.h"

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
    MipJob job;
    MotioninterpSearchOptions options;
    const MipSearchBackend *backend;
    void *state;
    MipBuffer reference_memory[2];
    MipSearchReference references[2]; /* forward and backward */
    MipStaging pictures[MIP_SEARCH_PICTURES];
    MipStaging arrays[MIP_SEARCH_ARRAYS];
};

/* For a job that has its context and options. Release it whatever the result. */
MotioninterpStatus mip_search_acquire(MotioninterpSearch *search);
void mip_search_release(MotioninterpSearch *search);

/* Whether all that the run reads and writes is on the device, so that it only launches kernels. */
bool mip_search_stays_on_device(const MipSearchPlan *plan);

void mip_search_execute(MotioninterpSearch *search, const MipSearchPlan *plan);

#endif

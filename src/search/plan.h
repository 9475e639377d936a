/* Checking a search request. */
#ifndef MIP_SEARCH_PLAN_H
#define MIP_SEARCH_PLAN_H

#include <motioninterp/search.h>

#include "core/picture.h"

typedef enum MipSearchPicture {
    MIP_PICTURE_SOURCE,
    MIP_PICTURE_REFERENCE,
    MIP_PICTURE_SKIP_SOURCE,
    MIP_PICTURE_SKIP_FORWARD,
    MIP_PICTURE_SKIP_BACKWARD,
    MIP_SEARCH_PICTURES,
} MipSearchPicture;

/* A checked request. */
typedef struct MipSearchPlan {
    MotioninterpSearchRequest request; /* with every default, and MOTIONINTERP_SEARCH_ZERO, resolved */
    MotioninterpSearchGrid grid;
    bool motion, skip, intra;
    /* Those that the operations read; the others are zero. Skip checks name the ones they use. */
    MotioninterpPicture pictures[MIP_SEARCH_PICTURES];
    MipSearchPicture skip_source, skip_forward;
} MipSearchPlan;

/* Fills in only the request's region and block size, and the grid. */
MotioninterpStatus mip_search_plan_grid(MotioninterpContext *context,
                                        const MotioninterpSearchOptions *options,
                                        const MotioninterpSearchRequest *request, MipSearchPlan *plan);

MotioninterpStatus mip_search_plan(MotioninterpContext *context, const MotioninterpSearchOptions *options,
                                   const MotioninterpSearchRequest *request, MipSearchPlan *plan);

#endif

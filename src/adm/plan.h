/* Everything about a scorer that is the same on all backends: checked options, geometry and weights. */
#ifndef MIP_ADM_PLAN_H
#define MIP_ADM_PLAN_H

#include <motioninterp/adm.h>

#include "core/picture.h"
#include "kernels/adm/scale.h"

typedef struct MipAdmPlan {
    MotioninterpAdmOptions options; /* with the defaults filled in */
    MipShape shape;
    int parts; /* that are scored: the restored one, and for aim the additive one */
    MipAdmScale scales[MIP_ADM_SCALES];
    float sensitivity[MIP_ADM_SCALES][MIP_ADM_BANDS];
} MipAdmPlan;

typedef struct MipAdmPairSums {
    MipAdmSums scales[MIP_ADM_SCALES];
} MipAdmPairSums;

MotioninterpStatus mip_adm_plan(MotioninterpContext *context, const MotioninterpAdmOptions *options,
                                MipAdmPlan *plan);

/* The steps of mip_adm_plan(). The first fills in `options` and `shape`, the second `sensitivity` and
 * each scale's weights. */
MotioninterpStatus mip_adm_import_options(MotioninterpContext *context, const MotioninterpAdmOptions *options,
                                          MipAdmPlan *plan);
MotioninterpStatus mip_adm_choose_weights(MotioninterpContext *context, MipAdmPlan *plan);

/* A plane for the approximation band of each scale but the last, and each picture. */
typedef struct MipAdmPyramid {
    MipPlane planes[MIP_ADM_SCALES][MIP_ADM_PICTURES]; /* those of the last scale stay NULL */
} MipAdmPyramid;
MipAdmPyramid mip_adm_carve_pyramid(MipCarver *carver, const MipAdmPlan *plan);

MotioninterpAdmScores mip_adm_pool(const MipAdmPlan *plan, const MipAdmPairSums *sums);

/* The product of the default view's distance and display height. The weights overflow for nearer views. */
enum { MIP_ADM_DEFAULT_VIEW = 3240 };

#endif

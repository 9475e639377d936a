/* Everything about a demosaic that is the same on all backends: checked options, levels, and the frame. */
#ifndef MIP_DEMOSAIC_PLAN_H
#define MIP_DEMOSAIC_PLAN_H

#include <motioninterp/demosaic.h>

#include "core/picture.h"
#include "kernels/demosaic/args.h"

typedef struct MipDemosaicPlan {
    MotioninterpDemosaicMethod method;
    MotioninterpCurve curve;
    MipShape mosaic_shape, result_shape; /* of the caller's pictures */
    bool blue_first;                     /* the colour of a tile's even rows */
    MipDemosaicArgs args;                /* without the planes and the curve */
} MipDemosaicPlan;

MotioninterpStatus mip_demosaic_plan(MotioninterpContext *context, const MotioninterpDemosaicOptions *theirs,
                                     MipDemosaicPlan *plan);

/* `levels` may be NULL for none. After a failure the plan is as it was. */
MotioninterpStatus mip_demosaic_plan_levels(MotioninterpContext *context,
                                            const MotioninterpSensorLevels *levels, MipDemosaicPlan *plan);

#endif

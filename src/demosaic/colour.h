/* The colour matrix and the curve, as the integers that all backends apply. */
#ifndef MIP_DEMOSAIC_COLOUR_H
#define MIP_DEMOSAIC_COLOUR_H

#include "demosaic/plan.h"

/* `matrix` may be NULL for none. After a failure the plan is as it was. */
MotioninterpStatus mip_demosaic_plan_matrix(MotioninterpContext *context, const float *matrix,
                                            MipDemosaicPlan *plan);

/* The table for MipDemosaicArgs.curve. A linear result needs none, and leaves the buffer alone. */
MotioninterpStatus mip_demosaic_make_curve(MotioninterpContext *context, const MipDemosaicPlan *plan,
                                           MipBuffer *table);

#endif

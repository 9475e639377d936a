/* The passes of a pair's analysis. */
#ifndef MIP_KERNELS_MOTION_PASSES_H
#define MIP_KERNELS_MOTION_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/motion/cuts.h"
#include "kernels/motion/estimate.h"
#include "kernels/motion/light.h"
#include "kernels/motion/survey.h"

/* Small fields take whole warps, which finish sooner; large ones take eight lanes, which waste less. */
#define MIP_MOTION_PASSES(X)                                \
    X(survey, mip_pass_survey, MipSurveyArgs, 32)           \
    X(relight, mip_pass_relight, MipRelightArgs, 32)        \
    X(probe, mip_pass_probe, MipProbeArgs, 32)              \
    X(estimate_few, mip_pass_estimate, MipEstimateArgs, 32) \
    X(estimate, mip_pass_estimate, MipEstimateArgs, 8)      \
    X(named, mip_pass_named, MipEstimateArgs, 8)            \
    X(refine, mip_pass_refine, MipRefineArgs, 1)            \
    X(unlight, mip_pass_unlight, MipUnlightArgs, 4)         \
    X(judge, mip_pass_judge, MipJudgeArgs, 2)               \
    X(verdict, mip_pass_verdict, MipVerdictArgs, 32)

enum { MIP_MOTION_PASSES(MIP_PASS_NAME) MIP_MOTION_PASS_COUNT };

#endif

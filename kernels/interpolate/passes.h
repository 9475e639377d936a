/* Every pass that runs from one source on both backends. */
#ifndef MIP_KERNELS_INTERPOLATE_PASSES_H
#define MIP_KERNELS_INTERPOLATE_PASSES_H

#include "kernels/interpolate/claims.h"
#include "kernels/interpolate/estimate.h"
#include "kernels/interpolate/finish.h"
#include "kernels/interpolate/predict.h"
#include "kernels/interpolate/shots.h"

/* X(name, function, arguments, lanes in a team on the GPU). Small fields take whole warps, which finish
 * sooner; large ones take eight lanes, which waste less. */
#define MIP_PASSES(X)                                 \
    X(import, mip_pass_import, MipImportArgs, 16)     \
    X(export, mip_pass_export, MipExportArgs, 16)     \
    X(luma, mip_pass_luma, MipLumaArgs, 32)           \
    X(halve, mip_pass_halve, MipHalveArgs, 128)       \
    X(measure, mip_pass_measure, MipMeasureArgs, 32)  \
    X(compare, mip_pass_compare, MipCompareArgs, 32)  \
    X(survey, mip_pass_survey, MipSurveyArgs, 32)     \
    X(relight, mip_pass_relight, MipRelightArgs, 32)  \
    X(probe, mip_pass_probe, MipProbeArgs, 32)        \
    X(search_few, mip_pass_search, MipSearchArgs, 32) \
    X(search, mip_pass_search, MipSearchArgs, 8)      \
    X(named, mip_pass_named, MipSearchArgs, 8)        \
    X(refine, mip_pass_refine, MipRefineArgs, 1)      \
    X(judge, mip_pass_judge, MipJudgeArgs, 1)         \
    X(verdict, mip_pass_verdict, MipVerdictArgs, 1)   \
    X(mark, mip_pass_mark, MipForegroundArgs, 8)      \
    X(track, mip_pass_track, MipForegroundArgs, 32)   \
    X(claim, mip_pass_claim, MipForegroundArgs, 32)   \
    X(scatter, mip_pass_scatter, MipProjectArgs, 1)   \
    X(course, mip_pass_course, MipProjectArgs, 1)     \
    X(predict, mip_pass_predict, MipProjectArgs, 1)   \
    X(finish, mip_pass_finish, MipFinishArgs, 32)

#define MIP_PASS_NAME(name, function, Args, lanes) MIP_PASS_##name,
typedef enum MipPass { MIP_PASSES(MIP_PASS_NAME) MIP_PASS_COUNT } MipPass;
#undef MIP_PASS_NAME

enum { MIP_PASS_THREADS = 128 };

/* A pass's kernel takes this, followed by the pass's arguments. */
typedef struct MipPassHeader {
    int columns, rows;
} MipPassHeader;

/* How many items a pass has each way. */
typedef struct MipExtent {
    int x, y, z;
} MipExtent;

#endif
